//! Files that a command writes whole.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use atomic_write_file::AtomicWriteFile;
use clap::builder::{PathBufValueParser, TypedValueParser};

/// A picture's path. Another extension asks for a format that is not written, or is a slip that would
/// overwrite the command's input.
pub fn svg_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match path.extension() {
        Some(extension) if !extension.eq_ignore_ascii_case("svg") => Err("expected a name that ends in .svg"),
        _ => Ok(path),
    })
}

/// Writes or replaces a file, all at once.
pub fn save(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let write = |mut file: AtomicWriteFile| file.write_all(bytes).and_then(|()| file.commit());
    AtomicWriteFile::open(path).and_then(write).with_context(|| format!("cannot write {}", path.display()))
}
