//! The Gomoku players that a [`Spec`] can name.

use super::{Spec, SpecError};
use crate::game::{Color, Game, Player, RandomPlayer};
use crate::gomoku::{Engine, EnginePlayer, Network, Position, Rule};
use crate::protocol::gomocup;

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
            return self.outside::<gomocup::Client>(command);
        }
        if self.name.eq_ignore_ascii_case("random") {
            return self.allow_keys(&[]).map(|()| Box::new(RandomPlayer) as _);
        }
        let (network, engine) = (self.gomoku_network()?, self.engine(&["level"], Engine::new)?);
        let player =
            EnginePlayer::new(network.into_iter().fold(engine, Engine::with_network), self.limits.clone());
        Ok(Box::new(self.level.into_iter().fold(player, EnginePlayer::with_level)))
    }

    /// The network that the name stands for, if it is a file's.
    fn gomoku_network(&self) -> Result<Option<Network>, SpecError> {
        if self.name.starts_with("pbrain:")
            || ["random", "engine"].contains(&&*self.name.to_ascii_lowercase())
        {
            return Ok(None);
        }
        let read = || Network::from_bytes(&self.weights_file(NAMES)?).map_err(|fault| self.error(fault));
        self.network.get_or_init(read).clone().map(Some)
    }

    /// Checks that the player can be told a game that begins at `start`, and that its network and its library
    /// are for such games. The Gomocup protocol has no colours, so under Renju a program must be able to tell its
    /// own from the number of stones.
    pub fn check_gomoku_start(&self, start: &Position) -> Result<(), SpecError> {
        let count = |side| start.stones().filter(|&(_, color)| color == side).count();
        let in_turn = count(Color::Black) == count(Color::White) + usize::from(start.turn() == Color::White);
        if self.name.starts_with("pbrain:") && start.rule() == Rule::Renju && !in_turn {
            return Err(
                self.error("under Renju it can only be given stones that could have been played in turn")
            );
        }
        if let Some(network) = self.gomoku_network()? {
            network.check_rule(start.rule()).map_err(|fault| self.error(fault))?;
        }
        self.check_library(start)
    }
}
