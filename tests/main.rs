//! The tests of the public API and the programs. They are one program, so that what they share is compiled and linked
//! once, and no core waits for another module's last test.

mod bad_input;
mod book;
mod evolution;
mod formats;
mod gomocup;
mod gomoku;
mod layers;
mod library;
mod manual;
mod models;
mod othello;
#[cfg(feature = "cli")]
mod program;
mod signature;
mod web;
