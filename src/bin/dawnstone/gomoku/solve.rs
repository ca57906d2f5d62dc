//! `gomoku solve`.

use std::time::Duration;

use clap::Args;
use dawnstone::game::Game;
use dawnstone::gomoku::{Position, Threats, Verdict};
use dawnstone::search::Limits;
use serde_json::json;

use super::network::NetworkFlag;
use crate::book::{BookFlag, answer_of};
use crate::input::{PositionFlags, place};
use crate::options::{EngineFlags, seconds};
use crate::terminal::{Terminal, effort, strings};
use crate::winning_line;

/// Find out whether the side to move has a forced win by continuous threats (VCT)
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone gomoku solve \"black:f8,g8,h9,h10 white:a1 turn:black\"")]
pub struct Arguments {
    #[command(flatten)]
    pub positions: PositionFlags,
    /// Look only for a win by continuous fours (VCF)
    #[arg(long)]
    vcf: bool,
    /// Also try moves that make no threat. The result is unknown unless a win or a loss is proved
    #[arg(long, conflicts_with = "vcf")]
    any_move: bool,
    /// Give up on a position after this many seconds
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    time: Duration,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    network: NetworkFlag,
    #[command(flatten)]
    pub book: BookFlag,
}

impl Arguments {
    pub fn run(self, start: &Position, terminal: &Terminal) -> anyhow::Result<()> {
        let stop = terminal.catch_interrupt()?;
        let limits = Limits::default().with_time(self.time).with_stop(&stop);
        let (threats, means) = match (self.vcf, self.any_move) {
            (true, _) => (Threats::Fours, "fours"),
            (_, true) => (Threats::AnyMove, "force"),
            _ => (Threats::Vct, "threats"),
        };
        let mut engine = self.network.engine(start, self.engine.settings())?;
        let book = self.book.lazily();
        self.positions.for_each_record(start, terminal, &stop, |number, record| {
            let position = record.position();
            let turn = position.turn();
            let means = format!("{means} under the {} rule", position.rule());
            let solution = match book.get(position)? {
                Some(book) => answer_of(book.solve(&mut engine, position, threats, &limits), terminal)?,
                None => engine.solve(position, threats, &limits),
            };
            let (result, line, text) = match &solution.verdict {
                Verdict::Win(line) => {
                    let moves = winning_line::describe(position, line);
                    ("win", strings(line), format!("{turn} wins by {means}: {moves}"))
                }
                Verdict::None if record.position().outcome().is_some() => {
                    ("none", Vec::new(), "the game is over".into())
                }
                Verdict::None if self.any_move => {
                    ("none", Vec::new(), format!("{turn} has no win by {means}, and loses"))
                }
                Verdict::None => ("none", Vec::new(), format!("{turn} has no win by {means}")),
                _ => ("unknown", Vec::new(), "unknown: the search was not finished".into()),
            };
            let place = place(number);
            let json = json!({
                "position": record.to_string(), "result": result, "line": line,
                "nodes": solution.nodes, "seconds": solution.elapsed.as_secs_f64(),
            });
            Ok(terminal
                .print(json, format_args!("{place}{text} ({})", effort(solution.nodes, solution.elapsed)))?)
        })
    }
}
