//! Positions and their moves.

use std::ffi::c_char;

use super::{Fallible, guard, read_text, required, status, write_all};
use crate::arena::{AnyRecord, Either, Playable, either};
use crate::game::{Color, Game, Outcome};
use crate::gomoku::{self, Rule};
use crate::library::{Kind, Recordable};

/// An empty cell, or the result of a game that goes on.
pub const DAWNSTONE_NONE: i32 = 0;
/// The side that moves first.
pub const DAWNSTONE_BLACK: i32 = 1;
/// The side that moves second.
pub const DAWNSTONE_WHITE: i32 = 2;
/// The result of a game that neither side won.
pub const DAWNSTONE_DRAW: i32 = 3;

/// A position of either game, with the moves that led to it.
///
/// A move is the number of its cell, counted from 0 at the top left along the rows, or `DAWNSTONE_PASS`.
pub struct DawnstonePosition(pub(super) AnyRecord);

pub(super) fn code(color: Color) -> usize {
    (if color == Color::Black { DAWNSTONE_BLACK } else { DAWNSTONE_WHITE }) as usize
}

pub(super) fn record(position: Option<&DawnstonePosition>) -> Fallible<&AnyRecord> {
    Ok(&required("position", position)?.0)
}

/// The error for a position that is not of the `kind` that a book, a library or a player is for.
pub(super) fn other_kind<T>(record: &AnyRecord, kind: Kind) -> Fallible<T> {
    let found = either!(record, record => record.position().kind());
    Err(format!("the position is for {found}: expected {kind}").into())
}

/// Writes `text` and a zero, and gives its length.
///
/// # Safety
/// `buffer` is null, or has room for `capacity` bytes.
unsafe fn write_text(text: String, buffer: *mut c_char, capacity: usize) -> Fallible<usize> {
    // SAFETY: the caller's promise is passed on.
    unsafe { write_all("buffer", format!("{text}\0").as_bytes(), buffer.cast(), capacity) }?;
    Ok(text.len())
}

/// An Othello position from moves, such as "f5d6", or from a board. NULL or "" is the start.
/// Returns NULL on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dawnstone_othello(text: *const c_char) -> Option<Box<DawnstonePosition>> {
    guard(|| {
        // SAFETY: the caller passes a C string or null.
        let text = unsafe { read_text("text", text) }?.unwrap_or_default();
        Ok(Box::new(DawnstonePosition(Either::Othello(text.parse()?))))
    })
}

/// A Gomoku position from moves, such as "h8i9", or from a set-up. NULL or "" is the empty board.
/// `rule` is "freestyle" (or NULL), "standard" or "renju", and `size` is 5 to 22. Returns NULL on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dawnstone_gomoku(
    text: *const c_char,
    rule: *const c_char,
    size: i32,
) -> Option<Box<DawnstonePosition>> {
    guard(|| {
        // SAFETY: the caller passes C strings or null.
        let (text, rule) = unsafe { (read_text("text", text)?, read_text("rule", rule)?) };
        let rule = rule.map_or(Ok(Rule::default()), str::parse)?;
        let size = size.try_into().map_err(|_| format!("size is {size}: expected 5 to 22"))?;
        let record = gomoku::parse_record(text.unwrap_or_default(), rule, size)?;
        Ok(Box::new(DawnstonePosition(Either::Gomoku(Box::new(record)))))
    })
}

/// A copy that is freed on its own. Returns NULL on failure.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_position_copy(
    position: Option<&DawnstonePosition>,
) -> Option<Box<DawnstonePosition>> {
    guard(|| Ok(Box::new(DawnstonePosition(record(position)?.clone()))))
}

/// Frees a position. NULL is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_position_free(position: Option<Box<DawnstonePosition>>) {
    drop(position);
}

/// Writes the game as NUL-terminated text that `dawnstone_othello` or `dawnstone_gomoku` can read, and returns its
/// length. 4,096 bytes are always enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dawnstone_position_text(
    position: Option<&DawnstonePosition>,
    buffer: *mut c_char,
    capacity: usize,
) -> i32 {
    // SAFETY: the caller states the buffer's capacity.
    status(|| unsafe {
        write_text(either!(record(position)?, record => record.to_string()), buffer, capacity)
    })
}

/// The board's width, which is also its height.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_size(position: Option<&DawnstonePosition>) -> i32 {
    status(|| Ok(either!(record(position)?, record => record.position().width())))
}

/// What is on a cell: `DAWNSTONE_NONE`, `DAWNSTONE_BLACK` or `DAWNSTONE_WHITE`.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_cell(position: Option<&DawnstonePosition>, cell: i32) -> i32 {
    status(|| {
        either!(record(position)?, record => {
            let mut cells = vec![DAWNSTONE_NONE as usize; record.position().cells()];
            record.position().for_each_piece(|cell, color| cells[cell] = code(color));
            let found = usize::try_from(cell).ok().and_then(|cell| cells.get(cell));
            Ok(*found.ok_or_else(|| format!("cell is {cell}: expected 0 to {}", cells.len() - 1))?)
        })
    })
}

/// The side to move: `DAWNSTONE_BLACK` or `DAWNSTONE_WHITE`.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_turn(position: Option<&DawnstonePosition>) -> i32 {
    status(|| Ok(code(either!(record(position)?, record => record.position().turn()))))
}

/// The winner, `DAWNSTONE_DRAW`, or `DAWNSTONE_NONE` while the game goes on.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_outcome(position: Option<&DawnstonePosition>) -> i32 {
    status(|| {
        Ok(match either!(record(position)?, record => record.position().outcome()) {
            Some(Outcome::Win(winner)) => code(winner),
            Some(Outcome::Draw) => DAWNSTONE_DRAW as usize,
            None => DAWNSTONE_NONE as usize,
        })
    })
}

/// Writes the legal moves, lowest first, and returns their count, which is 0 once the game is over.
/// Room for `DAWNSTONE_MAX_MOVES` is always enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dawnstone_legal_moves(
    position: Option<&DawnstonePosition>,
    moves: *mut i32,
    capacity: usize,
) -> i32 {
    status(|| {
        let legal = either!(record(position)?, record => record.position().legal_actions());
        let legal: Vec<i32> = legal.into_iter().map(|action| action as i32).collect();
        // SAFETY: the caller states the buffer's capacity.
        unsafe { write_all("moves", &legal, moves, capacity) }.map(|()| legal.len())
    })
}

/// Plays a move and returns 0. An illegal one fails and changes nothing. Under Renju a forbidden point can be
/// played, and loses.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_play(position: Option<&mut DawnstonePosition>, action: i32) -> i32 {
    status(|| {
        either!(&mut required("position", position)?.0, record => {
            record.try_play(record.position().move_of(action.into())?)?;
        });
        Ok(0)
    })
}

/// Takes back the last move and returns it. It fails if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_undo(position: Option<&mut DawnstonePosition>) -> i32 {
    status(|| {
        either!(&mut required("position", position)?.0, record => {
            let mv = record.undo().ok_or("there is no move to take back")?;
            Ok(record.position().action_of(mv))
        })
    })
}

/// The move that a name such as "f5" or "pass" stands for on this board, legal or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dawnstone_move_from_text(
    position: Option<&DawnstonePosition>,
    text: *const c_char,
) -> i32 {
    status(|| {
        // SAFETY: the caller passes a C string or null.
        let text = required("text", unsafe { read_text("text", text) }?)?;
        Ok(either!(record(position)?, record => record.position().parse_action(text))?)
    })
}

/// Writes a move's name as NUL-terminated text, and returns its length. Five bytes are always enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dawnstone_move_text(
    position: Option<&DawnstonePosition>,
    action: i32,
    buffer: *mut c_char,
    capacity: usize,
) -> i32 {
    status(|| {
        let name =
            either!(record(position)?, record => record.position().move_of(action.into())?.to_string());
        // SAFETY: the caller states the buffer's capacity.
        unsafe { write_text(name, buffer, capacity) }
    })
}
