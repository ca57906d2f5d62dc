//! `dawnstone convert`.

use std::path::PathBuf;

use anyhow::{Context, bail};
use clap::Args;
use dawnstone::formats::{Source, Stated};
use dawnstone::gomoku::Rule;

use crate::exporting::Exporting;
use crate::front::Front;
use crate::gomoku::{Gomoku, rule_parser, size_parser};
use crate::input::{GameName, file_name, for_each_entry, left_out_json, open_source, stated_by_flags};
use crate::othello::Othello;
use crate::output::cannot_write;
use crate::terminal::Terminal;

/// Write a file's games or trees in another format, and say what that cannot hold
#[derive(Args)]
#[command(
    after_help = "SGF, RenLib and PGN keep variations and comments. In the other formats a game with a result \
                        gives its main line, and a study gives each of its lines.\n\n\
                        Example:\n  dawnstone convert openings.lib openings.sgf --rule renju"
)]
pub struct Arguments {
    /// The file to read, in any format that `library import` takes (- is stdin)
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write or replace. Othello: .sgf .pgn .txt .ggf .wtb; Gomoku: .sgf .lib .pgn .txt .psq .xml .rif
    /// .csv .grid
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// The game [default: the file's]
    #[arg(long, value_enum, ignore_case = true)]
    game: Option<GameName>,
    /// Gomoku's rule [default: the file's, or freestyle]
    #[arg(long, value_parser = rule_parser(), ignore_case = true)]
    rule: Option<Rule>,
    /// Gomoku's board's width [default: the file's, or 15]
    #[arg(long, value_name = "N", value_parser = size_parser())]
    size: Option<u8>,
}

impl Arguments {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        let wanted = stated_by_flags(self.game, self.rule, self.size)?;
        let mut source = open_source(&self.input)?;
        match wanted.or(source.stated()) {
            Stated::Othello => self.convert(&Othello, source, terminal),
            Stated::Nothing => {
                let name = file_name(&self.input);
                bail!("{name} does not state its game, so give --game othello or --game gomoku")
            }
            stated => {
                let (rule, size) = stated.rule_and_size();
                self.convert(&Gomoku { rule, size: self.size.unwrap_or(size) }, source, terminal)
            }
        }
    }

    fn convert(&self, front: &impl Front, source: Source, terminal: &Terminal) -> anyhow::Result<()> {
        let context = || cannot_write(&self.output);
        let export = front.export(&self.output).with_context(context)?;
        // Stdin may be the very file too.
        let input = if self.input.as_os_str() == "-" { "/dev/stdin".as_ref() } else { self.input.as_path() };
        let mut export =
            Exporting::new(export.apart_from(input).with_context(context)?, &self.output, terminal);
        let stop = terminal.catch_interrupt()?;
        let mut trees = front.read_trees(source)?;
        for_each_entry(terminal, &stop, &self.input, &mut trees, |_, tree| export.add_tree(&tree))?;
        let unread = trees.left_out();
        if !unread.is_empty() {
            terminal.note(format_args!("{}: left out {unread}", file_name(&self.input)));
        }
        export.finish(&stop, ("unread", left_out_json(&unread)))
    }
}
