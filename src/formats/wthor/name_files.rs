//! Which files hold the names of a `.wtb` file.
//!
//! The federation's files all share one pair, `WTH.JOU` and `WTH.TRN`. A number means another name in any other
//! pair, so an export must neither change a shared pair nor put one beside games that were numbered for another.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::{HEADER, Names, is_exported};
use crate::storage::{self, Output, has_extension};

/// The names of shared pairs, the likeliest first.
const SHARED: [&str; 2] = ["WTH", "WTHOR"];
const EXTENSIONS: [&str; 2] = ["JOU", "TRN"];

/// Whether `path` is named as a file of players or of tournaments, which is read with its games.
pub fn is_name_file(path: &Path) -> bool {
    EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

fn header_of(path: &Path) -> Option<[u8; HEADER]> {
    let mut header = [0; HEADER];
    if !path.is_file() {
        return None;
    }
    File::open(path).ok()?.read_exact(&mut header).ok()?;
    Some(header)
}

fn own(games: &Path, extension: &str) -> [PathBuf; 2] {
    [extension.into(), extension.to_lowercase()].map(|extension: String| games.with_extension(extension))
}

fn shared(games: &Path, extension: &str) -> impl Iterator<Item = PathBuf> {
    let names = SHARED.into_iter().flat_map(move |stem| {
        let lower = extension.to_lowercase();
        [format!("{stem}.{extension}"), format!("{stem}.{lower}"), format!("{}.{lower}", stem.to_lowercase())]
    });
    names.map(|name| games.with_file_name(name))
}

impl Names {
    /// The names of the games at `path`: from the files of its own name, or else from a shared pair beside it.
    /// Games that Dawnstone exported share only its names, and other games only others'.
    pub(in crate::formats) fn beside(path: &Path) -> io::Result<Names> {
        let target = storage::resolve(path)?;
        let exported = header_of(path).map(|header| is_exported(&header));
        let open = |extension| -> io::Result<Box<dyn Read>> {
            let own = [&target, path].into_iter().flat_map(|games| own(games, extension));
            let shared = [path, &target].into_iter().flat_map(|games| shared(games, extension));
            let fits = |names: &PathBuf| {
                exported.is_none() || header_of(names).map(|header| is_exported(&header)) == exported
            };
            Ok(match own.chain(shared.filter(fits)).find(|names| names.is_file()) {
                Some(names) => Box::new(File::open(names)?),
                None => Box::new(io::empty()),
            })
        };
        Names::read(open(EXTENSIONS[0])?, open(EXTENSIONS[1])?)
    }
}

/// Where the players' and the tournaments' names go, for games that are exported to `path`.
///
/// Alone in their folder, the games get the shared pair that other programs look for. Otherwise they get a pair of
/// their own name.
pub(in crate::formats) fn name_outputs(path: &Path) -> io::Result<[Output; 2]> {
    let games = &storage::resolve(path)?;
    let folder = std::path::absolute(games)?.with_file_name("");
    let others = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    let others: Vec<_> = others.into_iter().filter(|other| other.file_name() != games.file_name()).collect();
    let other_games: Vec<_> = others.iter().filter(|other| has_extension(other, "wtb")).collect();
    let has_names = others.iter().any(|other| is_name_file(other));

    let stem = games.file_stem().unwrap_or_default();
    let is_shared_stem = SHARED.iter().any(|shared| stem.eq_ignore_ascii_case(shared));
    let would_read_them = |other: &&&PathBuf| is_shared_stem || other.file_stem() == Some(stem);
    if let Some(other) = other_games.iter().find(would_read_them) {
        let other = other.file_name().unwrap_or_default().display();
        let fault = format!(
            "its player and tournament files would be mistaken for those of {other}: choose another name"
        );
        return Err(io::Error::new(ErrorKind::AlreadyExists, fault));
    }
    // A shared pair that an earlier export to this very path wrote is replaced with it.
    let owns_shared_pair = header_of(games).is_some_and(|header| is_exported(&header))
        && !games.with_extension(EXTENSIONS[0]).exists()
        && header_of(&games.with_file_name("WTH.JOU")).is_some_and(|header| is_exported(&header));
    let is_alone = other_games.is_empty() && (!has_names || owns_shared_pair) && !path.is_symlink();
    let output = |extension| {
        let names = if is_alone { games.with_file_name(SHARED[0]) } else { games.clone() };
        let names = names.with_extension(extension);
        let output = Output::new(&names, "from an earlier export", |file| is_exported(file.head()));
        output.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", names.display())))
    };
    Ok([output(EXTENSIONS[0])?, output(EXTENSIONS[1])?])
}
