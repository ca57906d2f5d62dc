//! A network as a file.
//!
//! ```text
//! "DAWNONET"  version:u32  embeddings  hidden  heads  sigmas  origin  crc32:u32
//! ```

use std::sync::Arc;

use super::inputs::{PLIES, TWINS};
use super::{Embedding, Head, Hidden, Network, ProbCutSigmas, WIDTH};
use crate::storage::envelope::{Envelope, Unopened};

const VERSION: u32 = 1;
const ENVELOPE: Envelope = Envelope { name: "DAWNONET", version: VERSION };

/// Why bytes are not a [`Network`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NetworkError {
    /// They do not begin as a network does.
    #[error("this is not an Othello network")]
    Foreign,
    /// A later release wrote them, in this version of the format.
    #[error("the network's format is version {0}, and this release reads up to version {VERSION}")]
    Newer(u32),
    /// They have been cut short or changed.
    #[error("the network is damaged: its length or its checksum is wrong")]
    Damaged,
    /// There is no memory for its embeddings.
    #[error(transparent)]
    Memory(#[from] std::io::Error),
}

/// The features whose embeddings a file holds: those that are not the twin of an earlier one.
fn stored_features() -> impl Iterator<Item = usize> {
    TWINS.iter().enumerate().filter(|&(feature, &twin)| feature == twin as usize).map(|(feature, _)| feature)
}

impl Network {
    /// What a network's file begins with.
    pub(crate) const MAGIC: &[u8] = ENVELOPE.name.as_bytes();

    /// Reads a file that [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Network, NetworkError> {
        let rest = ENVELOPE.open(bytes).map_err(|fault| match fault {
            Unopened::Foreign => NetworkError::Foreign,
            Unopened::Damaged => NetworkError::Damaged,
            Unopened::Newer(version) => NetworkError::Newer(version),
        })?;
        let (embeddings, rest) =
            rest.split_at_checked(stored_features().count() * WIDTH).ok_or(NetworkError::Damaged)?;
        let (hidden, rest) = rest.split_at_checked(size_of::<Hidden>()).ok_or(NetworkError::Damaged)?;
        let (heads, rest) = rest.split_at_checked(size_of::<[Head; PLIES]>()).ok_or(NetworkError::Damaged)?;
        let (sigmas, origin) =
            rest.split_at_checked(size_of::<ProbCutSigmas>()).ok_or(NetworkError::Damaged)?;

        let heads = bytemuck::pod_read_unaligned::<[Head; PLIES]>(heads).map(Head::little_endian);
        let embeddings = bytemuck::cast_slice::<_, Embedding>(embeddings).iter().copied();
        let network = Network::new(embeddings, bytemuck::pod_read_unaligned(hidden), heads)?;
        let sigmas = Arc::new(bytemuck::pod_read_unaligned::<ProbCutSigmas>(sigmas).little_endian());
        Ok(Network { sigmas, origin: String::from_utf8_lossy(origin).into(), ..network })
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let embeddings: Vec<Embedding> =
            stored_features().map(|feature| self.embeddings()[feature]).collect();
        ENVELOPE.seal(&[
            bytemuck::cast_slice(&embeddings),
            bytemuck::bytes_of(self.hidden()),
            bytemuck::bytes_of(&self.heads().map(Head::little_endian)),
            bytemuck::bytes_of(&self.sigmas.little_endian()),
            self.origin.as_bytes(),
        ])
    }
}

impl Head {
    fn little_endian(self) -> Head {
        Head { bias: self.bias.to_le(), hidden_biases: self.hidden_biases.map(i16::to_le), ..self }
    }
}

impl ProbCutSigmas {
    fn little_endian(self) -> ProbCutSigmas {
        let [midgame, endgame] =
            [self.midgame, self.endgame].map(|table| table.map(|feature| feature.map(u16::to_le)));
        ProbCutSigmas { midgame, endgame }
    }
}
