//! What is still to happen.
//!
//! Each queue is ordered by all that its entries hold, not by time alone. So what comes out does not
//! depend on the order in which it went in, and a restored network goes on exactly as the saved one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::time::{NEVER, Tick};

/// A firing on its way down a node's links. There is one for the firing, not one for each link.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Volley {
    /// When it reaches the end of `wire`.
    pub due: Tick,
    /// The first link that it has not finished.
    pub wire: u32,
    pub from: u32,
    pub level_bits: u64,
}

/// A stimulus from outside.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Input {
    pub due: Tick,
    pub node: u32,
    pub size_bits: u64,
}

/// The end of an activation, unless the node is put out first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fade {
    pub due: Tick,
    pub node: u32,
}

pub(super) struct Agenda {
    pub volleys: BinaryHeap<Reverse<Volley>>,
    pub inputs: BinaryHeap<Reverse<Input>>,
    pub fades: BinaryHeap<Reverse<Fade>>,
}

impl Agenda {
    /// Room is set aside now, so that running allocates nothing. Pages that are never used cost nothing.
    pub fn new(nodes: usize) -> Self {
        let room = 2 * nodes + 256;
        let volleys = BinaryHeap::with_capacity(room);
        let inputs = BinaryHeap::with_capacity(room);
        Self { volleys, inputs, fades: BinaryHeap::with_capacity(room) }
    }

    pub fn clear(&mut self) {
        self.volleys.clear();
        self.inputs.clear();
        self.fades.clear();
    }

    #[inline]
    pub fn next_due(&self) -> Tick {
        let volley = self.volleys.peek().map_or(NEVER, |first| first.0.due);
        let input = self.inputs.peek().map_or(NEVER, |first| first.0.due);
        volley.min(input).min(self.fades.peek().map_or(NEVER, |first| first.0.due))
    }

    pub fn pending(&self) -> usize {
        self.volleys.len() + self.inputs.len()
    }

    /// Adds a fade. Those of nodes that were put out are left in the queue until it is full, and then
    /// swept out together, which frees at least half of it.
    #[inline]
    pub fn add_fade(&mut self, fade: Fade, is_coming: impl Fn(Fade) -> bool) {
        if self.fades.len() == self.fades.capacity() {
            let mut fades = std::mem::take(&mut self.fades).into_vec();
            fades.retain(|fade| is_coming(fade.0));
            fades.sort_unstable();
            fades.dedup();
            self.fades = fades.into();
        }
        self.fades.push(Reverse(fade));
    }
}
