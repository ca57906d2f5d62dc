//! Calling the caller's progress functions.
//!
//! The engine is locked while one runs, so a search from inside it would wait for ever. It is refused instead.

use std::cell::Cell;
use std::ffi::c_void;

use super::Fallible;

thread_local! {
    static IS_INSIDE: Cell<bool> = const { Cell::new(false) };
}

/// The pointer that the caller wants its progress function to be given.
pub(super) struct Context(pub *mut c_void);

// SAFETY: the pointer is never read here, and the header says on which threads the function is given it.
unsafe impl Send for Context {}

impl Context {
    /// Runs `function`, which calls the caller's with the pointer.
    pub fn call(&self, function: impl FnOnce(*mut c_void)) {
        IS_INSIDE.set(true);
        function(self.0);
        IS_INSIDE.set(false);
    }
}

/// Fails if this thread is inside a progress function.
pub(super) fn check_not_inside() -> Fallible<()> {
    if IS_INSIDE.get() { Err("a progress function cannot begin a search".into()) } else { Ok(()) }
}
