//! What a stone on an empty point would make: a shape on each line, and a pattern from all four.

use std::sync::LazyLock;

use super::stones::DIRECTIONS;

/// What a stone would make on one line. An open shape can grow into an open four; the wider it is,
/// the more places that four can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Shape {
    Nothing,
    Two,
    OpenTwo,
    WideTwo,
    WidestTwo,
    Three,
    OpenThree,
    WideThree,
    Four,
    /// Two ways to make five: an open four, or two fours on one line.
    TwoFours,
    Five,
}

impl Shape {
    pub const ALL: [Shape; 11] = {
        use Shape::*;
        [Nothing, Two, OpenTwo, WideTwo, WidestTwo, Three, OpenThree, WideThree, Four, TwoFours, Five]
    };
}

/// How hard a stone would press the other side, leaving aside whether it is forbidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Threat {
    None,
    /// At least a two.
    Quiet,
    OpenThree,
    Four,
    /// A four, and a closed three that can become the next four.
    FourAndMore,
    FourThree,
    /// Two ways to make five.
    TwoFours,
    Five,
}

/// A point's four shapes, in no order: their number among all patterns, and above it their [`Threat`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Pattern(pub u16);

/// The [`Pattern`] of four shapes that are packed into four bits each.
pub(super) type PatternTable = [Pattern; 1 << 16];

pub(super) static PATTERNS: LazyLock<Box<PatternTable>> = LazyLock::new(|| {
    let mut table = vec![Pattern::default(); 1 << 16];
    for (index, shapes) in Pattern::all().enumerate() {
        let pattern = Pattern((index + Threat::of(shapes) as usize * Pattern::INDICES) as u16);
        let [a, b, c, d] = shapes.map(|shape| shape as u16);
        // Six orders and four rotations of each are all the ways to lay the shapes on the four lines.
        for [b, c, d] in [[b, c, d], [b, d, c], [c, b, d], [c, d, b], [d, b, c], [d, c, b]] {
            for rotation in [0, 4, 8, 12] {
                table[usize::from((a | b << 4 | c << 8 | d << 12).rotate_left(rotation))] = pattern;
            }
        }
    }
    table.try_into().expect("the length is that of the array")
});

impl Pattern {
    /// The ways to choose four of the shapes, with repeats.
    pub const COUNT: usize = 1001;
    /// The length of an array that any [`index`](Self::index) fits, which spares the bounds check.
    pub const INDICES: usize = Self::COUNT.next_power_of_two();

    /// The shapes of every pattern, the best shape first, in order of index.
    pub fn all() -> impl Iterator<Item = [Shape; DIRECTIONS]> {
        let up_to = |most: Shape| Shape::ALL.into_iter().take(most as usize + 1);
        up_to(Shape::Five).flat_map(move |a| {
            up_to(a).flat_map(move |b| up_to(b).flat_map(move |c| up_to(c).map(move |d| [a, b, c, d])))
        })
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0) % Self::INDICES
    }

    /// The number of its [`Threat`].
    #[inline(always)]
    pub fn threat(self) -> u8 {
        (self.0 >> Self::INDICES.ilog2()) as u8
    }
}

impl Threat {
    /// The threat of four shapes, the best first.
    pub fn of([best, second, ..]: [Shape; DIRECTIONS]) -> Threat {
        match (best, second) {
            (Shape::Five, _) => Threat::Five,
            (Shape::TwoFours, _) | (Shape::Four, Shape::Four) => Threat::TwoFours,
            (Shape::Four, Shape::OpenThree | Shape::WideThree) => Threat::FourThree,
            (Shape::Four, Shape::Three) => Threat::FourAndMore,
            (Shape::Four, _) => Threat::Four,
            (Shape::OpenThree | Shape::WideThree, _) => Threat::OpenThree,
            (Shape::Nothing, _) => Threat::None,
            _ => Threat::Quiet,
        }
    }
}
