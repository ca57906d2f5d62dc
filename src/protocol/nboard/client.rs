//! The board's side: asking another program for its moves.

use super::parse_move;
use crate::formats::{Transcript, ggf};
use crate::game::{PlayerError, Turn};
use crate::othello::{Move, Position};
use crate::protocol::outside::{Conversation, Protocol, Terms, not_a_move};

/// The protocol requires a depth.
const DEFAULT_DEPTH: u32 = 8;

#[derive(Clone)]
pub(crate) struct Client {
    depth: u32,
    seconds: Option<f64>,
    pings: u64,
}

impl Protocol for Client {
    type Game = Position;

    fn new(Terms { limits, .. }: &Terms) -> Self {
        let seconds = limits.time.map(|time| time.as_secs_f64());
        Client { depth: limits.depth.unwrap_or(DEFAULT_DEPTH), seconds, pings: 0 }
    }

    fn name(program: &Conversation) -> Result<String, PlayerError> {
        // Some programs name themselves only once they have a depth, and `pong` ends the wait for the rest.
        program.say("nboard 2");
        program.say(&format!("set depth {DEFAULT_DEPTH}"));
        program.say("ping 1");
        program.hear(|line| {
            if line.starts_with("pong") {
                Some(String::new())
            } else {
                line.strip_prefix("set myname").map(Into::into)
            }
        })
    }

    fn ask(&mut self, program: &Conversation, turn: &Turn<Position>) -> Result<Move, PlayerError> {
        let position = turn.record.position();
        if position.must_pass() {
            return Ok(Move::Pass);
        }
        if self.pings == 0 {
            program.say("nboard 2");
            program.say(&format!("set depth {}", self.depth));
        }
        // The protocol has only a clock for the game, so it is set to cover the moves that are left.
        let moves_left = f64::from(position.board().empties().len().div_ceil(2));
        let clock =
            self.seconds.map(|seconds| format!("TI[{}]", (seconds * moves_left).ceil())).unwrap_or_default();
        let game = ggf::write(&Transcript::new(turn.record.clone())).replace("TY[", &format!("{clock}TY["));
        program.say(&format!("set game {game}"));

        self.pings += 1;
        program.say(&format!("ping {}", self.pings));
        program.hear(|line| (line.strip_prefix("pong")?.trim().parse() == Ok(self.pings)).then_some(()))?;
        program.say("go");
        let answer = program.hear(|line| line.strip_prefix("===").map(|answer| answer.trim().to_owned()))?;
        parse_move(&answer).map_err(|_| not_a_move(&answer))
    }
}
