//! One game, as the bytes of the log hold it.
//!
//! After a byte for the [`Kind`] and one for the outcome come six fields, each with a 16-bit length: the
//! first position (empty for the usual start), the moves, black, white, the event and the date. Version 2
//! may go on with the offset of the first frame of the game that it completes, or 0, and then a field for the round.
//! A log is of version 1 until it needs either, so that any release can read it for as long as possible.

use std::borrow::Cow;

use super::fold::{Code, mix};
use super::games::{Recordable, Rules, replay};
use super::log::{Format, Frame};
use super::{Fault, Kind};
use crate::formats::{Date, Transcript, wthor};
use crate::game::{Color, Outcome};
use crate::storage::envelope::Envelope;

pub const VERSION: u16 = 2;
pub const FIRST_VERSION: u16 = 1;
const MAX_TEXT_BYTES: usize = 4096;
/// The place of the round among an entry's texts.
pub const ROUND: usize = 4;

/// Outcomes by their stored number.
pub const OUTCOMES: [Option<Outcome>; 4] =
    [None, Some(Outcome::Win(Color::Black)), Some(Outcome::Win(Color::White)), Some(Outcome::Draw)];

/// The format of `games.log`.
#[derive(Clone)]
pub struct GameLog;

impl Format for GameLog {
    const ENVELOPE: Envelope = Envelope { name: "DAWNGAME", version: VERSION as u32 };

    type Entry<'a> = Entry<'a>;

    fn parse(bytes: &[u8]) -> Option<(Kind, Entry<'_>)> {
        Entry::parse(bytes).map(|entry| (entry.kind, entry))
    }
}

impl Frame<'_> {
    /// The offset of its game's first frame.
    pub fn origin(&self) -> u64 {
        self.entry.origin(self.offset)
    }
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub kind: Kind,
    /// A place in [`OUTCOMES`].
    pub outcome: usize,
    start: &'a [u8],
    moves: &'a [u8],
    /// Black, white, the event, the date and the round.
    pub texts: [&'a [u8]; 5],
    /// The origin of the stored game whose place it takes.
    pub completes: Option<u64>,
}

/// The bytes of a move: one if the board's cells and a pass can be counted in one.
fn move_width(kind: Kind) -> usize {
    if kind.size() < 16 { 1 } else { 2 }
}

/// The entry for `game`, unless it is refused.
pub fn encode<G: Recordable>(game: &Transcript<G>) -> Result<Vec<u8>, Fault> {
    let start = game.record.start();
    let moves = game.record.moves();
    let [black, white, event] = game.names_or_numbers();
    let texts =
        [black.as_deref(), white.as_deref(), event.as_deref(), game.date.as_deref(), game.round.as_deref()];
    let texts = texts.map(|text| text.unwrap_or("").as_bytes());
    if moves.is_empty() {
        return Err(Fault::NoMoves);
    }
    if texts.iter().any(|text| text.len() > MAX_TEXT_BYTES) {
        return Err(Fault::Refused("a name, event, round or date is longer than the limit of 4096 bytes"));
    }
    let kind = start.kind();
    let size = u16::from(kind.size());
    let cell = |(column, row)| u16::from(row) * size + u16::from(column);
    let cells = moves.iter().map(|&mv| G::code(mv).cell().map_or(size * size, cell));
    let moves: Vec<u8> = match move_width(kind) {
        1 => cells.map(|cell| cell as u8).collect(),
        _ => cells.flat_map(u16::to_le_bytes).collect(),
    };
    let outcome = game.record.position().outcome().or(game.outcome);
    let outcome = OUTCOMES.iter().position(|&known| known == outcome).unwrap_or(0);
    let start = if start.is_usual_start() { String::new() } else { start.to_string() };
    Ok(Entry { kind, outcome, start: start.as_bytes(), moves: &moves, texts, completes: None }.to_bytes())
}

/// The key that games with the same moves share, in any orientation, given the key of their whole `line`.
pub fn moves_key(line: u64) -> u64 {
    mix(line, Code::END.0.into())
}

fn take_field<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (&length, after) = bytes.split_first_chunk()?;
    let field;
    (field, *bytes) = after.split_at_checked(u16::from_le_bytes(length).into())?;
    Some(field)
}

fn push_field(bytes: &mut Vec<u8>, field: &[u8]) {
    bytes.extend((field.len() as u16).to_le_bytes());
    bytes.extend(field);
}

impl<'a> Entry<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Entry<'a>> {
        let (&[kind, outcome], mut rest) = bytes.split_first_chunk()?;
        let mut field = || take_field(&mut rest);
        let mut entry = Entry {
            kind: Kind::from_byte(kind)?,
            outcome: Some(outcome.into()).filter(|&outcome| outcome < OUTCOMES.len())?,
            start: field()?,
            moves: field()?,
            texts: [field()?, field()?, field()?, field()?, b""],
            completes: None,
        };
        if let Some((&offset, mut rest)) = rest.split_first_chunk() {
            entry.completes = Some(u64::from_le_bytes(offset)).filter(|&offset| offset != 0);
            entry.texts[ROUND] = take_field(&mut rest).unwrap_or_default();
        }
        Some(entry)
    }

    pub fn needs_version_2(&self) -> bool {
        self.completes.is_some() || !self.texts[ROUND].is_empty()
    }

    pub fn to_bytes(self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(256);
        bytes.extend([self.kind.to_byte(), self.outcome as u8]);
        for field in [self.start, self.moves].iter().chain(&self.texts[..ROUND]) {
            push_field(&mut bytes, field);
        }
        if self.needs_version_2() {
            bytes.extend(self.completes.unwrap_or(0).to_le_bytes());
            push_field(&mut bytes, self.texts[ROUND]);
        }
        bytes
    }

    /// The offset of its game's first frame, if this entry is in the frame at `offset`.
    pub fn origin(&self, offset: u64) -> u64 {
        self.completes.unwrap_or(offset)
    }

    /// A checksum of its moves as they are stored, which a completion keeps.
    pub fn moves_checksum(&self) -> u32 {
        crc32fast::hash(self.moves)
    }

    pub fn player(&self, side: Color) -> Cow<'a, str> {
        String::from_utf8_lossy(self.texts[side as usize])
    }

    pub fn event(&self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.texts[2])
    }

    pub fn date(&self) -> Date {
        if self.texts[3].is_empty() {
            Date::default()
        } else {
            Date::parse(&String::from_utf8_lossy(self.texts[3]))
        }
    }

    /// A number of 21 bits that is higher for a later day. What is not known of a date counts as the earliest.
    pub fn day(&self) -> u32 {
        let numbers = self.date().numbers;
        let part = |index: usize| numbers.get(index).copied().unwrap_or(0);
        part(0).min(4095) << 9 | part(1).min(15) << 5 | part(2).min(31)
    }

    pub fn plies(&self) -> usize {
        self.moves.len() / move_width(self.kind)
    }

    pub fn moves(&self) -> impl Iterator<Item = Code> + 'a {
        let size = u32::from(self.kind.size());
        let width = move_width(self.kind);
        // Multiplying by this and shifting divides any cell by the size.
        let reciprocal = (1 << 16) / size + 1;
        self.moves.chunks_exact(width).map(move |bytes| {
            let cell = u32::from(bytes[0]) | bytes.get(1).map_or(0, |&high| u32::from(high) << 8);
            let row = (cell * reciprocal) >> 16;
            if row < size { Code::of_cell(((cell - row * size) as u8, row as u8)) } else { Code::PASS }
        })
    }

    pub fn start<G: Rules>(&self) -> Option<G> {
        let usual = G::usual_start(self.kind)?;
        if self.start.is_empty() { Some(usual) } else { usual.parse_like(str::from_utf8(self.start).ok()?) }
    }

    /// `None` if the moves are not legal.
    pub fn transcript<G: Rules>(&self) -> Option<Transcript<G>> {
        let mut game = Transcript::new(replay(self.start()?, self.moves())?);
        [game.black, game.white, game.event, game.date, game.round] =
            self.texts.map(|text| (!text.is_empty()).then(|| String::from_utf8_lossy(text).into()));
        let names = [&mut game.black, &mut game.white, &mut game.event];
        for (name, number) in names.into_iter().zip(&mut game.wthor_numbers) {
            *number = name.as_deref().and_then(wthor::number_in);
            name.take_if(|_| number.is_some());
        }
        game.outcome = OUTCOMES[self.outcome];
        Some(game)
    }
}
