//! `network`.

mod graph;
pub mod lanes;
mod learn;
mod run;
mod timeline;

use clap::Subcommand;

use crate::terminal::Terminal;

#[derive(Subcommand)]
pub enum Command {
    Run(run::Arguments),
    Learn(learn::Arguments),
}

impl Command {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        match self {
            Command::Run(arguments) => arguments.run(terminal),
            Command::Learn(arguments) => arguments.run(terminal),
        }
    }
}
