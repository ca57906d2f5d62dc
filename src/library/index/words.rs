//! Memory that one process writes while others read it, in sealed groups of words.
//!
//! The last 32 bits of a group are a hash of the rest and of its place. A reader copies the group and checks
//! this seal, which shows both a write that is half done and damage on the disk.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};
use std::time::Duration;

use memmap2::{MmapMut, MmapOptions, MmapRaw};

use super::Trouble;
use crate::library::fold::mix;
use crate::simd::prefetch;

/// A writer that is interrupted in the middle of a group gets this many pauses to finish it.
const RETRIES: usize = 200;
const PAUSE: Duration = Duration::from_micros(200);

/// Where Linux caches a file in huge pages, a store into the mapping sends a whole page of 2 MB to the disk, and a write
/// to the file only a block. So the first changes after a flush, one for this many words of the file, are writes.
const WORDS_A_WRITE: usize = 1 << 15;

const FACTORS: [u64; 8] = {
    let mut factors = [0; 8];
    let mut i = 0;
    while i < 8 {
        factors[i] = mix(i as u64, 0) | 1;
        i += 1;
    }
    factors
};

pub const LOW: u64 = u32::MAX as u64;

/// `group`, with the seal for its place.
#[inline(always)]
fn sealed<const N: usize>(place: usize, mut group: [u64; N]) -> [u64; N] {
    group[N - 1] &= LOW;
    let start = (place as u64 + 1).wrapping_mul(mix(0, 1));
    let sum = (0..N).fold(start, |sum, i| sum.wrapping_add(group[i].wrapping_mul(FACTORS[i])));
    group[N - 1] |= sum & !LOW;
    group
}

pub struct Words {
    memory: MmapRaw,
    access: Access,
}

enum Access {
    Private,
    ReadFile,
    /// With the number of writes since the last flush.
    WriteFile(File, usize),
}

impl Words {
    /// Zeros that belong to this process alone.
    pub fn private(count: usize) -> io::Result<Words> {
        Ok(Words::new(MmapMut::map_anon(count.saturating_mul(8))?.into(), Access::Private))
    }

    /// The words of a file, which must not shrink while they are in use.
    pub fn of_file(file: &File, writable: bool) -> io::Result<Words> {
        let options = MmapOptions::new();
        Ok(match writable {
            true => Words::new(options.map_raw(file)?, Access::WriteFile(file.try_clone()?, 0)),
            false if usize::BITS < u64::BITS => return Err(io::Error::other("this needs a 64-bit system")),
            false => Words::new(options.map_raw_read_only(file)?, Access::ReadFile),
        })
    }

    fn new(memory: MmapRaw, access: Access) -> Words {
        // Lookups land anywhere, so reading ahead is wasted. These are only hints.
        #[cfg(unix)]
        let _ = memory.advise(memmap2::Advice::Random);
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Words { memory, access }
    }

    #[inline(always)]
    fn all(&self) -> &[AtomicU64] {
        // SAFETY: the mapping is page-aligned, lives as long as `self`, and any bytes are valid atomics,
        // which another process may change. A read-only mapping sees only relaxed loads, which it allows
        // for atomics as wide as a pointer. `Words` makes none where pointers are narrower.
        unsafe { std::slice::from_raw_parts(self.memory.as_ptr().cast(), self.memory.len() / 8) }
    }

    pub fn is_private(&self) -> bool {
        matches!(self.access, Access::Private)
    }

    pub fn len(&self) -> usize {
        self.all().len()
    }

    #[inline(always)]
    pub fn prefetch(&self, place: usize) {
        self.all().get(place).map(prefetch);
    }

    /// Words that have no seal, or whose seal is not checked.
    #[inline(always)]
    pub fn load<const N: usize>(&self, place: usize) -> Result<[u64; N], Trouble> {
        let atomics: &[AtomicU64; N] =
            self.all().get(place..).and_then(<[_]>::first_chunk).ok_or(Trouble::Damaged)?;
        let words = std::array::from_fn(|i| u64::from_le(atomics[i].load(Relaxed)));
        // Whatever these words point to was written before them.
        fence(Acquire);
        Ok(words)
    }

    #[inline(always)]
    pub fn store<const N: usize>(&mut self, place: usize, words: [u64; N]) {
        assert!(!matches!(self.access, Access::ReadFile), "only a writer changes the index");
        assert!(place + N <= self.len(), "the words are within the index");
        fence(Release);
        let most_writes = self.len() / WORDS_A_WRITE;
        if let Access::WriteFile(file, writes) = &mut self.access
            && *writes < most_writes
        {
            *writes += 1;
            if write_at(file, place, words.map(u64::to_le_bytes).as_flattened()) {
                return;
            }
        }
        self.all()[place..place + N]
            .iter()
            .zip(words)
            .for_each(|(atomic, word)| atomic.store(word.to_le(), Relaxed));
    }

    #[inline(always)]
    pub fn read<const N: usize>(&self, place: usize) -> Result<[u64; N], Trouble> {
        let mut retries = 0;
        loop {
            let group = self.load(place)?;
            if sealed(place, group)[N - 1] == group[N - 1] {
                return Ok(group);
            }
            pause(&mut retries)?;
        }
    }

    /// The high half of the last word is the seal's.
    #[inline(always)]
    pub fn write<const N: usize>(&mut self, place: usize, group: [u64; N]) {
        self.store(place, sealed(place, group));
    }

    /// Waits until every change is on the disk.
    pub fn flush(&mut self) -> io::Result<()> {
        self.memory.flush()?;
        if let Access::WriteFile(file, writes) = &mut self.access {
            *writes = 0;
            // On macOS that has only reached the drive's cache, which writes in any order.
            if cfg!(target_vendor = "apple") {
                file.sync_data()?;
            }
        }
        Ok(())
    }

    /// Writes out the first `count` words, which must be private.
    pub fn save(&mut self, count: usize, mut file: &File) -> io::Result<()> {
        assert!(self.is_private(), "another process could be changing these words");
        let words = &self.all()[..count];
        // SAFETY: these are the same bytes, and nothing else can change private words during this borrow.
        file.write_all(unsafe { std::slice::from_raw_parts(words.as_ptr().cast(), size_of_val(words)) })
    }
}

/// Whether `bytes` were written at this word. Only Linux is asked, whose mappings show a write at once.
#[cold]
fn write_at(mut file: &File, place: usize, bytes: &[u8]) -> bool {
    let mut write = || file.seek(SeekFrom::Start(8 * place as u64)).and_then(|_| file.write_all(bytes));
    cfg!(target_os = "linux") && write().is_ok()
}

#[cold]
fn pause(retries: &mut usize) -> Result<(), Trouble> {
    *retries += 1;
    std::thread::sleep(PAUSE);
    if *retries < RETRIES { Ok(()) } else { Err(Trouble::Damaged) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg_attr(target_family = "wasm", ignore = "there are no files")]
    fn a_reader_sees_changes_made_through_the_file_and_the_mapping() {
        let file = tempfile::tempfile().unwrap();
        file.set_len(8 * 3 * WORDS_A_WRITE as u64).unwrap();
        let [mut writer, reader] = [true, false].map(|writable| Words::of_file(&file, writable).unwrap());
        for round in 0..2 {
            for place in (0..6).map(|group| 1000 * group) {
                writer.write(place, [u64::MAX - place as u64, round]);
                let [first, last] = reader.read(place).ok().unwrap();
                assert_eq!([first, last & LOW], [u64::MAX - place as u64, round]);
            }
            writer.flush().unwrap();
        }
    }
}
