//! Fixed work by which one build of the engine is compared with another.

mod signature;
mod tuning;

pub use signature::{NodeCount, signature};
pub use tuning::{ParameterError, set_parameters_from_env};
#[cfg(feature = "tuning")]
pub use tuning::{parameters, set_parameters};
