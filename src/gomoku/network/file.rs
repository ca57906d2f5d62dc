//! A network as a file.
//!
//! ```text
//! "DAWNFIVE"  version:u32  rule:u8  for each perspective (embeddings:i8s  dense layers:i16s)  origin  crc32:u32
//! ```

use super::layout::HIDDEN;
use super::line_pattern::LINE_PATTERNS;
use super::version_1::{widen_dense, widen_embedding};
use super::{Network, Perspective};
use crate::gomoku::Rule;
use crate::storage::envelope::{Envelope, Unopened};

const VERSION: u32 = 2;
const ENVELOPE: Envelope = Envelope { name: "DAWNFIVE", version: VERSION };

/// Why a [`Network`] cannot be used.
///
/// ```
/// use dawnstone::gomoku::{Network, NetworkError};
///
/// assert_eq!(Network::from_bytes(b"h8i9").unwrap_err(), NetworkError::Foreign);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NetworkError {
    /// The bytes are of another kind of file.
    #[error("this is not a Gomoku network")]
    Foreign,
    /// They have been cut short or changed.
    #[error("the Gomoku network is damaged")]
    Damaged,
    /// A later release wrote them, in this version of the format.
    #[error("the Gomoku network's format is version {0}, and this release reads up to version {VERSION}")]
    Newer(u32),
    /// It has learned another rule.
    #[error("the network was trained for the {found} rule: expected one for {expected}")]
    Rule {
        /// The network's rule.
        found: Rule,
        /// The game's.
        expected: Rule,
    },
}

impl Network {
    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut weights = vec![self.rule() as u8];
        for Perspective { embeddings, dense } in self.perspectives() {
            weights.extend(bytemuck::cast_slice::<_, u8>(embeddings));
            weights.extend(dense.as_flattened().iter().flat_map(|weight| weight.to_le_bytes()));
        }
        ENVELOPE.seal(&[&weights, self.origin().as_bytes()])
    }

    /// The network that [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Network, NetworkError> {
        match ENVELOPE.open_any_version(bytes) {
            Ok((version, contents)) => read(version, contents).ok_or(NetworkError::Damaged),
            Err(Unopened::Foreign) => Err(NetworkError::Foreign),
            Err(Unopened::Damaged) => Err(NetworkError::Damaged),
            Err(Unopened::Newer(version)) => Err(NetworkError::Newer(version)),
        }
    }
}

fn read(version: u32, mut bytes: &[u8]) -> Option<Network> {
    let rule = *Rule::ALL.get(usize::from(*bytes.split_off_first()?))?;
    let mut perspectives = Vec::new();
    for _ in 0..Perspective::count(rule) {
        perspectives.push(match version {
            1 => Perspective {
                embeddings: read_embeddings(&mut bytes)?.iter().map(widen_embedding).collect(),
                dense: widen_dense(&read_dense(&mut bytes)?),
            },
            _ => Perspective {
                embeddings: read_embeddings(&mut bytes)?.to_vec(),
                dense: read_dense(&mut bytes)?,
            },
        });
    }
    Some(Network::new(rule, perspectives, String::from_utf8_lossy(bytes).into()))
}

fn read_embeddings<'a, const SIZE: usize>(bytes: &mut &'a [u8]) -> Option<&'a [[i8; SIZE]]> {
    Some(bytemuck::cast_slice(bytes.split_off(..LINE_PATTERNS * SIZE)?))
}

fn read_dense<const ROWS: usize>(bytes: &mut &[u8]) -> Option<[[i16; HIDDEN]; ROWS]> {
    let rows: [[i16; HIDDEN]; ROWS] = bytemuck::pod_read_unaligned(bytes.split_off(..2 * HIDDEN * ROWS)?);
    Some(rows.map(|row| row.map(i16::from_le)))
}
