//! `book query`.

use std::path::PathBuf;

use clap::Args;
use dawnstone::arena::Playable;
use dawnstone::book::{Book, BookMove, Bookable, Found, Valuation, opening_name};
use dawnstone::game::Color;
use serde_json::json;

use crate::input::PositionFlags;
use crate::terminal::Terminal;

/// Show the scores that a book holds for a position and its moves
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone book query starter-othello tiger")]
pub struct Arguments {
    /// The book's folder, or starter-othello for the built-in book
    pub book: PathBuf,
    #[command(flatten)]
    positions: PositionFlags,
}

impl Arguments {
    pub fn run<G: Playable>(self, start: &G, terminal: &Terminal) -> anyhow::Result<()> {
        let book = Book::<G>::open(&self.book)?;
        self.positions.for_each_record(start, terminal, &terminal.catch_interrupt()?, |line, record| {
            let found = book.lookup(record.position())?;
            let opening = opening_name(&record);
            let mut text =
                line.map_or_else(|| G::diagram(&record) + "\n\n", |line| format!("\nline {line}: "));
            text += &opening.map(|name| format!("{name}: ")).unwrap_or_default();
            text += &table(&found, record.position().turn());
            Ok(terminal.print(json!(found.report(&G::spell(&record), opening)), text)?)
        })
    }
}

fn table<G: Bookable>(found: &Found<G>, turn: Color) -> String {
    let mut text = match &found.valuation {
        _ if !found.is_in_book => "not in the book".into(),
        valuation @ Valuation { score: Some(score), exact, .. } => {
            format!("{} for {turn} ({})", G::score_text(*score, *exact), basis(valuation))
        }
        Valuation { lower: None, upper: None, .. } => {
            format!("no score for {turn}: not every move is searched")
        }
        valuation => format!("proved to be {} for {turn}", basis(valuation)),
    };
    for book_move @ BookMove { mv, valuation, is_link, .. } in &found.moves {
        let score = move_score(book_move);
        let leaf = if *is_link { "" } else { ", not yet in the book" };
        text += &format!("\n  {mv:4} {score:>11}  {}{leaf}", basis(valuation));
    }
    let notes = &found.notes;
    let labels: Vec<_> = notes.labels().map(|(point, label)| format!("{point} {label}")).collect();
    let mark = notes.mark.map(|mark| format!("the last move is marked {mark}"));
    let labels = (!labels.is_empty()).then(|| format!("labels: {}", labels.join(", ")));
    for line in mark.iter().chain(&labels).map(String::as_str).chain(notes.comment.lines()) {
        text += &format!("\n{}", line.replace(char::is_control, " "));
    }
    text
}

/// A move's score, with `<=` if it is only an upper bound, or `-` if it has none.
pub fn move_score<G: Bookable>(BookMove { valuation, at_most, .. }: &BookMove<G>) -> String {
    let score = valuation.score.map_or("-".into(), |score| G::score_text(score, valuation.exact));
    if *at_most { format!("<= {score}") } else { score }
}

/// The depth, confidence and proved bounds of a score.
fn basis<G: Bookable>(valuation: &Valuation<G>) -> String {
    let estimate = valuation.score.map(|_| match valuation.confidence {
        0 | 100 => format!("depth {}", valuation.depth),
        percent => format!("depth {} at {percent}% confidence", valuation.depth),
    });
    let lower = valuation.lower.map(|lower| format!("at least {}", G::score_text(lower, true)));
    let upper = valuation.upper.map(|upper| format!("at most {}", G::score_text(upper, true)));
    let parts: Vec<_> = [estimate, lower, upper].into_iter().flatten().collect();
    match &parts[..] {
        _ if valuation.exact => "proved".into(),
        [] => "not every move is searched".into(),
        parts => parts.join(", "),
    }
}
