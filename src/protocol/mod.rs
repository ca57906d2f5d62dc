//! The engine's side of the protocols that graphical boards and match runners speak.

mod gogui;
pub mod gomocup;
pub mod gtp;
mod habits;
pub mod nboard;

pub use habits::Habits;
