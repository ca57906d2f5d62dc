//! The route for files and pastes: `read`.
//!
//! The formats go by a file's extension, and WTHOR looks for names beside its file. So each request is given a
//! path in an empty folder, and brings only the extension.

use std::io::{self, Cursor};
use std::iter::{once, once_with};
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use dawnstone::formats::{ReadError, Transcript, move_list};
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
use super::request::{Chosen, MAX_FILE_BYTES, Upload};
use super::served::Served;
use crate::gomoku::Gomoku;
use crate::othello::Othello;

/// Reading ends after this many games, or faults.
const MAX_GAMES: usize = 20_000;
const MAX_FAULTS: usize = 100;
/// The most text that is tried as one game over several lines.
const LONGEST_GAME: usize = 1 << 16;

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
        File { path: &path, bytes, stop }.read(front, &format).into_answer()
    });
    work.await
}

struct File<'a> {
    path: &'a Path,
    bytes: Bytes,
    stop: Stop,
}

impl File<'_> {
    fn read<F: Served>(&self, front: F, format: &str) -> Found {
        // A move list is not tried as the other game: with one slip, Othello's would pass for Gomoku's.
        match format {
            "wtb" | "ggf" => self.games(Othello),
            "obf" => self.games_in_text(Othello, false),
            "psq" | "xml" | "lib" | "csv" | "grid" if front.kind() == Kind::Othello => {
                self.games_of_any_kind(Gomoku::USUAL)
            }
            "psq" | "xml" | "lib" | "csv" | "grid" | "sgf" => self.games_of_any_kind(front),
            // SGF and GGF say what they hold, also in a paste.
            _ if self.bytes.trim_ascii_start().starts_with(b"(;") => self.games_of_any_kind(front),
            _ => self.games_in_text(front, format.is_empty()),
        }
    }

    /// Several lines are more likely one game in a paste, and a game each in a file.
    fn games_in_text<F: Served>(&self, front: F, is_paste: bool) -> Found {
        let found = self.games(front);
        let text = decode(&self.bytes).unwrap_or_default();
        // A long enough run of any bytes has some that pass for games without moves.
        let is_binary = text.contains('\0') || text.is_empty() && self.bytes.contains(&0);
        if is_binary && found.games.iter().all(|game| game["position"] == "") {
            return Found { faults: vec!["this is not a text file".into()], ..Found::nothing(front) };
        }
        let Some(text) =
            (text.len() <= LONGEST_GAME).then(|| move_list::tidy(&text)).filter(|text| !text.is_empty())
        else {
            return found;
        };
        match front.parse_record(&text) {
            Ok(record) if !found.faults.is_empty() || is_paste && found.games.len() > 1 => {
                Found { games: vec![describe(front, &Transcript::new(record))], ..Found::nothing(front) }
            }
            // Where most lines are no game, the fault that matters is the whole's, as in a board of eight rows.
            Err(fault)
                if is_paste && found.faults.len() > found.games.len().max(1) && !text.contains("(;") =>
            {
                Found { faults: vec![format!("{fault:#}")], ..found }
            }
            _ => found,
        }
    }

    fn games<F: Served>(&self, front: F) -> Found {
        let (mut found, mut title) = (Found::nothing(front), None);
        let entries = front.read_games(self.path, Box::new(Cursor::new(self.bytes.clone())));
        for entry in entries.unwrap_or_else(|error| Box::new(once(Err(error.into())))) {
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

    /// The games under the first rule and size that has any, or else the faults under the `likeliest`.
    fn games_of_any_kind(&self, likeliest: impl Served) -> Found {
        let first = self.games(likeliest);
        let sizes = [15, 20, 19].into_iter().chain(Position::MIN_SIZE..=Position::MAX_SIZE);
        let gomoku = sizes.flat_map(|size| Rule::ALL.map(|rule| Gomoku { rule, size }));
        let others = once_with(|| self.games(Othello)).chain(gomoku.map(|front| self.games(front)));
        let mut others = others.take_while(|_| !self.stop.is_raised());
        if first.games.is_empty() {
            others.find(|found| !found.games.is_empty()).unwrap_or(first)
        } else {
            first
        }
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
