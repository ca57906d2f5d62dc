//! `gomoku analyze`.

use clap::Args;
use dawnstone::game::{Game, Record};
use dawnstone::gomoku::{Analysis, Line, Position, win_rate};
use serde_json::{Value, json};

use super::Gomoku;
use super::network::NetworkFlag;
use crate::front::Front;
use crate::options::AnalyzeFlags;
use crate::terminal::{Terminal, depth_row, effort, strings};

/// Find the best move, its score and its win rate, in one second unless a limit is given
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone gomoku analyze h8i9j8 --rule renju --lines 3")]
pub struct Arguments {
    #[command(flatten)]
    pub flags: AnalyzeFlags,
    #[command(flatten)]
    network: NetworkFlag,
}

impl Arguments {
    pub fn run(self, game: Gomoku, terminal: &Terminal) -> anyhow::Result<()> {
        let (flags, stop) = (self.flags, terminal.catch_interrupt()?);
        let (mut engine, limits) =
            (self.network.engine(game.rule, flags.engine.settings())?, flags.limits(&stop));
        game.for_each_position(&flags.positions, terminal, &stop, |line, record| {
            let analysis = engine.analyze_with(record.position(), &limits, flags.lines.get(), |so_far| {
                let Analysis { depth, score, mate, nodes, elapsed, pv, .. } = so_far;
                let row = depth_row(*depth, &score_text(*score, *mate), *nodes, *elapsed, pv);
                terminal.report_depth(line, || analysis_json(&record, so_far), row);
            });
            let text =
                format!("\n{}\n\n{}", game.diagram(&record), analysis_text(record.position(), &analysis));
            Ok(terminal.print(analysis_json(&record, &analysis), text)?)
        })
    }
}

fn score_text(score: i32, mate: Option<i32>) -> String {
    match mate {
        Some(plies @ 0..) => format!("win in {plies}"),
        Some(plies) => format!("loss in {}", -plies),
        None => format!("{score:+} ({:.0}%)", 100.0 * win_rate(score)),
    }
}

pub fn analysis_json(record: &Record<Position>, analysis: &Analysis) -> Value {
    let line = |Line { mv, score, mate, pv, .. }: &Line| {
        json!({
            "move": mv.to_string(), "score": score, "win_rate": win_rate(*score), "mate": mate, "pv": strings(pv),
        })
    };
    json!({
        "position": record.to_string(),
        "best": analysis.best.map(|point| point.to_string()),
        "score": analysis.score,
        "win_rate": win_rate(analysis.score),
        "depth": analysis.depth,
        "mate": analysis.mate,
        "pv": strings(&analysis.pv),
        "lines": analysis.lines.iter().map(line).collect::<Value>(),
        "nodes": analysis.nodes,
        "seconds": analysis.elapsed.as_secs_f64(),
    })
}

fn analysis_text(position: &Position, analysis: &Analysis) -> String {
    let Some(best) = analysis.best else { return "the game is over".into() };
    let line = |line: &Line| {
        format!(
            "\n  {:3} {:>11}  {}",
            line.mv,
            score_text(line.score, line.mate),
            strings(&line.pv).join(" ")
        )
    };
    let (score, effort) =
        (score_text(analysis.score, analysis.mate), effort(analysis.nodes, analysis.elapsed));
    let lines: String = analysis.lines.iter().map(line).collect();
    format!("best {best}, {score} for {} (depth {}, {effort}){lines}", position.turn(), analysis.depth)
}
