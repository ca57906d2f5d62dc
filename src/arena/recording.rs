//! Adding a series of games to a library as they finish.

use std::fmt;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::Played;
use super::schedule::Series;
use crate::game::Record;
use crate::library::{Error, Fault, Recordable, Writer, canonical_key};

/// How long a finished game may wait to be made safe.
const SAVE_INTERVAL: Duration = Duration::from_millis(500);
/// The most games that are played before a learning player sees their results.
pub(super) const LONGEST_BATCH: u64 = 64;

/// How many openings in a row, round and round, are sure to differ in every orientation.
pub(super) fn distinct_run<G: Recordable>(openings: &[Record<G>]) -> u64 {
    let keys: Vec<u64> = openings.iter().map(|opening| canonical_key(opening.position())).collect();
    let repeats =
        |&gap: &u64| keys.iter().zip(keys.iter().cycle().skip(gap as usize)).any(|(key, later)| key == later);
    (1..LONGEST_BATCH).find(repeats).unwrap_or(LONGEST_BATCH)
}

/// The library that receives the games of a match or of self-play. Games are added in order, and saved twice a second.
///
/// [`SelfPlay`](super::SelfPlay) has an example.
#[non_exhaustive]
pub struct Recording<'a, G> {
    library: &'a mut Writer<G>,
    names: [&'a str; 2],
    /// Whether a player reads this library. Games are then played in batches, and each sees the library as it
    /// stood when its batch began, so the result does not depend on the threads.
    pub learning: bool,
    /// The games that were new to the library, so far.
    pub added: u64,
    /// When the oldest game that is not saved yet was added.
    unsaved: Option<Instant>,
}

impl<G> fmt::Debug for Recording<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recording")
            .field("names", &self.names)
            .field("learning", &self.learning)
            .field("added", &self.added)
            .finish_non_exhaustive()
    }
}

impl<'a, G: Recordable> Recording<'a, G> {
    /// A recording of games between A and B, who have these names.
    pub fn new(library: &'a mut Writer<G>, names: [&'a str; 2]) -> Self {
        Self { library, names, learning: false, added: 0, unsaved: None }
    }

    /// Plays the series until `each` breaks off. If it is learning, a batch has `batch` games.
    pub(super) fn record<S: Series<G>>(
        &mut self,
        series: &S,
        seats: &mut [S::Seats],
        batch: u64,
        mut each: impl FnMut(&Played<G>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let (mut first, batch) = (0, if self.learning { batch.clamp(1, LONGEST_BATCH) } else { u64::MAX });
        while first < series.games() && !series.stop().is_raised() {
            let end = first.saturating_add(batch).min(series.games());
            let flow =
                series.play_in_order(first..end, seats, &mut |played| match self.keep(played.as_ref()) {
                    Ok(()) => played.map_or(ControlFlow::Continue(()), |played| each(&played)).map_break(Ok),
                    Err(error) => ControlFlow::Break(Err(error)),
                });
            first = if flow.break_value().transpose()?.is_some() { u64::MAX } else { end };
            self.library.commit()?;
            self.unsaved = None;
        }
        Ok(())
    }

    fn keep(&mut self, played: Option<&Played<G>>) -> Result<(), Error> {
        match played.map(|played| self.library.add(&played.transcript(self.names))) {
            Some(Ok(true)) => {
                (self.added, self.unsaved) = (self.added + 1, self.unsaved.or(Some(Instant::now())))
            }
            // A game that was forfeited before its first move has nothing to teach.
            Some(Err(error)) if !matches!(error.fault(), Fault::NoMoves) => return Err(error),
            _ => {}
        }
        match self.unsaved.take_if(|since| since.elapsed() >= SAVE_INTERVAL) {
            Some(_) if self.learning => self.library.save(),
            Some(_) => self.library.commit().map(drop),
            None => Ok(()),
        }
    }
}
