//! `gomoku balance`.

use clap::Args;
use dawnstone::game::Game;
use dawnstone::gomoku::Position;
use dawnstone::search::Scored;
use serde_json::json;

use super::network::NetworkFlag;
use super::with_position;
use crate::input::{PositionFlags, place};
use crate::options::{EngineFlags, LimitFlags};
use crate::terminal::{Terminal, effort, strings};

/// Find the move that leaves the position most even, as swap rules require. Searches for one second unless you give a
/// limit
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone gomoku balance h8h9 --rule standard")]
pub struct Arguments {
    #[command(flatten)]
    pub positions: PositionFlags,
    /// Find a pair of moves, one for each side
    #[arg(long)]
    two: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    network: NetworkFlag,
}

impl Arguments {
    pub fn run(self, start: &Position, terminal: &Terminal) -> anyhow::Result<()> {
        let stop = terminal.catch_interrupt()?;
        let limits = self.limits.limits_or_a_second(&stop);
        let mut engine = self.network.engine(start, self.engine.settings())?;
        self.positions.for_each_record(start, terminal, &stop, |number, record| {
            let position = record.position();
            let balance = if self.two {
                engine.balance_two(position, &limits)
            } else {
                engine.balance(position, &limits)
            };
            let place = place(number);
            let Some(balance) = balance else {
                let json = with_position(&record, &json!({ "moves": [], "score": null, "win_rate": null }));
                return Ok(terminal.print(
                    json,
                    format_args!("{place}the game is over, or the board has too few empty points"),
                )?);
            };
            let text = format!(
                "{place}{} leaves {} for {} ({})",
                strings(&balance.moves).join(" "),
                Position::score_text(balance.score, false),
                position.turn(),
                effort(balance.nodes, balance.elapsed)
            );
            Ok(terminal.print(with_position(&record, &balance), text)?)
        })
    }
}
