//! Taking the work on a VCT out of the transposition table (TT), and putting it back, so that a solve can be resumed.

use super::tt_entry::{NO_MOVE, progress_key, win_key};
use super::{Attacks, Horizon};
use crate::game::Color;
use crate::gomoku::{Engine, Point, Position};
use crate::search::Entry;

/// The searches that make up the one for a VCT.
pub(in crate::gomoku) const VCT: [Attacks; 2] = [Attacks::Likely, Attacks::All];
/// What a restored entry is worth in the TT: as much as one that took some thousands of nodes.
const WORTH: u8 = 64;

/// What the search for one side's VCT has found of a position.
#[derive(Clone, Copy)]
pub(crate) enum Subtree {
    /// The attacker makes five within so many plies. `best` is its move, or the defender's most stubborn one.
    Won { plies: i16, best: Option<Point> },
    /// The attacker's proof and disproof numbers, with the likely attacks and with all. A disproof number of 0 is a
    /// proof that the defender holds.
    Numbers([Option<[i16; 2]>; 2]),
}

impl Engine {
    /// Begins a solve that may be made in several [parts](Self::continue_solve).
    pub(crate) fn begin_solve(&mut self) {
        self.resources.table.begin_search();
    }

    /// The subtree after a move on `point`.
    pub(crate) fn subtree_after(
        &self,
        position: &Position,
        point: Point,
        attacker: Color,
    ) -> Option<Subtree> {
        let table = &self.resources.table;
        let key = position.key_after(point);
        if let Some(Entry { lower: plies, best, .. }) = table.probe(win_key(key, attacker, Attacks::All)) {
            return Some(Subtree::Won {
                plies,
                best: (best != NO_MOVE).then(|| Point::from_index(best.into())),
            });
        }
        let entries = VCT.map(|attacks| table.probe(progress_key(key, attacker, attacks, Horizon::None)));
        let numbers = entries.map(|entry| entry.map(|entry| [entry.lower, entry.upper]));
        (numbers != [None; 2]).then_some(Subtree::Numbers(numbers))
    }

    pub(crate) fn restore_subtree(&self, position: &Position, attacker: Color, subtree: Subtree) {
        let table = &self.resources.table;
        match subtree {
            Subtree::Won { plies: ..1, .. } => {}
            Subtree::Won { plies, best } => {
                let best = best.filter(|&point| position.is_empty(point));
                let best = best.map_or(NO_MOVE, |point| point.index() as u16);
                table.store(
                    win_key(position.key(), attacker, Attacks::All),
                    Entry::new(plies, 0, best, WORTH),
                );
            }
            Subtree::Numbers(numbers) => {
                for (attacks, numbers) in VCT.into_iter().zip(numbers) {
                    if let Some([proof @ (1..), disproof @ (0..)]) = numbers {
                        let key = progress_key(position.key(), attacker, attacks, Horizon::None);
                        table.store(key, Entry::new(proof, disproof, 0, WORTH));
                    }
                }
            }
        }
    }
}
