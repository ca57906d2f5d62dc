//! `book note`.

use std::path::PathBuf;

use anyhow::Context;
use clap::{ArgGroup, Args};
use dawnstone::arena::Playable;
use dawnstone::formats::move_list;

use super::{open_or_create, print_size};
use crate::terminal::{Terminal, counted};

/// Add a comment or labels to a position in a book
#[derive(Args)]
#[command(
    after_help = "Example:\n  dawnstone book note openings tiger --comment \"Alice plays this\" --label f4=main"
)]
#[command(group(ArgGroup::new("notes").required(true).multiple(true)))]
pub struct Arguments {
    /// The book's folder
    pub book: PathBuf,
    /// The position: the moves played so far, a board, or an opening's name [default: the starting position]
    #[arg(value_name = "POSITION")]
    words: Vec<String>,
    /// Set the position's comment, replacing any earlier one. An empty text removes it
    #[arg(long, value_name = "TEXT", group = "notes")]
    comment: Option<String>,
    /// Put a label on a point of the board. An empty text removes it. May be repeated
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
        let describe = |positions, _| format!("saved; the book has {}", counted(positions, "position"));
        print_size(&book, before, terminal, describe)
    }
}
