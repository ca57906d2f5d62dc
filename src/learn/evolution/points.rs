//! Fitness by strategic points: test positions, each with the moves that are right in it.

use std::path::Path;
use std::str::FromStr;

use super::{EvolveError, read_text};
use crate::formats::{ReadError, obf};
use crate::game::Symmetry;
use crate::learn::fitness::othello::Quiz;
use crate::othello::{Bitboard, Board, Move, Weights};
use crate::simd::Tier;
use crate::storage::envelope::Envelope;

const ENVELOPE: Envelope = Envelope { name: "dawnstone-points", version: 1 };
const MAX_BYTES: u64 = 1 << 24;

/// A test suite of positions with their right moves ("strategic points"). Each position is tested in all eight
/// orientations.
///
/// The text is OBF: a position a line, then moves with scores, of which the highest are right. It may
/// begin with the line `% dawnstone-points 1`.
///
/// ```
/// use dawnstone::learn::evolution::PointSet;
/// use dawnstone::othello::{PieceCounter, Weights};
///
/// let points: PointSet = "d3c3b3b2f5a3; a1:+1;".parse()?;
/// assert_eq!(points.mark(&[Weights::Counter(PieceCounter::swh())]), [1.0]);
/// # Ok::<(), dawnstone::learn::evolution::EvolveError>(())
/// ```
#[derive(Clone, Debug)]
pub struct PointSet(Quiz);

impl PointSet {
    /// The set that comes with the crate: corners to take, corners not to give away, and endings with
    /// the solver's best moves.
    pub fn standard() -> Result<PointSet, EvolveError> {
        include_str!("../../../assets/points.obf").parse()
    }

    /// The set in a file of up to 16 MiB.
    pub fn read(path: &Path) -> Result<PointSet, EvolveError> {
        read_text(path, MAX_BYTES)?.parse().map_err(EvolveError::in_file(path))
    }

    /// Scores each player: the share of the positions in which it is certain to pick a right move, whichever way it
    /// breaks ties.
    pub fn mark(&self, players: &[Weights]) -> Vec<f64> {
        let marks = self.0.mark(Tier::active(), players);
        marks.into_iter().map(|marks| f64::from(marks) / self.0.len() as f64).collect()
    }
}

impl FromStr for PointSet {
    type Err = EvolveError;

    fn from_str(text: &str) -> Result<PointSet, EvolveError> {
        let mut words =
            text.split(|c: char| c.is_whitespace() || "%#,;\"".contains(c)).filter(|word| !word.is_empty());
        if words.any(|word| word.eq_ignore_ascii_case(ENVELOPE.name))
            && let Some(Ok(version)) = words.next().map(str::parse)
        {
            ENVELOPE.check_text(version).map_err(|fault| EvolveError::Invalid(fault.to_string()))?;
        }
        let mut questions = Vec::new();
        for entry in obf::read(text.as_bytes()) {
            let (line, problem) = match entry {
                Err(ReadError::Title(..)) => continue,
                entry => entry.map_err(|fault| EvolveError::Invalid(fault.to_string()))?,
            };
            let (board, right) =
                question(&problem).map_err(|fault| EvolveError::Invalid(format!("line {line}: {fault}")))?;
            questions
                .extend(Symmetry::ALL.map(|symmetry| (board.transform(symmetry), right.transform(symmetry))));
        }
        if questions.is_empty() {
            return Err(EvolveError::invalid(
                "the point set has no position: expected lines such as \"f5d6; c3:+1;\"",
            ));
        }
        Ok(PointSet(Quiz::new(questions)))
    }
}

fn question(problem: &obf::Problem) -> Result<(Board, Bitboard), String> {
    let board = problem.position.board();
    let mut right = Bitboard(0);
    let best =
        problem.score().ok_or("no move is marked as right: expected moves with scores after the position, as in \"; c3:+1; c5:+1;\"")?;
    for &(mv, score) in &problem.answers {
        match mv {
            Move::Place(square) if board.legal_moves().contains(square) => {
                if score == best {
                    right = right | square.into();
                }
            }
            _ => return Err(format!("{mv} is marked as a right move, but it is not a legal square here")),
        }
    }
    Ok((board, right))
}
