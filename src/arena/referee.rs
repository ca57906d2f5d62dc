//! Playing one game to its end.

use rand::RngExt;

use crate::formats::Transcript;
use crate::game::{Color, Game, Outcome, Player, PlayerError, RandomPlayer, Record, Rng, Turn};
use crate::search::Stop;

/// One finished game of a match.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Played<G: Game> {
    /// Its number, from 0.
    pub index: u64,
    /// The colour that A had.
    pub a_color: Color,
    /// Its moves, those of the opening included.
    pub record: Record<G>,
    /// How it ended.
    pub outcome: Outcome,
    /// What the loser did, if it forfeited.
    pub forfeit: Option<String>,
}

impl<G: Game> Played<G> {
    /// The game, between players with these names: A's and B's.
    pub fn transcript(&self, [a, b]: [&str; 2]) -> Transcript<G> {
        let (black, white) = if self.a_color == Color::Black { (a, b) } else { (b, a) };
        let (black, white, outcome) = (Some(black.into()), Some(white.into()), Some(self.outcome));
        Transcript { black, white, outcome, ..Transcript::new(self.record.clone()) }
    }
}

pub(super) struct Referee<'a> {
    pub index: u64,
    pub a_color: Color,
    pub rng: Rng,
    /// The chance that a move is made at random.
    pub epsilon: f64,
    pub done: &'a Stop,
}

impl Referee<'_> {
    /// Plays on from `record`, between A and B or between one player and itself. `None` if `done` is raised.
    pub fn play<G: Game>(
        mut self,
        mut record: Record<G>,
        players: &mut [Box<dyn Player<G>>],
    ) -> Option<Played<G>> {
        let (index, a_color) = (self.index, self.a_color);
        players.iter_mut().for_each(|player| player.new_game());
        loop {
            if let Some(outcome) = record.position().outcome() {
                return Some(Played { index, a_color, record, outcome, forfeit: None });
            }
            let color = record.position().turn();
            let turn = Turn::new(&record, self.rng.random(), self.done);
            let choice = if self.rng.random::<f64>() < self.epsilon {
                RandomPlayer.choose(&turn)
            } else {
                if color == a_color { players.first_mut() } else { players.last_mut() }?.choose(&turn)
            };
            if self.done.is_raised() {
                return None;
            }
            let forfeit = match choice.map(|mv| record.try_play(mv)) {
                Ok(Ok(())) => continue,
                Ok(Err(illegal)) => Some(illegal.to_string()),
                Err(PlayerError::Resigned) => None,
                Err(failure) => Some(failure.to_string()),
            };
            return Some(Played { index, a_color, record, outcome: Outcome::Win(!color), forfeit });
        }
    }
}
