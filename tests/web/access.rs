//! The token: what needs it, how it is given, and where it is kept.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::{Reply, Server, WIPEOUT, command};

const PROXIED: &str = "X-Forwarded-For: 192.0.2.1";

impl Server {
    fn ask_with(&self, header: &str, request: &str, body: Value) -> Reply {
        Reply::read(self.open(request, &format!("Host: localhost\r\n{header}"), body.to_string().as_bytes()))
    }

    fn ask_as_guest(&self, request: &str, body: Value) -> Reply {
        self.ask_with("Accept: */*", request, body)
    }

    fn token_file(&self) -> PathBuf {
        self.first["token_file"].as_str().unwrap().into()
    }
}

#[test]
fn whatever_reads_or_writes_a_library_or_a_run_needs_the_token() {
    let server = Server::start();
    server.post("runs", json!({ "preset": "people" })).json();
    for (request, body) in [
        ("POST /api/othello/library/query", json!({})),
        ("POST /api/gomoku/library/query", json!({ "library": "own" })),
        ("POST /api/othello/library/add", json!({ "position": WIPEOUT })),
        ("POST /api/othello/move", json!({ "player": "random", "library": "own" })),
        ("POST /api/othello/move", json!({ "player": "best@people-1" })),
        ("POST /api/gomoku/move", json!({ "player": "1@no-such-run" })),
        ("GET /api/runs", json!({})),
        ("POST /api/runs", json!({ "preset": "classic" })),
        ("GET /api/runs/people-1", json!({})),
        ("GET /api/runs/no-such-run", json!({})),
        ("GET /api/runs/people-1/weights.svg", json!({})),
        ("POST /api/runs/people-1/advance", json!({})),
        ("POST /api/runs/people-1/delete", json!({})),
        ("POST /api/runs/people-1/answer", json!({ "generations": 0, "individual": 1 })),
    ] {
        server.ask_as_guest(request, body).assert_refused(401, "link that `dawnstone serve` printed");
    }
    let players = "GET /api/othello/players";
    assert!(server.send(players, "").body.contains("best@people-1"));
    assert!(!server.ask_as_guest(players, json!({})).json().to_string().contains('@'));
    assert_eq!(server.post("othello/library/query", json!({})).json()["total"], 0);
}

#[test]
fn on_loopback_all_else_is_open() {
    let server = Server::start();
    for (request, body) in [
        ("GET /", json!({})),
        ("GET /main.js", json!({})),
        ("GET /api/networks", json!({})),
        ("POST /api/othello/position", json!({})),
        ("POST /api/othello/analyze", json!({ "depth": 1 })),
        ("POST /api/othello/write?format=ggf", json!({})),
        ("POST /api/othello/move", json!({ "player": "evolved" })),
        ("POST /api/othello/move", json!({ "player": "level-1", "library": "starter" })),
        ("POST /api/othello/library/query", json!({ "library": "starter" })),
    ] {
        assert_eq!(server.ask_as_guest(request, body).status, 200, "{request}");
    }
    assert_eq!(server.ask_as_guest("GET /api/status", json!({})).json()["authorized"], false);
    assert_eq!(server.send("GET /api/status", "").json()["authorized"], true);
}

#[test]
fn the_token_comes_in_the_query_or_a_header_and_is_never_sent_back() {
    let server = Server::start();
    let token = server.token();
    assert_eq!(server.first["url"], format!("http://{}/", server.address));
    assert_eq!(server.first["link"], format!("http://{}/?token={token}", server.address));
    for scheme in ["token", "Bearer", "bearer "] {
        let header = format!("Authorization: {scheme} {token}");
        assert_eq!(server.ask_with(&header, "GET /api/runs", json!({})).status, 200, "{scheme}");
    }
    for wrong in ["", &token[1..], &token[..47], &format!("{token}0")] {
        let header = format!("Authorization: token {wrong}");
        assert_eq!(server.ask_with(&header, &format!("GET /api/runs?token={wrong}"), json!({})).status, 401);
    }
    for (request, status) in [
        ("POST /api/gomoku/library/query?rule=renju&", 200),
        ("POST /api/gomoku/library/query?size=big&", 400),
        ("GET /nothing?", 404),
        ("GET /?", 200),
    ] {
        let reply = server.ask_as_guest(&format!("{request}token={token}"), json!({}));
        assert_eq!(reply.status, status, "{request}");
        assert!(!reply.head.contains(token) && !reply.body.contains(token), "{request}");
    }
}

#[test]
fn beyond_loopback_and_through_a_proxy_every_route_needs_the_token() {
    for (flags, header) in [("--listen 0.0.0.0", "Accept: */*"), ("", PROXIED)] {
        let server = Server::start_in(tempfile::tempdir().unwrap(), flags);
        for request in
            ["GET /", "GET /main.js", "GET /api/status", "POST /api/othello/position", "GET /nothing"]
        {
            server.ask_with(header, request, json!({})).assert_refused(401, "needs its token");
        }
        let page = server.ask_with(header, &format!("GET /?token={}", server.token()), json!({}));
        assert!(page.status == 200 && !page.head.contains(server.token()));

        // Other servers of the host are sent the cookie too, so it opens only the page's files.
        let cookie = page.head.split_once("set-cookie: ").unwrap().1.split(';').next().unwrap();
        let header = format!("{header}\r\nCookie: other=1; {cookie}");
        for (request, status) in [("GET /", 200), ("GET /main.js", 200), ("GET /api/status", 401)] {
            assert_eq!(server.ask_with(&header, request, json!({})).status, status, "{request}");
        }
    }
}

#[test]
fn a_library_keeps_its_token_over_a_restart_and_shares_it_with_no_other() {
    let mut server = Server::start();
    let token = server.token().to_owned();
    assert!(server.token_file().starts_with(&server.home));
    assert_eq!(fs::read_to_string(server.token_file()).unwrap().trim(), token);
    assert_eq!(fs::read_dir(&server.folder).unwrap().count(), 0);
    server.post("othello/library/add", json!({ "position": WIPEOUT })).json();

    server.restart(command("--library ./dawnstone-library/"));
    assert_eq!(server.token(), token);
    server.restart(command("--library other"));
    assert_ne!(server.token(), token);
}

#[cfg(unix)]
#[test]
fn a_token_that_is_damaged_or_that_others_could_read_is_replaced() {
    use std::os::unix::fs::PermissionsExt;
    let mut server = Server::start();
    let file = server.token_file();
    let exposed = server.token().to_owned();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o644)).unwrap();
    server.restart(command(""));
    assert_ne!(server.token(), exposed);
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);

    fs::write(&file, "\n").unwrap();
    server.restart(command(""));
    assert_eq!(server.token().len(), 48);
}

#[test]
fn a_server_that_cannot_keep_its_token_still_has_one() {
    let mut server = Server::start();
    let state = server.home.path().join("dawnstone");
    fs::remove_dir_all(&state).unwrap();
    fs::write(&state, "a file where the folder would be").unwrap();
    server.restart(command(""));
    assert_eq!(server.first["token_file"], Value::Null);
    assert_eq!(server.send("GET /api/runs", "").status, 200);
    assert_eq!(server.ask_as_guest("GET /api/runs", json!({})).status, 401);
}
