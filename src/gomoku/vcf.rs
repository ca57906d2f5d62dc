//! Victory by continuous fours.
//!
//! Every reply to a four is forced, so this search needs no evaluation and no patterns. It runs on the
//! bare lanes, where a four and its reply cost eight XORs and three looks at four lines.

use smallvec::SmallVec;

use super::board::Board;
use super::lines::{Lines, Star};
use super::pattern::Threat;
use super::point::{Point, PointSet};
use super::{Position, Rule};
use crate::game::{Color, Game};
use crate::search::{Entry, Halted, Key, Meter, TranspositionTable};
use crate::simd::{Backend, enter};

/// A quick search gives up after trying this many fours.
const QUICK_TRIES: u32 = 100;
/// Keeps the entries of the complete search apart from others in the table.
const SALT: u64 = 0x5a17_f045_0000_0001;

/// A win by fours: each four and its reply, up to a four that cannot be answered.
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
    /// All, to a length of `most_plies`. The table remembers the positions that have no win.
    Complete { table: &'a TranspositionTable, most_plies: u32, cuts: u64 },
}

struct Hunt<'a, 'b, S> {
    simd: S,
    position: &'a mut Position,
    meter: &'a mut Meter<'b>,
    scope: Scope<'a>,
    chain: Vcf,
}

impl<S: Backend> Board<'_, S> {
    /// A win by fours for the side to move, if a quick search finds one. Neither side may have a four.
    #[inline(always)]
    pub fn quick_vcf(&mut self, meter: &mut Meter) -> Result<Option<Vcf>, Halted> {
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
        let mut hunt =
            Hunt { simd: self.simd, position: &mut self.position, meter, scope, chain: Vcf::default() };
        for point in strongest.iter().chain(starts.iter()) {
            if hunt.wins_from(point, &starts, 0)? {
                return Ok(Some(hunt.chain));
            }
        }
        Ok(None)
    }

    /// A win by fours for the side to move, if there is any. It must not have a four already.
    /// A search that `most_plies` cuts short counts as halted.
    pub fn complete_vcf(
        &mut self,
        meter: &mut Meter,
        table: &TranspositionTable,
        most_plies: u32,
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
        let scope = Scope::Complete { table, most_plies, cuts: 0 };
        let mut hunt =
            Hunt { simd: self.simd, position: &mut self.position, meter, scope, chain: Vcf::default() };
        for point in starts {
            if hunt.wins_from(point, &fours, 0)? {
                return Ok(Some(hunt.chain));
            }
        }
        if matches!(hunt.scope, Scope::Complete { cuts: 0, .. }) { Ok(None) } else { Err(Halted) }
    }

    /// What the side to move faces if it passes: the other side's win by fours, if a quick search finds
    /// one. Neither side may have a four.
    #[inline(always)]
    pub fn vcf_threat(&mut self, meter: &mut Meter) -> Result<Option<VcfThreat>, Halted> {
        let defender = self.turn();
        self.position.give_turn_to(!defender);
        let chain = self.quick_vcf(meter);
        self.position.give_turn_to(defender);
        let Some(chain) = chain? else { return Ok(None) };
        Ok(Some(self.danger_of(&chain)))
    }

    fn danger_of(&mut self, chain: &Vcf) -> VcfThreat {
        enter!(self.simd, {
            let defender = self.turn();
            let mut defences = self.spoilers(chain.moves());
            // An open three can become an open four at either end, and both must be stopped.
            if chain.plies() == 3 && !self.position.rule().restricts(!defender) {
                for point in self.points(!defender, Threat::TwoFours).iter() {
                    defences &= self.spoilers([point].into_iter());
                }
            }
            defences |= self.points(defender, Threat::Four);
            VcfThreat { plies: chain.plies() + 1, defences }
        })
    }

    /// Every point on which a stone of the side to move could spoil the other side's chain: those of the
    /// chain and its fives, and those that would turn one of the forced replies into a four.
    #[inline(always)]
    fn spoilers(&mut self, chain: impl Iterator<Item = Point>) -> PointSet {
        let (simd, defender) = (self.simd, self.turn());
        let (mut stones, mut mover) = (self.position.stones.clone(), !defender);
        let (mut spoilers, mut rests_on_renju, mut fives) = (PointSet::default(), false, None);
        for point in chain {
            let before = Lines::through(simd, &stones, point);
            let windows = before.with_stone(mover).windows();
            let made = before.star(mover, windows.making(5));
            spoilers.insert(point);
            spoilers.extend(made);
            if mover == defender {
                spoilers.extend(before.star(mover, windows.making(4)));
            } else if stones.rule.restricts(mover) {
                rests_on_renju |= before.star(mover, before.windows().making_open(3)).at_center() > 1;
            }
            stones.toggle(mover, point);
            (mover, fives) = (!mover, Some(made));
        }
        // A stone far away can change whether a three is real, and so whether a point is forbidden.
        rests_on_renju |= stones.rule == Rule::Renju && !fives.is_some_and(Star::has_several);
        if rests_on_renju { self.position.stones.empties() } else { spoilers }
    }
}

/// The other side threatens to win by fours.
pub(super) struct VcfThreat {
    /// Any move outside `defences` loses within this many plies, counting itself.
    pub plies: i32,
    pub defences: PointSet,
}

impl<S: Backend> Hunt<'_, '_, S> {
    /// Whether the side to move wins by making a four on `point`, `ply` plies into the chain.
    /// For a complete search, `fours` must include every point on which it can make a four.
    #[inline(always)]
    fn wins_from(&mut self, point: Point, fours: &PointSet, ply: u32) -> Result<bool, Halted> {
        enter!(self.simd, self.try_four(point, fours, ply))
    }

    #[inline(always)]
    fn try_four(&mut self, point: Point, fours: &PointSet, ply: u32) -> Result<bool, Halted> {
        let (simd, attacker) = (self.simd, self.position.turn());
        let lines = Lines::through(simd, &self.position.stones, point).with_stone(attacker);
        let mut fives = lines.star(attacker, lines.windows().making(5));
        let unstoppable = fives.has_several();
        let Some(reply) = fives.next() else { return Ok(false) };
        if !self.scope.allows_try(ply) || self.position.stones.forbids(simd, attacker, point) {
            return Ok(false);
        }

        self.meter.visit()?;
        self.position.place(point);
        let mut wins = Ok(true);
        if !unstoppable && !self.position.stones.forbids(simd, !attacker, reply) {
            self.meter.count(1);
            self.position.place(reply);
            wins = self.goes_on(attacker, point, reply, fours, ply + 2);
            self.position.undo_unchecked(reply);
            if wins == Ok(true) {
                self.chain.backwards.push(reply);
            }
        }
        self.position.undo_unchecked(point);
        if wins == Ok(true) {
            self.chain.backwards.push(point);
        }
        wins
    }

    /// Whether the attacker wins, now that its `four` has had its `reply`.
    #[inline(always)]
    fn goes_on(
        &mut self,
        attacker: Color,
        four: Point,
        reply: Point,
        fours: &PointSet,
        ply: u32,
    ) -> Result<bool, Halted> {
        let lines = Lines::through(self.simd, &self.position.stones, four);
        let windows = lines.windows();
        let fresh = lines.star(attacker, windows.making(4));
        if fresh.is_empty() && matches!(self.scope, Scope::Quick { .. }) {
            return Ok(false);
        }
        // If the reply made a four of its own, the next four must also block it.
        let reply_lines = Lines::through(self.simd, &self.position.stones, reply);
        let counter = reply_lines.star(!attacker, reply_lines.windows().making(5));
        if counter.has_several() {
            return Ok(false);
        }
        let open_fours = lines.star(attacker, windows.making_open(4));
        let (first, then) = if counter.is_empty() { (open_fours, Some(fresh)) } else { (counter, None) };

        let Scope::Complete { table, cuts: cuts_before, .. } = self.scope else {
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
        let older = *fours - [four, reply].into_iter().chain(fresh).collect();
        let mut fours = older;
        fours.extend(fresh);
        for point in first.chain(then.into_iter().flat_map(|fresh| fresh.chain(older.iter()))) {
            if self.wins_from(point, &fours, ply)? {
                return Ok(true);
            }
        }
        if matches!(self.scope, Scope::Complete { cuts, .. } if cuts == cuts_before) {
            table.store(key, Entry::new(0, 0, 0, fours.len().min(255) as u8));
        }
        Ok(false)
    }
}

impl Scope<'_> {
    /// Whether one more four may be tried, `ply` plies into the chain.
    #[inline(always)]
    fn allows_try(&mut self, ply: u32) -> bool {
        match self {
            Scope::Quick { tries_left } => {
                *tries_left = tries_left.saturating_sub(1);
                *tries_left > 0
            }
            Scope::Complete { most_plies, cuts, .. } => {
                *cuts += u64::from(ply + 3 > *most_plies);
                ply + 3 <= *most_plies
            }
        }
    }
}
