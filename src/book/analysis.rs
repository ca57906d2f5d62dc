//! Analysis and review with a book: only what the book does not know well enough is searched, and that is then kept.

use std::time::Instant;

use super::entry::Entry;
use super::finding::{Effort, Finding, NetworkId};
use super::games::{Bookable, after, unfold_line};
use super::negamax::{Evaluation, MoveValue};
use super::store::Store;
use super::{Book, Error, Fault, Unsaved};
use crate::game::Record;
use crate::search::{Analysis, Engine, Limits, Line, Review, legal_among, review};

/// A pass of a review changes the scores that its own earlier searches were compared with. The next pass searches what
/// that has left open, which is soon nothing.
const MAX_REVIEW_PASSES: usize = 6;

/// What is asked of one position.
struct Question<'a, G: Bookable> {
    position: &'a G,
    moves: Vec<G::Move>,
    lines: usize,
    network: NetworkId,
}

impl<G: Bookable> Question<'_, G> {
    /// The best lines by `entry` and the rest of the book.
    fn answer(&self, store: &Store<G>, entry: &Entry) -> Result<Analysis<G>, Fault> {
        let Evaluation { moves: mut values, .. } = store.evaluate(self.position, entry, self.network)?;
        values.retain(|value| self.moves.contains(&value.mv));
        let mut lines = Vec::new();
        for value in values.iter().take(self.lines) {
            lines.extend(store.line(self.position, value)?);
        }
        let (Some(best), Some(first)) = (values.first().and_then(|value| value.estimate), lines.first_mut())
        else {
            return Ok(Analysis::default());
        };
        // One move's proved score is that of them all only if no other can be better.
        let is_no_better =
            |value: &MoveValue<G::Move>| value.bounds.upper.is_some_and(|upper| upper <= best.score);
        let exact = first.exact && (first.score >= G::WON || values.iter().all(is_no_better));
        let Line { mv, score, mate, pv, .. } = first.clone();
        let mut reach = best.effort.reach;
        if exact && mate.is_none() {
            reach.depth = self.position.empty_points().try_into().unwrap_or(u8::MAX);
            reach.confidence = G::PROOF_CONFIDENCE;
        }
        let (depth, confidence) = (reach.depth.into(), reach.confidence);
        Ok(Analysis {
            best: Some(mv),
            score,
            depth,
            confidence,
            mate,
            exact,
            pv,
            lines,
            ..Analysis::default()
        })
    }
}

impl<G: Bookable> Store<G> {
    /// The line of a move that has a score. It follows the book's links, and then what a search expected.
    pub(super) fn line(&self, position: &G, value: &MoveValue<G::Move>) -> Result<Option<Line<G>>, Fault> {
        let Some(score) = value.score().map(G::unpack_score) else { return Ok(None) };
        let mut pv = Vec::new();
        let mut step = Some((position.clone(), value.clone()));
        while let Some((position, value)) = step.take() {
            if !value.line.is_empty() {
                pv.extend(unfold_line(&position, value.mv, &value.line));
                break;
            }
            pv.push(value.mv);
            if let Some(next) = after(&position, value.mv) {
                let best = self.evaluation(&next)?.moves.into_iter().next();
                step = best.filter(|best| best.estimate.is_some()).map(|best| (next, best));
            }
        }
        let exact = value.bounds.exact::<G>().is_some();
        Ok(Some(Line { mv: value.mv, score, exact, mate: G::mate(score), pv }))
    }
}

impl<G: Bookable> Book<G> {
    /// [`Engine::analyze`], with this book. If the book holds a search by the same network that has reached one of the
    /// `limits`, the answer takes no nodes.
    pub fn analyze(
        &self,
        engine: &mut impl Engine<Game = G>,
        position: &G,
        limits: &Limits,
    ) -> Result<Analysis<G>, Unsaved<Analysis<G>>> {
        self.analyze_among(engine, position, &position.moves(), limits, 1, &mut |_| {})
    }

    /// [`Engine::analyze_among`], with this book. A move that leads to a position of the book is worth that
    /// position's backed-up score, unless the move's own search went further.
    pub fn analyze_among(
        &self,
        engine: &mut impl Engine<Game = G>,
        position: &G,
        moves: &[G::Move],
        limits: &Limits,
        lines: usize,
        report: &mut (dyn FnMut(&Analysis<G>) + Send),
    ) -> Result<Analysis<G>, Unsaved<Analysis<G>>> {
        let started = Instant::now();
        let network = NetworkId::of_checksum(engine.network_checksum(position));
        let question =
            Question { position, moves: legal_among(position, moves), lines: lines.max(1), network };
        let is_enough = |effort: Effort| {
            effort.network.is_comparable_with(network) && effort.meets(limits, position.empty_points())
        };
        let (entry, unknown) = self.read(|store| {
            let entry = store.entry(position)?;
            let evaluation =
                store.evaluate(position, entry.as_ref().unwrap_or(&Entry::default()), network)?;
            let unknown = evaluation.unknown_moves(
                |value| question.moves.contains(&value.mv),
                question.lines,
                is_enough,
            );
            Ok((entry, unknown))
        })?;
        let add_position = || {
            if entry.is_some() { Ok(()) } else { self.keep(|batch| batch.edit(position, |_| {}).map(drop)) }
        };
        if question.moves.is_empty() {
            return Unsaved::unless(
                add_position(),
                engine.analyze_among(position, &[], limits, lines, report),
            );
        }
        if unknown.is_empty() {
            let answer =
                self.ask(|store| question.answer(store, entry.as_ref().unwrap_or(&Entry::default())))?;
            return Unsaved::unless(add_position(), Analysis { elapsed: started.elapsed(), ..answer });
        }

        let entry = entry.unwrap_or_default();
        let with_finding = |found: &Analysis<G>, finding: Finding| {
            let mut entry = entry.clone();
            entry.add_finding(position, finding);
            let answer =
                self.ask(|store| question.answer(store, &entry)).ok().filter(|answer| answer.best.is_some());
            Analysis { nodes: found.nodes, elapsed: found.elapsed, ..answer.unwrap_or_else(|| found.clone()) }
        };
        let mut reported = None;
        let found =
            engine.analyze_among(position, &unknown, limits, lines.min(unknown.len()), &mut |so_far| {
                let effort = Effort::of(so_far, &Limits::default(), network);
                let merged = with_finding(so_far, Finding::of(position, &unknown, so_far, effort));
                // Until the search has overtaken the book, each depth leaves the answer as it was.
                let news = Some((merged.depth, merged.confidence, merged.lines.clone()));
                if news != reported {
                    reported = news;
                    report(&merged);
                }
            });
        let finding = Finding::of(position, &unknown, &found, Effort::of(&found, limits, network));
        let answer = with_finding(&found, finding.clone());
        let saved =
            self.keep(|batch| batch.edit(position, |entry| entry.add_finding(position, finding)).map(drop));
        Unsaved::unless(saved, answer)
    }

    /// [`Engine::review_by`], with this book, which gains every position of the game. The `limits` of a position may be
    /// asked for more than once.
    pub fn review(
        &self,
        engine: &mut impl Engine<Game = G>,
        record: &Record<G>,
        limits: impl Fn(&G) -> Limits,
    ) -> Result<Option<Review<G>>, Unsaved<Option<Review<G>>>> {
        self.read(|store| store.entry(record.position()))?;
        let mut failure: Option<Error> = None;
        let mut reviewed = None;
        for _ in 0..if self.is_built_in() { 1 } else { MAX_REVIEW_PASSES } {
            let mut has_searched = false;
            reviewed = review(record, &limits, &mut |position, moves, limits| {
                let analysis = match self.analyze_among(engine, position, moves, limits, 1, &mut |_| {}) {
                    Ok(analysis) => analysis,
                    Err(Unsaved { error, answer }) => {
                        failure.get_or_insert(error);
                        let search = || engine.analyze_among(position, moves, limits, 1, &mut |_| {});
                        answer.map_or_else(search, |answer| *answer)
                    }
                };
                has_searched |= analysis.nodes > 0;
                analysis
            });
            if !has_searched || reviewed.is_none() || failure.is_some() {
                break;
            }
        }
        Unsaved::unless(failure.map_or(Ok(()), Err), reviewed)
    }
}
