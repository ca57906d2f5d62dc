//! The starter libraries, whose logs are built into the program.

use std::path::Path;

/// The log of the library with this name.
pub fn log(name: &Path) -> Option<&'static [u8]> {
    match name.to_str()? {
        "starter-othello" => Some(include_bytes!("../../assets/starter-othello.games")),
        "starter-gomoku" => Some(include_bytes!("../../assets/starter-gomoku.games")),
        _ => None,
    }
}
