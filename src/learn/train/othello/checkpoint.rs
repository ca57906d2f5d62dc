//! A run as a file. A run that is resumed from it gives the same network as an uninterrupted one.
//!
//! ```text
//! "DAWNTRAN"  version:u32  games played, games planned, seed, depth:u64  the model:f32s  origin  crc32:u32
//! ```

use super::{Model, Plan, Progress, Training};
use crate::learn::train::CheckpointError;
use crate::storage::envelope::Envelope;

const ENVELOPE: Envelope = Envelope { name: "DAWNTRAN", version: 1 };

impl Training {
    /// The contents of its checkpoint.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Progress { plan, games, origin } = &self.progress;
        let numbers = [*games, plan.games, plan.seed, plan.depth.into()].map(u64::to_le_bytes);
        let model: Vec<_> = self.model.clone().parameters().map(|number| number.to_le_bytes()).collect();
        ENVELOPE.seal(&[numbers.as_flattened(), model.as_flattened(), origin.as_bytes()])
    }

    /// The run that [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Training, CheckpointError> {
        read(ENVELOPE.open(bytes).map_err(CheckpointError::of)?).ok_or(CheckpointError::Damaged)
    }
}

fn read(bytes: &[u8]) -> Option<Training> {
    let (numbers, mut rest) = bytes.split_first_chunk()?;
    let [games, planned, seed, depth] = bytemuck::cast::<[u8; 32], [u64; 4]>(*numbers).map(u64::from_le);
    let plan = Plan { games: planned, depth: depth.try_into().ok()?, seed };
    let mut model = Model::random(0);
    for number in model.parameters() {
        let bytes;
        (bytes, rest) = rest.split_first_chunk()?;
        *number = f32::from_le_bytes(*bytes);
    }
    Some(Training { progress: Progress { plan, games, origin: String::from_utf8_lossy(rest).into() }, model })
}
