//! The games of a file, with the count of what they leave out.

use std::fmt;

use super::left_out::Intake;
use super::{Games, LeftOut, ReadError, Transcript};
use crate::game::Game;

/// The games of a [`Source`](super::Source), and the count of what they leave out.
///
/// Games of another game, rule or size are counted and passed over. If there are no others, the first is an error.
pub struct Reading<'a, G: Game> {
    games: Games<'a, G>,
    intake: Intake,
    has_games: bool,
    first_of_other_kind: Option<ReadError>,
}

impl<G: Game> fmt::Debug for Reading<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reading").field("left_out", &self.left_out()).finish_non_exhaustive()
    }
}

impl<'a, G: Game> Reading<'a, G> {
    pub(super) fn new(games: Games<'a, G>, intake: Intake) -> Self {
        Reading { games, intake, has_games: false, first_of_other_kind: None }
    }

    /// What has been left out so far.
    pub fn left_out(&self) -> LeftOut {
        self.intake.left_out().clone()
    }
}

impl<G: Game> Iterator for Reading<'_, G> {
    type Item = Result<(usize, Transcript<G>), ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        for entry in self.games.by_ref() {
            match entry {
                Err(error @ ReadError::OtherKind(_, kind)) => {
                    self.intake.left_out().add_games(kind, 1);
                    self.first_of_other_kind.get_or_insert(error);
                }
                Ok((_, ref game)) => {
                    let names = [&game.black, &game.white, &game.event].into_iter().flatten();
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
