//! Files that grow at their end: logs, and a match's games.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::paths::is_stream;
use super::sharing;

/// A file that gains whole records. If the disk fills in the middle of one, that record is taken off again.
///
/// It is opened for writing rather than for appending, since Windows can neither cut nor lock a file that is open
/// only for appending.
#[derive(Debug)]
pub struct Appender {
    path: PathBuf,
    file: File,
    /// False for a pipe or a device, which can only be written to.
    can_seek: bool,
}

impl Appender {
    /// Opens the file, and makes it if it is missing.
    pub(crate) fn open(path: &Path) -> io::Result<Appender> {
        let can_seek = !is_stream(path);
        let file = File::options().read(can_seek).write(true).create(true).truncate(false).open(path)?;
        Ok(Appender { path: path.into(), file, can_seek })
    }

    /// Like [`open`](Self::open), and keeps other programs from claiming the file while it is open. They can still
    /// read it. The error is `WouldBlock` if one has claimed it.
    pub(crate) fn claim(path: &Path) -> io::Result<Appender> {
        let file = sharing::claim(File::options().read(true).write(true).create(true).truncate(false), path)?;
        Ok(Appender { path: path.into(), file, can_seek: true })
    }

    /// Adds `bytes`, whole or not at all. The caller must be the file's only writer.
    pub(crate) fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        let end = self.file.seek(SeekFrom::End(0))?;
        self.file.write_all(bytes).inspect_err(|_| _ = self.cut(end))
    }

    /// Adds `text` on lines of its own, whole or not at all. Several programs may add to one file. If one
    /// has replaced or removed it, the lines go to the file that is now at its path.
    pub fn append_lines(&mut self, text: &str) -> io::Result<()> {
        if !self.can_seek {
            return self.file.write_all(text.as_bytes());
        }
        if Handle::from_path(&self.path).ok() != Some(Handle::from_file(self.file.try_clone()?)?) {
            *self = Appender::open(&self.path)?;
        }
        _ = self.file.lock();
        let appended = self.is_in_a_line().and_then(|is_in_a_line| {
            self.append([if is_in_a_line { "\n" } else { "" }, text].concat().as_bytes())
        });
        _ = self.file.unlock();
        appended
    }

    fn is_in_a_line(&mut self) -> io::Result<bool> {
        let mut last = [b'\n'];
        if self.file.seek(SeekFrom::End(0))? > 0 {
            self.file.seek(SeekFrom::End(-1))?;
            self.file.read_exact(&mut last)?;
        }
        Ok(last != [b'\n'])
    }

    /// The file, to be read from its start.
    pub(crate) fn reader(&mut self) -> io::Result<&File> {
        self.file.rewind()?;
        Ok(&self.file)
    }

    /// Drops all that follows the first `length` bytes.
    pub(crate) fn cut(&mut self, length: u64) -> io::Result<()> {
        self.file.set_len(length)
    }

    /// Writes over the file's first bytes, and waits until they are on the disk.
    pub(crate) fn rewrite_header(&mut self, header: &[u8]) -> io::Result<()> {
        self.file.rewind()?;
        self.file.write_all(header)?;
        self.sync()
    }

    /// Waits until all that was added is on the disk.
    pub(crate) fn sync(&mut self) -> io::Result<()> {
        self.file.sync_data()
    }
}
