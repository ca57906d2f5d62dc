//! Telling the manager what a search has found.

use super::layout::Layout;
use super::manager::Manager;
use crate::gomoku::{Analysis, Line};

/// The score at which the odds of winning are e to 1.
const SCORE_PER_LOG_ODDS: f64 = 200.0;
/// The bits of `INFO show_detail`. Accreator's Yixin-Board would take a line of the second kind for a move, and
/// asks only for the first.
const MARK_BEST: u64 = 1;
const LABEL_LINES: u64 = 2;

pub struct Report<'a> {
    pub layout: &'a Layout,
    pub manager: Manager,
    /// The value of `INFO show_detail`.
    pub detail: u64,
}

impl Report<'_> {
    /// A `MESSAGE` for each line of an analysis, and then whatever Yixin-Board has asked for to draw on its board.
    pub fn of(&self, analysis: &Analysis) -> String {
        let mut text: Vec<_> = analysis.lines.iter().map(|line| self.message(analysis, line)).collect();
        if let Some(best) = analysis.lines.first()
            && self.detail & MARK_BEST != 0
        {
            text.push(format!("MESSAGE REALTIME BEST {}", self.layout.name(best.mv)));
            text.push(format!("MESSAGE REALTIME VAL {}", best.score));
            text.push(format!("MESSAGE REALTIME PV {}", self.labels(best)));
        }
        if self.detail & LABEL_LINES != 0 {
            text.extend((0..analysis.lines.len()).map(|index| self.fields(analysis, index)));
        }
        text.join("\n")
    }

    fn message(&self, Analysis { depth, nodes, elapsed, .. }: &Analysis, line: &Line) -> String {
        let score = line.mate.map_or(format!("score {}", line.score), |plies| format!("mate {plies}"));
        let time = elapsed.as_millis();
        format!("MESSAGE depth {depth} {score} nodes {nodes} time {time} pv {}", self.labels(line))
    }

    fn labels(&self, line: &Line) -> String {
        let labels = line.pv.iter().map(|&point| self.manager.label(point, self.layout.size).to_string());
        labels.collect::<Vec<_>>().join(" ")
    }

    /// The `INFO` lines from which dhbloo's Yixin-Board labels a move with its chance of winning.
    fn fields(&self, analysis: &Analysis, index: usize) -> String {
        let line = &analysis.lines[index];
        let score = match line.mate {
            Some(plies @ 1..) => format!("+M{plies}"),
            Some(plies) => format!("-M{}", plies.abs()),
            None => line.score.to_string(),
        };
        let chance = 1.0 / (1.0 + (-f64::from(line.score) / SCORE_PER_LOG_ODDS).exp());
        let places: Vec<_> = line.pv.iter().map(|&point| self.layout.name(point)).collect();
        let fields = [
            format!("PV {index}"),
            format!("NUMPV {}", analysis.lines.len()),
            format!("DEPTH {}", analysis.depth),
            format!("EVAL {score}"),
            format!("WINRATE {chance:.3}"),
            format!("BESTLINE {}", places.join(" ")),
            "PV DONE".into(),
        ];
        fields.map(|field| format!("INFO {field}")).join("\n")
    }
}
