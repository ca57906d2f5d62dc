//! What a book says of one position.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::entry::StoredNotes;
use super::games::Bookable;
use super::negamax::{MoveValue, Value, loss};
use super::{Book, Error, Margin};
use crate::game::{Mark, Notes};
use crate::search::Report;

/// What a book knows of the score of a position or a move. Scores are for the side to move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Valuation<G: Bookable> {
    /// The score, backed up by negamax. A position has none until all its moves have been searched.
    pub score: Option<G::Score>,
    /// Whether the score is proved.
    pub exact: bool,
    /// The score is proved to be at least this.
    pub lower: Option<G::Score>,
    /// The score is proved to be at most this.
    pub upper: Option<G::Score>,
    /// The depth of the shallowest search that the score rests on.
    pub depth: u32,
    /// How sure that search had to be before it pruned, as in [`Analysis`](crate::search::Analysis::confidence).
    pub confidence: u8,
    /// The [checksum](crate::search::Engine::network_checksum) of the network that made the estimate. A proof has
    /// none, and neither has another program's estimate.
    pub network: Option<u32>,
}

impl<G: Bookable> Valuation<G> {
    fn of(Value { score, bounds, reach, network, .. }: Value) -> Self {
        let exact = bounds.exact::<G>();
        Valuation {
            score: score.map(G::unpack_score),
            exact: score.is_some() && exact.is_some(),
            lower: exact.or(bounds.lower).map(G::unpack_score),
            upper: exact.or(bounds.upper).map(G::unpack_score),
            depth: reach.depth.into(),
            confidence: reach.confidence,
            network: Some(network.0).filter(|&checksum| checksum != 0 && exact.is_none()),
        }
    }

    fn of_move(value: &MoveValue<G::Move>) -> Self {
        let effort = value.estimate.map(|estimate| estimate.effort).unwrap_or_default();
        let (score, bounds) = (value.score(), value.bounds);
        Self::of(Value { score, bounds, reach: effort.reach, network: effort.network, is_settled: true })
    }

    fn serialize_into<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        map.serialize_entry("score", &self.score.map(|score| G::score_number(score, self.exact)))?;
        if G::win_rate(G::Score::default()).is_some() {
            map.serialize_entry("win_rate", &self.score.and_then(G::win_rate))?;
            map.serialize_entry("mate", &self.score.and_then(G::mate))?;
        }
        map.serialize_entry("depth", &self.score.map(|_| self.depth))?;
        map.serialize_entry(
            "confidence",
            &self.score.map(|_| self.confidence).filter(|&percent| percent > 0),
        )?;
        map.serialize_entry("exact", &self.exact)?;
        map.serialize_entry("lower", &self.lower.map(|score| G::score_number(score, true)))?;
        map.serialize_entry("upper", &self.upper.map(|score| G::score_number(score, true)))?;
        map.serialize_entry("network", &self.network.map(|checksum| format!("{checksum:08x}")))
    }
}

/// A move that a book has a score for, or that leads to one of its positions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BookMove<G: Bookable> {
    /// The move.
    pub mv: G::Move,
    /// What it is worth to the side that plays it.
    pub valuation: Valuation<G>,
    /// Whether the position after it is in the book.
    pub is_link: bool,
    /// Whether the score is only an upper bound. A deep search showed that the move is worth at most this, and the only
    /// search that scored the move itself was shallower and gave a higher score.
    pub at_most: bool,
}

/// What a book knows of a position, turned to match it. It serialises to the JSON of `book query`, less its `position`
/// and `opening`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found<G: Bookable> {
    /// Whether the position is in the book. If it is not, it has no score, but some of its moves may have one.
    pub is_in_book: bool,
    /// Its score.
    pub valuation: Valuation<G>,
    /// The best first, and those with no score last. Mirror images in a symmetric position are all listed.
    pub moves: Vec<BookMove<G>>,
    /// The user's comment and labels, and the mark of the move that leads here.
    pub notes: Notes<G::Move>,
    /// Whether no move that lacks a score could be clearly better than those that have one.
    is_settled: bool,
}

/// What an empty book says.
impl<G: Bookable> Default for Found<G> {
    fn default() -> Self {
        let valuation = Valuation::of(Value::default());
        Found { is_in_book: false, valuation, moves: Vec::new(), notes: Notes::default(), is_settled: false }
    }
}

impl<G: Bookable> Found<G> {
    /// The best move whose resulting position is not in the book yet, if one is known.
    pub fn leaf(&self) -> Option<&BookMove<G>> {
        self.moves.iter().find(|book_move| !book_move.is_link)
    }

    /// The moves to play from the book: those that score within `margin` of the best. There are none unless every move
    /// has been searched, and none of them throws away a proved win. A move whose score is only an [upper
    /// bound](BookMove::at_most) is included only if it is the best.
    pub fn playable(&self, margin: Margin) -> Vec<&BookMove<G>> {
        let Valuation { score: Some(best), lower, .. } = self.valuation else { return Vec::new() };
        let level = G::Score::default();
        let is_playable = |book_move: &&BookMove<G>| {
            let Some(score) = book_move.valuation.score else { return false };
            let keeps_the_result = match G::mate(best) {
                Some(_) => score >= best,
                None if lower > Some(level) => book_move.valuation.lower > Some(level),
                None => G::mate(score).is_none(),
            };
            let is_known = !book_move.at_most || self.moves[0].valuation == book_move.valuation;
            let given_away = loss::<G>(G::pack_score(best), G::pack_score(score));
            is_known && keeps_the_result && given_away <= margin.hundredths
        };
        self.moves.iter().filter(|_| self.is_settled).filter(is_playable).collect()
    }

    /// This answer as `book query` gives it, with the text of its `position` and the name of its `opening` first.
    pub fn report<'a>(&'a self, position: &'a str, opening: Option<&'a str>) -> impl Serialize + 'a {
        Report { position, opening, answer: self }
    }
}

impl<G: Bookable> Serialize for Found<G> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let labels = self.notes.labels().map(|(point, text)| (point.to_string(), text));
        let mut map = serializer.serialize_map(None)?;
        self.valuation.serialize_into(&mut map)?;
        map.serialize_entry("in_book", &self.is_in_book)?;
        map.serialize_entry("moves", &self.moves)?;
        map.serialize_entry("leaf", &self.leaf().map(|leaf| leaf.mv.to_string()))?;
        map.serialize_entry("comment", &self.notes.comment)?;
        map.serialize_entry("mark", &self.notes.mark.map(|mark| mark.to_string()))?;
        map.serialize_entry("labels", &labels.collect::<std::collections::BTreeMap<_, _>>())?;
        map.end()
    }
}

impl<G: Bookable> Serialize for BookMove<G> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("move", &self.mv.to_string())?;
        self.valuation.serialize_into(&mut map)?;
        map.serialize_entry("at_most", &self.at_most)?;
        map.serialize_entry("in_book", &self.is_link)?;
        map.end()
    }
}

impl StoredNotes {
    /// `notes` on `position`, as its entry has them.
    pub fn of<G: Bookable>(position: &G, notes: &Notes<G::Move>) -> StoredNotes {
        let fold = position.book_fold().rigid();
        let mut labels: Vec<_> =
            notes.labels().map(|(point, text)| (fold.inward(G::code(point)), text.into())).collect();
        labels.sort();
        let mark = notes.mark.map(|mark| mark as u8);
        StoredNotes { comment: notes.comment.clone(), mark, labels, tree_moves: Vec::new() }
    }

    /// These notes, turned to match `position`.
    pub fn unfolded<G: Bookable>(&self, position: &G) -> Notes<G::Move> {
        let fold = position.book_fold();
        let mut notes = Notes::default();
        notes.comment = self.comment.clone();
        notes.mark = self.mark.and_then(|mark| Mark::ALL.get(usize::from(mark)).copied());
        for (point, text) in &self.labels {
            if let Some(point) = G::decode(fold.outward(*point)) {
                notes.set_label(point, text);
            }
        }
        notes
    }
}

impl<G: Bookable> Book<G> {
    /// The score of `position`, if that is in the book. For most positions this reads one cache line.
    #[inline]
    pub fn value(&self, position: &G) -> Result<Option<Valuation<G>>, Error> {
        let key = position.book_fold().key;
        let slot = self.ask(|store| store.check_kind(position).and_then(|()| store.index.get(key)))?;
        Ok(slot.map(|slot| Valuation::of(slot.value)))
    }

    /// All that the book knows of `position`.
    pub fn lookup(&self, position: &G) -> Result<Found<G>, Error> {
        self.read(|store| {
            let entry = store.entry(position)?;
            let is_in_book = entry.is_some();
            let entry = entry.unwrap_or_default();
            let evaluation = store.evaluate(position, &entry, entry.network())?;
            let value = if is_in_book { evaluation.value } else { Value::default() };
            let mut moves = Vec::new();
            for value in evaluation.moves.iter().filter(|value| value.is_link || value.estimate.is_some()) {
                moves.push(BookMove {
                    mv: value.mv,
                    valuation: Valuation::of_move(value),
                    is_link: value.is_link,
                    at_most: value.is_at_its_ceiling(),
                });
            }
            let notes = entry.notes.unfolded(position);
            Ok(Found {
                is_in_book,
                valuation: Valuation::of(value),
                moves,
                notes,
                is_settled: value.is_settled,
            })
        })
    }

    /// Lets `edit` change the comment, labels and mark of `position`, which is added if it is missing.
    pub fn annotate(&self, position: &G, edit: impl FnOnce(&mut Notes<G::Move>)) -> Result<(), Error> {
        self.change(|batch| {
            batch.edit(position, |entry| {
                let mut notes = entry.notes.unfolded(position);
                edit(&mut notes);
                let tree_moves = std::mem::take(&mut entry.notes.tree_moves);
                entry.notes = StoredNotes { tree_moves, ..StoredNotes::of(position, &notes) };
            })?;
            Ok(())
        })
    }
}
