//! Matches and self-play. A game depends only on its number, so any stretch of a series can be played anywhere.

use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pyo3::prelude::*;

use super::board::Board;
use super::errors::invalid;
use super::player::Source;
use super::waiting::{Pending, interruptibly, with_callbacks};
use crate::arena::{Match, Playable, Played, Recording, Scorer, SelfPlay, Series, Spec, Sprt, either};
use crate::game::{Outcome, Player, Record};
use crate::library::NewLibrary;
use crate::library::Writer;
use crate::search::Stop;

/// What decides a series. One player plays itself, and two play a match.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Plan {
    players: Vec<Source>,
    openings: Vec<Py<Board>>,
    random_moves: Option<u32>,
    epsilon: f64,
    seed: u64,
}

/// A [`Plan`] for one game, about to be played.
struct Contest<'a, G: Playable> {
    plan: &'a Plan,
    openings: Vec<Record<G>>,
    /// Called with each game's number, board, outcome, forfeit and [ending](Scorer::ending).
    /// A true answer ends the series.
    each: Option<Arc<Py<PyAny>>>,
    /// Whether `each` leads to a function of the user's. If not, it is spared the way to the caller's thread.
    watched: bool,
    pending: &'a Pending,
}

impl Plan {
    fn first_opening(&self) -> PyResult<&Board> {
        self.openings.first().map(Py::get).ok_or_else(|| invalid("there is no opening"))
    }

    /// `_like` says which game it is.
    fn contest<'a, G: Playable>(
        &'a self,
        _like: &G,
        each: Option<Py<PyAny>>,
        watched: bool,
        pending: &'a Pending,
    ) -> PyResult<Contest<'a, G>> {
        let openings = self.openings.iter().map(|board| board.get().record().cloned());
        Ok(Contest {
            plan: self,
            openings: openings.collect::<PyResult<_>>()?,
            each: each.map(Arc::new),
            watched,
            pending,
        })
    }
}

impl<G: Playable> Contest<'_, G> {
    fn seat(&self, source: &Source) -> PyResult<Box<dyn Player<G>>> {
        source.player(&self.openings.iter().map(Record::start).collect::<Vec<_>>(), self.pending)
    }

    fn selfplay(&self, games: u64, stop: &Stop) -> SelfPlay<G> {
        let Plan { random_moves, epsilon, seed, .. } = *self.plan;
        let openings = self.openings.clone();
        let random_moves = random_moves.unwrap_or(G::RANDOM_MOVES);
        SelfPlay { games, openings, random_moves, epsilon, seed, stop: stop.clone() }
    }

    fn report(&self, played: Played<G>) -> ControlFlow<()> {
        let Played { index, record, outcome, forfeit, .. } = played;
        let ending = Scorer::ending(record.position());
        let arguments = (index, Board::new(record), outcome, forfeit, ending);
        let each = self.each.clone();
        let call =
            move |py: Python| each.map_or(Ok(false), |each| each.bind(py).call1(arguments)?.is_truthy());
        let ends =
            if self.watched { self.pending.ask(call) } else { self.pending.call(|| Python::attach(call)) };
        match ends {
            Some(false) => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        }
    }

    fn play(&self, numbers: Range<u64>, threads: usize, stop: &Stop) -> PyResult<()> {
        let each =
            &mut |played: Option<_>| played.map_or(ControlFlow::Continue(()), |played| self.report(played));
        _ = match &self.plan.players[..] {
            [player] => {
                let mut seats = (0..threads).map(|_| self.seat(player)).collect::<PyResult<Vec<_>>>()?;
                self.selfplay(numbers.end, stop).play_in_order(numbers, &mut seats, each)
            }
            [a, b] => {
                let pairing = |_| Ok([self.seat(a)?, self.seat(b)?]);
                let mut pairings = (0..threads).map(pairing).collect::<PyResult<Vec<_>>>()?;
                let Plan { epsilon, seed, .. } = *self.plan;
                let openings = self.openings.clone();
                let series = Match {
                    games: numbers.end,
                    openings,
                    epsilon,
                    swap2: false,
                    seed,
                    sprt: None,
                    stop: stop.clone(),
                };
                series.play_in_order(numbers, &mut pairings, each)
            }
            _ => return Err(invalid("expected one player or two")),
        };
        self.pending.raise()
    }

    fn play_into(&self, path: &Path, name: &str, games: u64, threads: usize, stop: &Stop) -> PyResult<u64> {
        let [player] = &self.plan.players[..] else { return Err(invalid("expected one player")) };
        let seat = || (0..threads).map(|_| self.seat(player)).collect::<PyResult<Vec<_>>>();
        // A player that is refused leaves no library behind, unless it needs one to read.
        let seated = player.library()?.is_none().then(seat).transpose()?;
        let mut library = Writer::try_open(path, self.openings[0].start())?;
        let seats = seated.map_or_else(seat, Ok)?;
        let mut recording = Recording::new(&mut library, [name; 2]);
        recording.learning = player.library()?.is_some();
        self.selfplay(games, stop).play_into(seats, &mut recording, |played| {
            if self.each.is_some() && self.report(played.clone()).is_break() {
                stop.raise();
            }
        })?;
        self.pending.raise().map(|()| recording.added)
    }
}

/// Plays the games from number `first` up to `end`, and gives them to `each` in order.
#[pyfunction]
#[pyo3(signature = (plan, first, end, threads, each, watched = false))]
pub fn play_games(
    py: Python,
    plan: Plan,
    first: u64,
    end: u64,
    threads: usize,
    each: Py<PyAny>,
    watched: bool,
) -> PyResult<()> {
    either!(&plan.first_opening()?.0, like => {
        with_callbacks(py, 1, |stop, pending| {
            plan.contest(like.position(), Some(each), watched, pending)?.play(first..end, threads, stop)
        })
    })
}

/// Plays `games` games into the library at `path`, and says how many were new to it.
#[pyfunction]
pub fn selfplay_into(
    py: Python,
    plan: Plan,
    path: PathBuf,
    name: &str,
    games: u64,
    threads: usize,
    each: Option<Py<PyAny>>,
) -> PyResult<u64> {
    // A caller that has made the folder may catch the error and go on to open it.
    let new_library = NewLibrary::at(&path).filter(|_| !path.exists());
    let added = either!(&plan.first_opening()?.0, like => {
        with_callbacks(py, threads, |stop, pending| {
            plan.contest(like.position(), each, true, pending)?.play_into(&path, name, games, threads, stop)
        })
    });
    added.inspect_err(|_| new_library.into_iter().for_each(NewLibrary::remove_if_empty))
}

/// What a record calls the player with this spec. Another program is started to ask it.
#[pyfunction]
pub fn record_name(py: Python, spec: &str) -> PyResult<String> {
    let spec: Spec = spec.parse()?;
    interruptibly(py, 1, |stop| Ok(spec.record_name(stop)))
}

/// What a record calls two different players that have these names.
#[pyfunction]
pub fn tell_apart(names: [String; 2]) -> [String; 2] {
    Spec::tell_apart(names)
}

#[derive(IntoPyObject)]
struct Totals {
    games: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    score: f64,
    elo: f64,
    elo_error: f64,
    forfeits: u64,
    sprt: Option<bool>,
}

/// A match's results so far, with the test that may end it.
#[pyclass(module = "dawnstone._native")]
pub struct Tally(Scorer);

#[pymethods]
impl Tally {
    #[new]
    fn new(sprt: Option<(f64, f64)>) -> PyResult<Self> {
        let test = |(low, high)| {
            Sprt::new(low, high).ok_or_else(|| {
                invalid(format!("sprt is ({low}, {high}): expected two Elo differences, the lower first"))
            })
        };
        Ok(Self(Scorer::new(sprt.map(test).transpose()?)))
    }

    /// Counts a game, given its ending, and says whether the test has its answer.
    fn add(&mut self, number: u64, outcome: Outcome, forfeited: bool, ending: u64) -> bool {
        self.0.add(number, Scorer::a_color(number), outcome, forfeited, || ending);
        self.0.verdict().is_some()
    }

    fn warning(&self) -> Option<String> {
        self.0.tally.warning()
    }

    fn totals(&self) -> Totals {
        let tally = self.0.tally;
        Totals {
            games: tally.games(),
            wins: tally.wins(),
            draws: tally.draws(),
            losses: tally.losses(),
            score: tally.score(),
            elo: tally.elo(),
            elo_error: tally.elo_error(),
            forfeits: tally.forfeits(),
            sprt: self.0.verdict(),
        }
    }
}
