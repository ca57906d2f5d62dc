//! `puzzle bridge`.

use std::io::{self, Write};
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::anyhow;
use clap::error::ErrorKind;
use clap::{Args, ValueEnum};
use dawnstone::statespace::bridge::{Banks, Bridge, Crossing, Pruning};
use dawnstone::statespace::{self, Failure, Limits, Plan, Report};

use super::picture;
use super::times::{self, Unit};
use crate::options::seconds;
use crate::output::{Picture, svg_path};
use crate::terminal::{Terminal, effort};

/// With `--compare`, a hopeless method must not keep the others waiting.
const COMPARE_TIME: Duration = Duration::from_secs(5);

/// Solve the bridge-and-torch puzzle: get everyone across a bridge in the least time, with only one torch
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone puzzle bridge 10 5 2 1 --compare")]
pub struct Arguments {
    /// How long each person takes to cross
    #[arg(value_name = "TIME", allow_negative_numbers = true)]
    times: Vec<String>,
    /// How many people may be on the bridge at once
    #[arg(long, value_name = "N", default_value_t = 2)]
    capacity: usize,
    /// The search algorithm
    #[arg(long, value_enum, default_value_t = Method::Best)]
    method: Method,
    /// Run every algorithm, and compare how many states each expands
    #[arg(long)]
    compare: bool,
    /// Which crossings to leave out of the search. Every choice still finds an optimal plan
    #[arg(long, value_enum, default_value_t = Prune::Order)]
    prune: Prune,
    /// With --method bound, look only for plans that take at most this long
    #[arg(long, value_name = "TIME")]
    bound: Option<String>,
    /// Give up after expanding this many states
    #[arg(long, value_name = "N")]
    nodes: Option<NonZeroU64>,
    /// Give up after this many seconds [default: no limit, or 5 for each algorithm with --compare]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Give up if more than this many states would be held in memory
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT_STATES)]
    states: usize,
    /// Draw the crossings in this SVG file
    #[arg(long, value_name = "FILE", value_parser = svg_path())]
    timeline: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Method {
    /// Breadth-first search in order of cost (uniform-cost search)
    Breadth,
    /// A* search: best first, by the cost so far plus an estimate of the rest
    Best,
    /// Greedy best-first search, by the estimate alone. Its plan may not be optimal
    Greedy,
    /// Depth-first branch and bound
    Bound,
    /// Iterative-deepening A*
    Ida,
}

#[derive(Clone, Copy, ValueEnum)]
enum Prune {
    /// Try every group of people, in both directions
    None,
    /// Only the fastest person on the far side brings the torch back
    Torch,
    /// The fastest person brings the torch back, and people also cross in order of speed
    Order,
}

impl Arguments {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        if self.bound.is_some() && !self.compare && self.method != Method::Bound {
            clap::Error::raw(ErrorKind::ArgumentConflict, "--bound needs --method bound\n").exit();
        }
        let words = times::words(&self.times)?;
        let unit = Unit::of(words.iter().copied().chain(self.bound.as_deref()));
        let times: Vec<u64> = words.iter().map(|time| unit.pace(time)).collect::<Result<_, _>>()?;
        let bound = self.bound.as_deref().map(|bound| unit.count(bound)).transpose()?;
        let bridge = Bridge::new(&times, self.capacity)?.with_pruning(match self.prune {
            Prune::None => Pruning::None,
            Prune::Torch => Pruning::Torch,
            Prune::Order => Pruning::Order,
        });
        let timeline = Picture::new(self.timeline.as_deref(), None::<PathBuf>)?;
        let stop = terminal.catch_interrupt()?;
        let mut limits = Limits::default().with_states(self.states).with_stop(move || stop.is_raised());
        (limits.nodes, limits.time) =
            (self.nodes.map(u64::from), self.time.or(self.compare.then_some(COMPARE_TIME)));
        let solve = |method: Method| {
            let started = Instant::now();
            let report = method.search(&bridge, bound, &limits);
            let elapsed = started.elapsed();
            let crossings = found(&report).iter().flat_map(|plan| bridge.crossings(&plan.states)).collect();
            Answer { method, report, crossings, elapsed, times: &times, unit }
        };

        let answer = solve(self.method);
        if self.compare {
            terminal
                .heading(format_args!("{:8} {:>12} {:>12} {:>9}", "method", "cost", "expanded", "seconds"))?;
            for &method in Method::value_variants() {
                let other = (method != self.method).then(|| solve(method));
                // As JSON, the chosen method is the summary.
                if other.is_some() || !terminal.is_json() {
                    other.as_ref().unwrap_or(&answer).print(terminal, Answer::row)?;
                }
            }
            terminal.heading("")?;
        }
        answer.print(terminal, Answer::story)?;
        if found(&answer.report).is_some() {
            timeline.draw(|| picture::timeline(&times, &answer.crossings, unit))?;
        }
        answer.report.plan.map(drop).map_err(|failure| self.explain(failure, times.len()))
    }

    fn explain(&self, failure: Failure, people: usize) -> anyhow::Error {
        match (failure, self.capacity, &self.bound) {
            (Failure::NoPlan, 0, _) => anyhow!("{failure}: with a capacity of 0, nobody can cross"),
            (Failure::NoPlan, 1, _) if people > 1 => {
                anyhow!("{failure}: with a capacity of 1, whoever crosses must bring the torch back")
            }
            (Failure::NoPlan, _, Some(bound)) => anyhow!("{failure} within the bound of {bound}"),
            (Failure::GaveUp(statespace::Reason::Memory), ..) => {
                anyhow!("{failure} (--states {})", self.states)
            }
            _ => failure.into(),
        }
    }
}

impl Method {
    fn search(self, bridge: &Bridge, bound: Option<u128>, limits: &Limits) -> Report<Banks, u128> {
        match self {
            Method::Breadth => statespace::breadth_first(bridge, limits),
            Method::Best => statespace::a_star(bridge, limits),
            Method::Greedy => statespace::greedy_best_first(bridge, limits),
            Method::Bound => statespace::branch_and_bound(bridge, bound, limits),
            Method::Ida => statespace::ida_star(bridge, limits),
        }
    }

    fn name(self) -> String {
        self.to_possible_value().map_or_else(String::new, |value| value.get_name().into())
    }
}

/// The plan, or else the best that was found before giving up.
fn found(report: &Report<Banks, u128>) -> Option<&Plan<Banks, u128>> {
    report.plan.as_ref().ok().or(report.best_so_far.as_ref())
}

struct Answer<'a> {
    method: Method,
    report: Report<Banks, u128>,
    crossings: Vec<Crossing>,
    elapsed: Duration,
    times: &'a [u64],
    unit: Unit,
}

impl Answer<'_> {
    fn print(&self, terminal: &Terminal, text: fn(&Self) -> String) -> io::Result<()> {
        writeln!(io::stdout(), "{}", if terminal.is_json() { self.json() } else { text(self) })
    }

    fn cost(&self) -> Option<String> {
        found(&self.report).map(|plan| self.unit.show(plan.cost))
    }

    fn people(&self, crossing: &Crossing, separator: &str) -> String {
        let times: Vec<_> =
            crossing.people.iter().map(|&person| self.unit.show(self.times[person])).collect();
        times.join(separator)
    }

    /// Written out, since a `serde_json::Value` would round a sum beyond 64 bits.
    fn json(&self) -> String {
        let step = |crossing: &Crossing| {
            let (people, time) = (self.people(crossing, ","), self.unit.show(crossing.time));
            let direction = if crossing.is_return { "back" } else { "over" };
            format!(r#"{{"people":[{people}],"direction":"{direction}","time":{time}}}"#)
        };
        let result = match self.report.plan {
            Ok(_) => "plan",
            Err(Failure::NoPlan) => "none",
            Err(Failure::GaveUp(_)) => "unknown",
        };
        format!(
            r#"{{"method":"{}","result":"{result}","cost":{},"steps":[{}],"expanded":{},"seconds":{}}}"#,
            self.method.name(),
            self.cost().as_deref().unwrap_or("null"),
            self.crossings.iter().map(step).collect::<Vec<_>>().join(","),
            self.report.expanded,
            self.elapsed.as_secs_f64(),
        )
    }

    fn row(&self) -> String {
        let (method, cost) = (self.method.name(), self.cost().unwrap_or("-".into()));
        let failure =
            self.report.plan.as_ref().err().map_or_else(String::new, |failure| format!("  {failure}"));
        format!(
            "{method:8} {cost:>12} {:>12} {:>9.3}{failure}",
            self.report.expanded,
            self.elapsed.as_secs_f64()
        )
    }

    fn story(&self) -> String {
        let (mut story, mut clock) = (String::new(), 0);
        let width = self.cost().map_or(0, |cost| cost.len() + 2);
        for crossing in &self.crossings {
            let (start, direction) =
                (self.unit.show(clock), if crossing.is_return { "<- back" } else { "over ->" });
            story += &format!("at {start:>width$}  {direction}  {}\n", self.people(crossing, ", "));
            clock += u128::from(crossing.time);
        }
        let verdict = self.cost().map_or_else(String::new, |cost| format!("everyone is across at {cost}; "));
        story + &verdict + &effort(self.report.expanded, self.elapsed)
    }
}
