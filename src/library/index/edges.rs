//! The heap, which only grows: what does not fit in a slot.
//!
//! Most positions belong to one game, and need nothing here. One that several games share has an *edge* for
//! each move played in it, which counts that move's results and lists its games.
//!
//! ```text
//! game   | offset in the log | day |  | the latest day so far | seal |
//! link   | game | the link before it, or the first game |
//! edge   | unknown | black won |  | white won | drawn |  | games | the edge before it |  | move | seal |
//! ```
//!
//! A pointer is a word's number in the heap. It always leads back to something older, and 0 is none.

use smallvec::SmallVec;

use super::route::Step;
use super::table::{Slot, Visit};
use super::words::LOW;
use super::{Index, Trouble};
use crate::library::fold::Code;

const EDGE_WORDS: usize = 4;

/// One move out of a position.
#[derive(Clone, Copy)]
pub struct Edge {
    pub code: Code,
    /// The number of games with each of [`OUTCOMES`](crate::library::entry::OUTCOMES).
    pub results: [u32; 4],
    /// The newest link if the edge lists several games, and otherwise its first game.
    pub games: u32,
    previous: u32,
}

impl Edge {
    #[inline(always)]
    pub(super) fn of(visit: Visit, previous: u32) -> Edge {
        let results = std::array::from_fn(|outcome| u32::from(outcome == visit.outcome));
        Edge { code: visit.code, results, games: visit.game, previous }
    }

    #[inline(always)]
    pub fn count(&self) -> u64 {
        self.results.iter().copied().map(u64::from).sum()
    }

    #[cfg(test)]
    pub fn won_by_black(code: Code) -> Edge {
        Edge::of(Visit { code, outcome: 1, game: 1 }, 0)
    }

    fn words(&self) -> [u64; EDGE_WORDS] {
        let [unknown, black, white, drawn] = self.results;
        [pair(unknown, black), pair(white, drawn), pair(self.games, self.previous), self.code.0.into()]
    }
}

pub(super) fn pair(low: u32, high: u32) -> u64 {
    u64::from(low) | u64::from(high) << 32
}

#[inline(always)]
pub(super) fn halves(word: u64) -> [u32; 2] {
    [word as u32, (word >> 32) as u32]
}

impl Slot {
    /// The newest edge, if several games share the key.
    #[inline(always)]
    pub fn head(self) -> Option<u32> {
        if let Slot::Shared(head) = self { Some(head) } else { None }
    }

    /// The edge of a key that only one game has.
    #[inline(always)]
    pub fn only_edge(self) -> Option<Edge> {
        if let Slot::One(visit) = self { Some(Edge::of(visit, 0)) } else { None }
    }
}

/// What a key's edges keep of their games.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    All,
    First,
}

/// Which games had come the same way before one that was recorded.
pub enum Company {
    NewKey,
    NewMove,
    One(u32),
    Several,
}

impl Index {
    #[inline(always)]
    fn edge(&self, pointer: u32) -> Result<Edge, Trouble> {
        let [first, second, pointers, code] = self.words.read(self.shape.heap_start() + pointer as usize)?;
        let ([unknown, black], [white, drawn], [games, previous]) =
            (halves(first), halves(second), halves(pointers));
        let edge = Edge { code: Code(code as u16), results: [unknown, black, white, drawn], games, previous };
        if previous < pointer { Ok(edge) } else { Err(Trouble::Damaged) }
    }

    /// Gives `each` the key's edges.
    #[inline(always)]
    pub fn for_each_edge(&self, key: u64, mut each: impl FnMut(Edge)) -> Result<(), Trouble> {
        match self.find(key)? {
            None => {}
            Some(Slot::One(visit)) => each(Edge::of(visit, 0)),
            Some(Slot::Shared(mut pointer)) => {
                while pointer != 0 {
                    let edge = self.edge(pointer)?;
                    pointer = edge.previous;
                    each(edge);
                }
            }
        }
        Ok(())
    }

    /// The newest edge of a key that several games share.
    #[inline(always)]
    pub fn head(&self, key: u64) -> Option<u32> {
        self.find(key).ok()??.head()
    }

    /// Brings lists of edges into the cache, each from its head to its move or its end. Walking them side by side
    /// waits for memory a few times, where walking each in turn would wait at every edge.
    pub fn fetch_edges(&self, lists: impl Iterator<Item = (u32, Option<Code>)>) {
        let mut all: SmallVec<[_; 64]> = lists.collect();
        let mut cursors = &mut all[..];
        while !cursors.is_empty() {
            for &(pointer, _) in &*cursors {
                let place = self.shape.heap_start() + pointer as usize;
                [place, place + EDGE_WORDS - 1].into_iter().for_each(|place| self.words.prefetch(place));
            }
            // Which lists end is hard to guess, so they are dropped without a branch. Only a real read needs the seal.
            let mut kept = 0;
            for i in 0..cursors.len() {
                let (pointer, wanted) = cursors[i];
                let place = self.shape.heap_start() + pointer as usize;
                let [_, _, pointers, code] = self.words.load(place).unwrap_or_default();
                let [_, previous] = halves(pointers);
                cursors[kept] = (previous, wanted);
                kept += usize::from((1..pointer).contains(&previous) & (Some(Code(code as u16)) != wanted));
            }
            cursors = &mut cursors[..kept];
        }
    }

    /// The games of an edge that keeps them all, the last added first.
    pub fn games_of(&self, edge: Edge) -> impl Iterator<Item = Result<u32, Trouble>> {
        let mut pointer = edge.games;
        (0..edge.count()).rev().map(move |older| {
            if older == 0 {
                return Ok(pointer);
            }
            let ([game, before], link) = (halves(self.word(pointer)?), pointer);
            pointer = before;
            if before < link { Ok(game) } else { Err(Trouble::Damaged) }
        })
    }

    pub(super) fn word(&self, pointer: u32) -> Result<u64, Trouble> {
        self.words.load(self.shape.heap_start() + pointer as usize).map(|[word]| word)
    }

    #[inline(always)]
    pub(super) fn allot(&mut self, words: usize) -> Result<u32, Trouble> {
        let pointer = self.state.heap_used;
        if pointer + words > self.shape.heap_words.min(LOW as usize) {
            return Err(Trouble::HeapFull);
        }
        self.state.heap_used += words;
        Ok(pointer as u32)
    }

    #[inline(always)]
    fn push_word(&mut self, word: u64) -> Result<u32, Trouble> {
        let pointer = self.allot(1)?;
        self.set_word(pointer, word);
        Ok(pointer)
    }

    #[inline(always)]
    pub(super) fn set_word(&mut self, pointer: u32, word: u64) {
        self.words.store(self.shape.heap_start() + pointer as usize, [word]);
    }

    fn push_edge(&mut self, edge: Edge) -> Result<u32, Trouble> {
        let pointer = self.allot(EDGE_WORDS)?;
        self.words.write(self.shape.heap_start() + pointer as usize, edge.words());
        Ok(pointer)
    }

    /// Counts a visit to `key`. Readers see all of it or none.
    #[inline(always)]
    pub(super) fn record(&mut self, key: u64, visit: Visit, keep: Keep) -> Result<Company, Trouble> {
        let seat = self.seat(key)?;
        let (before, head) = match seat.get() {
            None => return self.put(seat, Slot::One(visit)).map(|()| Company::NewKey),
            Some(Slot::One(first)) => (0, self.push_edge(Edge::of(first, 0))?),
            Some(Slot::Shared(head)) => (head, head),
        };
        let (head, company) = self.record_among_edges(head, visit, keep)?;
        if head != before {
            self.put(seat, Slot::Shared(head))?;
        }
        Ok(company)
    }

    /// Counts one game that took this step under another outcome. Returns how many games took the step.
    pub(super) fn recount(&mut self, (key, code): Step, before: usize, after: usize) -> Result<u64, Trouble> {
        let seat = self.seat(key)?;
        let mut pointer = match seat.get().ok_or(Trouble::Damaged)? {
            Slot::One(visit) => {
                return self.put(seat, Slot::One(Visit { outcome: after, ..visit })).map(|()| 1);
            }
            Slot::Shared(head) => head,
        };
        while pointer != 0 {
            let mut edge = self.edge(pointer)?;
            if edge.code == code {
                edge.results[before] = edge.results[before].saturating_sub(1);
                edge.results[after] = edge.results[after].saturating_add(1);
                self.words.write(self.shape.heap_start() + pointer as usize, edge.words());
                return Ok(edge.count());
            }
            pointer = edge.previous;
        }
        Err(Trouble::Damaged)
    }

    /// Also returns the list's head, which is new if the move is.
    fn record_among_edges(&mut self, head: u32, visit: Visit, keep: Keep) -> Result<(u32, Company), Trouble> {
        let mut pointer = head;
        while pointer != 0 {
            let mut edge = self.edge(pointer)?;
            if edge.code == visit.code {
                let company = if edge.count() == 1 { Company::One(edge.games) } else { Company::Several };
                if keep == Keep::All {
                    edge.games = self.push_word(pair(visit.game, edge.games))?;
                }
                edge.results[visit.outcome] = edge.results[visit.outcome].saturating_add(1);
                self.words.write(self.shape.heap_start() + pointer as usize, edge.words());
                return Ok((head, company));
            }
            pointer = edge.previous;
        }
        Ok((self.push_edge(Edge::of(visit, head))?, Company::NewMove))
    }
}
