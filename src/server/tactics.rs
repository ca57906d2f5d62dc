//! The routes that only Gomoku has: `defend` and `balance`.

use anyhow::Context;
use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use serde_json::json;

use super::Shared;
use super::games::time_limit;
use super::refusal::Answer;
use super::request::{Asked, Chosen, Game};
use crate::gomoku::{Engine, Position};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Defending {
    time: Option<f64>,
}

pub async fn defend(
    State(server): Shared,
    Chosen { start, .. }: Chosen<Position>,
    Asked(game): Asked<Game>,
) -> Answer {
    let settings = server.searches.settings();
    let search = server.searches.answer(move |stop| {
        let (record, Defending { time }) = game.read(&start)?;
        let limits = time_limit(time, &stop)?;
        Ok(Json(json!(Engine::new(settings)?.defend(record.position(), &limits))))
    });
    search.await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Balancing {
    time: Option<f64>,
    #[serde(default)]
    two: bool,
}

pub async fn balance(
    State(server): Shared,
    Chosen { start, .. }: Chosen<Position>,
    Asked(game): Asked<Game>,
) -> Answer {
    let settings = server.searches.settings();
    let search = server.searches.answer(move |stop| {
        let (record, Balancing { time, two }) = game.read(&start)?;
        let limits = time_limit(time, &stop)?;
        let balance = if two { Engine::balance_two } else { Engine::balance };
        let found = balance(&mut Engine::new(settings)?, record.position(), &limits);
        Ok(Json(json!(found.context("the game is over, or the board has too few empty points")?)))
    });
    search.await
}
