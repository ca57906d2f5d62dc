//! Matches between players, ours or other programs, and what their results prove.

mod gomoku;
mod matches;
mod othello;
mod othello_weights;
mod outside;
mod rating;
mod spec;

pub use matches::{Match, Played};
pub use rating::{Sprt, Tally};
pub use spec::{Spec, SpecError};
