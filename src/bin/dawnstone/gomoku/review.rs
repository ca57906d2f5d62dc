//! `gomoku review`.

use clap::Args;

use super::GameFlags;
use super::network::NetworkFlag;
use crate::review::{ReviewFlags, Reviewer};
use crate::terminal::Terminal;

const GAMES_HELP: &str = "A game's moves, or files of games: move lists, PSQ, SGF, RIF, RenLib or step grids \
                          (- is stdin). If a file states its rule and size, those are used";

/// Review a game: show how much win rate each move lost, the better lines, and the turning point. Each search takes 0.2 seconds unless
/// you give a limit
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone gomoku review h8g8i8a1j8a2k8a3l8 --graph game.svg")]
#[command(mut_arg("words", |words| words.help(GAMES_HELP)))]
pub struct Arguments {
    #[command(flatten)]
    pub flags: ReviewFlags,
    #[command(flatten)]
    network: NetworkFlag,
}

impl Arguments {
    pub(super) fn run(self, game: GameFlags, terminal: &Terminal) -> anyhow::Result<()> {
        let network = self.network.read()?;
        let start = |stated| {
            let start = game.start(stated)?;
            self.network.check(network.as_ref(), &start)?;
            Ok(start)
        };
        let engine = |settings| Ok(dawnstone::search::Engine::build(settings, network.clone())?);
        self.flags.run(Reviewer { start: &start, engine: &engine, depth: &|_| None }, terminal)
    }
}
