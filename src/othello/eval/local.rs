//! The local-pattern evaluator: 25 weights for the 5×5 window around each square.
//!
//! Each square's weights are laid over the whole board, with zeros outside its window. A square's importance is
//! then a dot product of 64 bytes.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Evaluator, Incremental, WeightsError};
use crate::game::whole_numbers;
use crate::othello::network::ProbCutSigmas;
use crate::othello::{Bitboard, Board, Network, Score, Square};
use crate::simd::{Bytes, Simd, Tier, dispatch};

const CENTRE: usize = 12;
/// What a centre weight is multiplied by, so that it can hold its own against the 24 around it.
const WORTH: i16 = 4;

/// What the middle weight of a window does. A legal square is empty, so its own cell is always 0.
///
/// ```
/// use dawnstone::othello::{Board, Centre, LocalPatterns};
///
/// let patterns = LocalPatterns::new(&[1.0; LocalPatterns::LEN], Centre::Worth)?;
/// assert_eq!(patterns.importance(Board::START, "a1".parse()?), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Centre {
    /// Nothing, as in the textbook.
    #[default]
    Ignored,
    /// Four times the weight is the square's own worth.
    Worth,
}

/// `W[64][25]`: for each square, a weight for each cell of the 5×5 window around it.
///
/// A cell is +1 for the mover's disc, −1 for the opponent's, and 0 if it is empty or off the board.
/// A square's importance is the sum of weight times cell, and the player takes the most important
/// legal square.
///
/// ```
/// use dawnstone::othello::{Board, Centre, LocalPatterns};
///
/// // Every square likes to have the opponent on its left.
/// let mut weights = [[0.0; 25]; 64];
/// weights.iter_mut().for_each(|window| window[11] = -3.0);
/// let patterns = LocalPatterns::new(weights.as_flattened(), Centre::Ignored)?;
/// assert_eq!(patterns.importance(Board::START, "f5".parse()?), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct LocalPatterns(Box<Layout>);

#[derive(Clone, PartialEq, Eq)]
#[repr(C, align(64))]
struct Layout {
    /// For each square, a weight for every square.
    weights: [[i8; 64]; 64],
    /// Each square's worth, less the sum of its weights, since [`cells`] are kept as 0, 1 and 2.
    biases: [i16; 64],
    centres: [i8; 64],
}

impl LocalPatterns {
    /// How many weights there are.
    pub const LEN: usize = 64 * 25;

    /// Patterns from 1,600 weights: the window of a1 row by row, then that of b1, and so on.
    ///
    /// Unless the weights are whole numbers within ±127, they are scaled to that range and rounded.
    pub fn new(weights: &[f64], centre: Centre) -> Result<LocalPatterns, WeightsError> {
        WeightsError::check_count(weights, Self::LEN)?;
        WeightsError::check_finite(weights)?;
        Ok(LocalPatterns::from_whole(&whole_numbers(weights, i8::MAX.into()), centre))
    }

    /// The weights must be within ±127.
    pub(crate) fn from_whole(weights: &[i16], centre: Centre) -> LocalPatterns {
        let mut layout = Box::new(Layout { weights: [[0; 64]; 64], biases: [0; 64], centres: [0; 64] });
        for (square, window) in (!Bitboard(0)).iter().zip(weights.as_chunks::<25>().0) {
            let i = square.index();
            for (cell, &weight) in window.iter().enumerate().filter(|&(cell, _)| cell != CENTRE) {
                if let Some(seen) = Self::under(square, cell) {
                    layout.weights[i][seen.index()] = weight as i8;
                    layout.biases[i] -= weight;
                }
            }
            if centre == Centre::Worth {
                layout.centres[i] = window[CENTRE] as i8;
                layout.biases[i] += WORTH * window[CENTRE];
            }
        }
        LocalPatterns(layout)
    }

    /// The square under one cell of the window of `square`, unless that is off the board.
    pub(crate) fn under(square: Square, cell: usize) -> Option<Square> {
        let column = (usize::from(square.column()) + cell % 5).wrapping_sub(2);
        let row = (usize::from(square.row()) + cell / 5).wrapping_sub(2);
        (column < 8 && row < 8).then(|| Square::from_low_bits((row * 8 + column) as u32))
    }

    /// The weights of `square`, row by row. Those that can never count are 0.
    pub fn window(&self, square: Square) -> [i8; 25] {
        std::array::from_fn(|cell| match Self::under(square, cell) {
            _ if cell == CENTRE => self.0.centres[square.index()],
            seen => seen.map_or(0, |seen| self.0.weights[square.index()][seen.index()]),
        })
    }

    /// The importance of `square`, taken to be empty, to the mover. It is within ±3,556.
    pub fn importance(&self, board: Board, square: Square) -> i32 {
        dispatch!(Tier::active(), |simd| self.importance_on(simd, board, square))
    }

    /// [`importance`](Self::importance), inside a search.
    #[inline(always)]
    pub(super) fn importance_on<S: Simd>(&self, simd: S, board: Board, square: Square) -> i32 {
        let seen = cells(simd, [board.mover, board.opponent]).dot(&self.0.weights[square.index()]);
        i32::from(self.0.biases[square.index()]) + seen
    }

    pub(crate) fn weights(&self) -> &[[i8; 64]; 64] {
        &self.0.weights
    }

    pub(crate) fn biases(&self) -> &[i16; 64] {
        &self.0.biases
    }
}

/// A byte for each bit of the two words: 0 for the opponent's disc, 1 for none and 2 for the mover's.
#[inline(always)]
pub(crate) fn cells<S: Simd>(simd: S, [mover, opponent]: [u64; 2]) -> S::Bytes {
    simd.bytes(1) - simd.byte_mask(mover) + simd.byte_mask(opponent)
}

impl fmt::Debug for LocalPatterns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries((!Bitboard(0)).iter().map(|square| self.window(square))).finish()
    }
}

/// An evaluator under which the search tries important squares sooner. The scores stay the same.
///
/// ```
/// use dawnstone::othello::{Centre, Engine, Guided, LocalPatterns, Position, Situation};
/// use dawnstone::search::{Limits, Settings};
///
/// let patterns = LocalPatterns::new(&[-1.0; LocalPatterns::LEN], Centre::Ignored)?;
/// let mut engine = Engine::with_evaluator(Guided::new(Situation, patterns), Settings::default())?;
/// assert_eq!(engine.analyze(&Position::START, &Limits::default().with_depth(5)).depth, 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Guided<E> {
    evaluator: E,
    patterns: LocalPatterns,
}

impl<E: Evaluator> Guided<E> {
    /// Scores boards with `evaluator`, and orders moves with the help of `patterns`.
    pub fn new(evaluator: E, patterns: LocalPatterns) -> Self {
        Self { evaluator, patterns }
    }
}

impl<E: Evaluator> Evaluator for Guided<E> {
    const ONE_SIDED: bool = E::ONE_SIDED;

    #[inline(always)]
    fn evaluate<S: Simd>(&self, simd: S, board: Board) -> Score {
        self.evaluator.evaluate(simd, board)
    }

    #[inline(always)]
    fn promise<S: Simd>(&self, simd: S, board: Board, square: Square) -> Score {
        Score(self.patterns.importance_on(simd, board, square))
    }

    #[inline(always)]
    fn incremental(&self) -> impl Incremental {
        GuidedIncremental { evaluator: self.evaluator.incremental(), patterns: &self.patterns }
    }
}

#[derive(Clone, Copy)]
struct GuidedIncremental<'a, E> {
    evaluator: E,
    patterns: &'a LocalPatterns,
}

impl<E: Incremental> Incremental for GuidedIncremental<'_, E> {
    type State = E::State;

    const KEY_SALT: u64 = E::KEY_SALT;

    #[inline(always)]
    fn at_depth(self, depth: u32) -> Self {
        GuidedIncremental { evaluator: self.evaluator.at_depth(depth), ..self }
    }

    #[inline(always)]
    fn static_eval<S: Simd>(self, simd: S, board: Board, state: &E::State) -> i32 {
        self.evaluator.static_eval(simd, board, state)
    }

    #[inline(always)]
    fn ordering_score<S: Simd>(self, simd: S, board: Board, square: Square) -> i32 {
        self.patterns.importance_on(simd, board, square)
    }

    #[inline(always)]
    fn probcut_sigmas(&self) -> Option<&ProbCutSigmas> {
        self.evaluator.probcut_sigmas()
    }

    fn solver_network<'a>(self) -> &'a Network
    where
        Self: 'a,
    {
        self.evaluator.solver_network()
    }
}
