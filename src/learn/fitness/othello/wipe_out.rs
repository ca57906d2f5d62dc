//! Moves that flip all of the opponent's discs, and so end the game.

use super::compass::next;
use crate::othello::playout::{GROUP, Planes, Sliced};
use crate::othello::{Bitboard, Board};
use crate::simd::{Lanes, Simd, enter};

/// The most discs that one move can flip.
const MOST_FLIPS: u32 = 18;

/// For each square, the others from which a move could flip it.
static FLIPPERS: [u64; 64] = {
    let mut flippers = [0; 64];
    let mut i = 0;
    while i < 8 * 64 {
        let (direction, square) = (i / 64, i % 64);
        let mut last = square;
        while let (Some(_), Some(further)) = (next(square, direction + 4), next(last, direction)) {
            flippers[square] |= 1 << further;
            last = further;
        }
        i += 1;
    }
    flippers
};

/// The moves that leave the opponent no disc.
#[inline(always)]
pub(in crate::learn) fn wipe_outs(simd: impl Simd, board: Board) -> Bitboard {
    // The lowest two discs and the highest nearly always rule out every square, with no branch to mispredict.
    let discs = board.opponent;
    let second = Some(discs & discs.wrapping_sub(1)).filter(|&rest| rest != 0).unwrap_or(discs);
    let mut squares = if discs.count_ones() <= MOST_FLIPS { board.empties().0 } else { 0 };
    for disc in [discs.trailing_zeros(), second.trailing_zeros(), discs.leading_zeros() ^ 63] {
        squares &= FLIPPERS[disc as usize % 64];
    }
    let mut found = Bitboard(0);
    for square in Bitboard(squares & board.opponent().grown().0) {
        if discs != 0 && board.flips_on(simd, square).0 == discs {
            found = found | square.into();
        }
    }
    found
}

/// In each game that has a wipe-out among its `choices`, strikes out the other squares.
pub(super) fn keep_wipe_outs<S: Simd>(simd: S, planes: &Planes<S>, choices: &mut Sliced<S>) {
    enter!(simd, {
        let [movers, opponents] = planes.rows();
        for game in 0..GROUP {
            for (lane, (&mover, &opponent)) in
                movers[game].words().iter().zip(opponents[game].words()).enumerate()
            {
                let found = wipe_outs(simd, Board { mover, opponent });
                if !found.is_empty() {
                    for square in !found {
                        choices[square.index()].words_mut()[lane] &= !(1 << game);
                    }
                }
            }
        }
    })
}
