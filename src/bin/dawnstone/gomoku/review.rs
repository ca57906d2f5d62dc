//! `gomoku review`.

use clap::Args;
use dawnstone::game::{Color, Game};
use dawnstone::gomoku::{Engine, Reviewed, review};
use serde_json::{Value, json};

use super::Gomoku;
use crate::front::Front;
use crate::options::{EngineFlags, LimitFlags};
use crate::terminal::{Terminal, strings};

const DEFAULT_SECONDS: f64 = 0.2;

/// Show what each move of a game lost, in 0.2 seconds a search unless a limit is given
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone gomoku review h8g8i8a1j8a2k8a3l8")]
pub struct Arguments {
    /// A game's moves, or files of games: move lists, PSQ, SGF, RIF, RenLib or step grids (- is stdin).
    /// They must be of the --rule and --size given
    #[arg(value_name = "GAME-OR-FILE", required = true)]
    words: Vec<String>,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Arguments {
    pub fn run(self, front: Gomoku, terminal: &Terminal) -> anyhow::Result<()> {
        let stop = terminal.catch_interrupt()?;
        let (mut engine, limits) =
            (Engine::new(self.engine.settings())?, self.limits.limits_or_time(&stop, DEFAULT_SECONDS));
        front.for_each_game(terminal, &stop, &self.words, |number, game| {
            terminal.heading(front.title(number, &game))?;
            terminal.heading("ply  side   move  best    loss")?;
            let mut side = game.record.start().turn();
            for reviewed in review(&mut engine, &game.record, &limits) {
                let (Reviewed { ply, mv, best, loss, .. }, json) =
                    (&reviewed, move_json(number, side, &reviewed));
                let shown = if *loss == 0 { String::new() } else { loss.to_string() };
                terminal.print(json, format!("{ply:3}  {side}  {mv:4}  {best:4} {shown:>7}").trim_end())?;
                side = !side;
            }
            Ok(())
        })
    }
}

pub fn move_json(
    game: usize,
    side: Color,
    Reviewed { ply, mv, best, score, loss, line, .. }: &Reviewed,
) -> Value {
    json!({
        "game": game, "ply": ply, "side": side.to_string(), "move": mv.to_string(), "best": best.to_string(),
        "score": score, "loss": loss, "line": strings(line),
    })
}
