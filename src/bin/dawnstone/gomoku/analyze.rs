//! `gomoku analyze`.

use clap::Args;
use dawnstone::gomoku::Position;

use super::network::NetworkFlag;
use crate::analyze::AnalyzeFlags;
use crate::terminal::Terminal;

/// Find the best move, with its score and win rate. Searches for one second unless you give a limit
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone gomoku analyze h8i9j8 --rule renju --lines 3")]
pub struct Arguments {
    #[command(flatten)]
    pub flags: AnalyzeFlags,
    #[command(flatten)]
    network: NetworkFlag,
}

impl Arguments {
    pub fn run(self, start: &Position, terminal: &Terminal) -> anyhow::Result<()> {
        let flags = self.flags.with_position_apart();
        let stop = terminal.catch_interrupt()?;
        let mut engine = self.network.engine(start, flags.engine.settings())?;
        let limits = flags.limits.limits_or_a_second(&stop);
        let book = flags.book.lazily();
        flags.positions.for_each_record(start, terminal, &stop, |line, record| {
            let (json, text) = flags.analyze(&mut engine, &book, &limits, terminal, line, &record)?;
            Ok(terminal.print(json, text)?)
        })
    }
}
