//! Victory by continuous fours (VCF): a win in which each of the attacker's moves makes a four.
//!
//! Every reply to a four is forced, so this search needs no evaluation and no patterns. It runs on the bitboards
//! alone, without updating the network. A four and its reply cost eight XORs and three scans of four lines.

use smallvec::SmallVec;

use super::board::Board;
use super::lines::{Lines, Star};
use super::pattern::Threat;
use super::point::{Point, PointSet};
use super::{Position, Rule};
use crate::game::{Color, Game};
use crate::search::counters::{self, Routine};
use crate::search::{Entry, Halted, Key, Meter, TranspositionTable};
use crate::simd::{Backend, enter};

/// A quick search gives up after trying this many fours.
const QUICK_TRIES: u32 = 100;
/// Keeps the entries of the complete search apart from others in the transposition table (TT).
const SALT: u64 = 0x5a17_f045_0000_0001;

/// A VCF: each four and its reply, up to a four that cannot be answered.
#[derive(Clone, Debug, Default)]
pub(super) struct Vcf {
    /// The last move first.
    backwards: SmallVec<[Point; 28]>,
}

impl Vcf {
    pub fn moves(&self) -> impl Iterator<Item = Point> {
        self.backwards.iter().rev().copied()
    }

    /// The plies up to and including the five.
    pub fn plies(&self) -> i32 {
        self.backwards.len() as i32 + 2
    }
}

/// Which fours are tried.
enum Scope<'a> {
    /// Only those that use the stone before them. This finds nearly every win, in few tries.
    Quick { tries_left: u32 },
    /// All. The TT stores the positions that have no win. `truncations` counts the lines that were cut short.
    Complete { table: &'a TranspositionTable, truncations: u64 },
}

/// A depth-first search for a VCF.
struct VcfSearch<'a, 'b, S> {
    simd: S,
    position: &'a mut Position,
    meter: &'a mut Meter<'b>,
    scope: Scope<'a>,
    /// The most plies up to and including the five.
    max_plies: u32,
    vcf: Vcf,
}

impl<S: Backend> Board<'_, S> {
    /// A VCF for the side to move, if a quick search finds one. Neither side may have a four.
    #[inline(always)]
    pub fn quick_vcf(&mut self, meter: &mut Meter) -> Result<Option<Vcf>, Halted> {
        self.quick_vcf_within(meter, u32::MAX)
    }

    /// The shortest VCF that a quick search finds.
    pub fn shortest_quick_vcf(&mut self, meter: &mut Meter) -> Result<Option<Vcf>, Halted> {
        enter!(self.simd, {
            let mut shortest = None;
            let mut max_plies = u32::MAX;
            while let Some(vcf) = self.quick_vcf_within(meter, max_plies)? {
                max_plies = vcf.plies() as u32 - 2;
                shortest = Some(vcf);
            }
            Ok(shortest)
        })
    }

    /// [`quick_vcf`](Self::quick_vcf), for one of at most `max_plies`.
    #[inline(always)]
    pub fn quick_vcf_within(&mut self, meter: &mut Meter, max_plies: u32) -> Result<Option<Vcf>, Halted> {
        let attacker = self.turn();
        // A lone four leads nowhere, unless the reply to it is forbidden.
        let least =
            if self.position.rule().restricts(!attacker) { Threat::Four } else { Threat::FourAndMore };
        let mut starts = self.points(attacker, least);
        if starts.is_empty() {
            return Ok(None);
        }
        let mut strongest = PointSet::default();
        if self.count(attacker, Threat::FourThree) > 0 {
            let open = self.count(attacker, Threat::TwoFours) > 0;
            strongest = self.points(attacker, if open { Threat::TwoFours } else { Threat::FourThree });
            starts = starts - strongest;
        }
        let scope = Scope::Quick { tries_left: QUICK_TRIES };
        let mut search = VcfSearch {
            simd: self.simd,
            position: &mut self.position,
            meter,
            scope,
            max_plies,
            vcf: Vcf::default(),
        };
        for point in strongest.iter().chain(starts.iter()) {
            if search.wins_from(point, &starts, 0)? {
                return Ok(Some(search.vcf));
            }
        }
        Ok(None)
    }

    /// A VCF for the side to move, if there is any. It must not have a four already.
    /// A search that `max_plies` cuts short counts as halted.
    pub fn complete_vcf(
        &mut self,
        meter: &mut Meter,
        table: &TranspositionTable,
        max_plies: u32,
    ) -> Result<Option<Vcf>, Halted> {
        let attacker = self.turn();
        let fours = self.points(attacker, Threat::Four);
        let mut starts: Vec<Point> = match self.count(!attacker, Threat::Five) {
            0 => fours.iter().collect(),
            1 => self.points(!attacker, Threat::Five).iter().collect(),
            _ => Vec::new(),
        };
        let strengths = [Threat::TwoFours, Threat::FourThree, Threat::FourAndMore];
        starts.sort_by_key(|&point| strengths.map(|threat| !self.makes(attacker, point, threat)));
        let scope = Scope::Complete { table, truncations: 0 };
        let mut search = VcfSearch {
            simd: self.simd,
            position: &mut self.position,
            meter,
            scope,
            max_plies,
            vcf: Vcf::default(),
        };
        for point in starts {
            if search.wins_from(point, &fours, 0)? {
                return Ok(Some(search.vcf));
            }
        }
        match search.scope {
            Scope::Complete { truncations: 0, .. } => Ok(None),
            _ => Err(Halted),
        }
    }

    /// What the side to move faces if it passes: the opponent's VCF, if a quick search finds
    /// one. Neither side may have a four.
    #[inline(always)]
    pub fn vcf_threat(&mut self, meter: &mut Meter) -> Result<Option<VcfThreat>, Halted> {
        self.threat_by(
            #[inline(always)]
            |board| board.quick_vcf(meter),
        )
    }

    /// [`vcf_threat`](Self::vcf_threat), by any `search` for a VCF.
    #[inline(always)]
    pub fn threat_by(
        &mut self,
        search: impl FnOnce(&mut Self) -> Result<Option<Vcf>, Halted>,
    ) -> Result<Option<VcfThreat>, Halted> {
        let defender = self.turn();
        self.position.give_turn_to(!defender);
        let vcf = search(self);
        self.position.give_turn_to(defender);
        let Some(vcf) = vcf? else { return Ok(None) };
        Ok(Some(self.threat_of(&vcf)))
    }

    fn threat_of(&mut self, vcf: &Vcf) -> VcfThreat {
        enter!(self.simd, {
            let defender = self.turn();
            let mut defences = self.spoilers(vcf.moves());
            // An open three can become an open four at either end, and both must be stopped.
            if vcf.plies() == 3 && !self.position.rule().restricts(!defender) {
                for point in self.points(!defender, Threat::TwoFours).iter() {
                    defences &= self.spoilers([point].into_iter());
                }
            }
            defences |= self.points(defender, Threat::Four);
            VcfThreat { plies: vcf.plies() + 1, defences }
        })
    }

    /// Every point on which a stone of the side to move could spoil the other side's VCF: its moves
    /// and its fives, and those that would turn one of the forced replies into a four.
    #[inline(always)]
    fn spoilers(&mut self, vcf: impl Iterator<Item = Point>) -> PointSet {
        let simd = self.simd;
        let defender = self.turn();
        let mut stones = self.position.stones.clone();
        let mut mover = !defender;
        let mut spoilers = PointSet::default();
        let mut depends_on_forbidden = false;
        let mut last_fives = None;
        for point in vcf {
            let before = Lines::through(simd, &stones, point);
            let windows = before.with_stone(mover).windows();
            let made = before.star(mover, windows.making(5));
            spoilers.insert(point);
            spoilers.extend(made);
            if mover == defender {
                spoilers.extend(before.star(mover, windows.making(4)));
            } else if stones.rule.restricts(mover) {
                depends_on_forbidden |= before.star(mover, before.windows().making_open(3)).at_center() > 1;
            }
            stones.toggle(mover, point);
            mover = !mover;
            last_fives = Some(made);
        }
        // A stone far away can change whether a three is real, and so whether a point is forbidden.
        depends_on_forbidden |= stones.rule == Rule::Renju && !last_fives.is_some_and(Star::has_several);
        if depends_on_forbidden { self.position.stones.empties() } else { spoilers }
    }
}

/// The opponent threatens a VCF.
pub(super) struct VcfThreat {
    /// Any move outside `defences` loses within this many plies, counting itself.
    pub plies: i32,
    pub defences: PointSet,
}

impl<S: Backend> VcfSearch<'_, '_, S> {
    /// Whether the side to move wins by making a four on `point`, `ply` plies into the VCF.
    /// For a complete search, `fours` must include every point on which it can make a four.
    #[inline(always)]
    fn wins_from(&mut self, point: Point, fours: &PointSet, ply: u32) -> Result<bool, Halted> {
        enter!(self.simd, self.try_four(point, fours, ply))
    }

    #[inline(always)]
    fn try_four(&mut self, point: Point, fours: &PointSet, ply: u32) -> Result<bool, Halted> {
        let _node = counters::enter_node(Routine::Vcf, ply);
        let simd = self.simd;
        let attacker = self.position.turn();
        let lines = Lines::through(simd, &self.position.stones, point).with_stone(attacker);
        let mut fives = lines.star(attacker, lines.windows().making(5));
        let unstoppable = fives.has_several();
        let Some(reply) = fives.next() else { return Ok(false) };
        // The four, its reply and the five take three plies.
        if !self.scope.allows_try(ply + 3 <= self.max_plies)
            || self.position.stones.forbids(simd, attacker, point)
        {
            return Ok(false);
        }

        self.meter.visit()?;
        self.position.place(point);
        let mut wins = Ok(true);
        if !unstoppable && !self.position.stones.forbids(simd, !attacker, reply) {
            self.meter.count(1);
            self.position.place(reply);
            wins = self.wins_after_reply(attacker, point, reply, fours, ply + 2);
            self.position.undo_unchecked(reply);
            if wins == Ok(true) {
                self.vcf.backwards.push(reply);
            }
        }
        self.position.undo_unchecked(point);
        if wins == Ok(true) {
            self.vcf.backwards.push(point);
        }
        wins
    }

    /// Whether the attacker wins, now that its `four` has had its `reply`.
    #[inline(always)]
    fn wins_after_reply(
        &mut self,
        attacker: Color,
        four: Point,
        reply: Point,
        fours: &PointSet,
        ply: u32,
    ) -> Result<bool, Halted> {
        let lines = Lines::through(self.simd, &self.position.stones, four);
        let windows = lines.windows();
        let new_fours = lines.star(attacker, windows.making(4));
        if new_fours.is_empty() && matches!(self.scope, Scope::Quick { .. }) {
            return Ok(false);
        }
        // If the reply made a four of its own, the next four must also block it.
        let reply_lines = Lines::through(self.simd, &self.position.stones, reply);
        let forced_block = reply_lines.star(!attacker, reply_lines.windows().making(5));
        if forced_block.has_several() {
            return Ok(false);
        }
        let open_fours = lines.star(attacker, windows.making_open(4));
        // Open fours are tried first. A forced block is the only move.
        let (first, then) =
            if forced_block.is_empty() { (open_fours, Some(new_fours)) } else { (forced_block, None) };

        let Scope::Complete { table, truncations: truncations_before } = self.scope else {
            for point in first.chain(then.into_iter().flatten()) {
                if self.wins_from(point, fours, ply)? {
                    return Ok(true);
                }
            }
            return Ok(false);
        };

        let key = Key::single(self.position.key() ^ SALT);
        if table.probe(key).is_some() {
            return Ok(false);
        }
        let old_fours = *fours - [four, reply].into_iter().chain(new_fours).collect();
        let mut fours = old_fours;
        fours.extend(new_fours);
        for point in first.chain(then.into_iter().flat_map(|new_fours| new_fours.chain(old_fours.iter()))) {
            if self.wins_from(point, &fours, ply)? {
                return Ok(true);
            }
        }
        if matches!(self.scope, Scope::Complete { truncations, .. } if truncations == truncations_before) {
            // Only a failure that no limit caused is final.
            table.store(key, Entry::new(0, 0, 0, fours.len().min(255) as u8));
        }
        Ok(false)
    }
}

impl Scope<'_> {
    /// Whether one more four may be tried. `fits` says whether it could win within the plies that are left.
    #[inline(always)]
    fn allows_try(&mut self, fits: bool) -> bool {
        match self {
            Scope::Quick { tries_left } => {
                *tries_left = tries_left.saturating_sub(fits.into());
                fits && *tries_left > 0
            }
            Scope::Complete { truncations, .. } => {
                *truncations += u64::from(!fits);
                fits
            }
        }
    }
}
