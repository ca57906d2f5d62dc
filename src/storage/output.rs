//! Files that a user has named as a command's output.
//!
//! A slip of the fingers must not cost anyone a file. So the path is checked before the work begins, and only a
//! file of the kind that is about to be written may be replaced.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::paths::{has_extension, is_same_file, is_windows_device, resolve};
use super::read::{decode, head};
use super::{Appender, FolderKind, Replacement, open_in_place, remove, replace};

/// A path that may be written without destroying anything of another kind.
#[derive(Clone, Debug)]
pub struct Output {
    path: PathBuf,
}

/// The file that is at an output's path already. It is not empty.
#[derive(Debug)]
pub struct Existing {
    path: PathBuf,
    head: Vec<u8>,
}

impl Existing {
    /// Its path, after any symbolic links.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its first few kilobytes.
    pub fn head(&self) -> &[u8] {
        &self.head
    }

    /// Those as text, unless it is a binary file.
    pub fn text(&self) -> Option<String> {
        Some(decode(&self.head)).filter(|text| !text.contains('\0'))
    }

    /// Whether it is text with this extension, and is in none of Dawnstone's own formats. That is enough for an
    /// extension that only one format uses, and it lets a file that was cut short be replaced.
    pub fn is_text_named(&self, extension: &str) -> bool {
        let is_ours = |text: &str| text.contains("\"dawnstone-") || text.contains("% dawnstone-");
        has_extension(&self.path, extension) && self.text().is_some_and(|text| !is_ours(&text))
    }
}

fn refusal(reason: String) -> io::Error {
    io::Error::new(ErrorKind::AlreadyExists, reason + ": choose another name")
}

impl Output {
    /// Checks that `path` can take a file of the `kind` described, such as `"an SVG picture"`. A file that is there
    /// already must be empty, or pass `is_of_kind`.
    pub fn new(path: &Path, kind: &str, is_of_kind: impl FnOnce(&Existing) -> bool) -> io::Result<Output> {
        if is_windows_device(path) {
            return Ok(Output { path: path.into() });
        }
        let target = resolve(path)?;
        if let Some(owner) = FolderKind::owning(path).or_else(|| FolderKind::owning(&target)) {
            return Err(refusal(format!("that file is a part of {owner}")));
        }
        match path.metadata() {
            Ok(found) if found.is_dir() => return Err(refusal("that is a folder".into())),
            Ok(found) if !found.is_file() => {}
            Ok(found) if found.permissions().readonly() || open_in_place(path).is_err() => {
                return Err(refusal("the file is read-only".into()));
            }
            Ok(found) if found.len() == 0 => {}
            Ok(_) => {
                if !is_of_kind(&Existing { head: head(File::open(&target)?)?, path: target }) {
                    return Err(refusal(format!("the existing file is not {kind}, so it is kept")));
                }
            }
            // A missing or read-only folder is found now, and not after hours of work.
            Err(_) => drop(Replacement::begin(path)?),
        }
        Ok(Output { path: path.into() })
    }

    /// An output for an SVG picture.
    pub fn svg(path: &Path) -> io::Result<Output> {
        let is_svg = |text: String| text.trim_start().starts_with("<svg");
        Output::new(path, "an SVG picture", |file| {
            file.is_text_named("svg") || file.text().is_some_and(is_svg)
        })
    }

    /// An output for `bytes` under a name that the program has made up, which replaces nothing. It is `path`, or if
    /// that has other contents, the first free one of `NAME (2).EXT`, `NAME (3).EXT` and so on.
    pub fn unnamed(path: &Path, bytes: &[u8]) -> Output {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let is_free = |path: &Path| match path.symlink_metadata() {
            Ok(found) if found.is_file() && found.len() == bytes.len() as u64 => {
                std::fs::read(path).is_ok_and(|contents| contents == bytes)
            }
            Ok(_) => false,
            Err(_) => true,
        };
        let mut free = path.to_owned();
        let mut number = 1_u64;
        while !is_free(&free) {
            number += 1;
            free = path.with_file_name(format!("{stem} ({number}).{extension}"));
        }
        Output { path: free }
    }

    /// Checks that it is none of the `others`, which are the same job's inputs or its other outputs.
    pub fn apart_from(self, others: impl IntoIterator<Item = impl AsRef<Path>>) -> io::Result<Output> {
        match others.into_iter().find(|other| is_same_file(&self.path, other.as_ref())) {
            Some(other) => Err(refusal(format!(
                "{} is in use by this command, as an input or as another output",
                other.as_ref().display()
            ))),
            None => Ok(self),
        }
    }

    /// The path, as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes or replaces the file, whole or not at all.
    pub fn write(&self, bytes: &[u8]) -> io::Result<()> {
        replace(&self.path, bytes)
    }

    /// Begins a replacement that is too large to be written at once.
    pub(crate) fn begin(&self) -> io::Result<Replacement> {
        Replacement::begin(&self.path)
    }

    /// Adds `first_lines` to the end of the file, and keeps it open for more. A missing file is made, unless it
    /// would be left empty.
    pub fn append(&self, first_lines: &str) -> io::Result<Appender> {
        let is_new = !self.path.exists();
        let mut file = Appender::open(&self.path)?;
        if let Err(error) = file.append_lines(first_lines) {
            if is_new {
                remove(&resolve(&self.path)?)?;
            }
            return Err(error);
        }
        Ok(file)
    }
}
