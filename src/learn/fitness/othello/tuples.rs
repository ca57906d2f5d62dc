//! An n-tuple network's sums, for hundreds of moves at once.
//!
//! The moves are all played together on bit-sliced boards. The boards that result are summed 64 at a time, with one byte
//! for each: four squares give an index below 81, and a vector look-up gives a byte of the weight. In a longer tuple,
//! the squares before the last four choose among the look-ups of three or nine tables.

use super::candidates::Candidates;
use super::terms::{BUNDLE_PLACES, Bundle, INDEX_SQUARES, Terms, lay_out};
use crate::othello::playout::{GROUP, Planes, Sliced, deal};
use crate::othello::{Board, Tuples, cells};
use crate::simd::{Bank, Bytes, Lanes, LongTable, LookUp, Narrow, Paged, Shorts, Simd, Tier, dispatch};

/// For each square in turn, its [`cells`] and nine times those. Zeros follow.
type Digits<S> = Bank<<S as Narrow>::Bytes>;

const TIMES_NINE: [u8; 16] = [0, 9, 18, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];

/// Working space, which would take too long to clear at each move.
pub(super) struct SumScratch<S: Simd> {
    digits: [Digits<S>; 2],
    planes: Planes<S>,
    discs: Sliced<S>,
}

impl<S: Simd> SumScratch<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let nothing = [simd.splat(0); 64];
        SumScratch {
            digits: [Bank([simd.bytes(0); _]), Bank([simd.bytes(0); _])],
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
    pub fn sums(&self, boards: &[Board]) -> Vec<i64> {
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
                candidates.scores[index] = self.network.sum(candidates.child(simd, index).pass()).into();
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
            for lane in (0..lanes).step_by(2) {
                let mut sums = [[*base; GROUP]; 2];
                let sums = &mut sums[..(lanes - lane).min(2)];
                match simd.direct_look_up() {
                    Some(direct) => sum_lanes(simd, direct, terms, (planes, lane), digits, sums),
                    None => sum_lanes(simd, Paged(simd), terms, (planes, lane), digits, sums),
                }
                for (next, sums) in sums.iter().enumerate() {
                    let scores = candidates.scores[first + lane + next..].chunks_exact_mut(lanes);
                    for (score, &sum) in scores.zip(sums) {
                        score[0] = sum.into();
                    }
                }
            }
        }
    }
}

/// Adds the terms on the boards of one lane, or of two, to their `sums`, for the side that has just moved. Tuples of four are
/// bound by the work of finding each place's digits and table, so there two lanes share it.
#[inline(always)]
fn sum_lanes<S: Simd, L: LookUp<S>>(
    simd: S,
    method: L,
    terms: &[Terms],
    (planes, first_lane): (&Planes<S>, usize),
    digits: &mut [Digits<S>; 2],
    sums: &mut [[i32; GROUP]],
) {
    method.enter(
        #[inline(always)]
        move || {
            for (lane, digits) in (first_lane..first_lane + sums.len()).zip(&mut *digits) {
                for (square, multiples) in digits.0.as_chunks_mut::<2>().0[..64].iter_mut().enumerate() {
                    let [waiting, moved] = planes.discs(square, lane);
                    let cells = cells(simd, [moved, waiting]);
                    *multiples = [cells, cells.look_up(&TIMES_NINE)];
                }
            }
            for terms in terms {
                match (terms.length, sums.len()) {
                    (4, 2) => add_terms::<S, L, 4, 2>(simd, method, digits, terms, sums),
                    (length, lanes) => {
                        for lane in 0..lanes {
                            let (digits, sums) = (&digits[lane..], &mut sums[lane..]);
                            match length {
                                1 => add_terms::<S, L, 1, 1>(simd, method, digits, terms, sums),
                                2 => add_terms::<S, L, 2, 1>(simd, method, digits, terms, sums),
                                3 => add_terms::<S, L, 3, 1>(simd, method, digits, terms, sums),
                                4 => add_terms::<S, L, 4, 1>(simd, method, digits, terms, sums),
                                5 => add_terms::<S, L, 5, 1>(simd, method, digits, terms, sums),
                                _ => add_terms::<S, L, 6, 1>(simd, method, digits, terms, sums),
                            }
                        }
                    }
                }
            }
        },
    );
}

#[inline(always)]
fn add_terms<S: Simd, L: LookUp<S>, const LENGTH: usize, const LANES: usize>(
    simd: S,
    method: L,
    digits: &[Digits<S>],
    terms: &Terms,
    sums: &mut [[i32; GROUP]],
) {
    let digits = &digits[..LANES];
    let table_count = 3usize.pow(LENGTH.saturating_sub(INDEX_SQUARES) as u32);
    let mut partials = [simd.shorts(terms.padding.wrapping_neg()); LANES];
    for bundle in &terms.bundles {
        let tables = &terms.tables[bundle.first_table..][..table_count];
        for place in 0..BUNDLE_PLACES {
            for lane in 0..LANES {
                let byte = byte_at::<S, L, LENGTH>(simd, method, &digits[lane], tables, (bundle, place));
                partials[lane] = partials[lane] + byte.pair(simd.bytes(0));
            }
        }
    }
    for (sums, partials) in sums.iter_mut().zip(partials) {
        for (sum, partial) in sums.iter_mut().zip(partials.to_array()) {
            *sum = sum.wrapping_add(i32::from(partial) << (8 * terms.byte));
        }
    }
}

/// The byte of `tables` for the cells of one place.
#[inline(always)]
fn byte_at<S: Simd, L: LookUp<S>, const LENGTH: usize>(
    simd: S,
    method: L,
    digits: &Digits<S>,
    tables: &[LongTable],
    (bundle, place): (&Bundle, usize),
) -> S::Bytes {
    // The index 27a + 9b + 3c + d is 3(9a + c) + (9b + d), so two multiples of each cell are enough.
    let slots = bundle.indices[place];
    let mut halves = [simd.bytes(0); 2];
    for number in INDEX_SQUARES.saturating_sub(LENGTH)..INDEX_SQUARES {
        halves[number % 2] = halves[number % 2] + digits.load(slots, number);
    }
    let [tripled, rest] = halves;
    let index = tripled + tripled + (tripled + rest);

    let choosers = LENGTH.saturating_sub(INDEX_SQUARES);
    let mut bytes = [index; 9];
    for (byte, table) in bytes.iter_mut().zip(tables) {
        *byte = method.look_up(index, table, 3usize.pow((LENGTH - choosers) as u32));
    }
    for position in (0..choosers).rev() {
        let cell = digits.load(bundle.choosers[place], INDEX_SQUARES - choosers + position);
        let [is_theirs, is_mine] = [cell.equals(simd.bytes(0)), cell.equals(simd.bytes(2))];
        for number in 0..3usize.pow(position as u32) {
            let [theirs, empty, mine] = [bytes[3 * number], bytes[3 * number + 1], bytes[3 * number + 2]];
            bytes[number] = empty ^ ((theirs ^ empty) & is_theirs) ^ ((mine ^ empty) & is_mine);
        }
    }
    bytes[0]
}
