//! What a stone on an empty point would make: a shape on each line, and a threat from all four.

use super::stones::DIRECTIONS;

/// What a stone would make on one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shape {
    Nothing,
    Two,
    Three,
    /// A three that can grow into an open four.
    OpenThree,
    Four,
    /// Two ways to make five: an open four, or two fours on one line.
    TwoFours,
    Five,
}

impl Shape {
    pub const BITS: usize = 3;
    const ALL: [Shape; 7] = {
        use Shape::*;
        [Nothing, Two, Three, OpenThree, Four, TwoFours, Five]
    };
}

/// How hard a stone would press the other side, leaving aside whether it is forbidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Threat {
    None,
    /// At least a two.
    Quiet,
    TwoTwos,
    /// A closed three, which can become a four.
    Three,
    OpenThree,
    Four,
    /// A four, and a closed three that can become the next four.
    FourAndMore,
    FourThree,
    /// Two ways to make five.
    TwoFours,
    Five,
}

impl Threat {
    /// The threat of a point's two best shapes.
    pub const fn of(best: Shape, second: Shape) -> Threat {
        match (best, second) {
            (Shape::Five, _) => Threat::Five,
            (Shape::TwoFours, _) | (Shape::Four, Shape::Four) => Threat::TwoFours,
            (Shape::Four, Shape::OpenThree) => Threat::FourThree,
            (Shape::Four, Shape::Three) => Threat::FourAndMore,
            (Shape::Four, _) => Threat::Four,
            (Shape::OpenThree, _) => Threat::OpenThree,
            (Shape::Three, _) => Threat::Three,
            (Shape::Two, Shape::Two) => Threat::TwoTwos,
            (Shape::Nothing, _) => Threat::None,
            _ => Threat::Quiet,
        }
    }
}

/// A point's four shapes, with [`Shape::BITS`] for each direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Pattern(pub u16);

impl Pattern {
    const COUNT: usize = 1 << (DIRECTIONS * Shape::BITS);

    pub const fn shape(self, direction: usize) -> Shape {
        Shape::ALL[(self.0 as usize >> (direction * Shape::BITS)) % (1 << Shape::BITS) % Shape::ALL.len()]
    }

    #[inline(always)]
    pub fn threat(self) -> Threat {
        THREATS[usize::from(self.0) % Self::COUNT]
    }
}

static THREATS: [Threat; Pattern::COUNT] = {
    let mut threats = [Threat::None; Pattern::COUNT];
    let mut pattern = 0;
    while pattern < Pattern::COUNT {
        let mut best = Shape::Nothing;
        let mut second = Shape::Nothing;
        let mut direction = 0;
        while direction < DIRECTIONS {
            let shape = Pattern(pattern as u16).shape(direction);
            if shape as u8 > best as u8 {
                second = best;
                best = shape;
            } else if shape as u8 > second as u8 {
                second = shape;
            }
            direction += 1;
        }
        threats[pattern] = Threat::of(best, second);
        pattern += 1;
    }
    threats
};
