//! A network of touching pairs on a [`Group`], with no move played.
//!
//! What a move gains is what each disc that it places or flips would gain *alone*, plus a correction
//! for each two of them that touch. Along one line those add up as a piece counter's weights do. Discs
//! on different lines touch only beside the move, in five ways for each straight direction:
//!
//! ```text
//!     . b .        the move is *, and flips to the east:
//!     * x y        x touches b, c and a, and y touches b and c
//!     a c .
//! ```

use std::sync::LazyLock;

use super::compass::{LINES, next};
use super::group::{Group, Scratch, ZERO_SCORE};
use crate::othello::{Tuples, cells};
use crate::simd::{Bytes, Simd};

/// Two flipped discs on different lines that touch. Each field is a direction and a square, as
/// `64 * direction + square`.
struct Crossing {
    /// The squares whose runs towards the move must all be whole.
    runs: [usize; 3],
    /// The first disc, and the way to the second.
    pair: usize,
}

/// Those of a move on each square.
static CROSSINGS: LazyLock<[Vec<Crossing>; 64]> = LazyLock::new(|| {
    std::array::from_fn(|square| {
        let run = |from, direction| {
            let disc = next(from, direction).filter(|&disc| next(disc, direction).is_some())?;
            Some(64 * ((direction + 4) % 8) + disc)
        };
        // The first disc's distance, and the turns to the second's line and to the second itself.
        let ways = [(1, 7, 6), (1, 1, 2), (1, 2, 3), (2, 7, 5), (2, 1, 3)];
        let crossing = |straight: usize, (distance, line, link): (u8, usize, usize)| {
            let near = run(square, straight)?;
            let first = if distance == 1 { near } else { run(near % 64, straight)? };
            let runs = [near, first, run(square, straight + line)?];
            Some(Crossing { runs, pair: 64 * ((straight + link) % 8) + first % 64 })
        };
        [0, 2, 4, 6]
            .into_iter()
            .flat_map(|straight| ways.map(|way| crossing(straight, way)))
            .flatten()
            .collect()
    })
});

/// For each square, a link to each neighbour.
pub(super) struct Pairs([[Link; 8]; 64]);

struct Link {
    neighbour: u8,
    /// The low and high bytes of the gain if this square alone becomes the mover's, by both their cells.
    alone: [[u8; 16]; 2],
    /// The correction if this disc is flipped and so is the neighbour's.
    both_flipped: u16,
    /// What is to be added to that if the neighbour's is the disc that is placed.
    placed_instead: u16,
}

impl Pairs {
    /// `None` unless every copy is two squares that touch, and no move can gain more than 16 bits hold.
    pub fn new(tuples: &Tuples) -> Option<Box<Pairs>> {
        let mut tables = [[[0i16; 9]; 8]; 64];
        let mut reach = 0;
        for shape in tuples.shapes() {
            let table: &[i16; 9] = tuples.table(shape).try_into().ok()?;
            let range = u32::from(table.iter().max()?.abs_diff(*table.iter().min()?));
            for copy in shape.squares.as_chunks().0 {
                let [from, to] = copy.map(|square| square.index());
                let direction = (0..8).find(|&direction| next(from, direction) == Some(to))?;
                for (i, &weight) in table.iter().enumerate() {
                    let forth = &mut tables[from][direction][i];
                    *forth = forth.wrapping_add(weight);
                    let back = &mut tables[to][(direction + 4) % 8][i % 3 * 3 + i / 3];
                    *back = back.wrapping_add(weight);
                }
                reach += range;
            }
        }
        let link = |square: usize, direction| {
            // Off the board, a square is linked to itself, and gains nothing by it.
            Link::new(next(square, direction).unwrap_or(square), &tables[square][direction])
        };
        let links = || std::array::from_fn(|square| std::array::from_fn(|direction| link(square, direction)));
        (reach < u32::from(ZERO_SCORE)).then(|| Box::new(Pairs(links())))
    }

    #[inline(always)]
    pub fn score<S: Simd>(&self, group: &Group<S>, out: &mut Scratch<S>) {
        let simd = group.simd;
        let [once, thrice] = &mut out.bytes;
        let alone = &mut out.shorts;
        for square in 0..64 {
            once[square] = cells(simd, group.discs(square));
            thrice[square] = once[square] + once[square] + once[square];
        }
        for (square, links) in self.0.iter().enumerate() {
            let mut gain = simd.shorts(0);
            for link in links {
                let both = thrice[square] + once[usize::from(link.neighbour) % 64];
                gain = gain + both.look_up(&link.alone[0]).pair(both.look_up(&link.alone[1]));
            }
            alone[square] = gain;
            out.scores[square] = gain + simd.shorts(ZERO_SCORE);
        }

        // For each direction and square, the boards on which a run that can be flipped has got there.
        let mut runs = [0; 8 * 64];
        for line in &LINES {
            let direction = line.direction % 8;
            let mut boards = 0;
            let mut gain = simd.shorts(0);
            for [behind, square, ahead] in line.inner_squares() {
                boards = group.discs(square)[1] & (group.discs(behind)[0] | boards);
                runs[64 * direction + square] = boards;
                let in_run = simd.short_mask(boards);
                let link = &self.0[square][direction];
                gain = (gain + alone[square] + simd.shorts(link.both_flipped)) & in_run;
                out.scores[ahead] = out.scores[ahead] + gain + (simd.shorts(link.placed_instead) & in_run);
            }
        }

        let crossings = &*CROSSINGS;
        for square in group.open {
            let mut score = out.scores[square.index()];
            for Crossing { runs: needed, pair } in &crossings[square.index()] {
                let boards = needed.iter().fold(!0, |boards, run| boards & runs[run % runs.len()]);
                score = score
                    + (simd.shorts(self.0[pair % 64][pair / 64 % 8].both_flipped) & simd.short_mask(boards));
            }
            out.scores[square.index()] = score;
        }
    }
}

impl Link {
    /// `table` is numbered by this square's cell and then the neighbour's.
    fn new(neighbour: usize, table: &[i16; 9]) -> Link {
        let [theirs, empty, mine] = [0, 1, 2];
        let gain = |own: usize, other: usize| {
            table[3 * mine + other].wrapping_sub(table[3 * own + other]).cast_unsigned()
        };
        let (mut low, mut high) = ([0; 16], [0; 16]);
        for both in 0..3 * mine {
            [low[both], high[both]] = gain(both / 3, both % 3).to_le_bytes();
        }
        Link {
            neighbour: neighbour as u8,
            alone: [low, high],
            both_flipped: gain(theirs, mine).wrapping_sub(gain(theirs, theirs)),
            placed_instead: gain(theirs, theirs).wrapping_sub(gain(theirs, empty)),
        }
    }
}
