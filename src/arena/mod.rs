//! Matches and self-play between built-in players or other programs, with Elo estimates and SPRT.
//!
//! A [`Spec`] names a player as the command line does. A [`Match`] plays two of them and gives a [`Tally`], and
//! [`SelfPlay`] fills a library with the games of one.

#[cfg(any(feature = "server", all(feature = "wasm", target_family = "wasm")))]
mod description;
#[cfg(any(feature = "python", feature = "capi"))]
mod either;
mod gomoku;
mod matches;
mod othello;
mod othello_weights;
mod outside;
mod playable;
mod rating;
mod recording;
mod referee;
mod round_robin;
mod schedule;
mod scorer;
mod selfplay;
mod spec;

#[cfg(any(feature = "server", all(feature = "wasm", target_family = "wasm")))]
pub(crate) use description::describe;
#[cfg(feature = "python")]
pub(crate) use either::map_either;
#[cfg(any(feature = "python", feature = "capi"))]
pub(crate) use either::{AnyRecord, Either, either};
pub use matches::Match;
pub use playable::{Playable, TextError};
pub use rating::{Sprt, Tally};
pub use recording::Recording;
pub use referee::Played;
pub use round_robin::{RoundRobin, Standing};
#[cfg(feature = "python")]
pub(crate) use schedule::Series;
pub(crate) use scorer::Scorer;
pub use selfplay::SelfPlay;
pub use spec::{Spec, SpecError};
