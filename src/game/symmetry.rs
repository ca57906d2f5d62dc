//! The eight ways to turn and mirror a square board.

/// One of the eight symmetries of a square board.
///
/// Each is up to three steps, in this order: swap columns with rows, mirror the columns, and mirror
/// the rows.
///
/// ```
/// use dawnstone::game::Symmetry;
///
/// for symmetry in Symmetry::ALL {
///     let image = symmetry.apply((1, 0), 8);
///     assert_eq!(symmetry.inverse().apply(image, 8), (1, 0));
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry {
    pub(crate) transpose: bool,
    pub(crate) mirror_columns: bool,
    pub(crate) mirror_rows: bool,
}

impl Symmetry {
    /// The symmetry that moves nothing.
    pub const IDENTITY: Symmetry = Symmetry { transpose: false, mirror_columns: false, mirror_rows: false };

    /// All eight, the identity first.
    pub const ALL: [Symmetry; 8] = {
        let mut all = [Self::IDENTITY; 8];
        let mut i = 0;
        while i < 8 {
            all[i] = Symmetry { transpose: i & 4 != 0, mirror_columns: i & 1 != 0, mirror_rows: i & 2 != 0 };
            i += 1;
        }
        all
    };

    /// The symmetry that undoes this one.
    pub const fn inverse(self) -> Symmetry {
        if self.transpose {
            Symmetry { transpose: true, mirror_columns: self.mirror_rows, mirror_rows: self.mirror_columns }
        } else {
            self
        }
    }

    /// Where `(column, row)`, counted from 0, lands on a board `size` wide.
    pub const fn apply(self, (column, row): (u8, u8), size: u8) -> (u8, u8) {
        let last = size.saturating_sub(1);
        let (column, row) = if self.transpose { (row, column) } else { (column, row) };
        (
            if self.mirror_columns { last.saturating_sub(column) } else { column },
            if self.mirror_rows { last.saturating_sub(row) } else { row },
        )
    }
}
