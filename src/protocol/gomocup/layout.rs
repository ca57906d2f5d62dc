//! The stones, as a manager and a brain speak of them.

use std::ops::Not;

use super::command::{Place, spell_point};
use crate::game::Color;
use crate::gomoku::{Point, Position, Rule};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Brain,
    Opponent,
}

impl Not for Owner {
    type Output = Owner;

    fn not(self) -> Owner {
        if self == Owner::Brain { Owner::Opponent } else { Owner::Brain }
    }
}

/// The stones as the manager gives them: by owner, since it never says who is black.
#[derive(Clone)]
pub struct Layout {
    pub size: u8,
    pub stones: Vec<(Point, Owner)>,
}

impl Layout {
    pub fn point(&self, [x, y]: Place) -> Result<Point, String> {
        Point::from_top_left(x, y, self.size).ok_or_else(|| format!("{x},{y} is off the board"))
    }

    pub fn name(&self, point: Point) -> String {
        spell_point(point, self.size)
    }

    pub fn add(&mut self, place: Place, owner: Owner) -> Result<Point, String> {
        let number = self.stones.len() + 1;
        let point = self.point(place).map_err(|why| format!("move {number}: {why}"))?;
        if self.stones.iter().any(|&(taken, _)| taken == point) {
            return Err(format!("move {number}: {} is taken", self.name(point)));
        }
        self.stones.push((point, owner));
        Ok(point)
    }

    /// Adds a stone that the brain has chosen, for whoever did not lay the last one, and names its point.
    pub fn lay(&mut self, point: Point) -> String {
        let owner = self.stones.last().map_or(Owner::Brain, |&(_, last)| !last);
        self.stones.push((point, owner));
        self.name(point)
    }

    /// A board of this size after these moves, with the brain to move.
    pub fn with_moves(&self, places: &[Place]) -> Result<Layout, String> {
        let mut layout = Layout { size: self.size, stones: Vec::new() };
        for (&place, owner) in places.iter().zip([Owner::Brain, Owner::Opponent].into_iter().cycle()) {
            layout.add(place, owner)?;
        }
        Ok(layout.with_to_move(Owner::Brain))
    }

    /// These stones with `mover` to move. Stones whose owners alternate are a game in order, which says whose turn
    /// it is, so the owners are exchanged if the last stone is the mover's. PyGomo calls black's stones the
    /// brain's whoever has black, and Yixin-Board calls those of the side to move so.
    pub fn with_to_move(mut self, mover: Owner) -> Layout {
        let in_turn = self.stones.windows(2).all(|pair| pair[0].1 != pair[1].1);
        if in_turn && self.stones.last().is_some_and(|&(_, last)| last == mover) {
            self.exchange_owners();
        }
        self
    }

    pub fn exchange_owners(&mut self) {
        self.stones.iter_mut().for_each(|(_, owner)| *owner = !*owner);
    }

    /// The position with the brain to move. Where the counts fit a game they tell who is black;
    /// in a set-up position, the first stone is black.
    pub fn position(&self, rule: Rule) -> Result<Position, String> {
        let own = self.stones.iter().filter(|(_, owner)| *owner == Owner::Brain).count();
        let is_black = match (self.stones.len() - own).checked_sub(own) {
            Some(0) => true,
            Some(1) => false,
            _ => self.stones.first().is_some_and(|&(_, owner)| owner == Owner::Brain),
        };
        let brain = if is_black { Color::Black } else { Color::White };
        let stones = self
            .stones
            .iter()
            .map(|&(point, owner)| (point, if owner == Owner::Brain { brain } else { !brain }));
        Position::set_up(rule, self.size, stones, brain).map_err(|error| error.to_string())
    }
}
