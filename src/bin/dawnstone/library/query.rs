//! `library query`.

use std::path::PathBuf;

use anyhow::ensure;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use dawnstone::arena::Playable;
use dawnstone::book::opening_name;
use dawnstone::game::Color;
use dawnstone::library::{Filter, Matching, Reply, Report, ReportedGame, ReportedMove};
use serde_json::json;

use super::open;
use crate::input::PositionFlags;
use crate::options::color_parser;
use crate::terminal::{Terminal, counted};

/// Show which moves were played in a position, and how those games ended
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone library query starter-othello f5d6")]
pub struct Arguments {
    /// The library's folder, or a built-in library: starter-othello or starter-gomoku
    pub library: PathBuf,
    #[command(flatten)]
    positions: PositionFlags,
    /// Which games count: `position` takes those that reach the position in any move order, and `order` only those that
    /// play the same moves in the same order
    #[arg(long = "match", value_name = "HOW", default_value = "position", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(["position", "order"]).try_map(|name| name.parse::<Matching>()))]
    matching: Matching,
    /// List this many of the matching games, newest first [default: 5, or 0 with --file]
    #[arg(long, value_name = "N")]
    games: Option<usize>,
    /// Count only this player's games. Part of the name is enough if it matches only one player. Case and accents are
    /// ignored
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Count only the games in which that player had this colour
    #[arg(long, alias = "colour", requires = "player", ignore_case = true)]
    #[arg(value_parser = color_parser())]
    color: Option<Color>,
    /// Count only the games whose event name contains this text
    #[arg(long, value_name = "TEXT")]
    event: Option<String>,
    /// Count only the games played in this year or later
    #[arg(long, value_name = "YEAR", value_parser = year)]
    from: Option<u32>,
    /// Count only the games played in this year or earlier
    #[arg(long, value_name = "YEAR", value_parser = year)]
    to: Option<u32>,
}

fn year(text: &str) -> Result<u32, &'static str> {
    text.trim().parse().map_err(|_| "expected a year, such as 2015")
}

impl Arguments {
    pub fn run<G: Playable>(self, start: &G, terminal: &Terminal) -> anyhow::Result<()> {
        let library = open::<G>(&self.library, terminal)?;
        if let Some((from, to)) = self.from.zip(self.to) {
            ensure!(from <= to, "--from {from} is after --to {to}");
        }
        let mut filter = Filter::default();
        if let Some(name) = &self.player {
            let whole = library.whole_name(name)?.unwrap_or_else(|| {
                terminal.note(format_args!("no player is named {name:?}: `library players` lists them"));
                name.clone()
            });
            filter.player = Some((whole, self.color));
        }
        filter.event = self.event.clone();
        filter.from = self.from;
        filter.to = self.to;
        let listed = self.games.unwrap_or(if self.positions.file.is_some() { 0 } else { 5 });
        self.positions.for_each_record(start, terminal, &terminal.catch_interrupt()?, |line, record| {
            let report = library.report(&record, self.matching, &filter, listed, G::spell)?;
            let above = line.map_or_else(|| G::diagram(&record) + "\n\n", |line| format!("\nline {line}: "));
            let table = table(&report, record.position().turn());
            let opening = opening_name(&record);
            let mut json = json!(report);
            json["opening"] = opening.into();
            let name = opening.map(|name| format!("{name}: ")).unwrap_or_default();
            Ok(terminal.print(json, format_args!("{above}{name}{table}"))?)
        })
    }
}

fn table(report: &Report, turn: Color) -> String {
    let mut text = counted(report.games, "game");
    if !report.moves.is_empty() {
        let rows: String = report.moves.iter().map(move_row).collect();
        text += &format!("; results for {turn}\n\nmove    games     won   drawn    lost   score{rows}\n");
    }
    text += &format!("\nchoice: {}", report.choice.as_deref().unwrap_or("none, as no move has won here"));
    if !report.records.is_empty() {
        text += "\n\nthe newest games, with their next move:";
        text.extend(report.records.iter().map(game_rows));
    }
    text
}

fn move_row(ReportedMove { reply, same, .. }: &ReportedMove) -> String {
    let Reply { ref mv, games, wins, draws, losses, .. } = *reply;
    let score = match f64::from(wins) + f64::from(draws) + f64::from(losses) {
        0.0 => "-".into(),
        decided => format!("{:.1}%", 100.0 * (f64::from(wins) + f64::from(draws) / 2.0) / decided),
    };
    let same = if same.is_empty() { String::new() } else { format!("   same as {}", same.join(" ")) };
    format!("\n{mv:4} {games:8} {wins:7} {draws:7} {losses:7} {score:>7}{same}")
}

fn game_rows(game: &ReportedGame) -> String {
    let [black, white] = [&game.black, &game.white].map(|name| name.as_deref().unwrap_or("?"));
    let occasion: String = game.event.iter().chain(&game.date).map(|text| format!(", {text}")).collect();
    let title = format!("{black} v {white}{occasion}").replace(char::is_control, " ");
    let next = game.next.as_deref().unwrap_or("end");
    let result = game.result.as_deref().unwrap_or("no result");
    format!("\n{next:4} {title}: {result}\n     {}", game.game)
}
