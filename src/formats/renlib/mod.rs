//! RenLib's libraries, which are trees of Gomoku moves on 15×15.

mod nodes;
mod tree;
mod write;

use std::io::Read;

use nodes::Nodes;
pub(super) use tree::trees;
pub(super) use write::Builder;

use super::left_out::Intake;
use super::{ReadError, Stated, Transcript};
use crate::game::Record;
use crate::gomoku::{Point, Position};

const SIZE: u8 = 15;
pub(super) const STATED: Stated = Stated::Gomoku { rule: None, size: Some(SIZE) };
pub(super) const MAGIC: &[u8] = b"\xffRenLib\xff";

/// Parts a comment's title, which RenLib calls its one-line comment, from its body.
pub(super) const TITLE_END: char = '\x08';
/// The property of a comment that has a body and no title.
pub(super) const UNTITLED: &str = "XB";
/// The flags that a tree keeps as SGF's properties: the mark as a hotspot, and the node where RenLib opens.
const FLAG_PROPERTIES: [(u8, &str); 2] = [(nodes::MARK, "HO"), (nodes::START, "XS")];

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
    let mut lines = LineWalk { nodes: Nodes::new(file), path: Vec::new(), intake };
    let mut fault = lines.nodes.read_header(&start).err();
    let mut over = false;
    let mut number = 0;
    std::iter::from_fn(move || {
        let line = match fault.take() {
            _ if over => return None,
            Some(fault) => Err(fault),
            None => lines.next(number + 1).transpose()?,
        };
        over = line.is_err();
        number += 1;
        Some(line.and_then(|line| {
            Ok((number, play(&line, &start).map_err(|fault| ReadError::Game(number, fault))?))
        }))
    })
}

/// A point is its row from the top in the high four bits, and its column from 1 in the low four. 0 is a pass.
fn point(code: u8) -> Option<Point> {
    Point::from_top_left(i64::from(code & 15) - 1, (code >> 4).into(), SIZE)
}

fn code(point: Point) -> Option<u8> {
    let (x, y) = point.to_top_left(SIZE);
    (point.column().max(point.row()) < SIZE).then(|| (y << 4) + x + 1)
}

/// What a code is that is no point.
fn describe(code: u8) -> &'static str {
    if code == 0 { "a pass" } else { "off the board" }
}

fn play(line: &[u8], start: &Position) -> Result<Transcript<Position>, String> {
    let mut record = Record::new(start.clone());
    for (number, &code) in (1..).zip(line) {
        let point = point(code).ok_or_else(|| format!("move {number} is {}", describe(code)))?;
        record.try_play(point).map_err(|fault| format!("move {number}: {fault}"))?;
    }
    Ok(Transcript::new(record))
}

struct LineWalk<R> {
    nodes: Nodes<R>,
    /// The points from the root to the last move.
    path: Vec<u8>,
    intake: Intake,
}

impl<R: Read> LineWalk<R> {
    fn next(&mut self, number: usize) -> Result<Option<Vec<u8>>, ReadError> {
        let mut fresh = false;
        while let Some(node) = self.nodes.next(number)? {
            self.intake.left_out().comments += u64::from(node.comment.is_some());
            let Some(moves_before) = node.depth.checked_sub(1) else { continue };
            self.path.truncate(moves_before);
            if node.is_move() {
                self.path.push(node.code);
                fresh = true;
            }
            // A label ends the line only if no move may yet come beside it.
            if fresh && node.is_leaf() && (node.is_move() || !node.has_sibling()) {
                return Ok(Some(self.path.clone()));
            }
        }
        if fresh {
            let fault = "this line has no last move: it is a set-up position, or the file is cut short";
            return Err(ReadError::Game(number, fault.into()));
        }
        Ok(None)
    }
}
