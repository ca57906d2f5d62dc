//! `network`.

mod graph;
pub mod lanes;
mod learn;
mod run;
mod timeline;

use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Subcommand;
use clap::builder::{PathBufValueParser, TypedValueParser};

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

/// A picture's path. Another extension asks for a format that is not written, or is a slip that would
/// overwrite the network.
pub fn svg_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match path.extension() {
        Some(extension) if !extension.eq_ignore_ascii_case("svg") => Err("expected a name that ends in .svg"),
        _ => Ok(path),
    })
}

/// Draws a picture, if a file was named for it.
fn draw(path: Option<&Path>, svg: impl FnOnce() -> anyhow::Result<String>) -> anyhow::Result<()> {
    let Some(path) = path else { return Ok(()) };
    svg()
        .and_then(|svg| Ok(std::fs::write(path, svg)?))
        .with_context(|| format!("cannot draw {}", path.display()))
}
