//! What a library needs to know about each game.

pub(crate) mod gomoku;
mod othello;

use std::fmt;

use super::fold::{Code, Fold};
use crate::formats::Transcript;
use crate::game::{Game, Moves, Record, Symmetry};
use crate::gomoku::Rule;

/// The one game, rule and size that a library holds.
///
/// ```
/// use dawnstone::library::Kind;
///
/// assert_eq!(Kind::of("starter-gomoku")?.to_string(), "freestyle Gomoku on 15x15");
/// # Ok::<(), dawnstone::library::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Othello.
    Othello,
    /// Gomoku under this rule, on a board this wide.
    Gomoku(Rule, u8),
}

impl Kind {
    /// `othello` or `gomoku`.
    pub fn game(self) -> &'static str {
        if self == Kind::Othello { "othello" } else { "gomoku" }
    }

    /// Gomoku's rule.
    pub fn rule(self) -> Option<Rule> {
        if let Kind::Gomoku(rule, _) = self { Some(rule) } else { None }
    }

    /// The board's width.
    pub fn size(self) -> u8 {
        match self {
            Kind::Othello => 8,
            Kind::Gomoku(_, size) => size,
        }
    }

    /// The size in the low five bits, and above them 0 for Othello or the rule from 1.
    pub(crate) fn to_byte(self) -> u8 {
        let game = match self {
            Kind::Othello => 0,
            Kind::Gomoku(Rule::Freestyle, _) => 1,
            Kind::Gomoku(Rule::Standard, _) => 2,
            Kind::Gomoku(Rule::Renju, _) => 3,
        };
        game << 5 | self.size()
    }

    pub(crate) fn from_byte(byte: u8) -> Option<Kind> {
        let sizes = crate::gomoku::Position::MIN_SIZE..=crate::gomoku::Position::MAX_SIZE;
        let gomoku = Rule::ALL.map(|rule| Kind::Gomoku(rule, byte & 31));
        let mut kinds = gomoku.into_iter().chain([Kind::Othello]).filter(|kind| sizes.contains(&kind.size()));
        kinds.find(|kind| kind.to_byte() == byte)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Kind::Othello => f.write_str("Othello"),
            Kind::Gomoku(rule, size) => write!(f, "{rule} Gomoku on {size}x{size}"),
        }
    }
}

/// A game that a library can hold: [`othello::Position`](crate::othello::Position) or
/// [`gomoku::Position`](crate::gomoku::Position).
#[expect(private_bounds, reason = "how a game is stored is not public API")]
pub trait Recordable: Game + PartialEq + Rules {
    /// Its game, rule and size.
    fn kind(&self) -> Kind;
}

/// The part of [`Recordable`] that other crates can neither call nor implement.
pub(crate) trait Rules: Game + PartialEq {
    /// The usual start of `kind`, if that is this game.
    fn usual_start(kind: Kind) -> Option<Self>;

    fn is_usual_start(&self) -> bool;

    /// The move that players write for `mv`, where symmetry makes several moves the same and custom prefers one.
    fn customary(&self, mv: Self::Move) -> Self::Move {
        mv
    }

    /// The position that `text` shows, under this one's rule.
    fn parse_like(&self, text: &str) -> Option<Self>;

    fn code(mv: Self::Move) -> Code;

    fn decode(code: Code) -> Option<Self::Move>;

    fn turned(&self, symmetry: Symmetry) -> Option<Self>;

    /// Whether `other` has the same stones and side to move.
    fn has_stones_of(&self, other: &Self) -> bool {
        self == other
    }

    fn fold(&self) -> Fold;

    /// Gives `each` the fold of this position, and of the one after each of `moves`. It trusts the moves,
    /// but may end at one that is illegal.
    fn fold_along(&self, moves: &[Code], each: impl FnMut(Fold));

    /// A test of whether a move can be played here.
    fn playable(&self) -> impl Fn(Self::Move) -> bool;

    /// The legal moves, without those that plainly lose on the next turn while another does not.
    fn viable_moves(&self) -> Moves<Self::Move> {
        self.moves()
    }
}

/// A hash of the stones and the side to move that is the same in all eight orientations.
///
/// ```
/// use dawnstone::library::canonical_key;
/// use dawnstone::othello::Position;
///
/// assert_eq!(canonical_key(&"f5d6".parse::<Position>()?), canonical_key(&"e6f4".parse::<Position>()?));
/// # Ok::<(), dawnstone::othello::ParseError>(())
/// ```
#[inline]
pub fn canonical_key(position: &impl Recordable) -> u64 {
    position.fold().key
}

/// The distinct images of a game, itself first.
///
/// Othello's usual start has only four symmetries. The other four images would begin with the colours of its
/// discs exchanged, so they are left out.
///
/// ```
/// use dawnstone::formats::Transcript;
/// use dawnstone::library::images;
/// use dawnstone::othello::Position;
///
/// let images = images(&Transcript::<Position>::new("f5d6".parse()?));
/// let moves: Vec<_> = images.iter().map(|game| game.record.to_string()).collect();
/// assert_eq!(moves, ["f5d6", "c4e3", "e6f4", "d3c5"]);
/// # Ok::<(), dawnstone::othello::ParseError>(())
/// ```
pub fn images<G: Recordable>(game: &Transcript<G>) -> Vec<Transcript<G>> {
    let mut records: Vec<Record<G>> = Vec::new();
    for record in orientations(&game.record) {
        let is_new = |other: &Record<G>| other.moves() != record.moves() || other.start() != record.start();
        if record.start().is_usual_start() == game.record.start().is_usual_start()
            && records.iter().all(is_new)
        {
            records.push(record);
        }
    }
    records.into_iter().map(|record| Transcript { record, ..game.clone() }).collect()
}

/// The game in each of the eight orientations.
pub(super) fn orientations<G: Recordable>(record: &Record<G>) -> impl Iterator<Item = Record<G>> {
    let size = record.start().kind().size();
    Symmetry::ALL.into_iter().zip(0..).filter_map(move |(symmetry, number)| {
        replay(
            record.start().turned(symmetry)?,
            record.moves().iter().map(|&mv| G::code(mv).turned(number, size)),
        )
    })
}

/// `None` if a move is illegal.
pub(super) fn replay<G: Rules>(start: G, moves: impl Iterator<Item = Code>) -> Option<Record<G>> {
    let mut record = Record::new(start);
    for code in moves {
        record.try_play(G::decode(code)?).ok()?;
    }
    Some(record)
}
