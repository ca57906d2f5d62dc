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

/// The numbered lines of a file that hold more than separators.
pub(super) fn numbered(file: impl Read) -> impl Iterator<Item = Result<(usize, String), ReadError>> {
    let mut binary = false;
    let lines = Lines::of_file(file).zip(1..).map_while(move |(line, number)| match line {
        _ if binary => None,
        Ok(line) if line.contains('\0') => {
            binary = true;
            Some(Err(ReadError::File("this is not a text file".into())))
        }
        line => Some(line.map(|line| (number, line)).map_err(Into::into)),
    });
    lines.filter(|line| !line.as_ref().is_ok_and(|(_, line)| is_blank(line)))
}

/// Those lines, without their `%` and `#` comments.
pub(super) fn content(file: impl Read) -> impl Iterator<Item = Result<(usize, String), ReadError>> {
    numbered(file)
        .filter_map(|line| line.map(|(number, line)| Some((number, uncommented(line)?))).transpose())
}

/// What a line holds before its comment, unless that is blank.
pub(super) fn uncommented(mut line: String) -> Option<String> {
    line.truncate(line.find(['%', '#']).unwrap_or(line.len()));
    (!is_blank(&line)).then_some(line)
}

fn is_blank(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || ",;\"".contains(c))
}

/// Parses each entry. A first one that fails and is prose is marked as a likely title.
pub(super) fn parse_entries<E: AsRef<str>, T>(
    entries: impl Iterator<Item = Result<(usize, E), ReadError>>,
    parse: impl Fn(&E) -> Result<T, String>,
) -> impl Iterator<Item = Result<(usize, T), ReadError>> {
    entries.enumerate().map(move |(index, entry)| {
        let (number, entry) = entry?;
        match parse(&entry) {
            Ok(parsed) => Ok((number, parsed)),
            Err(fault) if index == 0 && is_prose(entry.as_ref()) => Err(ReadError::Title(number, fault)),
            Err(fault) => Err(ReadError::Entry(number, fault)),
        }
    })
}

/// Whether `line` has a word in it, and nothing that looks like a game: a board, or moves at its start.
pub(super) fn is_prose(line: &str) -> bool {
    let line = line.to_lowercase();
    let words: Vec<&str> =
        line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_word = |word: &&str| {
        word.chars().all(char::is_alphabetic)
            && word.contains(|c| !"xobw".contains(c))
            && word.len() >= 3
            && !["pass", "black", "white", "turn", "moves"].contains(word)
    };
    let is_moves = |word: &&str| matches!(word.as_bytes(), [b'a'..=b'z', b'0'..=b'9', ..]);
    let is_board = line.chars().filter(|c| "-*.xo".contains(*c)).count() >= 48;
    let is_set_up = ["black:", "white:"].iter().any(|key| line.contains(key));
    words.iter().any(is_word) && !words.first().is_some_and(is_moves) && !is_board && !is_set_up
}
