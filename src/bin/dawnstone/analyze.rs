//! `analyze`, for either game.

use std::num::NonZeroUsize;

use anyhow::Context;
use clap::Args;
use dawnstone::arena::Playable;
use dawnstone::book::opening_name;
use dawnstone::game::Record;
use dawnstone::search::{Analysis, Engine, Limits, Line, Scored};
use serde_json::{Value, json};

use crate::book::{BookFlag, LazyBook, answer_of};
use crate::input::PositionFlags;
use crate::options::{EngineFlags, LimitFlags};
use crate::terminal::{Terminal, count, effort, strings};

#[derive(Args)]
pub struct AnalyzeFlags {
    #[command(flatten)]
    pub positions: PositionFlags,
    #[command(flatten)]
    pub limits: LimitFlags,
    /// Show this many of the best moves, each with its score and line (multi-PV) [default: 1, or all of --moves]
    #[arg(long, value_name = "N")]
    lines: Option<NonZeroUsize>,
    /// Search only these moves
    #[arg(long, value_name = "MOVE,...", num_args = 1..)]
    moves: Vec<String>,
    /// In a symmetric position, list only one of each set of equivalent moves
    #[arg(long)]
    distinct: bool,
    #[command(flatten)]
    pub engine: EngineFlags,
    #[command(flatten)]
    pub book: BookFlag,
}

impl AnalyzeFlags {
    /// `--moves` takes every word after it. If no position came before, those after the first are the position.
    pub fn with_position_apart(mut self) -> Self {
        if self.positions.words.is_empty() && self.positions.file.is_none() && !self.moves.is_empty() {
            self.positions.words = self.moves.split_off(1);
        }
        self
    }

    /// Analyses the last position of `record`, which is from this `line` of a file if it is from one. Each depth is
    /// reported, and the result is returned as JSON and for people.
    pub fn analyze<G: Playable>(
        &self,
        engine: &mut G::Engine,
        book: &LazyBook<G>,
        limits: &Limits,
        terminal: &Terminal,
        line: Option<usize>,
        record: &Record<G>,
    ) -> anyhow::Result<(Value, String)> {
        let named = (!self.moves.is_empty()).then(|| self.moves.join(","));
        let place = || line.map_or("--moves".into(), |line| format!("line {line}: --moves"));
        let moves = record.position().moves_to_judge(named.as_deref(), self.distinct).with_context(place)?;
        let lines = self.lines.map_or(if named.is_some() { moves.len() } else { 1 }, usize::from);
        let position = G::spell_position(record);
        let opening = opening_name(record);
        let mut last_row = None;
        let report = &mut |so_far: &Analysis<G>| {
            // A row shows only the best line. If that comes from the book, it stays the same while the others deepen.
            let row = (so_far.depth, so_far.confidence, so_far.exact, so_far.score, so_far.pv.clone());
            if last_row.replace(row.clone()) == Some(row) {
                return;
            }
            terminal.report_depth(line, || json!(so_far.report(&position, opening)), depth_row(so_far));
        };
        let analysis = match book.get(record.position())? {
            Some(book) => answer_of(
                book.analyze_among(engine, record.position(), &moves, limits, lines, report),
                terminal,
            )?,
            None => engine.analyze_among(record.position(), &moves, limits, lines, report),
        };
        let name = opening.map(|name| format!("opening: {name}\n")).unwrap_or_default();
        let text = format!("\n{}\n\n{name}{}", G::diagram(record), summary(record.position(), &analysis));
        Ok((json!(analysis.report(&position, opening)), text))
    }
}

/// Whether the game's scores are shown with win rates, which take more room than discs.
pub fn has_win_rates<G: Scored>() -> bool {
    G::win_rate(G::Score::default()).is_some()
}

/// One finished depth.
fn depth_row<G: Scored>(analysis: &Analysis<G>) -> String {
    let score = G::score_text(analysis.score, analysis.exact);
    let score = match analysis.confidence {
        0 => score,
        _ if analysis.exact => format!("exact {score:>6}"),
        100 => format!("{score:>12}"),
        percent => format!("{percent:4}% {score:>6}"),
    };
    let seconds = analysis.elapsed.as_secs_f64();
    let nodes = count(analysis.nodes as f64);
    let pv = strings(&analysis.pv).join(" ");
    format!("depth {:2} {score:>11} {seconds:7.3} s {nodes:>9}  {pv}", analysis.depth)
}

fn summary<G: Playable>(position: &G, analysis: &Analysis<G>) -> String {
    let standing = format!("{} for {}", G::score_text(analysis.score, analysis.exact), position.turn());
    let Some(best) = analysis.best else {
        return if has_win_rates::<G>() {
            "the game is over".into()
        } else {
            format!("the game is over: {standing}")
        };
    };
    let mut empties = position.cells();
    position.for_each_piece(|_, _| empties -= 1);
    let depth = analysis.depth;
    let reach = match analysis.confidence {
        1.. if analysis.exact => "exact".into(),
        0 | 100 => format!("depth {depth}"),
        percent if depth as usize == empties => format!("to the end at {percent}% confidence"),
        percent => format!("depth {depth} at {percent}% confidence"),
    };
    let mut text = format!("best {best}, {standing} ({reach}, {})", effort(analysis.nodes, analysis.elapsed));
    for line in &analysis.lines {
        text += &format!("\n  {}", line_text(line));
    }
    text
}

pub fn line_text<G: Scored>(line: &Line<G>) -> String {
    let (move_width, score_width) = if has_win_rates::<G>() { (3, 11) } else { (4, 6) };
    let score = G::score_text(line.score, line.exact);
    format!("{:move_width$} {score:>score_width$}  {}", line.mv, strings(&line.pv).join(" "))
}
