//! The controller's side: asking another program for its moves.
//!
//! Commands have no ids and colours are lower case, which is all that some engines take.

use std::time::Duration;

use super::parse_choice;
use crate::game::{Game, PlayerError, Turn};
use crate::othello::{Move, Position};
use crate::protocol::outside::{Conversation, Protocol, Terms, failed, not_a_move, with_version};

#[derive(Clone)]
pub(crate) struct Client {
    time: Option<Duration>,
    /// The moves on the program's board, once it has been given a game.
    known: Option<Vec<Move>>,
}

impl Client {
    fn begin(&self, program: &Conversation) -> Result<(), PlayerError> {
        require(program, "boardsize 8")?;
        require(program, "clear_board")?;
        if let Some(time) = self.time {
            // GTP counts in whole seconds, and an engine need not have a clock. Edax takes the main time to be
            // that of a move, so it cannot be 0.
            let seconds = time.as_secs_f64().ceil().max(1.0);
            let _ = request(program, &format!("time_settings {seconds} {seconds} 1"))?;
        }
        Ok(())
    }
}

impl Protocol for Client {
    type Game = Position;
    const FAREWELL: Option<&str> = Some("quit");

    fn new(terms: &Terms) -> Self {
        Client { time: terms.limits.time, known: None }
    }

    fn name(program: &Conversation) -> Result<String, PlayerError> {
        let name = require(program, "name")?;
        Ok(with_version(&name, &require(program, "version").unwrap_or_default()))
    }

    fn new_game(&mut self) {
        self.known = None;
    }

    fn ask(&mut self, program: &Conversation, turn: &Turn<Position>) -> Result<Move, PlayerError> {
        let record = turn.record;
        let position = record.position();
        if *record.start() != Position::START {
            return Err(failed("GTP cannot set up a position"));
        }
        if position.must_pass() {
            return Ok(Move::Pass);
        }
        let known = match self.known.take() {
            Some(known) if record.moves().starts_with(&known) => known.len(),
            _ => {
                self.begin(program)?;
                0
            }
        };
        for (before, mv) in record.steps().skip(known) {
            let command = format!("play {} {mv}", before.turn());
            // Some engines need to hear of a pass, and others refuse one that they have made themselves.
            if mv == Move::Pass {
                let _ = request(program, &command)?;
            } else {
                require(program, &command)?;
            }
        }
        let answer = require(program, &format!("genmove {}", position.turn()))?;
        let choice = parse_choice(&answer).ok_or_else(|| not_a_move(&answer))?;
        let mv = choice.ok_or(PlayerError::Resigned)?;
        self.known = Some([record.moves(), &[mv]].concat());
        Ok(mv)
    }
}

/// The first line of the answer to `command`: `Ok` for a success, and `Err` for a refusal.
fn request(program: &Conversation, command: &str) -> Result<Result<String, String>, PlayerError> {
    program.say(command);
    program.hear(|line| match line.split_at_checked(1)? {
        ("=", answer) if !answer.starts_with('=') => Some(Ok(answer.trim().into())),
        ("?", reason) => Some(Err(reason.trim().into())),
        _ => None,
    })
}

fn require(program: &Conversation, command: &str) -> Result<String, PlayerError> {
    request(program, command)?.map_err(|reason| failed(format!("it refused {command:?}: {reason:.80?}")))
}
