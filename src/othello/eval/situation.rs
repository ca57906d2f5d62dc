//! Each side's force on the board, term by term.
//!
//! A term is a set of squares for each side, and a weight for each square in it. So a side's force in
//! any region is the same sum, over the squares in that region.
//!
//! A square is worth more or less to the side that can use it at once, so each term is fitted twice.
//! An explanation shows the mean of the two weights, and puts the difference down to the turn.

use super::Evaluator;
use crate::othello::stability::Exposure;
use crate::othello::{Bitboard, Board, Score};
use crate::simd::{Simd, Tier, dispatch};

const TERMS: usize = 13;
const NAMES: [&str; TERMS] = [
    "mobility",
    "safe moves",
    "sole moves",
    "odd quadrants",
    "corner moves",
    "frontier",
    "openings",
    "stable discs",
    "corners",
    "x-squares",
    "c-squares",
    "edges",
    "discs",
];

/// Weights in hundredths of a disc at 0, 10, … 60 empty squares: the terms for the side to move, the
/// terms for the side that waits, and the worth of the turn with an even and an odd number left.
/// `examples/othello_fit.rs` writes them.
const FITTED: [[i16; 2 * TERMS + 2]; 7] = include!("../../../assets/situation.txt");

/// The weights for each number of empty squares, on straight lines between the fitted ones.
static WEIGHTS: [[i16; 2 * TERMS + 2]; 65] = {
    let mut weights = [FITTED[6]; 65];
    let mut i = 0;
    while i < 60 * FITTED[0].len() {
        let (empties, term) = (i / FITTED[0].len(), i % FITTED[0].len());
        let (low, high) = (FITTED[empties / 10][term] as i32, FITTED[empties / 10 + 1][term] as i32);
        weights[empties][term] = (low + (high - low) * (empties % 10) as i32 / 10) as i16;
        i += 1;
    }
    weights
};

/// The mover's force less the opponent's: mobility, frontier, stable discs, corners and quadrants.
///
/// Its weights change with the phase of the game, and are fitted to the final scores of the engine's
/// own games.
///
/// ```
/// use dawnstone::othello::{Board, Score, Situation};
///
/// let terms = Situation.explain(Board::START);
/// let sum = terms.iter().fold(Situation.turn(Board::START), |sum, term| sum + term.score());
/// assert_eq!(sum, Board::START.evaluate(&Situation));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Situation;

/// One part of a [`Situation`] score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Term {
    /// What it counts.
    pub name: &'static str,
    /// The squares that count for the mover, and for the opponent.
    pub squares: [Bitboard; 2],
    /// What one square is worth at this phase of the game.
    pub weight: Score,
}

impl Term {
    /// What the term gives the mover within `region`, and the opponent.
    pub fn force(&self, region: Bitboard) -> [Score; 2] {
        self.squares.map(|squares| Score(self.weight.0.saturating_mul((squares & region).len() as i32)))
    }

    /// The mover's force over the whole board, less the opponent's.
    pub fn score(&self) -> Score {
        let [mine, theirs] = self.force(!Bitboard(0));
        mine - theirs
    }
}

impl Situation {
    /// The terms which, with the [`turn`](Self::turn), add up to the board's score.
    pub fn explain(&self, board: Board) -> Vec<Term> {
        let [mine, theirs] = dispatch!(Tier::active(), |simd| squares(simd, board));
        let weights = &WEIGHTS[board.empties().len() as usize];
        let weight = |i: usize| Score(weights[i].midpoint(weights[TERMS + i]).into());
        (0..TERMS)
            .map(|i| Term { name: NAMES[i], squares: [mine[i], theirs[i]], weight: weight(i) })
            .collect()
    }

    /// The worth of being the side to move here. It is more when there is, say, a corner to take.
    pub fn turn(&self, board: Board) -> Score {
        self.explain(board).iter().fold(board.evaluate(self), |rest, term| rest - term.score())
    }
}

impl Evaluator for Situation {
    #[inline(always)]
    fn evaluate<S: Simd>(&self, simd: S, board: Board) -> Score {
        let [mine, theirs] = squares(simd, board);
        let empties = board.empties().len() as usize;
        let weights = &WEIGHTS[empties];
        let mut score = i32::from(weights[2 * TERMS + empties % 2]);
        for term in 0..TERMS {
            score += i32::from(weights[term]) * mine[term].len() as i32;
            score -= i32::from(weights[TERMS + term]) * theirs[term].len() as i32;
        }
        Score(score)
    }
}

/// The squares of each term, in the order of [`NAMES`], for the mover and for the opponent.
#[inline(always)]
fn squares<S: Simd>(simd: S, board: Board) -> [[Bitboard; TERMS]; 2] {
    let empty = board.empties();
    let discs = [board.mover(), board.opponent()];
    let moves = [board.legal_moves_on(simd), board.pass().legal_moves_on(simd)];
    let risky = board.risky_squares();
    let odd = board.odd_quadrants();

    // Without a corner next to nothing is stable, and that is not worth the time to find.
    let mut stable = [Bitboard(0); 2];
    if !(Bitboard::CORNERS & !empty).is_empty() {
        let exposure = Exposure::new(simd, empty.0);
        stable = [Bitboard(exposure.stable(board.mover)), Bitboard(exposure.stable(board.opponent))];
    }

    let mut sides = [[Bitboard(0); TERMS]; 2];
    for (me, other) in [(0, 1), (1, 0)] {
        sides[me] = [
            moves[me],
            moves[me] & !risky,
            moves[me] & !risky & !moves[other],
            moves[me] & odd,
            moves[me] & Bitboard::CORNERS,
            discs[me] & empty.grown(),
            discs[other].grown() & empty,
            stable[me],
            discs[me] & Bitboard::CORNERS,
            discs[me] & risky & !Bitboard::EDGES,
            discs[me] & risky & Bitboard::EDGES,
            discs[me] & Bitboard::EDGES,
            discs[me],
        ];
    }
    sides
}
