//! What the ordering network sees of a move. Each feature is an index, and one of each kind is active.

use std::ops::Range;

use crate::game::Symmetry;
use crate::othello::{Bitboard, Board, Square};

/// The move's square; whether its quadrant is odd; whether it has no empty neighbour; whether it is by an empty corner.
const SQUARE: Range<usize> = 0..64 * 8;
/// How many replies the opponent has, and how many of them are corners.
pub const MOBILITY: Range<usize> = after(SQUARE, 16 * 5);
/// Each side's potential mobility: the empty squares beside the other's discs.
const POTENTIAL_MOBILITY: Range<usize> = after(MOBILITY, 20 * 20);
const EMPTIES: Range<usize> = after(POTENTIAL_MOBILITY, 16);
const ALPHA: Range<usize> = after(EMPTIES, 32);
/// The mover's discs after the move, less those that it must end with to beat alpha.
pub const SPARE_DISCS: Range<usize> = after(ALPHA, 64);
/// By how much the evaluator expects the move to beat alpha, statically or after a shallow search.
pub const STATIC_LEAD: Range<usize> = after(SPARE_DISCS, 64);
pub const SEARCHED_LEAD: Range<usize> = after(STATIC_LEAD, 64);
/// The logarithm of [`Outlook::breadth`].
pub const BREADTH: Range<usize> = after(SEARCHED_LEAD, 48);
/// Stands in for a lead, and for a breadth, that has not been worked out.
const UNKNOWN: Range<usize> = after(BREADTH, 2);
/// The discs along each edge, and on the eight squares nearest each corner, as digits in base 3.
const EDGE: Range<usize> = after(UNKNOWN, 3usize.pow(8));
const CORNER: Range<usize> = after(EDGE, 3usize.pow(8));

pub const NEAR_END_FEATURES: usize = POTENTIAL_MOBILITY.end;
pub const FEATURES: usize = CORNER.end;

/// The active features of a move, for the linear model.
pub type NearEndFeatures = [usize; 3];
/// The active features of a move, for the network. The linear model's come first.
pub type MoveFeatures = [usize; 16];

const fn after(last: Range<usize>, length: usize) -> Range<usize> {
    last.end..last.end + length
}

/// The feature of this `kind` for `value`, or the nearest that it has.
#[inline(always)]
fn clamped(kind: Range<usize>, value: i32) -> usize {
    kind.start + value.clamp(0, (kind.end - kind.start) as i32 - 1) as usize
}

/// By how many hundredths of a disc the evaluator expects a move to beat alpha.
#[derive(Clone, Copy, Default)]
pub enum Lead {
    #[default]
    Unknown,
    Static(i32),
    Searched(i32),
}

/// What a search has found out about a move, where its subtree is large enough to repay that.
#[derive(Clone, Copy, Default)]
pub struct Outlook {
    pub lead: Lead,
    /// How wide the proof would be three plies on, if the mover played fastest-first.
    pub breadth: Option<u32>,
}

/// What the moves of one node have in common.
#[derive(Clone, Copy)]
pub struct Parent {
    empties: Bitboard,
    odd_quadrants: Bitboard,
    isolated: Bitboard,
    risky: Bitboard,
    alpha: i32,
}

impl Parent {
    /// `alpha` is in discs.
    #[inline(always)]
    pub fn new(board: Board, alpha: i32) -> Parent {
        Parent {
            empties: board.empties(),
            odd_quadrants: board.odd_quadrants(),
            isolated: !board.empties().neighbours(),
            risky: board.risky_squares(),
            alpha,
        }
    }

    /// For the move on `square`, which leads to `child` and leaves it `replies`.
    #[inline(always)]
    pub fn near_end_features(&self, square: Square, child: Board, replies: Bitboard) -> NearEndFeatures {
        let is_in = |squares: Bitboard| (squares.0 >> square.index() & 1) as usize;
        let count = |squares: Bitboard| squares.len() as usize;
        let beside = |discs: Bitboard| count(discs.grown() & child.empties()).min(19);
        [
            8 * square.index() + 4 * is_in(self.odd_quadrants) + 2 * is_in(self.isolated) + is_in(self.risky),
            MOBILITY.start + 5 * count(replies).min(15) + count(replies & Bitboard::CORNERS),
            POTENTIAL_MOBILITY.start + 20 * beside(child.opponent()) + beside(child.mover()),
        ]
    }

    #[inline(always)]
    pub fn features(
        &self,
        square: Square,
        child: Board,
        replies: Bitboard,
        outlook: Outlook,
    ) -> MoveFeatures {
        let [square, mobility, potential_mobility] = self.near_end_features(square, child, replies);
        // Samples are scarce far from the end, so there only the parity is told.
        let empties = self.empties.len() as usize;
        let empties = empties.min(14 + empties % 2);
        let discs_needed = (self.alpha + 65) >> 1;
        let lead = match outlook.lead {
            Lead::Unknown => UNKNOWN.start,
            Lead::Static(lead) => clamped(STATIC_LEAD, (lead + 2400) / 200),
            Lead::Searched(lead) => clamped(SEARCHED_LEAD, (lead + 2400) / 200),
        };
        let breadth = match outlook.breadth {
            None => UNKNOWN.start + 1,
            // Four steps to each doubling.
            Some(breadth) => clamped(BREADTH, u64::from(breadth.max(1)).saturating_pow(4).ilog2() as i32),
        };
        let own = pattern_digits(child.opponent);
        let other = pattern_digits(child.mover);
        let pattern = |start: usize, number: usize| start + 2 * own[number] + other[number];
        [
            square,
            mobility,
            potential_mobility,
            EMPTIES.start + empties,
            clamped(ALPHA, (self.alpha + 64) >> 2),
            clamped(SPARE_DISCS, child.opponent().len() as i32 - discs_needed + 32),
            lead,
            breadth,
            pattern(EDGE.start, 0),
            pattern(EDGE.start, 1),
            pattern(EDGE.start, 2),
            pattern(EDGE.start, 3),
            pattern(CORNER.start, 4),
            pattern(CORNER.start, 5),
            pattern(CORNER.start, 6),
            pattern(CORNER.start, 7),
        ]
    }
}

/// For each set of bits, the sum of 3 to the power of each bit's place. A place above 7 counts for nothing.
const fn ternary<const SETS: usize>(places: &[u32]) -> [u16; SETS] {
    let mut table = [0; SETS];
    let mut bits = 1;
    while bits < SETS {
        let place = places[bits.trailing_zeros() as usize];
        table[bits] = table[bits & (bits - 1)] + if place < 8 { 3u16.pow(place) } else { 0 };
        bits += 1;
    }
    table
}

static LINE_DIGITS: [u16; 256] = ternary(&[0, 1, 2, 3, 4, 5, 6, 7]);
/// For a 3×3 block with its rows in reverse order, at the left of the board and at the right. The places are
///
/// ```text
/// 0 1 2
/// 3 4 5
/// 6 7 .
/// ```
static BLOCK_DIGITS: [[u16; 512]; 2] =
    [ternary(&[6, 7, 8, 3, 4, 5, 0, 1, 2]), ternary(&[8, 7, 6, 5, 4, 3, 2, 1, 0])];

/// For each edge and then each corner, the number in base 3 that has a 1 for each of `discs` there.
#[inline(always)]
fn pattern_digits(discs: u64) -> [usize; 8] {
    // A multiplication adds up shifted copies, which gathers a pattern's bits side by side.
    let line = |byte: u64| usize::from(LINE_DIGITS[usize::from(byte as u8)]);
    let column = |discs: u64| line((discs & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56);
    let block = |discs: u64, side: usize| {
        let bits = ((discs >> (5 * side) & 0x07_0707) * 0x40_0801) >> 16;
        usize::from(BLOCK_DIGITS[side][bits as usize % 512])
    };
    let upside_down = discs.swap_bytes();
    [
        line(discs),
        line(upside_down),
        column(discs),
        column(discs >> 7),
        block(discs, 0),
        block(discs, 1),
        block(upside_down, 0),
        block(upside_down, 1),
    ]
}

/// The first feature that is an image of `feature` under a symmetry of the board. Training ties their weights.
pub fn canonical(feature: usize) -> usize {
    let mirrored = |kind: Range<usize>, places: [u32; 8]| {
        let mut image = kind.start;
        for (place, new_place) in (0..).zip(places) {
            image += (feature - kind.start) / 3usize.pow(place) % 3 * 3usize.pow(new_place);
        }
        image.min(feature)
    };
    if SQUARE.contains(&feature) {
        let square = Square::from_low_bits(feature as u32 / 8);
        let images = Symmetry::ALL.map(|symmetry| 8 * square.transform(symmetry).index() + feature % 8);
        images.into_iter().fold(feature, usize::min)
    } else if EDGE.contains(&feature) {
        mirrored(EDGE, [7, 6, 5, 4, 3, 2, 1, 0])
    } else if CORNER.contains(&feature) {
        mirrored(CORNER, [0, 3, 6, 1, 4, 7, 2, 5])
    } else {
        feature
    }
}
