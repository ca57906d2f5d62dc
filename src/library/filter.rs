//! Picking a library's games by player, colour, event and years.

use super::entry::Entry;
use crate::game::Color;

/// Which games to count. The default takes them all.
///
/// ```
/// use dawnstone::game::Color;
/// use dawnstone::library::Filter;
///
/// let mut filter = Filter::default();
/// filter.player = Some(("Marc Tastet".into(), Some(Color::White)));
/// filter.from = Some(1990);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Filter {
    /// A player's whole name, and perhaps the colour that they had. Letter case, punctuation and the order of the words
    /// do not matter. [`Library::whole_name`](super::Library::whole_name) finds a name from a part of it.
    pub player: Option<(String, Option<Color>)>,
    /// Text that the event's name holds, in either letter case.
    pub event: Option<String>,
    /// The first year. A game with no date is left out by this, and by the last year.
    pub from: Option<u32>,
    /// The last year.
    pub to: Option<u32>,
}

/// What the spellings of one name share: its words in lower case and in order.
pub(super) fn name_key(name: &str) -> Vec<String> {
    let name = name.to_lowercase();
    let words = name.split(|c: char| c.is_whitespace() || ",.".contains(c)).filter(|word| !word.is_empty());
    let mut words: Vec<String> = words.map(String::from).collect();
    words.sort_unstable();
    words
}

impl Filter {
    /// A test of whether a game passes.
    pub(super) fn test(&self) -> impl Fn(&Entry) -> bool {
        let player = self.player.as_ref().map(|(name, color)| (name_key(name), *color));
        let event = self.event.as_ref().map(|event| event.trim().to_lowercase());
        let years = self.from.or(self.to).map(|_| self.from.unwrap_or(0)..=self.to.unwrap_or(u32::MAX));
        move |entry| {
            let has_played = |(name, color): &(Vec<String>, Option<Color>)| {
                let sides = [Color::Black, Color::White].into_iter();
                sides
                    .filter(|&side| color.is_none_or(|color| color == side))
                    .any(|side| name_key(&entry.player(side)) == *name)
            };
            player.as_ref().is_none_or(has_played)
                && event.as_ref().is_none_or(|event| entry.event().to_lowercase().contains(event))
                && years
                    .as_ref()
                    .is_none_or(|years| entry.date().year().is_some_and(|year| years.contains(&year)))
        }
    }
}
