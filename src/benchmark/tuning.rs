//! Listing and setting the searches' parameters, with the `tuning` feature.

#[cfg(feature = "tuning")]
use crate::{gomoku, othello, search::Parameter};

const VARIABLE: &str = "DAWNSTONE_PARAMETERS";

/// A setting that names no parameter, or gives it a value that it cannot have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the setting {setting:?}: expected {expected}")]
pub struct ParameterError {
    setting: String,
    expected: String,
}

/// The tunable parameters of both games.
#[cfg(feature = "tuning")]
pub fn parameters() -> impl Iterator<Item = &'static Parameter> {
    othello::PARAMETERS.iter().chain(&gomoku::PARAMETERS)
}

/// Applies settings such as `gomoku.razor_base=200,gomoku.razor_slope=90` to the whole process. If any is wrong, none
/// is applied. Set them before searching: what a transposition table holds is not revised.
#[cfg(feature = "tuning")]
pub fn set_parameters(settings: &str) -> Result<(), ParameterError> {
    let mut checked = Vec::new();
    for setting in settings.split(',').map(str::trim).filter(|setting| !setting.is_empty()) {
        let fault = |expected: String| ParameterError { setting: setting.into(), expected };
        let (name, value) = setting.split_once('=').ok_or_else(|| fault("NAME=VALUE".into()))?;
        let Some(parameter) =
            parameters().find(|parameter| parameter.name().eq_ignore_ascii_case(name.trim()))
        else {
            return Err(fault("a name that `dawnstone bench --parameters` lists".into()));
        };
        let range = parameter.range();
        match value.trim().parse() {
            Ok(value) if range.contains(&value) => checked.push((parameter, value)),
            _ => return Err(fault(format!("a whole number from {} to {}", range.start(), range.end()))),
        }
    }
    for (parameter, value) in checked {
        parameter.set(value);
    }
    Ok(())
}

#[cfg(not(feature = "tuning"))]
fn set_parameters(settings: &str) -> Result<(), ParameterError> {
    if settings.trim().is_empty() {
        return Ok(());
    }
    Err(ParameterError { setting: settings.into(), expected: "a build with the feature `tuning`".into() })
}

/// Applies the settings in `DAWNSTONE_PARAMETERS`, as the programs do when they start. Without the `tuning` feature any
/// setting is an error, since an experiment with it would test nothing.
pub fn set_parameters_from_env() -> Result<(), ParameterError> {
    set_parameters(&std::env::var_os(VARIABLE).unwrap_or_default().to_string_lossy())
}
