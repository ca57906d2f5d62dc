//! The right to change a folder.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use same_file::Handle;

pub(super) const LOCK: &str = "lock";

/// The right to change a folder, which one program has at a time. The system takes it back from one that dies.
#[derive(Debug)]
pub struct Lock {
    folder: PathBuf,
    _file: Handle,
}

impl Lock {
    /// Locks the file `lock` in `folder`. If another program has it, this either waits or fails with `WouldBlock`.
    /// The error is `NotFound` if the folder is missing, or was removed during the wait.
    pub fn take(folder: &Path, wait: bool) -> io::Result<Lock> {
        let path = folder.join(LOCK);
        let file = File::options().write(true).create(true).truncate(false).open(&path);
        // One who may only read can still find out whether a writer is at work.
        let file = file.or_else(|error| File::open(&path).map_err(|_| error))?;
        if wait { file.lock() } else { file.try_lock().map_err(io::Error::from) }?;
        let file = Handle::from_file(file)?;
        if file != Handle::from_path(&path)? {
            return Err(ErrorKind::NotFound.into());
        }
        Ok(Lock { folder: folder.into(), _file: file })
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Replaces a large file of the folder with what `write` puts in its draft, which has the permissions of the
    /// file `model`. The draft's name is always the same, so one that a crash has left is soon replaced.
    pub(crate) fn replace(
        &self,
        name: &str,
        model: &str,
        write: impl FnOnce(&File) -> io::Result<()>,
    ) -> io::Result<()> {
        let draft = self.folder.join(format!("{name}.new"));
        let file = File::create(&draft)?;
        // Some file systems have no permissions to set.
        _ = self.folder.join(model).metadata().and_then(|model| file.set_permissions(model.permissions()));
        write(&file)
            .and_then(|()| file.sync_all())
            .and_then(|()| fs::rename(&draft, self.folder.join(name)))
            .inspect_err(|_| _ = fs::remove_file(&draft))
    }
}
