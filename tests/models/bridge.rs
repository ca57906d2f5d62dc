//! The bridge, against a closed form and against trying everything.

use dawnstone::statespace::bridge::{Bridge, Pruning};
use dawnstone::statespace::{Closures, Failure, Limits, a_star, breadth_first};
use rand::RngExt;

use crate::models::cases;
use crate::models::search::exact;

const PRUNINGS: [Pruning; 3] = [Pruning::None, Pruning::Torch, Pruning::Order];

/// Times that are often equal, or close, or far apart.
fn random_times(rng: &mut crate::models::Rng, people: usize) -> Vec<u64> {
    let scale = rng.random_range(1..12);
    (0..people).map(|_| rng.random_range(0..1_u64 << scale) >> rng.random_range(0..scale)).collect()
}

/// The least total for a capacity of 2 (G. Rote, 2002), where the slowest cross in `pairs` pairs.
fn closed_form(times: &[u64]) -> u128 {
    let mut times: Vec<u128> = times.iter().map(|&time| time.into()).collect();
    times.sort_unstable();
    let total = |pairs: usize| {
        let hidden: u128 = times.iter().rev().skip(1).step_by(2).take(pairs).sum();
        let rest: u128 = times[2..].iter().sum();
        (times.len() - 2 - pairs) as u128 * times[0] + (2 * pairs + 1) as u128 * times[1] + rest - hidden
    };
    (0..times.len() / 2).map(total).min().unwrap()
}

/// The least total, with every set of people tried at every step.
fn by_trying_everything(times: &[u64], capacity: usize) -> Result<u128, Failure> {
    let everyone = (1_u32 << times.len()) - 1;
    let steps = |&(waiting, is_across): &(u32, bool)| {
        let bank = if is_across { everyone ^ waiting } else { waiting };
        let pace =
            |group: u32| (0..times.len()).filter(|i| group >> i & 1 == 1).map(|i| times[i]).max().unwrap();
        let groups =
            (1..=bank).filter(move |group| group & !bank == 0 && group.count_ones() as usize <= capacity);
        groups.map(move |group| ((waiting ^ group, !is_across), u128::from(pace(group))))
    };
    let problem = Closures::new((everyone, false), steps, |state| state.0 == 0);
    breadth_first(&problem, &Limits::default()).plan.map(|plan| plan.cost)
}

/// Solves it, and checks that the crossings can be made and add up.
fn solve(times: &[u64], capacity: usize, pruning: Pruning) -> Result<u128, Failure> {
    let bridge = Bridge::new(times, capacity).unwrap().with_pruning(pruning);
    let plan = a_star(&bridge, &Limits::default()).plan?;
    let (mut is_across, mut total) = (vec![false; times.len()], 0);
    for (number, crossing) in bridge.crossings(&plan.states).enumerate() {
        assert!(crossing.people.len() <= capacity && crossing.is_return == (number % 2 == 1));
        for &person in &crossing.people {
            assert_eq!(std::mem::replace(&mut is_across[person], !crossing.is_return), crossing.is_return);
        }
        total += u128::from(crossing.people.iter().map(|&person| times[person]).max().unwrap());
    }
    assert!(!is_across.contains(&false) && total == plan.cost);
    Ok(total)
}

#[test]
fn every_method_gets_the_classic_parties_over() {
    for (times, cost) in [(&[10, 5, 2, 1][..], 17), (&[1, 3, 6, 8, 12], 29)] {
        for pruning in PRUNINGS {
            let reports = exact(&Bridge::new(times, 2).unwrap().with_pruning(pruning), &Limits::default());
            assert_eq!(reports.map(|report| report.plan.unwrap().cost), [cost; 4]);
        }
    }
}

#[test]
fn pairs_take_what_the_closed_form_says() {
    for (mut rng, people) in cases(301).zip((2..=31).cycle().take(300).chain([Bridge::MAX_PEOPLE])) {
        let times = random_times(&mut rng, people);
        assert_eq!(solve(&times, 2, Pruning::Order), Ok(closed_form(&times)), "{times:?}");
    }
}

#[test]
fn no_pruning_loses_anything() {
    for mut rng in cases(500) {
        let (people, capacity) = (rng.random_range(0..=9), rng.random_range(0..=5));
        let times = random_times(&mut rng, people);
        let least = by_trying_everything(&times, capacity);
        assert_eq!(
            PRUNINGS.map(|pruning| solve(&times, capacity, pruning)),
            [least; 3],
            "{times:?}, {capacity}"
        );
    }
}

#[test]
fn crossing_in_order_loses_nothing_in_larger_parties() {
    for mut rng in cases(30) {
        let (people, capacity) = (rng.random_range(10..=13), rng.random_range(3..=4));
        let times = random_times(&mut rng, people);
        let least = solve(&times, capacity, Pruning::Torch);
        assert_eq!(solve(&times, capacity, Pruning::Order), least, "{times:?}, {capacity}");
    }
}

#[test]
fn the_longest_times_do_not_overflow() {
    let times = [u64::MAX; Bridge::MAX_PEOPLE];
    assert_eq!(solve(&times, 2, Pruning::Order), Ok(253 * u128::from(u64::MAX)));
    assert_eq!(solve(&times, usize::MAX, Pruning::Order), Ok(u64::MAX.into()));
    assert!(Bridge::new(&[1; Bridge::MAX_PEOPLE + 1], 2).is_err());
}
