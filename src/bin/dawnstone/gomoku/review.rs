//! `gomoku review`.

use clap::Args;
use dawnstone::game::{Color, Game};
use dawnstone::gomoku::{Reviewed, win_rate};
use serde_json::{Value, json};

use super::network::NetworkFlag;
use super::{GameFlags, Gomoku};
use crate::front::Front;
use crate::options::{EngineFlags, LimitFlags};
use crate::terminal::{Terminal, strings};

const DEFAULT_SECONDS: f64 = 0.2;

/// Show what each move of a game lost, in 0.2 seconds a search unless a limit is given
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone gomoku review h8g8i8a1j8a2k8a3l8")]
pub struct Arguments {
    /// A game's moves, or files of games: move lists, PSQ, SGF, RIF, RenLib or step grids (- is stdin).
    /// A file's own rule and size are taken, where it states them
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
    pub(super) fn run(self, flags: GameFlags, terminal: &Terminal) -> anyhow::Result<()> {
        let stop = terminal.catch_interrupt()?;
        let mut engine = None;
        let limits = self.limits.limits_or_time(&stop, DEFAULT_SECONDS);
        Gomoku::for_each_game(
            |stated| flags.or_stated(stated),
            terminal,
            &stop,
            &self.words,
            |number, game| {
                let start = game.record.start();
                let front = Gomoku { rule: start.rule(), size: start.size() };
                let (_, engine) = match engine.take() {
                    Some((rule, kept)) if rule == front.rule => engine.insert((rule, kept)),
                    _ => {
                        engine.insert((front.rule, self.network.engine(front.rule, self.engine.settings())?))
                    }
                };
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
            },
        )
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
