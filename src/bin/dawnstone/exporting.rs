//! Writing a file of games, and reporting whatever its format cannot hold.

use std::path::Path;

use anyhow::{Context, ensure};
use dawnstone::formats::{Export, ExportError, Losses, Transcript};
use dawnstone::game::{Game, Tree};
use dawnstone::search::Stop;
use serde_json::{Value, json};

use crate::output::cannot_write;
use crate::terminal::{Terminal, counted};

/// The most games that are named as left out, and the most names that are listed as changed.
const MOST_LISTED: usize = 20;

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

pub struct Exporting<'a, G: Game> {
    export: Export<G>,
    path: &'a Path,
    terminal: &'a Terminal,
    written: u64,
    left_out: u64,
}

impl<'a, G: Game> Exporting<'a, G> {
    pub fn new(export: Export<G>, path: &'a Path, terminal: &'a Terminal) -> Self {
        Exporting { export, path, terminal, written: 0, left_out: 0 }
    }

    pub fn add(&mut self, game: &Transcript<G>) -> anyhow::Result<()> {
        let added = self.export.add(game);
        self.count(added.map(|()| 1))
    }

    pub fn add_tree(&mut self, tree: &Tree<G>) -> anyhow::Result<()> {
        let added = self.export.add_tree(tree);
        self.count(added)
    }

    fn count(&mut self, added: Result<u64, ExportError>) -> anyhow::Result<()> {
        match added {
            Ok(games) => self.written += games,
            Err(ExportError::Unfit(error)) => {
                self.left_out += 1;
                if self.left_out <= MOST_LISTED as u64 {
                    self.terminal.fail(format_args!("{error}, so it is left out"));
                }
            }
            Err(error) => return Err(error).with_context(|| cannot_write(self.path)),
        }
        Ok(())
    }

    /// Puts the file in its place, unless the work was stopped or every game failed. The result is printed with
    /// `key` and its `value` in the JSON.
    pub fn finish(self, stop: &Stop, (key, value): (&str, Value)) -> anyhow::Result<()> {
        let Exporting { export, path, terminal, written, left_out } = self;
        let name = path.display();
        if left_out > 0 {
            terminal.note(format_args!("{name}: {} left out", counted(left_out, "game")));
        }
        ensure!(!stop.is_raised() && (written > 0 || !terminal.has_failed()), "{name} is not written");
        let losses = export.losses();
        export.finish().with_context(|| cannot_write(path))?;
        for loss in losses.describe(MOST_LISTED) {
            terminal.note(format_args!("{name}: {loss}"));
        }
        let renamed: Vec<_> =
            losses.renamed.iter().map(|(from, to)| json!({ "from": from, "to": to })).collect();
        let json = json!({
            "games": written, key: value, "left_out": left_out, "lost": lost_json(&losses), "renamed": renamed,
        });
        Ok(terminal.print(json, format_args!("{} written to {name}", counted(written, "game")))?)
    }
}

fn lost_json(losses: &Losses) -> Value {
    let Losses { players, events, rounds, dates, results, rules, .. } = losses;
    let Losses { variations, comments, labels, marks, properties, merged, .. } = losses;
    json!({
        "players": players, "events": events, "rounds": rounds, "dates": dates, "results": results,
        "rules": rules, "variations": variations, "comments": comments, "labels": labels, "marks": marks,
        "properties": properties, "merged": merged,
    })
}
