//! The games of a file, with the count of what they leave out.

use std::fmt;

use super::left_out::Intake;
use super::trees::Trees;
use super::{Games, LeftOut, ReadError, Transcript};
use crate::game::{Game, Tree};

/// The games of a [`Source`](super::Source), and the count of what they leave out.
///
/// Games of another game, rule or size are counted and passed over. If there are no others, the first is an error.
pub struct Reading<'a, G: Game> {
    games: Games<'a, G>,
    sieve: Sieve,
}

/// The trees of a [`Source`](super::Source), as a [`Reading`] is its games.
pub struct TreeReading<'a, G: Game> {
    trees: Trees<'a, G>,
    sieve: Sieve,
}

impl<G: Game> fmt::Debug for Reading<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reading").field("left_out", &self.left_out()).finish_non_exhaustive()
    }
}

impl<G: Game> fmt::Debug for TreeReading<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TreeReading").field("left_out", &self.left_out()).finish_non_exhaustive()
    }
}

impl<'a, G: Game> Reading<'a, G> {
    pub(super) fn new(games: Games<'a, G>, intake: Intake) -> Self {
        Reading { games, sieve: Sieve::new(intake) }
    }

    /// What has been left out so far.
    pub fn left_out(&self) -> LeftOut {
        self.sieve.intake.left_out().clone()
    }
}

impl<'a, G: Game> TreeReading<'a, G> {
    pub(super) fn new(trees: Trees<'a, G>, intake: Intake) -> Self {
        TreeReading { trees, sieve: Sieve::new(intake) }
    }

    /// What has been left out so far.
    pub fn left_out(&self) -> LeftOut {
        self.sieve.intake.left_out().clone()
    }
}

impl<G: Game> Iterator for Reading<'_, G> {
    type Item = Result<(usize, Transcript<G>), ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.sieve.next(&mut self.games, |game| [&game.black, &game.white, &game.event])
    }
}

impl<G: Game> Iterator for TreeReading<'_, G> {
    type Item = Result<(usize, Tree<G>), ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.sieve.next(&mut self.trees, |tree| [&tree.info.black, &tree.info.white, &tree.info.event])
    }
}

/// Passes over the entries of another kind.
struct Sieve {
    intake: Intake,
    has_games: bool,
    first_of_other_kind: Option<ReadError>,
}

impl Sieve {
    fn new(intake: Intake) -> Sieve {
        Sieve { intake, has_games: false, first_of_other_kind: None }
    }

    fn next<T>(
        &mut self,
        entries: impl Iterator<Item = Result<(usize, T), ReadError>>,
        names: fn(&T) -> [&Option<String>; 3],
    ) -> Option<Result<(usize, T), ReadError>> {
        for entry in entries {
            match entry {
                Err(error @ ReadError::OtherKind(_, kind)) => {
                    self.intake.left_out().add_games(kind, 1);
                    self.first_of_other_kind.get_or_insert(error);
                }
                Ok((_, ref game)) => {
                    let names = names(game).into_iter().flatten();
                    let garbled = names.filter(|name| name.contains(char::REPLACEMENT_CHARACTER));
                    self.intake.left_out().garbled += garbled.count() as u64;
                    self.has_games = true;
                    return Some(entry);
                }
                Err(_) => return Some(entry),
            }
        }
        self.first_of_other_kind.take().filter(|_| !self.has_games).map(Err)
    }
}
