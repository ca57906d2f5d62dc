//! Players that improve by playing.

pub mod train;
