//! The methods, against a plain relaxation and against each other.

use std::time::Duration;

use dawnstone::statespace::*;
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::models::cases;
use crate::models::sliding_tiles::Tiles;

/// The methods that promise the cheapest plan.
pub fn exact<P: Problem>(problem: &P, limits: &Limits) -> [Report<P::State, P::Cost>; 4] {
    let bound = branch_and_bound(problem, None, limits);
    [breadth_first(problem, limits), a_star(problem, limits), bound, ida_star(problem, limits)]
}

fn costs<P: Problem>(problem: &P, limits: &Limits) -> [Result<P::Cost, Failure>; 4] {
    exact(problem, limits).map(|report| report.plan.map(|plan| plan.cost))
}

/// Edges between states from 0, the start, to `SIZE - 1`, the goal. They have cycles and free steps.
struct Graph(Vec<(usize, usize, u32)>);

const SIZE: usize = 12;

impl Graph {
    fn random(rng: &mut crate::models::Rng) -> Graph {
        let count = rng.random_range(5..40);
        let edge = |_| (rng.random_range(0..SIZE), rng.random_range(0..SIZE), rng.random_range(0..20));
        Graph((0..count).map(edge).collect())
    }

    fn steps(&self, state: usize) -> impl Iterator<Item = (usize, u32)> {
        self.0.iter().filter(move |edge| edge.0 == state).map(|edge| (edge.1, edge.2))
    }

    /// Each state's cost to the goal.
    fn distances(&self) -> [Option<u32>; SIZE] {
        let mut distances = [None; SIZE];
        distances[SIZE - 1] = Some(0);
        for &(from, to, cost) in (0..SIZE).flat_map(|_| &self.0) {
            distances[from] = distances[from].into_iter().chain(distances[to].map(|rest| rest + cost)).min();
        }
        distances
    }

    /// Checks that `plan` can be walked for its cost.
    fn check(&self, plan: &Plan<usize, u32>) {
        let step =
            |pair: &[usize]| self.steps(pair[0]).filter(|step| step.0 == pair[1]).map(|step| step.1).min();
        assert_eq!((plan.states[0], plan.states.last()), (0, Some(&(SIZE - 1))));
        assert!(plan.states.windows(2).map(|pair| step(pair).unwrap()).sum::<u32>() <= plan.cost);
    }
}

#[test]
fn plans_are_the_cheapest_under_any_estimate_that_is_not_too_high() {
    for mut rng in cases(2000) {
        let graph = Graph::random(&mut rng);
        let distances = graph.distances();
        let guesses = distances.map(|distance| rng.random_range(0..=distance.unwrap_or(50)));
        let problem = Closures::new(0, |&state| graph.steps(state), |&state| state == SIZE - 1);
        let problem = problem.with_estimate(|&state| guesses[state]);
        for report in exact(&problem, &Limits::default()) {
            report.plan.iter().for_each(|plan| graph.check(plan));
            assert_eq!(report.plan.map(|plan| plan.cost), distances[0].ok_or(Failure::NoPlan));
        }
        let hurried = greedy_best_first(&problem, &Limits::default()).plan;
        assert_eq!(hurried.inspect(|plan| graph.check(plan)).is_ok(), distances[0].is_some());

        let eighths = |&state: &usize| graph.steps(state).map(|(next, cost)| (next, f64::from(cost) / 8.0));
        let fractional = Closures::new(0, eighths, |&state| state == SIZE - 1);
        let expected = distances[0].map(|cost| f64::from(cost) / 8.0).ok_or(Failure::NoPlan);
        assert_eq!(costs(&fractional, &Limits::default()), [expected; 4]);
    }
}

#[test]
fn a_doubled_estimate_gives_at_most_double_the_cost() {
    for mut rng in cases(500) {
        let graph = Graph::random(&mut rng);
        let distances = graph.distances();
        let problem = Closures::new(0, |&state| graph.steps(state), |&state| state == SIZE - 1);
        let problem = problem.with_estimate(|&state| distances[state].map_or(u32::INFINITE, |rest| 2 * rest));
        match a_star(&problem, &Limits::default()).plan {
            Ok(plan) => assert!(plan.cost <= 2 * distances[0].unwrap()),
            Err(failure) => assert_eq!((failure, distances[0]), (Failure::NoPlan, None)),
        }
    }
}

#[test]
fn an_opening_bound_admits_exactly_the_plans_within_it() {
    for mut rng in cases(500) {
        let (graph, bound) = (Graph::random(&mut rng), rng.random_range(0..30));
        let problem = Closures::new(0, |&state| graph.steps(state), |&state| state == SIZE - 1);
        let cost = branch_and_bound(&problem, Some(bound), &Limits::default()).plan.map(|plan| plan.cost);
        assert_eq!(cost, graph.distances()[0].filter(|&cost| cost <= bound).ok_or(Failure::NoPlan));
    }
}

#[test]
fn sliding_tiles_cost_what_the_pathfinding_crate_finds() {
    let shuffle = |mut rng| {
        let mut tiles: Vec<u32> = (0..9).collect();
        tiles.shuffle(&mut rng);
        Tiles::new(&tiles).ok()
    };
    for tiles in cases(40).filter_map(shuffle) {
        let (steps, estimate) = (|&board: &_| tiles.slides(board), |board: &_| tiles.estimate(board));
        let (_, cost) =
            pathfinding::prelude::astar(&tiles.start(), steps, estimate, |at| tiles.is_goal(at)).unwrap();
        let bound = branch_and_bound(&tiles, Some(31), &Limits::default());
        for report in [a_star(&tiles, &Limits::default()), ida_star(&tiles, &Limits::default()), bound] {
            assert_eq!(report.plan.map(|plan| (plan.cost, plan.states.len())), Ok((cost, cost as usize + 1)));
        }
    }
}

#[test]
fn each_limit_is_named_when_it_ends_a_search() {
    let endless = Closures::new(0, |&n: &u64| [(n + 1, 0), (n + 2, 0)], |_| false);
    let limits = [
        (Limits::default().with_nodes(100), Reason::Nodes),
        (Limits::default().with_states(1000), Reason::Memory),
        (Limits::default().with_time(Duration::ZERO), Reason::Time),
        (Limits::default().with_stop(|| true), Reason::Stopped),
    ];
    for (limits, reason) in &limits {
        assert_eq!(costs(&endless, limits), [Err::<u32, _>(Failure::GaveUp(*reason)); 4]);
    }
    assert_eq!(exact(&endless, &limits[0].0).map(|report| report.expanded), [100; 4]);

    let bushy = Closures::new(0, |_: &u64| (1..).map(|n| (n, 0_u32)), |_| false);
    assert_eq!(costs(&bushy, &limits[1].0), [Err(Failure::GaveUp(Reason::Memory)); 4]);
}

#[test]
fn branch_and_bound_keeps_its_best_plan_when_it_gives_up() {
    let tiles = Tiles::new(&[8, 7, 6, 0, 4, 1, 2, 5, 3]).unwrap();
    let whole = branch_and_bound(&tiles, Some(61), &Limits::default());
    let cut = branch_and_bound(&tiles, Some(61), &Limits::default().with_nodes(whole.expanded - 1));
    assert_eq!((whole.plan.unwrap().cost, whole.best_so_far), (31, None));
    assert_eq!(cut.plan, Err(Failure::GaveUp(Reason::Nodes)));
    assert!((31..=61).contains(&cut.best_so_far.unwrap().cost));
}

#[test]
fn costs_that_cannot_be_added_up_are_named() {
    fn line<C: Cost>(step: C) -> [Result<C, Failure>; 4] {
        costs(&Closures::new(0, |&n: &u32| [(n + 1, step)], |&n| n == 3), &Limits::default())
    }
    assert_eq!(line(-1), [Err(Failure::GaveUp(Reason::BadCost)); 4]);
    assert_eq!(line(f32::NAN), [Err(Failure::GaveUp(Reason::BadCost)); 4]);
    let steps = Closures::new(0, |&n: &u32| [(n + 1, 1.0)], |&n| n == 3);
    let report = branch_and_bound(&steps, Some(f64::NAN), &Limits::default());
    assert_eq!(report.plan, Err(Failure::GaveUp(Reason::BadCost)));
    assert_eq!(line(100_u8), [Err(Failure::GaveUp(Reason::Overflow)); 4]);
    assert_eq!(line(f64::INFINITY), [Err(Failure::NoPlan); 4]);
    assert_eq!(line(-0.0), [Ok(0.0); 4]);
}

#[test]
fn a_plan_may_have_no_steps_or_very_many() {
    for length in [0, 200_000] {
        let steps = |&n: &u32| [(n + 1, 1), (n / 2, 0)];
        let problem = Closures::new(0, steps, |&n| n == length).with_estimate(|&n| length.saturating_sub(n));
        assert_eq!(costs(&problem, &Limits::default()), [Ok(length); 4]);
    }
    let ring = Closures::new(0, |&n: &u32| [((n + 1) % 5000, 0)], |_| false);
    assert_eq!(costs(&ring, &Limits::default()), [Err::<u32, _>(Failure::NoPlan); 4]);
}
