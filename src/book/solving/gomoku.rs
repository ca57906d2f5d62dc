//! Solving Gomoku with a book.

use super::{Parts, walk};
use crate::book::batch::Batch;
use crate::book::entry::{Bounds, Entry, SolverState};
use crate::book::finding::{Effort, Finding, Reach};
use crate::book::games::{BookRules, after, fold_line, unfold_line};
use crate::book::store::Store;
use crate::book::{Book, Fault, Unsaved};
use crate::game::{Color, Game};
use crate::gomoku::score::{loss_in, win_in};
use crate::gomoku::{Analysis, Engine, Line, Position, Solution, Subtree, Threats, Verdict};
use crate::library::Rules;
use crate::search::Limits;

/// One subtree is saved for this many nodes of the search, which keeps the saving to a small part of its time.
const NODES_A_SUBTREE: u64 = 1000;
const LEAST_SUBTREES: u64 = 100;
const MOST_SUBTREES: u64 = 50_000;

/// The number under which the verdict on these threats is stored.
fn number(threats: Threats) -> u8 {
    match threats {
        Threats::Fours => 0,
        Threats::ThreesAndFours => 1,
        Threats::AnyMove => 2,
        Threats::Vct => 3,
    }
}

impl Book<Position> {
    /// [`Engine::solve`], with this book. A verdict that the book holds takes no nodes, and a search for a
    /// [VCT](Threats::Vct) that was stopped goes on from the subtrees that it had searched.
    pub fn solve(
        &self,
        engine: &mut Engine,
        position: &Position,
        threats: Threats,
        limits: &Limits,
    ) -> Result<Solution, Unsaved<Solution>> {
        let mut parts = Parts::new(limits);
        let entry = self.read(|store| store.entry(position))?;
        if let Some(verdict) = entry.and_then(|entry| saved_verdict(position, &entry, threats)) {
            return Ok(Solution { verdict, nodes: 0, elapsed: parts.started.elapsed() });
        }
        let is_resumable = threats == Threats::Vct && limits.depth.is_none();
        engine.begin_solve();
        if is_resumable {
            self.ask(|store| store.restore_subtrees(engine, position))?;
        }
        loop {
            let limits = if is_resumable { parts.limits() } else { limits.clone() };
            let (part, plies) = engine.continue_solve(position, threats, &limits);
            let goes_on = parts.end_part(part.nodes, part.elapsed) && is_resumable;
            let saved = match &part.verdict {
                Verdict::Unknown if is_resumable => {
                    self.keep(|batch| batch.add_subtrees(engine, position, part.nodes))
                }
                Verdict::Unknown => Ok(()),
                // A limit on depth may have hidden a win by fours.
                Verdict::None if limits.depth.is_some() => Ok(()),
                verdict => self.keep(|batch| batch.add_verdict(position, threats, verdict, plies)),
            };
            if part.verdict != Verdict::Unknown || !goes_on || saved.is_err() {
                return Unsaved::unless(
                    saved,
                    Solution { nodes: parts.nodes, elapsed: parts.started.elapsed(), ..part },
                );
            }
        }
    }
}

fn saved_verdict(position: &Position, entry: &Entry, wanted: Threats) -> Option<Verdict> {
    // A game that a forbidden move has ended shares its entry with one that goes on.
    if position.outcome().is_some() {
        return None;
    }
    entry.solver_states.iter().find_map(|state| match state {
        SolverState::Verdict { threats, line } if *threats == number(wanted) => {
            let Some(&first) = line.first() else { return Some(Verdict::None) };
            Some(Verdict::Win(unfold_line(
                position,
                Position::decode(position.book_fold().outward(first))?,
                line,
            )))
        }
        _ => None,
    })
}

fn saved_subtree(position: &Position, entry: &Entry, attacker: Color) -> Option<Subtree> {
    let is_mover = position.turn() == attacker;
    let mut subtree = None;
    for state in &entry.solver_states {
        match *state {
            SolverState::VctWon { by_mover, plies, best } if by_mover == is_mover => {
                let best = best.and_then(|code| Position::decode(position.book_fold().outward(code)));
                return Some(Subtree::Won { plies, best });
            }
            SolverState::VctNumbers { by_mover, numbers } if by_mover == is_mover => {
                subtree = Some(Subtree::Numbers(numbers));
            }
            _ => {}
        }
    }
    subtree
}

impl Store<Position> {
    fn restore_subtrees(&self, engine: &Engine, root: &Position) -> Result<(), Fault> {
        walk(root, |position, ply| {
            if ply > 0 {
                let entry = self.entry(position)?;
                let Some(subtree) = entry.and_then(|entry| saved_subtree(position, &entry, root.turn()))
                else {
                    return Ok(Vec::new());
                };
                engine.restore_subtree(position, root.turn(), subtree);
            }
            let links = self.evaluation(position)?.moves.into_iter().filter(|value| value.is_link);
            Ok(links.map(|value| value.mv).collect())
        })
    }
}

impl Batch<Position> {
    /// `plies` is the length of a win against the best defence.
    fn add_verdict(
        &mut self,
        position: &Position,
        threats: Threats,
        verdict: &Verdict,
        plies: Option<i32>,
    ) -> Result<(), Fault> {
        let line = if let Verdict::Win(line) = verdict { &line[..] } else { &[] };
        let edit = |entry: &mut Entry| {
            let folded = fold_line::<Position>(position.book_fold(), line);
            entry.set_solver_state(SolverState::Verdict { threats: number(threats), line: folded });
            if let Some((&mv, plies)) = line.first().zip(plies) {
                let win =
                    Line { mv, score: win_in(plies), exact: true, mate: Some(plies), pv: line.to_vec() };
                let analysis = Analysis { lines: vec![win], ..Analysis::default() };
                let reach = Reach { depth: plies.try_into().unwrap_or(u8::MAX), confidence: 0 };
                entry.add_finding(
                    position,
                    Finding::of(position, &[mv], &analysis, Effort { reach, ..Effort::default() }),
                );
            }
        };
        if position.outcome().is_none() {
            self.edit(position, edit)?;
        }
        Ok(())
    }

    fn add_subtrees(&mut self, engine: &Engine, root: &Position, nodes: u64) -> Result<(), Fault> {
        let attacker = root.turn();
        let mut room = (nodes / NODES_A_SUBTREE).clamp(LEAST_SUBTREES, MOST_SUBTREES);
        self.edit(root, |_| {})?;
        walk(root, |position, _| {
            let mut open = Vec::new();
            for point in position.moves() {
                let Some(subtree) = engine.subtree_after(position, point, attacker).filter(|_| room > 0)
                else {
                    continue;
                };
                let Some(child) = after(position, point) else { continue };
                room -= u64::from(self.edit(&child, |entry| save_subtree(&child, entry, attacker, subtree))?);
                // Below a subtree that is solved, nothing will be searched again.
                if matches!(subtree, Subtree::Numbers([_, all]) if all.is_none_or(|[_, disproof]| disproof > 0))
                {
                    open.push(point);
                }
            }
            Ok(open)
        })
    }
}

fn save_subtree(position: &Position, entry: &mut Entry, attacker: Color, subtree: Subtree) {
    let by_mover = position.turn() == attacker;
    match subtree {
        Subtree::Won { plies, best } => {
            let score = if by_mover { win_in(plies.into()) } else { loss_in(plies.into()) };
            entry.bounds = entry.bounds.and(Bounds::exactly::<Position>(Position::pack_score(score)));
            let best = best.map(|point| position.book_fold().inward(Position::code(point)));
            entry.set_solver_state(SolverState::VctWon { by_mover, plies, best });
        }
        Subtree::Numbers(numbers) => entry.set_solver_state(SolverState::VctNumbers { by_mover, numbers }),
    }
}
