//! Fixed work by which one build of the engine is compared with another.

mod signature;
#[cfg(feature = "tuning")]
mod tuning;

pub use signature::{NodeCount, signature};
#[cfg(feature = "tuning")]
pub use tuning::{ParameterError, parameters, set_parameters, set_parameters_from_env};
