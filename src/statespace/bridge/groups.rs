//! The groups that can set out from a bank.

use std::iter::successors;

use super::People;

/// The `count` fastest of all.
pub(super) fn first(count: u32) -> People {
    !People::MAX.unbounded_shl(count)
}

pub(super) fn fastest(people: People) -> People {
    people & people.wrapping_neg()
}

/// Every group of one to `capacity` of these people. There can be billions, so they are made on demand.
pub(super) fn all(people: People, capacity: u32) -> impl Iterator<Item = People> {
    // This counts upwards in the bits of `people`, with the others set so that carries run through them.
    // A full group has its lowest bit added in place of 1, which skips the groups that would be too large.
    let next = move |&group: &People| {
        let increment = if group.count_ones() < capacity { 1 } else { fastest(group) };
        Some((group | !people).wrapping_add(increment) & people).filter(|&group| group != 0)
    };
    successors(next(&0), next)
}

/// The groups that [`Pruning::Order`](super::Pruning::Order) allows.
///
/// Any plan's trips can be traded and reordered, at no cost, until the torch is only ever brought back
/// by the `capacity` fastest, the runners; the slowest cross in full groups of their own; and everyone
/// else goes with runners, in order from the fast end. So those waiting are always some of the runners
/// and one unbroken stretch of the rest.
pub(super) fn orderly(waiting: People, capacity: u32) -> impl Iterator<Item = People> {
    let mut groups = Vec::new();
    if waiting.count_ones() <= capacity {
        groups.push(waiting);
    } else {
        groups.extend(tails(waiting).find(|slowest| slowest.count_ones() == capacity));
        let runners = (waiting & first(capacity)).count_ones() as usize;
        for (unescorted, escorts) in tails(waiting).zip(0..).take(runners + 1).skip(1) {
            for passengers in tails(unescorted).take(runners + 1 - escorts) {
                let left_behind = tails(passengers).take(capacity as usize + 1 - escorts);
                groups.extend(left_behind.map(|rest| (waiting ^ unescorted) | (passengers ^ rest)));
            }
        }
    }
    groups.sort_unstable();
    groups.dedup();
    groups.into_iter()
}

/// These people, then all but the fastest, and so on down to nobody.
fn tails(people: People) -> impl Iterator<Item = People> {
    successors(Some(people), |&rest| (rest != 0).then(|| rest ^ fastest(rest)))
}
