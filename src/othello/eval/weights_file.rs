//! [`Weights`] as a TOML file.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;
use std::str::FromStr;

use serde::Deserialize;

use super::{Centre, LocalPatterns, PieceCounter, Tuple, Tuples, Weights, WeightsError, league_file};
use crate::othello::{Bitboard, Square};
use crate::storage::envelope::Envelope;
use crate::storage::{self, Existing, Output};

const MAX_FILE_BYTES: u64 = 16 << 20;
const ENVELOPE: Envelope = Envelope { name: "dawnstone-weights", version: 1 };

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    local: Option<Local>,
    counter: Option<Counter>,
    tuples: Option<Vec<StoredTuple>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Local {
    #[serde(default)]
    centre: Centre,
    weights: Vec<Vec<f64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Counter {
    weights: Vec<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredTuple {
    copies: Vec<Copy>,
    weights: Vec<f64>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Copy(Vec<Square>);

impl TryFrom<String> for Copy {
    type Error = String;

    fn try_from(text: String) -> Result<Copy, String> {
        Tuple::parse_squares(&text).map(Copy)
    }
}

impl Tuple {
    /// Squares in a string, such as `"a1 b1"`.
    pub(crate) fn parse_squares(text: &str) -> Result<Vec<Square>, String> {
        let words = text.split([' ', ',']).filter(|word| !word.is_empty());
        let squares: Result<_, _> = words.map(str::parse).collect();
        squares.map_err(|_| format!("{text:?}: expected squares, such as \"a1 b1\""))
    }
}

impl Weights {
    /// Whether `text` is meant as weights, as far as its first lines tell, and not as a [`Table`](super::Table).
    pub(crate) fn are_meant_by(text: &str) -> bool {
        let names = [ENVELOPE.name, "[local]", "[counter]", "[[tuples]]"];
        league_file::is_meant_by(text) || names.iter().any(|name| text.contains(name))
    }

    /// Writes a `dawnstone-weights` file. It overwrites an existing weights file, but refuses to overwrite any other
    /// kind of file, or a file that belongs to an evolution run.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let is_weights = |file: &Existing| {
            let text = storage::read_text(file.path(), MAX_FILE_BYTES);
            text.is_ok_and(|text| !league_file::is_meant_by(&text) && text.parse::<Weights>().is_ok())
        };
        Output::new(path.as_ref(), "a dawnstone-weights file", is_weights)?.write(self.to_string().as_bytes())
    }
}

impl FromStr for Weights {
    type Err = WeightsError;

    fn from_str(text: &str) -> Result<Weights, WeightsError> {
        if league_file::is_meant_by(text) {
            return league_file::read(text);
        }
        match ENVELOPE.read_toml(text).map_err(|fault| WeightsError::Malformed(fault.to_string()))? {
            File { local: Some(Local { centre, weights }), counter: None, tuples: None } => {
                if let Some((window, row)) = weights.iter().zip(1..).find(|(window, _)| window.len() != 25) {
                    let fault = format!("row {row} has {} weights: expected 25", window.len());
                    return Err(WeightsError::Malformed(fault));
                }
                LocalPatterns::new(&weights.concat(), centre).map(Weights::Local)
            }
            File { local: None, counter: Some(Counter { weights }), tuples: None } => {
                PieceCounter::new(&weights).map(Weights::Counter)
            }
            File { local: None, counter: None, tuples: Some(tables) } => {
                let tuple = |StoredTuple { copies, weights }| Tuple {
                    copies: copies.into_iter().map(|copy| copy.0).collect(),
                    weights,
                };
                Tuples::new(tables.into_iter().map(tuple).collect()).map(Weights::Tuples)
            }
            _ => Err(WeightsError::Malformed(
                "expected exactly one of the sections [local], [counter] and [[tuples]]".into(),
            )),
        }
    }
}

pub(super) fn join(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

impl PieceCounter {
    /// Eight lines of eight weights.
    pub(super) fn rows(&self, separator: &str) -> Vec<String> {
        let row =
            |row: u32| Bitboard(0xff << (8 * row)).iter().map(|square| format!("{:4}", self.weight(square)));
        (0..8).map(|number| join(row(number), separator)).collect()
    }
}

impl Display for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&ENVELOPE.toml_header())?;
        match self {
            Weights::Local(patterns) => {
                // Ignored centres are 0 by now, so they can be written as worths.
                writeln!(f, "\n[local]\ncentre = \"worth\"\nweights = [")?;
                for square in !Bitboard(0) {
                    writeln!(f, "  [{}], # {square}", join(patterns.window(square), ", "))?;
                }
                writeln!(f, "]")
            }
            Weights::Counter(counter) => {
                writeln!(f, "\n[counter]\nweights = [\n{},\n]", counter.rows(", ").join(",\n"))
            }
            Weights::Tuples(tuples) => tuples.tuples().try_for_each(|Tuple { copies, weights }| {
                let copies = join(copies.iter().map(|copy| format!("\"{}\"", join(copy, " "))), ", ");
                writeln!(f, "\n[[tuples]]\ncopies = [{copies}]\nweights = [{}]", join(weights, ", "))
            }),
        }
    }
}
