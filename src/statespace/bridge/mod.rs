//! The bridge and the torch.
//!
//! People must cross a bridge at night. It bears only a few at once, they walk at the pace of the
//! slowest, and nobody crosses without the one torch.

mod groups;

use super::Problem;

/// A set of people. Bit 0 is the fastest.
type People = u128;

/// The puzzle, as a [`Problem`].
///
/// ```
/// use dawnstone::statespace::{Limits, a_star, bridge::Bridge};
///
/// let bridge = Bridge::new(&[10, 5, 2, 1], 2)?;
/// let plan = a_star(&bridge, &Limits::default()).plan?;
/// let times: Vec<u64> = bridge.crossings(&plan.states).map(|crossing| crossing.time).collect();
/// assert_eq!((times, plan.cost), (vec![2, 1, 10, 2, 2], 17));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bridge {
    /// Each person's time, and their place in the list that was given; the fastest first.
    people: Vec<(u64, usize)>,
    capacity: u32,
    pruning: Pruning,
}

/// Which crossings are not worth trying. None of these makes the best plan any slower.
///
/// ```
/// use dawnstone::statespace::bridge::{Bridge, Pruning};
/// use dawnstone::statespace::{Limits, breadth_first};
///
/// let bridge = Bridge::new(&[10, 5, 2, 1], 2)?;
/// let pruned = breadth_first(&bridge, &Limits::default());
/// let full = breadth_first(&bridge.with_pruning(Pruning::None), &Limits::default());
/// assert!(pruned.expanded < full.expanded);
/// # Ok::<(), dawnstone::statespace::bridge::TooManyPeople>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pruning {
    /// Any group may cross, either way.
    None,
    /// The fastest of those already across carries the torch back, alone.
    Torch,
    /// That, and people leave in order of speed: either the slowest go together, or the fastest take
    /// along those next to them. This keeps one of the many orders in which the same trips can be made.
    #[default]
    Order,
}

/// Who has yet to cross, and where the torch is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Banks {
    waiting: People,
    torch_is_across: bool,
}

/// One trip over the bridge.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Crossing {
    /// Who walks, as places in the list of times, the fastest first.
    pub people: Vec<usize>,
    /// Whether they are bringing the torch back.
    pub is_return: bool,
    /// The time of the slowest.
    pub time: u64,
}

/// There are more people than [`Bridge::MAX_PEOPLE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there are {0} people, and the limit is {limit}", limit = Bridge::MAX_PEOPLE)]
pub struct TooManyPeople(usize);

impl Bridge {
    /// The most people in a puzzle.
    pub const MAX_PEOPLE: usize = People::BITS as usize;

    /// People who take these `times` to cross, on a bridge that bears `capacity` of them.
    pub fn new(times: &[u64], capacity: usize) -> Result<Bridge, TooManyPeople> {
        if times.len() > Self::MAX_PEOPLE {
            return Err(TooManyPeople(times.len()));
        }
        let mut people: Vec<_> = times.iter().copied().zip(0..).collect();
        people.sort_unstable();
        Ok(Bridge { people, capacity: capacity.min(times.len()) as u32, pruning: Pruning::default() })
    }

    /// This puzzle, with another pruning.
    #[must_use]
    pub fn with_pruning(self, pruning: Pruning) -> Bridge {
        Bridge { pruning, ..self }
    }

    /// The trips between the states of a plan.
    pub fn crossings(&self, states: &[Banks]) -> impl Iterator<Item = Crossing> {
        states.windows(2).map(|pair| {
            let group = pair[0].waiting ^ pair[1].waiting;
            let people = slowest_first(group).filter_map(|rank| Some(self.people.get(rank)?.1));
            let mut people: Vec<usize> = people.collect();
            people.reverse();
            Crossing { people, is_return: pair[0].torch_is_across, time: self.pace(group) }
        })
    }

    fn everyone(&self) -> People {
        groups::first(self.people.len() as u32)
    }

    fn time(&self, rank: usize) -> u64 {
        self.people.get(rank).map_or(0, |person| person.0)
    }

    fn pace(&self, group: People) -> u64 {
        slowest_first(group).next().map_or(0, |rank| self.time(rank))
    }
}

impl Problem for Bridge {
    type State = Banks;
    /// Wide enough that no sum of times overflows.
    type Cost = u128;

    fn start(&self) -> Banks {
        Banks { waiting: self.everyone(), torch_is_across: false }
    }

    fn transitions(&self, banks: &Banks) -> impl IntoIterator<Item = (Banks, u128)> {
        let Banks { waiting, torch_is_across } = *banks;
        let across = self.everyone() & !waiting;
        let groups: Box<dyn Iterator<Item = People>> = match (torch_is_across, self.pruning) {
            (true, Pruning::None) => Box::new(groups::all(across, self.capacity)),
            (true, _) => Box::new(groups::all(groups::fastest(across), 1)),
            (false, Pruning::Order) => Box::new(groups::orderly(waiting, self.capacity)),
            (false, _) => Box::new(groups::all(waiting, self.capacity)),
        };
        groups.map(move |group| {
            (Banks { waiting: waiting ^ group, torch_is_across: !torch_is_across }, self.pace(group).into())
        })
    }

    fn is_goal(&self, banks: &Banks) -> bool {
        banks.waiting == 0
    }

    /// The slowest walk together in full groups, and the fastest of all makes every other trip.
    fn estimate(&self, banks: &Banks) -> u128 {
        let mut waiting = banks.waiting;
        let mut total = 0;
        if waiting == 0 || self.capacity < 2 {
            return 0;
        }
        if banks.torch_is_across {
            let bearer = groups::fastest(self.everyone() & !waiting);
            waiting |= bearer;
            total = self.pace(bearer).into();
        }
        let leaders = slowest_first(waiting).step_by(self.capacity as usize);
        total += leaders.map(|rank| u128::from(self.time(rank))).sum::<u128>();
        // Somebody comes back after each trip but the last.
        let trips = (waiting.count_ones() - 1).div_ceil(self.capacity - 1).max(1);
        let other_trips = 2 * trips - 1 - waiting.count_ones().div_ceil(self.capacity);
        total + u128::from(other_trips) * u128::from(self.time(0))
    }
}

fn slowest_first(mut people: People) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let rank = people.checked_ilog2()?;
        people ^= 1 << rank;
        Some(rank as usize)
    })
}
