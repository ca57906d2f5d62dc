//! The files that a run's settings name: its points, and its opponents' weights.
//!
//! They are read again when the run is resumed. If one had changed, the fitness would change in the middle of the
//! run, so the run keeps a checksum of each.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{EvolveError, Settings, read_text};
use crate::arena::Spec;
use crate::storage;
use crate::storage::envelope::Envelope;

const ENVELOPE: Envelope = Envelope { name: "dawnstone-inputs", version: 1 };
/// The limit of a point set and of a weights file.
const MAX_BYTES: u64 = 16 << 20;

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
        for path in specs.iter().filter_map(Spec::othello_file).chain(settings.points.file.as_deref()) {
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
