//! An n-tuple network's sums, for hundreds of moves at once.
//!
//! The moves are all played together on bit-sliced boards. The boards that result are summed 64 at a time, with one byte
//! for each: four squares give an index below 81, and a vector look-up gives a byte of the weight. In a longer tuple,
//! the squares before the last four choose among the look-ups of three or nine tables.

use super::candidates::Candidates;
use super::terms::{INDEX_SQUARES, Terms, lay_out};
use crate::othello::playout::{GROUP, Planes, Sliced, deal};
use crate::othello::{Board, Tuples, cells};
use crate::simd::{
    Bank, Bytes, Lanes, LongTable, LookUp, MAX_LANES, Narrow, Paged, Shorts, Simd, Slot, Tier, dispatch,
};

/// For each square in turn, its [`cells`] times 1, 3, 9 and 27.
type Digits<S> = Bank<<S as Narrow>::Bytes>;

/// Working space, which would take too long to clear at each move.
pub(super) struct SumScratch<S: Simd> {
    digits: Digits<S>,
    planes: Planes<S>,
    discs: Sliced<S>,
}

impl<S: Simd> SumScratch<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let nothing = [simd.splat(0); 64];
        SumScratch {
            digits: Bank([simd.bytes(0); _]),
            planes: Planes::from_sliced(simd, nothing, nothing),
            discs: nothing,
        }
    }
}

pub(in crate::learn) struct TupleSums<'a> {
    pub(super) network: &'a Tuples,
    /// With what is added to their sum. `None` if a tuple is too long, and then the boards are summed one by one.
    terms: Option<(Vec<Terms>, i32)>,
}

impl<'a> TupleSums<'a> {
    pub fn new(network: &'a Tuples) -> TupleSums<'a> {
        TupleSums { network, terms: lay_out(network) }
    }

    /// [`Tuples::sum`] of each board.
    pub fn sums(&self, boards: &[Board]) -> Vec<i32> {
        let mut candidates = Candidates::default();
        candidates.list_passes(boards.iter().copied());
        dispatch!(Tier::active(), |simd| self.score(simd, &mut candidates, &mut SumScratch::new(simd)));
        candidates.scores[..boards.len()].into()
    }

    /// Gives each candidate the sum of the board that it leaves.
    #[inline(always)]
    pub(super) fn score<S: Simd>(&self, simd: S, candidates: &mut Candidates, scratch: &mut SumScratch<S>) {
        let Some((terms, base)) = &self.terms else {
            for index in 0..candidates.count {
                candidates.scores[index] = self.network.sum(candidates.child(simd, index).pass());
            }
            return;
        };
        let SumScratch { digits, planes, discs } = scratch;
        for first in (0..candidates.count).step_by(GROUP * S::Wide::COUNT) {
            // The candidates are dealt out to as few lanes as hold them, so that each row is one load.
            let lanes = (candidates.count - first).div_ceil(GROUP).min(S::Wide::COUNT);
            planes.deal(&candidates.movers[first..], &candidates.opponents[first..], lanes);
            deal(simd, &candidates.discs[first..], lanes, discs);
            planes.play(discs);
            let mut sums = [[*base; GROUP]; MAX_LANES];
            for (lane, sums) in sums[..lanes].iter_mut().enumerate() {
                match simd.direct_look_up() {
                    Some(direct) => sum_lane(simd, direct, terms, (planes, lane), digits, sums),
                    None => sum_lane(simd, Paged(simd), terms, (planes, lane), digits, sums),
                }
            }
            // Each row writes all the lanes, and the next overwrites those that are not in use.
            let scores = &mut candidates.scores[first..];
            for row in 0..GROUP {
                for (score, sums) in scores[row * lanes..][..S::Wide::COUNT].iter_mut().zip(&sums) {
                    *score = sums[row];
                }
            }
        }
    }
}

/// Adds the terms on one lane's boards to their `sums`, for the side that has just moved.
#[inline(always)]
fn sum_lane<S: Simd, L: LookUp<S>>(
    simd: S,
    method: L,
    terms: &[Terms],
    (planes, lane): (&Planes<S>, usize),
    digits: &mut Digits<S>,
    sums: &mut [i32; GROUP],
) {
    method.enter(
        #[inline(always)]
        move || {
            for (square, multiples) in digits.0.as_chunks_mut::<INDEX_SQUARES>().0.iter_mut().enumerate() {
                let [waiting, moved] = planes.discs(square, lane);
                let mut digit = cells(simd, [moved, waiting]);
                for multiple in multiples {
                    *multiple = digit;
                    digit = digit + digit + digit;
                }
            }
            for terms in terms {
                let partial = match terms.length {
                    1 => sum_terms::<S, L, 1>(simd, method, digits, terms),
                    2 => sum_terms::<S, L, 2>(simd, method, digits, terms),
                    3 => sum_terms::<S, L, 3>(simd, method, digits, terms),
                    4 => sum_terms::<S, L, 4>(simd, method, digits, terms),
                    5 => sum_terms::<S, L, 5>(simd, method, digits, terms),
                    _ => sum_terms::<S, L, 6>(simd, method, digits, terms),
                };
                for (sum, partial) in sums.iter_mut().zip(partial.to_array()) {
                    *sum = sum.wrapping_add(i32::from(partial) << (8 * terms.byte));
                }
            }
        },
    );
}

#[inline(always)]
fn sum_terms<S: Simd, L: LookUp<S>, const LENGTH: usize>(
    simd: S,
    method: L,
    digits: &Digits<S>,
    terms: &Terms,
) -> S::Shorts {
    let choosers = LENGTH.saturating_sub(INDEX_SQUARES);
    let mut sum = simd.shorts(0);
    let (mut rest, _) = terms.digits.as_chunks::<LENGTH>();
    for (tables, &count) in terms.tables.chunks_exact(3usize.pow(choosers as u32)).zip(&terms.places) {
        // Most tuples have four or eight places, so the loop is unrolled by four.
        let (fours, others) = rest.split_off(..count).unwrap_or_default().as_chunks::<4>();
        for four in fours {
            let mut bytes = [simd.bytes(0); 4];
            for (byte, place) in bytes.iter_mut().zip(four) {
                *byte = byte_at(simd, method, digits, tables, place);
            }
            for byte in bytes {
                sum = sum + byte.pair(simd.bytes(0));
            }
        }
        for place in others {
            sum = sum + byte_at(simd, method, digits, tables, place).pair(simd.bytes(0));
        }
    }
    sum
}

/// The byte of `tables` for the cells of one place.
#[inline(always)]
fn byte_at<S: Simd, L: LookUp<S>, const LENGTH: usize>(
    simd: S,
    method: L,
    digits: &Digits<S>,
    tables: &[LongTable],
    place: &[Slot; LENGTH],
) -> S::Bytes {
    let choosers = LENGTH.saturating_sub(INDEX_SQUARES);
    let mut index = simd.bytes(0);
    for &digit in &place[choosers..] {
        index = index + digits.load(digit);
    }
    let mut bytes = [index; 9];
    for (byte, table) in bytes.iter_mut().zip(tables) {
        *byte = method.look_up(index, table, 3usize.pow((LENGTH - choosers) as u32));
    }
    for position in (0..choosers).rev() {
        let cell = digits.load(place[position]);
        let [is_theirs, is_mine] = [cell.equals(simd.bytes(0)), cell.equals(simd.bytes(2))];
        for number in 0..3usize.pow(position as u32) {
            let [theirs, empty, mine] = [bytes[3 * number], bytes[3 * number + 1], bytes[3 * number + 2]];
            bytes[number] = empty ^ ((theirs ^ empty) & is_theirs) ^ ((mine ^ empty) & is_mine);
        }
    }
    bytes[0]
}
