//! Solving Othello with a book.

use std::cmp::Reverse;

use super::{Parts, walk};
use crate::book::batch::Batch;
use crate::book::entry::{Bounds, Entry, SolverState};
use crate::book::finding::{Effort, Finding, Reach};
use crate::book::games::{BookRules, after};
use crate::book::store::Store;
use crate::book::{Book, Fault, Unsaved};
use crate::game::{Game, Record};
use crate::library::Rules;
use crate::othello::{
    Analysis, Engine, Evaluator, Goal, Line, Move, Position, Progress, Score, Solution, Subtree, Unsolved,
};
use crate::search::Limits;

/// One subtree is saved for this many nodes of the search, which keeps the saving to a small part of its time.
const NODES_A_SUBTREE: u64 = 25_000;
const LEAST_SUBTREES: u64 = 1000;
const MOST_SUBTREES: u64 = 200_000;
/// A subtree with fewer empty squares is searched again sooner than it is saved.
const LEAST_EMPTIES: u32 = 14;
/// The table has no entry for a node until its first search has ended, but may have some below it. So the walks go
/// through every node above this ply.
const FULL_WIDTH_PLIES: u32 = 3;
/// The narrowest win, in hundredths.
const LEAST_WIN: i16 = 200;

type Solved = Result<Solution, Unsolved>;

impl Book<Position> {
    /// [`Engine::solve_with`], with this book. A position that the book has solved takes no nodes, and a solve that was
    /// stopped goes on from the subtrees that it had searched.
    pub fn solve<E: Evaluator>(
        &self,
        engine: &mut Engine<E>,
        position: &Position,
        goal: Goal,
        limits: &Limits,
        report: impl Fn(Progress) + Sync,
    ) -> Result<Solved, Unsaved<Solved>> {
        let mut parts = Parts::new(limits);
        if let Some(lines) = self.read(|store| store.solved_lines(position, goal))? {
            let (best, score) = (Some(lines[0].mv), lines[0].score.hundredths() / 100);
            return Ok(Ok(Solution { best, score, lines, nodes: 0, elapsed: parts.started.elapsed() }));
        }
        engine.begin_solve();
        self.ask(|store| store.restore_subtrees(engine, position))?;
        loop {
            let (started, nodes_before) = (parts.started, parts.nodes);
            let in_all = |part: Progress| Progress {
                nodes: nodes_before + part.nodes,
                elapsed: started.elapsed(),
                ..part
            };
            match engine.continue_solve(position, goal, &parts.limits(), &|part| report(in_all(part))) {
                Ok(solution) => {
                    let saved = self.keep(|batch| batch.add_solution(position, goal, &solution));
                    let nodes = nodes_before + solution.nodes;
                    return Unsaved::unless(
                        saved,
                        Ok(Solution { nodes, elapsed: started.elapsed(), ..solution }),
                    );
                }
                Err(Unsolved(part)) => {
                    let saved = self.keep(|batch| batch.add_subtrees(engine, position, part));
                    if !parts.end_part(part.nodes, part.elapsed) || saved.is_err() {
                        return Unsaved::unless(saved, Err(Unsolved(in_all(part))));
                    }
                }
            }
        }
    }
}

/// 1, 0 or −1, if the bounds decide the game.
fn outcome(bounds: Bounds) -> Option<i32> {
    match (bounds.lower, bounds.upper) {
        (Some(1..), _) => Some(1),
        (_, Some(..0)) => Some(-1),
        (Some(0), Some(0)) => Some(0),
        _ => None,
    }
}

/// Whether `line` is played out to the end of the game, and that has its score.
fn is_played_out(position: &Position, line: &Line) -> bool {
    let mut record = Record::new(*position);
    line.pv.iter().all(|&mv| record.try_play(mv).is_ok())
        && record.position().outcome().is_some()
        && Score::from_discs(record.position().final_score(position.turn())) == line.score
}

impl Store<Position> {
    /// The lines of the solution, if the book has proved all that `goal` asks. There is at least one.
    fn solved_lines(&self, position: &Position, goal: Goal) -> Result<Option<Vec<Line>>, Fault> {
        let evaluation = self.evaluation(position)?;
        let mut lines = Vec::new();
        for value in &evaluation.moves {
            if goal.outcome_only {
                lines.extend(outcome(value.bounds).map(|sign| Line {
                    mv: value.mv,
                    score: Score::from_discs(sign),
                    exact: sign == 0,
                    mate: None,
                    pv: vec![value.mv],
                }));
            } else {
                lines.extend(
                    self.line(position, value)?.filter(|line| line.exact && is_played_out(position, line)),
                );
            }
        }
        lines.sort_by_key(|line| Reverse(line.score));
        let score = match goal.outcome_only {
            true => outcome(evaluation.value.bounds).map(Score::from_discs),
            false => evaluation.value.bounds.exact::<Position>().map(Position::unpack_score),
        };
        let wanted = if goal.all_moves { evaluation.moves.len() } else { 1 };
        let is_solved = lines.len() >= wanted && lines.first().is_some_and(|best| Some(best.score) == score);
        lines.truncate(wanted);
        Ok(is_solved.then_some(lines))
    }

    fn restore_subtrees<E: Evaluator>(&self, engine: &Engine<E>, root: &Position) -> Result<(), Fault> {
        walk(root, |position, ply| {
            let mut onward = Vec::new();
            for value in self.evaluation(position)?.moves {
                let Some(child) = after(position, value.mv) else { continue };
                let entry = if value.is_link { self.entry(&child)? } else { None };
                let mut subtree = entry.and_then(|entry| saved_subtree(&child, &entry));
                if value.bounds != Bounds::default() {
                    let subtree =
                        subtree.get_or_insert(Subtree { bounds: [None; 2], confidence: 100, best: None });
                    subtree.prove(
                        [value.bounds.upper, value.bounds.lower].map(|bound| bound.map(i16::saturating_neg)),
                    );
                }
                if let Some(subtree) = subtree {
                    engine.restore_subtree(child.board(), subtree);
                }
                if value.is_link || child.must_pass() || ply + 1 < FULL_WIDTH_PLIES {
                    onward.push(value.mv);
                }
            }
            Ok(onward)
        })
    }
}

fn saved_subtree(position: &Position, entry: &Entry) -> Option<Subtree> {
    entry.solver_states.iter().find_map(|state| {
        let &SolverState::Endgame { bounds, confidence, best } = state else { return None };
        let best = match best.and_then(|code| Position::decode(position.book_fold().outward(code))) {
            Some(Move::Place(square)) => Some(square),
            _ => None,
        };
        Some(Subtree { bounds, confidence, best })
    })
}

impl Batch<Position> {
    fn add_solution(&mut self, position: &Position, goal: Goal, solution: &Solution) -> Result<(), Fault> {
        if !goal.outcome_only {
            let reach = Reach { depth: position.empty_points() as u8, confidence: 100 };
            let analysis = Analysis { lines: solution.lines.clone(), ..Analysis::default() };
            let finding =
                Finding::of(position, &position.moves(), &analysis, Effort { reach, ..Effort::default() });
            return self.edit(position, |entry| entry.add_finding(position, finding)).map(drop);
        }
        let bounds_of = |outcome: i32| {
            let narrowest = LEAST_WIN * outcome.signum() as i16;
            Bounds { lower: (outcome >= 0).then_some(narrowest), upper: (outcome <= 0).then_some(narrowest) }
        };
        self.edit(position, |entry| entry.bounds = entry.bounds.and(bounds_of(solution.score)))?;
        for line in &solution.lines {
            if let Some(child) = after(position, line.mv) {
                self.edit(&child, |entry| {
                    entry.bounds = entry.bounds.and(bounds_of(-line.score.hundredths()))
                })?;
            }
        }
        Ok(())
    }

    fn add_subtrees<E: Evaluator>(
        &mut self,
        engine: &Engine<E>,
        root: &Position,
        progress: Progress,
    ) -> Result<(), Fault> {
        let lower = Some(progress.lower as i16 * 100).filter(|_| progress.lower > -64);
        let upper = Some(progress.upper as i16 * 100).filter(|_| progress.upper < 64);
        self.edit(root, |entry| entry.bounds = entry.bounds.and(Bounds { lower, upper }))?;

        let mut room = (progress.nodes / NODES_A_SUBTREE).clamp(LEAST_SUBTREES, MOST_SUBTREES);
        walk(root, |position, ply| {
            let subtree = engine.subtree(position.board()).filter(|_| ply > 0);
            if let Some(subtree) = subtree
                && room > 0
            {
                let [lower, upper] = subtree.proved_bounds();
                let best =
                    subtree.best.map(|square| position.book_fold().inward(Position::code(square.into())));
                let state =
                    SolverState::Endgame { bounds: subtree.bounds, confidence: subtree.confidence, best };
                room -= u64::from(self.edit(position, |entry| {
                    entry.bounds = entry.bounds.and(Bounds { lower, upper });
                    entry.set_solver_state(state);
                })?);
            }
            let goes_on = subtree.is_some() || position.must_pass() || ply < FULL_WIDTH_PLIES;
            let is_worth_it = room > 0 && position.empty_points() > LEAST_EMPTIES;
            Ok(if goes_on && is_worth_it { position.moves().to_vec() } else { Vec::new() })
        })
    }
}
