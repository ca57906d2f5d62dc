//! Trees through `read` and `write`.

use super::*;

#[test]
fn a_tree_is_read_as_nodes_and_written_from_them() {
    let server = Server::start();
    let file = "(;GM[4]PB[Ann]BR[5d];B[hh]C[<b>]LB[ig:A](;W[ig]TE[1])(;W[hg]))(;GM[4];B[aa])";
    let games = server.send("POST /api/gomoku/read?format=sgf&trees=true", file).json()["games"].take();
    let nodes = json!([
        { "properties": { "BR": ["5d"] } },
        { "parent": 0, "move": "h8", "comment": "<b>", "labels": { "i9": "A" } },
        { "parent": 1, "move": "i9", "mark": "!" },
        { "parent": 1, "move": "h9" },
    ]);
    assert_eq!(
        [&games[0]["position"], &games[0]["start"], &games[0]["nodes"]],
        [&json!("h8i9"), &json!(""), &nodes]
    );
    assert!(games[1].get("nodes").is_none());

    let tree = json!({ "nodes": nodes, "black": "Ann" });
    let sgf = server.post("gomoku/write?format=sgf", tree.clone()).body;
    assert_eq!(server.send("POST /api/gomoku/read?trees=true", sgf).json()["games"][0], games[0]);
    let list = server.post("gomoku/write?format=txt", tree);
    assert!(list.head.contains("cannot hold 1 variation") && list.head.contains("cannot hold 1 comment"));
}

#[test]
fn a_tree_of_30_000_commented_moves_is_written_and_read_again() {
    let server = Server::start();
    let node = json!({ "parent": 0, "move": "h8", "comment": "x".repeat(100), "labels": { "a1": "A" } });
    let mut nodes = vec![node; 30_001];
    nodes[0] = json!({});
    let file = server.post("gomoku/write?format=sgf", json!({ "nodes": nodes })).body;
    let found = server.send("POST /api/gomoku/read?format=sgf&trees=true", file).json();
    assert!(found["games"][0]["nodes"] == json!(nodes));
}

#[test]
fn nodes_that_are_no_tree_of_legal_moves_are_refused() {
    let server = Server::start();
    for (node, cause) in [
        (json!({ "parent": 0, "move": "a1" }), "node 1: a1 is illegal"),
        (json!({ "parent": 1, "move": "f5" }), "node 1: expected a move, and a parent that comes before it"),
        (json!({ "parent": 0, "move": "f5", "mark": "x" }), "node 1: the mark is"),
    ] {
        server.post("othello/write?format=sgf", json!({ "nodes": [{}, node] })).assert_refused(400, cause);
    }
    let limit = "limit of 100000 moves";
    server
        .post("othello/write?format=sgf", json!({ "nodes": vec![json!({}); 100_002] }))
        .assert_refused(400, limit);
    let file = format!("(;GM[2]{})", "(;B[f5])".repeat(100_001));
    server.send("POST /api/othello/read?format=sgf&trees=true", file).assert_refused(400, limit);
}

#[test]
fn wthors_names_may_follow_its_games() {
    let server = Server::start();
    let mut game = dawnstone::formats::Transcript::new(WIPEOUT.parse().unwrap());
    [game.black, game.event] = ["Ann", "Open"].map(|name| Some(name.into()));
    let files = dawnstone::formats::wthor::write(&[game]).unwrap();
    let route = "POST /api/othello/read?format=wtb&trees=true";
    assert_eq!(server.send(route, files.games.clone()).json()["games"][0]["black"], Value::Null);
    let route = format!("{route}&players_bytes={}&events_bytes={}", files.players.len(), files.events.len());
    let found = server.send(&route, [files.games, files.players, files.events].concat()).json();
    assert_eq!([&found["games"][0]["black"], &found["games"][0]["event"]], ["Ann", "Open"]);
    server.send(&route, "short").assert_refused(400, "more than the length of the body");
}

#[test]
fn a_paste_of_the_other_game_is_answered_as_that_but_a_slip_is_not() {
    let server = Server::start();
    let othello = "f5d6c3d3c4f4c5b3c2e6c6b4b5d2e3a6c1b6f3f6f7e1e2f1";
    assert_eq!(server.send("POST /api/gomoku/read", othello).json()["game"], "othello");
    assert_eq!(server.send("POST /api/othello/read", "h8 i9 j10").json()["game"], "gomoku");
    for slip in ["f5d6a1", "f6d6c3", "f5d6k3"] {
        assert_eq!(server.send("POST /api/othello/read", slip).status, 400, "{slip}");
    }
}

#[test]
fn a_won_game_of_gomoku_gives_its_five() {
    let server = Server::start();
    let five = |route: &str, moves| server.post(route, json!({ "position": moves })).json()["five"].take();
    assert_eq!(five("gomoku/position", "a1o1b2o3c3o5d4o7h8o9e5"), json!(["a1", "b2", "c3", "d4", "e5"]));
    let overline = "a1o1b1o3c1o5e1o7f1o9d1";
    assert_eq!(five("gomoku/position", overline).as_array().unwrap().len(), 6);
    assert_eq!(five("gomoku/position?rule=renju", overline), json!([]));
}
