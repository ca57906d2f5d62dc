//! Which game, rule and size a command is for.

use anyhow::bail;
use clap::builder::{PossibleValuesParser, RangedI64ValueParser, TypedValueParser};
use clap::{Args, ValueEnum};
use dawnstone::formats::Stated;
use dawnstone::gomoku::{Position, Rule};
use dawnstone::library::Kind;

/// `with_start!(kind, start => body)` compiles `body` for both games, and runs it with the start of `kind`.
macro_rules! with_start {
    ($kind:expr, $start:ident => $body:expr) => {
        match $kind {
            dawnstone::library::Kind::Othello => {
                let $start = &dawnstone::othello::Position::START;
                $body
            }
            dawnstone::library::Kind::Gomoku(rule, size) => {
                let $start = &dawnstone::gomoku::Position::new(rule, size)?;
                $body
            }
        }
    };
}

pub(crate) use with_start;

#[derive(Args)]
pub struct KindFlags {
    /// The game [default: as the file states]
    #[arg(long, value_enum, ignore_case = true)]
    game: Option<GameName>,
    /// The Gomoku rule [default: as the file states, or freestyle]
    #[arg(long, value_parser = rule_parser(), ignore_case = true)]
    rule: Option<Rule>,
    /// The size of the Gomoku board [default: as the file states, or 15]
    #[arg(long, value_name = "N", value_parser = size_parser())]
    size: Option<u8>,
}

#[derive(Clone, Copy, ValueEnum)]
enum GameName {
    Othello,
    Gomoku,
}

impl KindFlags {
    /// What the flags say. A size of 8 alone could be either game's.
    pub fn stated(&self) -> anyhow::Result<Stated> {
        Ok(match (self.game, self.rule, self.size) {
            (Some(GameName::Othello), None, None | Some(8)) => Stated::Othello,
            (Some(GameName::Othello), ..) => {
                bail!("Othello has one rule and one size: --rule and --size are for Gomoku")
            }
            (None, None, None | Some(8)) => Stated::Nothing,
            (_, rule, size) => Stated::Gomoku { rule, size },
        })
    }

    /// The game that is `stated`, if one is, with the flags' rule and size where they are given.
    pub fn kind(&self, stated: Stated) -> Option<Kind> {
        let (rule, size) = stated.rule_and_size();
        match stated {
            Stated::Nothing => None,
            Stated::Othello => Some(Kind::Othello),
            Stated::Gomoku { .. } => Some(Kind::Gomoku(self.rule.unwrap_or(rule), self.size.unwrap_or(size))),
        }
    }
}

pub fn rule_parser() -> impl TypedValueParser<Value = Rule> {
    PossibleValuesParser::new(["freestyle", "standard", "renju"]).try_map(|name| name.parse())
}

pub fn size_parser() -> RangedI64ValueParser<u8> {
    clap::value_parser!(u8).range(i64::from(Position::MIN_SIZE)..=i64::from(Position::MAX_SIZE))
}
