//! Players that improve by playing.
//!
//! [`evolution`] breeds small Othello players, which pick a move without searching. [`train`] trains the networks that
//! the engines search with.

pub mod evolution;
mod fitness;
pub mod train;
