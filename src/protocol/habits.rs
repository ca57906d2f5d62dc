//! What an Othello engine does besides answering.

use std::fmt;

use crate::book::{self, Book, BookMove, Margin};
use crate::formats::Transcript;
use crate::game::Game;
use crate::othello::Position;
use crate::search::Stop;

type Keeper<'a> = Box<dyn FnMut(&Transcript<Position>) + 'a>;

/// What [`gtp`](super::gtp::serve) and [`nboard`](super::nboard::serve) do besides answering. By default, nothing.
///
/// ```
/// use dawnstone::protocol::Habits;
///
/// let habits = Habits::default().with_pondering(true).with_keeper(|game| println!("{}", game.record));
/// ```
#[derive(Default)]
pub struct Habits<'a> {
    pub(super) ponders: bool,
    keeper: Option<Keeper<'a>>,
    pub(super) book: Option<(Book<Position>, Margin)>,
}

impl fmt::Debug for Habits<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Habits").field("ponders", &self.ponders).finish_non_exhaustive()
    }
}

impl<'a> Habits<'a> {
    /// These habits, thinking in the opponent's time or not.
    #[must_use]
    pub fn with_pondering(self, ponders: bool) -> Self {
        Self { ponders, ..self }
    }

    /// These habits, playing from `book` within `margin` for as long as it has a move. NBoard also shows its scores.
    #[must_use]
    pub fn with_book(self, book: Book<Position>, margin: Margin) -> Self {
        Self { book: Some((book, margin)), ..self }
    }

    /// These habits, giving `keeper` each game that has a result, before the command that ended it is answered.
    #[must_use]
    pub fn with_keeper(self, keeper: impl FnMut(&Transcript<Position>) + 'a) -> Self {
        Self { keeper: Some(Box::new(keeper)), ..self }
    }

    /// The book's move in `position`, if it has one.
    pub(super) fn book_move(
        &self,
        position: &Position,
        seed: u64,
    ) -> Result<Option<BookMove<Position>>, book::Error> {
        let Some((book, margin)) = &self.book else { return Ok(None) };
        book.choose(position, &position.moves(), *margin, seed)
    }

    pub(super) fn keep(&mut self, game: &Transcript<Position>) {
        if let Some(keeper) = &mut self.keeper
            && game.outcome.is_some()
        {
            keeper(game);
        }
    }
}

/// Runs `think` on another thread until `wait` returns, and then raises its stop flag.
pub(super) fn meanwhile<T>(think: impl FnOnce(&Stop) + Send, wait: impl FnOnce() -> T) -> T {
    let stop = Stop::default();
    std::thread::scope(|scope| {
        // If there is no thread to be had, the engine just does not ponder.
        _ = std::thread::Builder::new().spawn_scoped(scope, || think(&stop));
        let result = wait();
        stop.raise();
        result
    })
}
