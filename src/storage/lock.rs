//! The right to change a folder.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::sharing::{remove_when_closed, rename};

pub(super) const LOCK: &str = "lock";
/// A file that is being removed has this name, followed by a number.
const RETIRED: &str = ".dawnstone-retired-";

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
    ///
    /// Readers that have mapped the old file keep it. Windows cannot rename over a mapped file, so there the old one
    /// is [removed](Self::remove) first, and for a moment the folder has neither.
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
        let put_in_place = || {
            write(&file)?;
            file.sync_all()?;
            drop(file);
            if cfg!(windows) {
                self.remove(name)?;
            }
            rename(&draft, &self.folder.join(name))
        };
        put_in_place().inspect_err(|_| _ = fs::remove_file(&draft))
    }

    /// Removes a file of the folder, if it is there. Readers that have mapped it keep it.
    ///
    /// Windows cannot remove a mapped file, but can rename it. So the file first gets a name that is in nobody's way,
    /// and keeps that until its last reader has closed it. Any that a crash has left are removed too.
    pub(crate) fn remove(&self, name: &str) -> io::Result<()> {
        let retired = |number: u64| self.folder.join(format!("{RETIRED}{number}"));
        let mut numbers = self.retired_numbers()?;
        let free = (0..).find(|number| !numbers.contains(number)).unwrap_or_default();
        match rename(&self.folder.join(name), &retired(free)) {
            Ok(()) => numbers.push(free),
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
        for number in numbers {
            // This fails for one that is already waiting for its last reader.
            _ = remove_when_closed(&retired(number));
        }
        Ok(())
    }

    fn retired_numbers(&self) -> io::Result<Vec<u64>> {
        let number = |entry: fs::DirEntry| entry.file_name().to_str()?.strip_prefix(RETIRED)?.parse().ok();
        Ok(fs::read_dir(&self.folder)?.flatten().filter_map(number).collect())
    }
}

/// Windows may take its time to unlock a file that is merely closed. On Unix, unlocking in a forked child would take
/// the lock from its parent.
#[cfg(windows)]
impl Drop for Lock {
    fn drop(&mut self) {
        _ = self._file.as_file().unlock();
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use memmap2::MmapOptions;

    use super::*;

    #[test]
    #[cfg_attr(target_family = "wasm", ignore = "there are no files")]
    fn readers_keep_a_mapped_file_that_is_replaced_and_nothing_is_left_of_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("index");
        fs::write(folder.path().join(format!("{RETIRED}0")), "left by a crash").unwrap();
        let lock = Lock::take(folder.path(), false).unwrap();
        let mut readers = Vec::new();
        for version in ["0", "1", "2", "3"] {
            // Every other round goes as on Windows.
            if readers.len() % 2 == 1 {
                lock.remove("index").unwrap();
                assert!(!path.exists());
            }
            lock.replace("index", LOCK, |mut file| file.write_all(version.as_bytes())).unwrap();
            let file = File::open(&path).unwrap();
            readers.push((version, MmapOptions::new().map_raw_read_only(&file).unwrap(), file));
        }
        for (version, _map, file) in readers {
            assert_eq!(io::read_to_string(file).unwrap(), version);
        }
        let mut names: Vec<_> =
            fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name()).collect();
        names.sort();
        assert_eq!(names, ["index", LOCK]);
    }
}
