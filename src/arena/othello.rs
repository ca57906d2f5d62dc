//! The Othello players that a [`Spec`] can name.

use std::io;

use encoding_rs_io::DecodeReaderBytes;

use super::outside::{Gtp, NBoard};
use super::{Spec, SpecError};
use crate::game::{Player, RandomPlayer};
use crate::othello::{
    Engine, EnginePlayer, Evaluator, Greedy, Network, OnePlyPlayer, Position, Situation, Table,
};

const NAMES: &str =
    "random, greedy, table, swh, situation, engine, a weights file, gtp:COMMAND or nboard:COMMAND";

type Built = Result<Box<dyn Player<Position>>, SpecError>;

impl Spec {
    /// The Othello player that this names: `random`, `greedy`, `table`, `swh`, `situation`, `engine`,
    /// a weights file, `gtp:COMMAND` or `nboard:COMMAND`.
    ///
    /// With no limit, `engine` takes a second a move, and the other evaluators look one move ahead.
    pub fn othello(&self) -> Result<Box<dyn Player<Position>>, SpecError> {
        self.remembering(self.othello_alone()?)
    }

    fn othello_alone(&self) -> Built {
        match self.name.split_once(':') {
            Some(("gtp", command)) => return Ok(Box::new(Gtp::player(self, command)?)),
            Some(("nboard", command)) => return Ok(Box::new(NBoard::player(self, command)?)),
            _ => {}
        }
        match self.name.to_ascii_lowercase().as_str() {
            "random" => self.allow_keys(&[]).map(|()| Box::new(RandomPlayer) as _),
            "greedy" => self.simple(Greedy),
            "table" => self.simple(Table::default()),
            "swh" => self.simple(Table::swh()),
            "situation" => self.simple(Situation),
            "engine" => self.searching(Network::default()),
            _ => self.simple(self.table()?),
        }
    }

    /// Checks that the player can be told a game that begins at `start`. GTP cannot set up a board.
    pub fn check_othello_start(&self, start: &Position) -> Result<(), SpecError> {
        if self.name.starts_with("gtp:") && *start != Position::START {
            return Err(self.error("GTP cannot be given a board, only moves from the start"));
        }
        self.check_library(start)
    }

    fn simple(&self, evaluator: impl Evaluator + 'static) -> Built {
        if self.limits.is_bounded() && self.limits.depth != Some(1) {
            return self.searching(evaluator);
        }
        self.engine(&[], |settings| settings.check().map(|()| Box::new(OnePlyPlayer::new(evaluator)) as _))
    }

    fn searching(&self, evaluator: impl Evaluator + 'static) -> Built {
        let engine =
            self.engine(&["level", "clock"], |settings| Engine::with_evaluator(evaluator, settings))?;
        let player = self
            .level
            .into_iter()
            .fold(EnginePlayer::new(engine, self.limits.clone()), EnginePlayer::with_level);
        Ok(Box::new(self.game_time.into_iter().fold(player, EnginePlayer::with_game_time)))
    }

    fn table(&self) -> Result<Table, SpecError> {
        let bytes = self.weights_file(NAMES)?;
        let text =
            io::read_to_string(DecodeReaderBytes::new(&bytes[..])).map_err(|fault| self.error(fault))?;
        text.parse().map_err(|fault| self.error(fault))
    }
}
