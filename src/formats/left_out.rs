//! What a file holds that its games do not, counted so that nothing goes without a word.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Stated, Transcript};
use crate::game::{Game, MAX_TREE_MOVES, Outcome};

/// What was read past. It is displayed as a list, such as `1 variation, 2 comments`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LeftOut {
    /// The lines beside a game's main line.
    pub variations: u64,
    /// Comments on moves, notes, and lines of prose.
    pub comments: u64,
    /// The games of each other game, rule or size.
    pub games: Vec<(Stated, u64)>,
    /// Results that differ from how the game ended on the board.
    pub results: u64,
    /// Results in words that are not understood. Their games have none.
    pub unclear_results: u64,
    /// Players' names that the file gives no colour.
    pub names: u64,
    /// Names, events, comments and labels that are kept without the bytes that their file's character set does not have.
    pub garbled: u64,
    /// The moves of a tree that cannot be played, and those that follow them.
    pub moves: u64,
    /// Where the first of those is, and what is wrong with it.
    pub first_fault: Option<String>,
    /// A tree's labels on such moves, off the board, or on a point that has one already.
    pub labels: u64,
}

/// The JSON of the commands' `left_out`: the counts, and the list as `text`.
impl serde::Serialize for LeftOut {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let LeftOut { variations, comments, results, names, garbled, moves, labels, .. } = self;
        let games: u64 = self.games.iter().map(|(_, count)| count).sum();
        let json = serde_json::json!({
            "games": games, "variations": variations, "comments": comments, "results": results, "names": names,
            "garbled": garbled, "moves": moves, "labels": labels, "unclear_results": self.unclear_results,
            "text": self.to_string(),
        });
        json.serialize(serializer)
    }
}

impl LeftOut {
    /// Whether nothing was left out.
    pub fn is_empty(&self) -> bool {
        *self == LeftOut::default()
    }

    /// Adds the counts of another file.
    pub fn add(&mut self, other: &LeftOut) {
        self.variations += other.variations;
        self.comments += other.comments;
        self.results += other.results;
        self.unclear_results += other.unclear_results;
        self.names += other.names;
        self.garbled += other.garbled;
        self.moves += other.moves;
        self.first_fault = self.first_fault.take().or(other.first_fault.clone());
        self.labels += other.labels;
        for &(kind, count) in &other.games {
            self.add_games(kind, count);
        }
    }

    pub(super) fn add_games(&mut self, kind: Stated, count: u64) {
        match self.games.iter_mut().find(|(known, _)| *known == kind) {
            Some((_, total)) => *total += count,
            None => self.games.push((kind, count)),
        }
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        let mut list = |count: u64, before: &str, noun: &str, after: &str| {
            if count > 0 {
                parts.push(format!("{before}{count} {noun}{}{after}", if count == 1 { "" } else { "s" }));
            }
        };
        for (kind, count) in &self.games {
            list(*count, "", "game", &format!(" of {kind}"));
        }
        list(self.variations, "", "variation", "");
        let fault = self.first_fault.as_ref().map_or(String::new(), |fault| format!(" ({fault})"));
        list(self.moves, "", "move", &format!(" that cannot be played{fault}"));
        list(self.comments, "", "comment", "");
        list(self.labels, "", "label", "");
        list(self.results, "", "result", " that the board contradicts");
        list(
            self.unclear_results,
            "",
            "result",
            " not understood (expected 1-0, B+R, white wins or the like)",
        );
        list(self.names, "", "name", " with no known colour");
        list(self.garbled, "the unreadable characters of ", "text", "");
        f.write_str(&parts.join(", "))
    }
}

/// What a format's reader shares with its caller: which lines to give, and the count of what it leaves out.
#[derive(Clone)]
pub(super) struct Intake {
    /// Whether a study gives only its main line, as a game with a result does.
    pub main_lines: bool,
    /// The most moves that a tree may have.
    pub most_moves: usize,
    left_out: Arc<Mutex<LeftOut>>,
}

impl Default for Intake {
    fn default() -> Intake {
        Intake { main_lines: false, most_moves: MAX_TREE_MOVES, left_out: Arc::default() }
    }
}

impl Intake {
    pub fn left_out(&self) -> MutexGuard<'_, LeftOut> {
        self.left_out.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives `game` the result that its file `declared`, unless the board has decided it.
    pub fn settle<G: Game>(&self, game: &mut Transcript<G>, declared: Option<Outcome>) {
        let judged = game.record.position().outcome();
        if judged.is_some() && declared.is_some() && judged != declared {
            self.left_out().results += 1;
        }
        game.outcome = judged.or(declared);
    }
}
