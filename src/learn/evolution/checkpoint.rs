//! A run's state as a file.
//!
//! It is the line `dawnstone-checkpoint VERSION`, the state in the postcard encoding, and a
//! little-endian CRC-32 of that state.

use serde::{Deserialize, Serialize};

use super::generations::State;
use super::{Evolution, Evolvable};
use crate::storage::envelope::{Envelope, with_checksum, without_checksum};

const ENVELOPE: Envelope = Envelope { name: "dawnstone-checkpoint", version: 1 };

#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint {
    pub state: State,
    /// The text of the settings that led to it.
    pub settings: String,
}

impl Checkpoint {
    pub fn of(evolution: &Evolution<impl Evolvable>) -> Checkpoint {
        Checkpoint { state: evolution.state.clone(), settings: evolution.settings.to_string() }
    }

    pub fn to_bytes(&self) -> postcard::Result<Vec<u8>> {
        let state = with_checksum(postcard::to_allocvec(self)?);
        Ok([ENVELOPE.first_line().into_bytes(), state].concat())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Checkpoint, String> {
        let rest = ENVELOPE.after_first_line(bytes).map_err(|fault| fault.to_string())?;
        let checkpoint = without_checksum(rest).and_then(|state| postcard::from_bytes(state).ok());
        checkpoint.ok_or("the file is damaged".into())
    }
}
