//! An n-tuple network's weights, laid out for vector look-ups of one byte at a time.

use smallvec::SmallVec;

use crate::othello::{Bitboard, Square, TupleShape, Tuples};
use crate::simd::{LongTable, Slots};

/// The longest tuple that is looked up in vectors.
const LONGEST: usize = 6;
/// The squares that number the entries of one [`LongTable`], and how many those are.
pub(super) const INDEX_SQUARES: usize = 4;
const TABLE_LENGTH: usize = 81;
/// The places of a [`Bundle`]. Most tuples have four or eight.
pub(super) const BUNDLE_PLACES: usize = 4;
/// How many bundles of bytes a 16-bit lane can add up.
const MOST_BUNDLES: usize = 64;
/// In the bank of digits, each square has its cell and then nine times that. This one is always 0.
const ZERO_DIGIT: u8 = 128;

/// The same byte of some tuples of one length, whose sum fits in 16 bits.
pub(super) struct Terms {
    pub length: usize,
    /// Which byte of the weights, from the lowest.
    pub byte: usize,
    pub bundles: Vec<Bundle>,
    /// For each tuple in turn, one table, or three or nine if it is longer than [`INDEX_SQUARES`].
    pub tables: Vec<LongTable>,
    /// What the padding of the bundles adds to the sum.
    pub padding: u16,
}

/// Some places of one tuple, padded with places whose digits are all 0.
pub(super) struct Bundle {
    /// For each place, the digits of its last four squares. Those of the first two are nine times their cells.
    pub indices: [Slots; BUNDLE_PLACES],
    /// The cells of its squares before those, the last of them in slot 3.
    pub choosers: [Slots; BUNDLE_PLACES],
    pub first_table: usize,
}

/// The terms of `network`, and what must be added to their sum, since weights count from their table's lowest. `None` if
/// a tuple is too long.
pub(super) fn lay_out(network: &Tuples) -> Option<(Vec<Terms>, i32)> {
    let mut all: Vec<Terms> = Vec::new();
    let mut base = 0i32;
    for shape in network.shapes() {
        let length = Some(shape.length).filter(|&length| length <= LONGEST)?;
        for Places { orders, squares } in places(shape) {
            let weights = merged(network.table(shape), length, &orders);
            let lowest = weights.iter().copied().min()?;
            let range = weights.iter().copied().max()? - lowest;
            base += lowest * (squares.len() / length) as i32;
            let bundles = squares.len().div_ceil(BUNDLE_PLACES * length);
            for byte in (0..size_of::<i32>()).take_while(|byte| range >> (8 * byte) > 0) {
                let has_room = |terms: &Terms| {
                    (terms.length, terms.byte) == (length, byte)
                        && terms.bundles.len() + bundles <= MOST_BUNDLES
                };
                let index = all.iter().rposition(has_room).unwrap_or_else(|| {
                    all.push(Terms { length, byte, bundles: Vec::new(), tables: Vec::new(), padding: 0 });
                    all.len() - 1
                });
                let bytes: Vec<u8> =
                    weights.iter().map(|weight| ((weight - lowest) >> (8 * byte)) as u8).collect();
                all[index].add(&bytes, &squares);
            }
        }
    }
    Some((all, base))
}

impl Terms {
    fn add(&mut self, bytes: &[u8], squares: &[Square]) {
        let first_table = self.tables.len();
        self.tables.extend(bytes.chunks(TABLE_LENGTH).map(|page| LongTable::new(page.iter().copied())));
        for places in squares.chunks(BUNDLE_PLACES * self.length) {
            let zeros = [Slots::new([ZERO_DIGIT; 4]); BUNDLE_PLACES];
            let mut bundle = Bundle { indices: zeros, choosers: zeros, first_table };
            for (number, place) in places.chunks(self.length).enumerate() {
                let mut digits = [[ZERO_DIGIT; INDEX_SQUARES]; 2];
                let from_last = digits.as_flattened_mut().iter_mut().rev();
                for (power, (digit, square)) in from_last.zip(place.iter().rev()).enumerate() {
                    *digit = 2 * square.index() as u8 + u8::from(matches!(power, 2 | 3));
                }
                [bundle.choosers[number], bundle.indices[number]] = digits.map(Slots::new);
            }
            self.padding += (BUNDLE_PLACES - places.len() / self.length) as u16 * u16::from(bytes[0]);
            self.bundles.push(bundle);
        }
    }
}

/// For each square of a copy, its position among the squares of a place.
type Order = [u8; LONGEST];

/// The places where a shape's copies lie in the same orders, and so can share a table.
struct Places {
    orders: SmallVec<[Order; 8]>,
    squares: Vec<Square>,
}

/// A symmetric network lays some tables on the same squares twice, once each way. One look-up can serve both.
fn places(shape: &TupleShape) -> Vec<Places> {
    let covered = |copy: &[Square]| copy.iter().copied().collect::<Bitboard>();
    let mut rest: SmallVec<[_; 8]> =
        shape.squares.chunks(shape.length).map(|copy| (covered(copy), copy)).collect();
    let mut all: Vec<Places> = Vec::new();
    while let Some(&(set, place)) = rest.first() {
        let mut orders = SmallVec::new();
        for (_, copy) in rest.iter().filter(|&&(other, _)| other == set) {
            let mut order = Order::default();
            for (position, square) in order.iter_mut().zip(*copy) {
                *position = place.iter().position(|other| other == square).unwrap_or(0) as u8;
            }
            orders.push(order);
        }
        orders.sort_unstable();
        rest.retain(|(other, _)| *other != set);
        match all.iter_mut().find(|places| places.orders == orders) {
            Some(places) => places.squares.extend(place),
            None => all.push(Places { orders, squares: place.into() }),
        }
    }
    all
}

/// The sum of `table` in each of the `orders`, as a table of the place.
fn merged(table: &[i16], length: usize, orders: &[Order]) -> Vec<i32> {
    let mut sums = vec![0; table.len()];
    let mut indices = vec![0; table.len()];
    for order in orders {
        // What each square of the place adds to the copy's index.
        let mut strides = [0; LONGEST];
        for (power, &position) in order[..length].iter().rev().enumerate() {
            strides[usize::from(position)] += 3usize.pow(power as u32);
        }
        for (power, stride) in strides[..length].iter().rev().enumerate() {
            let known = 3usize.pow(power as u32);
            for index in 0..2 * known {
                indices[known + index] = indices[index] + stride;
            }
        }
        for (sum, &index) in sums.iter_mut().zip(&indices) {
            *sum += i32::from(table[index]);
        }
    }
    sums
}
