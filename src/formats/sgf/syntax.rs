//! SGF's brackets, nodes and properties, read from bytes one at a time.
//!
//! Real files name the wrong character set, and change it from one tree to the next. So the structure
//! is found in the bytes, and only then is a value decoded: a wrong label seldom spoils more than a name.

use std::collections::VecDeque;
use std::io::{self, BufReader, Bytes, Read};

use super::text::Decoder;
use crate::formats::ReadError;
use crate::game::MAX_TREE_DEPTH;

/// The most letters that are kept of a property's name.
pub(super) const LONGEST_NAME: usize = 32;
/// The longest value.
const MOST_BYTES: usize = 1 << 20;
/// How far to look for the next property after a bracket that may be half a character.
const LOOKAHEAD: usize = 256;

pub(super) enum Token {
    /// A tree or a variation begins.
    Open,
    /// A node begins.
    Node,
    /// A value of the property that [`Tokens::name`] gives.
    Value(Vec<u8>),
    Close,
}

pub(super) struct Tokens<R> {
    bytes: Option<Bytes<BufReader<R>>>,
    ahead: VecDeque<u8>,
    /// The line of the last token.
    pub line: usize,
    /// The line where the current tree begins.
    pub tree_line: usize,
    /// The number of open brackets.
    pub depth: usize,
    /// For the values of the current tree.
    pub decoder: Decoder,
    /// The last property's name.
    pub name: String,
    /// Whether that has had a value, so that a letter begins the next name.
    is_named: bool,
}

impl<R: Read> Tokens<R> {
    pub fn new(file: R) -> Self {
        Self {
            bytes: Some(BufReader::new(file).bytes()),
            ahead: VecDeque::new(),
            line: 1,
            tree_line: 1,
            depth: 0,
            decoder: Decoder::default(),
            name: String::new(),
            is_named: false,
        }
    }

    /// Ends the file here. After a fault in the syntax, nothing more can be trusted.
    pub fn give_up(&mut self) {
        self.bytes = None;
        self.ahead.clear();
        self.depth = 0;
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
                self.tree_line = self.line;
                self.depth = 1;
                self.decoder = Decoder::default();
                self.name.clear();
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `None` after the last tree.
    pub fn next(&mut self) -> Result<Option<Token>, ReadError> {
        if self.depth == 0 {
            return Ok(self.find_tree()?.then_some(Token::Open));
        }
        let unclosed = |line| ReadError::entry(line, "the game has no end: expected )");
        loop {
            match self.take_byte()?.ok_or_else(|| unclosed(self.tree_line))? {
                // A game has at most one variation within another for each move.
                b'(' if self.depth == MAX_TREE_DEPTH => {
                    let fault = format!("variations are nested deeper than the limit of {MAX_TREE_DEPTH}");
                    return Err(ReadError::Entry(self.line, fault));
                }
                b'(' => {
                    self.depth += 1;
                    return Ok(Some(Token::Open));
                }
                b')' => {
                    self.depth -= 1;
                    return Ok(Some(Token::Close));
                }
                b';' => return Ok(Some(Token::Node)),
                b'[' => {
                    let value = self.value(self.decoder.has_two_byte_characters())?;
                    self.decoder.note(&self.name, &value);
                    self.is_named = true;
                    return Ok(Some(Token::Value(value)));
                }
                // Old files spell names out, with the capitals for the name: `White` for `W`.
                letter @ b'A'..=b'Z' => {
                    self.name.truncate(if std::mem::take(&mut self.is_named) { 0 } else { LONGEST_NAME - 1 });
                    self.name.push(letter.into());
                }
                _ => {}
            }
        }
    }

    /// A value, without its escapes. In GBK, Big5 and Shift JIS, `]` and `\` can be the second byte of a
    /// character, so after a high byte they count as themselves only if what follows makes sense.
    fn value(&mut self, two_byte: bool) -> Result<Vec<u8>, ReadError> {
        let line = self.line;
        let mut value = Vec::new();
        let mut half_read = false;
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
