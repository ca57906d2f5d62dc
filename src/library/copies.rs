//! Telling a copy of a stored game from another game with the same moves.
//!
//! Two records are of one game if nothing that both state differs. Each thing that a record can state is kept as a
//! list of parts, which is empty if it is unknown. Two lists agree if one begins the other:
//!
//! ```text
//!            stored      copy            together
//! black      [Ann]       []              [Ann]
//! date       [2005]      [2005, 3, 1]    [2005, 3, 1]
//! result     []          [black won]     [black won]
//! ```

use std::hash::{DefaultHasher, Hash, Hasher};

use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use super::entry::{Entry, ROUND};
use crate::formats::{Date, wthor};

type Parts = SmallVec<[u64; 3]>;

/// Places in [`Facts`]. The first five are also those of an entry's texts.
const NAMES: usize = 3;
const DATE: usize = 3;
const OUTCOME: usize = 5;
/// WTHOR's number for each name that is missing. A name and a number cannot be compared, so they agree.
const NUMBERS: usize = 6;

/// What a record states besides its moves.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Facts([Parts; NUMBERS + NAMES]);

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Facts {
    fn of(entry: &Entry) -> Facts {
        let mut facts = Facts::default();
        let texts = entry.texts.map(String::from_utf8_lossy);
        for (field, name) in texts[..NAMES].iter().map(|name| name.trim()).enumerate() {
            match wthor::number_in(name) {
                Some(number) => facts.0[NUMBERS + field].push(number.into()),
                None if name.chars().all(|c| c == '?') => {}
                None => facts.0[field].push(hash(name)),
            }
        }
        let date = Date::parse(&texts[DATE]);
        facts.0[DATE] = date.numbers.into_iter().map(u64::from).chain(date.unclear.map(hash)).collect();
        if !texts[ROUND].is_empty() {
            facts.0[ROUND].push(hash(&texts[ROUND]));
        }
        if entry.outcome != 0 {
            facts.0[OUTCOME].push(entry.outcome as u64);
        }
        facts
    }

    fn agree_with(&self, other: &Facts) -> bool {
        self.0.iter().zip(&other.0).all(|(own, other)| own.starts_with(other) || other.starts_with(own))
    }

    /// Whether these say more than `other` in a `field` of an entry: one of its texts, or its outcome.
    fn say_more(&self, field: usize, other: &Facts) -> bool {
        let detail = |facts: &Facts| {
            let number = if field < NAMES { facts.0[NUMBERS + field].len() } else { 0 };
            (facts.0[field].len(), number)
        };
        detail(self) > detail(other)
    }
}

struct Stored {
    /// The offset of the game's first frame, which stays its name when it is completed.
    origin: u64,
    bytes: Vec<u8>,
    facts: Facts,
}

/// What a game is to those that are stored. A stored game is given by its origin.
pub enum Likeness {
    New,
    Copy(u64),
    /// It is a copy that says more. With the entry that says all that both do.
    Completion(u64, Vec<u8>),
}

/// A key of a list of games: a field, some parts, and whether the games have exactly these or only begin so.
type Listing = (usize, Parts, bool);

/// The stored games that have one sequence of moves. There may be thousands, so they are indexed by their facts.
#[derive(Default)]
pub struct SameMoves {
    games: Vec<Stored>,
    by_origin: HashMap<u64, usize>,
    by_facts: HashMap<Facts, usize>,
    /// A game that has been completed also stays in its old lists.
    lists: HashMap<Listing, Vec<usize>>,
}

impl SameMoves {
    pub fn len(&self) -> usize {
        self.games.len()
    }

    /// Adds the entry of the frame at `offset`, in place of the one that it completes.
    pub fn put(&mut self, offset: u64, entry: &Entry) {
        let origin = entry.origin(offset);
        let game = Stored { origin, bytes: entry.to_bytes(), facts: Facts::of(entry) };
        let number = *self.by_origin.entry(origin).or_insert(self.games.len());
        for (field, parts) in game.facts.0.iter().enumerate() {
            let beginnings = (1..=parts.len()).map(|length| (field, parts[..length].into(), false));
            for listing in beginnings.chain([(field, parts.clone(), true)]) {
                self.lists.entry(listing).or_default().push(number);
            }
        }
        if let Some(before) = self.games.get(number) {
            self.by_facts.remove(&before.facts);
        }
        self.by_facts.insert(game.facts.clone(), number);
        match self.games.get_mut(number) {
            Some(before) => *before = game,
            None => self.games.push(game),
        }
    }

    /// Finds the game that `entry` is a copy of. Those in `apart` are known to be other games, unless they are
    /// the same in every way.
    pub fn compare(&self, entry: &Entry, apart: &HashSet<u64>) -> Likeness {
        if self.games.is_empty() {
            return Likeness::New;
        }
        let facts = Facts::of(entry);
        if let Some(&number) = self.by_facts.get(&facts) {
            return Likeness::Copy(self.games[number].origin);
        }
        let mut incomplete = None;
        for game in self.candidates(&facts) {
            if !game.facts.agree_with(&facts) || apart.contains(&game.origin) {
                continue;
            }
            if (0..=OUTCOME).all(|field| !facts.say_more(field, &game.facts)) {
                return Likeness::Copy(game.origin);
            }
            incomplete = incomplete.or(Some(game));
        }
        incomplete.and_then(|game| game.completed_by(entry, &facts)).unwrap_or(Likeness::New)
    }

    /// Every game that agrees with `facts` in the field that leaves the fewest.
    fn candidates<'a>(&'a self, facts: &Facts) -> Box<dyn Iterator<Item = &'a Stored> + 'a> {
        let lists_for = |(field, parts): (usize, &Parts)| {
            let vaguer = (0..parts.len()).map(|length| (field, parts[..length].into(), true));
            let listings = vaguer.chain([(field, parts.clone(), false)]);
            listings.filter_map(|listing: Listing| self.lists.get(&listing)).collect::<Vec<_>>()
        };
        let stated = facts.0.iter().enumerate().filter(|(_, parts)| !parts.is_empty());
        match stated.map(lists_for).min_by_key(|lists| lists.iter().map(|list| list.len()).sum::<usize>()) {
            Some(lists) => Box::new(lists.into_iter().flatten().map(|&number| &self.games[number])),
            None => Box::new(self.games.iter()),
        }
    }
}

impl Stored {
    /// The game keeps its own orientation, and its own spelling of what both state.
    fn completed_by(&self, copy: &Entry, facts: &Facts) -> Option<Likeness> {
        let mut entry = Entry::parse(&self.bytes)?;
        for field in (0..=ROUND).filter(|&field| facts.say_more(field, &self.facts)) {
            entry.texts[field] = copy.texts[field];
        }
        if facts.say_more(OUTCOME, &self.facts) {
            entry.outcome = copy.outcome;
        }
        entry.completes = Some(self.origin);
        Some(Likeness::Completion(self.origin, entry.to_bytes()))
    }
}
