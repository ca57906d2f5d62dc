//! A list of the moves of up to 64 boards, each to be given a score.
//!
//! The boards are sorted by their number of moves. The list has every board's first move, then every second move, and so
//! on. The boards that have an nth move are then neighbours, so a register of them is handled at a time:
//!
//! ```text
//!     board     A  B  C  D
//!     first     0  1  2  3      the places of their moves in the list
//!     second    4  5  6
//!     third     7
//! ```

use bytemuck::cast_slice;

use crate::othello::playout::GROUP;
use crate::othello::{Bitboard, Board};
use crate::simd::{Lanes, Simd};

/// Lets a whole group of registers be loaded from any candidate.
const PADDING: usize = 128;
/// More than the moves of any board.
const RANKS: usize = 64;

/// Each public field has an item for each candidate, and then some padding.
pub(super) struct Candidates {
    pub count: usize,
    /// The board before the move.
    pub movers: Vec<u64>,
    pub opponents: Vec<u64>,
    /// The disc that is placed. A pass has none.
    pub discs: Vec<u64>,
    /// For the side that makes the move.
    pub scores: Vec<i64>,
    sorted: SortedBoards,
}

/// The boards that have a choice to make, from that with most moves down.
#[repr(C, align(64))]
struct SortedBoards {
    movers: [u64; GROUP],
    opponents: [u64; GROUP],
    choices: [u64; GROUP],
    /// Where each was before it was sorted.
    numbers: [u8; GROUP],
    count: usize,
    /// For each rank, the place in the list of the first board's move of that rank.
    rank_starts: [usize; RANKS],
}

impl Default for Candidates {
    fn default() -> Candidates {
        let sorted = SortedBoards {
            movers: [0; _],
            opponents: [0; _],
            choices: [0; _],
            numbers: [0; _],
            count: 0,
            rank_starts: [0; _],
        };
        let [movers, opponents, discs] = Default::default();
        Candidates { count: 0, movers, opponents, discs, scores: Vec::new(), sorted }
    }
}

impl SortedBoards {
    /// A counting sort, on sets of boards. Gives the number of moves in all.
    #[inline(always)]
    fn sort<const N: usize>(
        &mut self,
        simd: impl Simd,
        boards: &[Board; N],
        choices: &[Bitboard; N],
    ) -> usize {
        const { assert!(N <= GROUP) };
        let mut counts = [0; GROUP];
        for (count, &squares) in counts.iter_mut().zip(choices) {
            *count = open_choice(squares).count_ones() as u8;
        }
        // For each number of moves, the boards that have so many, and how many have more.
        let mut sets = [(0, 0); RANKS];
        let mut rest = !0u64;
        let mut listed = 0;
        for (rank, (set, start)) in sets.iter_mut().zip(&mut self.rank_starts).enumerate() {
            let with_more = simd.at_least(&counts, rank as u8 + 1);
            *set = (rest ^ with_more, with_more.count_ones());
            *start = listed;
            listed += with_more.count_ones() as usize;
            rest = with_more;
            if rest == 0 {
                break;
            }
        }
        self.count = sets[0].1 as usize;
        for (number, (board, &squares)) in boards.iter().zip(choices).enumerate() {
            let (equals, with_more) = sets[usize::from(counts[number]) % RANKS];
            let place = (with_more + (equals & ((1 << number) - 1)).count_ones()) as usize % GROUP;
            (self.movers[place], self.opponents[place]) = (board.mover, board.opponent);
            self.choices[place] = open_choice(squares);
            self.numbers[place] = number as u8;
        }
        self.choices[N..].fill(0);
        listed
    }

    /// Where each rank starts in which the board at `place` has a move. No later board has more.
    #[inline(always)]
    fn ranks_from(&self, place: usize) -> &[usize] {
        &self.rank_starts[..self.choices[place].count_ones() as usize]
    }
}

impl Candidates {
    /// Lists the `choices` of `boards`, except where there is only one.
    #[inline(always)]
    pub fn list<S: Simd, const N: usize>(&mut self, simd: S, boards: &[Board; N], choices: &[Bitboard; N]) {
        self.count = self.sorted.sort(simd, boards, choices);
        self.make_room(self.count);
        let length = self.scores.len();
        let (movers, opponents, discs) =
            (&mut self.movers[..length], &mut self.opponents[..length], &mut self.discs[..length]);
        let sorted = &self.sorted;
        // A register can overhang into the first places of the next ranks, so the first boards are written last.
        for register in (0..sorted.count.div_ceil(S::Wide::COUNT)).rev() {
            let first = register * S::Wide::COUNT;
            let (mover, opponent) =
                (simd.load(&sorted.movers[first..]), simd.load(&sorted.opponents[first..]));
            let mut rest = simd.load(&sorted.choices[first..]);
            for start in sorted.ranks_from(first) {
                let places = start + first..start + first + S::Wide::COUNT;
                mover.store(&mut movers[places.clone()]);
                opponent.store(&mut opponents[places.clone()]);
                take_lowest(simd, &mut rest).store(&mut discs[places]);
            }
        }
    }

    /// Lists a pass on each of `boards`, whose score is that of the board as it stands.
    #[inline(always)]
    pub fn list_passes(&mut self, boards: impl ExactSizeIterator<Item = Board>) {
        self.count = boards.len();
        self.make_room(self.count);
        for (index, board) in boards.enumerate() {
            (self.movers[index], self.opponents[index], self.discs[index]) = (board.mover, board.opponent, 0);
        }
    }

    #[inline(always)]
    fn make_room(&mut self, count: usize) {
        let length = count + PADDING;
        if self.scores.len() < length {
            for words in [&mut self.movers, &mut self.opponents, &mut self.discs] {
                words.resize(length, 0);
            }
            self.scores.resize(length, 0);
        }
    }

    /// The board after a candidate.
    #[inline(always)]
    pub fn child(&self, simd: impl Simd, index: usize) -> Board {
        let board = Board { mover: self.movers[index], opponent: self.opponents[index] };
        match Bitboard(self.discs[index]).iter().next() {
            Some(square) => board.play_on(simd, square),
            None => board.pass(),
        }
    }

    /// Leaves each listed board those of its `choices` that have its highest score.
    #[inline(always)]
    pub fn keep_highest<S: Simd>(&self, simd: S, choices: &mut [Bitboard]) {
        let sorted = &self.sorted;
        let scores: &[u64] = cast_slice(&self.scores);
        let mut kept = [0; GROUP];
        for first in (0..sorted.count).step_by(S::Wide::COUNT) {
            let mut rest = simd.load(&sorted.choices[first..]);
            let mut highest = simd.splat(i64::MIN.cast_unsigned());
            let mut best = simd.splat(0);
            for start in sorted.ranks_from(first) {
                let disc = take_lowest(simd, &mut rest);
                let score = simd.load(&scores[start + first..]);
                let is_better = simd.splat(!0).where_any(disc).where_greater(score, highest);
                best = best.and_not(is_better) | disc.and_not(disc.where_greater(highest, score));
                highest = highest.and_not(is_better) | score & is_better;
            }
            best.store(&mut kept[first..]);
        }
        for (&number, best) in sorted.numbers[..sorted.count].iter().zip(kept) {
            choices[usize::from(number)] = Bitboard(best);
        }
    }
}

/// Removes the lowest bit of each lane, and gives it.
#[inline(always)]
fn take_lowest<S: Simd>(simd: S, bits: &mut S::Wide) -> S::Wide {
    let lowest = bits.and_not(*bits + simd.splat(!0));
    *bits = *bits ^ lowest;
    lowest
}

/// `squares`, unless there is only one, and so nothing to score.
#[inline(always)]
fn open_choice(Bitboard(squares): Bitboard) -> u64 {
    if squares & squares.wrapping_sub(1) == 0 { 0 } else { squares }
}
