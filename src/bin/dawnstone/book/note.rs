//! `book note`.

use std::path::PathBuf;

use anyhow::Context;
use clap::{ArgGroup, Args};
use dawnstone::arena::Playable;
use dawnstone::formats::move_list;
use serde_json::json;

use super::open_or_create;
use crate::terminal::{Terminal, counted};

/// Write a comment or labels on a position of a book
#[derive(Args)]
#[command(
    after_help = "Example:\n  dawnstone book note openings tiger --comment \"Ann plays this\" --label f4=main"
)]
#[command(group(ArgGroup::new("notes").required(true).multiple(true)))]
pub struct Arguments {
    /// The book's folder
    pub book: PathBuf,
    /// The moves so far, a board, or an opening's name [default: the start]
    #[arg(value_name = "POSITION")]
    words: Vec<String>,
    /// The comment, in place of any other. An empty one takes it off
    #[arg(long, value_name = "TEXT", group = "notes")]
    comment: Option<String>,
    /// A label for a point. An empty one takes it off
    #[arg(long, value_name = "POINT=TEXT", group = "notes")]
    label: Vec<String>,
}

impl Arguments {
    pub fn run<G: Playable>(self, start: &G, terminal: &Terminal) -> anyhow::Result<()> {
        let record = start.parse_record(&move_list::tidy(&self.words.join(" ")))?;
        let mut labels = Vec::new();
        for label in &self.label {
            let (point, text) =
                label.split_once('=').context("--label: expected POINT=TEXT, such as f4=main")?;
            labels.push((start.move_of(start.parse_action(point.trim()).context("--label")? as i64)?, text));
        }
        let book = open_or_create(&self.book, start)?;
        let before = book.positions();
        book.annotate(record.position(), |notes| {
            if let Some(comment) = &self.comment {
                notes.comment = comment.clone();
            }
            for (point, text) in labels {
                notes.set_label(point, text);
            }
        })?;
        let positions = book.positions();
        let text = format!("saved; the book has {}", counted(positions, "position"));
        Ok(terminal
            .print(json!({ "positions": positions, "added": positions.saturating_sub(before) }), text)?)
    }
}
