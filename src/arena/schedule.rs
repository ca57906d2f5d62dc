//! Playing numbered games on many threads, and handing them on in order.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};

use super::Played;
use crate::game::Game;
use crate::protocol::outside::POLL;
use crate::search::Stop;

/// The most finished games that wait to be handed on.
const BACKLOG: usize = 256;

/// A series of games, each of which depends only on its number.
pub(crate) trait Series<G: Game>: Sync {
    /// What one thread plays with.
    type Seats: Send;

    fn games(&self) -> u64;

    /// Ends the series. Games in progress are dropped.
    fn stop(&self) -> &Stop;

    /// `None` if `done` was raised first.
    fn play_game(&self, index: u64, seats: &mut Self::Seats, done: &Stop) -> Option<Played<G>>;

    /// Plays the games with these `numbers`, on a thread for each of `seats`. `each` is given them in order,
    /// and `None` now and then while it waits.
    fn play_in_order<B>(
        &self,
        numbers: Range<u64>,
        seats: &mut [Self::Seats],
        each: &mut dyn FnMut(Option<Played<G>>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (next, done, end) = (&AtomicU64::new(numbers.start), &Stop::default(), numbers.end);
        let (sender, results) = mpsc::sync_channel(BACKLOG);
        std::thread::scope(|scope| {
            for seats in seats {
                let sender = sender.clone();
                scope.spawn(move || {
                    // If a player panics, its game never comes, and the later ones would wait for ever.
                    scopeguard::defer_on_unwind! { done.raise(); }
                    let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                    let mut games = numbers
                        .take_while(|&index| index < end)
                        .map_while(|index| self.play_game(index, seats, done));
                    games.try_for_each(|played| sender.send(played).ok())
                });
            }
            drop(sender);
            scopeguard::defer! { done.raise(); }
            hand_on(results, numbers.start, self.stop(), each)
        })
    }
}

fn hand_on<G: Game, B>(
    results: mpsc::Receiver<Played<G>>,
    mut due: u64,
    stop: &Stop,
    each: &mut dyn FnMut(Option<Played<G>>) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let mut waiting = BTreeMap::new();
    while !stop.is_raised() {
        match results.recv_timeout(POLL) {
            Ok(played) => _ = waiting.insert(played.index, played),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        while let Some(played) = waiting.remove(&due) {
            due += 1;
            each(Some(played))?;
        }
        each(None)?;
    }
    // Interrupted: the games that finished out of turn are kept too.
    waiting.extend(results.try_iter().map(|played| (played.index, played)));
    waiting.into_values().try_for_each(|played| each(Some(played)))
}
