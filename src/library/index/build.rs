//! Bringing an index up to date with the log, or making it anew.

use std::io;

use super::edges::{Company, Keep};
use super::route::{Routes, Step};
use super::table::{BUCKET_WORDS, Visit};
use super::words::{LOW, Words};
use super::{HEADER_WORDS, Index, Shape, State, Trouble};
use crate::library::fold::Code;
use crate::library::log::{HEADER_BYTES, Log};

/// How many nodes of a line are fetched ahead, since most lines soon end.
const LINE_AHEAD: usize = 16;
/// A heap of up to 4 MiB stays in the processor's cache, so fetching its edges ahead is wasted work.
const CACHED_HEAP_WORDS: usize = 1 << 19;

/// How much larger an index is made than what it has to hold. Each game is then indexed about three times
/// over its life, whatever the library's size.
fn with_room(count: usize) -> usize {
    count + count / 2
}

/// A key for each position of the games from `offset` on, as if they shared none, and three for each game.
fn keys_from(log: &Log, offset: u64) -> io::Result<usize> {
    let mut keys = 0;
    log.scan(offset)?.for_each_frame(|frame| {
        keys += if frame.entry.completes.is_some() { 0 } else { frame.entry.plies() + 4 };
        io::Result::Ok(())
    })?;
    Ok(keys)
}

impl Index {
    /// An index of the whole log, in private memory. If it replaces one that is `outgrown`, it has room for
    /// half as much again as that one held.
    pub fn build(log: &Log, outgrown: Option<State>) -> io::Result<Index> {
        let log = log.in_memory()?;
        let (held, covered) = outgrown.map_or((0, HEADER_BYTES), |state| (state.keys, state.covered()));
        let keys = with_room(held).max(held + keys_from(&log, covered)?);
        // Heap that is never used costs nothing, and is not saved.
        let mut shape = Shape::holding(keys, 4 * keys + 1);
        let mut may_shrink = true;
        loop {
            let mut index = Index::empty(shape)?;
            match index.catch_up(&log) {
                Ok(()) if may_shrink && 2 * index.state.keys + 16 < shape.most_keys() => {
                    shape = Shape::holding(with_room(index.state.keys), shape.heap_words);
                    may_shrink = false;
                }
                Ok(()) => return Ok(index),
                Err(Trouble::TableFull) => {
                    shape = Shape::holding(with_room(shape.most_keys() + 16), shape.heap_words)
                }
                Err(Trouble::HeapFull) if shape.heap_words < LOW as usize => shape.heap_words *= 2,
                Err(trouble) => return Err(trouble.into()),
            }
        }
    }

    pub(super) fn empty(shape: Shape) -> io::Result<Index> {
        let mut words = Words::private(shape.heap_start() + shape.heap_words)?;
        for bucket in 0..shape.buckets {
            words.write(HEADER_WORDS + bucket * BUCKET_WORDS, [0; BUCKET_WORDS]);
        }
        let mut index = Index { words, shape, state: State { heap_used: 1, ..State::default() } };
        index.publish();
        Ok(index)
    }

    /// The heap that a saved copy gets.
    pub(super) fn heap_to_save(&self) -> usize {
        with_room(self.state.heap_used)
    }

    /// Whether it is worth trying to add the log's new games in place.
    pub fn has_room_for(&self, log: &Log) -> io::Result<bool> {
        Ok(self.state.keys + keys_from(log, self.state.covered())? / 2 <= self.shape.most_keys())
    }

    /// Adds the games that the log has gained. After a failure, a part of one may have been added.
    pub fn catch_up(&mut self, log: &Log) -> Result<(), Trouble> {
        let mut scanner = log.scan(self.state.covered())?;
        let mut routes = Routes::read(&mut scanner)?;
        while routes.is_full() {
            let (added, next) = rayon::join(|| self.add(log, &routes), || Routes::read(&mut scanner));
            routes = added.and(next.map_err(Trouble::Io))?;
        }
        self.add(log, &routes)?;
        self.publish();
        Ok(())
    }

    fn add(&mut self, log: &Log, routes: &Routes) -> Result<(), Trouble> {
        for route in &routes.games {
            let positions = &routes.positions[route.positions.clone()];
            let line = &routes.lines[route.line.clone()];
            if route.is_completion && self.complete(log, route, positions, line)? {
                continue;
            }
            positions.iter().chain(line.iter().take(LINE_AHEAD)).for_each(|&(key, _)| self.prefetch(key));
            self.prefetch(route.moves_key);
            if self.state.heap_used > CACHED_HEAP_WORDS {
                // Once a game is alone it seldom meets another.
                let list = |&(key, code): &Step| Some((self.head(key)?, Some(code)));
                self.fetch_edges(positions.iter().map_while(list).chain(line.iter().map_while(list)));
            }

            let visit = Visit { code: Code::END, outcome: route.outcome, game: self.push_game(route)? };
            for &(key, code) in positions {
                let company = self.record(key, Visit { code, ..visit }, Keep::All)?;
                self.state.positions += u64::from(matches!(company, Company::NewKey));
            }
            self.record_line(log, line, visit)?;
            self.record_moves(route, visit)?;
            self.state.games += 1;
        }
        self.state.last_frame = routes.last_frame.unwrap_or(self.state.last_frame);
        Ok(())
    }
}
