//! The Othello players that a [`Spec`] can name.

use super::{Spec, SpecError};
use crate::game::{Player, RandomPlayer};
use crate::othello::{
    Engine, EnginePlayer, Evaluator, Greedy, Network, OnePlyPlayer, Position, Situation, Table,
};
use crate::protocol::{gtp, nboard};

pub(super) const NAMES: &str = "random, greedy, table, swh, situation, engine, evolved, evolved-local, \
                                evolved-classic, a weights file, gtp:COMMAND or nboard:COMMAND";

pub(super) type Built = Result<Box<dyn Player<Position>>, SpecError>;

impl Spec {
    /// The Othello player that this names: `random`, `greedy`, `table`, `swh`, `situation`, `engine`,
    /// `evolved`, `evolved-local`, `evolved-classic`, a weights file, `gtp:COMMAND` or `nboard:COMMAND`.
    ///
    /// With no limit, `engine` takes a second a move, and the other evaluators look one move ahead.
    pub fn othello(&self) -> Result<Box<dyn Player<Position>>, SpecError> {
        self.remembering(self.othello_alone()?)
    }

    fn othello_alone(&self) -> Built {
        match self.name.split_once(':') {
            Some(("gtp", command)) => {
                self.allow_keys(&["time", "timeout"])?;
                return self.outside::<gtp::Client>(command);
            }
            Some(("nboard", command)) => {
                self.allow_keys(&["depth", "time", "timeout"])?;
                return self.outside::<nboard::Client>(command);
            }
            _ => {}
        }
        match self.name.to_ascii_lowercase().as_str() {
            "random" => self.allow_keys(&[]).map(|()| Box::new(RandomPlayer) as _),
            "greedy" => self.simple(Greedy),
            "table" => self.simple(Table::default()),
            "swh" => self.simple(Table::swh()),
            "situation" => self.simple(Situation),
            "engine" => self.searching(Network::default()),
            _ => self.weighted(),
        }
    }

    /// Checks that the player can be told a game that begins at `start`. GTP cannot set up a board.
    pub fn check_othello_start(&self, start: &Position) -> Result<(), SpecError> {
        if self.name.starts_with("gtp:") && *start != Position::START {
            return Err(self.error("GTP cannot be given a board, only moves from the start"));
        }
        self.check_library(start)
    }

    pub(super) fn simple(&self, evaluator: impl Evaluator + 'static) -> Built {
        if self.searches() {
            return self.searching(evaluator);
        }
        self.engine(&[], |settings| settings.check().map(|()| Box::new(OnePlyPlayer::new(evaluator)) as _))
    }

    pub(super) fn searching(&self, evaluator: impl Evaluator + 'static) -> Built {
        let engine =
            self.engine(&["level", "clock"], |settings| Engine::with_evaluator(evaluator, settings))?;
        let player = self
            .level
            .into_iter()
            .fold(EnginePlayer::new(engine, self.limits.clone()), EnginePlayer::with_level);
        Ok(Box::new(self.game_time.into_iter().fold(player, EnginePlayer::with_game_time)))
    }

    pub(super) fn searches(&self) -> bool {
        self.limits.is_bounded() && self.limits.depth != Some(1)
            || self.level.is_some()
            || self.game_time.is_some()
    }
}
