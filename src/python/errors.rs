//! The library's errors as Python's exceptions.

use pyo3::PyErr;
use pyo3::exceptions::{PyFileNotFoundError, PyIndexError, PyOSError, PyRuntimeError, PyValueError};

use crate::book;
use crate::environment::EnvironmentError;
use crate::learn::evolution::EvolveError;
use crate::library::{self, Fault};

pub fn invalid(fault: impl ToString) -> PyErr {
    PyValueError::new_err(fault.to_string())
}

macro_rules! value_errors {
    ($($error:ty),*) => {$(
        impl From<$error> for PyErr {
            fn from(error: $error) -> PyErr {
                invalid(error)
            }
        }
    )*};
}

value_errors!(
    crate::arena::SpecError,
    crate::arena::TextError,
    crate::game::IllegalMove,
    crate::game::TreeError,
    crate::gomoku::PositionError,
    crate::othello::ParseError,
    crate::othello::WeightsError,
    crate::search::SettingsError,
    crate::semantic::NetworkError,
    crate::semantic::RunError,
    crate::simd::TierError
);

impl From<EnvironmentError> for PyErr {
    fn from(error: EnvironmentError) -> PyErr {
        match error {
            EnvironmentError::NoSuchGame(_) => PyIndexError::new_err(error.to_string()),
            EnvironmentError::Opponent(..) => PyRuntimeError::new_err(error.to_string()),
            _ => invalid(error),
        }
    }
}

impl From<EvolveError> for PyErr {
    fn from(error: EvolveError) -> PyErr {
        match error {
            EvolveError::Opponent(..) => PyRuntimeError::new_err(error.to_string()),
            _ => invalid(error),
        }
    }
}

impl From<book::Error> for PyErr {
    fn from(error: book::Error) -> PyErr {
        match error.fault() {
            book::Fault::Missing => PyFileNotFoundError::new_err(error.to_string()),
            book::Fault::Io(_) => PyOSError::new_err(error.to_string()),
            _ => invalid(error),
        }
    }
}

impl<T> From<book::Unsaved<T>> for PyErr {
    fn from(unsaved: book::Unsaved<T>) -> PyErr {
        unsaved.error.into()
    }
}

impl From<library::Error> for PyErr {
    fn from(error: library::Error) -> PyErr {
        match error.fault() {
            Fault::Missing => PyFileNotFoundError::new_err(error.to_string()),
            Fault::Io(_) | Fault::Busy => PyOSError::new_err(error.to_string()),
            _ => invalid(error),
        }
    }
}
