//! What a person has written about a move, and about the game.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use crate::game::Outcome;

/// Who played a game, where and when, and how it ended.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameInfo {
    /// Who played black.
    pub black: Option<String>,
    /// Who played white.
    pub white: Option<String>,
    /// The tournament or match.
    pub event: Option<String>,
    /// When it was played, as its file gives that.
    pub date: Option<String>,
    /// The result of the game. A tree without one is a study rather than a played game.
    pub outcome: Option<Outcome>,
}

/// The annotations of one node. `M` is the game's move, which also names a point of the board.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Notes<M> {
    /// Plain text, with `\n` between its lines. Empty for none.
    pub comment: String,
    /// The judgement of the node's move.
    pub mark: Option<Mark>,
    /// Other SGF properties by name, such as `BR` or `TR`. They are preserved, but not interpreted.
    pub properties: BTreeMap<String, Vec<String>>,
    labels: Vec<(M, String)>,
}

impl<M> Default for Notes<M> {
    fn default() -> Self {
        Notes { comment: String::new(), mark: None, properties: BTreeMap::new(), labels: Vec::new() }
    }
}

impl<M: Copy + Eq> Notes<M> {
    /// Whether nothing is noted.
    pub fn is_empty(&self) -> bool {
        self.comment.is_empty() && self.mark.is_none() && self.properties.is_empty() && self.labels.is_empty()
    }

    /// Adds `text` to the comment, on a line of its own.
    pub fn add_comment(&mut self, text: &str) {
        if !self.comment.is_empty() && !text.is_empty() {
            self.comment.push('\n');
        }
        self.comment += text;
    }

    /// Each point that has a label in the position after the node's move, with its text.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = (M, &str)> {
        self.labels.iter().map(|(point, text)| (*point, text.as_str()))
    }

    /// The label on `point`.
    pub fn label(&self, point: M) -> Option<&str> {
        self.labels().find(|&(labelled, _)| labelled == point).map(|(_, text)| text)
    }

    /// Puts a label on `point`, in place of any other. An empty `text` takes it off.
    pub fn set_label(&mut self, point: M, text: &str) {
        self.labels.retain(|&(labelled, _)| labelled != point);
        if !text.is_empty() {
            self.labels.push((point, text.into()));
        }
    }
}

/// The order of the labels does not matter.
impl<M: Copy + Eq> PartialEq for Notes<M> {
    fn eq(&self, other: &Self) -> bool {
        self.comment == other.comment
            && self.mark == other.mark
            && self.properties == other.properties
            && self.labels.len() == other.labels.len()
            && self.labels().all(|(point, text)| other.label(point) == Some(text))
    }
}

impl<M: Copy + Eq> Eq for Notes<M> {}

/// The judgement of a move.
///
/// ```
/// use dawnstone::game::Mark;
///
/// assert_eq!("?!".parse(), Ok(Mark::Dubious));
/// assert_eq!(Mark::Blunder.to_string(), "??");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    /// `!`
    Good,
    /// `?`
    Mistake,
    /// `!!`
    Brilliant,
    /// `??`
    Blunder,
    /// `!?`
    Interesting,
    /// `?!`
    Dubious,
}

impl Mark {
    /// Every mark, in the order of PGN's numeric annotation glyphs `$1` to `$6`.
    pub const ALL: [Mark; 6] =
        [Mark::Good, Mark::Mistake, Mark::Brilliant, Mark::Blunder, Mark::Interesting, Mark::Dubious];

    fn symbol(self) -> &'static str {
        ["!", "?", "!!", "??", "!?", "?!"][self as usize]
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.symbol())
    }
}

/// The error for text that is not a [`Mark`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the mark is {0:?}: expected !, ?, !!, ??, !? or ?!")]
pub struct UnknownMark(String);

impl FromStr for Mark {
    type Err = UnknownMark;

    fn from_str(text: &str) -> Result<Mark, UnknownMark> {
        let mark = Mark::ALL.into_iter().find(|mark| mark.symbol() == text);
        mark.ok_or_else(|| UnknownMark(format!("{text:.12}")))
    }
}
