//! The pictures that commands draw.

use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::builder::{PathBufValueParser, TypedValueParser};
use dawnstone::storage::Output;

use crate::terminal::Terminal;

/// A picture's path. Another extension asks for a format that is not written, or is a slip that would
/// overwrite the command's input.
pub fn svg_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match path.extension() {
        Some(extension) if !extension.eq_ignore_ascii_case("svg") => Err("expected a name that ends in .svg"),
        _ => Ok(path),
    })
}

/// A picture's file, if a flag has named one. It is checked before the work begins.
pub struct Picture(Option<Output>);

impl Picture {
    /// `others` are the files that the same command reads or writes.
    pub fn new(
        path: Option<&Path>,
        others: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> anyhow::Result<Picture> {
        let Some(path) = path else { return Ok(Picture(None)) };
        let output = Output::svg(path).and_then(|output| output.apart_from(others));
        Ok(Picture(Some(output.with_context(|| cannot_write(path))?)))
    }

    pub fn draw(&self, svg: impl FnOnce() -> anyhow::Result<String>) -> anyhow::Result<()> {
        let Some(output) = &self.0 else { return Ok(()) };
        let svg = svg().with_context(|| format!("cannot draw {}", output.path().display()))?;
        output.write(svg.as_bytes()).with_context(|| cannot_write(output.path()))
    }

    /// Draws one of a series. The first goes to the file that was named, and the others to `NAME-2.svg` and so on.
    /// The user did not name those, so they replace nothing.
    pub fn draw_numbered(
        &self,
        number: usize,
        terminal: &Terminal,
        svg: impl FnOnce() -> anyhow::Result<String>,
    ) -> anyhow::Result<()> {
        let Some(first) = self.0.as_ref().filter(|_| number > 1) else { return self.draw(svg) };
        let stem = first.path().file_stem().unwrap_or_default().to_string_lossy();
        let usual = first.path().with_file_name(format!("{stem}-{number}.svg"));
        let svg = svg()?;
        let output = Output::unnamed(&usual, svg.as_bytes());
        if output.path() != usual {
            let (usual, instead) = (usual.display(), output.path().display());
            terminal.note(format_args!("{usual} exists, so picture {number} is drawn in {instead}"));
        }
        Picture(Some(output)).draw(|| Ok(svg))
    }
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
