//! The names of openings. A name belongs to a position, in any orientation and by any order of moves.

use super::games::Bookable;
use crate::game::Record;

/// The names that players use, with the moves that Robert Gatliff's list of openings gives them.
pub(super) const OTHELLO_OPENINGS: &[(&str, &str)] = &[
    ("Perpendicular", "f5 d6"),
    ("Diagonal", "f5 f6"),
    ("Parallel", "f5 f4"),
    ("Tiger", "f5 d6 c3 d3 c4"),
    ("Stephenson", "f5 d6 c3 d3 c4 f4 f6"),
    ("No-Kung", "f5 d6 c3 d3 c4 f4 f6 g5"),
    ("Comp'Oth", "f5 d6 c3 d3 c4 f4 f6 f3"),
    ("Lightning Bolt", "f5 d6 c3 d3 c4 f4 f6 f3 e3"),
    ("Kung", "f5 d6 c3 d3 c4 f4 f6 b4"),
    ("Leader's Tiger", "f5 d6 c3 d3 c4 f4 e6"),
    ("Brightwell", "f5 d6 c3 d3 c4 f4 e3"),
    ("Ishii", "f5 d6 c3 d3 c4 f4 c5 b4 b5 c6 f3 e6 e3"),
    ("Rose-Bill", "f5 d6 c3 d3 c4 f4 c5 b3 c2"),
    ("Tamenori", "f5 d6 c3 d3 c4 f4 c5 b3 c2 e6"),
    ("Central Rose-Bill", "f5 d6 c3 d3 c4 f4 c5 b3 c2 b4"),
    ("Aubrey", "f5 d6 c3 d3 c4 b3"),
    ("Bent Ganglion", "f5 d6 c3 g5"),
    ("Ganglion", "f5 d6 c4 g5"),
    ("Swallow", "f5 d6 c4 g5 c6"),
    ("Italian", "f5 d6 c4 d3 e6"),
    ("Cat", "f5 d6 c4 d3 c5"),
    ("Sakaguchi", "f5 d6 c4 d3 c5 f4 e3 f3 c2 c6"),
    ("Berner", "f5 d6 c4 d3 c5 f4 e3 f3 c2 b4 b3"),
    ("Horse", "f5 d6 c5 f4 d3"),
    ("Mimura", "f5 d6 c5 f4 e3 d3"),
    ("Shaman", "f5 d6 c5 f4 e3 c6 f3"),
    ("Inoue", "f5 d6 c5 f4 e3 c6 e6"),
    ("Iago", "f5 d6 c5 f4 e3 c6 e6 f6"),
    ("Bhagat", "f5 d6 c5 f4 e3 c6 d7"),
    ("Ralle", "f5 d6 c5 f4 e3 c6 d3 f3"),
    ("Rose", "f5 d6 c5 f4 e3 c6 d3 f6 e6 d7"),
    ("Flat", "f5 d6 c5 f4 e3 c6 d3 f6 e6 d7 g4"),
    ("Rotating Flat", "f5 d6 c5 f4 e3 c6 d3 f6 e6 d7 g4 c4"),
    ("Rose-Birth", "f5 d6 c5 f4 e3 c6 d3 f6 e6 d7 g3 c4"),
    ("Greenberg", "f5 d6 c5 f4 e3 c6 d3 f6 e6 d7 e7"),
    ("Cow", "f5 f6 e6 f4 e3"),
    ("Chimney", "f5 f6 e6 f4 e3 d6"),
    ("Bat", "f5 f6 e6 f4 e3 c5 g5"),
    ("Rose-v-Toth", "f5 f6 e6 f4 e3 c5 c4"),
    ("Tanida", "f5 f6 e6 f4 e3 c5 c4 e7"),
    ("Aircraft", "f5 f6 e6 f4 e3 c5 c4 e7 g4"),
    ("Sailboat", "f5 f6 e6 f4 e3 c5 c4 e7 b5 e2"),
    ("Maruoka", "f5 f6 e6 f4 e3 c5 c4 d3 f3 e2"),
    ("Landau", "f5 f6 e6 f4 e3 c5 c4 d3 c3"),
    ("Buffalo", "f5 f6 e6 f4 c3"),
    ("Maruoka Buffalo", "f5 f6 e6 f4 c3 d7 f3"),
    ("Hokuriku Buffalo", "f5 f6 e6 f4 c3 c4"),
    ("Heath", "f5 f6 e6 f4 g5"),
    ("Heath-Bat", "f5 f6 e6 f4 g5 e7 e3"),
    ("Heath-Chimney", "f5 f6 e6 f4 g5 d6"),
    ("Snake", "f5 f6 e6 f4 g6"),
    ("Raccoon Dog", "f5 f6 e6 f4 g4"),
    ("Rocket", "f5 f6 e6 f4 g3"),
    ("Wing", "f5 f6 d3 f4"),
    ("Semi-Wing", "f5 f6 c4 f4"),
];

/// The 13 direct openings, and then the 13 indirect ones.
pub(super) const RENJU_OPENINGS: &[(&str, &str)] = &[
    ("Kansei", "h8 h9 h10"),
    ("Keigetsu", "h8 h9 i10"),
    ("Sosei", "h8 h9 j10"),
    ("Kagetsu", "h8 h9 i9"),
    ("Zangetsu", "h8 h9 j9"),
    ("Ugetsu", "h8 h9 i8"),
    ("Kinsei", "h8 h9 j8"),
    ("Shogetsu", "h8 h9 h7"),
    ("Kyugetsu", "h8 h9 i7"),
    ("Shingetsu", "h8 h9 j7"),
    ("Zuisei", "h8 h9 h6"),
    ("Sangetsu", "h8 h9 i6"),
    ("Yusei", "h8 h9 j6"),
    ("Chosei", "h8 i9 j10"),
    ("Kyogetsu", "h8 i9 j9"),
    ("Kosei", "h8 i9 j8"),
    ("Suigetsu", "h8 i9 j7"),
    ("Ryusei", "h8 i9 j6"),
    ("Ungetsu", "h8 i9 i8"),
    ("Hogetsu", "h8 i9 i7"),
    ("Rangetsu", "h8 i9 i6"),
    ("Gingetsu", "h8 i9 h7"),
    ("Myojo", "h8 i9 h6"),
    ("Shagetsu", "h8 i9 g7"),
    ("Meigetsu", "h8 i9 g6"),
    ("Suisei", "h8 i9 f6"),
];

/// No named opening has more moves.
const MAX_PLIES: usize = 13;

fn replay<G: Bookable>(position: &G, moves: &str) -> Option<Record<G>> {
    let mut record = Record::new(G::usual_start(position.kind())?);
    for name in moves.split(' ') {
        record.try_play(position.named_move(name)?).ok()?;
    }
    Some(record)
}

/// The named openings of the game, rule and size of `start`, each with its moves. Gomoku has Renju's 26 under any
/// rule, on a board that has a centre point.
pub fn openings<G: Bookable>(start: &G) -> impl Iterator<Item = (&'static str, Record<G>)> {
    G::OPENINGS.iter().filter_map(|&(name, moves)| Some((name, replay(start, moves)?)))
}

/// The name of the last named position that a game has reached.
///
/// ```
/// use dawnstone::book::opening_name;
/// use dawnstone::game::Record;
/// use dawnstone::othello::Position;
///
/// let game: Record<Position> = "d3c5f6f5e6e3".parse()?;
/// assert_eq!(opening_name(&game), Some("Tiger"));
/// # Ok::<(), dawnstone::othello::ParseError>(())
/// ```
pub fn opening_name<G: Bookable>(record: &Record<G>) -> Option<&'static str> {
    let mut keys: Vec<_> = record.steps().take(MAX_PLIES + 1).map(|(before, _)| before.fold().key).collect();
    keys.push(record.position().fold().key);
    let reached = openings(record.start()).filter_map(|(name, opening)| {
        let key = opening.position().fold().key;
        Some((keys.iter().position(|&other| other == key)?, name))
    });
    reached.max().map(|(_, name)| name)
}

/// Whether `text` looks like a name, and not like moves or a board.
pub fn could_name_an_opening(text: &str) -> bool {
    let is_in_names = |c: char| c.is_alphabetic() || " -_.'’".contains(c);
    let text = text.trim();
    text.len() <= 40 && text.starts_with(char::is_alphabetic) && text.chars().all(is_in_names)
}

/// The moves of the opening with this name. Letter case, spaces, punctuation and macrons do not matter, and neither does
/// the word "opening" at its end.
pub fn opening_by_name<G: Bookable>(start: &G, name: &str) -> Option<Record<G>> {
    let letters = |text: &str| {
        text.to_lowercase().replace('ō', "o").replace('ū', "u").replace(|c: char| !c.is_alphanumeric(), "")
    };
    if !could_name_an_opening(name) {
        return None;
    }
    let wanted = letters(name);
    let wanted = wanted.strip_suffix("opening").unwrap_or(&wanted);
    let (_, moves) = G::OPENINGS.iter().find(|(name, _)| letters(name) == wanted)?;
    replay(start, moves)
}
