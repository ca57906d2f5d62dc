//! `library query`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use dawnstone::arena::Playable;
use dawnstone::book::{Book, BookMove, Bookable, Found, opening_name};
use dawnstone::game::{Color, Record};
use dawnstone::library::{Filter, Library, Matching, Reply, Report, ReportedGame, ReportedMove};
use serde_json::json;

use super::{FilterFlags, open};
use crate::book::move_score;
use crate::input::PositionFlags;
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
    /// Show this book's score beside each move, and the move that the book thinks best
    #[arg(long, value_name = "FOLDER")]
    book: Option<PathBuf>,
    #[command(flatten)]
    filter: FilterFlags,
}

impl Arguments {
    pub fn run<G: Playable>(self, start: &G, terminal: &Terminal) -> anyhow::Result<()> {
        let library = open::<G>(&self.library, terminal)?;
        let book = self.book.as_ref().map(Book::<G>::open).transpose()?;
        let filter = self.filter.filter(&library, terminal)?;
        let listed = self.games.unwrap_or(if self.positions.file.is_some() { 0 } else { 5 });
        self.positions.for_each_record(start, terminal, &terminal.catch_interrupt()?, |line, record| {
            let report = library.report(&record, self.matching, &filter, listed, G::spell)?;
            let scores = book.as_ref().map(|book| book.lookup(record.position())).transpose()?;
            let opening = opening_name(&record);
            let mut json = json!(report);
            json["opening"] = opening.into();
            if let Some(scores) = &scores {
                json["book_best"] = json!(best_move(scores, &report));
                for (index, row) in report.moves.iter().enumerate() {
                    json["moves"][index]["book"] = json!(book_move(scores, row));
                }
            }

            let mut text =
                line.map_or_else(|| G::diagram(&record) + "\n\n", |line| format!("\nline {line}: "));
            text += &opening.map(|name| format!("{name}: ")).unwrap_or_default();
            text += &counted(report.games, "game");
            text += &self.whose_games(&library, &record, &filter)?;
            text += &table(&report, scores.as_ref(), record.position());
            Ok(terminal.print(json, text)?)
        })
    }

    /// ` of Bob as white`, ` of Bob (8 as black, 12 as white)`, or nothing if `filter` names no player.
    fn whose_games<G: Playable>(
        &self,
        library: &Library<G>,
        record: &Record<G>,
        filter: &Filter,
    ) -> anyhow::Result<String> {
        let Some((name, color)) = &filter.player else { return Ok(String::new()) };
        let games_as = |color: Color| {
            let mut filter = filter.clone();
            filter.player = Some((name.clone(), Some(color)));
            library.query_among(record, self.matching, &filter).map(|found| found.games())
        };
        let colors = match color {
            Some(color) => format!("as {color}"),
            None => format!("({} as black, {} as white)", games_as(Color::Black)?, games_as(Color::White)?),
        };
        Ok(format!(" of {} {colors}", name.replace(char::is_control, " ")))
    }
}

/// The book's best move, under the name that `report` gives it if symmetry offers several. There is none until every
/// move of the position has been searched.
fn best_move<'a, G: Bookable>(scores: &'a Found<G>, report: &Report) -> Option<&'a BookMove<G>> {
    let best = scores.moves.first().filter(|_| scores.valuation.score.is_some())?;
    let row = report.moves.iter().find(|row| row.same.contains(&best.mv.to_string()));
    row.and_then(|row| book_move(scores, row)).or(Some(best))
}

fn book_move<'a, G: Bookable>(scores: &'a Found<G>, row: &ReportedMove) -> Option<&'a BookMove<G>> {
    scores.moves.iter().find(|book_move| book_move.mv.to_string() == row.reply.mv)
}

fn table<G: Bookable>(report: &Report, scores: Option<&Found<G>>, position: &G) -> String {
    let mut text = String::new();
    if !report.moves.is_empty() {
        text +=
            &format!("; results for {}\n\nmove    games     won   drawn    lost   score", position.turn());
        if scores.is_some() {
            text += &format!(" {:>11}", "book");
        }
        text.extend(report.moves.iter().map(|row| move_row(row, scores)));
        text += "\n";
    }
    text += &format!("\nchoice: {}", report.choice.as_deref().unwrap_or("none, as no move has won here"));
    match scores.map(|scores| best_move(scores, report)) {
        Some(Some(best)) => text += &format!("\nthe book's best move: {}, {}", best.mv, move_score(best)),
        Some(None) => text += "\nthe book has no score for this position",
        None => {}
    }
    if !report.records.is_empty() {
        text += "\n\nthe newest games, with their next move:";
        text.extend(report.records.iter().map(game_rows));
    }
    text
}

fn move_row<G: Bookable>(row: &ReportedMove, scores: Option<&Found<G>>) -> String {
    let Reply { ref mv, games, wins, draws, losses, .. } = row.reply;
    let score = match f64::from(wins) + f64::from(draws) + f64::from(losses) {
        0.0 => "-".into(),
        decided => format!("{:.1}%", 100.0 * (f64::from(wins) + f64::from(draws) / 2.0) / decided),
    };
    let mut text = format!("\n{mv:4} {games:8} {wins:7} {draws:7} {losses:7} {score:>7}");
    if let Some(scores) = scores {
        text += &format!(" {:>11}", book_move(scores, row).map_or("-".into(), move_score));
    }
    if !row.same.is_empty() {
        text += &format!("   same as {}", row.same.join(" "));
    }
    text
}

fn game_rows(game: &ReportedGame) -> String {
    let [black, white] = [&game.black, &game.white].map(|name| name.as_deref().unwrap_or("?"));
    let occasion: String = game.event.iter().chain(&game.date).map(|text| format!(", {text}")).collect();
    let title = format!("{black} v {white}{occasion}").replace(char::is_control, " ");
    let next = game.next.as_deref().unwrap_or("end");
    let result = game.result.as_deref().unwrap_or("no result");
    format!("\n{next:4} {title}: {result}\n     {}", game.game)
}
