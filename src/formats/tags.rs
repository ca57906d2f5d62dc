//! PGN's tags, such as `[Black "Ann"]`, which stand on lines of their own above a game's moves.

use super::Transcript;
use crate::game::Game;

/// What the tags above one game say.
#[derive(Clone, Default)]
pub(super) struct Tags {
    black: Option<String>,
    white: Option<String>,
    event: Option<String>,
    date: Option<String>,
    pub result: Option<String>,
}

/// The name and value, if `line` is a tag.
pub(super) fn parse(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.trim().strip_prefix('[')?.strip_suffix(']')?.split_once('"')?;
    // A list of quoted moves has no name.
    let name = Some(name.trim()).filter(|name| name.starts_with(char::is_alphabetic))?;
    Some((name, value.trim_end().strip_suffix('"')?))
}

impl Tags {
    /// Takes note of `line`, and says whether it is a tag.
    pub fn take(&mut self, line: &str) -> bool {
        let Some((name, value)) = parse(line) else { return false };
        let field = match name.to_ascii_lowercase().as_str() {
            "black" => &mut self.black,
            "white" => &mut self.white,
            "event" => &mut self.event,
            "date" => &mut self.date,
            "result" => &mut self.result,
            _ => return true,
        };
        // What is unknown is written as `?`, or for a date as `????.??.??`.
        let is_known = value.contains(|c| !"?. ".contains(c));
        *field = is_known.then(|| value.replace("\\\"", "\"").replace("\\\\", "\\"));
        true
    }

    pub fn name<G: Game>(&self, game: Transcript<G>) -> Transcript<G> {
        let Tags { black, white, event, date, .. } = self.clone();
        Transcript { black, white, event, date, ..game }
    }
}
