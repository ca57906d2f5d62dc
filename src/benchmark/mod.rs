//! Fixed work by which one build of the engine is compared with another.

mod signature;

pub use signature::{NodeCount, signature};
