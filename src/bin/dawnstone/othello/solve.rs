//! `othello solve`.

use std::time::{Duration, Instant};

use clap::Args;
use dawnstone::formats::obf::Problem;
use dawnstone::game::Game;
use dawnstone::othello::{Engine, Goal, Line, Position, Progress, Solution, Unsolved};
use dawnstone::search::{Limits, Settings};
use serde_json::{Value, json};

use super::for_each_problem;
use crate::analyze::line_text;
use crate::book::{BookFlag, LazyBook, answer_of};
use crate::input::{PositionFlags, place};
use crate::options::{EngineFlags, seconds};
use crate::team::Team;
use crate::terminal::{Terminal, effort, strings};

/// A file's positions with up to this many empty squares are solved side by side, since threads share larger trees better.
const SIDE_BY_SIDE_EMPTIES: u32 = 22;
/// How many of them each thread is given at a time: at most, and at least.
const MAX_BATCH: usize = 256;
const MIN_BATCH: usize = 4;

/// Solve an endgame exactly. If the --file gives expected scores, the results are checked against them
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone othello solve --file problems.obf")]
pub struct Arguments {
    #[command(flatten)]
    positions: PositionFlags,
    /// Find only whether the position is a win, draw or loss (scored 1, 0 and -1), which is faster
    #[arg(long)]
    wld: bool,
    /// Solve every legal move, not only the best
    #[arg(long)]
    all: bool,
    /// Give up on a position after this many seconds
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    book: BookFlag,
}

/// A problem, and its line if it is from a file.
type Numbered = (Option<usize>, Problem);

/// A solution and whether it agrees with the file, or how far the solve came.
type Answer = Result<(Solution, bool), Unsolved>;

/// The engines in use. Only one kind exists at a time, so that memory stays within `--hash`.
enum Engines {
    None,
    One(Engine),
    Team(Team<Engine>),
}

/// One run of the command.
struct Solving<'a> {
    arguments: &'a Arguments,
    terminal: &'a Terminal,
    settings: Settings,
    limits: Limits,
    book: LazyBook<'a, Position>,
}

/// Totals over the positions that were solved.
#[derive(Default)]
struct Totals {
    positions: u64,
    wrong: u64,
    nodes: u64,
    elapsed: Duration,
}

impl Solving<'_> {
    /// Solves and shows `problems`, in order.
    fn solve_all(
        &self,
        engines: &mut Engines,
        totals: &mut Totals,
        problems: &[Numbered],
    ) -> anyhow::Result<()> {
        if problems.len() >= MIN_BATCH * self.settings.threads {
            if !matches!(engines, Engines::Team(_)) {
                *engines = Engines::None;
                *engines = Engines::Team(Team::new(self.settings, |each| Ok(Engine::new(each)?))?);
            }
        } else if !problems.is_empty() && !matches!(engines, Engines::One(_)) {
            *engines = Engines::None;
            *engines = Engines::One(Engine::new(self.settings)?);
        }
        match engines {
            Engines::None => {}
            Engines::One(engine) => {
                for problem in problems.iter().take_while(|_| !self.limits.stop.is_raised()) {
                    let answer = self.solve(engine, problem)?;
                    totals.elapsed +=
                        answer.as_ref().map_or(Duration::ZERO, |(solution, _)| solution.elapsed);
                    self.show(totals, problem, answer)?;
                }
            }
            Engines::Team(team) => {
                let started = Instant::now();
                let solve = |engine: &mut _, problem: &_| self.solve(engine, problem);
                team.work(problems, &self.limits.stop, solve, |problem, answer| {
                    self.show(totals, problem, answer?)
                })?;
                totals.elapsed += started.elapsed();
            }
        }
        Ok(())
    }

    fn solve(&self, engine: &mut Engine, (line, problem): &Numbered) -> anyhow::Result<Answer> {
        let empties = problem.position.board().empties().len();
        let report = |Progress { lower, upper, estimate, nodes, elapsed, .. }| {
            self.terminal.progress(|| {
                let place = place(*line);
                let estimate = estimate.map(|estimate| format!("; {estimate}")).unwrap_or_default();
                let effort = effort(nodes, elapsed);
                format!("{place}{empties} empty squares, score {lower:+} to {upper:+}, {effort}{estimate}")
            });
        };
        let Arguments { wld, all, .. } = *self.arguments;
        let goal = Goal::default().with_outcome_only(wld).with_all_moves(all);
        let solved = match self.book.get(&problem.position)? {
            Some(book) => {
                answer_of(book.solve(engine, &problem.position, goal, &self.limits, report), self.terminal)?
            }
            None => engine.solve_with(&problem.position, goal, &self.limits, report),
        };
        Ok(solved.map(|solution| {
            let agrees = self.arguments.confirms(engine, &self.limits, problem, &solution);
            (solution, agrees)
        }))
    }

    fn show(&self, totals: &mut Totals, (line, problem): &Numbered, answer: Answer) -> anyhow::Result<()> {
        let Solving { arguments, terminal, .. } = *self;
        let place = place(*line);
        let position = &problem.position;
        match answer {
            Ok((solution, agrees)) => {
                let text = arguments.text(position, &solution);
                terminal.print(arguments.json(position, &solution), format_args!("{place}{text}"))?;
                if !agrees {
                    let answers: Vec<_> =
                        problem.answers.iter().map(|(mv, score)| format!("{mv}:{score:+}")).collect();
                    terminal.fail(format_args!(
                        "{place}this result differs from the scores in the file: {}",
                        answers.join(" ")
                    ));
                    totals.wrong += 1;
                }
                totals.positions += 1;
                totals.nodes += solution.nodes;
            }
            Err(unsolved) => {
                let Unsolved(progress) = unsolved;
                let text = unsolved_text(position, progress);
                terminal.print(unsolved_json(position, progress), format_args!("{place}{text}"))?;
                let bounds = format!("between {:+} and {:+}", progress.lower, progress.upper);
                let note = format!("{place}stopped after {} nodes, with the score {bounds}", progress.nodes);
                if self.limits.stop.is_raised() { terminal.note(note) } else { terminal.fail(note) }
            }
        }
        Ok(())
    }
}

fn unsolved_json(
    position: &Position,
    Progress { lower, upper, estimate, nodes, elapsed, .. }: Progress,
) -> Value {
    json!({
        "position": position.to_string(),
        "best": estimate.map(|estimate| estimate.best.to_string()),
        "score": null,
        "result": "unknown",
        "estimate": estimate.map(|estimate| estimate.score.discs()),
        "confidence": estimate.map(|estimate| estimate.confidence),
        "lower": lower,
        "upper": upper,
        "nodes": nodes,
        "seconds": elapsed.as_secs_f64(),
    })
}

fn unsolved_text(position: &Position, progress: Progress) -> String {
    let estimate = progress.estimate.map(|estimate| format!(": {estimate}")).unwrap_or_default();
    format!("not solved for {}{estimate} ({})", position.turn(), effort(progress.nodes, progress.elapsed))
}

impl Arguments {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        let stop = terminal.catch_interrupt()?;
        let mut limits = Limits::default().with_stop(&stop);
        limits.time = self.time;
        let settings = self.engine.settings();
        let run = Solving { arguments: &self, terminal, settings, limits, book: self.book.lazily() };
        let mut totals = Totals::default();
        let mut engines = Engines::None;

        // Each line of a pipe is answered at once, and a position with a time limit has every thread.
        let may_wait = settings.threads > 1
            && self.time.is_none()
            && self.positions.file.as_deref().is_some_and(|path| path != "-" && path.is_file());
        let mut waiting = Vec::new();
        let read = for_each_problem(&self.positions, terminal, &stop, |line, problem: Problem| {
            let waits = may_wait && problem.position.board().empties().len() <= SIDE_BY_SIDE_EMPTIES;
            if !waits {
                run.solve_all(&mut engines, &mut totals, &std::mem::take(&mut waiting))?;
            }
            waiting.push((line, problem));
            if !waits || waiting.len() == MAX_BATCH * settings.threads {
                run.solve_all(&mut engines, &mut totals, &std::mem::take(&mut waiting))?;
            }
            Ok(())
        });
        run.solve_all(&mut engines, &mut totals, &waiting)?;
        read?;

        if self.positions.file.is_some() {
            let Totals { positions, wrong, nodes, elapsed } = totals;
            terminal.print(
                json!({ "positions": positions, "wrong": wrong, "nodes": nodes, "seconds": elapsed.as_secs_f64() }),
                format_args!("{positions} solved, {wrong} wrong, {}", effort(nodes, elapsed)),
            )?;
        }
        Ok(())
    }

    /// Whether `solution` agrees with the file. If the file names a different best move, that move must score the same.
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
        let score = match solution.score {
            0 => "a draw".into(),
            score if self.wld => format!("a {} for {}", result(score), position.turn()),
            score => format!("{score:+} for {}", position.turn()),
        };
        let mut text = format!("{best}, {score} ({})", effort(solution.nodes, solution.elapsed));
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
