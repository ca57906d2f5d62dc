//! The routes that judge a game: `position`, `analyze` and `review`.

use std::cell::Cell;
use std::num::{NonZeroU32, NonZeroUsize};
use std::time::Duration;

use crate::arena::{Playable, describe};
use crate::book::{Unsaved, opening_name};
use crate::search::{Analysis, Engine, Limits, Stop};
use anyhow::{Context, anyhow};
use axum::extract::State;
use axum::response::Response;
use axum::{Extension, Json};
use serde::Deserialize;
use serde_json::json;

use super::Shared;
use super::access::Visitor;
use super::refusal::{Answer, Refusal};
use super::request::{Asked, Chosen, Game, Nothing};
use super::work::quickly;

/// The most time that an analysis may ask for.
pub const MAX_SECONDS: f64 = 60.0;
/// The most time for each search of a review.
const REVIEW_TIME: Duration = Duration::from_millis(200);

pub async fn position<G: Playable>(Chosen { start, .. }: Chosen<G>, Asked(game): Asked<Game>) -> Answer {
    quickly(move || {
        let (record, Nothing {}) = game.read(&start)?;
        Ok(Json(describe(&record)))
    })
    .await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Effort {
    time: Option<f64>,
    depth: Option<NonZeroU32>,
    lines: Option<NonZeroUsize>,
    /// The only moves to judge.
    among: Option<Vec<String>>,
    #[serde(default)]
    distinct: bool,
    /// Whether to use the book of a client that has the token.
    #[serde(default)]
    keep: bool,
}

pub async fn analyze<G: Playable>(
    State(server): Shared,
    Extension(visitor): Extension<Visitor>,
    Chosen { start, .. }: Chosen<G>,
    Asked(game): Asked<Game>,
) -> Answer<Response> {
    let settings = server.searches.settings();
    let shared = server.clone();
    let search = server.searches.stream(move |out| {
        let (record, Effort { time, depth, lines, among, distinct, keep }) = game.read(&start)?;
        let mut limits = time_limit(time, &out.stop)?;
        limits.depth = depth.map(u32::from);
        let named = among.map(|among| among.join(","));
        let moves = record.position().moves_to_judge(named.as_deref(), distinct).context("among")?;
        let lines = lines.map_or(if named.is_some() { moves.len() } else { 1 }, usize::from).min(moves.len());
        let position = G::spell_position(&record);
        let opening = opening_name(&record);
        let mut send = |analysis: &Analysis<G>| out.send(json!(analysis.report(&position, opening)));
        let mut engine = G::Engine::build(settings, None)?;
        let mut failure = None;
        let mut analysis = None;
        if keep && visitor == Visitor::Owner {
            let book = shared.books.own(&start).map_err(Unsaved::from);
            match book.and_then(|book| {
                book.analyze_among(&mut engine, record.position(), &moves, &limits, lines, &mut send)
            }) {
                Ok(kept) => analysis = Some(kept),
                Err(Unsaved { error, answer }) => {
                    failure = Some(error);
                    analysis = answer.map(|answer| *answer);
                }
            }
        }
        // A book that fails is reported, but does not cost the analysis.
        let analysis = analysis
            .unwrap_or_else(|| engine.analyze_among(record.position(), &moves, &limits, lines, &mut send));
        send(&analysis);
        failure.map_or(Ok(()), |error| {
            Err(Refusal::internal(format_args!("the analysis is not saved: {error}")))
        })
    });
    search.await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Watching {
    #[serde(default)]
    progress: bool,
}

pub async fn review<G: Playable>(
    State(server): Shared,
    Chosen { start, .. }: Chosen<G>,
    Asked(game): Asked<Game>,
) -> Answer<Response> {
    let settings = server.searches.settings();
    let search = server.searches.stream(move |out| {
        let (record, Watching { progress }) = game.read(&start)?;
        let positions_left = Cell::new(record.moves().len() + 1);
        let limits = |position: &G| {
            let left = positions_left.replace(positions_left.get().saturating_sub(1));
            if progress {
                out.send(json!({ "positions_left": left }));
            }
            position.review_limits().with_time(REVIEW_TIME).with_stop(&out.stop)
        };
        if let Some(review) = G::Engine::build(settings, None)?.review_by(&record, limits) {
            let opening = opening_name(&record);
            for row in review.rows(1) {
                let mut json = json!(row);
                json["opening"] = opening.into();
                out.send(json);
            }
        }
        Ok(())
    });
    search.await
}

/// The limits of a search for the `time` that a request gives, or else for a second.
pub fn time_limit(time: Option<f64>, stop: &Stop) -> anyhow::Result<Limits> {
    Ok(Limits::default().with_time(seconds("time", time.unwrap_or(1.0))?).with_stop(stop))
}

/// The time that the request gives under `key`, if it is within the limit.
pub fn seconds(key: &str, seconds: f64) -> anyhow::Result<Duration> {
    let time = Duration::try_from_secs_f64(seconds).ok().filter(|_| seconds <= MAX_SECONDS);
    time.ok_or_else(|| anyhow!("{key} is {seconds:?}: expected 0 to {MAX_SECONDS} seconds"))
}
