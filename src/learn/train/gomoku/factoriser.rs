//! The feature factoriser, which lets similar line patterns share what they learn.
//!
//! Most patterns are too rare to be learned alone. So in training an embedding is a sum of *factors*: one of its own,
//! and one for each *virtual feature* that it shares with other patterns.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::gomoku::network::line_pattern::{LINE_PATTERNS, REACH, Spot, line_patterns};

type HalfLine = [Spot; REACH];

#[derive(PartialEq, Eq, Hash)]
enum VirtualFeature {
    /// What a stone would make, for one side and for both.
    Shape(Spot, BestWindows),
    Shapes([BestWindows; 2]),
    /// One side of the line.
    HalfLine(HalfLine),
    /// Three points of one side, and two of the other.
    Middle([Spot; 3], [Spot; 2]),
    /// One side's stones, as far as it has room.
    Room(Spot, [HalfLine; 2]),
}

/// The most stones in five points that are open to a side, and in how many such windows, up to three.
type BestWindows = (usize, usize);

/// The factors of one perspective. The first [`LINE_PATTERNS`] are each pattern's own.
pub struct Factoriser {
    /// The factors of each line pattern. One with no stones has none, and never changes.
    pub of: Vec<Vec<u16>>,
    pub factors: usize,
}

pub static FACTORISER: LazyLock<Factoriser> = LazyLock::new(|| {
    let mut shared = HashMap::new();
    let mut of = Vec::new();
    for (sides, own) in line_patterns().zip(0..) {
        let mut factors = Vec::new();
        if sides.as_flattened().iter().any(|spot| matches!(spot, Spot::Own | Spot::Other)) {
            factors.push(own);
            for feature in virtual_features(sides) {
                let unused = (LINE_PATTERNS + shared.len()) as u16;
                factors.push(*shared.entry(feature).or_insert(unused));
            }
        }
        of.push(factors);
    }
    Factoriser { of, factors: LINE_PATTERNS + shared.len() }
});

fn virtual_features(sides @ [this, that]: [HalfLine; 2]) -> [VirtualFeature; 9] {
    let middle = |[a, b, c, _]: HalfLine, [x, y, ..]: HalfLine| VirtualFeature::Middle([a, b, c], [x, y]);
    let [own, other] = [Spot::Own, Spot::Other].map(|stone| room(sides, stone));
    [
        VirtualFeature::Shape(Spot::Own, shape(own)),
        VirtualFeature::Shape(Spot::Other, shape(other)),
        VirtualFeature::Shapes([shape(own), shape(other)]),
        VirtualFeature::HalfLine(this),
        VirtualFeature::HalfLine(that),
        middle(this, that),
        middle(that, this),
        VirtualFeature::Room(Spot::Own, own),
        VirtualFeature::Room(Spot::Other, other),
    ]
}

/// The line with an edge in place of all that is shut off from the side of `stone`.
fn room(sides: [HalfLine; 2], stone: Spot) -> [HalfLine; 2] {
    let [this, that] = sides.map(|mut side| {
        let open = side.iter().take_while(|&&spot| spot == stone || spot == Spot::Empty).count();
        side[open..].fill(Spot::Edge);
        side
    });
    [this.min(that), this.max(that)]
}

fn shape([this, that]: [HalfLine; 2]) -> BestWindows {
    let windows = (0..=REACH).map(|length| [&this[..length], &that[..REACH - length]].concat());
    let stones: Vec<usize> = windows
        .filter(|window| !window.contains(&Spot::Edge))
        .map(|window| window.iter().filter(|&&spot| spot != Spot::Empty).count())
        .collect();
    let most = stones.iter().copied().max().unwrap_or(0);
    (most, stones.iter().filter(|&&count| count == most).count().min(3))
}
