//! Growing a book by drop-out expansion (Lincke, 2000).
//!
//! A line *costs* a little for each ply, and all that its moves give away against the best ones. The book grows at the
//! leaves of the cheapest lines, so good lines go deep, and a bad move drops out the sooner the worse it is.
//!
//! Two steps take turns. One adds some of the cheapest leaves as bare positions. The other gives a [`Job`] for each
//! position that lacks a leaf. Both depend on nothing but the book, and a job's result on nothing but the job. So a
//! build can be resumed, and has the same scores on any number of threads or machines.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hashbrown::HashSet;

use super::entry::Entry;
use super::finding::{Effort, Finding, NetworkId, folded_moves};
use super::games::{Bookable, after};
use super::negamax::{MoveValue, loss};
use super::store::Store;
use super::{Book, Error, Fault, Margin};
use crate::game::{Color, Record, Tree};
use crate::library::fold::Code;
use crate::library::{Filter, Kind, Library, Matching};
use crate::search::{Engine, Limits};

/// By default a ply costs the smallest loss that a review marks, divided by this: in Othello, a quarter of a disc.
const PLIES_A_DOUBT: i32 = 8;
/// Each round grows the book by its size divided by `ROUND_SHARE`, and by at least `LEAST_ROUND` positions. Larger
/// rounds would keep more machines busy, but would choose leaves by older scores. A round extends a line by only one
/// ply, so a lower ply cost makes the rounds smaller.
const ROUND_SHARE: u64 = 16;
const LEAST_ROUND: u64 = 8;
/// The most moves that are kept of a job's line, since the book soon has a better one.
const KEPT_PLIES: usize = 4;

/// How a book is to grow.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan<G: Bookable> {
    /// The number of positions to grow the book to.
    pub positions: u64,
    /// The depth or the nodes of each search. A position that was searched less is searched again.
    pub limits: Limits,
    /// These lines are added to the book, which then grows from their final positions. An export has them as they are
    /// written here.
    pub lines: Vec<Record<G>>,
    /// What each ply adds to the cost of a line. The less it is, the deeper and narrower the book. By default it is a
    /// quarter of a disc, or 1.25 points of win rate.
    pub ply_cost: Margin,
    /// If this is set, it grows that side's repertoire: the side plays only its best move, and the other side any.
    pub color: Option<Color>,
    /// If this is a network's [checksum](Engine::network_checksum), every estimate that is not by it is made again.
    pub refresh: Option<u32>,
}

impl<G: Bookable> Plan<G> {
    const USUAL_PLY_COST: i32 = G::THRESHOLDS.doubt / PLIES_A_DOUBT;

    /// Growth from `start` to so many `positions`, with searches within `limits`.
    pub fn new(start: &G, positions: u64, limits: Limits) -> Self {
        let ply_cost = Margin { hundredths: Self::USUAL_PLY_COST };
        Plan {
            positions,
            limits,
            lines: vec![Record::new(start.clone())],
            ply_cost,
            color: None,
            refresh: None,
        }
    }

    /// How many positions the next round adds to a book of this `size`.
    fn round(&self, size: u64) -> u64 {
        let cost = self.ply_cost.hundredths.min(Self::USUAL_PLY_COST);
        let share = size * u64::from(cost.unsigned_abs())
            / (ROUND_SHARE * u64::from(Self::USUAL_PLY_COST.unsigned_abs()));
        self.positions.saturating_sub(size).min(LEAST_ROUND.max(share))
    }
}

/// One search that a growing book needs. It can be made anywhere.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Job<G: Bookable> {
    /// The position to search.
    pub position: G,
    /// The moves to find the best of.
    pub moves: Vec<G::Move>,
}

/// What a [`Job`] has found.
#[derive(Clone, Debug)]
pub struct JobResult<G> {
    position: G,
    entry: Entry,
}

impl<G: Bookable> Job<G> {
    /// The search for the best of `moves` in `position`.
    pub fn new(position: G, moves: Vec<G::Move>) -> Self {
        Job { position, moves }
    }

    /// Makes the search from a cleared table. `None` if the stop flag of the `limits` is raised.
    ///
    /// The result is always the same for engines of one thread with the same network and size of table.
    pub fn run(&self, engine: &mut impl Engine<Game = G>, limits: &Limits) -> Option<JobResult<G>> {
        let Job { position, moves } = self;
        engine.clear();
        let mut analysis = engine.analyze_among(position, moves, limits, 1, &mut |_| {});
        for line in analysis.lines.iter_mut().filter(|line| !line.exact) {
            line.pv.truncate(KEPT_PLIES);
        }
        let network = NetworkId::of_checksum(engine.network_checksum(position));
        // The time is left out, so that the same build gives the same file.
        let effort = Effort { milliseconds: 0, ..Effort::of(&analysis, limits, network) };
        let mut entry = Entry::bare(position);
        entry.add_finding(position, Finding::of(position, moves, &analysis, effort));
        (!limits.stop.is_raised()).then(|| JobResult { position: position.clone(), entry })
    }
}

impl<G: Bookable> JobResult<G> {
    /// The bytes that carry it to another machine, for the same release.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.entry.encode(self.position.kind()).unwrap_or_default()
    }

    /// The result in the `bytes` of [`to_bytes`](Self::to_bytes).
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (&kind, bytes) = bytes.split_first()?;
        let (position, entry) = Entry::decode(Kind::from_byte(kind)?, bytes)?;
        Some(JobResult { position, entry })
    }
}

/// A build in progress: ask it for jobs, run them, and [add](Book::add_results) their results, until it has none.
///
/// ```
/// use dawnstone::book::{Book, Growth, Plan};
/// use dawnstone::othello::{Engine, Position};
/// use dawnstone::search::{Limits, Settings};
///
/// # let folder = tempfile::tempdir()?;
/// let book = Book::open_or_create(folder.path(), &Position::START)?;
/// let mut engine = Engine::new(Settings::default())?;
/// let limits = Limits::default().with_depth(4);
/// let mut growth = Growth::new(Plan::new(&Position::START, 20, limits.clone()));
/// while let Some(jobs) = growth.next_jobs(&book)? {
///     book.add_results(jobs.iter().filter_map(|job| job.run(&mut engine, &limits)))?;
/// }
/// assert_eq!(book.positions(), 20);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Growth<G: Bookable> {
    plan: Plan<G>,
    /// The positions and moves of the jobs so far. None is given twice, whatever has become of its result.
    given: HashSet<(u64, Vec<Code>)>,
}

/// What a book needs next.
struct Survey<G: Bookable> {
    jobs: Vec<Job<G>>,
    /// The positions after the cheapest leaves, the cheapest first.
    leaves: Vec<G>,
}

impl<G: Bookable> Growth<G> {
    /// A build by this `plan`.
    pub fn new(plan: Plan<G>) -> Self {
        Growth { plan, given: HashSet::new() }
    }

    /// Adds to `book` the positions that most of a library's games reach from the plan's lines, until it has its size.
    /// They are searched with the next jobs.
    pub fn follow_games(&self, book: &Book<G>, library: &Library<G>) -> Result<(), Error> {
        self.follow_games_among(book, library, &Filter::default())
    }

    /// [`follow_games`](Self::follow_games), along the games that pass `filter`.
    pub fn follow_games_among(
        &self,
        book: &Book<G>,
        library: &Library<G>,
        filter: &Filter,
    ) -> Result<(), Error> {
        let mut room = self.plan.positions.saturating_sub(book.positions());
        let mut seen = HashSet::new();
        // By the games that reach them, and then the earliest first.
        let mut waiting = BTreeMap::new();
        for end in self.plan.lines.iter().map(Record::position) {
            waiting.insert((Reverse(u32::MAX), end.stage(), end.book_fold().key), end.clone());
        }
        book.change(|batch| {
            while let Some(((_, _, key), position)) = waiting.pop_first().filter(|_| room > 0) {
                if !seen.insert(key) {
                    continue;
                }
                room -= u64::from(batch.edit(&position, |_| {})?);
                let played = library.query_among(&Record::new(position.clone()), Matching::Position, filter);
                for reply in played.map_err(std::io::Error::other)?.replies() {
                    if let Some(next) = after(&position, reply.mv) {
                        waiting.insert((Reverse(reply.games), next.stage(), next.book_fold().key), next);
                    }
                }
            }
            Ok(())
        })
    }

    /// The searches that `book` needs now, which may first gain some positions. `None` once it has its size, or has
    /// nothing left to learn, or the stop flag of the plan's limits is raised.
    pub fn next_jobs(&mut self, book: &Book<G>) -> Result<Option<Vec<Job<G>>>, Error> {
        if self.given.is_empty() {
            let lines: Vec<_> = self.plan.lines.iter().map(Tree::from).collect();
            book.add_trees(&lines, &self.plan.limits.stop)?;
        }
        let mut new: Vec<G> = Vec::new();
        while !self.plan.limits.stop.is_raised() {
            book.change(|batch| new.iter().try_for_each(|position| batch.edit(position, |_| {}).map(drop)))?;
            let room = self.plan.round(book.positions());
            let Survey { mut jobs, leaves } = book.read(|store| self.survey(store, room as usize))?;
            jobs.retain(|job| {
                self.given.insert((job.position.book_fold().key, folded_moves(&job.position, &job.moves)))
            });
            if !jobs.is_empty() {
                return Ok(Some(jobs));
            }
            if leaves.is_empty() {
                break;
            }
            new = leaves;
        }
        Ok(None)
    }

    fn positions_of_lines(&self) -> Vec<G> {
        let along = |line: &Record<G>| {
            line.steps().map(|(before, _)| before).chain([line.position().clone()]).collect()
        };
        self.plan.lines.iter().flat_map(|line| -> Vec<G> { along(line) }).collect()
    }

    /// Visits every position that links lead to, the cheapest first (Dijkstra's algorithm), and notes up to `room` leaves.
    fn survey(&self, store: &Store<G>, room: usize) -> Result<Survey<G>, Fault> {
        let mut survey = Survey { jobs: Vec::new(), leaves: Vec::new() };
        let mut seen = HashSet::new();
        // By cost and key. Only the move is kept, since a position of Gomoku is large and many are never visited.
        let mut waiting = BTreeMap::new();
        let mut visited: Vec<G> = Vec::new();
        for end in self.plan.lines.iter().map(Record::position) {
            waiting.insert((0, end.book_fold().key), (visited.len(), None));
            visited.push(end.clone());
        }
        while let Some(((cost, key), (parent, mv))) = waiting.pop_first() {
            if !seen.insert(key) {
                continue;
            }
            let Some(position) = mv.map_or(Some(visited[parent].clone()), |mv| after(&visited[parent], mv))
            else {
                continue;
            };
            if store.index.get(key)?.is_none() {
                if survey.leaves.len() < room {
                    survey.leaves.push(position);
                }
                continue;
            }
            let Some(moves) = self.examine(store, &position, &mut survey.jobs)? else { continue };
            for Step { mv, key, cost: step } in moves {
                waiting.entry((cost + step, key)).or_insert((visited.len(), Some(mv)));
            }
            visited.push(position);
        }
        for position in self.positions_of_lines() {
            if seen.insert(position.book_fold().key) {
                self.examine(store, &position, &mut survey.jobs)?;
            }
        }
        Ok(survey)
    }

    /// Adds the job that `position` needs, if any, and gives its links and its leaf. `None` if it is proved.
    fn examine(
        &self,
        store: &Store<G>,
        position: &G,
        jobs: &mut Vec<Job<G>>,
    ) -> Result<Option<Vec<Step<G>>>, Fault> {
        let evaluation = store.evaluation(position)?;
        if evaluation.value.bounds.exact::<G>().is_some() {
            return Ok(None);
        }
        let is_enough = |effort: Effort| {
            let is_fresh =
                self.plan.refresh.is_none_or(|checksum| effort.network == NetworkId::of_checksum(checksum));
            is_fresh && effort.meets(&self.plan.limits, position.empty_points())
        };
        let mut unknown = evaluation.unknown_moves(|value| !value.is_link, 1, is_enough);
        if !unknown.is_empty() {
            let legal = position.moves();
            unknown.sort_by_key(|mv| legal.iter().position(|other| other == mv));
            jobs.push(Job::new(position.clone(), unknown));
        }

        let best = evaluation.moves.first().and_then(|value| value.score());
        let is_open = |value: &&MoveValue<G::Move>| value.bounds.exact::<G>().is_none();
        let leaf =
            evaluation.moves.iter().filter(is_open).find(|value| !value.is_link && value.estimate.is_some());
        let steps = evaluation.moves.iter().filter(|value| value.is_link).chain(leaf).map(|value| {
            let lost = best.zip(value.score()).map_or(0, |(best, score)| loss::<G>(best, score));
            Step { mv: value.mv, key: value.key, cost: i64::from(lost + self.plan.ply_cost.hundredths) }
        });
        let mut steps: Vec<_> = steps.collect();
        if self.plan.color == Some(position.turn()) {
            // A move with no score yet has just been added, and may still be the best.
            let is_followed = |step: &Step<G>| {
                let rank = evaluation.moves.iter().position(|value| value.mv == step.mv);
                rank.is_some_and(|rank| rank == 0 || evaluation.moves[rank].estimate.is_none())
            };
            steps.retain(is_followed);
        }
        Ok(Some(steps))
    }
}

/// A move, the key of the position after it, and what it adds to the cost of a line.
struct Step<G: Bookable> {
    mv: G::Move,
    key: u64,
    cost: i64,
}

impl<G: Bookable> Book<G> {
    /// Keeps the results of some jobs, which may come in any order and more than once.
    pub fn add_results(&self, results: impl IntoIterator<Item = JobResult<G>>) -> Result<(), Error> {
        // The results may still have to be found, and no search is made while the lock is held.
        let results: Vec<_> = results.into_iter().collect();
        self.change(|batch| {
            for JobResult { position, entry: found } in &results {
                batch.edit(position, |entry| entry.merge(position, found))?;
            }
            Ok(())
        })
    }
}
