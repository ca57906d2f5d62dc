//! Writing WTHOR's three files.

use std::collections::HashMap;

use super::{EVENT_NAME, EXPORT_DAY, GAME, HEADER, PLAYER_NAME, UNKNOWN};
use crate::formats::{Date, Encoder, Transcript, WriteError};
use crate::game::{Color, Game, Outcome};
use crate::othello::{Move, Position};

/// The contents of a `.wtb` file and of the two files of names that go beside it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Files {
    /// The `.wtb` file.
    pub games: Vec<u8>,
    /// `WTH.JOU`.
    pub players: Vec<u8>,
    /// `WTH.TRN`.
    pub events: Vec<u8>,
}

/// Games from the usual start. Names are cut to fit, with a number where two would become one, and a year is kept
/// if all the games share it. [`Export`](crate::formats::Export) also says what was lost.
///
/// ```
/// use dawnstone::formats::{Transcript, wthor};
///
/// let files = wthor::write(&[Transcript::new("e6f4e3f6g5d6e7f5c5".parse()?)])?;
/// let names = wthor::Names::read(&files.players[..], &files.events[..])?;
/// assert_eq!(wthor::read(&files.games[..], names).count(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write(games: &[Transcript<Position>]) -> Result<Files, WriteError> {
    let mut encoder = Encoder::wthor(true);
    for game in games {
        encoder.add(game)?;
    }
    let ending = encoder.end();
    let [players, events] = ending.name_files.unwrap_or_default();
    Ok(Files { games: ending.bytes, players, events })
}

pub(in crate::formats) struct Builder {
    games: Vec<u8>,
    /// The year that all the games so far share, or 0.
    year: Option<u16>,
    players: NameFile,
    events: NameFile,
}

impl Builder {
    pub fn new() -> Builder {
        Builder {
            games: blank_header(),
            year: None,
            players: NameFile::new(PLAYER_NAME),
            events: NameFile::new(EVENT_NAME),
        }
    }

    pub fn add(&mut self, index: usize, game: &Transcript<Position>) -> Result<(), WriteError> {
        if *game.record.start() != Position::START {
            return Err(WriteError::new(index, "WTHOR holds only games from the usual start"));
        }
        let end = game.record.position();
        let black_discs = match game.outcome {
            _ if end.outcome().is_some() => (32 + end.final_score(Color::Black) / 2) as u8,
            Some(Outcome::Win(Color::Black)) => 64,
            Some(Outcome::Win(Color::White)) => 0,
            Some(Outcome::Draw) => 32,
            None => return Err(WriteError::new(index, "WTHOR holds only games with a result")),
        };
        let numbers = [
            self.events.number(&game.event),
            self.players.number(&game.black),
            self.players.number(&game.white),
        ];
        let [Some(event), Some(black), Some(white)] = numbers else {
            return Err(WriteError::new(index, "WTHOR holds only 65,535 names"));
        };
        let year = game.date.as_deref().and_then(|date| Date::parse(date).year()).unwrap_or(0) as u16;
        self.year = Some(if self.year.is_none_or(|shared| shared == year) { year } else { 0 });
        let code = |&mv| {
            if let Move::Place(square) = mv { Some(10 * square.row() + square.column() + 11) } else { None }
        };
        self.games
            .extend([event, black, white].into_iter().flat_map(u16::to_le_bytes).chain([black_discs; 2]));
        self.games.extend(game.record.moves().iter().filter_map(code).chain(std::iter::repeat(0)).take(60));
        Ok(())
    }

    /// Whether all the games so far have one year, which the file can then hold.
    pub fn has_year(&self) -> bool {
        self.year.is_some_and(|year| year != 0)
    }

    pub fn finish(mut self) -> Files {
        let count = (self.games.len() / GAME) as u32;
        self.games[4..8].copy_from_slice(&count.to_le_bytes());
        self.games[10..12].copy_from_slice(&self.year.unwrap_or(0).to_le_bytes());
        self.games[12] = 8;
        // The theoretical scores are copies of the real ones, which is right with one empty square.
        self.games[14] = 1;
        Files { games: self.games, players: self.players.bytes, events: self.events.bytes }
    }
}

fn blank_header() -> Vec<u8> {
    EXPORT_DAY.into_iter().chain(std::iter::repeat(0)).take(HEADER).collect()
}

/// The first `most` characters of a name. One that Latin-1 lacks becomes `?`.
fn latin_1(name: &str, most: usize) -> impl Iterator<Item = u8> {
    name.chars().map(|c| if c.is_control() { b' ' } else { u8::try_from(c).unwrap_or(b'?') }).take(most)
}

struct NameFile {
    width: usize,
    numbers: HashMap<String, u16>,
    bytes: Vec<u8>,
}

impl NameFile {
    /// Number 0 is the unknown name.
    fn new(width: usize) -> NameFile {
        let mut file = NameFile { width, numbers: HashMap::new(), bytes: blank_header() };
        file.number(&None);
        file
    }

    fn number(&mut self, name: &Option<String>) -> Option<u16> {
        let name = name.as_deref().unwrap_or(UNKNOWN);
        if !self.numbers.contains_key(name) {
            let count = u16::try_from(self.numbers.len() + 1).ok()?;
            self.bytes.extend(latin_1(name, self.width - 1).chain(std::iter::repeat(0)).take(self.width));
            self.bytes[8..10].copy_from_slice(&count.to_le_bytes());
            self.numbers.insert(name.into(), count - 1);
        }
        self.numbers.get(name).copied()
    }
}
