//! Files that a command writes whole.

use std::io::Write;
use std::path::Path;

use anyhow::Context;
use atomic_write_file::AtomicWriteFile;

/// Writes or replaces a file, all at once.
pub fn save(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let write = |mut file: AtomicWriteFile| file.write_all(bytes).and_then(|()| file.commit());
    AtomicWriteFile::open(path).and_then(write).with_context(|| format!("cannot write {}", path.display()))
}
