//! Lists a key's games by date, without reading them all.
//!
//! An edge lists its games in the order in which they were added. Each game also stores the latest day of any game up
//! to it, which bounds the rest of the list. So a game is known to be the newest once it beats every edge's bound. If
//! games were added in order of date, or have no dates, that happens at once.

use std::collections::BinaryHeap;
use std::iter;

use super::route::Route;
use super::{Index, OFFSET_BITS, Trouble};

/// A game's [day](crate::library::entry::Entry::day) and its pointer. The newer of two games compares greater, since a
/// game that was added later has a higher pointer.
pub type DatedGame = (u32, u32);

impl Index {
    /// Adds a game to the heap, and returns its pointer.
    pub(super) fn push_game(&mut self, route: &Route) -> Result<u32, Trouble> {
        let game = self.allot(2)?;
        self.state.latest_day = self.state.latest_day.max(route.day);
        self.set_word(game, route.word());
        self.words.write(self.shape.heap_start() + game as usize + 1, [self.state.latest_day.into()]);
        Ok(game)
    }

    /// Points a game to the frame that completes it.
    pub(super) fn update_game(&mut self, game: u32, route: &Route) -> Result<(), Trouble> {
        if route.day > self.day_of(game)? {
            self.state.latest_completed_day = self.state.latest_completed_day.max(route.day);
        }
        self.set_word(game, route.word());
        Ok(())
    }

    fn day_of(&self, game: u32) -> Result<u32, Trouble> {
        Ok((self.word(game)? >> OFFSET_BITS) as u32)
    }

    /// The games of a key, the newest first.
    pub fn newest_games(
        &self,
        key: u64,
    ) -> Result<impl Iterator<Item = Result<DatedGame, Trouble>>, Trouble> {
        let completed_day = self.state().latest_completed_day;
        let bound = move |game: u32| -> Result<DatedGame, Trouble> {
            let [latest_day] = self.words.read(self.shape.heap_start() + game as usize + 1)?;
            Ok((completed_day.max(latest_day as u32), game))
        };
        let mut lists = Vec::new();
        self.for_each_edge(key, |edge| lists.push(self.games_of(edge).map(move |game| bound(game?))))?;
        // The bound of each list's next game, with the number of that list.
        let mut unread = BinaryHeap::new();
        for (list, games) in lists.iter_mut().enumerate() {
            unread.extend(games.next().transpose()?.map(|bound| (bound, list)));
        }
        let mut read = BinaryHeap::new();
        let mut next = move || {
            while let Some(&(bound @ (_, game), list)) = unread.peek()
                && read.peek().is_none_or(|&newest| bound > newest)
            {
                unread.pop();
                read.push((self.day_of(game)?, game));
                unread.extend(lists[list].next().transpose()?.map(|bound| (bound, list)));
            }
            Ok(read.pop())
        };
        Ok(iter::from_fn(move || next().transpose()))
    }
}
