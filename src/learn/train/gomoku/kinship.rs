//! Which lines learn together.
//!
//! Most lines are too rare to be learned alone. So a line's numbers are a sum of *factors*: one of its own, and
//! others that it shares with lines that are like it in some way.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::gomoku::network::sight::{LINES, REACH, Spot, lines};

type Side = [Spot; REACH];

#[derive(PartialEq, Eq, Hash)]
enum Likeness {
    /// What a stone would make, for one side and for both.
    Shape(Spot, Shape),
    Shapes([Shape; 2]),
    /// One side of the line.
    Side(Side),
    /// Three points of one side, and two of the other.
    Middle([Spot; 3], [Spot; 2]),
    /// One side's stones, as far as it has room.
    Room(Spot, [Side; 2]),
}

/// The most stones in five points that are open to a side, and in how many such windows, up to three.
type Shape = (usize, usize);

/// The factors of one view. The first [`LINES`] are each line's own.
pub struct Kinship {
    /// For each line. One with no stones has none, and never changes.
    pub of: Vec<Vec<u16>>,
    pub factors: usize,
}

pub static KINSHIP: LazyLock<Kinship> = LazyLock::new(|| {
    let mut numbers = HashMap::new();
    let mut factors = |(sides, own): ([Side; 2], u16)| {
        if !sides.as_flattened().iter().any(|spot| matches!(spot, Spot::Own | Spot::Other)) {
            return Vec::new();
        }
        let shared = likenesses(sides).map(|likeness| {
            let fresh = (LINES + numbers.len()) as u16;
            *numbers.entry(likeness).or_insert(fresh)
        });
        [&[own], &shared[..]].concat()
    };
    let of = lines().zip(0..).map(&mut factors).collect();
    Kinship { of, factors: LINES + numbers.len() }
});

fn likenesses(sides @ [this, that]: [Side; 2]) -> [Likeness; 9] {
    let middle = |[a, b, c, _]: Side, [x, y, ..]: Side| Likeness::Middle([a, b, c], [x, y]);
    let [own, other] = [Spot::Own, Spot::Other].map(|stone| room(sides, stone));
    [
        Likeness::Shape(Spot::Own, shape(own)),
        Likeness::Shape(Spot::Other, shape(other)),
        Likeness::Shapes([shape(own), shape(other)]),
        Likeness::Side(this),
        Likeness::Side(that),
        middle(this, that),
        middle(that, this),
        Likeness::Room(Spot::Own, own),
        Likeness::Room(Spot::Other, other),
    ]
}

/// The line with an edge in place of all that is shut off from the side of `stone`.
fn room(sides: [Side; 2], stone: Spot) -> [Side; 2] {
    let [this, that] = sides.map(|mut side| {
        let open = side.iter().take_while(|&&spot| spot == stone || spot == Spot::Empty).count();
        side[open..].fill(Spot::Edge);
        side
    });
    [this.min(that), this.max(that)]
}

fn shape([this, that]: [Side; 2]) -> Shape {
    let windows = (0..=REACH).map(|length| [&this[..length], &that[..REACH - length]].concat());
    let stones: Vec<usize> = windows
        .filter(|window| !window.contains(&Spot::Edge))
        .map(|window| window.iter().filter(|&&spot| spot != Spot::Empty).count())
        .collect();
    let most = stones.iter().copied().max().unwrap_or(0);
    (most, stones.iter().filter(|&&count| count == most).count().min(3))
}
