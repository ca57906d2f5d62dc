//! A cache of the network's answers, which a search's threads share without locks.
//!
//! Iterative deepening and df-pn both come back to most positions again and again. With the evaluation and the likeliest
//! moves at hand, such a visit does not touch the network, and so does not even update its accumulator.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::cast;

use super::Estimate;
use super::shortlist::Shortlist;
use crate::search::{Pages, zeroed_pages};
use crate::simd::prefetch;

/// The words of a cache line.
const LINE: usize = 8;

/// The first quarter holds estimates, each in one word with half of its key. The rest holds shortlists, each in one
/// line: seven words, and their XOR with the key. A line that two threads tore between them matches no key.
pub struct NetworkCache {
    memory: Pages,
}

impl NetworkCache {
    /// `bytes` must be a multiple of four cache lines.
    pub fn new(bytes: usize) -> io::Result<Self> {
        Ok(Self { memory: zeroed_pages(bytes)? })
    }

    pub fn clear(&mut self) {
        self.memory.fill(0);
    }

    #[inline(always)]
    fn words(&self) -> &[AtomicU64] {
        // SAFETY: the memory is aligned and writable, and any bytes are valid atomics. While `self` is shared,
        // the memory is only reached through these atomics.
        unsafe {
            std::slice::from_raw_parts(self.memory.as_ptr().cast(), self.memory.len() / size_of::<u64>())
        }
    }

    #[inline(always)]
    fn word(&self, key: u64) -> &AtomicU64 {
        let words = self.words();
        &words[index(key, words.len() / 4)]
    }

    #[inline(always)]
    fn line(&self, key: u64) -> &[AtomicU64; LINE] {
        let lines = self.words().as_chunks().0;
        &lines[lines.len() / 4 + index(key, lines.len() / 4 * 3)]
    }

    #[inline(always)]
    pub fn prefetch_estimate(&self, key: u64) {
        prefetch(self.word(key));
    }

    #[inline(always)]
    pub fn prefetch_shortlist(&self, key: u64) {
        prefetch(self.line(key));
    }

    #[inline(always)]
    pub fn estimate(&self, key: u64) -> Option<Estimate> {
        let word = self.word(key).load(Relaxed);
        let (score, uncertainty) = ((word >> 32) as i16, (word >> 48) as i16);
        (word as u32 == key as u32)
            .then_some(Estimate { score: score.into(), uncertainty: uncertainty.into() })
    }

    #[inline(always)]
    pub fn store_estimate(&self, key: u64, Estimate { score, uncertainty }: Estimate) {
        let word =
            u64::from(key as u32) | u64::from(score as u16) << 32 | u64::from(uncertainty as u16) << 48;
        self.word(key).store(word, Relaxed);
    }

    #[inline(always)]
    pub fn shortlist(&self, key: u64) -> Option<Shortlist> {
        let [check, line @ ..] = self.line(key);
        let mut words = [0; LINE - 1];
        let mut check = check.load(Relaxed);
        for (word, stored) in words.iter_mut().zip(line) {
            *word = stored.load(Relaxed);
            check ^= *word;
        }
        (check == key).then_some(Shortlist(cast(words)))
    }

    #[inline(always)]
    pub fn store_shortlist(&self, key: u64, shortlist: &Shortlist) {
        let [check, line @ ..] = self.line(key);
        let words: [u64; LINE - 1] = cast(shortlist.0);
        for (stored, word) in line.iter().zip(words) {
            stored.store(word, Relaxed);
        }
        check.store(words.into_iter().fold(key, |check, word| check ^ word), Relaxed);
    }
}

/// One of `count` places, by the high bits of `key`.
#[inline(always)]
fn index(key: u64, count: usize) -> usize {
    ((u128::from(key) * count as u128) >> 64) as usize
}
