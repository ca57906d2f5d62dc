//! What a format could not hold of the games that were written in it.

use crate::formats::{Date, Transcript};
use crate::game::Game;

/// What an export has lost or changed. Each count is of games.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Losses {
    /// Those that lost a player's name.
    pub players: u64,
    /// Those that lost their event.
    pub events: u64,
    /// Those that lost their date, or a part of it.
    pub dates: u64,
    /// Those that lost their result.
    pub results: u64,
    /// Those of standard Gomoku or Renju that lost their rule, and would be read as freestyle.
    pub rules: u64,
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
        self.dates += u64::from(date(written) != date(read));
        self.results += u64::from(written.outcome.is_some() && written.outcome != read.outcome);
    }

    /// A sentence for each kind of loss, and for each of the first `most_names` that were changed.
    pub fn describe(&self, most_names: usize) -> Vec<String> {
        let counts = [
            (self.players, "the players' names"),
            (self.events, "the event"),
            (self.dates, "the full date"),
            (self.results, "the result"),
            (self.rules, "the rule"),
        ];
        let mut sentences = Vec::new();
        for (games, what) in counts.into_iter().filter(|&(games, _)| games > 0) {
            let noun = if games == 1 { "game" } else { "games" };
            sentences.push(format!("the format cannot hold {what} of {games} {noun}"));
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
