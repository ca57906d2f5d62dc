//! The defender's question: what is threatened, and which moves survive?

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::board::Board;
use super::solver::{Attacks, Solver};
use super::team::Team;
use super::{Engine, Point, Position};
use crate::game::Game;
use crate::search::{Budget, Halted, Limits, names};
use crate::simd::dispatch;

/// The nodes of the first try at refuting each move. Every later try has twice those of the one before.
const FIRST_TRY_NODES: u64 = 200;

/// What [`Engine::defend`] found. It serialises to the JSON of the `defend` command, less `position`.
///
/// ```
/// use dawnstone::gomoku::{Engine, Position, Rule};
/// use dawnstone::search::{Limits, Settings};
///
/// let open_three = Position::parse("black:a1,o1 white:g8,h8,i8 turn:black", Rule::Freestyle, 15)?;
/// let defence = Engine::new(Settings::default())?.defend(&open_three, &Limits::default().with_nodes(100_000));
/// assert_eq!(defence.threat.len(), 3);
/// assert_eq!(defence.moves, ["f8".parse()?, "j8".parse()?]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Defence {
    /// The opponent's win by threats (VCT) if it could move now, up to the five. Empty if none was found.
    pub threat: Vec<Point>,
    /// The legal moves that are not proved to lose, from the bottom left along the rows.
    pub moves: Vec<Point>,
    /// The entries of `moves` whose search was stopped by a limit. A longer search may still refute them.
    pub unfinished: Vec<Point>,
    /// The number of nodes searched.
    pub nodes: u64,
    /// The time that was taken.
    pub elapsed: Duration,
}

/// The moves that are not refuted so far.
struct Survivors {
    /// Each with the nodes of its next try.
    unfinished: VecDeque<(Point, u64)>,
    finished: Vec<Point>,
}

impl Engine {
    /// Finds the defences to the opponent's threat. It spends up to a third of `limits` on finding the threat, and then
    /// tries to refute each legal move with a VCT. Proving that there is no VCT can take very long, so set a time or
    /// node limit. A depth limit is ignored.
    pub fn defend(&mut self, position: &Position, limits: &Limits) -> Defence {
        self.resources.table.begin_search();
        let budget = Budget::new(limits);
        let mut threat = Vec::new();
        if position.outcome().is_none() {
            let mut passed = position.clone();
            passed.play_or_pass(None);
            let share = limits.shared_by(3);
            let threat_budget = Budget::new(&share);
            let found = self.win_by_threats(&passed, &[Attacks::Likely], None, &threat_budget);
            threat = found.ok().flatten().map(|win| win.line).unwrap_or_default();
            budget.meter().count(threat_budget.nodes());
        }

        let Survivors { unfinished, finished: mut moves } = self.survivors(position, &budget);
        let mut unfinished: Vec<_> = unfinished.into_iter().map(|(point, _)| point).collect();
        moves.extend(&unfinished);
        moves.sort_unstable();
        unfinished.sort_unstable();
        Defence { threat, moves, unfinished, nodes: budget.nodes(), elapsed: budget.elapsed() }
    }

    /// The threads take the moves in turn, so that no hard one keeps the easy ones from being refuted.
    fn survivors(&self, position: &Position, budget: &Budget) -> Survivors {
        let allowed = position.moves().into_iter().filter(|&point| !position.is_forbidden_to_mover(point));
        let unfinished = allowed.map(|point| (point, FIRST_TRY_NODES)).collect();
        let survivors = Mutex::new(Survivors { unfinished, finished: Vec::new() });
        let lock = || survivors.lock().unwrap_or_else(PoisonError::into_inner);
        let take_move = || if budget.is_spent() { None } else { lock().unfinished.pop_front() };
        let team = Team::new(&self.resources);
        team.run(&self.resources, &|| {
            dispatch!(self.resources.tier, |simd| {
                let mut board = Board::new(simd, position, self.network(position.rule()));
                let mut meter = budget.meter();
                let mut solver =
                    Solver::new(&mut board, &mut meter, self.tables(), team.task(), Attacks::Likely)
                        .for_opponent();
                while let Some((point, nodes)) = take_move() {
                    solver.allow(nodes);
                    match solver.refutes(point) {
                        Ok(true) => {}
                        Ok(false) => lock().finished.push(point),
                        Err(Halted) => lock().unfinished.push_back((point, nodes.saturating_mul(2))),
                    }
                }
            })
        });
        survivors.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Serialize for Defence {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("threat", &names(&self.threat))?;
        map.serialize_entry("moves", &names(&self.moves))?;
        map.serialize_entry("unfinished", &names(&self.unfinished))?;
        map.serialize_entry("nodes", &self.nodes)?;
        map.serialize_entry("seconds", &self.elapsed.as_secs_f64())?;
        map.end()
    }
}
