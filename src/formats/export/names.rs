//! Keeping different names different, in a format that cuts them short or lacks some characters.

use std::collections::{HashMap, HashSet};

/// The names of the players, or of the events, in one file.
#[derive(Default)]
pub(super) struct DistinctNames {
    /// What is written for each name.
    written: HashMap<String, String>,
    /// What a reader gets for those.
    taken: HashSet<String>,
    /// The last number that was given to tell a name from others that read the same.
    numbers: HashMap<String, u64>,
    /// Each name that does not read back as it was, and what it reads as.
    pub changed: Vec<(String, String)>,
}

impl DistinctNames {
    /// What to write for `name`. That is the name itself, unless a reader would take it for another or for none. It
    /// then gets a number, within `most_characters`.
    ///
    /// `read_back` gives what a reader gets for a text that is written as a name.
    pub fn spell(
        &mut self,
        name: &str,
        most_characters: usize,
        read_back: impl Fn(&str) -> Option<String>,
    ) -> String {
        if let Some(written) = self.written.get(name) {
            return written.clone();
        }
        let mut written = name.to_owned();
        let mut read = read_back(name);
        let stem = read.clone().unwrap_or_else(|| "?".into());
        while read.as_ref().is_none_or(|read| self.taken.contains(read)) {
            let number = self.numbers.entry(stem.clone()).or_insert(read.is_some().into());
            *number += 1;
            let suffix = format!(" ({number})");
            let beginning: String = stem.chars().take(most_characters - suffix.len()).collect();
            written = format!("{}{suffix}", beginning.trim_end());
            read = read_back(&written);
            // The format holds no names at all, or none for this game.
            if !read.as_ref().is_some_and(|read| read.ends_with(&suffix)) {
                return name.into();
            }
        }
        if let Some(read) = read {
            if read != name {
                self.changed.push((name.into(), read.clone()));
            }
            self.taken.insert(read);
        }
        self.written.insert(name.into(), written.clone());
        written
    }
}
