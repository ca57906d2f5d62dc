//! Edax's `book.dat`, which Egaroucid and other Othello programs read too.
//!
//! ```text
//! header     "XADE" "KOOB"  4:u8  release:u8  date:8  level:i32  empties:i32  three more i32  positions:i32
//! position   mover:u64  opponent:u64  four counts:u32  score:i16  two bounds:i16  links:u8  level:u8
//!            for each link, and then for the leaf:  score:i8  square:u8
//! ```
//!
//! Scores are whole discs, and a *level* is a depth. Programs fill in the level as they please, so an imported score is
//! never taken for a proof.

use std::io::{self, BufReader, ErrorKind, Read};
use std::path::Path;

use super::batch::Batch;
use super::entry::Entry;
use super::finding::{Effort, Finding, Reach, Scope, ScoredLine};
use super::games::BookRules;
use super::games::othello::with_likely_turn;
use super::negamax::{Evaluation, MoveValue};
use super::store::Store;
use super::{Book, Error, Fault};
use crate::game::Game;
use crate::library::Rules;
use crate::othello::{Bitboard, Board, Move, Position, Score, Square};
use crate::search::Stop;
use crate::storage::Output;

/// What a file begins with: `EDAX` and `BOOK`, each as a little-endian number.
pub const MAGIC: &[u8] = b"XADEKOOB";
const VERSION: u8 = 4;
const HEADER_BYTES: usize = 42;
const POSITION_BYTES: usize = 40;
const PASS: u8 = 64;
const NO_MOVE: u8 = 65;
/// Stands for a score that is not known.
const UNBOUNDED: i8 = 127;
/// The level at which Edax solves every position.
const EXACT_LEVEL: u8 = 60;
/// Edax's books hold only boards whose centre is filled.
const CENTRE: u64 = 0x0000_0018_1800_0000;

/// Why a file was not imported, or not all of it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    /// The file has the fault described. The positions before it have been added.
    #[error("{0}")]
    File(String),
    /// The book could not take them.
    #[error(transparent)]
    Book(#[from] Error),
}

/// The most empty squares of a position that Edax solves exactly at this level.
fn solved_empties(level: u8) -> u32 {
    match u32::from(level) {
        level @ ..=10 => 2 * level,
        11..=18 => 21,
        19..=24 => 24,
        25..=29 => 27,
        30..=35 => 30,
        level @ 36..60 => level - 6,
        _ => 60,
    }
}

fn read_array<const N: usize>(file: &mut impl Read) -> Result<[u8; N], String> {
    let mut bytes = [0; N];
    match file.read_exact(&mut bytes) {
        Ok(()) => Ok(bytes),
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => Err("the file is cut short".into()),
        Err(error) => Err(error.to_string()),
    }
}

/// The number of positions that follow.
fn read_header(file: &mut impl Read) -> Result<u32, String> {
    let header: [u8; HEADER_BYTES] = read_array(file)?;
    match header {
        _ if !header.starts_with(MAGIC) => Err("this is not an Edax book".into()),
        [_, _, _, _, _, _, _, _, VERSION, .., a, b, c, d] => Ok(u32::from_le_bytes([a, b, c, d])),
        _ => Err(format!("the book was written by Edax {}: expected Edax {VERSION}", header[MAGIC.len()])),
    }
}

/// A position, and the findings that its links and its leaf make.
fn read_position(file: &mut impl Read) -> Result<(Position, [Finding; 2]), String> {
    let mut discs = || read_array(file).map(|bytes| Bitboard(u64::from_le_bytes(bytes)));
    let position = with_likely_turn(Board::new(discs()?, discs()?).ok_or("a square has two discs")?);
    let [.., link_count, level] = read_array::<{ POSITION_BYTES - 16 }>(file)?;
    let fold = position.book_fold();
    let legal = position.moves();
    let mut read_line = || {
        let [score, square] = read_array(file)?;
        let mv = match Square::new(square.into()) {
            _ if square > PASS || (score as i8).unsigned_abs() > 64 || legal.is_empty() => return Ok(None),
            square => square.map_or(Move::Pass, Move::Place),
        };
        if !legal.contains(&mv) {
            return Err(format!("{mv} is illegal"));
        }
        let moves = vec![fold.inward(Position::code(mv))];
        Ok(Some(ScoredLine { score: 100 * i16::from(score as i8), is_exact: false, moves }))
    };
    let mut links = Vec::new();
    for _ in 0..link_count {
        links.extend(read_line()?);
    }
    let leaf = Vec::from_iter(read_line()?);
    links.sort_by_key(|line| std::cmp::Reverse(line.score));
    let linked: Vec<_> = links.iter().map(|line| line.moves[0]).collect();
    let reach = Reach { depth: level.min(position.empty_points() as u8), confidence: 0 };
    let effort = Effort { reach, ..Effort::default() };
    let links = Finding { scope: Scope::Only(linked.clone()), lines: links, effort };
    Ok((position, [links, Finding { scope: Scope::AllBut(linked), lines: leaf, effort }]))
}

/// The inner error is the file's.
fn add_positions(
    batch: &mut Batch<Position>,
    file: &mut impl Read,
    count: u32,
    stop: &Stop,
) -> Result<Result<(), String>, Fault> {
    for number in (1..=count).take_while(|_| !stop.is_raised()) {
        let (position, findings) = match read_position(file) {
            Ok(read) => read,
            Err(fault) => return Ok(Err(format!("position {number} of {count}: {fault}"))),
        };
        batch.edit(&position, |entry| {
            findings.into_iter().for_each(|finding| entry.add_finding(&position, finding))
        })?;
    }
    Ok(Ok(()))
}

/// A book of Edax's whose header has been read.
#[derive(Debug)]
pub struct Reader<R> {
    file: BufReader<R>,
    positions: u32,
}

impl<R: Read> Reader<R> {
    /// Checks that `file` begins as a book of Edax's does.
    pub fn new(file: R) -> Result<Self, ImportError> {
        let mut file = BufReader::new(file);
        let positions = read_header(&mut file).map_err(ImportError::File)?;
        Ok(Reader { file, positions })
    }

    /// Adds its positions to `book`, until `stop` is raised.
    pub fn import(mut self, book: &Book<Position>, stop: &Stop) -> Result<(), ImportError> {
        book.change(|batch| add_positions(batch, &mut self.file, self.positions, stop))?
            .map_err(ImportError::File)
    }
}

fn whole_discs(score: i16) -> i8 {
    Score::from_hundredths(score.into()).discs().round() as i8
}

/// Appends a position to `bytes`, and gives its level. `None` if it has no score or is no board that Edax can hold.
fn write_position(
    store: &Store<Position>,
    position: &Position,
    entry: &Entry,
    bytes: &mut Vec<u8>,
) -> Result<Option<u8>, Fault> {
    let Evaluation { value, moves } = store.evaluate(position, entry, entry.network())?;
    let board = position.board();
    let Some(score) = value.score.filter(|_| board.empties().0 & CENTRE == 0) else { return Ok(None) };
    // At a higher level, Edax would take an estimate for a proof.
    let is_an_estimate = |&level: &u8| solved_empties(level) < position.empty_points();
    let level = match value.bounds.exact::<Position>() {
        Some(_) => EXACT_LEVEL,
        None => (0..=value.reach.depth).rfind(is_an_estimate).unwrap_or(0),
    };
    let pair = |value: &MoveValue<Move>| {
        let square = if let Move::Place(square) = value.mv { square.index() as u8 } else { PASS };
        Some([whole_discs(value.score()?) as u8, square])
    };
    let mut links = Vec::new();
    let mut leaf = None;
    for value in &moves {
        match store.index.get(value.key)?.and_then(|slot| slot.value.score) {
            Some(_) => links.extend(pair(value)),
            None => leaf = leaf.or(pair(value)),
        }
    }
    let no_leaf = [if moves.is_empty() { whole_discs(score) } else { -UNBOUNDED } as u8, NO_MOVE];
    bytes.extend(
        [board.mover().0.to_le_bytes(), board.opponent().0.to_le_bytes(), [0; 8], [0; 8]].as_flattened(),
    );
    bytes.extend(
        [whole_discs(score), -UNBOUNDED, UNBOUNDED]
            .map(|score| i16::from(score).to_le_bytes())
            .as_flattened(),
    );
    bytes.extend([links.len() as u8, level]);
    bytes.extend(links.as_flattened());
    bytes.extend(leaf.unwrap_or(no_leaf));
    Ok(Some(level))
}

/// `book` as a file of Edax's, and the number of positions in that. Those that have no score are left out, and so are
/// notes and fractions of a disc.
pub fn export(book: &Book<Position>) -> Result<(Vec<u8>, u64), Error> {
    book.read(|store| {
        let mut bytes = vec![0; HEADER_BYTES];
        let mut count: u32 = 0;
        let mut first_level = None;
        let mut least_empties = 60;
        store.for_each_entry(|position, entry| {
            if let Some(level) = write_position(store, &position, &entry, &mut bytes)? {
                count = count.saturating_add(1);
                first_level.get_or_insert(level);
                least_empties = least_empties.min(position.empty_points());
            }
            Ok(())
        })?;
        let options = [first_level.unwrap_or(0).into(), least_empties, 2, 1, 0, count].map(u32::to_le_bytes);
        let header = [MAGIC, &[VERSION, 4], &[0; 8], options.as_flattened()].concat();
        bytes[..HEADER_BYTES].copy_from_slice(&header);
        Ok((bytes, count.into()))
    })
}

/// An output for [`export`], which replaces no file but another book of Edax's.
pub fn output(path: &Path) -> io::Result<Output> {
    Output::new(path, "an Edax book", |file| file.head().starts_with(MAGIC))
}
