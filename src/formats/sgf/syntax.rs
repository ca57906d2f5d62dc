//! SGF's trees, read from bytes and without recursion. Only the way from the root to the current node is held, and it
//! is given at each leaf.
//!
//! Real files name the wrong character set, and change it from one tree to the next. So the structure
//! is found in the bytes, and only then is a value decoded: a wrong label seldom spoils more than a name.

use std::collections::VecDeque;
use std::io::{self, BufReader, Bytes, Read};

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use crate::formats::ReadError;
use crate::formats::left_out::Intake;

/// Variations within variations. A game has at most one for each move.
const DEEPEST: usize = 1000;
/// The longest value.
const MOST_BYTES: usize = 1 << 20;
/// The properties that make up a game, and the most bytes that one line may have of them.
const KEPT: [&str; 14] = ["B", "W", "AB", "AW", "AE", "PL", "GM", "SZ", "RU", "PB", "PW", "EV", "DT", "RE"];
const MOST_KEPT_BYTES: usize = 1 << 16;
/// How far to look for the next property after a bracket that may be half a character.
const LOOKAHEAD: usize = 256;

/// A line of a tree, from its root to a leaf.
pub(super) struct Branch {
    /// The line of the file where it leaves the branch before it.
    pub line: usize,
    /// Its properties in order. One with several values is there for each.
    pub properties: Vec<(String, String)>,
    /// How many of them it shares with the branch before it. `None` for a tree's main line.
    pub shared: Option<usize>,
}

pub(super) struct Branches<R> {
    bytes: Option<Bytes<BufReader<R>>>,
    ahead: VecDeque<u8>,
    line: usize,
    tree: Tree,
    intake: Intake,
}

/// The way from the root to the node that is being read.
#[derive(Default)]
struct Tree {
    line: usize,
    properties: Vec<(String, Vec<u8>)>,
    kept_bytes: usize,
    /// The number of properties, and their bytes, before each open bracket.
    forks: Vec<(usize, usize)>,
    shared: Option<usize>,
    /// The place of a result. The lines that share it are only counted.
    result: Option<usize>,
    /// Whether its other lines are passed over.
    is_refused: bool,
    encoding: Option<&'static Encoding>,
}

impl Tree {
    fn branch(&self, line: usize) -> Branch {
        let decode = |(name, value): &(String, Vec<u8>)| {
            // The standard's default is Latin-1, but most programs that name none write UTF-8.
            let encoding =
                self.encoding.unwrap_or(if str::from_utf8(value).is_ok() { UTF_8 } else { WINDOWS_1252 });
            (name.clone(), encoding.decode_without_bom_handling(value).0.trim().into())
        };
        Branch { line, properties: self.properties.iter().map(decode).collect(), shared: self.shared }
    }

    fn close(&mut self) {
        let (count, kept_bytes) = self.forks.pop().unwrap_or_default();
        self.properties.truncate(count);
        self.kept_bytes = kept_bytes;
        self.shared = Some(count);
        self.result = self.result.filter(|&place| place < count);
    }
}

impl<R: Read> Iterator for Branches<R> {
    type Item = Result<Branch, ReadError>;

    /// After a fault in the syntax, nothing more can be trusted.
    fn next(&mut self) -> Option<Self::Item> {
        let branch = self.next_branch();
        if branch.is_err() {
            self.bytes = None;
            self.ahead.clear();
            self.tree = Tree::default();
        }
        branch.transpose()
    }
}

impl<R: Read> Branches<R> {
    pub fn new(file: R, intake: Intake) -> Self {
        let bytes = Some(BufReader::new(file).bytes());
        Self { bytes, ahead: VecDeque::new(), line: 1, tree: Tree::default(), intake }
    }

    /// Counts as variations, and does not give, the lines that share the last one's result, the property at `place`.
    pub fn end_game(&mut self, place: usize) {
        self.tree.result = Some(place).filter(|&place| place < self.tree.properties.len());
    }

    /// Gives no more lines of the last one's tree.
    pub fn skip_tree(&mut self) {
        self.tree.is_refused = true;
    }

    fn peek(&mut self, distance: usize) -> io::Result<Option<u8>> {
        while self.ahead.len() <= distance
            && let Some(byte) = self.bytes.as_mut().and_then(Iterator::next)
        {
            self.ahead.push_back(byte?);
        }
        Ok(self.ahead.get(distance).copied())
    }

    fn take_byte(&mut self) -> io::Result<Option<u8>> {
        self.line += usize::from(self.peek(0)? == Some(b'\n'));
        Ok(self.ahead.pop_front())
    }

    /// The distance to the next byte that is not white space, from `distance` on.
    fn skip_space(&mut self, mut distance: usize) -> io::Result<usize> {
        while distance < LOOKAHEAD && self.peek(distance)?.is_some_and(|byte| byte.is_ascii_whitespace()) {
            distance += 1;
        }
        Ok(distance)
    }

    /// Whether what can follow a value comes at `distance`.
    fn structure_at(&mut self, distance: usize) -> io::Result<bool> {
        let start = self.skip_space(distance)?;
        let mut end = start;
        while end < LOOKAHEAD && self.peek(end)?.is_some_and(|byte| byte.is_ascii_alphabetic()) {
            end += 1;
        }
        let next = self.skip_space(end)?;
        Ok(self.peek(next)?.is_none_or(|byte| byte == b'[' || end == start && b";()".contains(&byte)))
    }

    /// Skips any text before the next tree, and says whether there is one.
    fn find_tree(&mut self) -> io::Result<bool> {
        while let Some(byte) = self.take_byte()? {
            if byte == b'(' && self.skip_space(0).and_then(|next| self.peek(next))? == Some(b';') {
                self.tree = Tree { line: self.line, forks: vec![(0, 0)], ..Tree::default() };
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn next_branch(&mut self) -> Result<Option<Branch>, ReadError> {
        let mut name = String::new();
        let mut named = false;
        // The line where the branch began, once it has.
        let mut begun = None;
        loop {
            if self.tree.forks.is_empty() {
                if !self.find_tree()? {
                    return Ok(None);
                }
                begun = Some(self.line);
            }
            let unclosed = |line| ReadError::entry(line, "the game has no end: expected )");
            match self.take_byte()?.ok_or_else(|| unclosed(self.tree.line))? {
                b'(' if self.tree.forks.len() == DEEPEST => {
                    let fault = format!("variations nest past the limit of {DEEPEST}");
                    return Err(ReadError::Entry(self.line, fault));
                }
                b'(' => self.tree.forks.push((self.tree.properties.len(), self.tree.kept_bytes)),
                b')' => {
                    let mut leaf = begun.take().filter(|_| !self.tree.is_refused);
                    if self.tree.result.is_some() && leaf.take().is_some() {
                        self.intake.left_out().variations += 1;
                    }
                    let branch = leaf.map(|line| self.tree.branch(line));
                    self.tree.close();
                    if branch.is_some() {
                        return Ok(branch);
                    }
                }
                b'[' => {
                    if self.read_property(&name)? {
                        begun.get_or_insert(self.line);
                    }
                    named = true;
                }
                // Old files spell names out, with the capitals for the name: `White` for `W`.
                letter @ b'A'..=b'Z' => {
                    name.truncate(if std::mem::take(&mut named) { 0 } else { 8 });
                    name.push(letter.into());
                }
                _ => {}
            }
        }
    }

    /// Reads a value of the property `name`, and says whether it is kept.
    fn read_property(&mut self, name: &str) -> Result<bool, ReadError> {
        let value = self.value(self.tree.encoding.is_some_and(has_two_byte_characters))?;
        match name {
            "CA" => self.tree.encoding = Encoding::for_label(&value).map(Encoding::output_encoding),
            "C" | "GC" if !value.trim_ascii().is_empty() => self.intake.left_out().comments += 1,
            _ if KEPT.contains(&name) => {
                self.tree.kept_bytes += value.len() + 4;
                if self.tree.kept_bytes > MOST_KEPT_BYTES {
                    let fault =
                        format!("the moves and names are longer than the limit of {MOST_KEPT_BYTES} bytes");
                    return Err(ReadError::Entry(self.tree.line, fault));
                }
                self.tree.properties.push((name.into(), value));
                return Ok(true);
            }
            _ => {}
        }
        Ok(false)
    }

    /// A value, without its escapes. In GBK, Big5 and Shift JIS, `]` and `\` can be the second byte of a
    /// character, so after a high byte they count as themselves only if what follows makes sense.
    fn value(&mut self, two_byte: bool) -> Result<Vec<u8>, ReadError> {
        let (line, mut value, mut half_read) = (self.line, Vec::new(), false);
        while value.len() <= MOST_BYTES {
            let after_high = value.last().is_some_and(|byte: &u8| !byte.is_ascii());
            match self.take_byte()?.ok_or_else(|| ReadError::entry(line, "a value has no end: expected ]"))? {
                b']' if !after_high || self.structure_at(0)? => return Ok(value),
                b'\\'
                    if two_byte && half_read && (self.peek(0)? != Some(b']') || self.structure_at(1)?) =>
                {
                    value.push(b'\\')
                }
                b'\\' => value.extend(self.escaped()?),
                byte => value.push(byte),
            }
            half_read = !half_read && value.last().is_some_and(|byte| !byte.is_ascii());
        }
        Err(ReadError::entry(line, format!("a value is longer than the limit of {MOST_BYTES} bytes")))
    }

    /// The byte after a backslash. A line break there stands for nothing.
    fn escaped(&mut self) -> io::Result<Option<u8>> {
        match (self.take_byte()?, self.peek(0)?) {
            (Some(b'\r'), Some(b'\n')) | (Some(b'\n'), Some(b'\r')) => self.take_byte().map(|_| None),
            (byte, _) => Ok(byte.filter(|byte| !b"\r\n".contains(byte))),
        }
    }
}

fn has_two_byte_characters(encoding: &'static Encoding) -> bool {
    encoding != UTF_8 && !encoding.is_single_byte()
}
