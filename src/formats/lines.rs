//! Text, a line at a time, in bounded memory.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::ReadError;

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

/// The numbered lines of a file that hold more than separators, without their `%` and `#` comments.
pub(super) fn content(file: impl Read) -> impl Iterator<Item = Result<(usize, String), ReadError>> {
    Lines::of_file(file).zip(1..).filter_map(|(line, number)| match line {
        Ok(mut line) => {
            line.truncate(line.find(['%', '#']).unwrap_or(line.len()));
            let blank = line.chars().all(|c| c.is_whitespace() || ",;\"".contains(c));
            (!blank).then_some(Ok((number, line)))
        }
        Err(error) => Some(Err(error.into())),
    })
}

/// Parses each entry. A first one that fails and starts with a word is marked as a likely title.
pub(super) fn parse_entries<T>(
    entries: impl Iterator<Item = Result<(usize, String), ReadError>>,
    parse: impl Fn(&str) -> Result<T, String>,
) -> impl Iterator<Item = Result<(usize, T), ReadError>> {
    entries.enumerate().map(move |(index, entry)| {
        let (number, text) = entry?;
        match parse(&text) {
            Ok(parsed) => Ok((number, parsed)),
            Err(fault) if index == 0 && is_prose(&text) => Err(ReadError::Title(number, fault)),
            Err(fault) => Err(ReadError::Entry(number, fault)),
        }
    })
}

/// A move's letter is followed by a number, and a board is too long for a word.
fn is_prose(line: &str) -> bool {
    let mut words = line.split(|c: char| c.is_whitespace() || ",;\"=".contains(c));
    let first = words.find(|word| word.contains(char::is_alphabetic)).unwrap_or_default();
    let letters = first.chars().take_while(|c| c.is_alphabetic()).count();
    letters >= 2 && first.len() < 40 && !["black:", "white:"].iter().any(|key| line.contains(key))
}
