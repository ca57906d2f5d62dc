//! `puzzle`.

mod bridge;
mod picture;
mod times;

use clap::Subcommand;

use crate::terminal::Terminal;

#[derive(Subcommand)]
pub enum Command {
    Bridge(bridge::Arguments),
}

impl Command {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        match self {
            Command::Bridge(arguments) => arguments.run(terminal),
        }
    }
}
