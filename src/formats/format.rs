//! Which format a file is in, by its extension or else by its first bytes.

use std::path::Path;

use super::{renlib, shared};
use crate::storage::has_extension;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Wthor,
    Ggf,
    Quest,
    Obf,
    Sgf,
    Psq,
    Rif,
    RenLib,
    /// Moves with labelled lines or prose around them.
    Shared,
    /// A move list or a step grid.
    List,
    Binary,
}

/// The extensions of files of games, with the format of those that name one.
const EXTENSIONS: [(&str, Option<Format>); 13] = [
    ("wtb", Some(Format::Wthor)),
    ("ggf", Some(Format::Ggf)),
    ("sgf", Some(Format::Sgf)),
    ("psq", Some(Format::Psq)),
    ("xml", Some(Format::Rif)),
    ("rif", Some(Format::Rif)),
    ("lib", Some(Format::RenLib)),
    ("txt", None),
    ("stxt", None),
    ("pgn", None),
    ("csv", None),
    ("grid", None),
    ("json", None),
];

pub(super) fn is_named_as_games(path: &Path) -> bool {
    EXTENSIONS.iter().any(|(extension, _)| has_extension(path, extension))
}

impl Format {
    /// The format of the file at `path`, which begins with `bytes`, or as text with `text`.
    pub fn of(path: &Path, bytes: &[u8], text: &str) -> Format {
        if let Some(&(_, Some(format))) =
            EXTENSIONS.iter().find(|(extension, _)| has_extension(path, extension))
        {
            return format;
        }
        let lower = text.to_lowercase();
        let lines = lower.split(['\n', '\r']).filter_map(|line| line.split(['#', '%']).next());
        let bare: String = lines.flat_map(str::split_whitespace).collect();
        let squeezed: String = lower.split_whitespace().collect();
        let has_tags = bare.starts_with('[') && bare.contains("\"]");
        match () {
            () if bytes.starts_with(renlib::MAGIC) => Format::RenLib,
            () if text.contains('\0') => Format::Binary,
            () if bare.starts_with("piskvorky") => Format::Psq,
            () if bare.starts_with('<') => Format::Rif,
            () if has_extension(path, "json") && bare.contains('{') => Format::Quest,
            () if bare.starts_with(['{', '[']) && squeezed.contains("\"position\":{") => Format::Quest,
            () if bare.contains("gm[othello]") || bare.contains("gm[reversi]") => Format::Ggf,
            () if bare.contains("(;") && !has_tags => Format::Sgf,
            () if has_extension(path, "obf") => Format::Obf,
            () if shared::is_shared(text) => Format::Shared,
            () => Format::List,
        }
    }
}
