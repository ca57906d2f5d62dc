//! Players that improve by playing.

pub mod evolution;
pub mod train;
