//! The engine's side of the protocols that graphical boards and match runners speak.

mod clock;
pub mod gtp;
pub mod nboard;
