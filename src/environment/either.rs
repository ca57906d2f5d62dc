//! One type for both games, for callers whose languages have no generics.

use crate::game::Record;
use crate::{gomoku, othello};

/// Something of Othello's, or its like of Gomoku's.
#[derive(Clone, Debug)]
pub(crate) enum Either<O, G> {
    Othello(O),
    Gomoku(G),
}

/// A game of either kind. Gomoku's is some kilobytes long, and Othello's should not have to be.
pub(crate) type AnyRecord = Either<Record<othello::Position>, Box<Record<gomoku::Position>>>;

/// `either!(value, inner => body)` compiles `body` for both games, and runs it on the one that `value` holds.
macro_rules! either {
    ($value:expr, $inner:pat => $body:expr) => {
        match $value {
            $crate::environment::Either::Othello($inner) => $body,
            $crate::environment::Either::Gomoku($inner) => $body,
        }
    };
}

pub(crate) use either;
