//! `othello solve`.

use std::time::Duration;

use clap::Args;
use dawnstone::formats::obf::Problem;
use dawnstone::game::Game;
use dawnstone::othello::{Engine, Goal, Line, Position, Progress, Solution};
use dawnstone::search::Limits;
use serde_json::{Value, json};

use super::for_each_problem;
use crate::analyze::line_text;
use crate::input::PositionFlags;
use crate::options::{EngineFlags, seconds};
use crate::terminal::{Terminal, effort, strings};

/// Prove the result of best play, and check it against any scores in the file
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone othello solve --file problems.obf")]
pub struct Arguments {
    #[command(flatten)]
    positions: PositionFlags,
    /// Prove only win, draw or loss, scored 1, 0 and -1
    #[arg(long)]
    wld: bool,
    /// Score every move
    #[arg(long)]
    all: bool,
    /// Give up on a position after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Arguments {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        let stop = terminal.catch_interrupt()?;
        let mut limits = Limits::default().with_stop(&stop);
        limits.time = self.time;
        let goal = Goal::default().with_outcome_only(self.wld).with_all_moves(self.all);
        let mut engine = Engine::new(self.engine.settings())?;
        let (mut positions, mut wrong, mut nodes, mut elapsed) = (0, 0, 0, Duration::ZERO);

        for_each_problem(&self.positions, terminal, &stop, |line, problem: Problem| {
            let place = line.map(|line| format!("line {line}: ")).unwrap_or_default();
            let empties = problem.position.board().empties().len();
            let report = |Progress { lower, upper, nodes, elapsed, .. }| {
                terminal.progress(|| {
                    format!(
                        "{place}{empties} empty squares, score {lower:+} to {upper:+}, {}",
                        effort(nodes, elapsed)
                    )
                });
            };
            match engine.solve_with(&problem.position, goal, &limits, report) {
                Ok(solution) => {
                    terminal.print(
                        self.json(&problem.position, &solution),
                        format_args!("{place}{}", self.text(&problem.position, &solution)),
                    )?;
                    if !self.confirms(&mut engine, &limits, &problem, &solution) {
                        let answers: Vec<_> =
                            problem.answers.iter().map(|(mv, score)| format!("{mv}:{score:+}")).collect();
                        terminal.fail(format_args!(
                            "{place}this differs from the scores given, {}",
                            answers.join(" ")
                        ));
                        wrong += 1;
                    }
                    (positions, nodes, elapsed) =
                        (positions + 1, nodes + solution.nodes, elapsed + solution.elapsed);
                }
                Err(unsolved) if stop.is_raised() => terminal.note(format_args!("{place}{unsolved}")),
                Err(unsolved) => {
                    terminal.fail(format_args!("{place}{unsolved}; analyze gives a likely score"))
                }
            }
            Ok(())
        })?;

        if self.positions.file.is_some() {
            terminal.print(
                json!({ "positions": positions, "wrong": wrong, "nodes": nodes, "seconds": elapsed.as_secs_f64() }),
                format_args!("{positions} solved, {wrong} wrong, {}", effort(nodes, elapsed)),
            )?;
        }
        Ok(())
    }

    /// Where the file names another best move, that one must be as good.
    fn confirms(&self, engine: &mut Engine, limits: &Limits, problem: &Problem, solution: &Solution) -> bool {
        let named_best = problem.answers.iter().filter(|&&(_, score)| Some(score) == problem.score());
        let named_best: Vec<_> = named_best.map(|&(mv, _)| mv).collect();
        let is_as_good = |&mv| {
            let (mut next, goal) = (problem.position, Goal::default().with_outcome_only(self.wld));
            next.try_play(mv).is_ok()
                && engine.solve(&next, goal, limits).map_or(true, |reply| -reply.score == solution.score)
        };
        problem.agrees_with(solution, self.wld)
            && (solution.best.is_none_or(|best| named_best.contains(&best))
                || named_best.first().is_none_or(is_as_good))
    }

    fn json(&self, position: &Position, solution: &Solution) -> Value {
        let mut json = json!({
            "position": position.to_string(),
            "best": solution.best.map(|mv| mv.to_string()),
            "score": solution.score,
            "result": result(solution.score),
            "pv": strings(solution.lines.first().map_or(&[][..], |line| &line.pv)),
            "nodes": solution.nodes,
            "seconds": solution.elapsed.as_secs_f64(),
        });
        if self.all {
            let whole = |line: &Line| {
                let mut json = json!(line);
                json["score"] = (line.score.hundredths() / 100).into();
                json
            };
            json["lines"] = solution.lines.iter().map(whole).collect();
        }
        json
    }

    fn text(&self, position: &Position, solution: &Solution) -> String {
        let best = solution.best.map_or("the game is over".into(), |mv| format!("best {mv}"));
        let score =
            if self.wld { format!("a {}", result(solution.score)) } else { format!("{:+}", solution.score) };
        let mut text =
            format!("{best}, {score} for {} ({})", position.turn(), effort(solution.nodes, solution.elapsed));
        for line in solution.lines.iter().filter(|_| self.all || !self.wld && self.positions.file.is_none()) {
            let outcome = || format!("{:4} {}", line.mv, result(line.score.hundredths()));
            text += &format!("\n  {}", if self.wld { outcome() } else { line_text(line) });
        }
        text
    }
}

fn result(score: i32) -> &'static str {
    ["loss", "draw", "win"][(score.signum() + 1) as usize]
}
