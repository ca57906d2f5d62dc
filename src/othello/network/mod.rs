//! The learned evaluator: an efficiently updatable neural network (NNUE) in 8-bit integers, over patterns of squares.
//!
//! Each state of each pattern is an input *feature*, and has an *embedding*: a vector of 32 numbers. The embeddings
//! of one corner's active features are added into an *accumulator*, which goes through a ReLU. So are those of each
//! side, and of some counts over the whole board. An embedding is one vector register, so this costs about what one
//! weight for each pattern would, yet neighbouring patterns can act together.
//!
//! The four corners are then *pooled* by adding them up, and so are the four sides, so a board's orientation does not
//! matter. Sixteen hidden units read the pooled vectors, and let one part of the board bear on another. The output
//! layer reads both, with a head of weights for each number of empty squares.
//!
//! What a search updates from move to move is the patterns' indices, and not the accumulators.

mod file;
pub(crate) mod inputs;
mod layers;
pub(crate) mod patterns;
mod sigmas;

use std::fmt;
use std::sync::{Arc, LazyLock, OnceLock};

use bytemuck::{Pod, Zeroable};
pub use file::NetworkError;
use inputs::{FEATURES, Inputs, PLIES, TWINS};
use patterns::Patterns;
pub(crate) use sigmas::ProbCutSigmas;

use super::eval::Incremental;
use super::{Board, Evaluator, Score, Square};
use crate::search::{Pages, lazy_pages};
use crate::simd::Simd;

/// The length of an embedding.
pub(crate) const WIDTH: usize = 32;
/// The kinds of group: corners, sides and the whole board.
pub(crate) const KINDS: usize = 3;
pub(crate) const HIDDEN: usize = 16;
/// A hidden unit's sum is shifted down by this, and the last sum by this to be in hundredths of a disc.
pub(crate) const HIDDEN_SHIFT: u32 = 6;
pub(crate) const OUTPUT_SHIFT: u32 = 3;

pub(crate) type Embedding = [i8; WIDTH];

/// The hidden units' weights: for each four inputs, each unit's four weights.
pub(crate) type Hidden = [[[i8; 4]; HIDDEN]; KINDS * WIDTH / 4];

/// The output layer, for one number of empty squares.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Head {
    /// For each kind's pooled accumulators.
    pub weights: [Embedding; KINDS],
    /// What is added to each hidden unit's sum, before its ReLU.
    pub hidden_biases: [i16; HIDDEN],
    pub hidden_weights: [i8; HIDDEN],
    /// In hundredths of a disc.
    pub bias: i32,
}

/// An embedding for each feature, and padding as long as a pattern's index could be, so no index needs a check.
type Embeddings = [Embedding; FEATURES + (1 << 16)];

#[repr(C, align(64))]
struct Layers {
    hidden: Hidden,
    embeddings: Pages,
    heads: [Head; PLIES],
    checksum: OnceLock<u32>,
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
    /// A network from the embeddings of the features that are their own [`TWINS`], in order.
    pub(crate) fn new(
        mut stored: impl Iterator<Item = Embedding>,
        hidden: Hidden,
        heads: [Head; PLIES],
    ) -> std::io::Result<Network> {
        let mut memory = lazy_pages(size_of::<Embeddings>().next_multiple_of(1 << 21))?;
        let embeddings: &mut [Embedding] = bytemuck::cast_slice_mut(&mut memory);
        for (feature, &twin) in TWINS.iter().enumerate() {
            let twin = twin as usize;
            embeddings[feature] =
                if twin == feature { stored.next().unwrap_or_default() } else { embeddings[twin] };
        }
        let layers = Arc::new(Layers { hidden, embeddings: memory, heads, checksum: OnceLock::new() });
        Ok(Network { layers, sigmas: Arc::new(ProbCutSigmas::UNKNOWN), origin: String::new() })
    }

    pub(crate) fn built_in() -> &'static Network {
        static BUILT_IN: LazyLock<Network> = LazyLock::new(|| {
            Network::from_bytes(include_bytes!("../../../assets/othello.network"))
                .expect("the built-in network is sound")
        });
        &BUILT_IN
    }

    /// A checksum of its embeddings, which any training changes.
    pub(crate) fn checksum(&self) -> u32 {
        *self
            .layers
            .checksum
            .get_or_init(|| crc32fast::hash(bytemuck::cast_slice(&self.embeddings()[..FEATURES])))
    }

    /// How it was trained.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    #[inline(always)]
    pub(crate) fn embeddings(&self) -> &Embeddings {
        let embeddings: &[Embedding] =
            bytemuck::cast_slice(&self.layers.embeddings[..size_of::<Embeddings>()]);
        embeddings.try_into().expect("the slice has the array's length")
    }

    #[inline(always)]
    pub(crate) fn hidden(&self) -> &Hidden {
        &self.layers.hidden
    }

    #[inline(always)]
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
