//! A network as a file.
//!
//! ```text
//! "DAWNONET"  version:u32  rows  heads  spreads  origin  crc32:u32
//! ```

use std::sync::Arc;

use super::inputs::{PLIES, twins};
use super::{Head, Network, Row, Spreads, WIDTH};

const VERSION: u32 = 1;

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
    /// There is no memory for its table.
    #[error(transparent)]
    Memory(#[from] std::io::Error),
}

/// The rows that a file holds: those that are not the twin of an earlier one.
fn stored_rows() -> impl Iterator<Item = usize> {
    twins().into_iter().enumerate().filter(|&(row, twin)| row == twin as usize).map(|(row, _)| row)
}

impl Network {
    /// What a network's file begins with.
    pub const MAGIC: &[u8; 8] = b"DAWNONET";

    /// Reads a file that [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Network, NetworkError> {
        let rest = bytes.strip_prefix(Network::MAGIC).ok_or(NetworkError::Foreign)?;
        let (&version, rest) = rest.split_first_chunk().ok_or(NetworkError::Damaged)?;
        let (rest, &checksum) = rest.split_last_chunk().ok_or(NetworkError::Damaged)?;
        if crc32fast::hash(&bytes[..bytes.len() - 4]) != u32::from_le_bytes(checksum) {
            return Err(NetworkError::Damaged);
        }
        if u32::from_le_bytes(version) != VERSION {
            return Err(NetworkError::Newer(u32::from_le_bytes(version)));
        }
        let (rows, rest) =
            rest.split_at_checked(stored_rows().count() * WIDTH).ok_or(NetworkError::Damaged)?;
        let (heads, rest) = rest.split_at_checked(size_of::<[Head; PLIES]>()).ok_or(NetworkError::Damaged)?;
        let (spreads, origin) = rest.split_at_checked(size_of::<Spreads>()).ok_or(NetworkError::Damaged)?;

        let heads = bytemuck::pod_read_unaligned::<[Head; PLIES]>(heads).map(Head::little_endian);
        let network = Network::new(bytemuck::cast_slice::<_, Row>(rows).iter().copied(), heads)?;
        let spreads = Arc::new(bytemuck::pod_read_unaligned::<Spreads>(spreads).little_endian());
        Ok(Network { spreads, origin: String::from_utf8_lossy(origin).into(), ..network })
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [&Network::MAGIC[..], &VERSION.to_le_bytes()].concat();
        stored_rows().for_each(|row| bytes.extend(bytemuck::bytes_of(&self.table()[row])));
        bytes.extend(bytemuck::bytes_of(&self.heads().map(Head::little_endian)));
        bytes.extend(bytemuck::bytes_of(&self.spreads.little_endian()));
        bytes.extend(self.origin.as_bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}

impl Head {
    fn little_endian(self) -> Head {
        Head { bias: self.bias.to_le(), ..self }
    }
}

impl Spreads {
    fn little_endian(self) -> Spreads {
        let [midgame, endgame] =
            [self.midgame, self.endgame].map(|table| table.map(|row| row.map(u16::to_le)));
        Spreads { midgame, endgame }
    }
}
