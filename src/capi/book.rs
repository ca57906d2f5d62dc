//! Reading a book: what the engine has found.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::engine::DawnstoneResult;
use super::game::{DawnstonePosition, other_kind, record};
use super::{DAWNSTONE_NO_MOVE, Fallible, action, guard, read_text, required, status, write_all};
use crate::arena::{Either, Playable, either};
use crate::book::{self, Book, Valuation};
use crate::library::Kind;
use crate::{gomoku, othello};

/// A book of evaluated positions of one game, rule and size, open for reading.
pub struct DawnstoneBook(Either<Book<othello::Position>, Book<gomoku::Position>>);

/// A move that a book has a score for.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct DawnstoneBookMove {
    /// The move.
    pub action: i32,
    /// Its score for the side that plays it, as in `DawnstoneResult`.
    pub score: f64,
    /// Whether the score is proved.
    pub exact: bool,
    /// Whether the score is only an upper bound.
    pub at_most: bool,
    /// The depth of the shallowest search that the score rests on.
    pub depth: u32,
}

/// What a book knows of a position.
struct Evaluated {
    result: Option<DawnstoneResult>,
    moves: Vec<DawnstoneBookMove>,
}

impl Evaluated {
    fn find(book: Option<&DawnstoneBook>, position: Option<&DawnstonePosition>) -> Fallible<Evaluated> {
        match (&required("book", book)?.0, record(position)?) {
            (Either::Othello(book), Either::Othello(record)) => Evaluated::of(book, record.position()),
            (Either::Gomoku(book), Either::Gomoku(record)) => Evaluated::of(book, record.position()),
            (book, record) => other_kind(record, either!(book, book => book.kind())),
        }
    }

    fn of<G: Playable>(book: &Book<G>, position: &G) -> Fallible<Evaluated> {
        let found = book.lookup(position)?;
        let mut moves = Vec::new();
        for known in &found.moves {
            if let Valuation { score: Some(score), exact, depth, .. } = known.valuation {
                let action = action(position, known.mv);
                let score = G::score_f64(score, exact);
                moves.push(DawnstoneBookMove { action, score, exact, at_most: known.at_most, depth });
            }
        }
        let Valuation { score, exact, depth, .. } = found.valuation;
        let best = moves.first().map_or(DAWNSTONE_NO_MOVE, |best| best.action);
        let result = score.map(|score| DawnstoneResult {
            best,
            score: G::score_f64(score, exact),
            exact,
            depth,
            nodes: 0,
        });
        Ok(Evaluated { result, moves })
    }
}

/// Opens the book at `path`, which is in UTF-8. "starter-othello" opens the built-in book, unless that path exists.
/// Positions that other programs add later are visible at once. Returns NULL on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dawnstone_book_open(path: *const c_char) -> Option<Box<DawnstoneBook>> {
    guard(|| {
        // SAFETY: the caller passes a C string or null.
        let path = required("path", unsafe { read_text("path", path) }?)?;
        Ok(Box::new(DawnstoneBook(match book::kind_of(path)? {
            Kind::Othello => Either::Othello(Book::open(path)?),
            Kind::Gomoku(..) => Either::Gomoku(Book::open(path)?),
        })))
    })
}

/// If the book has a score for the position, writes it with the best move and returns 1. Otherwise it returns 0.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_book_result(
    book: Option<&DawnstoneBook>,
    position: Option<&DawnstonePosition>,
    result: Option<&mut MaybeUninit<DawnstoneResult>>,
) -> i32 {
    status(|| {
        let result = required("result", result)?;
        let Some(found) = Evaluated::find(book, position)?.result else { return Ok(0) };
        result.write(found);
        Ok(1)
    })
}

/// Writes the moves that the book has scores for, the best first, and returns their count. There may be some even
/// where the position has no score. Room for `DAWNSTONE_MAX_MOVES` is always enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dawnstone_book_moves(
    book: Option<&DawnstoneBook>,
    position: Option<&DawnstonePosition>,
    moves: *mut DawnstoneBookMove,
    capacity: usize,
) -> i32 {
    status(|| {
        let found = Evaluated::find(book, position)?.moves;
        // SAFETY: the caller states the buffer's capacity.
        unsafe { write_all("moves", &found, moves, capacity) }.map(|()| found.len())
    })
}

/// Closes a book. NULL is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_book_free(book: Option<Box<DawnstoneBook>>) {
    drop(book);
}
