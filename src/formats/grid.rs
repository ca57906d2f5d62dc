//! Gomoku games as step grids: the board, with each stone's move number, and 0 for an empty point.

use std::io::Read;

use super::lines::{Titles, content, is_prose};
use super::{ReadError, Stated, Transcript, WriteError};
use crate::game::Record;
use crate::gomoku::{Point, Position};

/// The numbers of a row, if it has nothing else. Between two commas, semicolons or tabs, nothing is 0.
fn row(line: &str) -> Option<Vec<u16>> {
    let number = |cell: &str| match cell.trim().trim_matches('"') {
        "" | "." => Some(0),
        digits => digits
            .parse()
            .ok()
            .filter(|&number: &f32| number == f32::from(number as u16))
            .map(|number| number as u16),
    };
    if line.contains([',', ';', '\t']) {
        line.split([',', ';', '\t']).map(number).collect()
    } else {
        line.split_whitespace().map(number).collect()
    }
}

/// The first lines of `head` that are rows of numbers, with those numbers.
fn first_rows(head: &str) -> Vec<(String, Vec<u16>)> {
    let lines = content(head.as_bytes()).flatten();
    lines.filter_map(|(_, line)| row(&line).map(|numbers| (line, numbers))).take(5).collect()
}

/// Whether a file that begins with `head` is a grid, on a board no wider than `size`. A list of offsets is numbers
/// too, but does not have row after row of one length, mostly zeros.
pub(super) fn is_grid(head: &str, size: u8) -> bool {
    let rows: Vec<_> = first_rows(head).into_iter().map(|(_, numbers)| numbers).collect();
    let zeros = rows.iter().flatten().filter(|&&number| number == 0).count();
    rows.len() == 5
        && rows.iter().all(|row| row.len() == rows[0].len() && row.len() >= 5)
        && (2 * zeros > 5 * rows[0].len()
            || rows.iter().flatten().any(|&number| number > u16::from(size / 2)))
}

/// The size is the rows' length, without the empty columns that a spreadsheet may add.
pub(super) fn stated(head: &str) -> Stated {
    let width = |(line, _): &(String, _)| Some(row(line.trim_end_matches([',', ';', '\t']))?.len());
    let widths: Vec<_> = first_rows(head).iter().filter_map(width).collect();
    let size = widths.first().filter(|&first| widths.iter().all(|width| width == first));
    let size = size.and_then(|&width| u8::try_from(width).ok());
    Stated::Gomoku {
        rule: None,
        size: size.filter(|size| (Position::MIN_SIZE..=Position::MAX_SIZE).contains(size)),
    }
}

/// Each grid, with the number of its first line. They are played from `start`, whose size they must have.
pub fn read(
    file: impl Read,
    start: Position,
) -> impl Iterator<Item = Result<(usize, Transcript<Position>), ReadError>> {
    let mut lines = content(file).peekable();
    let mut titles_left = Titles::MOST;
    std::iter::from_fn(move || {
        let is_title = |(_, line): &(usize, String)| titles_left > 0 && is_prose(line);
        if let Some(Ok((number, _))) = lines.next_if(|line| line.as_ref().is_ok_and(is_title)) {
            titles_left -= 1;
            return Some(Err(ReadError::Title(number, "expected a row of move numbers".into())));
        }
        titles_left = 0;
        lines.peek()?;
        let rows: Result<Vec<_>, _> = lines.by_ref().take(start.size().into()).collect();
        Some(rows.and_then(|rows| Ok((rows[0].0, parse(&rows, &start)?))))
    })
}

fn parse(rows: &[(usize, String)], start: &Position) -> Result<Transcript<Position>, ReadError> {
    let size = start.size();
    let mut stones = Vec::new();
    for ((line, text), y) in rows.iter().zip(0..) {
        // A spreadsheet may add empty columns.
        let width = usize::from(size);
        let cells = row(text.trim_end_matches([',', ';', '\t'])).filter(|cells| cells.len() <= width);
        let cells = cells.filter(|_| row(text).is_some_and(|cells| cells.len() >= width));
        let cells = cells.ok_or_else(|| {
            ReadError::entry(*line, format!("expected a row of {size} move numbers, with no labels"))
        })?;
        let stone = |(number, x)| Some((number, Point::from_top_left(x, y, size)?, *line));
        stones.extend(cells.into_iter().zip(0..).filter(|&(number, _)| number != 0).filter_map(stone));
    }
    if rows.len() < size.into() {
        return Err(ReadError::entry(
            rows[0].0,
            format!("the grid has {} rows: expected {size}; write an empty row as zeros", rows.len()),
        ));
    }
    stones.sort_unstable();
    let mut record = Record::new(start.clone());
    for (expected, (number, point, line)) in (1..).zip(stones) {
        let played = match number.cmp(&expected) {
            std::cmp::Ordering::Less => Err(format!("move {number} appears twice")),
            std::cmp::Ordering::Greater => Err(format!("move {expected} is missing before move {number}")),
            std::cmp::Ordering::Equal => {
                record.try_play(point).map_err(|fault| format!("move {number}: {fault}"))
            }
        };
        played.map_err(|fault| ReadError::Entry(line, fault))?;
    }
    Ok(Transcript::new(record))
}

/// One game from the empty board: as CSV, or else in aligned columns.
///
/// ```
/// use dawnstone::formats::{Transcript, grid};
/// use dawnstone::gomoku::{Rule, parse_record};
///
/// let game = Transcript::new(parse_record("b5a5", Rule::Freestyle, 5)?);
/// assert!(grid::write(&game, true)?.starts_with("2,1,0,0,0\n0,0,0,0,0\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write(game: &Transcript<Position>, csv: bool) -> Result<String, WriteError> {
    let size = super::empty_start(0, game, "a step grid")?.size();
    let mut numbers = vec![vec![0; size.into()]; size.into()];
    for (number, point) in (1..).zip(game.record.moves()) {
        let (x, y) = point.to_top_left(size);
        numbers[usize::from(y)][usize::from(x)] = number;
    }
    let (width, separator) = if csv { (0, ",") } else { (3, " ") };
    let line = |row: &Vec<u16>| {
        row.iter().map(|number| format!("{number:width$}")).collect::<Vec<_>>().join(separator) + "\n"
    };
    Ok(numbers.iter().map(line).collect())
}
