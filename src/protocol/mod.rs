//! The protocols that graphical boards and match runners speak.
//!
//! Each has a `serve`, which is the engine's side. Its client, by which another program plays here, is reached
//! through an [`arena::Spec`](crate::arena::Spec).

pub mod gomocup;
pub mod gtp;
mod habits;
pub mod nboard;
pub(crate) mod outside;

pub use habits::Habits;
