//! Reading files and lines in bounded memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// How much of a file is read to tell its kind.
const HEAD_BYTES: u64 = 4096;

/// A file's first bytes.
pub(super) fn head(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(HEAD_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Text, decoded as its byte-order mark says. What cannot be decoded is replaced.
pub(super) fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// A whole file. The error is `FileTooLarge` if it has more than `most` bytes.
pub(crate) fn read_bytes(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(most.saturating_add(1)).read_to_end(&mut bytes)? as u64 > most {
        return Err(io::Error::new(
            ErrorKind::FileTooLarge,
            format!("longer than the limit of {most} bytes"),
        ));
    }
    Ok(bytes)
}

/// A whole text file of up to `most` bytes, decoded as its byte-order mark says.
pub(crate) fn read_text(path: &Path, most: u64) -> io::Result<String> {
    io::read_to_string(DecodeReaderBytes::new(&read_bytes(path, most)?[..]))
}

/// The longest line of any file or protocol.
const MAX_LINE_BYTES: usize = 1 << 20;

/// Lines without their ends, which may be LF, CRLF or CR. An error is the last item.
pub(crate) struct Lines<R> {
    reader: Option<R>,
    after_cr: bool,
    number: usize,
}

impl<R: BufRead> Lines<R> {
    pub fn new(reader: R) -> Self {
        Self { reader: Some(reader), after_cr: false, number: 0 }
    }

    fn read_line(&mut self, reader: &mut R) -> io::Result<Option<String>> {
        let mut line = Vec::new();
        self.number += 1;
        for byte in reader.bytes() {
            match (byte?, std::mem::take(&mut self.after_cr)) {
                (b'\n', true) => {}
                (end @ (b'\n' | b'\r'), _) => {
                    self.after_cr = end == b'\r';
                    return Ok(Some(String::from_utf8_lossy(&line).into_owned()));
                }
                _ if line.len() == MAX_LINE_BYTES => {
                    let fault =
                        format!("line {}: longer than the limit of {MAX_LINE_BYTES} bytes", self.number);
                    return Err(io::Error::new(io::ErrorKind::InvalidData, fault));
                }
                (byte, _) => line.push(byte),
            }
        }
        Ok((!line.is_empty()).then(|| String::from_utf8_lossy(&line).into_owned()))
    }
}

impl<R: Read> Lines<BufReader<DecodeReaderBytes<R, Vec<u8>>>> {
    /// The lines of a file, decoded as its byte-order mark says.
    pub fn of_file(file: R) -> Self {
        Lines::new(BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(file)))
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = io::Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut reader = self.reader.take()?;
        let line = self.read_line(&mut reader).transpose();
        if let Some(Ok(_)) = line {
            self.reader = Some(reader);
        }
        line
    }
}
