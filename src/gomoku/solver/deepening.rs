//! VCT by iterative deepening. Each iteration allows one more threat, so it finds the win that needs the fewest.

use super::moves::Candidate;
use super::{Solver, Win};
use crate::gomoku::Point;
use crate::gomoku::pattern::Threat;
use crate::search::{Entry, Halted, Key};
use crate::simd::{Backend, enter};

/// Keeps this search's entries apart from others in the transposition table (TT).
const SALT: u64 = 0x7412_ee50_0000_0002;
/// The number of threats at which a failure holds however many more are allowed.
const ANY_NUMBER: i16 = i16::MAX;

pub enum Deepened {
    /// Its effort is the number of threats.
    Won(Win),
    Failed,
    Unfinished,
}

impl<S: Backend> Solver<'_, S> {
    pub(super) fn shortest_win(&mut self) -> Result<Option<Win>, Halted> {
        match self.deepen(u32::MAX, u64::MAX)? {
            Deepened::Won(win) => Ok(Some(win)),
            Deepened::Failed | Deepened::Unfinished => Ok(None),
        }
    }

    /// Goes up to `max_threats`, but begins no iteration once `max_moves` have been made.
    pub(super) fn deepen(&mut self, max_threats: u32, max_moves: u64) -> Result<Deepened, Halted> {
        for threats in 0..=max_threats.min(ANY_NUMBER as u32 - 1) as i16 {
            let truncations_before = self.truncations;
            match self.attack(threats)? {
                Some(first) => return Ok(Deepened::Won(Win { first, effort: threats })),
                None if self.truncations == truncations_before => return Ok(Deepened::Failed),
                None if self.moves_made >= max_moves => break,
                None => {}
            }
        }
        Ok(Deepened::Unfinished)
    }

    /// A move that wins with at most `threats` threats before a closing VCF.
    fn attack(&mut self, threats: i16) -> Result<Option<Point>, Halted> {
        enter!(self.board.simd, self.find_attack(threats))
    }

    #[inline(always)]
    fn find_attack(&mut self, threats: i16) -> Result<Option<Point>, Halted> {
        let attacker = self.attacker;
        if self.board.count(attacker, Threat::Five) > 0 {
            return Ok(self.board.points(attacker, Threat::Five).iter().next());
        }
        if let Some(blocks) = self.blocks() {
            return self.first_to_win(&blocks, threats);
        }

        // A TT entry holds the most threats that are known to fail, and the fewest known to win.
        let key = Key::single(self.board.position.key() ^ SALT);
        match self.table.probe(key) {
            Some(entry) if entry.upper <= threats => return Ok(Some(Point::from_index(entry.best.into()))),
            Some(entry) if entry.lower >= threats => {
                self.truncations += u64::from(entry.lower != ANY_NUMBER);
                return Ok(None);
            }
            Some(_) => {}
            None => {
                if let Some(vcf) = self.board.quick_vcf(&mut self.meter)? {
                    return Ok(vcf.moves().next());
                }
            }
        }

        let truncations_before = self.truncations;
        let won = if threats == 0 {
            self.truncations += u64::from(self.board.count(attacker, Threat::OpenThree) > 0);
            None
        } else {
            let attacks = self.attacks()?;
            self.first_to_win(&attacks, threats - 1)?
        };
        let depth = threats.min(u8::MAX.into()) as u8;
        let entry = match won {
            Some(point) => Entry::new(-1, threats, point.index() as u16, u8::MAX),
            None => Entry::new(
                if self.truncations == truncations_before { ANY_NUMBER } else { threats },
                ANY_NUMBER,
                0,
                depth,
            ),
        };
        self.table.store(key, entry);
        Ok(won)
    }

    #[inline(always)]
    fn first_to_win(&mut self, attacks: &[Candidate], threats: i16) -> Result<Option<Point>, Halted> {
        for attack in attacks {
            if !self.search_after(attack.point, |solver| enter!(solver.board.simd, solver.holds(threats)))? {
                return Ok(Some(attack.point));
            }
        }
        Ok(None)
    }

    /// Whether the defender, who is to move, has a way to survive.
    #[inline(always)]
    fn holds(&mut self, threats: i16) -> Result<bool, Halted> {
        let Some(defences) = self.defences()? else { return Ok(true) };
        let truncations_before = self.truncations;
        for defence in defences {
            // Only the defence that holds decides whether that is final.
            self.truncations = truncations_before;
            if self.search_after(defence.point, |solver| solver.attack(threats))?.is_none() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
