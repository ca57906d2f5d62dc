//! Judging the moves of a game.

use std::ffi::{CString, c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr::null;

use super::engine::{DawnstoneEngine, DawnstoneLimits, Slot, pair};
use super::game::{DawnstonePosition, code};
use super::progress::Context;
use super::{Fallible, action, actions, guard, item, required, status};
use crate::arena::{Playable, either};
use crate::game::Record;
use crate::search::{Engine, Limits, watched_limits};

/// The engine's move-by-move review of a game.
pub struct DawnstoneReview(Vec<KeptMove>);

/// A move of a review, and what a [`DawnstoneReviewed`] points into.
struct KeptMove {
    /// Its pointers are null.
    numbers: DawnstoneReviewed,
    mark: CString,
    line: Vec<i32>,
}

/// How one move of a game compares with the engine's best move. Its pointers are valid until the review is freed.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct DawnstoneReviewed {
    /// The side that played it: `DAWNSTONE_BLACK` or `DAWNSTONE_WHITE`.
    pub side: i32,
    /// The move.
    pub played: i32,
    /// The best move, which is the one that was played if nothing is better.
    pub best: i32,
    /// The best move's score for that side, as in `DawnstoneResult`.
    pub score: f64,
    /// How much lower the move that was played scores. It is never negative.
    pub loss: f64,
    /// Whether the score and the loss are proved.
    pub exact: bool,
    /// Whether this move decided the game.
    pub turning_point: bool,
    /// "?!", "?" or "??" as the loss grows, and otherwise "".
    pub mark: *const c_char,
    /// The better line, from the best move on.
    pub line: *const i32,
    /// The number of moves in `line`, which is 0 if nothing was lost.
    pub line_length: usize,
}

/// A callback that is told, on the caller's thread, how many of the game's positions are done. The rules for a
/// `DawnstoneProgress` apply to it too.
pub type DawnstoneReviewProgress =
    Option<unsafe extern "C" fn(done: usize, total: usize, context: *mut c_void)>;

fn review<G: Playable>(
    slot: &Slot<G>,
    record: &Record<G>,
    limits: Limits,
    report: impl Fn(usize, usize),
) -> Fallible<DawnstoneReview> {
    let review = slot.lend(|engine| engine.review_by(record, watched_limits(record, limits, report)))?;
    let review = review.ok_or("the review was stopped")?;
    let board = record.start();
    let mut moves = Vec::new();
    for (index, found) in review.moves.iter().enumerate() {
        let numbers = DawnstoneReviewed {
            side: code(found.side) as i32,
            played: action(board, found.played),
            best: action(board, found.best),
            score: G::score_f64(found.score, found.exact),
            loss: G::score_f64(found.loss, found.exact),
            exact: found.exact,
            turning_point: review.turning_point == Some(index),
            mark: null(),
            line: null(),
            line_length: found.line.len(),
        };
        let mark = CString::new(found.mark().map(|mark| mark.to_string()).unwrap_or_default())?;
        moves.push(KeptMove { numbers, mark, line: actions(board, &found.line) });
    }
    Ok(DawnstoneReview(moves))
}

/// Compares each move that led to `position` with the best. The limits are for each search, and with none the
/// searches are those of the `review` command. Unless `progress` is NULL, it is called with `context` before each
/// position. Returns NULL on failure, and also if it is stopped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dawnstone_review(
    engine: Option<&DawnstoneEngine>,
    position: Option<&DawnstonePosition>,
    limits: Option<&DawnstoneLimits>,
    progress: DawnstoneReviewProgress,
    context: *mut c_void,
) -> Option<Box<DawnstoneReview>> {
    guard(|| {
        let limits = required("limits", limits)?.read()?;
        let report = |done, total| {
            if let Some(progress) = progress {
                // SAFETY: the caller passes a function of this type, and a context that suits it.
                Context(context).call(|context| unsafe { progress(done, total, context) });
            }
        };
        either!(pair(engine, position)?, (slot, record) => review(slot, record, limits, report).map(Box::new))
    })
}

/// The number of its moves, passes included.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_review_length(review: Option<&DawnstoneReview>) -> i32 {
    status(|| Ok(required("review", review)?.0.len()))
}

/// Writes the review of the move at `index`, where 0 is the game's first move, and returns 0.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_review_move(
    review: Option<&DawnstoneReview>,
    index: usize,
    reviewed: Option<&mut MaybeUninit<DawnstoneReviewed>>,
) -> i32 {
    status(|| {
        let KeptMove { numbers, mark, line } = item(&required("review", review)?.0, index)?;
        required("reviewed", reviewed)?.write(DawnstoneReviewed {
            mark: mark.as_ptr(),
            line: line.as_ptr(),
            ..*numbers
        });
        Ok(0)
    })
}

/// Frees a review. NULL is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_review_free(review: Option<Box<DawnstoneReview>>) {
    drop(review);
}
