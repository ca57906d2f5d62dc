//! Reading a request, and making the library call that answers it.

use std::num::{NonZeroU32, NonZeroUsize};
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::engines::{self, Hosted};
use super::{Fallible, Message, send};
use crate::arena::{Playable, describe};
use crate::benchmark::signature;
use crate::book::opening_name;
use crate::game::Record;
use crate::gomoku::{self, Rule};
use crate::othello;
use crate::search::{Analysis, Engine, Limits, Stop, names};
use crate::simd::Tier;

const USUAL_GOMOKU_SIZE: u8 = 15;

#[derive(Deserialize)]
struct Request {
    method: Method,
    #[serde(default)]
    game: Value,
    #[serde(default)]
    options: Value,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Method {
    Configure,
    Clear,
    Signature,
    Position,
    Play,
    Undo,
    Analyze,
    Solve,
    Playouts,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a game, such as {game: 'othello'}")]
struct Game {
    game: Name,
    rule: Option<Rule>,
    size: Option<u8>,
    #[serde(default)]
    position: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Name {
    Othello,
    Gomoku,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "options")]
struct Configuring {
    hash: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "options")]
struct Playing {
    r#move: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "options")]
struct Analysing {
    depth: Option<NonZeroU32>,
    nodes: Option<u64>,
    time: Option<f64>,
    lines: Option<NonZeroUsize>,
    among: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "options")]
struct Solving {
    nodes: Option<u64>,
    time: Option<f64>,
    #[serde(default)]
    quick: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "options")]
struct Sampling {
    games: u32,
    #[serde(default)]
    seed: u64,
}

pub(super) fn answer(bytes: &[u8]) -> Fallible<Value> {
    let Request { method, game, options } = serde_json::from_slice(bytes)?;
    match method {
        Method::Configure => engines::configure(read::<Configuring>(options)?.hash).map(|()| Value::Null),
        Method::Clear => engines::clear().map(|()| Value::Null),
        Method::Signature => Ok(json!(signature(Tier::active())?)),
        _ => answer_about(read(game)?, method, options),
    }
}

/// An error names the key that is wrong, and says what was expected in JavaScript's terms.
fn read<T: DeserializeOwned>(value: Value) -> Fallible<T> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let message = error.to_string();
        let Some((fault, rust_type)) = message.rsplit_once(", expected ") else { return message.into() };
        let expected = match rust_type {
            "u8" => "a whole number from 0 to 255",
            "u32" | "usize" => "a whole number from 0 to 4294967295",
            "u64" => "a whole number, 0 or more",
            "a nonzero u32" | "a nonzero usize" => "a whole number from 1 to 4294967295",
            "f64" => "a number",
            "a sequence" => "an array",
            plain => plain,
        };
        format!("{fault}, expected {expected}").into()
    })
}

fn answer_about(
    Game { game, rule, size, position }: Game,
    method: Method,
    options: Value,
) -> Fallible<Value> {
    match game {
        Name::Othello => {
            let start = othello::Position::START;
            if rule.is_some() || size.is_some_and(|size| usize::from(size) != start.width()) {
                return Err("Othello has no other rule or size: leave out `rule` and `size`".into());
            }
            let identity = json!({ "game": "othello", "size": start.width() });
            answer_for(start.parse_record(&position)?, identity, method, options, |position, games, seed| {
                let othello::Playouts { wins, draws, losses, discs } =
                    othello::playouts(position.board(), games, seed);
                json!({ "wins": wins, "draws": draws, "losses": losses, "discs": discs })
            })
        }
        Name::Gomoku => {
            let start = gomoku::Position::new(rule.unwrap_or_default(), size.unwrap_or(USUAL_GOMOKU_SIZE))?;
            let identity = json!({ "game": "gomoku", "rule": start.rule(), "size": start.width() });
            answer_for(start.parse_record(&position)?, identity, method, options, |position, games, seed| {
                let gomoku::Playouts { wins, draws, losses } = gomoku::playouts(position, games, seed);
                json!({ "wins": wins, "draws": draws, "losses": losses })
            })
        }
    }
}

/// `identity` has the game, rule and size, which an answer that is a position repeats.
fn answer_for<G: Hosted>(
    mut record: Record<G>,
    identity: Value,
    method: Method,
    options: Value,
    playouts: fn(&G, u64, u64) -> Value,
) -> Fallible<Value> {
    match method {
        Method::Analyze => return analyze(&record, read(options)?),
        Method::Solve => return solve(&record, read(options)?),
        Method::Playouts => {
            let Sampling { games, seed } = read(options)?;
            return Ok(playouts(record.position(), games.into(), seed));
        }
        Method::Play => record.try_play(record.position().parse_move(&read::<Playing>(options)?.r#move)?)?,
        Method::Undo => _ = record.undo().ok_or("there is no move to take back")?,
        _ => {}
    }
    let mut position = describe(&record);
    for (key, value) in identity.as_object().into_iter().flatten() {
        position[key] = value.clone();
    }
    Ok(position)
}

fn analyze<G: Hosted>(
    record: &Record<G>,
    Analysing { depth, nodes, time, lines, among }: Analysing,
) -> Fallible<Value> {
    let limits = Limits { depth: depth.map(u32::from), ..limits(nodes, time)? }.or_one_second();
    let named = among.map(|among| among.join(","));
    let moves = record.position().moves_to_judge(named.as_deref(), false)?;
    let lines = lines.map_or(if named.is_some() { moves.len() } else { 1 }, usize::from).min(moves.len());
    let (position, opening) = (G::spell_position(record), opening_name(record));
    let mut report = |analysis: &Analysis<G>| send(Message::Progress, &analysis.report(&position, opening));
    let analysis = engines::search::<G, _>(|engine, stop| {
        engine.analyze_among(record.position(), &moves, &limits.with_stop(stop), lines, &mut report)
    })?;
    Ok(json!(analysis.report(&position, opening)))
}

fn solve<G: Hosted>(record: &Record<G>, Solving { nodes, time, quick }: Solving) -> Fallible<Value> {
    let limits = limits(nodes, time)?;
    let prove = |engine: &mut _, stop: &Stop| record.position().prove(engine, quick, &limits.with_stop(stop));
    let proof = engines::search::<G, _>(prove)?;
    let score = proof.exact.then(|| G::score_number(proof.score, true));
    let best = proof.best.map(|best| best.to_string());
    Ok(json!({ "score": score, "best": best, "pv": names(&proof.pv), "nodes": proof.nodes }))
}

fn limits(nodes: Option<u64>, seconds: Option<f64>) -> Fallible<Limits> {
    let time = |seconds| {
        Duration::try_from_secs_f64(seconds)
            .map_err(|_| format!("time is {seconds:?}: expected a number of seconds, 0 or more"))
    };
    Ok(Limits { nodes, time: seconds.map(time).transpose()?, ..Limits::default() })
}
