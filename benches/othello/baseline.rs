//! Plain bitboards, vectorised only as far as the compiler manages. To give them every advantage,
//! build with `RUSTFLAGS="-C target-cpu=native"`.

use std::hint::black_box;

use dawnstone::othello::Board;

const GAMES_AT_ONCE: usize = 16;
const INNER_COLUMNS: u64 = 0x7e7e_7e7e_7e7e_7e7e;
const AXES: [(u32, u64); 4] = [(1, INNER_COLUMNS), (7, INNER_COLUMNS), (8, !0), (9, INNER_COLUMNS)];

/// The run of `through` that starts next to `from`, in the direction in which `shift` moves.
#[inline(always)]
fn run(from: u64, through: u64, step: u32, shift: impl Fn(u64, u32) -> u64) -> u64 {
    let pairs = through & shift(through, step);
    let mut run = through & shift(from, step);
    run |= through & shift(run, step);
    run |= pairs & shift(run, 2 * step);
    run | pairs & shift(run, 2 * step)
}

#[inline(always)]
fn both_ways(from: u64, through: u64, step: u32) -> [(u64, u64); 2] {
    let (up, down) =
        (run(from, through, step, |bits, by| bits << by), run(from, through, step, |bits, by| bits >> by));
    [(up, up << step), (down, down >> step)]
}

#[inline(always)]
pub fn moves(mover: u64, opponent: u64) -> u64 {
    let mut reached = 0;
    for (step, inner) in AXES {
        for (_, beyond) in both_ways(mover, opponent & inner, step) {
            reached |= beyond;
        }
    }
    reached & !(mover | opponent)
}

#[inline(always)]
pub fn flips(mover: u64, opponent: u64, disc: u64) -> u64 {
    let mut flipped = 0;
    for (step, inner) in AXES {
        for (run, beyond) in both_ways(disc, opponent & inner, step) {
            flipped |= if beyond & mover == 0 { 0 } else { run };
        }
    }
    flipped
}

/// The set bit of `bits` with `rank` set bits below it, or zero.
#[inline(always)]
fn nth_bit(bits: u64, rank: u64) -> u64 {
    #[cfg(all(target_arch = "x86_64", target_feature = "bmi2"))]
    // SAFETY: this is only compiled for processors with BMI2.
    return unsafe { std::arch::x86_64::_pdep_u64(1 << rank, bits) };
    #[cfg(not(all(target_arch = "x86_64", target_feature = "bmi2")))]
    {
        let rest = (0..rank).fold(bits, |rest, _| rest & (rest - 1));
        rest & rest.wrapping_neg()
    }
}

/// Plays random games, sixteen side by side.
pub fn playouts(games: u64) {
    let mut random = 1u64;
    for _ in 0..games / GAMES_AT_ONCE as u64 {
        let mut movers = [Board::START.mover().0; GAMES_AT_ONCE];
        let mut opponents = [Board::START.opponent().0; GAMES_AT_ONCE];
        let mut passes = 0;
        while passes < 2 {
            let mut discs = [0; GAMES_AT_ONCE];
            for game in 0..GAMES_AT_ONCE {
                discs[game] = moves(movers[game], opponents[game]);
            }
            passes = if discs == [0; GAMES_AT_ONCE] { passes + 1 } else { 0 };
            // Keeping the scalar step apart lets the loops on either side of it be vectorised.
            for legal in black_box(&mut discs) {
                random = random.wrapping_mul(0xd134_2543_de82_ef95).wrapping_add(1);
                *legal = nth_bit(*legal, ((random >> 32) * u64::from(legal.count_ones())) >> 32);
            }
            for (game, disc) in black_box(discs).into_iter().enumerate() {
                let flipped = flips(movers[game], opponents[game], disc);
                (movers[game], opponents[game]) = (opponents[game] ^ flipped, movers[game] | flipped | disc);
            }
        }
        black_box((movers, opponents));
    }
}
