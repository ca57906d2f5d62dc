//! `othello analyze`.

use clap::Args;
use dawnstone::formats::obf::Problem;
use dawnstone::game::Game;
use dawnstone::othello::{Bitboard, Position, Score, Situation};
use serde_json::{Value, json};

use super::for_each_problem;
use super::strength::StrengthFlags;
use crate::analyze::AnalyzeFlags;
use crate::terminal::Terminal;

const QUADRANT_NAMES: [&str; 4] = ["a1", "h1", "a8", "h8"];

/// Find the best move and its score. Searches for one second unless you give a limit
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone othello analyze f5d6c3d3c4 --depth 12 --lines 3")]
pub struct Arguments {
    #[command(flatten)]
    flags: AnalyzeFlags,
    #[command(flatten)]
    strength: StrengthFlags,
    /// Also show how the hand-written `situation` evaluator scores the position, term by term and quadrant by quadrant
    #[arg(long)]
    explain: bool,
}

impl Arguments {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        let flags = self.flags.with_position_apart();
        let stop = terminal.catch_interrupt()?;
        let mut engine = self.strength.engine(flags.engine.settings())?;
        let limits = match self.strength.level {
            Some(_) => flags.limits.limits(&stop),
            None => flags.limits.limits_or_a_second(&stop),
        };
        let book = flags.book.lazily();
        for_each_problem(&flags.positions, terminal, &stop, |line, Problem { position, record, .. }| {
            let limits = limits.clone().no_deeper_than(self.strength.depth(&position));
            let (mut json, mut text) = flags.analyze(&mut engine, &book, &limits, terminal, line, &record)?;
            if self.explain {
                json["explain"] = explanation_json(&position);
                text += &explanation_text(&position);
            }
            Ok(terminal.print(json, text)?)
        })
    }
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
