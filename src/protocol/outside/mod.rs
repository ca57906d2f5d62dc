//! Another program as a player: what the clients of all the protocols share.

mod group;
mod name;
mod process;
mod words;

use std::time::Duration;

pub(crate) use name::Program;
pub(super) use name::with_version;
pub(super) use process::Conversation;
use process::Process;

use crate::game::{Game, Player, PlayerError, Swap2, Turn};
use crate::search::Limits;

/// How often a wait looks at its stop flag.
pub(crate) const POLL: Duration = Duration::from_millis(10);
/// How long to wait for an answer from a program that was given no time for its moves.
pub(super) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
/// What a program may take beyond twice its time for a move. It covers starting up.
const GRACE: Duration = Duration::from_secs(5);

/// What a program is asked to keep to, as far as its protocol can say it.
pub(crate) struct Terms {
    pub limits: Limits,
    pub threads: Option<usize>,
    pub hash_megabytes: Option<usize>,
    /// How long to wait for any answer.
    pub timeout: Option<Duration>,
}

impl Terms {
    fn timeout(&self) -> Duration {
        let by_the_clock = self.limits.time.map(|time| time.saturating_mul(2).saturating_add(GRACE));
        self.timeout.or(by_the_clock).unwrap_or(DEFAULT_TIMEOUT)
    }
}

/// How to get a move out of a program. A value holds what the running program has been told.
pub(crate) trait Protocol: Clone + Send {
    type Game: Game;
    /// The command that ends the program, if the protocol has one.
    const FAREWELL: Option<&str> = None;

    fn new(terms: &Terms) -> Self;

    /// What a program that has just started calls itself. It is asked nothing after this.
    fn name(program: &Conversation) -> Result<String, PlayerError>;

    fn new_game(&mut self) {}

    fn ask(
        &mut self,
        program: &Conversation,
        turn: &Turn<Self::Game>,
    ) -> Result<<Self::Game as Game>::Move, PlayerError>;

    fn ask_swap2(
        &mut self,
        _program: &Conversation,
        _turn: &Turn<Self::Game>,
    ) -> Result<Swap2<<Self::Game as Game>::Move>, PlayerError> {
        Err(failed("its protocol does not support Swap2"))
    }
}

/// A program as a player. After any failure it is killed, and started again for its next move.
pub(crate) struct Outside<P> {
    command: Vec<String>,
    timeout: Duration,
    fresh: P,
    running: Option<(Process, P)>,
}

impl<P: Protocol> Outside<P> {
    /// Starts the program at once, so that a wrong command is an error and not a string of forfeits.
    pub fn start(command: &str, terms: &Terms) -> Result<Self, PlayerError> {
        let command = words::split(command).map_err(failed)?;
        let process = Process::start(&command, P::FAREWELL)?;
        let fresh = P::new(terms);
        Ok(Self { command, timeout: terms.timeout(), running: Some((process, fresh.clone())), fresh })
    }

    /// The running program, or else a new one. It is killed unless it is put back.
    fn take_program(&mut self) -> Result<(Process, P), PlayerError> {
        match self.running.take() {
            Some(running) => Ok(running),
            None => Ok((Process::start(&self.command, P::FAREWELL)?, self.fresh.clone())),
        }
    }
}

impl<P: Protocol> Player<P::Game> for Outside<P> {
    fn new_game(&mut self) {
        if let Some((_, protocol)) = &mut self.running {
            protocol.new_game();
        }
    }

    fn choose(&mut self, turn: &Turn<P::Game>) -> Result<<P::Game as Game>::Move, PlayerError> {
        let (process, mut protocol) = self.take_program()?;
        let mv = protocol.ask(&process.converse(self.timeout, turn.stop), turn)?;
        if turn.record.position().clone().try_play(mv).is_ok() {
            self.running = Some((process, protocol));
        }
        Ok(mv)
    }

    fn swap2(&mut self, turn: &Turn<P::Game>) -> Result<Swap2<<P::Game as Game>::Move>, PlayerError> {
        let (process, mut protocol) = self.take_program()?;
        let decision = protocol.ask_swap2(&process.converse(self.timeout, turn.stop), turn)?;
        self.running = Some((process, protocol));
        Ok(decision)
    }
}

pub(super) fn failed(what: impl Into<String>) -> PlayerError {
    PlayerError::Failed(what.into())
}

pub(super) fn not_a_move(answer: &str) -> PlayerError {
    failed(format!("answered {:?}, which is not a move", answer.chars().take(40).collect::<String>()))
}
