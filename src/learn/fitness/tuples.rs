//! An n-tuple network's choices on a [`Group`].
//!
//! Every move of every board is listed, and they are all played at once on bit-sliced boards. The
//! boards that result are summed 64 at a time, with a byte shuffle as each table look-up.
//!
//! A shuffle holds 16 bytes. So a table is split into its weights' low and high bytes, and each of
//! those into pages of 16. A shuffle gives 0 for an index below its page and wraps one above it, so
//! each page is kept as its difference from the last, and a look-up is the sum of them all.

use super::group::{Group, Scratch};
use crate::othello::playout::{GROUP, Planes, transpose};
use crate::othello::{Bitboard, Board, Square, Tuple, TupleShape, Tuples, cells};
use crate::simd::{Bytes, Lanes, Shorts, Simd, enter};

/// The longest tuple whose indices stay below 128.
const LONGEST: usize = 4;
/// How many bytes a 16-bit lane can add up.
const MOST_TERMS: usize = 257;

/// Each square's [`cells`], and three times those.
type CellLanes<S> = [[<S as crate::simd::Narrow>::Bytes; 64]; 2];

/// For each byte that the weights need, the pages of every table. Weights count from their table's
/// lowest, which changes no choice.
type Pages = Vec<Vec<[u8; 16]>>;

/// `None` if a tuple is too long.
fn pages(tuples: &Tuples) -> Option<Pages> {
    if tuples.shapes().iter().any(|shape| shape.length > LONGEST) {
        return None;
    }
    let mut digits = vec![Vec::new(); 2];
    for shape in tuples.shapes() {
        let table = tuples.table(shape);
        let lowest = table.iter().copied().min().unwrap_or(0);
        let mut last = [[0; 16]; 2];
        for page in table.chunks(16) {
            for (digit, last) in last.iter_mut().enumerate() {
                let mut changes = [0; 16];
                for (i, weight) in page.iter().enumerate() {
                    let byte = weight.abs_diff(lowest).to_le_bytes()[digit];
                    changes[i] = byte ^ std::mem::replace(&mut last[i], byte);
                }
                digits[digit].push(changes);
            }
        }
    }
    if digits[1].iter().all(|page| *page == [0; 16]) {
        digits.pop();
    }
    Some(digits)
}

/// A move on one of a group's boards.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    board: u8,
    square: Square,
    sum: i32,
}

impl Candidate {
    pub const NONE: Candidate = Candidate { board: 0, square: Square::from_low_bits(0), sum: 0 };

    #[inline(always)]
    fn board(&self) -> usize {
        usize::from(self.board) % GROUP
    }
}

pub(super) struct TupleSums<'a> {
    tuples: &'a Tuples,
    /// `None` if a tuple is too long for shuffles. The boards are then summed one by one.
    pages: Option<Pages>,
}

impl<'a> TupleSums<'a> {
    pub fn new(tuples: &'a Tuples) -> TupleSums<'a> {
        TupleSums { tuples, pages: pages(tuples) }
    }

    /// Leaves each board those of its choices after which its sum is highest.
    #[inline(always)]
    pub fn keep_best<S: Simd>(&self, group: &mut Group<S>, scratch: &mut Scratch<S>) {
        let mut count = 0;
        for square in group.open {
            for board in Bitboard(std::mem::take(group.choosers(square.index()))) {
                scratch.candidates[count] = Candidate { board: board.index() as u8, square, sum: 0 };
                count += 1;
            }
        }
        let candidates = &mut scratch.candidates[..count];
        let boards = boards(group);
        for candidates in candidates.chunks_mut(GROUP * S::Wide::COUNT) {
            self.sum_after(group.simd, &boards, candidates, &mut scratch.bytes);
        }

        let mut best = [i32::MIN; GROUP];
        for candidate in &*candidates {
            best[candidate.board()] = best[candidate.board()].max(candidate.sum);
        }
        for candidate in &*candidates {
            let is_best = candidate.sum == best[candidate.board()];
            *group.choosers(candidate.square.index()) |= u64::from(is_best) << candidate.board();
        }
    }

    /// Gives its sum to each of up to 64 candidates a lane.
    #[inline(always)]
    fn sum_after<S: Simd>(
        &self,
        simd: S,
        boards: &[Board; GROUP],
        candidates: &mut [Candidate],
        spread: &mut CellLanes<S>,
    ) {
        let Some(digits) = &self.pages else {
            for candidate in candidates {
                candidate.sum =
                    self.tuples.sum(boards[candidate.board()].play_on(simd, candidate.square).pass());
            }
            return;
        };
        let mut mover = [simd.splat(0); 64];
        let mut opponent = [simd.splat(0); 64];
        let mut placed = [simd.splat(0); 64];
        for (lane, candidates) in (0..S::Wide::COUNT).zip(candidates.chunks(GROUP)) {
            for (row, candidate) in (0..GROUP).zip(candidates) {
                mover[row].words_mut()[lane] = boards[candidate.board()].mover;
                opponent[row].words_mut()[lane] = boards[candidate.board()].opponent;
                placed[candidate.square.index()].words_mut()[lane] |= 1 << row;
            }
        }
        transpose(simd, &mut mover);
        transpose(simd, &mut opponent);
        let planes = &mut Planes::from_sliced(simd, mover, opponent);
        planes.play(&placed);
        for (lane, candidates) in candidates.chunks_mut(GROUP).enumerate() {
            let (planes, spread) = (&*planes, &mut *spread);
            let sums = enter!(simd, self.sum_lane(simd, digits, planes, lane, spread));
            for (candidate, &sum) in candidates.iter_mut().zip(&sums) {
                candidate.sum = sum;
            }
        }
    }

    /// The sums of one lane's boards for the side that has just moved, less a constant.
    #[inline(always)]
    fn sum_lane<S: Simd>(
        &self,
        simd: S,
        digits: &Pages,
        planes: &Planes<S>,
        lane: usize,
        board: &mut CellLanes<S>,
    ) -> [i32; GROUP] {
        let [once, thrice] = board;
        for square in 0..64 {
            let [waiting, moved] = planes.discs(square, lane);
            once[square] = cells(simd, [moved, waiting]);
            thrice[square] = once[square] + once[square] + once[square];
        }
        let mut sums = [0; GROUP];
        for (digit, pages) in digits.iter().enumerate() {
            let mut pages = &pages[..];
            let mut partial = simd.shorts(0);
            let mut terms = 0;
            for TupleShape { length, squares, .. } in self.tuples.shapes() {
                let copies;
                (partial, copies) = match length {
                    1 => add_copies::<S, 1, 1>(simd, partial, board, squares, &mut pages),
                    2 => add_copies::<S, 2, 1>(simd, partial, board, squares, &mut pages),
                    3 => add_copies::<S, 3, 2>(simd, partial, board, squares, &mut pages),
                    _ => add_copies::<S, 4, 6>(simd, partial, board, squares, &mut pages),
                };
                terms += copies;
                if terms + Tuple::MAX_COPIES > MOST_TERMS || pages.is_empty() {
                    for (sum, partial) in sums.iter_mut().zip(partial.to_array()) {
                        *sum += i32::from(partial) << (8 * digit);
                    }
                    partial = simd.shorts(0);
                    terms = 0;
                }
            }
        }
        sums
    }
}

/// Takes one table from `pages`, and adds each copy's weight to `sum`. Also says how many there were.
#[inline(always)]
fn add_copies<S: Simd, const LENGTH: usize, const PAGES: usize>(
    simd: S,
    mut sum: S::Shorts,
    [once, thrice]: &CellLanes<S>,
    squares: &[Square],
    pages: &mut &[[u8; 16]],
) -> (S::Shorts, usize) {
    let Some((&table, rest)) = pages.split_first_chunk::<PAGES>() else { return (sum, 0) };
    *pages = rest;
    let (copies, _) = squares.as_chunks::<LENGTH>();
    for copy in copies {
        let mut index = once[copy[0].index()];
        let mut weight = simd.bytes(0);
        for (place, square) in copy.iter().enumerate().skip(1) {
            let tripled = if place == 1 { thrice[copy[0].index()] } else { index + index + index };
            index = tripled + once[square.index()];
        }
        for page in &table {
            weight = weight ^ index.look_up(page);
            index = index - simd.bytes(16);
        }
        sum = sum + weight.pair(simd.bytes(0));
    }
    (sum, copies.len())
}

#[inline(always)]
fn boards<S: Simd>(group: &Group<S>) -> [Board; GROUP] {
    let mut rows = [group.simd.splat(0); 64];
    for (square, row) in rows.iter_mut().enumerate() {
        row.words_mut()[..2].copy_from_slice(&group.discs(square));
    }
    transpose(group.simd, &mut rows);
    rows.map(|row| Board { mover: row.words()[0], opponent: row.words()[1] })
}
