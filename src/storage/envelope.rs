//! What a network's file and a training checkpoint are wrapped in.
//!
//! ```text
//! magic  version:u32  contents  crc32:u32
//! ```

pub struct Envelope {
    pub magic: &'static [u8; 8],
    pub version: u32,
}

pub enum Unopened {
    Foreign,
    Damaged,
    Newer(u32),
}

impl Envelope {
    pub fn seal(&self, contents: &[&[u8]]) -> Vec<u8> {
        let mut bytes = [&[self.magic, &self.version.to_le_bytes()[..]], contents].concat().concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8], Unopened> {
        let rest = bytes.strip_prefix(self.magic).ok_or(Unopened::Foreign)?;
        let (&version, rest) = rest.split_first_chunk().ok_or(Unopened::Damaged)?;
        let (contents, &checksum) = rest.split_last_chunk().ok_or(Unopened::Damaged)?;
        if crc32fast::hash(&bytes[..bytes.len() - checksum.len()]).to_le_bytes() != checksum {
            return Err(Unopened::Damaged);
        }
        match u32::from_le_bytes(version) {
            version if version == self.version => Ok(contents),
            version => Err(Unopened::Newer(version)),
        }
    }
}
