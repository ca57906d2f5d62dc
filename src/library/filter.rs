//! Picking a library's games by player, colour, event and years.

use unicode_normalization::UnicodeNormalization;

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
    /// A player's whole name, and perhaps the colour that they had. Letter case, accents, punctuation and the order of
    /// the words do not matter. [`Library::whole_name`](super::Library::whole_name) finds a name from a part of it.
    pub player: Option<(String, Option<Color>)>,
    /// Text that the event's name contains. Letter case and accents do not matter.
    pub event: Option<String>,
    /// The first year. A game with no date is left out by this, and by the last year.
    pub from: Option<u32>,
    /// The last year.
    pub to: Option<u32>,
}

/// `text` in lower case and without accents.
fn plain_letters(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    // Decomposing separates a letter from its accent, but Unicode does not count a stroke as one.
    let plain = |letter| match letter {
        '\u{300}'..='\u{36f}' => None,
        'ø' => Some('o'),
        'ł' => Some('l'),
        'đ' => Some('d'),
        _ => Some(letter),
    };
    text.to_lowercase().nfd().filter_map(plain).collect()
}

/// Whether `name` contains each word of `part`, ignoring letter case, accents and the order of the words.
///
/// ```
/// assert!(dawnstone::library::name_matches("Zoë Møller", "moller, zoe"));
/// ```
pub fn name_matches(name: &str, part: &str) -> bool {
    let name = plain_letters(name);
    name_key(part).iter().all(|word| name.contains(word))
}

/// What the spellings of one name share: its words in plain letters, sorted.
pub(super) fn name_key(name: &str) -> Vec<String> {
    let name = plain_letters(name);
    let words = name.split(|c: char| c.is_whitespace() || ",.".contains(c)).filter(|word| !word.is_empty());
    let mut words: Vec<String> = words.map(String::from).collect();
    words.sort_unstable();
    words
}

impl Filter {
    /// A test of whether a game passes.
    pub(super) fn test(&self) -> impl Fn(&Entry) -> bool {
        let player = self.player.as_ref().map(|(name, color)| (name_key(name), *color));
        let event = self.event.as_ref().map(|event| plain_letters(event.trim()));
        let years = self.from.or(self.to).map(|_| self.from.unwrap_or(0)..=self.to.unwrap_or(u32::MAX));
        move |entry| {
            let has_played = |(name, color): &(Vec<String>, Option<Color>)| {
                let sides = [Color::Black, Color::White].into_iter();
                sides
                    .filter(|&side| color.is_none_or(|color| color == side))
                    .any(|side| name_key(&entry.player(side)) == *name)
            };
            player.as_ref().is_none_or(has_played)
                && event.as_ref().is_none_or(|event| plain_letters(&entry.event()).contains(event))
                && years
                    .as_ref()
                    .is_none_or(|years| entry.date().year().is_some_and(|year| years.contains(&year)))
        }
    }
}
