//! Reading ahead in a file that cannot seek, such as a pipe.

use std::io::{self, Cursor, Read};

/// A reader that keeps a copy of what is read through it, and of the error that ended that.
pub(super) struct Recorder<R> {
    file: R,
    bytes: Vec<u8>,
    error: Option<io::Error>,
}

impl<R: Read> Recorder<R> {
    pub fn new(file: R) -> Self {
        Recorder { file, bytes: Vec::new(), error: None }
    }

    /// The file, as if nothing had been read.
    pub fn rewind(self) -> impl Read {
        Cursor::new(self.bytes).chain(Failure(self.error)).chain(self.file)
    }
}

impl<R: Read> Read for Recorder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.file.read(buffer) {
            Ok(count) => {
                self.bytes.extend(&buffer[..count]);
                Ok(count)
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => Err(error),
            Err(error) => Err(self.error.insert(error).kind().into()),
        }
    }
}

/// Gives an error once, and then nothing.
struct Failure(Option<io::Error>);

impl Read for Failure {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}
