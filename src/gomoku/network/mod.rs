//! The NNUE (efficiently updatable neural network) that evaluates positions and orders moves.
//!
//! [`layout`] gives its shape, [`line_pattern`] its inputs, [`accumulator`] its incremental updates, and [`evaluator`]
//! its heads.

pub(crate) mod accumulator;
mod cache;
mod evaluator;
pub(crate) mod feature_map;
mod file;
pub(crate) mod layout;
pub(crate) mod line_pattern;
pub(crate) mod packed;
mod policy;
pub(crate) mod pooling;
mod shortlist;
#[cfg(test)]
mod tests;
pub(crate) mod version_1;

use std::sync::{Arc, OnceLock};

use super::Rule;
use crate::game::Color;
pub(super) use cache::NetworkCache;
pub(super) use evaluator::{Estimate, Evaluation, Evaluator};
pub use file::NetworkError;
pub(super) use layout::Situation;
use layout::{DENSE_ROWS, EMBEDDING_SIZE, HIDDEN};
use packed::PackedWeights;
pub(crate) use policy::{LOGIT_UNIT, Policy};
pub(super) use shortlist::{SHORTLIST_LENGTH, Shortlist, UNLIKELY_GAP};

/// The small neural network (an NNUE) by which an [`Engine`](super::Engine) evaluates positions and orders moves
/// under one rule, on any size of board.
///
/// ```
/// use dawnstone::gomoku::{Network, Rule};
///
/// let network = Network::from_bytes(&Network::built_in(Rule::Renju).to_bytes())?;
/// assert_eq!(network.rule(), Rule::Renju);
/// assert!(network.origin().contains("self-play"));
/// # Ok::<(), dawnstone::gomoku::NetworkError>(())
/// ```
#[derive(Clone)]
pub struct Network(Arc<Contents>);

struct Contents {
    rule: Rule,
    origin: String,
    perspectives: Vec<Perspective>,
    packed: PackedWeights,
    checksum: OnceLock<u32>,
}

/// One colour's weights. The two colours share theirs, except in Renju.
#[derive(Clone)]
pub(crate) struct Perspective {
    /// One for each of [`line_pattern::LINE_PATTERNS`].
    pub embeddings: Vec<[i8; EMBEDDING_SIZE]>,
    pub dense: [[i16; HIDDEN]; DENSE_ROWS],
}

impl Perspective {
    pub fn zeros() -> Perspective {
        Perspective { embeddings: vec![[0; _]; line_pattern::LINE_PATTERNS], dense: [[0; _]; _] }
    }

    pub fn count(rule: Rule) -> usize {
        if rule == Rule::Renju { 2 } else { 1 }
    }

    /// Which of a network's `perspectives` is that of `color`.
    #[inline(always)]
    pub fn of<T>(color: Color, perspectives: &[T]) -> &T {
        &perspectives[Self::index(color, perspectives.len())]
    }

    /// Its index, if there are `count` of them.
    #[inline(always)]
    pub fn index(color: Color, count: usize) -> usize {
        (color as usize).min(count - 1)
    }
}

impl Network {
    /// The network that comes with the library.
    pub fn built_in(rule: Rule) -> Network {
        static NETWORKS: [OnceLock<Network>; Rule::ALL.len()] = [const { OnceLock::new() }; _];
        let bytes: &[u8] = match rule {
            Rule::Freestyle => include_bytes!("../../../assets/gomoku-freestyle.network"),
            Rule::Standard => include_bytes!("../../../assets/gomoku-standard.network"),
            Rule::Renju => include_bytes!("../../../assets/gomoku-renju.network"),
        };
        let open = || Network::from_bytes(bytes).expect("a test opens every built-in network");
        NETWORKS[rule as usize].get_or_init(open).clone()
    }

    /// `perspectives` must be as many as the rule has.
    pub(crate) fn new(rule: Rule, perspectives: Vec<Perspective>, origin: String) -> Network {
        let packed = PackedWeights::new(&perspectives);
        Network(Arc::new(Contents { rule, origin, perspectives, packed, checksum: OnceLock::new() }))
    }

    /// The rule that it has learned.
    pub fn rule(&self) -> Rule {
        self.0.rule
    }

    /// Returns an error unless the network was trained for `rule`.
    pub fn check_rule(&self, rule: Rule) -> Result<(), NetworkError> {
        if rule == self.rule() {
            Ok(())
        } else {
            Err(NetworkError::Rule { found: self.rule(), expected: rule })
        }
    }

    /// How it was made: a line for each run of training.
    pub fn origin(&self) -> &str {
        &self.0.origin
    }

    /// A checksum of black's embeddings, which any training changes.
    pub(crate) fn checksum(&self) -> u32 {
        let embeddings = &Perspective::of(Color::Black, self.perspectives()).embeddings;
        *self.0.checksum.get_or_init(|| crc32fast::hash(bytemuck::cast_slice(embeddings)))
    }

    pub(crate) fn perspectives(&self) -> &[Perspective] {
        &self.0.perspectives
    }
}

impl std::fmt::Debug for Network {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Network").field("rule", &self.rule()).field("origin", &self.origin()).finish()
    }
}
