//! What every game shares: its rules as a trait, colours, outcomes, records, game trees, players and the
//! eight symmetries of a square board.

pub(crate) mod limits;
mod moves;
mod player;
mod record;
mod swap2;
mod symmetry;
mod tree;
mod weights;

use std::borrow::Cow;
use std::fmt::{self, Debug, Display};
use std::hash::Hash;
use std::ops::Not;

pub use moves::{IntoMoves, Moves};
pub use player::{Player, PlayerError, RandomPlayer, Turn};
pub use record::Record;
pub use swap2::Swap2;
pub use symmetry::Symmetry;
pub use tree::{
    GameInfo, MAX_TREE_DEPTH, MAX_TREE_MOVES, Mark, Node, NodeId, Notes, Tree, TreeError, UnknownMark,
};
pub(crate) use weights::whole_numbers;

/// The random number generator that players and playouts draw from.
pub(crate) type Rng = rand_xoshiro::Xoshiro256PlusPlus;

/// Stream number `index` of `seed`. Work that takes one stream for each game gives the same result
/// however it is spread over threads.
pub(crate) fn stream(seed: u64, index: u64) -> Rng {
    use rand::{Rng as _, SeedableRng};
    // Scrambling the seed first keeps the streams of neighbouring seeds apart.
    Rng::seed_from_u64(rand_xoshiro::SplitMix64::seed_from_u64(seed).next_u64() ^ index)
}

/// A seed from the clock, for a run that was given none. It is small enough to type, and to pass through JSON.
pub fn fresh_seed() -> u64 {
    (std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u32).into()
}

/// A position of a two-player game, with its rules: legal moves, playing them, and the outcome.
///
/// The sides take turns; where a game has passes, a pass is a move.
///
/// ```
/// use dawnstone::game::Game;
/// use dawnstone::othello::Position;
///
/// let mut position = Position::START;
/// while let Some(first) = position.moves().first() {
///     position.try_play(*first)?;
/// }
/// assert!(position.outcome().is_some());
/// # Ok::<(), dawnstone::game::IllegalMove>(())
/// ```
pub trait Game: Clone + Display + Send + Sync + 'static {
    /// A move.
    type Move: Copy + Eq + Hash + Debug + Display + Send + Sync + 'static;

    /// The side to move.
    fn turn(&self) -> Color;

    /// The legal moves. There are none exactly when the game is over.
    fn moves(&self) -> Moves<Self::Move>;

    /// Plays a move, or says why it is illegal and changes nothing.
    fn try_play(&mut self, mv: Self::Move) -> Result<(), IllegalMove>;

    /// How the game ended, or `None` while it goes on.
    fn outcome(&self) -> Option<Outcome>;
}

/// A side. Black moves first.
///
/// ```
/// use dawnstone::game::Color;
///
/// assert_eq!(!Color::Black, Color::White);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Color {
    /// The side that moves first.
    Black,
    /// The side that moves second.
    White,
}

impl Not for Color {
    type Output = Color;

    #[inline]
    fn not(self) -> Color {
        match self {
            Color::Black => Color::White,
            Color::White => Color::Black,
        }
    }
}

impl Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Color::Black => "black",
            Color::White => "white",
        })
    }
}

/// How a game ended.
///
/// ```
/// use dawnstone::game::{Color, Game, Outcome};
/// use dawnstone::othello::Position;
///
/// let wiped_out: Position = "e6f4e3f6g5d6e7f5c5".parse()?;
/// assert_eq!(wiped_out.outcome(), Some(Outcome::Win(Color::Black)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This side won.
    Win(Color),
    /// Neither side won.
    Draw,
}

impl Outcome {
    /// The outcome when `side` ends this far ahead.
    pub(crate) fn of_lead(side: Color, lead: i32) -> Outcome {
        match lead {
            1.. => Outcome::Win(side),
            0 => Outcome::Draw,
            _ => Outcome::Win(!side),
        }
    }
}

/// `black wins`, `white wins` or `draw`.
impl Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Outcome::Win(color) => write!(f, "{color} wins"),
            Outcome::Draw => f.write_str("draw"),
        }
    }
}

/// A move that the rules do not allow, and why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{mv} is illegal: {reason}")]
pub struct IllegalMove {
    mv: String,
    reason: Cow<'static, str>,
}

impl IllegalMove {
    /// The error for `mv`, with a reason such as "the square is taken".
    pub fn new(mv: impl Display, reason: impl Into<Cow<'static, str>>) -> Self {
        Self { mv: mv.to_string(), reason: reason.into() }
    }
}
