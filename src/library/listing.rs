//! Every game of a log, each once and as it now stands.

use std::collections::HashMap;
use std::io;

use super::games::Recordable;
use super::log::{Frame, HEADER_BYTES, Log, Piece, Scanner, frame_end};
use super::{Damage, Fault};
use crate::formats::Transcript;

/// The game in a frame. One whose checksum holds but whose moves are illegal is damage too.
pub fn decode<G: Recordable>(frame: &Frame) -> Result<Transcript<G>, Damage> {
    let damage = Damage { offset: frame.offset, bytes: frame_end(frame.offset, frame.head) - frame.offset };
    frame.entry.transcript().ok_or(damage)
}

/// What the frames of one game share. The origin is not enough where damage has moved frames.
fn identity(frame: &Frame) -> (u64, u32) {
    (frame.origin(), frame.entry.moves_checksum())
}

/// A game that has been completed comes in the place of its first frame.
pub struct Games<'a, D> {
    log: &'a Log,
    /// `None` once reading has failed.
    scanner: Option<Scanner<'a>>,
    /// The offset of each completed game's last frame, until that game has been given.
    completions: HashMap<(u64, u32), Option<u64>>,
    decode: D,
}

impl<'a, T, D: Fn(&Frame) -> Result<T, Damage>> Games<'a, D> {
    pub fn new(log: &'a Log, decode: D) -> io::Result<Self> {
        // A writer changes the header before it adds a completion, so the end is fixed before the header is read.
        let scanner = log.scan(HEADER_BYTES)?;
        let mut completions = HashMap::new();
        if !log.is_version_1()? {
            scanner.clone().for_each_frame(|frame| {
                if frame.entry.completes.is_some() {
                    completions.insert(identity(&frame), Some(frame.offset));
                }
                io::Result::Ok(())
            })?;
        }
        Ok(Games { log, scanner: Some(scanner), completions, decode })
    }

    fn read_next(&mut self) -> Result<Option<T>, Fault> {
        let decode = &self.decode;
        let Some(scanner) = &mut self.scanner else { return Ok(None) };
        loop {
            let frame = match scanner.next()? {
                Some(Piece::Sound(frame)) => frame,
                Some(Piece::Damaged(damage)) => return Err(damage.into()),
                Some(Piece::Torn(_)) | None => return Ok(None),
            };
            let Some(last) = self.completions.get_mut(&identity(&frame)) else {
                return Ok(Some(decode(&frame)?));
            };
            if let Some(offset) = last.take() {
                let completed = self.log.frame_at(offset, |last| Some(decode(&last)))?;
                return Ok(Some(completed.unwrap_or_else(|| decode(&frame))?));
            }
        }
    }
}

impl<T, D: Fn(&Frame) -> Result<T, Damage>> Iterator for Games<'_, D> {
    type Item = Result<T, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        let game = self.read_next();
        self.scanner.take_if(|_| matches!(game, Err(Fault::Io(_))));
        game.transpose()
    }
}
