//! A run as a file, from which it goes on to the very network that an unbroken run gives.
//!
//! ```text
//! "DAWNTRAN"  version:u32  games played, games planned, seed, depth:u64  the model:f32s  origin  crc32:u32
//! ```

use super::{Model, Plan, Progress, Training};

const MAGIC: &[u8; 8] = b"DAWNTRAN";
const VERSION: u32 = 1;

/// Why bytes are not a [`Training`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointError {
    /// They have been cut short or changed, or never were one.
    #[error("this is not a checkpoint of training, or it is damaged")]
    Damaged,
    /// A later release wrote them, in this version of the format.
    #[error("the checkpoint's format is version {0}, and this release reads up to version {VERSION}")]
    Newer(u32),
}

impl Training {
    /// The contents of its checkpoint.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Model { rows, steps, weights, biases, .. } = &self.model;
        let parts: [&[f32]; 4] = [bytemuck::cast_slice(rows), steps, bytemuck::cast_slice(weights), biases];
        let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
        let Progress { plan, games, origin } = &self.progress;
        bytes.extend(
            [*games, plan.games, plan.seed, plan.depth.into()].into_iter().flat_map(u64::to_le_bytes),
        );
        bytes.extend(parts.into_iter().flatten().flat_map(|number| number.to_le_bytes()));
        bytes.extend(origin.bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The run that [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Training, CheckpointError> {
        let sound =
            bytes.split_last_chunk().filter(|(body, crc)| crc32fast::hash(body).to_le_bytes() == **crc);
        let body = sound.and_then(|(body, _)| body.strip_prefix(MAGIC)?.split_first_chunk());
        match body.map(|(&version, rest)| (u32::from_le_bytes(version), rest)) {
            Some((VERSION, rest)) => read(rest).ok_or(CheckpointError::Damaged),
            Some((version, _)) => Err(CheckpointError::Newer(version)),
            None => Err(CheckpointError::Damaged),
        }
    }
}

fn read(bytes: &[u8]) -> Option<Training> {
    let (numbers, mut rest) = bytes.split_first_chunk()?;
    let [games, planned, seed, depth] = bytemuck::cast::<[u8; 32], [u64; 4]>(*numbers).map(u64::from_le);
    let plan = Plan { games: planned, depth: depth.try_into().ok()?, seed };
    let mut model = Model::random(0);
    let Model { rows, steps, weights, biases, .. } = &mut model;
    let parts: [&mut [f32]; 4] =
        [bytemuck::cast_slice_mut(rows), steps, bytemuck::cast_slice_mut(weights), biases];
    for number in parts.into_iter().flatten() {
        let bytes;
        (bytes, rest) = rest.split_first_chunk()?;
        *number = f32::from_le_bytes(*bytes);
    }
    Some(Training { progress: Progress { plan, games, origin: String::from_utf8_lossy(rest).into() }, model })
}
