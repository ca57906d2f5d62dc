//! `dawnstone convert`.

use std::path::PathBuf;

use anyhow::{Context, bail};
use clap::Args;
use dawnstone::arena::Playable;
use dawnstone::formats::Source;
use serde_json::json;

use crate::exporting::Exporting;
use crate::input::{file_name, for_each_entry, open_source};
use crate::kind::{KindFlags, with_start};
use crate::output::cannot_write;
use crate::terminal::Terminal;

/// Convert a file of games or game trees to another format, and report anything that is lost
#[derive(Args)]
#[command(
    after_help = "SGF, RenLib and PGN keep variations and comments. The other formats hold only single games: \
                        a tree with a result is written as its main line, and any other tree as one game for each line.\n\n\
                        Example:\n  dawnstone convert openings.lib openings.sgf --rule renju"
)]
pub struct Arguments {
    /// The file to read, in any format that `library import` accepts (- is stdin)
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write or replace. Its extension selects the format. Othello: .sgf .pgn .txt .ggf .wtb; Gomoku: .sgf
    /// .lib .pgn .txt .psq .xml .rif .csv .grid
    #[arg(value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    kind: KindFlags,
}

impl Arguments {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        let wanted = self.kind.stated()?;
        let mut source = open_source(&self.input)?;
        let Some(kind) = self.kind.kind(wanted.or(source.stated())) else {
            let name = file_name(&self.input);
            source.check_readable().with_context(|| name.clone())?;
            bail!("{name} does not state its game, so give --game othello or --game gomoku")
        };
        with_start!(kind, start => self.convert(start, source, terminal))
    }

    fn convert<G: Playable>(&self, start: &G, source: Source, terminal: &Terminal) -> anyhow::Result<()> {
        let context = || cannot_write(&self.output);
        let export = G::export(&self.output).with_context(context)?;
        // Stdin may be the very file too.
        let input = if self.input.as_os_str() == "-" { "/dev/stdin".as_ref() } else { self.input.as_path() };
        let mut export =
            Exporting::new(export.apart_from(input).with_context(context)?, &self.output, terminal);
        let stop = terminal.catch_interrupt()?;
        let mut trees = start.read_trees(source);
        for_each_entry(terminal, &stop, &self.input, &mut trees, |_, tree| export.add_tree(&tree))?;
        let unread = trees.left_out();
        if !unread.is_empty() {
            terminal.note(format_args!("{}: left out {unread}", file_name(&self.input)));
        }
        export.finish(&stop, ("unread", json!(unread)))
    }
}
