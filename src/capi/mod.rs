//! The C interface. `include/dawnstone.h` is generated from this module by cbindgen.
//!
//! A pointer is taken as an `Option` of a reference or a box, which has the same layout, so null is an error
//! and only text and buffers need `unsafe`.

mod analysis;
mod book;
mod engine;
mod game;
mod library;
mod player;
mod progress;
mod review;

use std::cell::RefCell;
use std::error::Error;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::arena::Playable;

/// What a function that returns a number gives when it fails. `dawnstone_last_error` then says why.
pub const DAWNSTONE_ERROR: i32 = -1;
/// Othello's pass.
#[expect(dead_code, reason = "it is for the header")]
pub const DAWNSTONE_PASS: i32 = 64;
/// In a result, in place of a move where there is none.
pub const DAWNSTONE_NO_MOVE: i32 = -2;
/// No position has more legal moves.
#[expect(dead_code, reason = "it is for the header")]
pub const DAWNSTONE_MAX_MOVES: usize = 484;

type Fallible<T> = Result<T, Box<dyn Error>>;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// The error message of the last call that failed on this thread, or "". It is valid until this thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The value of `call`. An error or a panic becomes the last error instead.
fn guard<T>(call: impl FnOnce() -> Fallible<T>) -> Option<T> {
    let message = match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(value)) => return Some(value),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "the engine panicked, which is a bug".into(),
    };
    _ = LAST_ERROR.try_with(|last| last.replace(CString::new(message).unwrap_or_default()));
    None
}

/// The number that `call` gives, or [`DAWNSTONE_ERROR`].
fn status(call: impl FnOnce() -> Fallible<usize>) -> i32 {
    guard(|| Ok(call()?.try_into()?)).unwrap_or(DAWNSTONE_ERROR)
}

fn required<T>(name: &str, pointer: Option<T>) -> Fallible<T> {
    Ok(pointer.ok_or_else(|| format!("{name} is NULL"))?)
}

/// The item at an `index` that the caller has given.
fn item<T>(items: &[T], index: usize) -> Fallible<&T> {
    Ok(items.get(index).ok_or_else(|| format!("index is {index}: expected less than {}", items.len()))?)
}

/// A move as C has it, on the board of `position`.
fn action<G: Playable>(position: &G, mv: G::Move) -> i32 {
    position.action_of(mv) as i32
}

fn actions<G: Playable>(position: &G, moves: &[G::Move]) -> Vec<i32> {
    moves.iter().map(|&mv| action(position, mv)).collect()
}

/// The text at `pointer`, or `None` for null.
///
/// # Safety
/// `pointer` is null, or points to text that ends in a zero and outlives `'a`.
unsafe fn read_text<'a>(name: &str, pointer: *const c_char) -> Fallible<Option<&'a str>> {
    // SAFETY: it is not null, and the caller promises the rest.
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_str());
    Ok(text.transpose().map_err(|_| format!("{name} is not UTF-8"))?)
}

/// Copies `items` to `buffer`, unless they do not fit.
///
/// # Safety
/// `buffer` is null, or has room for `capacity` items.
unsafe fn write_all<T: Copy>(name: &str, items: &[T], buffer: *mut T, capacity: usize) -> Fallible<()> {
    let buffer = required(name, std::ptr::NonNull::new(buffer))?;
    if capacity < items.len() {
        return Err(
            format!("the buffer {name} has room for {capacity}: expected {} or more", items.len()).into()
        );
    }
    // SAFETY: there is room, and `items` is ours, so the two do not overlap.
    unsafe { buffer.as_ptr().copy_from_nonoverlapping(items.as_ptr(), items.len()) };
    Ok(())
}
