//! Legal moves and flips, by shifts.
//!
//! A step along a line is a shift: by 1 along a row, 8 along a column, 7 and 9 along the diagonals.
//! Each kernel works on one such axis in each lane, both ways at once. For one board the four axes
//! fill four lanes; for a batch, each lane is a board and the axes take turns.

use super::Square;
use crate::simd::{Lanes, Simd};

const INNER_COLUMNS: u64 = 0x7e7e_7e7e_7e7e_7e7e;

/// The shift for one step along each axis.
pub(super) const STEPS: [u64; 4] = [1, 8, 7, 9];
/// The columns and rows that those steps cross.
const SLOPES: [(i8, i8); 4] = [(1, 0), (0, 1), (-1, 1), (1, 1)];
/// Where a disc can be flipped along each axis. Leaving out columns a and h stops a shift from
/// wrapping into the next row.
pub(super) const FLIPPABLE: [u64; 4] = [INNER_COLUMNS, !0, INNER_COLUMNS, INNER_COLUMNS];

/// For each square and axis, the squares from there to the edge: towards h8, and towards a1.
#[repr(align(64))]
pub(super) struct Rays(pub [[[u64; 4]; 2]; 64]);

pub(super) static RAYS: Rays = {
    let mut rays = [[[0; 4]; 2]; 64];
    let mut i = 0;
    while i < 64 * 4 {
        let (square, axis) = (i / 4, i % 4);
        let (across, down) = SLOPES[axis];
        rays[square][0][axis] = ray(square, across, down);
        rays[square][1][axis] = ray(square, -across, -down);
        i += 1;
    }
    Rays(rays)
};

const fn ray(square: usize, across: i8, down: i8) -> u64 {
    match (square as i8 % 8 + across, square as i8 / 8 + down) {
        (column @ 0..8, row @ 0..8) => {
            let next = (row * 8 + column) as usize;
            1 << next | ray(next, across, down)
        }
        _ => 0,
    }
}

/// The unbroken runs of `through` that start next to `from`: those towards h8, and towards a1.
#[inline(always)]
fn runs<L: Lanes>(from: L, through: L, step: L) -> (L, L) {
    let (mut up, mut down) = (through & (from << step), through & (from >> step));
    up = up | through & (up << step);
    down = down | through & (down >> step);
    // A run is at most six long, and the last four squares are taken two at a time.
    let pairs_up = through & (through << step);
    let stride = step + step;
    let pairs_down = pairs_up >> step;
    for _ in 0..2 {
        up = up | pairs_up & (up << stride);
        down = down | pairs_down & (down >> stride);
    }
    (up, down)
}

/// The squares just past a run of `flippable` discs that starts at one of the mover's.
#[inline(always)]
fn landings<L: Lanes>(mover: L, flippable: L, step: L) -> L {
    let (up, down) = runs(mover, flippable, step);
    (up << step) | (down >> step)
}

/// The runs of `flippable` discs between `disc` and one of the mover's.
#[inline(always)]
pub(super) fn enclosed<L: Lanes>(mover: L, flippable: L, disc: L, step: L) -> L {
    let (up, down) = runs(disc, flippable, step);
    up.where_any((up << step) & mover) | down.where_any((down >> step) & mover)
}

#[inline(always)]
pub(super) fn legal_moves<S: Simd>(simd: S, mover: u64, opponent: u64) -> u64 {
    let flippable = simd.quad_splat(opponent) & simd.quad(FLIPPABLE);
    landings(simd.quad_splat(mover), flippable, simd.quad(STEPS)).union() & !(mover | opponent)
}

/// Fills `legal`, whose length is a multiple of the lane count, with each board's legal moves.
#[inline(always)]
pub(super) fn legal_moves_of_each<S: Simd>(simd: S, movers: &[u64], opponents: &[u64], legal: &mut [u64]) {
    let lanes = S::Wide::COUNT;
    let boards = movers.chunks_exact(lanes).zip(opponents.chunks_exact(lanes));
    for ((movers, opponents), legal) in boards.zip(legal.chunks_exact_mut(lanes)) {
        let (mover, opponent) = (simd.load(movers), simd.load(opponents));
        let mut reached = simd.splat(0);
        for axis in 0..4 {
            reached =
                reached | landings(mover, opponent & simd.splat(FLIPPABLE[axis]), simd.splat(STEPS[axis]));
        }
        reached.and_not(mover | opponent).store(legal);
    }
}

/// The discs that the mover flips from `square`. Knowing the square makes this shorter than
/// [`enclosed`]: each ray is looked up, and only the end of its run has to be found.
#[inline(always)]
pub(super) fn flips<S: Simd>(simd: S, mover: u64, opponent: u64, square: Square) -> u64 {
    let (mover, opponent) = (simd.quad_splat(mover), simd.quad_splat(opponent));
    let [up, down] = RAYS.0[square.index()];
    let up = simd.quad(up);
    let down = simd.quad(down);
    let step = simd.quad(STEPS);

    // Towards h8, the run ends at the lowest bit that is not the opponent's. Subtracting one
    // changes that bit and all below it.
    //
    //     ray     X - X O O  <- square
    //     ends    1 1 1 0 0
    //     reach   0 0 1 1 1
    let ends = up.and_not(opponent);
    let reach = (ends ^ (ends + simd.quad_splat(u64::MAX))) & up;
    let flipped_up = (reach & opponent).where_any(reach & mover);

    // Towards a1, the nearest square is the highest bit. The mover's discs hide all beyond them,
    // and what is left flips if the mover's highest bit is above the highest gap.
    let anchors = down & mover;
    let hidden = simd.fill_down(anchors, step);
    let gaps = down.and_not(mover | opponent);
    let flipped_down = down.and_not(hidden).where_greater(anchors, gaps);

    (flipped_up | flipped_down).union()
}
