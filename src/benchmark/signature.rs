//! The node signature: how many nodes some fixed searches visit.
//!
//! Almost any change to a search, its move ordering or its evaluator changes these counts, and nothing else does: not
//! the SIMD tier, the platform or the compiler. So a refactoring that keeps them has not changed how the engine plays.

use std::error::Error;

use serde::Serialize;

use crate::gomoku::{self, Rule, Threats};
use crate::othello::{self, Goal, Situation};
use crate::search::{Limits, Settings};
use crate::simd::Tier;

/// The nodes of one search of the [`signature`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NodeCount {
    /// The search's name.
    pub name: &'static str,
    /// The nodes that it visited.
    pub nodes: u64,
}

#[derive(Clone, Copy)]
enum Search {
    Othello {
        depth: u32,
        lines: usize,
    },
    /// With an evaluator that has no incremental state and no ProbCut.
    OthelloFullWidth {
        depth: u32,
    },
    OthelloSolve(Goal),
    Gomoku {
        rule: Rule,
        size: u8,
        depth: u32,
        lines: usize,
    },
    GomokuSolve(Rule, Threats),
}

const EXACT_SCORE: Goal = Goal { outcome_only: false, all_moves: false };
const EVERY_OUTCOME: Goal = Goal { outcome_only: true, all_moves: true };

/// Each search's name, kind and position. The positions are from the engine's own games.
const SEARCHES: [(&str, Search, &str); 13] = [
    ("othello-opening", Search::Othello { depth: 14, lines: 1 }, "f5d6c3d3c4b3c6f4e6c5"),
    (
        "othello-multi-pv",
        Search::Othello { depth: 11, lines: 3 },
        "d3c5e6f5c6e3c4d6d7c3d2b5c2b4b3c7f6f4a6a4f2e2a5a7",
    ),
    ("othello-full-width", Search::OthelloFullWidth { depth: 7 }, "e6f4c3c4d3d6f6c6d7c7f5d8c8b8c5e8f3b4b5c2"),
    (
        "othello-to-the-end",
        Search::Othello { depth: 60, lines: 2 },
        "d3c5f6f5e6e3c3f3g6d2c6d6b5f4e2f7c4c2d1d7c7b4g4a5g3e7b6f1e1c1g5a6e8c8d8f8b3a4a2f2g2h1",
    ),
    (
        "othello-solve",
        Search::OthelloSolve(EXACT_SCORE),
        "d3c5e6f5c6e3c4d6d7c3d2b5c2b4b3c7f6f4a6a4f2e2a5a7b6e8g3f3e1h3g5a3h4e7h2c1c8h5",
    ),
    (
        "othello-outcomes",
        Search::OthelloSolve(EVERY_OUTCOME),
        "e6f4c3c4d3d6f6c6d7c7f5d8c8b8c5e8f3b4b5c2a4d2b6a3e3b3e2e7c1a7b2f7g8f2a2a1f1a5a6g4b1",
    ),
    ("gomoku-freestyle", Search::Gomoku { rule: Rule::Freestyle, size: 15, depth: 16, lines: 1 }, "h8h7g9i7"),
    (
        "gomoku-standard",
        Search::Gomoku { rule: Rule::Standard, size: 15, depth: 16, lines: 1 },
        "h8h7j7j8n7i6j5g6i8f7",
    ),
    (
        "gomoku-renju",
        Search::Gomoku { rule: Rule::Renju, size: 15, depth: 12, lines: 1 },
        "k3k6j5i6l4m5l6j6h6l5",
    ),
    (
        "gomoku-multi-pv",
        Search::Gomoku { rule: Rule::Freestyle, size: 20, depth: 12, lines: 3 },
        "k3k6j5i6l4m5",
    ),
    (
        "gomoku-vcf",
        Search::GomokuSolve(Rule::Freestyle, Threats::Fours),
        "h8h7g9i7n7i6j7h6i8k6j6j5g8j8g5k4l3i4g7g6h3k5k3",
    ),
    (
        "gomoku-vct",
        Search::GomokuSolve(Rule::Standard, Threats::ThreesAndFours),
        "h8h7j7j8n7i6j5g6i8f7k6l5i4l7j4",
    ),
    ("gomoku-renju-vct", Search::GomokuSolve(Rule::Renju, Threats::Vct), "k3k6j5i6l4m5l6j6h6l5"),
];

/// Runs fixed searches and solves of both games on `tier`, each on one thread from an empty transposition table, and
/// gives their node counts. They are the same on every tier and platform. It fails only if memory is refused.
///
/// ```no_run
/// use dawnstone::simd::Tier;
///
/// for search in dawnstone::benchmark::signature(Tier::active())? {
///     println!("{} {}", search.name, search.nodes);
/// }
/// # Ok::<(), Box<dyn std::error::Error + Send + Sync>>(())
/// ```
pub fn signature(tier: Tier) -> Result<Vec<NodeCount>, Box<dyn Error + Send + Sync>> {
    // The table is small, so that its replacement policy is part of the signature.
    let settings = Settings::default().with_hash_megabytes(1).with_tier(tier);
    let mut counts = Vec::new();
    for (name, search, position) in SEARCHES {
        counts.push(NodeCount { name, nodes: search.nodes(position, settings)? });
    }
    Ok(counts)
}

impl Search {
    fn nodes(self, position: &str, settings: Settings) -> Result<u64, Box<dyn Error + Send + Sync>> {
        let to_depth = |depth| Limits::default().with_depth(depth);
        Ok(match self {
            Search::Othello { depth, lines } => {
                let mut engine = othello::Engine::new(settings)?;
                engine.analyze_with(&position.parse()?, &to_depth(depth), lines, |_| {}).nodes
            }
            Search::OthelloFullWidth { depth } => {
                let mut engine = othello::Engine::with_evaluator(Situation, settings)?;
                engine.analyze(&position.parse()?, &to_depth(depth)).nodes
            }
            Search::OthelloSolve(goal) => {
                othello::Engine::new(settings)?.solve(&position.parse()?, goal, &Limits::default())?.nodes
            }
            Search::Gomoku { rule, size, depth, lines } => {
                let position = gomoku::Position::parse(position, rule, size)?;
                gomoku::Engine::new(settings)?.analyze_with(&position, &to_depth(depth), lines, |_| {}).nodes
            }
            Search::GomokuSolve(rule, threats) => {
                let position = gomoku::Position::parse(position, rule, 15)?;
                gomoku::Engine::new(settings)?.solve(&position, threats, &Limits::default()).nodes
            }
        })
    }
}
