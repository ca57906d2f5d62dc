//! Settings and networks that Python gives as dicts and lists, with the keys of their files.

use pyo3::prelude::*;
use serde::de::DeserializeOwned;

use super::errors::invalid;

/// The `T` that `data` describes. An error names the key at fault.
pub fn read<T: DeserializeOwned>(data: &Bound<PyAny>) -> PyResult<T> {
    // Read directly, any object would pass for a bool, and a string for a list of its letters.
    let value: serde_json::Value = pythonize::depythonize(data).map_err(invalid)?;
    serde_path_to_error::deserialize(value).map_err(|error| match error.path().iter().len() {
        0 => invalid(error.inner()),
        _ => invalid(format!("{}, in `{}`", error.inner(), error.path())),
    })
}
