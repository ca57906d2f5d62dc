//! `serve`: a board in the browser, and the JSON API behind it.
//!
//! One thread speaks HTTP. Whatever calls the library runs on another, and is stopped when its client leaves.
//! Nothing is kept for a client: each request brings its own game or network.

mod access;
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
mod served;
mod work;

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::routing::{get, post};
use axum::{Extension, Json, Router, middleware};
use clap::Args;
use serde_json::{Value, json};

use crate::gomoku::Gomoku;
use crate::options::ThreadFlag;
use crate::othello::Othello;
use crate::terminal::Terminal;
use access::{Access, Visitor};
use guard::Hosts;
use libraries::Libraries;
use memory::Memory;
use request::{MAX_BODY_BYTES, MAX_FILE_BYTES};
use runs::Runs;
use secrets::Secrets;
use served::Served;
use work::{MAX_SEARCHES, Searches};

/// Searches recurse on the thread that they are given.
const STACK_BYTES: usize = 16 << 20;
/// Threads for quick answers, which must not have to wait for a search.
const SPARE_THREADS: usize = 16;
const INTERRUPT_POLL: Duration = Duration::from_millis(50);

/// Play, analyse and explore on a board in the browser
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone serve --library games")]
pub struct Arguments {
    /// The port to listen on; 0 takes any that is free
    #[arg(long, default_value_t = 8064)]
    port: u16,
    /// The address to listen on. Beyond loopback, every request needs the token
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    listen: IpAddr,
    /// Also answer to this host name. May be repeated
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// Keep a library for each game, rule and size in this folder, and the evolution runs
    #[arg(long, value_name = "DIR", default_value = "dawnstone-library")]
    library: PathBuf,
    #[command(flatten)]
    threads: ThreadFlag,
}

/// What all requests share.
struct Server {
    libraries: Libraries,
    runs: Runs,
    searches: Searches,
}

type Shared = State<Arc<Server>>;

impl Arguments {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        let server = Server {
            libraries: Libraries::new(&self.library)?,
            runs: Runs::new(self.library.join("runs"), self.threads.pool()?),
            searches: Searches::new(self.threads.count()),
        };
        let memory = Memory::new()?;
        let stop = terminal.catch_interrupt()?;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .thread_stack_size(STACK_BYTES)
            .max_blocking_threads(MAX_SEARCHES + SPARE_THREADS)
            .build()?;
        runtime.block_on(async {
            let listener = connections::listen(SocketAddr::new(self.listen, self.port))?;
            let secrets = Secrets::of(&self.library)?;
            self.announce(terminal, listener.local_addr()?, &secrets)?;
            let access = Access { secrets, listens_on_loopback: self.listen.is_loopback() };
            let hosts = Hosts::new(self.listen, self.allow_host);
            tokio::spawn(connections::accept(listener, routes(server, hosts, access, memory)));
            while !stop.is_raised() {
                tokio::time::sleep(INTERRUPT_POLL).await;
            }
            anyhow::Ok(())
        })?;
        // This drops every connection, and waits for their work to stop and save itself.
        drop(runtime);
        terminal.note("The server has stopped.");
        Ok(())
    }

    fn announce(&self, terminal: &Terminal, address: SocketAddr, secrets: &Secrets) -> std::io::Result<()> {
        let url = url(address);
        let token = secrets.token.to_string();
        let link = format!("{url}?token={token}");
        let file = secrets.file.as_ref().ok().map(|file| file.display().to_string());
        terminal.print(json!({ "url": url, "link": link, "token": token, "token_file": file }), &link)?;
        let folder = self.library.display();
        terminal.note(format_args!("Open this link in a browser. Games are kept in {folder}. Ctrl-C stops."));
        terminal.note("Whoever has the link can read and add to your games and runs, and delete runs.");
        if let Err(fault) = &secrets.file {
            terminal.note(format_args!(
                "The link will change at the next start, as its token cannot be kept: {fault:#}"
            ));
        }
        Ok(())
    }
}

fn url(mut address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    format!("http://{address}/")
}

fn routes(server: Server, hosts: Hosts, access: Access, memory: Memory) -> Router {
    page::routes()
        .route("/api/status", get(status))
        .nest("/api/othello", game_routes::<Othello>())
        .nest("/api/gomoku", game_routes::<Gomoku>())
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

fn run_routes() -> Router<Arc<Server>> {
    Router::new()
        .route("/api/runs", get(runs::list).post(runs::create))
        .route("/api/runs/{name}", get(runs::show))
        .route("/api/runs/{name}/weights.svg", get(runs::heat_map))
        .route("/api/runs/{name}/advance", post(runs::advance))
        .route("/api/runs/{name}/answer", post(runs::answer))
        .route("/api/runs/{name}/delete", post(runs::delete))
        .route_layer(middleware::from_fn(access::owner_only))
}

fn game_routes<F: Served>() -> Router<Arc<Server>> {
    Router::new()
        .route("/position", post(games::position::<F>))
        .route("/analyze", post(games::analyze::<F>))
        .route("/review", post(games::review::<F>))
        .route("/players", get(players::list::<F>))
        .route("/move", post(players::choose::<F>))
        .route("/read", post(files::read::<F>))
        .route("/write", post(export::write::<F>))
        .route("/library/query", post(libraries::query::<F>))
        .route("/library/add", post(libraries::add::<F>).route_layer(middleware::from_fn(access::owner_only)))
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
