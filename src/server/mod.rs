//! A board in the browser, and the JSON API behind it: what `dawnstone serve` runs.
//!
//! One thread speaks HTTP. Whatever calls the library runs on another, and is stopped when its client leaves.
//! Nothing is kept for a client: each request brings its own game or network.

mod access;
mod books;
mod client;
mod connections;
mod export;
mod files;
mod games;
mod guard;
mod libraries;
mod memory;
mod networks;
mod page;
mod players;
mod pool;
mod refusal;
mod request;
mod runs;
mod secrets;
mod tactics;
mod work;

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::routing::{get, post};
use axum::{Extension, Json, Router, middleware};
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::arena::Playable;
use crate::search::{Settings, Stop};
use crate::{gomoku, othello};
use access::{Access, Visitor};
use books::Books;
use guard::Hosts;
use libraries::Libraries;
use memory::Memory;
use request::{MAX_BODY_BYTES, MAX_FILE_BYTES};
use runs::Runs;
use secrets::Secrets;
use work::{MAX_SEARCHES, Searches};

/// Searches recurse on the thread that they are given.
const STACK_BYTES: usize = 16 << 20;
/// Threads for quick answers, which must not have to wait for a search.
const SPARE_THREADS: usize = 16;
const INTERRUPT_POLL: Duration = Duration::from_millis(50);

/// What all requests share.
struct Services {
    libraries: Libraries,
    books: Books,
    runs: Runs,
    searches: Searches,
}

type Shared = State<Arc<Services>>;

/// A server that has its port, and answers once it is [run](Self::run).
///
/// ```no_run
/// use dawnstone::search::Stop;
/// use dawnstone::server::Server;
///
/// let server = Server::bind("127.0.0.1:0".parse()?, Vec::new(), "games".as_ref(), 2)?;
/// println!("{}?token={}", server.url(), server.token());
/// server.run(&Stop::default());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Server {
    runtime: Runtime,
    address: SocketAddr,
    token: String,
    token_file: Result<PathBuf, String>,
}

impl Server {
    /// Listens at `address`, where port 0 is any that is free. Beyond loopback, every request needs the token.
    ///
    /// The server also answers to the host names in `allowed_hosts`. It keeps its libraries, books and runs in the folder
    /// `library`, and its searches share `threads`. It has an async runtime of its own, so it cannot be made or run
    /// inside another.
    pub fn bind(
        address: SocketAddr,
        allowed_hosts: Vec<String>,
        library: &Path,
        threads: usize,
    ) -> io::Result<Server> {
        let server = Server::new(address, allowed_hosts, library, threads);
        server.map_err(|fault| io::Error::other(format!("{fault:#}")))
    }

    fn new(
        address: SocketAddr,
        allowed_hosts: Vec<String>,
        library: &Path,
        threads: usize,
    ) -> anyhow::Result<Server> {
        Settings::default().with_threads(threads).check()?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        let services = Services {
            libraries: Libraries::new(library)?,
            books: Books::new(&library.join("books")),
            runs: Runs::new(library.join("runs"), pool),
            searches: Searches::new(threads),
        };
        let memory = Memory::new()?;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .thread_stack_size(STACK_BYTES)
            .max_blocking_threads(MAX_SEARCHES + SPARE_THREADS)
            .build()?;
        let listener = runtime.block_on(async { connections::listen(address) })?;
        let address = listener.local_addr()?;
        let secrets = Secrets::of(library)?;
        let token = secrets.token.to_string();
        let token_file = secrets.file.as_ref().cloned().map_err(|fault| format!("{fault:#}"));
        let access = Access { secrets, listens_on_loopback: address.ip().is_loopback() };
        let hosts = Hosts::new(address.ip(), allowed_hosts);
        // The runtime has one thread, so nothing is accepted until `run` drives it.
        runtime.spawn(connections::accept(listener, routes(services, hosts, access, memory)));
        Ok(Server { runtime, address, token, token_file })
    }

    /// Where the page is, for a browser on this machine.
    pub fn url(&self) -> String {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        format!("http://{address}/")
    }

    /// The secret that opens the libraries, books and runs.
    pub fn token(&self) -> &str {
        &self.token
    }

    /// Where the token is kept, or why it will last only until the server stops.
    pub fn token_file(&self) -> Result<&Path, &str> {
        self.token_file.as_deref().map_err(String::as_str)
    }

    /// Answers requests until `stop` is raised. Then it drops every connection, and waits for their work to stop and
    /// save itself.
    pub fn run(self, stop: &Stop) {
        self.runtime.block_on(async {
            while !stop.is_raised() {
                tokio::time::sleep(INTERRUPT_POLL).await;
            }
        });
    }
}

impl std::fmt::Debug for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Server").field("address", &self.address).finish_non_exhaustive()
    }
}

fn routes(server: Services, hosts: Hosts, access: Access, memory: Memory) -> Router {
    page::routes()
        .route("/api/status", get(status))
        .nest("/api/othello", game_routes::<othello::Position>())
        .nest("/api/gomoku", game_routes::<gomoku::Position>())
        .route("/api/gomoku/defend", post(tactics::defend))
        .route("/api/gomoku/balance", post(tactics::balance))
        .merge(run_routes())
        .route("/api/networks", get(networks::examples))
        .route("/api/networks/read", post(networks::read))
        .route("/api/networks/run", post(networks::run))
        .route("/api/networks/reset", post(networks::reset))
        .route("/api/networks/score", post(networks::score))
        .route("/api/networks/learn", post(networks::learn))
        .fallback(refusal::no_such_route)
        .method_not_allowed_fallback(refusal::wrong_method)
        // A request passes these from the last to the first.
        .layer(middleware::from_fn_with_state(Arc::new(memory), memory::account))
        .layer(middleware::from_fn_with_state(Arc::new(access), access::identify))
        .layer(middleware::from_fn_with_state(Arc::new(hosts), guard::admit))
        .with_state(Arc::new(server))
}

fn run_routes() -> Router<Arc<Services>> {
    Router::new()
        .route("/api/runs", get(runs::list).post(runs::create))
        .route("/api/runs/{name}", get(runs::show))
        .route("/api/runs/{name}/weights.svg", get(runs::heat_map))
        .route("/api/runs/{name}/advance", post(runs::advance))
        .route("/api/runs/{name}/answer", post(runs::answer))
        .route("/api/runs/{name}/delete", post(runs::delete))
        .route_layer(middleware::from_fn(access::owner_only))
}

fn game_routes<G: Playable>() -> Router<Arc<Services>> {
    Router::new()
        .route("/position", post(games::position::<G>))
        .route("/analyze", post(games::analyze::<G>))
        .route("/review", post(games::review::<G>))
        .route("/players", get(players::list::<G>))
        .route("/move", post(players::choose::<G>))
        .route("/read", post(files::read::<G>))
        .route("/write", post(export::write::<G>))
        .route("/openings", get(books::openings::<G>))
        .route("/openings/random", post(books::random_opening::<G>))
        .route("/book/query", post(books::query::<G>))
        .route("/library/query", post(libraries::query::<G>))
        .route("/library/add", post(libraries::add::<G>).route_layer(middleware::from_fn(access::owner_only)))
}

async fn status(State(server): Shared, Extension(visitor): Extension<Visitor>) -> Json<Value> {
    Json(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "authorized": visitor == Visitor::Owner,
        "searches": server.searches.running(),
        "limits": {
            "body_bytes": MAX_BODY_BYTES, "file_bytes": MAX_FILE_BYTES,
            "seconds": games::MAX_SECONDS, "searches": MAX_SEARCHES,
        },
    }))
}
