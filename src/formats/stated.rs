//! What a file says of its game, rule and size, and whether that is what its reader wants.

use std::any::Any;
use std::fmt;

use super::ReadError;
use crate::game::Game;
use crate::gomoku::{self, Rule};
use crate::othello;

/// Renju's opening rules, which files give in place of the rule itself.
const RENJU_NAMES: [&str; 7] = ["renju", "rif", "soosyrv", "yamaguchi", "taraguchi", "sakata", "tarannikov"];

/// A game, rule and size, as far as a file states them.
///
/// ```
/// use dawnstone::formats::{Source, Stated};
///
/// let mut source = Source::new("-".as_ref(), "(;GM[4]SZ[19];B[jj])".as_bytes())?;
/// assert_eq!(source.stated(), Stated::Gomoku { rule: None, size: Some(19) });
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Stated {
    /// Not even the game, as in a bare list of moves.
    #[default]
    Nothing,
    /// Othello, which has one rule and one size.
    Othello,
    /// Gomoku.
    Gomoku {
        /// The rule, if it is stated.
        rule: Option<Rule>,
        /// The board's width, if it is stated.
        size: Option<u8>,
    },
}

impl Stated {
    /// The game, rule and size of `position`.
    pub fn of<G: Game>(position: &G) -> Stated {
        let position: &dyn Any = position;
        match position.downcast_ref::<gomoku::Position>() {
            Some(board) => Stated::Gomoku { rule: Some(board.rule()), size: Some(board.size()) },
            None if position.is::<othello::Position>() => Stated::Othello,
            None => Stated::Nothing,
        }
    }

    /// This, with what it leaves open taken from `other`, unless the two contradict each other.
    #[must_use]
    pub fn or(self, other: Stated) -> Stated {
        match (self, other) {
            (Stated::Nothing, _) => other,
            _ if !self.agrees_with(other) => self,
            (Stated::Gomoku { rule, size }, Stated::Gomoku { rule: other_rule, size: other_size }) => {
                Stated::Gomoku { rule: rule.or(other_rule), size: size.or(other_size) }
            }
            _ => self,
        }
    }

    /// Whether it leaves nothing open.
    pub fn is_complete(self) -> bool {
        matches!(self, Stated::Othello | Stated::Gomoku { rule: Some(_), size: Some(_) })
    }

    /// Gomoku's rule and size, with freestyle and 15 for those that are not stated.
    pub fn rule_and_size(self) -> (Rule, u8) {
        let (rule, size) = if let Stated::Gomoku { rule, size } = self { (rule, size) } else { (None, None) };
        (rule.unwrap_or_default(), size.unwrap_or(15))
    }

    /// Whether no part that both state differs.
    pub fn agrees_with(self, other: Stated) -> bool {
        self.contradiction(other).is_none()
    }

    fn contradiction(self, wanted: Stated) -> Option<String> {
        use Stated::{Gomoku, Othello};
        match (self, wanted) {
            (Othello, Gomoku { .. }) => Some("the game is Othello: expected Gomoku".into()),
            (Gomoku { .. }, Othello) => Some("the game is Gomoku: expected Othello".into()),
            (Gomoku { size: Some(size), .. }, Gomoku { size: Some(wanted), .. }) if size != wanted => {
                Some(format!("the board's size is {size}: expected {wanted}"))
            }
            (Gomoku { rule: Some(rule), .. }, Gomoku { rule: Some(wanted), .. }) if rule != wanted => {
                Some(format!("the rule is {rule}: expected {wanted}"))
            }
            _ => None,
        }
    }

    /// Refuses a game that is not `wanted`. It is at the line or game, as `unit` says, with this `number`.
    pub(super) fn check(self, wanted: Stated, unit: &str, number: usize) -> Result<(), ReadError> {
        match self.contradiction(wanted) {
            Some(fault) => Err(ReadError::OtherKind(format!("{unit} {number}: {fault}"), self)),
            None => Ok(()),
        }
    }

    /// Reads what [`of`](Self::of) gives, as it is displayed.
    pub(super) fn parse(text: &str) -> Option<Stated> {
        let text = text.to_lowercase();
        match text.as_str() {
            "any game" => return Some(Stated::Nothing),
            "othello" => return Some(Stated::Othello),
            _ => {}
        }
        let (rule, size) = text.split_once(" gomoku on ")?;
        Some(Stated::Gomoku { rule: Some(rule.parse().ok()?), size: Some(board_size(size).ok()?) })
    }
}

/// `Othello`, or `renju Gomoku on 15x15` without the parts that are not stated.
impl fmt::Display for Stated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Stated::Nothing => f.write_str("any game"),
            Stated::Othello => f.write_str("Othello"),
            Stated::Gomoku { rule, size } => {
                if let Some(rule) = rule {
                    write!(f, "{rule} ")?;
                }
                f.write_str("Gomoku")?;
                size.map_or(Ok(()), |size| write!(f, " on {size}x{size}"))
            }
        }
    }
}

/// The width of a board of Gomoku that is given as `15`, `15x15` or `15:15`.
pub(super) fn board_size(text: &str) -> Result<u8, String> {
    let (least, most) = (gomoku::Position::MIN_SIZE, gomoku::Position::MAX_SIZE);
    let (width, height) = text.split_once(['x', 'X', '×', ':']).unwrap_or((text, text));
    match width.trim().parse() {
        Ok(size) if (least..=most).contains(&size) && height.trim().parse() == Ok(size) => Ok(size),
        _ => Err(format!("the board's size is {text:.12}: expected a square board from {least} to {most}")),
    }
}

/// The rule that a file names, in words or by the Gomocup protocol's number. Caro is known, and is not played.
pub(super) fn named_rule(name: &str) -> Result<Option<Rule>, String> {
    match name.trim().to_lowercase().as_str() {
        "0" => Ok(Some(Rule::Freestyle)),
        "1" => Ok(Some(Rule::Standard)),
        "4" => Ok(Some(Rule::Renju)),
        "8" | "9" | "caro" => Err("the rule is caro: expected freestyle, standard or renju".into()),
        name if RENJU_NAMES.iter().any(|renju| name.starts_with(renju)) => Ok(Some(Rule::Renju)),
        name => Ok(name.parse().ok()),
    }
}
