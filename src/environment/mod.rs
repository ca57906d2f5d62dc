//! Games as a learning program sees them: moves are numbers, and boards are arrays.
//!
//! [`Environment`] steps thousands of games in which the caller moves for both sides. In [`Versus`], a
//! [`Player`](crate::game::Player) answers each move.

mod actions;
mod batch;
mod either;
mod finding;
mod frame;
mod gomoku;
mod othello;
#[cfg(test)]
mod tests;
mod versus;

pub(crate) use actions::Numbered;
pub(crate) use batch::{Boards, Environment};
pub(crate) use either::{AnyRecord, Either, either};
pub(crate) use finding::{Examined, Finding, Question};
pub(crate) use frame::{Frame, reward};
pub(crate) use gomoku::GomokuBoards;
pub(crate) use versus::{Table, Versus};

/// The most games in an environment. That many of the largest Gomoku take 3 GB, with their arrays.
pub(crate) const MAX_GAMES: usize = 1 << 20;

/// Why an environment refused a call. It is left as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("games is {0}: expected 1 to {MAX_GAMES}")]
    Games(usize),
    #[error("{name} has {found} elements: expected {expected}")]
    Length { name: &'static str, found: usize, expected: usize },
    #[error("game {0}: {1}")]
    Action(usize, String),
    #[error("there is no game {0}")]
    NoSuchGame(usize),
    #[error("the board is {0}: expected {1}")]
    OtherKind(crate::library::Kind, crate::library::Kind),
    #[error("the game on that board is over, so there is nothing to play")]
    Over,
    #[error("game {0}: the opponent failed: {1}")]
    Opponent(usize, String),
    #[error("the step was stopped")]
    Stopped,
}

impl Refusal {
    fn check_length<T>(name: &'static str, items: &[T], expected: usize) -> Result<(), Refusal> {
        let found = items.len();
        if found == expected { Ok(()) } else { Err(Refusal::Length { name, found, expected }) }
    }

    /// Checks that `games` games can be played from `start`.
    fn check_start(start: &impl Numbered, games: usize) -> Result<(), Refusal> {
        match start.outcome() {
            _ if !(1..=MAX_GAMES).contains(&games) => Err(Refusal::Games(games)),
            Some(_) => Err(Refusal::Over),
            None => Ok(()),
        }
    }
}
