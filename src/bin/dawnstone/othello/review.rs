//! `othello review`.

use clap::Args;
use dawnstone::othello::Position;

use super::strength::StrengthFlags;
use crate::review::{ReviewFlags, Reviewer};
use crate::terminal::Terminal;

const GAMES_HELP: &str = "A game's moves, or files of games: move lists, PGN, WTHOR, GGF, SGF or Othello Quest's JSON (- is stdin)";

/// Review a game: show how many discs each move lost, the better line, and the turning point. Unless you give a limit,
/// it searches at level 8 and solves the last 22 empty squares exactly
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone othello review f5d6c3d3c4b3 --graph game.svg")]
#[command(mut_arg("words", |words| words.help(GAMES_HELP)))]
pub struct Arguments {
    #[command(flatten)]
    flags: ReviewFlags,
    #[command(flatten)]
    strength: StrengthFlags,
}

impl Arguments {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        let reviewer = Reviewer {
            start: &|_| Ok(Position::START),
            engine: &|settings| self.strength.engine(settings),
            depth: &|position| self.strength.depth(position),
        };
        self.flags.run(reviewer, terminal)
    }
}
