//! `gomoku review`.

use clap::Args;
use dawnstone::game::{Color, Game};
use dawnstone::gomoku::{Reviewed, win_rate};
use serde_json::{Value, json};

use super::Gomoku;
use super::network::NetworkFlag;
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
    #[command(flatten)]
    network: NetworkFlag,
}

impl Arguments {
    pub fn run(self, front: Gomoku, terminal: &Terminal) -> anyhow::Result<()> {
        let stop = terminal.catch_interrupt()?;
        let mut engine = self.network.engine(front.rule, self.engine.settings())?;
        let limits = self.limits.limits_or_time(&stop, DEFAULT_SECONDS);
        front.for_each_game(terminal, &stop, &self.words, |number, game| {
            terminal.heading(front.title(number, &game))?;
            terminal.heading("ply  side   move  best    loss  win rate")?;
            for (ply, reviewed) in (1..).zip(engine.review_each(&game.record, &limits)) {
                terminal.print(move_json(number, ply, &reviewed), move_text(ply, &reviewed))?;
            }
            if let Some((before, mv)) = game.record.steps().last()
                && before.turn() == Color::Black
                && before.is_forbidden(mv)
            {
                terminal.heading(format_args!("black loses, since {mv} is forbidden"))?;
            }
            Ok(())
        })
    }
}

fn move_text(ply: usize, Reviewed { side, played: mv, best, score, loss, .. }: &Reviewed) -> String {
    let [played, best_rate] = [score - loss, *score].map(|score| format!("{:.0}%", 100.0 * win_rate(score)));
    let missed = if played == best_rate { String::new() } else { format!(", not {best_rate}") };
    let loss = if *loss == 0 { String::new() } else { loss.to_string() };
    format!("{ply:3}  {side}  {mv:4}  {best:4} {loss:>7}  {played:>4}{missed}")
}

pub fn move_json(
    game: usize,
    ply: usize,
    Reviewed { side, played: mv, best, score, loss, line, .. }: &Reviewed,
) -> Value {
    json!({
        "game": game, "ply": ply, "side": side.to_string(), "move": mv.to_string(), "best": best.to_string(),
        "score": score, "loss": loss, "win_rate": win_rate(score - loss), "best_win_rate": win_rate(*score),
        "line": strings(line),
    })
}
