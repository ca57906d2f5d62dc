//! A [`Table`]'s weights as a TOML file.

use std::str::FromStr;

use serde::Deserialize;

use super::{SquareWeights, Table};
use crate::storage::envelope::{Envelope, TextError};

const FORMAT: &str = "dawnstone-table";
const VERSION: u32 = 1;
const ENVELOPE: Envelope = Envelope { name: FORMAT, version: VERSION };

/// Why weights do not make a [`Table`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// A weight is infinite or not a number.
    #[error("a weight is {0}: expected a finite number")]
    Weight(f64),
    /// The text is not a weights file, in the way described.
    #[error("{0}")]
    Malformed(String),
    /// The file has this version, from a later release.
    #[error("this is version {0} of the {FORMAT} format, and this release reads up to version {VERSION}")]
    Version(u32),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    opening: Phase,
    ending: Option<Phase>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Phase {
    corner: f64,
    c_square: f64,
    x_square: f64,
    edge: f64,
    inner: f64,
    squares: Option<Vec<f64>>,
}

impl Phase {
    /// The weight of each square's kind, plus its own.
    fn weights(self, name: &str) -> Result<[f64; 64], TableError> {
        let Phase { corner, c_square, x_square, edge, inner, squares } = self;
        let kinds: [f64; 64] = SquareWeights { corner, c_square, x_square, edge, inner }.into();
        match squares {
            None => Ok(kinds),
            Some(own) if own.len() == 64 => Ok(std::array::from_fn(|i| kinds[i] + own[i])),
            Some(own) => {
                Err(TableError::Malformed(format!("{name}.squares has {} weights: expected 64", own.len())))
            }
        }
    }
}

/// Reads a weights file.
///
/// ```
/// let table: dawnstone::othello::Table = r#"
///     format = "dawnstone-table"
///     version = 1
///     opening = { corner = 6, x_square = -3 }
///     ending = { corner = 2, edge = 0.5, inner = 0.25 }
/// "#.parse()?;
/// # Ok::<(), dawnstone::othello::TableError>(())
/// ```
impl FromStr for Table {
    type Err = TableError;

    fn from_str(text: &str) -> Result<Table, TableError> {
        let File { opening, ending } = ENVELOPE.read_toml(text).map_err(|fault| match fault {
            TextError::Newer { found, .. } => TableError::Version(found),
            fault => TableError::Malformed(fault.to_string()),
        })?;
        let ending = ending.unwrap_or_else(|| opening.clone());
        Table::new(opening.weights("opening")?, ending.weights("ending")?)
    }
}
