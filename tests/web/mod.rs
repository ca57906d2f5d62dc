//! `dawnstone serve`, through its API. The page has its own tests, in `web/tests`.
#![cfg(feature = "cli")]

mod access;
mod books;
mod crowds;
mod networks;
mod runs;
mod trees;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::bad_input::spoil::spoil;
use crate::program;

const WIPEOUT: &str = "e6f4e3f6g5d6e7f5c5";

struct Server {
    child: Child,
    address: String,
    /// The first line that it printed.
    first: Value,
    folder: TempDir,
    /// Stands in for the user's home folder.
    home: TempDir,
}

struct Reply {
    status: u16,
    head: String,
    body: String,
}

impl Reply {
    fn read(mut connection: TcpStream) -> Reply {
        let mut text = String::new();
        connection.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Reply { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    fn lines(&self) -> Vec<Value> {
        assert_eq!(self.status, 200, "{}", self.body);
        self.body.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn json(&self) -> Value {
        self.lines().pop().unwrap()
    }

    #[track_caller]
    fn assert_refused(&self, status: u16, cause: &str) {
        let answer: Value = serde_json::from_str(&self.body).unwrap();
        assert!(
            self.status == status && answer["error"].as_str().unwrap().contains(cause),
            "{}: {answer}",
            self.status
        );
    }
}

impl Server {
    fn start() -> Server {
        Server::start_in(tempfile::tempdir().unwrap(), "")
    }

    fn start_in(folder: TempDir, flags: &str) -> Server {
        let home = tempfile::tempdir().unwrap();
        let (child, first, address) = launch(command(flags), &folder, &home);
        Server { child, address, first, folder, home }
    }

    /// Stops the server, and runs `command` in its folder and home.
    fn restart(&mut self, command: Command) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
        (self.child, self.first, self.address) = launch(command, &self.folder, &self.home);
    }

    fn token(&self) -> &str {
        self.first["token"].as_str().unwrap()
    }

    /// HTTP/1.0 has no chunks, and ends its answer by closing.
    fn open(&self, request: &str, headers: &str, body: &[u8]) -> TcpStream {
        let mut connection = TcpStream::connect(&self.address).unwrap();
        let head = format!("{request} HTTP/1.0\r\n{headers}\r\nContent-Length: {}\r\n\r\n", body.len());
        connection.write_all(&[head.as_bytes(), body].concat()).unwrap();
        connection
    }

    fn send(&self, request: &str, body: impl AsRef<[u8]>) -> Reply {
        Reply::read(self.open(
            request,
            &format!("Host: localhost\r\nAuthorization: token {}", self.token()),
            body.as_ref(),
        ))
    }

    fn post(&self, route: &str, body: Value) -> Reply {
        self.send(&format!("POST /api/{route}"), body.to_string())
    }

    fn wait_for_searches(&self, count: u64) {
        let began = Instant::now();
        while self.send("GET /api/status", "").json()["searches"] != count {
            assert!(began.elapsed() < Duration::from_secs(45), "there were never {count} searches");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

fn command(flags: &str) -> Command {
    program::command(&format!("serve --port 0 --threads 1 --json {flags}"))
}

/// The server's process, first line and address.
fn launch(mut command: Command, folder: &TempDir, home: &TempDir) -> (Child, Value, String) {
    command.current_dir(folder).env("XDG_STATE_HOME", home.path()).env("APPDATA", home.path());
    let mut child = command.spawn().unwrap();
    let mut line = String::new();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
    let first: Value = serde_json::from_str(&line).unwrap();
    let address = first["url"].as_str().unwrap().trim_start_matches("http://").trim_end_matches('/').into();
    (child, first, address)
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn it_listens_on_loopback_and_refuses_foreign_hosts_and_origins() {
    let server = Server::start_in(tempfile::tempdir().unwrap(), "--allow-host board.test");
    assert!(server.address.starts_with("127.0.0.1:"));
    let get = |headers: &str| Reply::read(server.open("GET /api/status", headers, b""));
    for own in [
        "Host: LOCALHOST:1",
        "Host: [::1]:80",
        "Host: board.test",
        "Host: localhost:1\r\nOrigin: http://localhost:1",
    ] {
        assert_eq!(get(own).status, 200, "{own}");
    }
    for host in ["Host: other.test", "Host: localhost.other.test", "Host: 192.0.2.1", "Accept: */*"] {
        get(host).assert_refused(403, "is not this server");
    }
    for page in [
        "Origin: http://other.test",
        "Origin: null",
        "Origin: http://localhost:2",
        "Sec-Fetch-Site: cross-site",
    ] {
        get(&format!("Host: localhost:1\r\n{page}")).assert_refused(403, "may not use this server");
    }
    assert!(server.send("GET /", "").head.contains("content-security-policy: default-src 'none'"));
}

#[test]
fn every_file_of_the_page_is_built_in() {
    let server = Server::start();
    for path in std::fs::read_dir("web/page").unwrap().map(|file| file.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap().replace("index.html", "");
        if !name.ends_with(".d.ts") {
            assert_eq!(server.send(&format!("GET /{name}"), "").body, std::fs::read_to_string(path).unwrap());
        }
    }
}

#[test]
fn a_port_in_use_and_a_bad_folder_get_plain_messages() {
    let server = Server::start();
    let port = server.address.rsplit(':').next().unwrap();
    for (flags, cause) in [(&*format!("--port {port}"), "is in use"), ("--library Cargo.toml", "is a file")] {
        let run = program::run(&format!("serve {flags}"));
        assert!(run.code == Some(1) && run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[test]
fn a_position_gives_its_stones_moves_and_result() {
    let server = Server::start();
    let answer = server.post("othello/position", json!({ "position": "F5", "moves": ["d6"] })).json();
    let expected = json!({
        "position": "f5d6", "start": "", "moves": ["f5", "d6"], "black": ["e4", "e5", "f5"],
        "white": ["d4", "d5", "d6"], "turn": "black", "legal": ["c3", "c4", "c5", "c6", "c7"], "forbidden": [], "five": [],
        "result": null, "opening": "Perpendicular",
    });
    assert_eq!(answer, expected);
    assert_eq!(
        server.post("othello/position", json!({ "position": WIPEOUT })).json()["result"],
        "black wins"
    );
    let renju = server.post("gomoku/position?rule=renju", json!({ "position": "f8a1g8a3h9a5h10o1" })).json();
    assert_eq!(renju["forbidden"], json!(["h8"]));
}

#[test]
fn an_analysis_streams_what_the_command_prints() {
    let lines = Server::start()
        .post("othello/analyze", json!({ "position": "f5", "depth": 4, "lines": 3, "time": 60 }))
        .lines();
    let command = program::run("othello analyze f5 --depth 4 --lines 3 --threads 1 --json").summary();
    assert_eq!(lines.iter().map(|line| line["depth"].clone()).collect::<Value>(), json!([1, 2, 3, 4, 4]));
    assert_eq!(lines[4]["lines"], command["lines"]);
}

#[test]
fn a_bad_request_is_refused_with_its_cause() {
    let server = Server::start();
    let nested = "[nodes.A]\nholds = { file = 'a.toml', input = 'A', output = 'A' }";
    let restless = "links = [{ from = 'A', to = 'A', delay = 1e-6 }]\nstimuli = [{ node = 'A' }]\n\
                    nodes.A.activation_decay = 1e9\n[world]\nactions = ['A']";
    for (route, body, cause) in [
        ("othello/position", json!({ "moves": ["f5", "f5"] }), "move 2: f5 is illegal"),
        ("othello/position", json!({ "postion": "f5" }), "unknown field `postion`"),
        ("othello/position", json!([]), "not a JSON object"),
        ("othello/position", json!({ "moves": vec![[[0]]; 20_000] }), "more than 50000 values"),
        ("othello/position", json!({ "x": format!("\"{}", ",".repeat(60_000)) }), "unknown field `x`"),
        ("networks/run", json!({ "network": "a.".repeat(100_001), "seconds": 1 }), "limit is 100000"),
        ("othello/position?rule=renju", json!({}), "one rule"),
        ("gomoku/position?size=23", json!({}), "expected 5 to 22"),
        ("gomoku/analyze", json!({ "time": 61 }), "expected 0 to 60 seconds"),
        ("gomoku/analyze", json!({ "time": -1 }), "expected 0 to 60 seconds"),
        ("othello/move", json!({ "position": WIPEOUT, "player": "level-1" }), "the game is over"),
        ("othello/library/add", json!({ "position": "f5" }), "not over"),
        ("othello/library/query", json!({ "games": 201 }), "at most 200"),
        ("othello/write?format=psq", json!({}), "expected .txt"),
        ("runs", json!({ "preset": "best", "games": 100_000_001 }), "at most 100000000"),
        ("networks/run", json!({ "network": nested, "seconds": 1 }), "the server does not open files"),
        ("networks/run", json!({ "network": restless, "seconds": 1 }), "10000 events"),
        ("networks/learn", json!({ "network": restless, "episodes": 1 }), "10000 events"),
        ("networks/learn", json!({ "network": "[nodes.A]", "episodes": 1001 }), "at most 1000"),
    ] {
        server.post(route, body).assert_refused(400, cause);
    }
    server
        .send("POST /api/othello/position", vec![b' '; (2 << 20) + 1])
        .assert_refused(413, "limit of 2 MiB");
    server.send("POST /api/othello/read", vec![b' '; (32 << 20) + 1]).assert_refused(413, "limit of 32 MiB");
    server.send("GET /api/othello/position", "").assert_refused(405, "does not take GET");
    server.send("GET /Cargo.toml", "").assert_refused(404, "there is nothing at");
}

/// A panic would be a 500, or no answer.
#[test]
fn a_spoilt_request_is_answered_or_refused() {
    let (server, mut rng) = (Server::start(), Xoshiro256PlusPlus::seed_from_u64(1));
    let network =
        "links = [{ from = 'A', to = 'B', delay = 0.5 }]\nstimuli = [{ node = 'A' }]\n[nodes.A]\n[nodes.B]";
    for (route, body) in [
        ("othello/position", json!({ "position": "f5d6", "moves": ["c3", "d3"] })),
        ("gomoku/position?rule=renju", json!({ "position": "black:h8,h9 white:i9 turn:white moves:j9k9" })),
        ("othello/analyze", json!({ "position": "f5", "depth": 2, "lines": 3, "time": 0.01 })),
        ("othello/write?format=ggf", json!({ "position": WIPEOUT, "black": "Ann", "date": "2020-01-31" })),
        ("gomoku/library/query", json!({ "position": "h8i9", "games": 5 })),
        ("networks/run", json!({ "network": network, "seconds": 1 })),
    ] {
        let (request, body) = (format!("POST /api/{route}"), body.to_string());
        assert_eq!(server.send(&request, &body).status, 200, "{route}");
        for spoilt in (0..100).map(|_| spoil(body.as_bytes(), &mut rng)) {
            let Reply { status, body, .. } = server.send(&request, &spoilt);
            assert!([200, 400].contains(&status), "{route}, {}: {body}", spoilt.escape_ascii());
        }
    }
}

#[test]
fn no_request_names_a_file_or_a_program() {
    let server = Server::start();
    std::fs::copy("assets/evolved.toml", server.folder.path().join("weights.toml")).unwrap();
    for player in
        ["weights.toml", "gtp:touch made", "pbrain:touch made", "engine", "level-1,library=games", "level-11"]
    {
        for game in ["othello", "gomoku"] {
            server
                .post(&format!("{game}/move"), json!({ "player": player }))
                .assert_refused(400, "there is no player");
        }
    }
    server
        .post("othello/move", json!({ "player": "random", "library": "games" }))
        .assert_refused(400, "`own` or `starter`");
    server.post("othello/move", json!({ "player": "best@.." })).assert_refused(404, "there is no run");
    server.post("othello/write?format=../made", json!({})).assert_refused(400, "expected an extension");
    server.post("runs", json!({ "preset": "weights.toml" })).assert_refused(400, "unknown preset");
    assert_eq!(std::fs::read_dir(&server.folder).unwrap().count(), 1);
}

#[test]
fn every_listed_player_plays_a_legal_move() {
    let server = Server::start();
    for (game, position, legal) in
        [("othello", &WIPEOUT[..16], None), ("gomoku", "h8a1i8a2j8a3k8g8", Some("l8"))]
    {
        let allowed =
            server.post(&format!("{game}/position"), json!({ "position": position })).json()["legal"].clone();
        for player in
            server.send(&format!("GET /api/{game}/players"), "").json()["players"].as_array().unwrap()
        {
            let mv = server
                .post(&format!("{game}/move"), json!({ "position": position, "player": player }))
                .json()["move"]
                .clone();
            assert!(allowed.as_array().unwrap().contains(&mv), "{player} played {mv}");
            assert!(player == "random" || legal.is_none_or(|five| mv == five), "{player} missed the five");
        }
    }
}

#[test]
fn searches_are_limited_and_end_when_their_clients_leave() {
    let server = Server::start();
    let analyze =
        || server.open("POST /api/gomoku/analyze", "Host: localhost", br#"{"position":"h8","time":60}"#);
    let clients: Vec<_> = (0..32).map(|_| analyze()).collect();
    server.wait_for_searches(32);
    Reply::read(analyze()).assert_refused(429, "limit of 32 searches");
    assert_eq!(server.post("othello/position", json!({})).json()["turn"], "black");
    drop(clients);
    server.wait_for_searches(0);
}

#[test]
fn each_game_rule_and_size_has_a_library_that_the_commands_read() {
    let server = Server::start();
    let five = json!({ "position": "a1a2b1b2c1c2d1d2e1", "black": "Ann" });
    let add = || server.post("gomoku/library/add?rule=standard&size=9", five.clone()).json();
    assert_eq!([add(), add()], [json!({ "added": true, "total": 1 }), json!({ "added": false, "total": 1 })]);
    assert_eq!(server.post("gomoku/library/query", json!({})).json()["total"], 0);

    let path = server.folder.path().join("dawnstone-library/gomoku-standard-9");
    let path = shell_words::quote(path.to_str().unwrap());
    assert_eq!(program::run(&format!("library query {path} --json")).summary()["records"][0]["black"], "Ann");
    // A folder that is a library itself serves its own game.
    let other = Server::start_in(tempfile::tempdir().unwrap(), &format!("--library {path}"));
    assert_eq!(other.post("gomoku/library/query?rule=standard&size=9", json!({})).json()["total"], 1);
}

#[test]
fn what_is_written_in_any_format_is_read_back_as_its_own_game() {
    let server = Server::start();
    for (game, query, position, formats) in [
        ("othello", "", WIPEOUT, &["txt", "ggf", "sgf"][..]),
        ("gomoku", "rule=renju", "h8i9h7", &["txt", "sgf", "psq", "xml", "csv", "grid"]),
    ] {
        for format in formats {
            let file = server
                .post(&format!("{game}/write?format={format}&{query}"), json!({ "position": position }))
                .body;
            let messy = format!("\u{feff}{}", file.replace('\n', "\r\n"));
            for given in [format.to_uppercase(), String::new()] {
                let read =
                    server.send(&format!("POST /api/{game}/read?format={given}&{query}"), &messy).json();
                assert_eq!(
                    (&read["games"][0]["position"], &read["faults"]),
                    (&json!(position), &json!([])),
                    "{format}"
                );
            }
        }
    }
    let read = server.send("POST /api/othello/read?format=sgf", "(;GM[4]SZ[9]RU[renju];B[ee])").json();
    assert_eq!([&read["game"], &read["rule"], &read["size"]], [&json!("gomoku"), &json!("renju"), &json!(9)]);
    server.send("POST /api/othello/read?format=txt", "f5a1").assert_refused(400, "a1 is illegal");
    server
        .send("POST /api/othello/read", "--------\n".repeat(7) + "------- X")
        .assert_refused(400, "63 squares");
    assert_eq!(server.send("POST /api/gomoku/read", "h8 i9\nh7").json()["games"][0]["position"], "h8i9h7");
    server.send("POST /api/othello/read", " \n").assert_refused(400, "no position or game");
}

#[test]
fn a_paste_is_read_without_what_was_copied_along_with_it() {
    let server = Server::start();
    let read = |text: &str| server.send("POST /api/othello/read", text);
    let tagged = "[Event \"Paris\"]\r\n[Black \"Ann\"]\u{200b}\r\n\r\n1. F5 D6\r\n2. C3 33-31\r\n";
    for text in ["f5\u{200b}d6\u{a0}c3\u{200b}", "Ｆ５\u{3000}ｄ６ｃ３", "f5d6c3 33-31", tagged] {
        let found = read(text).json();
        assert_eq!(
            (&found["games"][0]["position"], &found["faults"]),
            (&json!("f5d6c3"), &json!([])),
            "{text}"
        );
    }
    for nothing in ["[Event \"Paris\"]", "\u{200b}", " 33-31"] {
        assert_eq!(read(nothing).status, 400, "{nothing}");
    }
}

#[test]
fn a_file_or_paste_that_says_what_it_holds_brings_its_game_and_size() {
    let server = Server::start();
    let grid = server.post("gomoku/write?format=csv&size=9", json!({ "position": "e5f6" })).body;
    let board = format!("XO{} X; C1:+64;", "-".repeat(62));
    for (route, text, game, size) in [
        ("othello/read", "(;GM[4]SZ[19];B[hh];W[ii])", "gomoku", 19),
        ("gomoku/read", "\n(;GM[2];B[f5])", "othello", 8),
        ("othello/read?format=csv", &grid, "gomoku", 9),
        ("gomoku/read?format=obf", &board, "othello", 8),
    ] {
        let found = server.send(&format!("POST /api/{route}"), text).json();
        assert_eq!((&found["game"], &found["size"]), (&json!(game), &json!(size)), "{route}");
    }
}

#[test]
fn reading_says_what_it_left_out_and_keeps_the_labels_of_a_paste() {
    let server = Server::start();
    let found = server.send("POST /api/othello/read", include_str!("../fixtures/cases/comments.sgf")).json();
    assert_eq!(found["left_out"]["text"], "1 variation, 2 comments");
    let found =
        server.send("POST /api/gomoku/read", include_str!("../fixtures/cases/shared-with-labels.txt")).json();
    assert_eq!([&found["game"], &found["games"][0]["black"]], ["othello", "Ann Example"]);
}

#[test]
fn a_slip_in_a_game_of_several_lines_is_the_fault_that_is_named() {
    let server = Server::start();
    let read = |text: &str| server.send("POST /api/othello/read", text);
    assert_eq!(
        read("f5 d6\nc3 d3\nc4 a1\n").json()["faults"],
        json!(["move 6: a1 is illegal: it flips no disc"])
    );
    read("1. f5 d6\n2. c3 d3\n3. c4 a1\n").assert_refused(400, "move 6: a1 is illegal");
}

#[test]
fn a_written_game_has_its_result_and_comes_with_what_its_format_lost() {
    let server = Server::start();
    let game = json!({ "position": "f5d6", "black": "Zoë [club]", "result": "white wins" });
    let losses = |reply: &Reply| -> Value {
        let header = reply.head.lines().find_map(|line| line.strip_prefix("dawnstone-losses: ")).unwrap();
        assert!(header.is_ascii());
        serde_json::from_str(header).unwrap()
    };
    let sgf = server.post("othello/write?format=sgf", game.clone());
    assert_eq!(losses(&sgf), json!([]));
    assert_eq!(server.send("POST /api/othello/read", sgf.body).json()["games"][0]["result"], "white wins");
    let ggf = server.post("othello/write?format=ggf", game);
    assert_eq!(losses(&ggf), json!([r#"the name "Zoë [club]" is written as "Zoë (club)""#]));
    server
        .post("othello/write?format=sgf", json!({ "result": "1-0" }))
        .assert_refused(400, "expected black wins");
}

#[test]
fn a_game_that_is_refused_leaves_no_library() {
    let server = Server::start();
    let game = json!({ "position": WIPEOUT, "black": "a".repeat(5000) });
    server.post("othello/library/add", game).assert_refused(400, "limit of 4096 bytes");
    assert_eq!(std::fs::read_dir(&server.folder).unwrap().count(), 0);
}

#[test]
fn a_file_whose_games_repeat_a_huge_name_is_read_only_in_part() {
    let rules = r#"<rules><rule id="1" name="Renju" category="1"/></rules>"#;
    let players = format!(r#"<players><player id="1" surname="{}"/></players>"#, "a".repeat(4000));
    let games = r#"<game id="1" rule="1" black="1"><move>h8 i9</move></game>"#.repeat(3000);
    let file = format!("<database>{rules}{players}<games>{games}</games></database>");
    let found = Server::start().send("POST /api/gomoku/read?format=xml&rule=renju", file).json();
    assert_eq!((found["games"].as_array().unwrap().len(), &found["more"]), (2098, &json!(true)));
}

#[test]
fn a_binary_file_holds_no_games() {
    let server = Server::start();
    for (game, bytes) in [("gomoku", &b"\x89PNG\r\n\x1a\n\0\0"[..]), ("othello", b"\xfd7zXZ\0(;)\x01(;a[")] {
        server
            .send(&format!("POST /api/{game}/read?format=bin"), bytes)
            .assert_refused(400, "not a text file");
    }
}
