//! Keeping a match's score as its games come in, from this machine's threads or from a cluster.

use std::any::Any;
use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::{Sprt, Tally};
use crate::game::{Color, Game, Outcome};
use crate::library::canonical_key;
use crate::{gomoku, othello};

/// The first games, whose last positions are compared to find out whether the players repeat themselves.
const GAMES_COMPARED: u64 = 1000;

pub(crate) struct Scorer {
    pub tally: Tally,
    sprt: Option<Sprt>,
    endings: HashSet<(Color, u64)>,
}

impl Scorer {
    pub fn new(sprt: Option<Sprt>) -> Scorer {
        Scorer { tally: Tally::default(), sprt, endings: HashSet::new() }
    }

    /// A's colour in the game with this `number`, from 0, unless the players swap.
    pub fn a_color(number: u64) -> Color {
        if number.is_multiple_of(2) { Color::Black } else { Color::White }
    }

    /// What tells a game from others: a key of its last position, which mirror images share. Nothing is known of
    /// the symmetries of another crate's game.
    pub fn ending(last_position: &impl Game) -> u64 {
        let position: &dyn Any = last_position;
        if let Some(position) = position.downcast_ref::<othello::Position>() {
            canonical_key(position)
        } else if let Some(position) = position.downcast_ref::<gomoku::Position>() {
            canonical_key(position)
        } else {
            BuildHasherDefault::<DefaultHasher>::new().hash_one(last_position.to_string())
        }
    }

    /// Counts a game. Its [`ending`](Self::ending) is asked for only if it is among the first.
    pub fn add(
        &mut self,
        number: u64,
        a_color: Color,
        outcome: Outcome,
        forfeited: bool,
        ending: impl FnOnce() -> u64,
    ) {
        self.tally.count(number, a_color, outcome, forfeited);
        if self.tally.compared < GAMES_COMPARED {
            self.tally.compared += 1;
            self.tally.distinct += u64::from(self.endings.insert((a_color, ending())));
        }
    }

    /// The sequential test's answer, once it has one.
    pub fn verdict(&self) -> Option<bool> {
        self.sprt?.verdict(&self.tally)
    }
}
