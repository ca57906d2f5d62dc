//! The page's files, built into the program.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

macro_rules! files {
    ($($media:literal: $($name:literal),+;)*) => {
        &[$($((concat!("/", $name), $media, include_str!(concat!("../../web/page/", $name))),)+)*]
    };
}

/// Each file's route, type and text.
const FILES: &[(&str, &str, &str)] = files! {
    "text/html; charset=utf-8": "index.html";
    "image/svg+xml": "icon.svg", "symbols.svg";
    "text/css; charset=utf-8": "theme.css", "layout.css", "controls.css", "board.css", "panels.css", "figures.css";
    "text/javascript; charset=utf-8":
        "address.js", "analysis.js", "api.js", "board.js", "chart.js", "dom.js", "duel.js", "editing.js",
        "evolve.js", "explore.js", "games.js", "graph.js", "lists.js", "main.js", "moves.js", "networks.js",
        "notice.js", "play.js", "retry.js", "review.js", "scores.js", "setup.js", "store.js", "study.js",
        "tactics.js", "theme.js", "token.js", "training.js", "transfer.js", "tree.js", "trees.js", "variant.js", "words.js";
};

pub fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    FILES.iter().fold(Router::new(), |router, &(route, media, text)| {
        let route = route.trim_end_matches("index.html");
        router.route(route, get(async move || ([(CONTENT_TYPE, media)], text)))
    })
}
