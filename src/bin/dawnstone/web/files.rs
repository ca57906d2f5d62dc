//! The routes for files and pastes: `read` and `write`.
//!
//! The formats go by a file's extension, and WTHOR looks for names beside its file. So each request is given a
//! path in an empty folder, and brings only the extension.

use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use dawnstone::formats::{ReadError, Transcript};
use dawnstone::game::Record;
use dawnstone::gomoku::{Position, Rule};
use dawnstone::library::Kind;
use dawnstone::search::Stop;
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::Shared;
use super::refusal::{Answer, Refusal};
use super::request::{Asked, Chosen, Game, MAX_FILE_BYTES, Upload};
use super::served::Served;
use super::work::quickly;
use crate::gomoku::Gomoku;
use crate::othello::Othello;

/// Reading ends after this many games, or faults.
const MAX_GAMES: usize = 5000;
const MAX_FAULTS: usize = 100;
/// The most text that is tried as one game over several lines.
const LONGEST_GAME: usize = 1 << 16;
/// The formats that say which game they hold. A list of moves does not: with one slip, Othello's is Gomoku's.
const SELF_DESCRIBING: [&str; 6] = ["wtb", "ggf", "sgf", "psq", "xml", "lib"];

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

pub async fn write<F: Served>(
    Chosen { front, format }: Chosen<F>,
    Asked(game): Asked<Game>,
) -> Answer<Vec<u8>> {
    quickly(move || {
        let ((record, names), (_folder, path)): ((_, Names), _) = (game.read(&front)?, scratch(&format)?);
        let mut export = front.export(&path)?;
        export.add(&names.of(record))?;
        export.finish().and_then(|()| std::fs::read(path)).map_err(Refusal::internal)
    })
    .await
}

pub async fn read<F: Served>(
    State(server): Shared,
    Chosen { front, format }: Chosen<F>,
    Upload(bytes): Upload<MAX_FILE_BYTES>,
) -> Answer {
    let work = server.searches.answer(move |stop| {
        let (_folder, path) = scratch(&format)?;
        let file = File { path: &path, bytes, stop };
        // Over several lines, a paste is more likely one game, and a file a game a line.
        let as_one_game =
            || decode(&file.bytes).ok().filter(|text| text.len() <= LONGEST_GAME && !text.trim().is_empty());
        let whole = as_one_game().map(|text| front.parse_record(&text).map(Transcript::new));
        let mut found = file.games(front);
        match whole {
            Some(Ok(game)) if !found.faults.is_empty() || format.is_empty() && found.games.len() != 1 => {
                found = Found { games: vec![describe(front, &game)], ..Found::nothing(front) };
            }
            _ if found.games.is_empty() && SELF_DESCRIBING.contains(&format.as_str()) => {
                found = file.games_of_any_kind().unwrap_or(found);
            }
            _ => {}
        }
        found.into_answer()
    });
    work.await
}

struct File<'a> {
    path: &'a Path,
    bytes: Bytes,
    stop: Stop,
}

impl File<'_> {
    fn games<F: Served>(&self, front: F) -> Found {
        let (mut found, mut title) = (Found::nothing(front), None);
        let entries = front.read_games(self.path, Box::new(Cursor::new(self.bytes.clone())));
        for entry in entries.unwrap_or_else(|error| Box::new(std::iter::once(Err(error.into())))) {
            found.more = found.games.len() == MAX_GAMES || found.faults.len() == MAX_FAULTS;
            match entry {
                _ if found.more || self.stop.is_raised() => break,
                Ok((_, game)) => found.games.push(describe(front, &game)),
                Err(prose @ ReadError::Title(..)) => title = Some(prose.to_string()),
                Err(fault) => found.faults.push(fault.to_string()),
            }
        }
        // Prose is a title only if a game follows it.
        found.faults.splice(..0, title.filter(|_| found.games.is_empty()));
        found
    }

    fn games_of_any_kind(&self) -> Option<Found> {
        let sizes = [15, 20, 19].into_iter().chain(Position::MIN_SIZE..=Position::MAX_SIZE);
        let gomoku = sizes.flat_map(|size| Rule::ALL.map(|rule| self.games(Gomoku { rule, size })));
        let all = std::iter::once_with(|| self.games(Othello)).chain(gomoku);
        all.take_while(|_| !self.stop.is_raised()).find(|found| !found.games.is_empty())
    }
}

struct Found {
    kind: Kind,
    games: Vec<Value>,
    faults: Vec<String>,
    /// Whether reading ended at a limit.
    more: bool,
}

impl Found {
    fn nothing(front: impl Served) -> Found {
        Found { kind: front.kind(), games: Vec::new(), faults: Vec::new(), more: false }
    }

    fn into_answer(self) -> Answer {
        let Found { kind, games, faults, more } = self;
        if games.is_empty() {
            Err(anyhow!("{}", faults.first().map_or("there is no position or game in it", String::as_str)))?;
        }
        let (game, rule, size) = crate::library::parts_of(kind);
        Ok(Json(
            json!({ "game": game, "rule": rule, "size": size, "games": games, "faults": faults, "more": more }),
        ))
    }
}

fn describe<F: Served>(front: F, game: &Transcript<F::Game>) -> Value {
    json!({
        "position": front.spell(&game.record), "black": game.black, "white": game.white, "event": game.event,
        "date": game.date, "result": game.outcome.map(|outcome| outcome.to_string()),
    })
}
