//! An Othello program that speaks the Go Text Protocol.
//!
//! Commands have no ids and colours are lower case, which is all that some engines take.

use std::time::Duration;

use super::name::with_version;
use super::{Conversation, Outside, Protocol, failed, not_a_move};
use crate::arena::{Spec, SpecError};
use crate::game::{Game, PlayerError, Turn};
use crate::othello::{Move, Position};

#[derive(Clone)]
pub(in crate::arena) struct Gtp {
    time: Option<Duration>,
    /// The moves on the program's board, once it has been given a game.
    known: Option<Vec<Move>>,
}

impl Gtp {
    pub fn player(spec: &Spec, command: &str) -> Result<Outside<Gtp>, SpecError> {
        spec.allow_keys(&["time", "timeout"])?;
        Outside::new(spec, command, Gtp { time: spec.limits.time, known: None })
    }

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

impl Protocol for Gtp {
    type Game = Position;
    const FAREWELL: Option<&str> = Some("quit");

    fn name(program: &Conversation) -> Result<String, PlayerError> {
        let name = require(program, "name")?;
        Ok(with_version(&name, &require(program, "version").unwrap_or_default()))
    }

    fn new_game(&mut self) {
        self.known = None;
    }

    fn ask(&mut self, program: &Conversation, turn: &Turn<Position>) -> Result<Move, PlayerError> {
        let (record, position) = (turn.record, turn.record.position());
        if *record.start() != Position::START {
            return Err(failed("GTP cannot set up a position"));
        }
        if position.must_pass() {
            return Ok(Move::Pass);
        }
        let known = match self.known.take() {
            Some(known) if record.moves().starts_with(&known) => known.len(),
            _ => self.begin(program).map(|()| 0)?,
        };
        for (before, mv) in record.steps().skip(known) {
            let command = format!("play {} {mv}", before.turn());
            // Some engines need to hear of a pass, and others refuse one that they have made themselves.
            if mv == Move::Pass {
                drop(request(program, &command)?)
            } else {
                drop(require(program, &command)?)
            }
        }
        let answer = require(program, &format!("genmove {}", position.turn()))?;
        if answer.eq_ignore_ascii_case("resign") {
            return Err(PlayerError::Resigned);
        }
        let mv = answer.parse().map_err(|_| not_a_move(&answer))?;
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
