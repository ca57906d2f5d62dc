//! Players that improve by playing.
//!
//! [`evolution`] breeds small players, which pick a move with little or no search. [`train`] trains the networks that
//! the engines search with.

pub mod evolution;
mod fitness;
pub mod train;
