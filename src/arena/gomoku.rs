//! The Gomoku players that a [`Spec`] can name.

use super::outside::Brain;
use super::{Spec, SpecError};
use crate::game::{Color, Game, Player, RandomPlayer};
use crate::gomoku::{Engine, EnginePlayer, Position, Rule, Weights};

const NAMES: &str = "random, engine, a weights file or pbrain:COMMAND";

impl Spec {
    /// The Gomoku player that this names: `random`, `engine`, a weights file or `pbrain:COMMAND`.
    ///
    /// With no limit, all but `random` take a second a move.
    pub fn gomoku(&self) -> Result<Box<dyn Player<Position>>, SpecError> {
        self.remembering(self.gomoku_alone()?)
    }

    fn gomoku_alone(&self) -> Result<Box<dyn Player<Position>>, SpecError> {
        if let Some(command) = self.name.strip_prefix("pbrain:") {
            return Ok(Box::new(Brain::player(self, command)?));
        }
        let engine = match self.name.to_ascii_lowercase().as_str() {
            "random" => return self.allow_keys(&[]).map(|()| Box::new(RandomPlayer) as _),
            "engine" => self.engine(&[], Engine::new)?,
            _ => {
                let weights =
                    Weights::from_bytes(&self.weights_file(NAMES)?).map_err(|fault| self.error(fault))?;
                self.engine(&[], Engine::new)?.with_weights(weights)
            }
        };
        Ok(Box::new(EnginePlayer::new(engine, self.limits.clone())))
    }

    /// Checks that the player can be told a game that begins at `start`, and that its library is of
    /// that rule and size. The Gomocup protocol has no
    /// colours, so under Renju a program must be able to tell its own from the number of stones.
    pub fn check_gomoku_start(&self, start: &Position) -> Result<(), SpecError> {
        let count = |side| start.stones().filter(|&(_, color)| color == side).count();
        let in_turn = count(Color::Black) == count(Color::White) + usize::from(start.turn() == Color::White);
        if self.name.starts_with("pbrain:") && start.rule() == Rule::Renju && !in_turn {
            return Err(
                self.error("under Renju it can only be given stones that could have been played in turn")
            );
        }
        self.check_library(start)
    }
}
