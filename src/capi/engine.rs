//! Searching, solving, and stopping either.

use std::mem::MaybeUninit;
use std::sync::Mutex;
use std::time::Duration;

use super::analysis::prove;
use super::game::{DawnstonePosition, record};
use super::{DAWNSTONE_NO_MOVE, Fallible, action, guard, progress, required, status};
use crate::arena::{Either, Playable, either};
use crate::game::Record;
use crate::search::{Analysis, Engine, Limits, Settings, Stop};
use crate::{gomoku, othello};

/// An engine for both games, with a separate transposition table for each. It runs one search at a time: calls from
/// other threads wait.
pub struct DawnstoneEngine {
    othello: Slot<othello::Position>,
    gomoku: Slot<gomoku::Position>,
}

/// One game's engine, which is made at its first use.
pub(super) struct Slot<G: Playable> {
    settings: Settings,
    engine: Mutex<Option<G::Engine>>,
}

impl<G: Playable> Slot<G> {
    fn new(settings: Settings) -> Self {
        Slot { settings, engine: Mutex::default() }
    }

    /// Lends the engine to `work`, once no other thread has it.
    pub fn lend<T>(&self, work: impl FnOnce(&mut G::Engine) -> T) -> Fallible<T> {
        progress::check_not_inside()?;
        let mut slot = self
            .engine
            .lock()
            .map_err(|_| "this engine panicked in an earlier call: free it and create a new one")?;
        Ok(work(match &mut *slot {
            Some(engine) => engine,
            None => slot.insert(G::Engine::build(self.settings, None)?),
        }))
    }
}

type Paired<'a, G> = (&'a Slot<G>, &'a Record<G>);

/// The game of `position`, and the part of `engine` that plays it.
pub(super) fn pair<'a>(
    engine: Option<&'a DawnstoneEngine>,
    position: Option<&'a DawnstonePosition>,
) -> Fallible<Either<Paired<'a, othello::Position>, Paired<'a, gomoku::Position>>> {
    let engine = required("engine", engine)?;
    Ok(match record(position)? {
        Either::Othello(record) => Either::Othello((&engine.othello, record)),
        Either::Gomoku(record) => Either::Gomoku((&engine.gomoku, record)),
    })
}

/// A flag that ends every search that is given it. Once raised, it stays raised.
pub struct DawnstoneStop(Stop);

/// The flag, or for null one that is never raised.
pub(super) fn flag(stop: Option<&DawnstoneStop>) -> Stop {
    stop.map(|stop| stop.0.clone()).unwrap_or_default()
}

/// The limits of a search, which ends at whichever is reached first. A field that is 0 or NULL sets no limit.
#[repr(C)]
pub struct DawnstoneLimits<'a> {
    /// The maximum depth in plies. It must be 0 for a solve.
    pub depth: u32,
    /// The most positions to visit.
    pub nodes: u64,
    /// The most time to take.
    pub seconds: f64,
    /// Ends the search from another thread.
    pub stop: Option<&'a DawnstoneStop>,
}

/// What a search or a solve found, for the side to move.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct DawnstoneResult {
    /// The move to play, or `DAWNSTONE_NO_MOVE`.
    pub best: i32,
    /// In Othello, the disc difference. In a Gomoku search, 200 times the log-odds of winning (200 is a 73% win rate),
    /// or for a proved win 30,000 minus its length in plies. In a Gomoku solve, 1 for a win by threats (VCT) and
    /// otherwise 0.
    pub score: f64,
    /// Whether the score is proved.
    pub exact: bool,
    /// The plies that were searched; in a solve, those of the line that was found.
    pub depth: u32,
    /// The positions that were visited.
    pub nodes: u64,
}

impl DawnstoneLimits<'_> {
    pub(super) fn read(&self) -> Fallible<Limits> {
        let time = Duration::try_from_secs_f64(self.seconds)
            .map_err(|_| format!("seconds is {}: expected a finite number, 0 or more", self.seconds))?;
        Ok(Limits {
            depth: (self.depth > 0).then_some(self.depth),
            nodes: (self.nodes > 0).then_some(self.nodes),
            time: (self.seconds > 0.0).then_some(time),
            stop: flag(self.stop),
            usual_time: None,
        })
    }

    pub(super) fn read_for_solve(&self) -> Fallible<Limits> {
        match self.depth {
            0 => self.read(),
            depth => Err(format!("depth is {depth}: expected 0, since a solve has no depth limit").into()),
        }
    }
}

impl DawnstoneResult {
    pub(super) fn of<G: Playable>(position: &G, analysis: &Analysis<G>) -> Self {
        DawnstoneResult {
            best: analysis.best.map_or(DAWNSTONE_NO_MOVE, |best| action(position, best)),
            score: analysis.score_f64(),
            exact: analysis.exact,
            depth: analysis.depth,
            nodes: analysis.nodes,
        }
    }
}

/// An engine with 1 to 1,024 threads and a transposition table of 1 to 65,536 MB. Returns NULL on failure.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_engine_new(threads: u32, hash_megabytes: u32) -> Option<Box<DawnstoneEngine>> {
    guard(|| {
        let settings =
            Settings::default().with_threads(threads as usize).with_hash_megabytes(hash_megabytes as usize);
        settings.check()?;
        Ok(Box::new(DawnstoneEngine { othello: Slot::new(settings), gomoku: Slot::new(settings) }))
    })
}

/// Frees an engine that is not searching. NULL is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_engine_free(engine: Option<Box<DawnstoneEngine>>) {
    guard(|| {
        drop(engine);
        Ok(())
    });
}

/// Finds the best move within the limits, and returns 0. With no limit it goes on until the result is proved.
/// There is a move unless the game is over, however soon the search is stopped.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_search(
    engine: Option<&DawnstoneEngine>,
    position: Option<&DawnstonePosition>,
    limits: Option<&DawnstoneLimits>,
    result: Option<&mut MaybeUninit<DawnstoneResult>>,
) -> i32 {
    status(|| {
        either!(pair(engine, position)?, (slot, record) => {
            let limits = required("limits", limits)?.read()?;
            let result = required("result", result)?;
            let analysis = slot.lend(|engine| engine.analyze(record.position(), &limits))?;
            result.write(DawnstoneResult::of(record.position(), &analysis));
        });
        Ok(0)
    })
}

/// Proves Othello's final score, or whether Gomoku's side to move wins by threats, and returns 0.
/// If a limit comes first, `exact` is false and there is no move.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_solve(
    engine: Option<&DawnstoneEngine>,
    position: Option<&DawnstonePosition>,
    limits: Option<&DawnstoneLimits>,
    result: Option<&mut MaybeUninit<DawnstoneResult>>,
) -> i32 {
    status(|| {
        required("result", result)?.write(prove(engine, position, limits)?.result);
        Ok(0)
    })
}

/// A flag that is not raised yet.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_stop_new() -> Box<DawnstoneStop> {
    Box::new(DawnstoneStop(Stop::default()))
}

/// Raises the flag, from any thread or a signal handler. NULL is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_stop(stop: Option<&DawnstoneStop>) {
    stop.inspect(|stop| stop.0.raise());
}

/// Frees a flag, which no running search may still be using. NULL is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_stop_free(stop: Option<Box<DawnstoneStop>>) {
    drop(stop);
}
