//! The eight directions, and the lines along which discs flip.

/// The columns and rows of one step in each direction, clockwise from east. Even ones are straight.
const STEPS: [(i8, i8); 8] = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

/// The square next to `square`, if there is one. Directions count round and round.
pub(super) const fn next(square: usize, direction: usize) -> Option<usize> {
    let (across, down) = STEPS[direction % 8];
    match ((square % 8) as i8 + across, (square / 8) as i8 + down) {
        (column @ 0..8, row @ 0..8) => Some((8 * row + column) as usize),
        _ => None,
    }
}

/// A line from edge to edge, taken one way.
#[derive(Clone, Copy)]
pub(super) struct DirectedLine {
    pub direction: usize,
    first: usize,
    step: isize,
    length: usize,
}

impl DirectedLine {
    /// Each square but the two at the ends, between the one behind it and the one ahead.
    #[inline(always)]
    pub fn inner_squares(self) -> impl Iterator<Item = [usize; 3]> {
        let square = move |place: usize| self.first.wrapping_add_signed(self.step * place as isize) % 64;
        (2..self.length).map(move |place| [square(place - 2), square(place - 1), square(place)])
    }
}

/// Each line of three squares or more, each way.
pub(super) static LINES: [DirectedLine; 76] = {
    let mut lines = [DirectedLine { direction: 0, first: 0, step: 0, length: 0 }; 76];
    let mut count = 0;
    let mut i = 0;
    while i < 8 * 64 {
        let (direction, first) = (i / 64, i % 64);
        let mut last = first;
        let mut length = 1;
        while let Some(square) = next(last, direction) {
            last = square;
            length += 1;
        }
        if length >= 3 && next(first, direction + 4).is_none() {
            let step = (STEPS[direction].0 + 8 * STEPS[direction].1) as isize;
            lines[count] = DirectedLine { direction, first, step, length };
            count += 1;
        }
        i += 1;
    }
    assert!(count == lines.len());
    lines
};
