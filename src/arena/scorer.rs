//! Keeping a match's score as its games come in, from this machine's threads or from a cluster.

use std::collections::HashSet;

use super::{Sprt, Tally};
use crate::game::{Color, Outcome};

/// The first games, whose last positions are compared to find out whether the players repeat themselves.
const GAMES_COMPARED: u64 = 1000;

pub(crate) struct Scorer {
    pub tally: Tally,
    sprt: Option<Sprt>,
    endings: HashSet<(Color, String)>,
}

impl Scorer {
    pub fn new(sprt: Option<Sprt>) -> Scorer {
        Scorer { tally: Tally::default(), sprt, endings: HashSet::new() }
    }

    /// A's colour in the game with this `number`, from 0.
    pub fn a_color(number: u64) -> Color {
        if number.is_multiple_of(2) { Color::Black } else { Color::White }
    }

    pub fn add(&mut self, number: u64, outcome: Outcome, forfeited: bool, last_position: &dyn ToString) {
        let a_color = Scorer::a_color(number);
        self.tally.count(number, a_color, outcome, forfeited);
        if self.tally.compared < GAMES_COMPARED {
            self.tally.compared += 1;
            self.tally.distinct += u64::from(self.endings.insert((a_color, last_position.to_string())));
        }
    }

    /// The sequential test's answer, once it has one.
    pub fn verdict(&self) -> Option<bool> {
        self.sprt?.verdict(&self.tally)
    }
}
