//! Othello games in the JSON of Othello Quest: one game, one after another, or a list of them.
//!
//! ```json
//! {"players": [{"name": "Ann"}, {"name": "Bob"}], "created": "2024-05-01T12:00:00.000Z",
//!  "position": {"moves": [{"m": "f5"}, {"m": "d6"}, {"s": "LOSE:RESIGN"}]}}
//! ```
//!
//! Black is the first player, `-` is a pass, and a status is that of the side whose turn it takes.

use std::io::{self, BufRead, BufReader, Read};

use serde::Deserialize;

use super::left_out::Intake;
use super::lines::decoded;
use super::{ReadError, Transcript, escape};
use crate::game::{Game, Outcome, Record};
use crate::othello::{Move, Position};

const MAX_GAME_BYTES: u64 = 1 << 20;

#[derive(Deserialize)]
struct Played {
    #[serde(default)]
    players: Vec<Player>,
    created: Option<String>,
    gtype: Option<String>,
    position: Turns,
}

#[derive(Deserialize)]
struct Player {
    id: Option<String>,
    name: Option<String>,
}

#[derive(Deserialize)]
struct Turns {
    /// The moves of a random opening.
    #[serde(rename = "startPos")]
    opening: Option<String>,
    moves: Vec<Turn>,
}

#[derive(Deserialize)]
struct Turn {
    #[serde(rename = "m")]
    mv: Option<String>,
    #[serde(rename = "s")]
    status: Option<String>,
}

/// Each game, with its number from 1. Nothing is read after a fault in the JSON.
pub(super) fn read(
    file: impl Read,
    intake: Intake,
) -> impl Iterator<Item = Result<(usize, Transcript<Position>), ReadError>> {
    let mut rest = Some(BufReader::new(decoded(file)));
    (1..).map_while(move |number| {
        let mut file = rest.take()?;
        if let Err(error) = find_game(&mut file).transpose()? {
            return Some(Err(error.into()));
        }
        let mut text = file.by_ref().take(MAX_GAME_BYTES);
        let played = Played::deserialize(&mut serde_json::Deserializer::from_reader(&mut text));
        let game = match played {
            Ok(played) => {
                rest = Some(file);
                transcript(played, &intake)
            }
            Err(_) if text.limit() == 0 => {
                Err(format!("it is longer than the limit of {MAX_GAME_BYTES} bytes"))
            }
            Err(fault) => Err(format!("expected Othello Quest's JSON: {fault}")),
        };
        Some(game.map(|game| (number, game)).map_err(|fault| ReadError::Game(number, fault)))
    })
}

/// Skips what stands between the games of a list. `None` at the end of the file.
fn find_game(file: &mut impl BufRead) -> io::Result<Option<()>> {
    while let Some(byte) = file.fill_buf()?.first() {
        if !byte.is_ascii_whitespace() && !b"[,]".contains(byte) {
            return Ok(Some(()));
        }
        file.consume(1);
    }
    Ok(None)
}

fn transcript(played: Played, intake: &Intake) -> Result<Transcript<Position>, String> {
    if let Some(other) = played.gtype.filter(|game| !game.starts_with("reversi")) {
        return Err(format!("the game is {other:.12?}: expected reversi"));
    }
    let opening = played.position.opening.unwrap_or_default();
    let mut record: Record<Position> = opening.parse().map_err(|fault| format!("startPos: {fault}"))?;
    let mut declared = None;
    for (number, turn) in (1..).zip(&played.position.moves) {
        let side = record.position().turn();
        if let Some(text) = &turn.mv {
            play(&mut record, text).map_err(|fault| format!("move {number}: {fault}"))?;
        }
        match turn.status.as_deref().and_then(|status| status.split(':').next()) {
            Some("WIN") => declared = Some(Outcome::Win(side)),
            Some("LOSE") => declared = Some(Outcome::Win(!side)),
            Some("DRAW") => declared = Some(Outcome::Draw),
            _ => {}
        }
    }
    let mut game = Transcript::new(record);
    let known = |name: &Option<String>| escape::known(name.as_deref()?).map(String::from);
    let mut names = played.players.into_iter().map(|player| known(&player.name).or(known(&player.id)));
    game.black = names.next().flatten();
    game.white = names.next().flatten();
    game.date = played.created.and_then(|time| time.split(['T', ' ']).next().map(Into::into));
    intake.settle(&mut game, declared);
    Ok(game)
}

fn play(record: &mut Record<Position>, text: &str) -> Result<(), Box<dyn std::error::Error>> {
    let mv = if text == "-" { Move::Pass } else { text.parse()? };
    Ok(record.try_play_listed(mv)?)
}
