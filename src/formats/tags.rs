//! PGN's tags, such as `[Black "Ann"]`, which stand above a game's moves.

use super::Transcript;
use super::movetext::score;
use crate::game::Game;

/// The tags that are kept.
const NAMES: [&str; 5] = ["black", "white", "event", "date", "result"];

/// What the tags above one game say.
#[derive(Default)]
pub(super) struct Tags {
    /// The value under each of the [`NAMES`].
    values: [Option<String>; 5],
    count: usize,
    pub fault: Option<String>,
}

/// The names and values, if `line` is all tags.
pub(super) fn parse(line: &str) -> Option<Vec<(String, String)>> {
    let line = Some(line.trim()).filter(|line| line.starts_with('['))?;
    let line = if line.contains('"') { line.into() } else { line.replace(['“', '”'], "\"") };
    let tag = |text: &str| {
        let (name, value) = text.trim().strip_prefix('[')?.strip_suffix(']')?.split_once('"')?;
        // A list of quoted moves has no name.
        let name = Some(name.trim()).filter(|name| name.starts_with(char::is_alphabetic))?;
        let value = value.trim_end().strip_suffix('"')?;
        Some((name.to_ascii_lowercase(), value.replace("\\\"", "\"").replace("\\\\", "\\")))
    };
    line.split_inclusive("\"]").map(tag).collect()
}

impl Tags {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Takes note of a line's tags, unless one is known already, which makes them the next game's.
    pub fn add(&mut self, tags: Vec<(String, String)>) -> bool {
        let place = |name: &str| NAMES.iter().position(|&known| known == name);
        if tags.iter().filter_map(|(name, _)| place(name)).any(|place| self.values[place].is_some()) {
            return false;
        }
        self.count += tags.len();
        for (place, value) in tags.into_iter().filter_map(|(name, value)| Some((place(&name)?, value))) {
            if value.contains(char::REPLACEMENT_CHARACTER) {
                self.fault = Some(format!("the tag {} is not UTF-8: save the file as that", NAMES[place]));
            }
            self.values[place] = Some(value);
        }
        true
    }

    /// `game` with these names, and this result if it has none.
    pub fn describe<G: Game>(&self, game: Transcript<G>) -> Transcript<G> {
        // What is unknown is written as `?`, or for a date as `????.??.??`.
        let known = |value: Option<String>| value.filter(|value| value.contains(|c| !"?. ".contains(c)));
        let [black, white, event, date, result] = self.values.clone().map(known);
        let outcome = game.outcome.or_else(|| score(&result?)?);
        Transcript { black, white, event, date, outcome, ..game }
    }
}
