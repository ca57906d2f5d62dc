//! Analyses with several lines, each with its principal variation.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use super::engine::{DawnstoneEngine, DawnstoneLimits, DawnstoneResult, Slot, pair};
use super::game::DawnstonePosition;
use super::progress::Context;
use super::{Fallible, action, actions, guard, item, required, status};
use crate::arena::{Playable, either};
use crate::search::{Analysis, Engine, Limits};

/// What a search has found: its result, and the best moves with their principal variations.
pub struct DawnstoneAnalysis {
    pub(super) result: DawnstoneResult,
    lines: Vec<KeptLine>,
}

/// What a [`DawnstoneLine`] points into.
struct KeptLine {
    action: i32,
    score: f64,
    exact: bool,
    pv: Vec<i32>,
}

/// One move of an analysis.
#[repr(C)]
pub struct DawnstoneLine {
    /// The move.
    pub action: i32,
    /// Its score for the side that plays it, as in `DawnstoneResult`.
    pub score: f64,
    /// Whether the score is proved.
    pub exact: bool,
    /// The principal variation: the expected line of play, starting with this move. It is valid until the analysis is
    /// freed.
    pub pv: *const i32,
    /// The number of moves in `pv`.
    pub pv_length: usize,
}

/// A callback that receives the analysis so far, which is valid until the callback returns. An engine with one thread
/// calls it on the caller's thread. An engine with more calls it on any of its threads, one call at a time.
///
/// The callback may raise a stop flag. It must return normally, and must not change or free the arguments of the
/// running call. Starting another search from it fails.
pub type DawnstoneProgress = Option<unsafe extern "C" fn(so_far: &DawnstoneAnalysis, context: *mut c_void)>;

impl DawnstoneAnalysis {
    fn of<G: Playable>(position: &G, analysis: &Analysis<G>) -> Self {
        let result = DawnstoneResult::of(position, analysis);
        let mut lines = Vec::new();
        for line in &analysis.lines {
            lines.push(KeptLine {
                action: action(position, line.mv),
                score: G::score_f64(line.score, line.exact),
                exact: line.exact,
                pv: actions(position, &line.pv),
            });
        }
        // A solve has no lines, and only its principal variation.
        if lines.is_empty() && !analysis.pv.is_empty() {
            let DawnstoneResult { best, score, exact, .. } = result;
            lines.push(KeptLine { action: best, score, exact, pv: actions(position, &analysis.pv) });
        }
        DawnstoneAnalysis { result, lines }
    }
}

fn analyze<G: Playable>(
    slot: &Slot<G>,
    position: &G,
    limits: &Limits,
    lines: usize,
    mut report: Option<impl FnMut(&DawnstoneAnalysis) + Send>,
) -> Fallible<DawnstoneAnalysis> {
    let analysis = slot.lend(|engine| {
        engine.analyze_with(position, limits, lines, |so_far| {
            if let Some(report) = &mut report {
                report(&DawnstoneAnalysis::of(position, so_far));
            }
        })
    })?;
    Ok(DawnstoneAnalysis::of(position, &analysis))
}

/// Like `dawnstone_search`, for the best `lines` moves, or all if there are fewer. Unless `progress` is NULL, it is
/// called with `context` as each depth is finished. Returns NULL on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dawnstone_analyze(
    engine: Option<&DawnstoneEngine>,
    position: Option<&DawnstonePosition>,
    limits: Option<&DawnstoneLimits>,
    lines: u32,
    progress: DawnstoneProgress,
    context: *mut c_void,
) -> Option<Box<DawnstoneAnalysis>> {
    guard(|| {
        let limits = required("limits", limits)?.read()?;
        if lines == 0 {
            return Err("lines is 0: expected at least 1".into());
        }
        let context = Context(context);
        let report = progress.map(|progress| {
            // SAFETY: the caller passes a function of this type, and a context that suits it.
            move |so_far: &DawnstoneAnalysis| context.call(|context| unsafe { progress(so_far, context) })
        });
        either!(pair(engine, position)?, (slot, record) => {
            analyze(slot, record.position(), &limits, lines as usize, report).map(Box::new)
        })
    })
}

/// Like `dawnstone_solve`, with the line that was proved: Othello's best play, or Gomoku's win by threats. If there
/// is no move, there is no line. Returns NULL on failure.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_prove(
    engine: Option<&DawnstoneEngine>,
    position: Option<&DawnstonePosition>,
    limits: Option<&DawnstoneLimits>,
) -> Option<Box<DawnstoneAnalysis>> {
    guard(|| prove(engine, position, limits).map(Box::new))
}

pub(super) fn prove(
    engine: Option<&DawnstoneEngine>,
    position: Option<&DawnstonePosition>,
    limits: Option<&DawnstoneLimits>,
) -> Fallible<DawnstoneAnalysis> {
    either!(pair(engine, position)?, (slot, record) => {
        let limits = required("limits", limits)?.read_for_solve()?;
        let analysis = slot.lend(|engine| record.position().prove(engine, false, &limits))?;
        Ok(DawnstoneAnalysis::of(record.position(), &analysis))
    })
}

/// Writes the best move with its score, the depth and the nodes, and returns 0.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_analysis_result(
    analysis: Option<&DawnstoneAnalysis>,
    result: Option<&mut MaybeUninit<DawnstoneResult>>,
) -> i32 {
    status(|| {
        required("result", result)?.write(required("analysis", analysis)?.result);
        Ok(0)
    })
}

/// The number of its lines, which is 0 once the game is over.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_analysis_length(analysis: Option<&DawnstoneAnalysis>) -> i32 {
    status(|| Ok(required("analysis", analysis)?.lines.len()))
}

/// Writes the line at `index`, where 0 is the best, and returns 0.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_analysis_line(
    analysis: Option<&DawnstoneAnalysis>,
    index: usize,
    line: Option<&mut MaybeUninit<DawnstoneLine>>,
) -> i32 {
    status(|| {
        let &KeptLine { action, score, exact, ref pv } = item(&required("analysis", analysis)?.lines, index)?;
        required("line", line)?.write(DawnstoneLine {
            action,
            score,
            exact,
            pv: pv.as_ptr(),
            pv_length: pv.len(),
        });
        Ok(0)
    })
}

/// Frees an analysis that `dawnstone_analyze` or `dawnstone_prove` has returned. NULL is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_analysis_free(analysis: Option<Box<DawnstoneAnalysis>>) {
    drop(analysis);
}
