//! The nodes of a RenLib file, one at a time.
//!
//! After a 20-byte header come the nodes in pre-order, each a point and a byte of flags, and then any texts that the
//! flags announce. Everything is in pairs of bytes.

use std::io::{self, BufReader, Read};

use super::{MAGIC, SIZE};
use crate::formats::ReadError;
use crate::game::{MAX_TREE_DEPTH, TreeError};
use crate::gomoku::Position;

pub const HEADER_BYTES: usize = 20;
const LONGEST_TEXT: usize = 1 << 20;

pub const HAS_SIBLING: u8 = 0x80;
pub const NO_CHILD: u8 = 0x40;
const OLD_COMMENT: u8 = 0x20;
pub const MARK: u8 = 0x10;
pub const COMMENT: u8 = 0x08;
pub const START: u8 = 0x04;
/// The node is there only for its label.
pub const NO_MOVE: u8 = 0x02;
/// Two more bytes of flags follow.
pub const EXTENDED: u8 = 0x01;
/// In the second of those.
pub const LABEL: u8 = 0x01;

pub struct Node {
    /// 1 for a first move, and 0 for the root that newer files begin with.
    pub depth: usize,
    pub code: u8,
    pub flags: u8,
    pub comment: Option<Vec<u8>>,
    /// What RenLib calls board text. It is shown on this node's point, in the position before it.
    pub label: Option<Vec<u8>>,
}

impl Node {
    pub fn is_leaf(&self) -> bool {
        self.flags & NO_CHILD != 0
    }

    pub fn has_sibling(&self) -> bool {
        self.flags & HAS_SIBLING != 0
    }

    pub fn is_move(&self) -> bool {
        self.depth > 0 && (self.flags & NO_MOVE == 0 || !self.is_leaf())
    }
}

/// A byte of an old comment in Windows-1252. Those are in the Swedish variant of ASCII, and end with a high bit.
fn modernised(byte: u8) -> u8 {
    let swedish = br"[\]{|}".iter().position(|&bracket| bracket == byte & 0x7f);
    swedish.map_or(byte & 0x7f, |letter| ['Ä', 'Ö', 'Å', 'ä', 'ö', 'å'][letter] as u8)
}

pub struct Nodes<R> {
    file: BufReader<R>,
    /// The depth of the next node, once one has been read.
    depth: Option<usize>,
    /// The depth of each node whose sibling is yet to come.
    forks: Vec<usize>,
}

impl<R: Read> Nodes<R> {
    pub fn new(file: R) -> Self {
        Nodes { file: BufReader::new(file), depth: None, forks: Vec::new() }
    }

    pub fn read_header(&mut self, start: &Position) -> Result<(), ReadError> {
        let mut header = [0; HEADER_BYTES];
        let foreign = || "this is not a RenLib library".to_owned();
        self.file.read_exact(&mut header).map_err(|error| ReadError::at_end(error, foreign()))?;
        match start.size() {
            _ if !header.starts_with(MAGIC) => Err(ReadError::File(foreign())),
            SIZE => Ok(()),
            size => Err(ReadError::File(format!("the board is {SIZE}x{SIZE}: expected {size}x{size}"))),
        }
    }

    /// `None` at the end of the file, where a lone byte may be left over.
    fn pair(&mut self) -> io::Result<Option<[u8; 2]>> {
        let mut pair = [0; 2];
        match self.file.read_exact(&mut pair) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(None),
            result => result.map(|()| Some(pair)),
        }
    }

    /// The bytes as far as one that `ends` the text, and with it unless it is 0.
    fn text(&mut self, number: usize, ends: fn(&u8) -> bool) -> Result<Vec<u8>, ReadError> {
        let mut text = Vec::new();
        while let Some(pair) = self.pair()? {
            if let Some(end) = pair.iter().position(ends) {
                text.extend(pair[..=end].iter().filter(|&&byte| byte != 0));
                break;
            }
            text.extend(pair);
            if text.len() > LONGEST_TEXT {
                let fault = format!("a text is longer than the limit of {LONGEST_TEXT} bytes");
                return Err(ReadError::Game(number, fault));
            }
        }
        Ok(text)
    }

    /// The next node. A fault is put down to the game with this `number`.
    pub fn next(&mut self, number: usize) -> Result<Option<Node>, ReadError> {
        let Some([code, flags]) = self.pair()? else { return Ok(None) };
        let has_label = flags & EXTENDED != 0 && self.pair()?.is_some_and(|[_, more]| more & LABEL != 0);
        let comment = match flags {
            _ if flags & OLD_COMMENT != 0 => {
                Some(self.text(number, |byte| !byte.is_ascii())?.into_iter().map(modernised).collect())
            }
            _ if flags & COMMENT != 0 => Some(self.text(number, |&byte| byte == 0)?),
            _ => None,
        };
        let label = has_label.then(|| self.text(number, |&byte| byte == 0)).transpose()?;
        let depth = self.depth.unwrap_or(usize::from(code != 0));
        if depth > MAX_TREE_DEPTH {
            return Err(ReadError::Game(number, TreeError::TooDeep.to_string()));
        }
        let node = Node { depth, code, flags, comment, label };
        if node.has_sibling() && depth > 0 {
            self.forks.push(depth);
        }
        self.depth = Some(if node.is_leaf() { self.forks.pop().unwrap_or(1) } else { depth + 1 });
        Ok(Some(node))
    }
}
