//! The learned evaluator: a small network in 8-bit integers, which reads patterns of squares.
//!
//! Each pattern selects a row of 32 numbers from a table. The rows of one corner are added up, and what is
//! negative becomes zero; so too for each side, and for some counts over the whole board. A row is one vector
//! register, so this costs about what one number for each pattern would, yet neighbouring patterns can act
//! together. The four corners are then added up, and the four sides, so a board's orientation does not matter.
//! Sixteen hidden units read those totals, and let one part of the board bear on another. The score is a sum
//! of the totals and the hidden units, weighted for the number of empty squares.

mod file;
pub(crate) mod inputs;
pub(crate) mod patterns;
mod sigmas;

use std::fmt;
use std::sync::{Arc, LazyLock};

use bytemuck::{Pod, Zeroable};
pub use file::NetworkError;
use inputs::{Inputs, PLIES, ROWS, Selection, TWINS};
use memmap2::MmapMut;
use patterns::Patterns;
pub(crate) use sigmas::ProbCutSigmas;

use super::eval::Incremental;
use super::{Board, Evaluator, Score, Square};
use crate::simd::Simd;

pub(crate) const WIDTH: usize = 32;
/// The kinds of group: corners, sides and the whole board.
pub(crate) const KINDS: usize = 3;
pub(crate) const HIDDEN: usize = 16;
/// A hidden unit's sum is shifted down by this, and the last sum by this to be in hundredths of a disc.
pub(crate) const HIDDEN_SHIFT: u32 = 6;
pub(crate) const OUTPUT_SHIFT: u32 = 3;

pub(crate) type Row = [i8; WIDTH];

/// The hidden units' weights: for each four of the totals, each unit's four.
pub(crate) type Hidden = [[[i8; 4]; HIDDEN]; KINDS * WIDTH / 4];

/// The last layer, for one number of empty squares.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Head {
    /// For each kind's totals.
    pub weights: [Row; KINDS],
    /// What is added to each hidden unit's sum, before what is negative becomes zero.
    pub hidden_biases: [i16; HIDDEN],
    pub hidden_weights: [i8; HIDDEN],
    /// In hundredths of a disc.
    pub bias: i32,
}

/// The table is longer than its rows by as much as a pattern's number could be, so no index needs a check.
type Table = [Row; ROWS + (1 << 16)];

#[repr(C, align(64))]
struct Layers {
    hidden: Hidden,
    table: MmapMut,
    heads: [Head; PLIES],
}

/// The evaluator of `engine`, which predicts the final score in discs. The default is the built-in one, and
/// [`Training`](crate::learn::train::othello::Training) makes others. Clones share their weights.
///
/// A later release may have a stronger built-in network, which scores differently.
///
/// ```
/// use dawnstone::othello::{Board, Network};
///
/// let network = Network::from_bytes(&Network::default().to_bytes())?;
/// assert!(Board::START.evaluate(&network).discs().abs() < 3.0);
/// println!("{}", network.origin());
/// # Ok::<(), dawnstone::othello::NetworkError>(())
/// ```
#[derive(Clone)]
pub struct Network {
    layers: Arc<Layers>,
    pub(crate) sigmas: Arc<ProbCutSigmas>,
    pub(crate) origin: String,
}

impl Network {
    /// A network whose first twins among the rows are `rows`, in order.
    pub(crate) fn new(
        mut rows: impl Iterator<Item = Row>,
        hidden: Hidden,
        heads: [Head; PLIES],
    ) -> std::io::Result<Network> {
        let mut memory = MmapMut::map_anon(size_of::<Table>().next_multiple_of(1 << 21))?;
        // Rows are read from all over the table, so small pages would crowd the TLB. This is only a hint.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        let table: &mut [Row] = bytemuck::cast_slice_mut(&mut memory);
        for (row, &twin) in TWINS.iter().enumerate() {
            table[row] =
                if twin as usize == row { rows.next().unwrap_or_default() } else { table[twin as usize] };
        }
        let layers = Arc::new(Layers { hidden, table: memory, heads });
        Ok(Network { layers, sigmas: Arc::new(ProbCutSigmas::UNKNOWN), origin: String::new() })
    }

    pub(crate) fn built_in() -> &'static Network {
        static BUILT_IN: LazyLock<Network> = LazyLock::new(|| {
            Network::from_bytes(include_bytes!("../../../assets/othello.network"))
                .expect("the built-in network is sound")
        });
        &BUILT_IN
    }

    /// How it was trained.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    #[inline(always)]
    pub(crate) fn table(&self) -> &Table {
        let rows: &[Row] = bytemuck::cast_slice(&self.layers.table[..size_of::<Table>()]);
        rows.try_into().expect("the slice has the table's length")
    }

    pub(crate) fn hidden(&self) -> &Hidden {
        &self.layers.hidden
    }

    pub(crate) fn heads(&self) -> &[Head; PLIES] {
        &self.layers.heads
    }

    /// It is only trained on boards where the mover has a move.
    #[inline(always)]
    fn score_after_pass<S: Simd>(&self, simd: S, board: Board) -> i32 {
        crate::simd::enter!(simd, {
            let moves = [board.legal_moves_on(simd), Default::default()];
            self.forward(simd, &Inputs { patterns: &Patterns::of(simd, board), board, moves })
        })
    }

    #[inline(always)]
    fn forward<S: Simd>(&self, simd: S, inputs: &Inputs) -> i32 {
        let (table, head) = (self.table(), &self.layers.heads[inputs.empties()]);
        let Selection { corners, sides, whole } = inputs.select(
            #[inline(always)]
            |row| &table[row],
        );
        let totals = [simd.rectified_sum(corners), simd.rectified_sum(sides), simd.rectified_sum(whole)];
        let sums = simd.weighted_sums(bytemuck::cast_ref(&totals), &self.layers.hidden);
        let mut score = simd.weighted_sum(&totals, &head.weights);
        for (unit, sum) in sums.into_iter().enumerate() {
            let level = (sum >> HIDDEN_SHIFT) + i32::from(head.hidden_biases[unit]);
            score += level.max(0) * i32::from(head.hidden_weights[unit]);
        }
        (score >> OUTPUT_SHIFT).saturating_add(head.bias).clamp(1 - Score::MAX.0, Score::MAX.0 - 1)
    }
}

impl Default for Network {
    fn default() -> Network {
        Network::built_in().clone()
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network").field("origin", &self.origin).finish_non_exhaustive()
    }
}

impl Evaluator for Network {
    #[inline(always)]
    fn evaluate<S: Simd>(&self, simd: S, board: Board) -> Score {
        Score(crate::simd::inline_in!(simd, self.static_eval(simd, board, &Patterns::of(simd, board))))
    }

    #[inline(always)]
    fn incremental(&self) -> impl Incremental {
        self
    }
}

impl Incremental for &Network {
    type State = Patterns;

    const KEY_SALT: u64 = 1;

    #[inline(always)]
    fn static_eval<S: Simd>(self, simd: S, board: Board, patterns: &Patterns) -> i32 {
        let moves = [board.legal_moves_on(simd), board.pass().legal_moves_on(simd)];
        if !moves[0].is_empty() {
            self.forward(simd, &Inputs { patterns, board, moves })
        } else if !moves[1].is_empty() {
            -self.score_after_pass(simd, board.pass())
        } else {
            Score::from_discs(board.final_score()).0
        }
    }

    #[inline(always)]
    fn ordering_score<S: Simd>(self, _: S, _: Board, _: Square) -> i32 {
        0
    }

    #[inline(always)]
    fn probcut_sigmas(&self) -> Option<&ProbCutSigmas> {
        Some(&self.sigmas)
    }

    fn solver_network<'a>(self) -> &'a Network
    where
        Self: 'a,
    {
        self
    }
}
