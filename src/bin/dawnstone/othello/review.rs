//! `othello review`.

use clap::Args;
use dawnstone::game::{Color, Game};
use dawnstone::othello::{Engine, Position, Score, Verdict};
use dawnstone::search::Limits;
use serde_json::json;

use super::{Othello, score_json, score_text};
use crate::front::Front;
use crate::options::{EngineFlags, LimitFlags};
use crate::terminal::Terminal;

const DEFAULT_DEPTH: u32 = 10;
const DEFAULT_EXACT_EMPTIES: u32 = 18;

/// Show what each move of a game lost, in discs. With no limit, at depth 10 and exactly for the last 18 squares
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone othello review f5d6c3d3c4b3")]
pub struct Arguments {
    /// A game's moves, or files of games: move lists, WTHOR, GGF or SGF (- is stdin)
    #[arg(value_name = "GAME-OR-FILE", required = true)]
    words: Vec<String>,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Arguments {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        let stop = terminal.catch_interrupt()?;
        let (mut engine, limits) = (Engine::new(self.engine.settings())?, self.limits.limits(&stop));
        Othello.for_each_game(terminal, &stop, &self.words, |number, game| {
            terminal.heading(Othello.title(number, &game))?;
            terminal.heading("ply  side   move  best   score    loss")?;
            let mut lost = [Score::default(); 2];
            for (ply, (position, mv)) in (1..).zip(game.record.steps()) {
                let Some(Verdict { best, score, loss, exact, .. }) =
                    engine.review(&position, mv, &or_default(&limits, &position))
                else {
                    break;
                };
                let side = position.turn();
                lost[side as usize] = lost[side as usize] + loss;
                let shown = if best == mv { String::new() } else { score_text(loss, exact).replace('+', "") };
                terminal.print(
                    json!({
                        "game": number, "ply": ply, "side": side.to_string(), "move": mv.to_string(),
                        "best": best.to_string(), "score": score_json(score, exact),
                        "loss": score_json(loss, exact), "exact": exact,
                    }),
                    format!("{ply:3}  {side}  {mv:4}  {best:4} {:>7} {shown:>7}", score_text(score, exact))
                        .trim_end(),
                )?;
            }
            let [black, white] = [Color::Black, Color::White].map(|side| lost[side as usize].discs());
            Ok(terminal.heading(format_args!("discs lost: black {black:.2}, white {white:.2}"))?)
        })
    }
}

fn or_default(limits: &Limits, position: &Position) -> Limits {
    match position.board().empties().len() {
        _ if limits.is_bounded() => limits.clone(),
        empties @ ..=DEFAULT_EXACT_EMPTIES => limits.clone().with_depth(empties),
        _ => limits.clone().with_depth(DEFAULT_DEPTH),
    }
}
