//! [`Weights`] as a TOML file. A table of pairs is written as its lower triangle.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;
use std::str::FromStr;

use serde::Deserialize;

use super::{SHAPES, Weights, WeightsError};
use crate::game::whole_numbers;
use crate::storage::envelope::Envelope;
use crate::storage::{self, Existing, Output};

const MAX_FILE_BYTES: u64 = 1 << 20;
const ENVELOPE: Envelope = Envelope { name: "dawnstone-gomoku-weights", version: 1 };

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    attack: Vec<Vec<f64>>,
    defence: Vec<Vec<f64>>,
    mine: Vec<Vec<f64>>,
    theirs: Vec<Vec<f64>>,
    edge: Vec<f64>,
}

impl Weights {
    /// Whether `text` is meant as Gomoku's weights. Comments do not count.
    pub(crate) fn are_meant_by(text: &str) -> bool {
        let mut settings = text.lines().filter_map(|line| line.split('#').next()?.split_once('='));
        settings.any(|(key, value)| key.trim() == "attack" || value.contains(ENVELOPE.name))
    }

    /// Writes a `dawnstone-gomoku-weights` file. It may replace another, but no other kind of file and no part of a run.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let is_weights = |file: &Existing| {
            storage::read_text(file.path(), MAX_FILE_BYTES).is_ok_and(|text| text.parse::<Weights>().is_ok())
        };
        Output::new(path.as_ref(), "a dawnstone-gomoku-weights file", is_weights)?
            .write(self.to_string().as_bytes())
    }
}

impl FromStr for Weights {
    type Err = WeightsError;

    /// Unless the weights are whole numbers within ±2,500, they are scaled to that range and rounded.
    fn from_str(text: &str) -> Result<Weights, WeightsError> {
        let File { attack, defence, mine, theirs, edge } =
            ENVELOPE.read_toml(text).map_err(|fault| WeightsError(fault.to_string()))?;
        let tables = [attack, defence, mine, theirs];
        for (name, rows) in Weights::TABLES.iter().zip(&tables) {
            let lengths: Vec<usize> = rows.iter().map(Vec::len).collect();
            if !lengths.iter().copied().eq(1..=SHAPES) {
                let found = &lengths[..lengths.len().min(2 * SHAPES)];
                return Err(WeightsError(format!(
                    "{name} has rows of {found:?} weights: expected rows of 1 to {SHAPES} weights, each row one longer than the last"
                )));
            }
        }
        if edge.len() != Weights::EDGE_DISTANCES {
            return Err(WeightsError(format!(
                "edge has {} weights: expected {}",
                edge.len(),
                Weights::EDGE_DISTANCES
            )));
        }
        let weights = [tables.concat().concat(), edge].concat();
        if let Some(weight) = weights.iter().find(|weight| !weight.is_finite()) {
            return Err(WeightsError(format!("a weight is {weight}: expected a finite number")));
        }
        Ok(Weights::from_whole(&whole_numbers(&weights, Weights::LARGEST)))
    }
}

impl Display for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\nedge = {:?}", ENVELOPE.toml_header(), self.edge)?;
        for (name, table) in Weights::TABLES.iter().zip(&self.tables) {
            writeln!(f, "\n{name} = [")?;
            for (higher, (row, shape)) in table.iter().zip(Weights::SHAPES).enumerate() {
                writeln!(f, "  {:?}, # {shape}", &row[..=higher])?;
            }
            writeln!(f, "]")?;
        }
        Ok(())
    }
}
