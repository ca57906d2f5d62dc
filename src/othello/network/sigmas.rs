//! ProbCut's sigmas: how far a shallow search's score tends to be from a deep one's, with one network.

use bytemuck::{Pod, Zeroable};

use super::inputs::PLIES;

/// Standard deviations in hundredths of a disc, by the number of empty squares. The greatest number stands for
/// one that was never measured, and is too wide to prune anything.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ProbCutSigmas {
    /// By depth: the sigma between that depth and its [`shallow_depth`](Self::shallow_depth).
    pub midgame: [[u16; ProbCutSigmas::DEPTHS]; PLIES],
    /// By depth: the sigma between that depth and the exact score.
    pub endgame: [[u16; ProbCutSigmas::DEPTHS]; PLIES],
}

impl ProbCutSigmas {
    pub const DEPTHS: usize = 32;
    pub const UNKNOWN: ProbCutSigmas = ProbCutSigmas {
        midgame: [[u16::MAX; ProbCutSigmas::DEPTHS]; PLIES],
        endgame: [[u16::MAX; ProbCutSigmas::DEPTHS]; PLIES],
    };

    /// The depth that predicts a search to `depth`: about half of it, and ending on the same side's move
    /// unless that would be no quicker than the static score.
    pub const fn shallow_depth(depth: u32) -> u32 {
        if depth < 4 { 0 } else { (depth - 2) / 4 * 2 + depth % 2 }
    }

    #[inline(always)]
    pub fn midgame_sigma(&self, empties: u32, depth: u32) -> i32 {
        self.midgame[empties as usize][(depth as usize).min(ProbCutSigmas::DEPTHS - 1)].into()
    }

    #[inline(always)]
    pub fn endgame_sigma(&self, empties: u32, depth: u32) -> i32 {
        self.endgame[empties as usize][(depth as usize).min(ProbCutSigmas::DEPTHS - 1)].into()
    }
}
