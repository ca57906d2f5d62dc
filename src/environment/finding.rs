//! What an engine makes of a position, as the same few numbers for either game.

use super::Numbered;
use crate::gomoku::{self, Threats, Verdict};
use crate::othello::{self, Goal, Unsolved};
use crate::search::{Limits, Settings, SettingsError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    /// The best move within the limits.
    Search,
    /// Othello's final score, or whether Gomoku is won by threats.
    Solve,
    /// Only Othello's outcome, or whether Gomoku is won by fours.
    SolveQuickly,
}

/// The answer to a [`Question`], for the side to move. A solve that met a limit has only its nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Finding {
    pub best: Option<usize>,
    /// On the game's own scale. A win by threats is 1.
    pub score: f64,
    pub exact: bool,
    /// The plies that were searched, or those of a solve's line.
    pub depth: u32,
    pub nodes: u64,
}

/// A game that has an engine.
pub(crate) trait Examined: Numbered {
    fn engine(settings: Settings) -> Result<Self::Engine, SettingsError>;

    fn clear(engine: &mut Self::Engine);

    fn examine(&self, engine: &mut Self::Engine, question: Question, limits: &Limits) -> Finding;
}

impl Examined for othello::Position {
    fn engine(settings: Settings) -> Result<Self::Engine, SettingsError> {
        othello::Engine::new(settings)
    }

    fn clear(engine: &mut Self::Engine) {
        engine.clear();
    }

    fn examine(&self, engine: &mut Self::Engine, question: Question, limits: &Limits) -> Finding {
        let number = |best: Option<_>| best.map(|mv| self.action_of(mv));
        if question == Question::Search {
            let othello::Analysis { best, score, exact, depth, nodes, .. } = engine.analyze(self, limits);
            return Finding { best: number(best), score: score.discs(), exact, depth, nodes };
        }
        match engine.solve(
            self,
            Goal::default().with_outcome_only(question == Question::SolveQuickly),
            limits,
        ) {
            Ok(othello::Solution { best, score, lines, nodes, .. }) => {
                let depth = lines.first().map_or(0, |line| line.pv.len() as u32);
                Finding { best: number(best), score: score.into(), exact: true, depth, nodes }
            }
            Err(Unsolved(progress)) => Finding { nodes: progress.nodes, ..Finding::default() },
        }
    }
}

impl Examined for gomoku::Position {
    fn engine(settings: Settings) -> Result<Self::Engine, SettingsError> {
        gomoku::Engine::new(settings)
    }

    fn clear(engine: &mut Self::Engine) {
        engine.clear();
    }

    fn examine(&self, engine: &mut Self::Engine, question: Question, limits: &Limits) -> Finding {
        let number = |best: Option<_>| best.map(|point| self.action_of(point));
        if question == Question::Search {
            let gomoku::Analysis { best, score, exact, depth, nodes, .. } = engine.analyze(self, limits);
            return Finding { best: number(best), score: score.into(), exact, depth, nodes };
        }
        let threats =
            if question == Question::SolveQuickly { Threats::Fours } else { Threats::ThreesAndFours };
        let gomoku::Solution { verdict, nodes, .. } = engine.solve(self, threats, limits);
        match verdict {
            Verdict::Win(line) => Finding {
                best: number(line.first().copied()),
                score: 1.0,
                exact: true,
                depth: line.len() as u32,
                nodes,
            },
            verdict => Finding { exact: verdict == Verdict::None, nodes, ..Finding::default() },
        }
    }
}
