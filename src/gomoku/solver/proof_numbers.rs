//! Proof numbers, and what else is known of a position.

use crate::gomoku::Point;

/// The proof number of a disproved position, and the disproof number of a proved one.
pub const INFINITY: i32 = i16::MAX as i32;

/// For one side. The attacker succeeds by winning, and the defender by holding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ProofNumbers {
    pub proof: i32,
    pub disproof: i32,
}

impl ProofNumbers {
    pub const DISPROVED: ProofNumbers = ProofNumbers { proof: INFINITY, disproof: 0 };
    pub const NO_THRESHOLD: ProofNumbers = ProofNumbers { proof: INFINITY, disproof: INFINITY };

    /// The same numbers, for the opponent.
    #[inline(always)]
    pub fn swapped(self) -> ProofNumbers {
        ProofNumbers { proof: self.disproof, disproof: self.proof }
    }

    #[inline(always)]
    pub fn reaches(self, threshold: ProofNumbers) -> bool {
        self.proof >= threshold.proof || self.disproof >= threshold.disproof
    }
}

/// What is known of a position.
#[derive(Clone, Copy)]
pub enum Status {
    /// With the attacker's numbers.
    Open(ProofNumbers),
    /// The attacker makes five within so many plies. `best` is its move, or the defender's most stubborn one.
    Won { plies: u16, best: Option<Point> },
    /// The defender holds. That is final unless the horizon cut some line short.
    Held { truncated: bool },
}
