//! How the solver probes and stores transposition table (TT) entries.
//!
//! A win stands whatever the horizon, so wins are kept apart from the entries that belong to one horizon. A position's
//! entries all share a bucket, and so cost one cache miss.

use super::proof_numbers::{INFINITY, ProofNumbers, Status};
use super::{Attacks, Horizon, Solver};
use crate::game::Color;
use crate::gomoku::Point;
use crate::search::{Entry, Key};
use crate::simd::Backend;

/// Keeps the solver's entries apart from others in the TT.
const SALT: u64 = 0x9d0f_5eed_3c6e_f373;
pub(super) const NO_MOVE: u16 = u16::MAX;
/// What a win adds to an entry's worth, since its line may be asked for later.
const WIN_WORTH: u8 = 16;

impl<S: Backend> Solver<'_, '_, S> {
    #[inline(always)]
    pub(super) fn prefetch(&self, point: Point) {
        self.tables.tt.prefetch(self.win_key(self.board.position.key_after(point)));
    }

    /// The status of the position with this key, in which a win may take `max_plies`.
    #[inline(always)]
    pub(super) fn probe_tt(&self, position: u64, max_plies: u32) -> Option<Status> {
        if let Some(Entry { lower: plies, best, .. }) = self.tables.tt.probe(self.win_key(position))
            && plies as u32 <= max_plies
        {
            let best = (best != NO_MOVE).then_some(Point::from_index(best.into()));
            return Some(Status::Won { plies: plies as u16, best });
        }
        let entry = self.tables.tt.probe(self.progress_key(position))?;
        let numbers = ProofNumbers { proof: entry.lower.into(), disproof: entry.upper.into() };
        Some(match numbers {
            ProofNumbers::DISPROVED => Status::Held { truncated: entry.best != 0 },
            numbers => Status::Open(numbers),
        })
    }

    /// Stores the status of the current position, which took so many `nodes` to find.
    #[inline(always)]
    pub(super) fn store_tt(&self, status: Status, nodes: u64) {
        let position = self.board.position.key();
        let worth = 4 * (nodes + 1).ilog2().min(50) as u8;
        let (numbers, truncated) = match status {
            Status::Won { plies, best } => {
                let best = best.map_or(NO_MOVE, |point| point.index() as u16);
                return self
                    .tables
                    .tt
                    .store(self.win_key(position), Entry::new(plies as i16, 0, best, worth + WIN_WORTH));
            }
            Status::Held { truncated } => (ProofNumbers::DISPROVED, truncated),
            Status::Open(numbers) => (numbers, false),
        };
        const { assert!(INFINITY <= i16::MAX as i32) };
        let entry = Entry::new(numbers.proof as i16, numbers.disproof as i16, truncated.into(), worth);
        self.tables.tt.store(self.progress_key(position), entry);
    }

    #[inline(always)]
    fn win_key(&self, position: u64) -> Key {
        win_key(position, self.attacker, self.attacks)
    }

    #[inline(always)]
    fn progress_key(&self, position: u64) -> Key {
        progress_key(position, self.attacker, self.attacks, self.horizon)
    }
}

#[inline(always)]
pub(super) fn win_key(position: u64, attacker: Color, attacks: Attacks) -> Key {
    key(position, attacker, u64::from(attacks == Attacks::ThreesAndFours))
}

#[inline(always)]
pub(super) fn progress_key(position: u64, attacker: Color, attacks: Attacks, horizon: Horizon) -> Key {
    let (kind, empties) = match horizon {
        Horizon::None => (1, 0),
        Horizon::Five(empties) => (2, empties as u16),
        Horizon::ClosingVcf(empties) => (3, empties as u16),
    };
    key(position, attacker, attacks as u64 | kind << 2 | u64::from(empties) << 4)
}

#[inline(always)]
fn key(position: u64, attacker: Color, kind: u64) -> Key {
    Key { place: position ^ SALT, check: position ^ SALT.wrapping_mul(1 + attacker as u64 + 2 * kind) }
}
