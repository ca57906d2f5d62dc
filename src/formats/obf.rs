//! Othello positions, one a line, with the scores of their moves if those are known (OBF).
//!
//! ```text
//! XXXOXXXXOXXXXXXXOOXXXXXXOOOXXXXXOOOXXOO-OOOOO---OOOOOOO-OOOOOOO- X; H5:+6; G6:-2;  % a comment
//! ```
//!
//! A line may also be a move list, and a board may also be eight rows on eight lines.

use std::io::Read;

use super::ReadError;
use super::lines::{Titles, content};
use crate::game::{Game, Record};
use crate::othello::{Move, ParseError, Position, Solution, cell_count};

/// A position, and what its file says of it.
#[derive(Clone, Debug, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The position.
    pub position: Position,
    /// Moves with their exact scores, for the side to move. A best move is among them, if any are given.
    pub answers: Vec<(Move, i32)>,
    /// The game that leads to the position. It has no moves if the position was given as a board.
    pub record: Record<Position>,
}

/// A problem is the same by whichever moves it is reached.
impl PartialEq for Problem {
    fn eq(&self, other: &Problem) -> bool {
        self.position == other.position && self.answers == other.answers
    }
}

impl From<Position> for Problem {
    fn from(position: Position) -> Problem {
        Record::new(position).into()
    }
}

impl From<Record<Position>> for Problem {
    fn from(record: Record<Position>) -> Problem {
        Problem { position: *record.position(), answers: Vec::new(), record }
    }
}

impl Problem {
    /// The position's score, if the file gives any.
    pub fn score(&self) -> Option<i32> {
        self.answers.iter().map(|&(_, score)| score).max()
    }

    /// Whether the answers are legal, and `solution` agrees with every one that it bears on; by sign, if `outcome_only`.
    pub fn agrees_with(&self, solution: &Solution, outcome_only: bool) -> bool {
        let same = |found: i32, given: i32| found == if outcome_only { given.signum() } else { given };
        let line_agrees =
            |mv, found| self.answers.iter().all(|&(other, given)| other != mv || same(found, given));
        let legal = self.position.moves();
        self.answers.iter().all(|(mv, _)| legal.contains(mv) || *mv == Move::Pass && legal.is_empty())
            && self.score().is_none_or(|given| same(solution.score, given))
            && solution.lines.iter().all(|line| line_agrees(line.mv, line.score.hundredths() / 100))
    }
}

/// Each problem, with the number of its first line.
///
/// ```
/// let file = "XXXOXXXXOXXXXXXXOOXXXXXXOOOXXXXXOOOXXOO-OOOOO---OOOOOOO-OOOOOOO- X; H5:+6; G6:-2;";
/// let (_, problem) = dawnstone::formats::obf::read(file.as_bytes()).next().unwrap()?;
/// assert_eq!(problem.score(), Some(6));
/// # Ok::<(), dawnstone::formats::ReadError>(())
/// ```
pub fn read(file: impl Read) -> impl Iterator<Item = Result<(usize, Problem), ReadError>> {
    let mut lines = content(file).peekable();
    let entries = std::iter::from_fn(move || {
        let mut entry = lines.next()?;
        if let Ok((_, text)) = &mut entry {
            // Gather the rows of a board, and its side to move if that has a line to itself.
            while let Some(held @ 7..=64) = cell_count(text)
                && let Some(Ok((_, more))) =
                    lines.next_if(|next| next.as_ref().is_ok_and(|(_, line)| continues(held, line)))
            {
                *text = format!("{text} {more}");
            }
        }
        Some(entry)
    });
    let mut titles = Titles::default();
    entries.map(move |entry| {
        let (number, text) = entry?;
        Ok((number, titles.check(number, &text, parse(&text).map_err(|fault| fault.to_string()))?))
    })
}

/// Whether `line` carries on a board of which `held` squares have been read.
fn continues(held: usize, line: &str) -> bool {
    let head = line.split(';').next().unwrap_or(line).trim().to_ascii_lowercase();
    let row = head.trim_end_matches("black").trim_end_matches("white");
    cell_count(row).is_some_and(|cells| if held > 60 { cells <= 1 } else { (7..=10).contains(&cells) })
}

/// Reads one problem.
pub fn parse(text: &str) -> Result<Problem, ParseError> {
    let text = text.split(['%', '#']).next().unwrap_or(text);
    let is_break = |c: char| c.is_whitespace() || ",;\"".contains(c);
    // The answers begin at the first word that has a colon and is not a move number.
    let label_start = |(colon, _)| {
        let label = text[..colon].trim_end();
        let start = label.trim_end_matches(|c| !is_break(c)).len();
        label[start..].contains(|c: char| !c.is_ascii_digit()).then_some(start)
    };
    let (position, answers) =
        text.split_at(text.match_indices(':').find_map(label_start).unwrap_or(text.len()));
    let record: Record<Position> = position.parse()?;

    let mut words = answers.split(|c| is_break(c) || c == ':').filter(|word| !word.is_empty());
    let mut answers = Vec::new();
    while let Some(label) = words.next() {
        match (
            label.parse(),
            words.next().and_then(|score| score.trim_end_matches(".00").trim_end_matches(".0").parse().ok()),
        ) {
            _ if label == "--" => {}
            (Ok(mv), Some(score @ -64..=64)) => answers.push((mv, score)),
            _ => return Err(ParseError::Answer(answers.len() + 1)),
        }
    }
    Ok(Problem { answers, ..record.into() })
}
