//! The rules of Othello on bit-sliced boards.

use std::mem::swap;

use super::GROUP;
use super::choice::choose;
use crate::game::Rng;
use crate::simd::{Lanes, MAX_LANES, Simd, enter};

/// One plane for each square.
pub(crate) type Sliced<S> = [<S as crate::simd::Backend>::Wide; 64];

pub(crate) struct Planes<S: Simd> {
    simd: S,
    mover: Sliced<S>,
    opponent: Sliced<S>,
    empty: Sliced<S>,
}

/// Evaluates `$visit` for each line of three squares or more, given as the array of its squares.
/// Each length is a type of its own, so the loops along a line are unrolled.
macro_rules! for_each_line {
    (|$line:ident| $visit:expr) => {
        for row in 0..8 {
            let $line = line::<8>(8 * row, 1);
            $visit;
        }
        for column in 0..8 {
            let $line = line::<8>(column, 8);
            $visit;
        }
        for_each_line!(@lines $line, $visit, 8, 9, [0]);
        for_each_line!(@lines $line, $visit, 8, 7, [7]);
        for_each_line!(@short_diagonals $line, $visit, 7 6 5 4 3);
    };
    (@short_diagonals $line:ident, $visit:expr, $($length:literal)*) => {$(
        for_each_line!(@lines $line, $visit, $length, 9, [8 - $length, 8 * (8 - $length)]);
        for_each_line!(@lines $line, $visit, $length, 7, [$length - 1, 8 * (8 - $length) + 7]);
    )*};
    (@lines $line:ident, $visit:expr, $length:literal, $step:literal, [$($first:expr),*]) => {$(
        let $line = const { line::<$length>($first, $step) };
        $visit;
    )*};
}

#[inline(always)]
const fn line<const LENGTH: usize>(first: usize, step: usize) -> [usize; LENGTH] {
    let mut squares = [0; LENGTH];
    let mut i = 0;
    while i < LENGTH {
        squares[i] = first + i * step;
        i += 1;
    }
    squares
}

impl<S: Simd> Planes<S> {
    /// Takes up to 64 boards for each lane. The places left over hold empty boards.
    #[inline(always)]
    pub fn new(simd: S, movers: &[u64], opponents: &[u64]) -> Self {
        Self::from_sliced(simd, slice(simd, movers), slice(simd, opponents))
    }

    #[inline(always)]
    pub fn from_sliced(simd: S, mover: Sliced<S>, opponent: Sliced<S>) -> Self {
        let mut empty = mover;
        for square in 0..64 {
            empty[square] = simd.splat(!0).and_not(mover[square] | opponent[square]);
        }
        Self { simd, mover, opponent, empty }
    }

    /// Replaces the boards by some that are [dealt](deal) to so many `lanes`.
    #[inline(always)]
    pub fn deal(&mut self, movers: &[u64], opponents: &[u64], lanes: usize) {
        deal(self.simd, movers, lanes, &mut self.mover);
        deal(self.simd, opponents, lanes, &mut self.opponent);
        for square in 0..64 {
            self.empty[square] = self.simd.splat(!0).and_not(self.mover[square] | self.opponent[square]);
        }
    }

    /// The games of `lane` in which the mover holds `square`, and those in which the opponent does.
    #[inline(always)]
    pub fn discs(&self, square: usize, lane: usize) -> [u64; 2] {
        let lane = lane % S::Wide::COUNT;
        [self.mover[square].words()[lane], self.opponent[square].words()[lane]]
    }

    /// The mover's and the opponent's bitboards. Row `g` has game `g` of each lane.
    #[inline(always)]
    pub fn rows(&self) -> [Sliced<S>; 2] {
        let mut rows = [self.mover, self.opponent];
        for side in &mut rows {
            transpose(self.simd, side);
        }
        rows
    }

    #[inline(always)]
    pub fn write(&self, movers: &mut [u64], opponents: &mut [u64]) {
        unslice(self.simd, self.mover, movers);
        unslice(self.simd, self.opponent, opponents);
    }

    /// A game with no move passes, so the same side is to move in all of them, and is again at the end.
    #[inline(always)]
    pub fn play_to_end(&mut self, streams: &mut [Rng]) {
        while self.next_ply(streams) | self.next_ply(streams) {}
    }

    /// Out of line, since one copy of a ply is about all that the instruction cache holds.
    fn next_ply(&mut self, streams: &mut [Rng]) -> bool {
        enter!(self.simd, self.play_ply(streams))
    }

    /// Says whether any game had a move.
    #[inline(always)]
    fn play_ply(&mut self, streams: &mut [Rng]) -> bool {
        self.play_any(&mut self.legal_squares(), streams)
    }

    #[inline(always)]
    pub fn legal_squares(&self) -> Sliced<S> {
        let mut squares = [self.simd.splat(0); 64];
        for_each_line!(|line| self.mark_landings(line, &mut squares));
        for (square, &empty) in squares.iter_mut().zip(&self.empty) {
            *square = *square & empty;
        }
        squares
    }

    /// Each game plays one of its `squares` at random, or else passes. Says whether any game had one.
    #[inline(always)]
    pub fn play_any(&mut self, squares: &mut Sliced<S>, streams: &mut [Rng]) -> bool {
        if !choose(self.simd, squares, streams) {
            swap(&mut self.mover, &mut self.opponent);
            return false;
        }
        self.play(squares);
        true
    }

    /// Each game plays its one square of `squares`, or else passes.
    #[inline(always)]
    pub fn play(&mut self, squares: &Sliced<S>) {
        for_each_line!(|line| self.remove_flipped(line, squares));
        for (square, &placed) in squares.iter().enumerate() {
            // Whatever is neither empty nor still the opponent's belongs to the side that moved.
            let empty = self.empty[square] ^ placed;
            let kept = self.opponent[square];
            self.empty[square] = empty;
            self.mover[square] = kept;
            self.opponent[square] = self.simd.splat(!0).and_not(empty | kept);
        }
    }

    /// Takes all the mover's discs off the board in these `games`.
    #[inline(always)]
    pub fn remove_movers(&mut self, games: S::Wide) {
        for (mover, empty) in self.mover.iter_mut().zip(&mut self.empty) {
            *empty = *empty | *mover & games;
            *mover = mover.and_not(games);
        }
    }

    /// Marks each square that follows a run of the opponent's discs with one of the mover's behind it.
    #[inline(always)]
    fn mark_landings<const N: usize>(&self, line: [usize; N], landings: &mut Sliced<S>) {
        let (mut forward, mut backward) = (self.simd.splat(0), self.simd.splat(0));
        let mut marks = [self.simd.splat(0); N];
        for i in 1..N - 1 {
            let j = N - 1 - i;
            forward = self.opponent[line[i]] & (self.mover[line[i - 1]] | forward);
            backward = self.opponent[line[j]] & (self.mover[line[j + 1]] | backward);
            marks[i + 1] = marks[i + 1] | forward;
            marks[j - 1] = marks[j - 1] | backward;
        }
        for (square, mark) in line.into_iter().zip(marks) {
            landings[square] = landings[square] | mark;
        }
    }

    /// Takes from the opponent each run that has the placed disc at one end and the mover at the other.
    #[inline(always)]
    fn remove_flipped<const N: usize>(&mut self, line: [usize; N], placed: &Sliced<S>) {
        let none = self.simd.splat(0);
        let (mut from_placed, mut from_mover) = ([none; N], [none; N]);
        for i in 1..N - 1 {
            from_placed[i] = self.opponent[line[i]] & (placed[line[i - 1]] | from_placed[i - 1]);
            from_mover[i] = self.opponent[line[i]] & (self.mover[line[i - 1]] | from_mover[i - 1]);
        }
        let (mut to_mover, mut to_placed) = (none, none);
        for i in (1..N - 1).rev() {
            to_mover = from_placed[i] & (self.mover[line[i + 1]] | to_mover);
            to_placed = from_mover[i] & (placed[line[i + 1]] | to_placed);
            self.opponent[line[i]] = self.opponent[line[i]] ^ (to_mover | to_placed);
        }
    }
}

#[inline(always)]
pub(crate) fn slice<S: Simd>(simd: S, boards: &[u64]) -> Sliced<S> {
    let mut rows = [simd.splat(0); GROUP];
    for (game, row) in rows.iter_mut().enumerate() {
        let mut words = [0; MAX_LANES];
        for (lane, word) in words[..S::Wide::COUNT].iter_mut().enumerate() {
            *word = boards.get(lane * GROUP + game).copied().unwrap_or(0);
        }
        *row = simd.load(&words);
    }
    transpose(simd, &mut rows);
    rows
}

/// Like [`slice`], but faster: the boards go to the first so many `lanes` in turn, as cards are dealt. There must be a
/// register more of them than those lanes hold, and the other lanes get rubbish.
#[inline(always)]
pub(crate) fn deal<S: Simd>(simd: S, boards: &[u64], lanes: usize, planes: &mut Sliced<S>) {
    let lanes = lanes.min(MAX_LANES);
    for set in 0..8 {
        let mut eight = [simd.splat(0); 8];
        for (i, row) in eight.iter_mut().enumerate() {
            *row = simd.load(&boards[(set + 8 * i) * lanes..]);
        }
        swap_eight::<S, 8>(simd, eight, set, planes);
    }
    swap_blocks::<S, 1>(simd, planes);
}

#[inline(always)]
fn unslice<S: Simd>(simd: S, mut planes: Sliced<S>, boards: &mut [u64]) {
    transpose(simd, &mut planes);
    let mut rows = [[0; MAX_LANES]; GROUP];
    for (plane, row) in planes.into_iter().zip(&mut rows) {
        plane.store(row);
    }
    for (lane, group) in boards.chunks_mut(GROUP).enumerate() {
        for (board, row) in group.iter_mut().zip(&rows) {
            *board = row[lane];
        }
    }
}

/// Transposes the 64×64 bits in each lane, by swapping the off-diagonal blocks of every size.
#[inline(always)]
pub(crate) fn transpose<S: Simd>(simd: S, rows: &mut Sliced<S>) {
    swap_blocks::<S, 8>(simd, rows);
    swap_blocks::<S, 1>(simd, rows);
}

/// Swaps the blocks of four, two and one times `SIZE`. Those steps join only eight rows each, which stay in registers.
#[inline(always)]
fn swap_blocks<S: Simd, const SIZE: usize>(simd: S, rows: &mut Sliced<S>) {
    for set in 0..8 {
        let first = set * (8 / SIZE);
        let row = |i: usize| rows[first + i * SIZE];
        swap_eight::<S, SIZE>(
            simd,
            [row(0), row(1), row(2), row(3), row(4), row(5), row(6), row(7)],
            first,
            rows,
        );
    }
}

/// Does that for the `eight` rows that belong at `first` and then `SIZE` apart, and puts them there.
#[inline(always)]
fn swap_eight<S: Simd, const SIZE: usize>(
    simd: S,
    mut eight: [S::Wide; 8],
    first: usize,
    rows: &mut Sliced<S>,
) {
    swap_rows::<S, SIZE, 4>(simd, &mut eight);
    swap_rows::<S, SIZE, 2>(simd, &mut eight);
    swap_rows::<S, SIZE, 1>(simd, &mut eight);
    for i in 0..8 {
        rows[first + i * SIZE] = eight[i];
    }
}

#[inline(always)]
fn swap_rows<S: Simd, const SIZE: usize, const DISTANCE: usize>(simd: S, eight: &mut [S::Wide; 8]) {
    let left_columns = simd.splat(u64::MAX / ((1 << (SIZE * DISTANCE)) + 1));
    let shift = simd.splat((SIZE * DISTANCE) as u64);
    for pair in 0..4 {
        let upper = pair / DISTANCE * 2 * DISTANCE + pair % DISTANCE;
        let differing = ((eight[upper] >> shift) ^ eight[upper + DISTANCE]) & left_columns;
        eight[upper] = eight[upper] ^ (differing << shift);
        eight[upper + DISTANCE] = eight[upper + DISTANCE] ^ differing;
    }
}
