//! The engine's side of the protocols that graphical boards and match runners speak.

mod clock;
pub mod gomocup;
pub mod gtp;
pub mod nboard;
