//! Replacing a file whole: a draft is written beside it, synced, and renamed over it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

#[cfg(not(windows))]
use atomic_write_file::AtomicWriteFile as Draft;

#[cfg(windows)]
use super::draft::Draft;
use super::paths::{folder_of, is_stream, resolve};

/// A file's next contents. Unless it is committed, the file stays as it was and no draft is left.
pub(crate) enum Replacement {
    Draft(Draft),
    /// A pipe or a device, such as `/dev/null`, has no contents to replace and must not be renamed over.
    Stream(File),
}

impl Replacement {
    /// On Unix the draft takes the owner and permissions of the file that `path` leads to.
    pub fn begin(path: &Path) -> io::Result<Replacement> {
        if is_stream(path) {
            return File::options().write(true).open(path).map(Replacement::Stream);
        }
        Draft::open(resolve(path)?).map(Replacement::Draft)
    }

    /// Gives the draft the permissions of `model`, if that exists. What is made from a private file is private.
    pub fn take_permissions_of(&self, model: &Path) -> io::Result<()> {
        match (self, model.metadata()) {
            (Replacement::Draft(draft), Ok(model)) => draft.set_permissions(model.permissions()),
            _ => Ok(()),
        }
    }

    pub fn commit(self) -> io::Result<()> {
        match self {
            Replacement::Draft(draft) => draft.commit(),
            Replacement::Stream(_) => Ok(()),
        }
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Replacement::Draft(draft) => draft.write(bytes),
            Replacement::Stream(stream) => stream.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes or replaces a file of the program's own, whole or not at all. For a path that a user has named, use an
/// [`Output`](super::Output), which first looks at what is there.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = Replacement::begin(path)?;
    file.write_all(bytes)?;
    file.commit()
}

/// Like [`replace`], for a secret. On Unix only its owner can read the file, or enter the folders that are made
/// for it.
#[cfg(unix)]
pub fn replace_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};

    use atomic_write_file::unix::OpenOptionsExt as _;

    let path = resolve(path)?;
    fs::DirBuilder::new().mode(0o700).recursive(true).create(folder_of(&path))?;
    let mut file = Draft::options().preserve_mode(false).preserve_owner(false).mode(0o600).open(path)?;
    file.write_all(bytes)?;
    file.commit()
}

/// Like [`replace`], for a secret. On Windows the file has its folder's permissions, which in a user's profile keep
/// other users out.
#[cfg(not(unix))]
pub fn replace_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder_of(&resolve(path)?))?;
    replace(path, bytes)
}

/// Opens a file that its caller changes in place, such as a memory-mapped index.
pub(crate) fn open_in_place(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).open(path)
}

/// Removes a file, if it is there.
pub(crate) fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}
