//! The three rules.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::PositionError;
use crate::game::Color;

/// What wins, and what is forbidden.
///
/// ```
/// use dawnstone::gomoku::Rule;
///
/// assert_eq!("Renju".parse(), Ok(Rule::Renju));
/// assert_eq!(Rule::default().to_string(), "freestyle");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Five or more in a row win.
    #[default]
    Freestyle,
    /// Exactly five in a row win.
    Standard,
    /// White wins with five or more. Black wins with exactly five, and loses by making an overline,
    /// two fours or two open threes with a stone that makes no five.
    Renju,
}

impl Rule {
    /// Every rule.
    pub const ALL: [Rule; 3] = [Rule::Freestyle, Rule::Standard, Rule::Renju];

    /// Whether six or more in a row fail to win for `color`.
    pub(super) const fn needs_exactly_five(self, color: Color) -> bool {
        matches!(self, Rule::Standard) || self.restricts(color)
    }

    /// Whether some points can be forbidden to `color`.
    #[inline(always)]
    pub(super) const fn restricts(self, color: Color) -> bool {
        matches!((self, color), (Rule::Renju, Color::Black))
    }

    fn name(self) -> &'static str {
        match self {
            Rule::Freestyle => "freestyle",
            Rule::Standard => "standard",
            Rule::Renju => "renju",
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Rule {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Rule, PositionError> {
        let named = |rule: &Rule| rule.name().eq_ignore_ascii_case(text.trim());
        Rule::ALL.into_iter().find(named).ok_or_else(|| PositionError::Rule(text.into()))
    }
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Rule, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
