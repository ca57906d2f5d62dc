//! One game, as the bytes of the log hold it.
//!
//! After a byte for the [`Kind`] and one for the outcome come six fields, each with a 16-bit length: the
//! first position (empty for the usual start), the moves, black, white, the event and the date.

use super::fold::{Code, mix};
use super::games::{Recordable, Rules, replay};
use super::{Fault, Kind};
use crate::formats::Transcript;
use crate::game::{Color, Outcome};

const MAX_TEXT_BYTES: usize = 4096;

/// Outcomes by their stored number.
pub const OUTCOMES: [Option<Outcome>; 4] =
    [None, Some(Outcome::Win(Color::Black)), Some(Outcome::Win(Color::White)), Some(Outcome::Draw)];

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub kind: Kind,
    /// A place in [`OUTCOMES`].
    pub outcome: usize,
    start: &'a [u8],
    moves: &'a [u8],
    /// Black, white, the event and the date.
    texts: [&'a [u8]; 4],
}

/// The bytes of a move: one if the board's cells and a pass can be counted in one.
fn move_width(kind: Kind) -> usize {
    if kind.size() < 16 { 1 } else { 2 }
}

/// Adds `game` to the end of `bytes`, unless it is refused.
pub fn encode<G: Recordable>(game: &Transcript<G>, bytes: &mut Vec<u8>) -> Result<(), Fault> {
    let (start, moves) = (game.record.start(), game.record.moves());
    let texts = [&game.black, &game.white, &game.event, &game.date].map(|text| text.as_deref().unwrap_or(""));
    if moves.is_empty() {
        return Err(Fault::NoMoves);
    }
    if texts.iter().any(|text| text.len() > MAX_TEXT_BYTES) {
        return Err(Fault::Refused("a name, event or date is longer than the limit of 4096 bytes"));
    }
    let (kind, outcome) = (start.kind(), game.record.position().outcome().or(game.outcome));
    bytes.extend([kind.to_byte(), OUTCOMES.iter().position(|&known| known == outcome).unwrap_or(0) as u8]);
    let (size, width) = (u16::from(kind.size()), move_width(kind));
    let cell = |(column, row)| u16::from(row) * size + u16::from(column);
    let cells = moves.iter().map(|&mv| G::code(mv).cell().map_or(size * size, cell));

    push_text(bytes, &if start.is_usual_start() { String::new() } else { start.to_string() });
    bytes.extend(((moves.len() * width) as u16).to_le_bytes());
    match width {
        1 => bytes.extend(cells.map(|cell| cell as u8)),
        _ => bytes.extend(cells.flat_map(u16::to_le_bytes)),
    }
    texts.iter().for_each(|text| push_text(bytes, text));
    Ok(())
}

fn push_text(bytes: &mut Vec<u8>, text: &str) {
    bytes.extend((text.len() as u16).to_le_bytes());
    bytes.extend(text.as_bytes());
}

impl<'a> Entry<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Entry<'a>> {
        let (&[kind, outcome], mut rest) = bytes.split_first_chunk()?;
        let mut field = || {
            let (&length, after) = rest.split_first_chunk()?;
            let field;
            (field, rest) = after.split_at_checked(u16::from_le_bytes(length).into())?;
            Some(field)
        };
        Some(Entry {
            kind: Kind::from_byte(kind)?,
            outcome: Some(outcome.into()).filter(|&outcome| outcome < OUTCOMES.len())?,
            start: field()?,
            moves: field()?,
            texts: [field()?, field()?, field()?, field()?],
        })
    }

    pub fn plies(&self) -> usize {
        self.moves.len() / move_width(self.kind)
    }

    pub fn moves(&self) -> impl Iterator<Item = Code> + 'a {
        let (size, width) = (u32::from(self.kind.size()), move_width(self.kind));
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

    /// The key that its duplicates share, given the key of its whole `line`.
    pub fn identity(&self, line: u64) -> u64 {
        let word = |chunk: &[u8]| chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let absorb = |key, text: &&[u8]| text.chunks(8).map(word).fold(mix(key, text.len() as u64), mix);
        self.texts[..3].iter().fold(mix(line, Code::END.0.into()), absorb)
    }

    /// `None` if the moves are not legal.
    pub fn transcript<G: Rules>(&self) -> Option<Transcript<G>> {
        let mut game = Transcript::new(replay(self.start()?, self.moves())?);
        [game.black, game.white, game.event, game.date] =
            self.texts.map(|text| (!text.is_empty()).then(|| String::from_utf8_lossy(text).into()));
        game.outcome = OUTCOMES[self.outcome];
        Some(game)
    }
}
