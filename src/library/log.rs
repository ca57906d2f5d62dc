//! The append-only log of a library or a book: a header, and then each entry in a frame of its own.
//!
//! ```text
//! header   NAME        version:u16  kind:u8  0:u8  crc32:u32
//! frame    FF 47       length:u16   crc32:u32      entry
//! ```
//!
//! A frame is found without help from those before it, so damage costs only the entries that it touches.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::marker::PhantomData;
use std::sync::{Mutex, PoisonError};

use super::entry::GameLog;
use super::{Damage, Kind};
use crate::storage::envelope::{Envelope, Unopened, with_checksum, without_checksum};

pub const HEADER_BYTES: u64 = 16;
/// No UTF-8 text has the first of these, so a name cannot pass for a frame.
const MARKER: [u8; 2] = [0xff, b'G'];
pub const FRAME_HEAD_BYTES: usize = 8;
const MAX_FRAME_BYTES: usize = FRAME_HEAD_BYTES + u16::MAX as usize;
/// How much a scan reads at a time, and how much is read in the hope of a whole frame.
const WINDOW_BYTES: usize = 1 << 20;
const USUAL_FRAME_BYTES: usize = 256;

/// What a log's frames hold.
pub trait Format: Clone + 'static {
    /// The name is eight bytes long.
    const ENVELOPE: Envelope;

    type Entry<'a>;

    /// The entry in a frame, and the kind of game that it is for.
    fn parse(bytes: &[u8]) -> Option<(Kind, Self::Entry<'_>)>;

    fn header(kind: Kind, version: u16) -> Vec<u8> {
        with_checksum([Self::ENVELOPE.name.as_bytes(), &version.to_le_bytes(), &[kind.to_byte(), 0]].concat())
    }
}

/// Why a log does not open.
#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the log is cut short, or is some other file")]
    Foreign,
    #[error("the log is of version {0}")]
    Newer(u16),
}

pub fn frame_head(entry: &[u8]) -> [u8; FRAME_HEAD_BYTES] {
    let head = u64::from(u16::from_le_bytes(MARKER)) | (entry.len() as u64) << 16;
    (head | u64::from(crc32fast::hash(entry)) << 32).to_le_bytes()
}

/// The length of the frame that `bytes` claim to begin.
fn frame_length(bytes: &[u8]) -> Option<usize> {
    let length = bytes.strip_prefix(&MARKER)?.first_chunk()?;
    Some(FRAME_HEAD_BYTES + usize::from(u16::from_le_bytes(*length)))
}

enum Source {
    File(Mutex<File>),
    Memory(Cow<'static, [u8]>),
}

impl Source {
    /// Up to `most` bytes from `offset`.
    fn read(&self, offset: u64, most: usize) -> io::Result<Cow<'_, [u8]>> {
        match self {
            Source::File(file) => {
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                let mut bytes = Vec::new();
                bytes.try_reserve_exact(most)?;
                file.seek(SeekFrom::Start(offset))?;
                file.by_ref().take(most as u64).read_to_end(&mut bytes)?;
                Ok(bytes.into())
            }
            Source::Memory(bytes) => {
                let rest = bytes.get(offset.try_into().unwrap_or(usize::MAX)..).unwrap_or_default();
                Ok(rest[..most.min(rest.len())].into())
            }
        }
    }
}

pub struct Log<F = GameLog> {
    source: Source,
    pub kind: Kind,
    pub header_damaged: bool,
    format: PhantomData<fn() -> F>,
}

impl<F: Format> Log<F> {
    pub fn of_file(file: File) -> Result<Self, Unreadable> {
        Log::new(Source::File(file.into()))
    }

    pub fn of_bytes(bytes: &'static [u8]) -> Result<Self, Unreadable> {
        Log::new(Source::Memory(bytes.into()))
    }

    fn new(source: Source) -> Result<Self, Unreadable> {
        let head = source.read(0, HEADER_BYTES as usize)?;
        let fields =
            without_checksum(&head).and_then(|sound| sound.strip_prefix(F::ENVELOPE.name.as_bytes()));
        let (kind, header_damaged) = match fields {
            Some(&[low, high, kind, _]) => {
                let version = u16::from_le_bytes([low, high]);
                match F::ENVELOPE.check_binary(version.into()) {
                    Ok(()) => (Kind::from_byte(kind), false),
                    Err(Unopened::Newer(_)) => return Err(Unreadable::Newer(version)),
                    Err(_) => (None, false),
                }
            }
            // Every entry repeats the kind, so the header can be done without.
            _ => {
                let bytes = source.read(0, WINDOW_BYTES)?;
                let first = (0..bytes.len()).find_map(|offset| Frame::<F>::checked(0, &bytes[offset..]));
                (first.map(|frame| frame.kind), true)
            }
        };
        Ok(Log { source, kind: kind.ok_or(Unreadable::Foreign)?, header_damaged, format: PhantomData })
    }

    /// A copy of the log as it is now, which answers without asking the system.
    pub fn in_memory(&self) -> io::Result<Self> {
        let bytes = self.source.read(0, self.len()?.try_into().unwrap_or(usize::MAX))?.into_owned();
        Ok(Log { source: Source::Memory(bytes.into()), ..*self })
    }

    /// Whether its header, as that is now, is of version 1.
    pub fn is_version_1(&self) -> io::Result<bool> {
        Ok(*self.source.read(0, HEADER_BYTES as usize)? == F::header(self.kind, 1))
    }

    pub fn len(&self) -> io::Result<u64> {
        match &self.source {
            Source::File(file) => Ok(file.lock().unwrap_or_else(PoisonError::into_inner).metadata()?.len()),
            Source::Memory(bytes) => Ok(bytes.len() as u64),
        }
    }

    /// Gives `read` the frame at `offset`, if a sound one is there.
    pub fn frame_at<T>(
        &self,
        offset: u64,
        read: impl FnOnce(Frame<F>) -> Option<T>,
    ) -> io::Result<Option<T>> {
        let mut bytes = self.source.read(offset, USUAL_FRAME_BYTES)?;
        if let Some(length) = frame_length(&bytes).filter(|&length| length > bytes.len()) {
            bytes = self.source.read(offset, length)?;
        }
        Ok(self.frame(offset, &bytes).and_then(read))
    }

    fn frame<'a>(&self, offset: u64, bytes: &'a [u8]) -> Option<Frame<'a, F>> {
        Frame::checked(offset, bytes).filter(|frame| frame.kind == self.kind)
    }

    /// Reads from `offset` to where the log ends now.
    pub fn scan(&self, offset: u64) -> io::Result<Scanner<'_, F>> {
        Ok(Scanner { log: self, offset, end: self.len()?, window: Cow::default(), window_end: offset })
    }
}

/// A sound entry, and its place.
pub struct Frame<'a, F: Format = GameLog> {
    pub offset: u64,
    /// Its marker, length and checksum.
    pub head: u64,
    kind: Kind,
    pub entry: F::Entry<'a>,
}

impl<'a, F: Format> Frame<'a, F> {
    /// The frame at the front of `bytes`, if it is whole and sound.
    pub fn checked(offset: u64, bytes: &'a [u8]) -> Option<Self> {
        let (head, entry) = bytes.get(..frame_length(bytes)?)?.split_first_chunk()?;
        (*head == frame_head(entry)).then(|| Frame::trusted(offset, bytes))?
    }

    fn trusted(offset: u64, bytes: &'a [u8]) -> Option<Self> {
        let (head, entry) = bytes.get(..frame_length(bytes)?)?.split_first_chunk()?;
        let (kind, entry) = F::parse(entry)?;
        Some(Frame { offset, head: u64::from_le_bytes(*head), kind, entry })
    }
}

/// Where the frame at `offset` with this `head` ends.
pub fn frame_end(offset: u64, head: u64) -> u64 {
    offset.saturating_add(FRAME_HEAD_BYTES as u64 + (head >> 16 & 0xffff))
}

pub enum Piece<'a, F: Format = GameLog> {
    Sound(Frame<'a, F>),
    Damaged(Damage),
    /// What a writer that was cut off can leave at the very end: less than one frame.
    Torn(Damage),
}

#[derive(Clone)]
pub struct Scanner<'a, F = GameLog> {
    log: &'a Log<F>,
    offset: u64,
    end: u64,
    window: Cow<'a, [u8]>,
    window_end: u64,
}

impl<F: Format> Scanner<'_, F> {
    pub fn next(&mut self) -> io::Result<Option<Piece<'_, F>>> {
        let offset = self.offset;
        self.fill()?;
        let whole = frame_length(self.ahead(offset)).filter(|&length| length <= self.ahead(offset).len());
        if let Some(length) = whole.filter(|_| self.is_at_frame()) {
            self.offset += length as u64;
            return Ok(Frame::trusted(offset, self.ahead(offset)).map(Piece::Sound));
        }
        // A last frame whose checksum holds is whole, whatever has become of its marker or its length.
        let last =
            self.ahead(offset).split_first_chunk::<FRAME_HEAD_BYTES>().filter(|(_, entry)| !entry.is_empty());
        let is_whole = whole.is_some()
            || last.is_some_and(|(head, entry)| {
                entry.len() < MAX_FRAME_BYTES && head[4..] == frame_head(entry)[4..]
            });
        while self.offset < self.end && !self.is_at_frame() {
            self.offset += 1;
            self.fill()?;
        }
        let damage = Damage { offset, bytes: self.offset - offset };
        let torn = self.offset == self.end && !is_whole && damage.bytes < MAX_FRAME_BYTES as u64;
        Ok((damage.bytes > 0).then_some(if torn { Piece::Torn(damage) } else { Piece::Damaged(damage) }))
    }

    /// Gives `each` the sound frames, and skips the rest.
    pub fn for_each_frame<E: From<io::Error>>(
        mut self,
        mut each: impl FnMut(Frame<F>) -> Result<(), E>,
    ) -> Result<(), E> {
        while let Some(piece) = self.next()? {
            if let Piece::Sound(frame) = piece {
                each(frame)?;
            }
        }
        Ok(())
    }

    fn is_at_frame(&self) -> bool {
        self.log.frame(self.offset, self.ahead(self.offset)).is_some()
    }

    /// The window from `offset` on.
    fn ahead(&self, offset: u64) -> &[u8] {
        &self.window[self.window.len() - (self.window_end - offset) as usize..]
    }

    /// Makes the window hold any frame that begins at the offset.
    fn fill(&mut self) -> io::Result<()> {
        if self.window_end < self.end.min(self.offset + MAX_FRAME_BYTES as u64) {
            let wanted = (self.end - self.offset).min(WINDOW_BYTES as u64) as usize;
            self.window = self.log.source.read(self.offset, wanted)?;
            self.window_end = self.offset + self.window.len() as u64;
            // A writer may have dropped a torn tail since the scan began.
            if self.window.len() < wanted {
                self.end = self.window_end;
            }
        }
        Ok(())
    }
}
