//! A player with a book.

use std::fmt;
use std::str::FromStr;
use std::time::Instant;

use rand::seq::IndexedRandom;

use super::{Book, BookMove, Bookable, Error};
use crate::game::{Outcome, Player, PlayerError, Swap2, Turn, stream};

/// How much worse than the best a move from a book may be: in discs, or in percentage points of win rate. The default
/// is 0. It is read from a number such as `1.5`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Margin {
    /// In the units of [`Scored::lead`](crate::search::Scored::lead).
    pub(super) hundredths: i32,
}

/// Text that is no [`Margin`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "expected a number from 0 to 128, such as 1.5: discs in Othello, or percentage points of win rate in Gomoku"
)]
#[non_exhaustive]
pub struct MarginError;

impl FromStr for Margin {
    type Err = MarginError;

    fn from_str(text: &str) -> Result<Margin, MarginError> {
        let margin = text.trim().parse::<f64>().ok().filter(|margin| (0.0..=128.0).contains(margin));
        Ok(Margin { hundredths: (100.0 * margin.ok_or(MarginError)?).round() as i32 })
    }
}

impl<G: Bookable> Book<G> {
    /// One of the [playable](super::Found::playable) moves in `position` that are `allowed`. `seed` decides which.
    pub fn choose(
        &self,
        position: &G,
        allowed: &[G::Move],
        margin: Margin,
        seed: u64,
    ) -> Result<Option<BookMove<G>>, Error> {
        let found = self.lookup(position)?;
        let mut playable = found.playable(margin);
        playable.retain(|book_move| allowed.contains(&book_move.mv));
        Ok(playable.choose(&mut stream(seed, 3)).copied().cloned())
    }
}

/// Any player, which plays from a book for as long as that has a move.
///
/// ```
/// use dawnstone::book::{Book, BookPlayer};
/// use dawnstone::game::{Player, RandomPlayer, Record, Turn};
/// use dawnstone::othello::Position;
/// use dawnstone::search::Stop;
///
/// let mut player = BookPlayer::new(Book::open("starter-othello")?, "1".parse()?, Box::new(RandomPlayer));
/// let record: Record<Position> = "f5".parse()?;
/// assert_ne!(player.choose(&Turn::new(&record, 0, &Stop::default()))?.to_string(), "f4");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct BookPlayer<G: Bookable> {
    book: Book<G>,
    margin: Margin,
    fallback: Box<dyn Player<G>>,
}

impl<G: Bookable> fmt::Debug for BookPlayer<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BookPlayer")
            .field("book", &self.book)
            .field("margin", &self.margin)
            .finish_non_exhaustive()
    }
}

impl<G: Bookable> BookPlayer<G> {
    /// A player that asks `book` before `fallback`. It picks at random among the moves that give away no more than
    /// `margin`. It adds nothing to the book.
    pub fn new(book: Book<G>, margin: Margin, fallback: Box<dyn Player<G>>) -> Self {
        BookPlayer { book, margin, fallback }
    }
}

impl<G: Bookable> Player<G> for BookPlayer<G> {
    fn new_game(&mut self) {
        self.fallback.new_game();
    }

    fn choose(&mut self, turn: &Turn<G>) -> Result<G::Move, PlayerError> {
        let started = Instant::now();
        let moves = turn.moves();
        match self.book.choose(turn.record.position(), &moves, self.margin, turn.seed) {
            Ok(Some(book_move)) => Ok(book_move.mv),
            Ok(None) => self.fallback.choose(&turn.among(&moves, started.elapsed())),
            Err(error) => Err(PlayerError::Failed(error.to_string())),
        }
    }

    fn ponder(&mut self, turn: &Turn<G>) {
        self.fallback.ponder(turn);
    }

    fn prove(&mut self, turn: &Turn<G>) -> Option<(G::Move, Outcome)> {
        self.fallback.prove(turn)
    }

    fn swap2(&mut self, turn: &Turn<G>) -> Result<Swap2<G::Move>, PlayerError> {
        self.fallback.swap2(turn)
    }
}
