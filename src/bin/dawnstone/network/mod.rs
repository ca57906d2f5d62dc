//! `network`.

pub mod graph;
pub mod lanes;
pub mod learn;
pub mod run;
mod timeline;

use std::path::Path;

use anyhow::Context;
use clap::Subcommand;

use crate::output::save;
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

/// Draws a picture, if a file was named for it.
fn draw(path: Option<&Path>, svg: impl FnOnce() -> anyhow::Result<String>) -> anyhow::Result<()> {
    let Some(path) = path else { return Ok(()) };
    save(path, svg().with_context(|| format!("cannot draw {}", path.display()))?.as_bytes())
}
