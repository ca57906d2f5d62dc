//! Othello games in WTHOR, the French federation's tournament database.
//!
//! A `.wtb` file is a 16-byte header and 68 bytes a game. Players and tournaments are numbers into two
//! files of Latin-1 names beside it, `WTH.JOU` and `WTH.TRN`.

mod name_files;
mod write;

use std::io::{self, BufReader, Read};

pub use name_files::is_name_file;
pub(super) use name_files::name_outputs;
pub(super) use write::Builder;
pub use write::{Files, write};

use super::{ReadError, Transcript};
use crate::game::{Color, Outcome, Record};
use crate::othello::{Position, Square};

const HEADER: usize = 16;
const GAME: usize = 68;
const PLAYER_NAME: usize = 20;
const EVENT_NAME: usize = 26;
/// The longest name of a player and of a tournament. Each ends in a zero byte.
pub(super) const NAME_CHARACTERS: [usize; 2] = [PLAYER_NAME - 1, EVENT_NAME - 1];
/// Some programs insist on a day of creation. Ours is always 2000-01-01, so that an export repeats.
const EXPORT_DAY: [u8; 4] = [20, 0, 1, 1];
/// A game gives its players and its tournament in 16 bits each.
const MOST_NAMES: usize = 1 << 16;
/// The name with the number 0.
const UNKNOWN: &str = "???";
const STAND_IN: &str = "WTHOR no. ";

/// What is written in place of a name that is known only by its number.
pub(crate) fn stand_in(number: u16) -> String {
    format!("{STAND_IN}{number}")
}

/// The number, if `name` is a [`stand_in`].
pub(crate) fn number_in(name: &str) -> Option<u16> {
    name.strip_prefix(STAND_IN)?.parse().ok()
}

/// Whether a file with this header was written by Dawnstone.
fn is_exported(header: &[u8]) -> bool {
    header.starts_with(&EXPORT_DAY)
}

/// The names that games refer to by number. The default has none.
#[derive(Clone, Debug, Default)]
pub struct Names {
    players: Vec<String>,
    events: Vec<String>,
}

impl Names {
    /// Reads `WTH.JOU` and `WTH.TRN`. Give [`io::empty`] for one that is absent.
    pub fn read(players: impl Read, events: impl Read) -> io::Result<Names> {
        Ok(Names { players: read_names(players, PLAYER_NAME)?, events: read_names(events, EVENT_NAME)? })
    }
}

fn read_names(file: impl Read, width: usize) -> io::Result<Vec<String>> {
    let mut bytes = Vec::new();
    file.take((HEADER + MOST_NAMES * width) as u64).read_to_end(&mut bytes)?;
    let name =
        |field: &[u8]| field.iter().take_while(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect();
    Ok(bytes.get(HEADER..).unwrap_or_default().chunks_exact(width).map(name).collect())
}

/// Each game, with its number from 1. A file's year is its games' date.
pub fn read(
    file: impl Read,
    names: Names,
) -> impl Iterator<Item = Result<(usize, Transcript<Position>), ReadError>> {
    let mut file = BufReader::new(file);
    let ((count, year), fault) =
        read_header(&mut file).map_or_else(|fault| ((0, 0), Some(fault)), |header| (header, None));
    let mut cut_short = false;
    let games = (1..=count).map_while(move |number| {
        let mut bytes = [0; GAME];
        Some(match (!cut_short).then(|| file.read_exact(&mut bytes))? {
            Ok(()) => decode(&bytes, year, &names)
                .map(|game| (number, game))
                .map_err(|fault| ReadError::Game(number, fault)),
            Err(error) => {
                cut_short = true;
                Err(ReadError::at_end(
                    error,
                    format!("the file ends in game {number} of the {count} that its header announces"),
                ))
            }
        })
    });
    fault.map(Err).into_iter().chain(games)
}

/// The number of games, and their year.
fn read_header(file: &mut impl Read) -> Result<(usize, u16), ReadError> {
    const FOREIGN: &str = "this is not a WTHOR file of 8×8 games";
    let mut header = [0; HEADER];
    file.read_exact(&mut header).map_err(|error| ReadError::at_end(error, FOREIGN.into()))?;
    match header {
        [_, _, _, _, a, b, c, d, 0, 0, year_low, year_high, 0 | 8, 0, _, _] => {
            Ok((u32::from_le_bytes([a, b, c, d]) as usize, u16::from_le_bytes([year_low, year_high])))
        }
        _ => Err(ReadError::File(FOREIGN.into())),
    }
}

fn decode(bytes: &[u8; GAME], year: u16, names: &Names) -> Result<Transcript<Position>, String> {
    let mut record = Record::new(Position::START);
    for (number, &code) in (1..).zip(bytes[8..].iter().take_while(|&&code| code != 0)) {
        let square =
            matches!((code / 10, code % 10), (1..=8, 1..=8)).then(|| (code / 10 - 1) * 8 + code % 10 - 1);
        let square = square.and_then(|index| Square::new(index.into()));
        let mv = square.ok_or_else(|| format!("move {number}: {code} is not a square"))?.into();
        record.try_play_listed(mv).map_err(|fault| format!("move {number}: {fault}"))?;
    }
    let mut game = Transcript::new(record);
    let fields = [
        (&mut game.black, &names.players, 2),
        (&mut game.white, &names.players, 4),
        (&mut game.event, &names.events, 0),
    ];
    for ((name, list, at), unnamed) in fields.into_iter().zip(&mut game.wthor_numbers) {
        let number = u16::from_le_bytes([bytes[at], bytes[at + 1]]);
        match list.get(usize::from(number)).map(|name| name.trim()) {
            Some("" | UNKNOWN) => {}
            Some(listed) => *name = Some(listed.into()),
            None => *unnamed = Some(number).filter(|&number| number != 0),
        }
    }
    game.date = (year != 0).then(|| year.to_string());
    // A game that stops early still has black's discs.
    game.outcome = game.outcome.or(match bytes[6] {
        0..32 => Some(Outcome::Win(Color::White)),
        32 => Some(Outcome::Draw),
        33..=64 => Some(Outcome::Win(Color::Black)),
        _ => None,
    });
    Ok(game)
}
