//! `library query`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use dawnstone::formats::Transcript;
use dawnstone::game::{Game, Record};
use dawnstone::library::{Found, Library, Matching, Reply};
use serde_json::{Value, json};

use super::{ForGame, open};
use crate::front::{Front, MoveOf};
use crate::input::PositionFlags;
use crate::terminal::{Terminal, counted, strings};

/// Show the moves that have been played in a position, and how they fared
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone library query starter-othello f5d6")]
pub struct Arguments {
    /// The library's folder, or starter-othello or starter-gomoku
    pub library: PathBuf,
    #[command(flatten)]
    positions: PositionFlags,
    /// position (the same stones, by any route) or order (the same moves in the same order)
    #[arg(long = "match", value_name = "HOW", default_value = "position", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(["position", "order"]).try_map(|name| name.parse::<Matching>()))]
    matching: Matching,
    /// List this many of the games, the newest first [default: 5, or 0 with --file]
    #[arg(long, value_name = "N")]
    games: Option<usize>,
}

impl ForGame for Arguments {
    fn run<F: Front>(self, front: &F, terminal: &Terminal) -> anyhow::Result<()> {
        let library = open(&self.library, terminal)?;
        let listed = self.games.unwrap_or(if self.positions.file.is_some() { 0 } else { 5 });
        front.for_each_position(&self.positions, terminal, &terminal.catch_interrupt()?, |line, record| {
            let (json, table) = answer(front, &library, &record, self.matching, listed)?;
            let above =
                line.map_or_else(|| front.diagram(&record) + "\n\n", |line| format!("\nline {line}: "));
            Ok(terminal.print(json, format_args!("{above}{table}"))?)
        })
    }
}

/// What `library` knows of `record`, with its `listed` newest games: as JSON, and for people.
pub fn answer<F: Front>(
    front: &F,
    library: &Library<F::Game>,
    record: &Record<F::Game>,
    matching: Matching,
    listed: usize,
) -> anyhow::Result<(Value, String)> {
    let (found, games) = (library.query(record, matching)?, library.games_behind(record, matching, listed)?);
    let (moves, rows): (Vec<_>, String) =
        found.ranked().iter().map(|reply| describe_move::<F>(&found, reply)).unzip();
    let (records, lines): (Vec<_>, String) =
        games.iter().map(|(game, ply)| describe_game(front, game, *ply)).unzip();
    let choice = found.choice().map(|mv| mv.to_string());

    let mut text = counted(found.games(), "game");
    if !moves.is_empty() {
        text += &format!(
            "; results for {}\n\nmove    games     won   drawn    lost   score{rows}\n",
            record.position().turn()
        );
    }
    text += &format!("\nchoice: {}", choice.as_deref().unwrap_or("none, as no move has won here"));
    if !records.is_empty() {
        text += &format!("\n\nthe newest games, with their next move:{lines}");
    }
    let position = front.spell(record);
    Ok((
        json!({ "position": position, "games": found.games(), "moves": moves, "choice": choice, "records": records }),
        text,
    ))
}

fn describe_move<F: Front>(found: &Found<F::Game>, reply: &Reply<MoveOf<F>>) -> (Value, String) {
    let Reply { mv, games, wins, draws, losses, .. } = *reply;
    let mut same = found.equivalents(mv);
    same.retain(|other| *other != mv);
    let score = match f64::from(wins) + f64::from(draws) + f64::from(losses) {
        0.0 => "-".into(),
        decided => format!("{:.1}%", 100.0 * (f64::from(wins) + f64::from(draws) / 2.0) / decided),
    };
    let mut row = format!("\n{mv:4} {games:8} {wins:7} {draws:7} {losses:7} {score:>7}");
    row.extend((!same.is_empty()).then(|| format!("   same as {}", strings(&same).join(" "))));
    let (mv, same) = (mv.to_string(), strings(&same));
    (json!({ "move": mv, "games": games, "wins": wins, "draws": draws, "losses": losses, "same": same }), row)
}

fn describe_game<F: Front>(front: &F, game: &Transcript<F::Game>, ply: usize) -> (Value, String) {
    let (next, moves) = (game.record.moves().get(ply).map(ToString::to_string), front.spell(&game.record));
    let result = game.outcome.map(|outcome| outcome.to_string());
    let json = json!({
        "move": next, "black": game.black, "white": game.white, "event": game.event, "date": game.date,
        "round": game.round,
        "result": result, "game": moves, "ply": ply,
    });
    let [black, white] = [&game.black, &game.white].map(|name| name.as_deref().unwrap_or("?"));
    let occasion: String = game.event.iter().chain(&game.date).map(|text| format!(", {text}")).collect();
    let title = format!("{black} v {white}{occasion}").replace(char::is_control, " ");
    let (next, result) = (next.as_deref().unwrap_or("end"), result.as_deref().unwrap_or("no result"));
    (json, format!("\n{next:4} {title}: {result}\n     {moves}"))
}
