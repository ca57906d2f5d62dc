//! The parts of a request, each read within its limit or refused with a cause.

use crate::arena::Playable;
use crate::formats::Stated;
use crate::game::Record;
use crate::gomoku::{self, Rule};
use crate::library::{Kind, Recordable};
use anyhow::{Context, anyhow, ensure};
use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Query, Request};
use axum::http::request::Parts;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::memory::Account;
use super::refusal::{Answer, Refusal};

pub const MAX_BODY_BYTES: usize = 2 << 20;
pub const MAX_FILE_BYTES: usize = 32 << 20;
/// Once it is parsed, a value of two bytes takes hundreds.
const MAX_JSON_VALUES: usize = 50_000;

/// A body that is a file's bytes.
pub struct Upload<const MOST: usize>(pub Bytes);

impl<S: Send + Sync, const MOST: usize> FromRequest<S> for Upload<MOST> {
    type Rejection = Refusal;

    async fn from_request(request: Request, _: &S) -> Answer<Self> {
        Account::current().receive(request.into_body(), MOST).await.map(Upload)
    }
}

/// A body that is a JSON object, whatever type it is sent as. An empty one is `{}`.
pub struct Asked<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for Asked<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Answer<Self> {
        let Upload::<MAX_BODY_BYTES>(body) = Upload::from_request(request, state).await?;
        check_values(&body, MAX_JSON_VALUES)?;
        let object: Map<String, Value> = serde_json::from_slice(if body.is_empty() { b"{}" } else { &body })
            .context("the body is not a JSON object")?;
        Ok(Asked(serde_json::from_value(object.into())?))
    }
}

/// Refuses JSON with more than `most` values, before it is parsed.
pub fn check_values(json: &[u8], most: usize) -> anyhow::Result<()> {
    ensure!(count_values(json) <= most, "the body has more than {most} values");
    Ok(())
}

/// How many values the lists and objects of `json` hold, found without parsing it. An empty one counts as one.
fn count_values(json: &[u8]) -> usize {
    let mut bytes = json.iter();
    let mut is_quoted = false;
    let mut count = 0;
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => is_quoted = !is_quoted,
            b',' | b'[' | b'{' if !is_quoted => count += 1,
            _ => {}
        }
    }
    count
}

/// The keys that give a game, and the `rest` of the object.
#[derive(Deserialize)]
pub struct Game {
    #[serde(default)]
    position: String,
    /// Played on from there, so that a client need not know how a game is spelled.
    #[serde(default)]
    moves: Vec<String>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

/// The `rest` of a request that takes nothing but a game.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}

impl Game {
    pub fn read<G: Playable, T: DeserializeOwned>(self, start: &G) -> anyhow::Result<(Record<G>, T)> {
        Ok((play(start, &self.position, &self.moves)?, serde_json::from_value(self.rest.into())?))
    }
}

/// The game that `position` spells, and then `moves`.
pub fn play<G: Playable>(start: &G, position: &str, moves: &[String]) -> anyhow::Result<Record<G>> {
    let mut record = start.parse_record(position)?;
    for (text, number) in moves.iter().zip(1..) {
        let context = || format!("move {number}");
        let mv = start.parse_move(text).with_context(context)?;
        record.try_play(mv).with_context(context)?;
    }
    Ok(record)
}

/// The query of a game's route.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Choices {
    rule: Option<String>,
    size: Option<u8>,
    #[serde(default)]
    format: String,
    #[serde(default)]
    trees: bool,
    #[serde(default)]
    players_bytes: usize,
    #[serde(default)]
    events_bytes: usize,
    /// Any route may be given the token, which has been checked by now.
    #[serde(rename = "token")]
    _token: Option<String>,
}

/// The game, with the rule and size that the query gives, and the format if the route reads or writes a file.
pub struct Chosen<G> {
    /// The start of a game of that rule and size.
    pub start: G,
    /// In lower case, and safe in a file's name.
    pub format: String,
    /// Whether a file is to be read as whole trees.
    pub trees: bool,
    /// The lengths of WTHOR's files of players and of events, which end the body.
    pub name_bytes: [usize; 2],
}

impl<S: Send + Sync, G: Playable> FromRequestParts<S> for Chosen<G> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Answer<Self> {
        let Query(Choices { rule, size, format, trees, players_bytes, events_bytes, .. }) =
            Query::try_from_uri(&parts.uri).map_err(|fault| anyhow!("{}", fault.body_text()))?;
        if format.len() > 16 || !format.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            Err(anyhow!("the format is {format:?}: expected an extension, such as sgf"))?;
        }
        let start = start_for(rule.map(|rule| rule.parse()).transpose()?, size)?;
        Ok(Chosen {
            start,
            format: format.to_ascii_lowercase(),
            trees,
            name_bytes: [players_bytes, events_bytes],
        })
    }
}

fn start_for<G: Playable>(rule: Option<Rule>, size: Option<u8>) -> anyhow::Result<G> {
    if let Some(start) = G::start_of(Kind::Othello) {
        ensure!(
            rule.is_none() && size.is_none_or(|size| size == 8),
            "Othello has one rule and one size: rule and size are for Gomoku"
        );
        return Ok(start);
    }
    let (rule, size) = Stated::Gomoku { rule, size }.rule_and_size();
    G::start_of(gomoku::Position::new(rule, size)?.kind()).context("the game has no such board")
}
