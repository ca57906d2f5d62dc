//! The routes that judge a game: `position`, `analyze` and `review`.

use std::num::{NonZeroU32, NonZeroUsize};
use std::time::Duration;

use anyhow::anyhow;
use axum::Json;
use axum::extract::State;
use axum::response::Response;
use dawnstone::game::{Color, Game as _, Record};
use dawnstone::search::Limits;
use serde::Deserialize;
use serde_json::json;

use super::Shared;
use super::refusal::Answer;
use super::request::{Asked, Chosen, Game, Nothing};
use super::served::Served;
use super::work::quickly;
use crate::terminal::strings;

/// The most time that an analysis may ask for.
pub const MAX_SECONDS: f64 = 60.0;

pub async fn position<F: Served>(Chosen { front, .. }: Chosen<F>, Asked(game): Asked<Game>) -> Answer {
    quickly(move || {
        let (record, Nothing {}) = game.read(&front)?;
        let position = record.position();
        Ok(Json(json!({
            "position": front.spell(&record),
            "start": front.spell(&Record::new(record.start().clone())),
            "moves": strings(record.moves()),
            "black": F::stones(position, Color::Black),
            "white": F::stones(position, Color::White),
            "turn": position.turn().to_string(),
            "legal": strings(&position.moves()),
            "forbidden": F::forbidden(position),
            "five": F::five(position),
            "result": position.outcome().map(|outcome| outcome.to_string()),
        })))
    })
    .await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Effort {
    time: Option<f64>,
    depth: Option<NonZeroU32>,
    lines: Option<NonZeroUsize>,
}

pub async fn analyze<F: Served>(
    State(server): Shared,
    Chosen { front, .. }: Chosen<F>,
    Asked(game): Asked<Game>,
) -> Answer<Response> {
    let settings = server.searches.settings();
    let search = server.searches.stream(move |out| {
        let (record, Effort { time, depth, lines }) = game.read(&front)?;
        let mut limits =
            Limits::default().with_time(seconds("time", time.unwrap_or(1.0))?).with_stop(&out.stop);
        limits.depth = depth.map(u32::from);
        let lines = lines.map_or(1, usize::from).min(record.position().moves().len());
        out.send(F::analyze(&record, settings, &limits, lines, &|so_far| out.send(so_far))?);
        Ok(())
    });
    search.await
}

pub async fn review<F: Served>(
    State(server): Shared,
    Chosen { front, .. }: Chosen<F>,
    Asked(game): Asked<Game>,
) -> Answer<Response> {
    let settings = server.searches.settings();
    let search = server.searches.stream(move |out| {
        let (record, Nothing {}) = game.read(&front)?;
        Ok(F::review(&record, settings, out)?)
    });
    search.await
}

/// The time that the request gives under `key`, if it is within the limit.
pub fn seconds(key: &str, seconds: f64) -> anyhow::Result<Duration> {
    let time = Duration::try_from_secs_f64(seconds).ok().filter(|_| seconds <= MAX_SECONDS);
    time.ok_or_else(|| anyhow!("{key} is {seconds:?}: expected 0 to {MAX_SECONDS} seconds"))
}
