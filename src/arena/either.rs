//! One type for both games, for callers whose languages have no generics.

#![cfg_attr(test, allow(unused_macros, reason = "the unit tests are built without the bindings"))]

use crate::game::Record;
use crate::{gomoku, othello};

/// A value that has one type for Othello and another for Gomoku.
#[derive(Clone, Debug)]
pub enum Either<O, G> {
    Othello(O),
    Gomoku(G),
}

/// A game of either kind. Gomoku's is some kilobytes long, and Othello's should not have to be.
pub type AnyRecord = Either<Record<othello::Position>, Box<Record<gomoku::Position>>>;

/// `either!(value, inner => body)` compiles `body` for both games, and runs it on the one that `value` holds.
macro_rules! either {
    ($value:expr, $inner:pat => $body:expr) => {
        match $value {
            $crate::arena::Either::Othello($inner) => $body,
            $crate::arena::Either::Gomoku($inner) => $body,
        }
    };
}

/// Like [`either!`], for a `body` whose type depends on the game. It gives an [`Either`] of the same game.
#[cfg(feature = "python")]
macro_rules! map_either {
    ($value:expr, $inner:pat => $body:expr) => {
        match $value {
            $crate::arena::Either::Othello($inner) => $crate::arena::Either::Othello($body),
            $crate::arena::Either::Gomoku($inner) => $crate::arena::Either::Gomoku($body),
        }
    };
}

pub(crate) use either;
#[cfg(feature = "python")]
pub(crate) use map_either;
