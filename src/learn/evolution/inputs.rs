//! The files that a run's settings name: its points, its openings, and its opponents' weights.
//!
//! They are read again when the run is resumed. If one had changed, the fitness would change in the middle of the
//! run, so the run keeps a checksum of each.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Evolvable, EvolveError, Settings, read_text};
use crate::arena::Spec;
use crate::formats::Source;
use crate::game::Record;
use crate::storage;
use crate::storage::envelope::Envelope;

const ENVELOPE: Envelope = Envelope { name: "dawnstone-inputs", version: 1 };
/// The limit of a point set, of a file of openings and of a weights file.
const MAX_BYTES: u64 = 16 << 20;
const MAX_OPENINGS: usize = 200_000;

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Inputs {
    /// Each file's CRC-32, by its path in the settings.
    checksums: BTreeMap<String, u32>,
}

impl Inputs {
    /// The files that `settings` name, as they are now.
    pub fn of(settings: &Settings) -> Result<Inputs, EvolveError> {
        let specs = settings.fitness.specs().map(str::parse).collect::<Result<Vec<Spec>, _>>()?;
        let mut inputs = Inputs::default();
        let lists =
            [&settings.points.file, &settings.fitness.openings].into_iter().filter_map(Option::as_deref);
        for path in specs.iter().filter_map(Spec::weights_path).chain(lists) {
            inputs.checksums.insert(path.to_string_lossy().into(), checksum(path)?);
        }
        Ok(inputs)
    }

    pub fn read(path: &Path) -> Result<Inputs, EvolveError> {
        ENVELOPE.read_toml(&read_text(path, MAX_BYTES)?).map_err(EvolveError::in_file(path))
    }

    pub fn is_empty(&self) -> bool {
        self.checksums.is_empty()
    }

    /// An error that names the first file which is no longer as it was.
    pub fn check(&self) -> Result<(), EvolveError> {
        for (name, &expected) in &self.checksums {
            let path = Path::new(name);
            let fault = if !path.exists() {
                "the run needs this file: restore it, or resume from the folder where the run was begun"
            } else if checksum(path)? != expected {
                "this file has changed since the run began: restore it, or begin another run"
            } else {
                continue;
            };
            return Err(EvolveError::in_file(path)(fault));
        }
        Ok(())
    }
}

impl fmt::Display for Inputs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", ENVELOPE.toml_header(), toml::to_string(self).map_err(|_| fmt::Error)?)
    }
}

/// The openings in a file of any format of games. Of a study, the lines that end the game are left out.
pub(super) fn read_openings<G: Evolvable>(start: &G, path: &Path) -> Result<Vec<Record<G>>, EvolveError> {
    let bytes = storage::read_bytes(path, MAX_BYTES).map_err(EvolveError::in_file(path))?;
    let source = Source::new(path, &bytes[..]).map_err(EvolveError::in_file(path))?;
    let is_study = source.holds_trees();
    let mut openings = Vec::new();
    for game in start.read(source) {
        let (line, game) = game.map_err(EvolveError::in_file(path))?;
        match game.record.position().outcome() {
            None => openings.push(game.record),
            Some(_) if is_study => {}
            Some(_) => {
                return Err(EvolveError::in_file(path)(format!(
                    "the game at line or number {line} is over, so it is no opening"
                )));
            }
        }
        EvolveError::check("the number of openings", openings.len(), 0..=MAX_OPENINGS)
            .map_err(EvolveError::in_file(path))?;
    }
    if openings.is_empty() {
        Err(EvolveError::in_file(path)("there is no opening in it"))
    } else {
        Ok(openings)
    }
}

/// Of a text file, this covers only the words outside comments, so it may be saved again by any editor.
fn checksum(path: &Path) -> Result<u32, EvolveError> {
    let Ok(text) = storage::read_text(path, MAX_BYTES) else {
        let bytes = storage::read_bytes(path, MAX_BYTES).map_err(EvolveError::in_file(path))?;
        // A network ends in its own CRC-32, which would make that of the whole file the same for every network.
        return Ok(crc32fast::hash(&bytes[..bytes.len().saturating_sub(size_of::<u32>())]));
    };
    let mut hasher = crc32fast::Hasher::new();
    let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']);
    for word in lines.filter_map(|line| line.split(['#', '%']).next()).flat_map(str::split_whitespace) {
        hasher.update(word.as_bytes());
        hasher.update(b" ");
    }
    Ok(hasher.finalize())
}
