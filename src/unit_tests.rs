// The modules that the unit tests are built with.
//
// If they were public, nearly the whole library would be compiled a second time, since whatever a public generic function
// calls is kept. As they are private, only what the tests reach is compiled.

mod arena;
mod book;
mod environment;
mod formats;
mod game;
mod gomoku;
mod learn;
mod library;
mod othello;
mod protocol;
mod search;
mod simd;
mod storage;

// A cross build checks the node signature here too, so that it need not compile the searches for a second program.
#[cfg(not(any(target_arch = "x86_64", feature = "cli")))]
extern crate self as dawnstone;
#[cfg(not(any(target_arch = "x86_64", feature = "cli")))]
mod benchmark;
#[cfg(not(any(target_arch = "x86_64", feature = "cli")))]
#[path = "../tests/signature.rs"]
mod signature;
