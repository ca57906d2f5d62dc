//! The route for files and pastes: `read`.
//!
//! The formats go by a file's extension, and WTHOR looks for names beside its file. So each request is given a
//! path in an empty folder, and brings only the extension.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use dawnstone::formats::{LeftOut, ReadError, Source, Stated, Transcript};
use dawnstone::game::Record;
use dawnstone::library::Kind;
use dawnstone::search::Stop;
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::Shared;
use super::refusal::{Answer, Refusal};
use super::request::{Chosen, MAX_FILE_BYTES, Upload};
use super::served::Served;
use crate::gomoku::Gomoku;
use crate::input::left_out_json;
use crate::othello::Othello;

/// Reading ends after this many games, or faults.
const MAX_GAMES: usize = 20_000;
const MAX_FAULTS: usize = 100;
/// It also ends after this much of names, events and dates. A RIF file gives a name once for any number of games.
const MAX_NAME_BYTES: usize = 8 << 20;

/// The players of a game that is saved.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Names {
    black: Option<String>,
    white: Option<String>,
    event: Option<String>,
    date: Option<String>,
}

impl Names {
    pub fn of<G: dawnstone::game::Game>(self, record: Record<G>) -> Transcript<G> {
        let mut game = Transcript::new(record);
        Names { black: game.black, white: game.white, event: game.event, date: game.date } = self;
        game
    }
}

fn scratch(format: &str) -> Answer<(TempDir, PathBuf)> {
    let folder = tempfile::tempdir().map_err(Refusal::internal)?;
    let path = folder.path().join("game").with_extension(format);
    Ok((folder, path))
}

/// The text of a file, decoded as its byte-order mark says.
pub fn decode(bytes: &[u8]) -> io::Result<String> {
    io::read_to_string(DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes))
}

pub async fn read<F: Served>(
    State(server): Shared,
    Chosen { front, format }: Chosen<F>,
    Upload(bytes): Upload<MAX_FILE_BYTES>,
) -> Answer {
    let work = server.searches.answer(move |stop| {
        let (_folder, path) = scratch(&format)?;
        File { path: &path, bytes, is_paste: format.is_empty(), stop }.read(front)?.into_answer()
    });
    work.await
}

struct File<'a> {
    path: &'a Path,
    bytes: Bytes,
    is_paste: bool,
    stop: Stop,
}

impl File<'_> {
    fn source(&self) -> io::Result<Source<'_>> {
        if self.is_paste { Source::pasted(&self.bytes[..]) } else { Source::new(self.path, &self.bytes[..]) }
    }

    /// The games of the kind that was asked for or, if there are none, of the kind that the file states.
    fn read<F: Served>(&self, front: F) -> anyhow::Result<Found> {
        let found = self.games(front)?;
        if !found.games.is_empty() {
            return Ok(found);
        }
        let asked = Stated::of(&front.start()?);
        match self.source()?.stated() {
            Stated::Othello if asked != Stated::Othello => self.games(Othello),
            stated @ Stated::Gomoku { rule, size } if !stated.agrees_with(asked) => {
                let (asked_rule, asked_size) = asked.rule_and_size();
                self.games(Gomoku { rule: rule.unwrap_or(asked_rule), size: size.unwrap_or(asked_size) })
            }
            _ => Ok(found),
        }
    }

    fn games<F: Served>(&self, front: F) -> anyhow::Result<Found> {
        let mut found = Found::nothing(front);
        let mut title = None;
        let mut name_bytes = 0;
        let mut reading = front.read(self.source()?)?;
        for entry in reading.by_ref() {
            found.more = found.games.len() == MAX_GAMES
                || found.faults.len() == MAX_FAULTS
                || name_bytes > MAX_NAME_BYTES;
            match entry {
                _ if found.more || self.stop.is_raised() => break,
                Ok((_, game)) => {
                    let names = [&game.black, &game.white, &game.event, &game.date];
                    name_bytes += names.into_iter().flatten().map(String::len).sum::<usize>();
                    found.games.push(describe(front, &game));
                }
                Err(prose @ ReadError::Title(..)) => _ = title.get_or_insert(prose.to_string()),
                Err(fault) => found.faults.push(fault.to_string()),
            }
        }
        // Prose is a title only if a game follows it.
        found.faults.splice(..0, title.filter(|_| found.games.is_empty()));
        found.left_out = reading.left_out();
        Ok(found)
    }
}

struct Found {
    kind: Kind,
    games: Vec<Value>,
    faults: Vec<String>,
    /// Whether reading ended at a limit.
    more: bool,
    left_out: LeftOut,
}

impl Found {
    fn nothing(front: impl Served) -> Found {
        Found {
            kind: front.kind(),
            games: Vec::new(),
            faults: Vec::new(),
            more: false,
            left_out: LeftOut::default(),
        }
    }

    fn into_answer(self) -> Answer {
        let Found { kind, games, faults, more, left_out } = self;
        if games.is_empty() {
            Err(anyhow!("{}", faults.first().map_or("there is no position or game in it", String::as_str)))?;
        }
        let (game, rule, size) = crate::library::parts_of(kind);
        Ok(Json(json!({
            "game": game, "rule": rule, "size": size, "games": games, "faults": faults, "more": more,
            "left_out": left_out_json(&left_out),
        })))
    }
}

fn describe<F: Served>(front: F, game: &Transcript<F::Game>) -> Value {
    json!({
        "position": front.spell(&game.record), "black": game.black, "white": game.white, "event": game.event,
        "date": game.date, "result": game.outcome.map(|outcome| outcome.to_string()),
    })
}
