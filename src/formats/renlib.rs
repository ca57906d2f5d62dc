//! Gomoku games from RenLib libraries, which are trees of moves on 15×15.
//!
//! After a 20-byte header come the nodes in pre-order, each a point and a byte of flags, and then any
//! texts that the flags announce.

use std::io::{self, BufReader, Read};

use super::left_out::Intake;
use super::{ReadError, Stated, Transcript};
use crate::game::Record;
use crate::gomoku::{Point, Position};

const SIZE: u8 = 15;
pub(super) const STATED: Stated = Stated::Gomoku { rule: None, size: Some(SIZE) };
pub(super) const MAGIC: &[u8] = b"\xffRenLib\xff";
/// More than the board has points, to leave room for passes.
const DEEPEST: usize = 1000;

const HAS_SIBLING: u8 = 0x80;
const NO_CHILD: u8 = 0x40;
const OLD_COMMENT: u8 = 0x20;
const COMMENT: u8 = 0x08;
/// Two more bytes of flags follow, of which one announces a label.
const EXTENDED: u8 = 0x01;

/// Each line from the root to a leaf, with its number from 1, played from `start`.
///
/// A line with a pass in it is an error, and so is a set-up position, whose line has no leaf.
///
/// ```
/// use dawnstone::gomoku::{Position, Rule};
///
/// // A first move, and two replies to it.
/// let file = [&b"\xffRenLib\xff\x03\x00"[..], &[0xff; 10], b"\x78\x00\x79\xc0\x89\x40"].concat();
/// let lines = dawnstone::formats::renlib::read(&file[..], Position::new(Rule::Renju, 15)?);
/// assert_eq!(lines.flatten().map(|(_, game)| game.record.moves().len()).collect::<Vec<_>>(), [2, 2]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read(
    file: impl Read,
    start: Position,
) -> impl Iterator<Item = Result<(usize, Transcript<Position>), ReadError>> {
    games(file, start, Intake::default())
}

pub(super) fn games(
    file: impl Read,
    start: Position,
    intake: Intake,
) -> impl Iterator<Item = Result<(usize, Transcript<Position>), ReadError>> {
    let mut tree =
        Tree { file: BufReader::new(file), path: Vec::new(), forks: Vec::new(), begun: false, intake };
    let (mut fault, mut over, mut number) = (tree.read_header(&start).err(), false, 0);
    std::iter::from_fn(move || {
        let line = match fault.take() {
            _ if over => return None,
            Some(fault) => Err(fault),
            None => tree.next_line(number + 1).transpose()?,
        };
        (over, number) = (line.is_err(), number + 1);
        Some(line.and_then(|line| {
            Ok((number, play(&line, &start).map_err(|fault| ReadError::Game(number, fault))?))
        }))
    })
}

fn play(line: &[u8], start: &Position) -> Result<Transcript<Position>, String> {
    let mut record = Record::new(start.clone());
    for (number, &code) in (1..).zip(line) {
        let point = Point::from_top_left(i64::from(code & 15) - 1, (code >> 4).into(), SIZE);
        let point = point.ok_or_else(|| {
            format!("move {number} is {}", if code == 0 { "a pass" } else { "off the board" })
        })?;
        record.try_play(point).map_err(|fault| format!("move {number}: {fault}"))?;
    }
    Ok(Transcript::new(record))
}

struct Tree<R> {
    file: BufReader<R>,
    /// The points from the root to the last node.
    path: Vec<u8>,
    /// The path's length at each node whose sibling is yet to come.
    forks: Vec<usize>,
    begun: bool,
    intake: Intake,
}

impl<R: Read> Tree<R> {
    fn read_header(&mut self, start: &Position) -> Result<(), ReadError> {
        let (mut header, foreign) = ([0; 20], || "this is not a RenLib library".to_owned());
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

    fn next_line(&mut self, number: usize) -> Result<Option<Vec<u8>>, ReadError> {
        let mut fresh = false;
        while let Some([code, flags]) = self.pair()? {
            let label = flags & EXTENDED != 0 && self.pair()?.is_some_and(|[_, more]| more & 1 != 0);
            let has_comment = flags & (COMMENT | OLD_COMMENT) != 0;
            self.intake.left_out().comments += u64::from(has_comment);
            for _ in 0..usize::from(has_comment) + usize::from(label) {
                while self.pair()?.is_some_and(|pair| !pair.contains(&0)) {}
            }
            // Newer files begin with a root that is no move.
            if !std::mem::replace(&mut self.begun, true) && code == 0 {
                continue;
            }
            if self.path.len() == DEEPEST {
                return Err(ReadError::Game(
                    number,
                    format!("the line is longer than the limit of {DEEPEST} moves"),
                ));
            }
            self.forks.extend((flags & HAS_SIBLING != 0).then_some(self.path.len()));
            self.path.push(code);
            fresh = true;
            if flags & NO_CHILD != 0 {
                let line = self.path.clone();
                self.path.truncate(self.forks.pop().unwrap_or(0));
                return Ok(Some(line));
            }
        }
        if fresh {
            Err(ReadError::Game(
                number,
                "this is a set-up position or is cut short: its line has no end".into(),
            ))
        } else {
            Ok(None)
        }
    }
}
