//! Reading files and lines in bounded memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// How much of a file is read to tell its kind. That holds any one game that is only moves.
pub(crate) const HEAD_BYTES: usize = 4096;

/// A file's first bytes.
pub(crate) fn head(file: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(HEAD_BYTES as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Text, decoded as its byte-order mark says. What cannot be decoded is replaced.
pub(crate) fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// A whole file. The error is `FileTooLarge` if it has more than `most` bytes.
pub fn read_bytes(path: &Path, most: u64) -> io::Result<Vec<u8>> {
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

/// Reads the lines of a file, a protocol or a person in bounded memory.
///
/// A line comes without its end, which may be LF, CRLF or CR, and bytes that are not UTF-8 are replaced. An error is
/// the last item.
///
/// ```
/// use dawnstone::storage::LineReader;
///
/// let lines = LineReader::cutting(&b"f5\r\nfar too long\rd6"[..], 3);
/// assert_eq!(lines.collect::<Result<Vec<_>, _>>()?, ["f5", "far", "d6"]);
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct LineReader<R> {
    reader: R,
    /// How many bytes to keep of a line, if a long one is no error.
    cut_at: Option<usize>,
    /// An LF after a CR is skipped by the next read, since waiting for it now could block.
    after_cr: bool,
    number: usize,
    is_over: bool,
}

impl<R: BufRead> LineReader<R> {
    /// A line of more than 1 MiB is an error.
    pub fn new(reader: R) -> Self {
        Self { reader, cut_at: None, after_cr: false, number: 0, is_over: false }
    }

    /// Keeps the first `most` bytes of each line and drops the rest, for a conversation that must go on.
    pub fn cutting(reader: R, most: usize) -> Self {
        Self { cut_at: Some(most), ..Self::new(reader) }
    }

    fn read_line(&mut self) -> io::Result<Option<String>> {
        let mut line = Vec::new();
        self.number += 1;
        for byte in self.reader.by_ref().bytes() {
            match (byte?, std::mem::take(&mut self.after_cr)) {
                (b'\n', true) => {}
                (end @ (b'\n' | b'\r'), _) => {
                    self.after_cr = end == b'\r';
                    return Ok(Some(String::from_utf8_lossy(&line).into_owned()));
                }
                (byte, _) if line.len() < self.cut_at.unwrap_or(MAX_LINE_BYTES) => line.push(byte),
                _ if self.cut_at.is_some() => {}
                _ => {
                    let fault =
                        format!("line {}: longer than the limit of {MAX_LINE_BYTES} bytes", self.number);
                    return Err(io::Error::new(ErrorKind::InvalidData, fault));
                }
            }
        }
        Ok((!line.is_empty()).then(|| String::from_utf8_lossy(&line).into_owned()))
    }
}

impl<R: Read> LineReader<BufReader<DecodeReaderBytes<R, Vec<u8>>>> {
    /// The lines of a file, decoded as its byte-order mark says.
    pub(crate) fn of_file(file: R) -> Self {
        Self::new(BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(file)))
    }
}

impl<R: BufRead> Iterator for LineReader<R> {
    type Item = io::Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.is_over {
            return None;
        }
        let line = self.read_line().transpose();
        self.is_over = !matches!(line, Some(Ok(_)));
        line
    }
}
