//! What a format could not hold of the games that were written in it.

use crate::formats::trees::ROUND;
use crate::formats::{Date, Transcript, renlib};
use crate::game::{Game, Notes, Tree};

/// Properties that say how a file was laid out or spelled, and nothing more about its game; and the round,
/// which has a count of its own.
const INCIDENTAL: [&str; 5] = ["AP", "ST", "RU", ROUND, renlib::UNTITLED];

/// What an export has lost or changed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Losses {
    /// The games that lost a player's name.
    pub players: u64,
    /// Those that lost their event.
    pub events: u64,
    /// Those that lost their round.
    pub rounds: u64,
    /// Those that lost their date, or a part of it.
    pub dates: u64,
    /// Those that lost their result.
    pub results: u64,
    /// Those of standard Gomoku or Renju that lost their rule, and would be read as freestyle.
    pub rules: u64,
    /// The lines beside a tree's main line that were not written.
    pub variations: u64,
    /// The comments that were not written, or were changed.
    pub comments: u64,
    /// The labels on points that were not written, or were changed.
    pub labels: u64,
    /// The marks on moves that were not written.
    pub marks: u64,
    /// SGF's other properties that were not written.
    pub properties: u64,
    /// The trees that were merged into the one before them, in a format that holds only one.
    pub merged: u64,
    /// Each name of a player or event that was changed, and what it became.
    pub renamed: Vec<(String, String)>,
}

impl Losses {
    /// Counts what is missing from a game that was `written`, now that it has been `read` back.
    pub(super) fn count<G: Game>(&mut self, written: &Transcript<G>, read: &Transcript<G>) {
        let is_lost = |written: &Option<String>, read: &Option<String>| written.is_some() && read.is_none();
        let date = |game: &Transcript<G>| game.date.as_deref().map(Date::parse).unwrap_or_default();
        self.players +=
            u64::from(is_lost(&written.black, &read.black) || is_lost(&written.white, &read.white));
        self.events += u64::from(is_lost(&written.event, &read.event));
        self.rounds += u64::from(is_lost(&written.round, &read.round));
        self.dates += u64::from(date(written) != date(read));
        self.results += u64::from(written.outcome.is_some() && written.outcome != read.outcome);
    }

    /// Counts the lines and notes that are missing from a tree that was `written`, now that it has been `read` back.
    pub(super) fn count_notes<G: Game>(&mut self, written: &Tree<G>, read: &Tree<G>) {
        self.variations += written.variation_count().saturating_sub(read.variation_count()) as u64;
        // A format holds either every line, or only the main one, which a walk takes first.
        let nothing = Notes::default();
        let mut read = read.walk();
        for (_, node) in written.walk() {
            let notes = node.notes();
            let kept = read.next().map_or(&nothing, |(_, node)| node.notes());
            self.comments += u64::from(!notes.comment.trim().lines().eq(kept.comment.trim().lines()));
            self.labels +=
                notes.labels().filter(|&(point, text)| kept.label(point) != Some(text)).count() as u64;
            self.marks += u64::from(notes.mark.is_some() && notes.mark != kept.mark);
            let is_lost =
                |name: &&String| !kept.properties.contains_key(*name) && !INCIDENTAL.contains(&name.as_str());
            self.properties += notes.properties.keys().filter(is_lost).count() as u64;
        }
    }

    /// A sentence for each kind of loss, and for each of the first `most_names` that were changed.
    pub fn describe(&self, most_names: usize) -> Vec<String> {
        let counts = [
            (self.players, "the players' names"),
            (self.events, "the event"),
            (self.rounds, "the round"),
            (self.dates, "the full date"),
            (self.results, "the result"),
            (self.rules, "the rule"),
        ];
        let mut sentences = Vec::new();
        for (games, what) in counts.into_iter().filter(|&(games, _)| games > 0) {
            let noun = if games == 1 { "game" } else { "games" };
            sentences.push(format!("the format cannot hold {what} of {games} {noun}"));
        }
        let counts = [
            (self.variations, "variation", "variations"),
            (self.comments, "comment", "comments"),
            (self.labels, "label", "labels"),
            (self.marks, "mark on a move", "marks on moves"),
            (self.properties, "other property", "other properties"),
        ];
        for (count, one, many) in counts.into_iter().filter(|&(count, ..)| count > 0) {
            sentences.push(format!("the format cannot hold {count} {}", if count == 1 { one } else { many }));
        }
        if self.merged > 0 {
            sentences
                .push(format!("the format holds one tree, so {} games are merged into it", self.merged + 1));
        }
        for (from, to) in self.renamed.iter().take(most_names) {
            sentences.push(format!("the name {from:?} is written as {to:?}"));
        }
        if self.renamed.len() > most_names {
            sentences.push(format!("{} names are changed in all", self.renamed.len()));
        }
        sentences
    }
}
