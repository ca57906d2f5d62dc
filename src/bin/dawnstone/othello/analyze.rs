//! `othello analyze`.

use clap::Args;
use dawnstone::formats::obf::Problem;
use dawnstone::game::Game;
use dawnstone::othello::{Analysis, Bitboard, Position, Score, Situation};
use serde_json::{Value, json};

use super::strength::{StrengthFlags, at_level};
use super::{for_each_problem, line_json, line_text, score_json, score_text};
use crate::options::AnalyzeFlags;
use crate::terminal::{Terminal, depth_row, effort, strings};

const QUADRANT_NAMES: [&str; 4] = ["a1", "h1", "a8", "h8"];

/// Find the best move and its score, in one second unless a limit is given
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone othello analyze f5d6c3d3c4 --depth 12 --lines 3")]
pub struct Arguments {
    #[command(flatten)]
    flags: AnalyzeFlags,
    #[command(flatten)]
    strength: StrengthFlags,
    /// Also show each side's force, term by term, as the situation evaluator sees it
    #[arg(long)]
    explain: bool,
}

impl Arguments {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        let (flags, stop) = (self.flags, terminal.catch_interrupt()?);
        let (mut engine, level) = (self.strength.engine(flags.engine.settings())?, self.strength.level);
        let limits = if level.is_some() { flags.limits.limits(&stop) } else { flags.limits(&stop) };
        for_each_problem(&flags.positions, terminal, &stop, |line, Problem { position, .. }| {
            let limits = at_level(&limits, level, &position);
            let analysis = engine.analyze_with(&position, &limits, flags.lines.get(), |so_far| {
                let Analysis { depth, confidence, score, exact, nodes, elapsed, pv, .. } = so_far;
                let sureness = match *confidence {
                    _ if *exact => "exact".into(),
                    100 => String::new(),
                    percent => format!("{percent}%"),
                };
                let row = depth_row(
                    *depth,
                    &format!("{sureness:>5} {:>6}", score_text(*score, *exact)),
                    *nodes,
                    *elapsed,
                    pv,
                );
                terminal.report_depth(line, || analysis_json(&position, so_far), row);
            });
            let (mut json, mut text) =
                (analysis_json(&position, &analysis), analysis_text(&position, &analysis));
            if self.explain {
                json["explain"] = explanation_json(&position);
                text += &explanation_text(&position);
            }
            Ok(terminal.print(json, text)?)
        })
    }
}

pub fn analysis_json(position: &Position, analysis: &Analysis) -> Value {
    json!({
        "position": position.to_string(),
        "best": analysis.best.map(|mv| mv.to_string()),
        "score": score_json(analysis.score, analysis.exact),
        "depth": analysis.depth,
        "confidence": analysis.confidence,
        "exact": analysis.exact,
        "pv": strings(&analysis.pv),
        "lines": analysis.lines.iter().map(line_json).collect::<Value>(),
        "nodes": analysis.nodes,
        "seconds": analysis.elapsed.as_secs_f64(),
    })
}

fn analysis_text(position: &Position, analysis: &Analysis) -> String {
    let (diagram, score, turn) =
        (position.diagram(), score_text(analysis.score, analysis.exact), position.turn());
    let Some(best) = analysis.best else {
        return format!("\n{diagram}\n\nthe game is over: {score} for {turn}");
    };
    let sureness = match (analysis.depth, analysis.confidence) {
        _ if analysis.exact => "exact".into(),
        (depth, 100) => format!("depth {depth}"),
        (depth, percent) if depth == position.board().empties().len() => {
            format!("to the end at {percent}% confidence")
        }
        (depth, percent) => format!("depth {depth} at {percent}% confidence"),
    };
    let lines: String = analysis.lines.iter().map(|line| format!("\n  {}", line_text(line))).collect();
    format!(
        "\n{diagram}\n\nbest {best}, {score} for {turn} ({sureness}, {}){lines}",
        effort(analysis.nodes, analysis.elapsed)
    )
}

/// The mover's force in each quadrant, and the opponent's.
fn quadrant_forces(position: &Position) -> [[Score; 2]; 4] {
    let terms = Situation.explain(position.board());
    Bitboard::QUADRANTS.map(|quadrant| {
        [0, 1].map(|side| terms.iter().fold(Score::default(), |sum, term| sum + term.force(quadrant)[side]))
    })
}

fn explanation_json(position: &Position) -> Value {
    let board = position.board();
    let terms = Situation.explain(board).into_iter().map(|term| {
        let [mine, theirs] = term.squares.map(Bitboard::len);
        json!({ "name": term.name, "mine": mine, "theirs": theirs, "score": term.score().discs() })
    });
    let quadrants = QUADRANT_NAMES.iter().zip(quadrant_forces(position)).map(|(name, [mine, theirs])| {
        json!({ "name": name, "mine": mine.discs(), "theirs": theirs.discs(), "score": (mine - theirs).discs() })
    });
    json!({
        "terms": terms.collect::<Value>(),
        "quadrants": quadrants.collect::<Value>(),
        "turn": Situation.turn(board).discs(),
        "score": board.evaluate(&Situation).discs(),
    })
}

fn explanation_text(position: &Position) -> String {
    let (board, turn) = (position.board(), position.turn());
    let row = |name: &str, mine: &dyn ToString, theirs: &dyn ToString, score: &dyn ToString| {
        format!("\n{name:14}{:>8}{:>8}{:>8}", mine.to_string(), theirs.to_string(), score.to_string())
    };
    let mut text = format!("\n{}", row("squares", &turn, &!turn, &"score"));
    for term in Situation.explain(board) {
        text += &row(term.name, &term.squares[0].len(), &term.squares[1].len(), &term.score());
    }
    text += &row("the turn", &"", &"", &Situation.turn(board));
    text += &row("static score", &"", &"", &board.evaluate(&Situation));
    text += &format!("\n{}", row("force", &turn, &!turn, &"score"));
    for (name, [mine, theirs]) in QUADRANT_NAMES.iter().zip(quadrant_forces(position)) {
        text += &row(&format!("{name} quadrant"), &mine, &theirs, &(mine - theirs));
    }
    text
}
