//! Games from a file of any format, which is known by its extension or else by its first bytes.

use std::io::{self, Read};
use std::path::Path;

use super::{ReadError, Transcript, ggf, grid, move_list, obf, psq, renlib, rif, sgf, wthor};
use crate::game::{Game, Record};
use crate::{gomoku, othello};

/// The games of a file, each with its line, or its number in a file that has no lines.
pub type Games<'a, G> = Box<dyn Iterator<Item = Result<(usize, Transcript<G>), ReadError>> + 'a>;

const HEAD_BYTES: u64 = 4096;

/// The format's usual extension, the file's first text, and the whole file again.
fn identify<R: Read>(path: &Path, mut file: R) -> io::Result<(String, String, impl Read + use<R>)> {
    let mut head = Vec::new();
    file.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
    let text = String::from_utf8_lossy(&head)
        .replace(['\u{feff}', '\u{fffd}', '\0'], "")
        .replace('\r', "\n")
        .to_lowercase();
    let bare: String =
        text.lines().flat_map(|line| line.split(['#', '%']).next()).flat_map(str::split_whitespace).collect();
    let extension = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
        known if ["wtb", "ggf", "sgf", "psq", "lib", "xml"].contains(&known.as_str()) => known,
        _ if bare.starts_with("piskvorky") => "psq".into(),
        _ if bare.starts_with('<') => "xml".into(),
        _ if bare.contains("(;gm[othello]") => "ggf".into(),
        _ if bare.contains("(;") => "sgf".into(),
        _ => "txt".into(),
    };
    Ok((extension, text, io::Cursor::new(head).chain(file)))
}

fn refuse<G: Game>(extension: &str, game: &str) -> Games<'static, G> {
    Box::new(std::iter::once(Err(ReadError::File(format!(
        "a .{extension} file does not hold games of {game}"
    )))))
}

/// The games of Othello in `file`, which was opened from `path`: WTHOR, GGF, SGF, move lists or OBF.
///
/// ```
/// let games = dawnstone::formats::read_othello("-".as_ref(), "(;GM[2];B[f5];W[df])".as_bytes())?;
/// assert_eq!(games.flatten().map(|(_, game)| game.record.to_string()).collect::<Vec<_>>(), ["f5d6"]);
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn read_othello<'a>(path: &Path, file: impl Read + 'a) -> io::Result<Games<'a, othello::Position>> {
    let line = |text: &str| {
        text.parse()
            .or_else(|fault| obf::parse(text).map(|problem| Record::new(problem.position)).map_err(|_| fault))
    };
    let (extension, _, file) = identify(path, file)?;
    Ok(match extension.as_str() {
        "wtb" => Box::new(wthor::read(file, wthor::Names::beside(path)?)),
        "ggf" => Box::new(ggf::read(file)),
        "sgf" => Box::new(sgf::read_othello(file)),
        "txt" => Box::new(move_list::read::<_, othello::ParseError>(file, line)),
        other => refuse(other, "Othello"),
    })
}

/// The games of Gomoku in `file`, which was opened from `path`: PSQ, SGF, RIF, RenLib, step grids or move
/// lists. They are played under the rule and size of `start`, the empty board.
///
/// ```
/// use dawnstone::gomoku::{Position, Rule};
///
/// let start = Position::new(Rule::Freestyle, 15)?;
/// let mut games = dawnstone::formats::read_gomoku("-".as_ref(), "(;GM[4];B[hh];W[ig])".as_bytes(), start)?;
/// assert_eq!(games.next().unwrap()?.1.record.moves(), ["h8".parse()?, "i9".parse()?]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read_gomoku<'a>(
    path: &Path,
    file: impl Read + 'a,
    start: gomoku::Position,
) -> io::Result<Games<'a, gomoku::Position>> {
    let (extension, head, file) = identify(path, file)?;
    // A list of offsets is numbers too, but does not have row after row of one length, mostly zeros.
    let rows: Vec<_> = head.lines().filter_map(grid::row).filter(|row| !row.is_empty()).take(5).collect();
    let zeros = rows.iter().flatten().filter(|&&number| number == 0).count();
    let is_grid = rows.len() == 5
        && rows.iter().all(|row| row.len() == rows[0].len() && row.len() >= 5)
        && (2 * zeros > 5 * rows[0].len()
            || rows.iter().flatten().any(|&number| number > u16::from(start.size() / 2)));
    Ok(match extension.as_str() {
        "psq" => Box::new(psq::read(file, start)),
        "sgf" => Box::new(sgf::read_gomoku(file, start)),
        "xml" => Box::new(rif::read(file, start)),
        "lib" => Box::new(renlib::read(file, start)),
        "txt" if is_grid => Box::new(grid::read(file, start)),
        "txt" => Box::new(move_list::read(file, move |line| {
            gomoku::parse_record(line, start.rule(), start.size())
        })),
        other => refuse(other, "Gomoku"),
    })
}
