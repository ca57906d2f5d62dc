//! Other programs as players: the client side of the protocols.

mod brain;
mod gtp;
mod name;
mod nboard;
mod process;

use std::time::Duration;

pub(super) use brain::Brain;
pub(super) use gtp::Gtp;
pub(super) use name::Program;
pub(super) use nboard::NBoard;
use process::{Conversation, Process};

use super::{Spec, SpecError};
use crate::game::{Game, Player, PlayerError, Turn};

/// How often a wait looks at its stop flag.
pub(super) const POLL: Duration = Duration::from_millis(10);
/// How long to wait for an answer from a program that was given no time for its moves.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
/// What a program may take beyond twice its time for a move. It covers starting up.
const GRACE: Duration = Duration::from_secs(5);

/// How to get a move out of a program. A value holds what the running program has been told.
pub(super) trait Protocol: Clone + Send {
    type Game: Game;
    /// The command that ends the program, if the protocol has one.
    const FAREWELL: Option<&str> = None;

    /// What a program that has just started calls itself. It is asked nothing after this.
    fn name(program: &Conversation) -> Result<String, PlayerError>;

    fn new_game(&mut self) {}

    fn ask(
        &mut self,
        program: &Conversation,
        turn: &Turn<Self::Game>,
    ) -> Result<<Self::Game as Game>::Move, PlayerError>;
}

/// A program as a player. After any failure it is killed, and started again for its next move.
pub(super) struct Outside<P> {
    command: Vec<String>,
    timeout: Duration,
    fresh: P,
    running: Option<(Process, P)>,
}

impl<P: Protocol> Outside<P> {
    /// Starts the program at once, so that a wrong command is an error and not a string of forfeits.
    fn new(spec: &Spec, command: &str, fresh: P) -> Result<Self, SpecError> {
        let command = shell_words::split(command).map_err(|fault| spec.error(fault))?;
        let process = Process::start(&command, P::FAREWELL).map_err(|fault| spec.error(fault))?;
        Ok(Self { command, timeout: timeout(spec), running: Some((process, fresh.clone())), fresh })
    }
}

impl<P: Protocol> Player<P::Game> for Outside<P> {
    fn new_game(&mut self) {
        if let Some((_, protocol)) = &mut self.running {
            protocol.new_game();
        }
    }

    fn choose(&mut self, turn: &Turn<P::Game>) -> Result<<P::Game as Game>::Move, PlayerError> {
        let (process, mut protocol) = match self.running.take() {
            Some(running) => running,
            None => (Process::start(&self.command, P::FAREWELL)?, self.fresh.clone()),
        };
        let mv = protocol.ask(&process.converse(self.timeout, turn.stop), turn)?;
        if turn.record.position().clone().try_play(mv).is_ok() {
            self.running = Some((process, protocol));
        }
        Ok(mv)
    }
}

/// How long to wait for an answer.
fn timeout(spec: &Spec) -> Duration {
    let by_the_clock = spec.limits.time.map(|time| time.saturating_mul(2).saturating_add(GRACE));
    spec.timeout.or(by_the_clock).unwrap_or(DEFAULT_TIMEOUT)
}

fn failed(what: impl Into<String>) -> PlayerError {
    PlayerError::Failed(what.into())
}

fn not_a_move(answer: &str) -> PlayerError {
    failed(format!("answered {:?}, which is not a move", answer.chars().take(40).collect::<String>()))
}
