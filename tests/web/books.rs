//! The books and the openings.

use serde_json::{Value, json};

use super::{Reply, Server};

#[test]
fn an_analysis_is_kept_only_for_the_owner_who_asks() {
    let server = Server::start();
    let question = json!({ "position": "tiger", "depth": 4, "keep": true });
    let as_guest = |route: &str, body: &Value| {
        Reply::read(server.open(
            &format!("POST /api/othello/{route}"),
            "Host: localhost",
            body.to_string().as_bytes(),
        ))
    };
    assert_eq!(as_guest("analyze", &question).json()["opening"], "Tiger");
    server.post("othello/analyze", json!({ "position": "tiger", "depth": 4 })).json();
    assert_eq!(std::fs::read_dir(&server.folder).unwrap().count(), 0);
    assert_eq!(
        server.post("othello/book/query", json!({ "position": "tiger" })).json()["score"],
        Value::Null
    );

    let [first, second] = [(); 2].map(|()| server.post("othello/analyze", question.clone()).json());
    assert!(first["nodes"] != 0 && second["nodes"] == 0);
    assert_eq!(
        server.post("othello/book/query", json!({ "position": "c4e3f6e6f5" })).json()["score"],
        first["score"]
    );
    as_guest("book/query", &json!({})).assert_refused(401, "token");
    assert!(as_guest("book/query", &json!({ "book": "starter" })).json()["score"].is_number());
    assert_eq!(server.post("gomoku/book/query", json!({ "book": "starter" })).json()["in_book"], false);
}

#[test]
fn a_random_opening_is_level() {
    let server = Server::start();
    assert_eq!(
        server.send("GET /api/gomoku/openings?rule=renju", "").json()["openings"][3],
        json!({ "name": "Kagetsu", "position": "h8h9i9" })
    );
    let [first, second] =
        [1, 2].map(|seed| server.post("othello/openings/random", json!({ "seed": seed })).json());
    assert_ne!(first, second);
    let score =
        server.post("othello/analyze", json!({ "position": first["position"], "depth": 8 })).json()["score"]
            .as_f64();
    assert!(score.unwrap().abs() < 2.0, "{score:?}");
}
