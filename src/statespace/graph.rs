//! The search that remembers every state, which breadth-first, best-first and A* share.

use std::hash::{BuildHasher, Hash};

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

use super::frontier::{self, Frontier};
use super::limits::{Answer, Meter};
use super::{Cost, Plan, Problem};

/// What makes one state go before another.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Priority {
    Cost,
    Estimate,
    CostAndEstimate,
}

/// Expands states in order of `priority`, until one is a goal.
#[inline(always)]
pub(super) fn search<P: Problem>(
    problem: &P,
    priority: Priority,
    meter: &mut Meter,
) -> Answer<P::State, P::Cost> {
    let mut tree = Tree::new();
    let mut frontier = Frontier::new();
    // Ordered by the estimate alone, a search could go back to the same states without end.
    let improves = priority != Priority::Estimate;
    tree.reach(problem.start(), Cost::ZERO, START, improves);
    frontier.push(frontier::Entry { priority: Cost::ZERO, cost: Cost::ZERO, node: START });

    while let Some(index) = frontier.pop() {
        let node = &tree.nodes[index as usize];
        if node.cost == Cost::INFINITE {
            continue;
        }
        if problem.is_goal(&node.state) {
            return Ok(Some(tree.plan(index)));
        }
        meter.expand()?;
        let Node { state, cost, parent } = node.clone();
        for (next, step) in problem.transitions(&state) {
            meter.tick()?;
            let Some(cost) = meter.add(cost, step)? else { continue };
            // Undoing the last step never pays, and this is much quicker than looking it up.
            if next == tree.nodes[parent as usize].state {
                continue;
            }
            meter.make_room(tree.nodes.len())?;
            let Some(child) = tree.reach(next, cost, index, improves) else { continue };
            let estimate = || problem.estimate(&tree.nodes[child as usize].state);
            let promise = match priority {
                Priority::Cost => Some(cost),
                Priority::Estimate => meter.add(Cost::ZERO, estimate())?,
                Priority::CostAndEstimate => meter.add(cost, estimate())?,
            };
            if let Some(promise) = promise {
                frontier.push(frontier::Entry { priority: promise, cost, node: child });
            }
        }
    }
    Ok(None)
}

/// Room for this many is made at once, which spares a small search most of its growing.
const FIRST_STATES: usize = 800;

/// The first node, which is its own parent.
const START: u32 = 0;

/// One way to a state. A cheaper way is a new node, so a node's cost is always that of its path.
#[derive(Clone)]
struct Node<S, C> {
    state: S,
    /// Infinite once a cheaper way has been found.
    cost: C,
    parent: u32,
}

struct Tree<S, C> {
    nodes: Vec<Node<S, C>>,
    /// Each state's hash and cheapest node. With the hash here, the table grows without reading a node.
    cheapest: HashTable<(u32, u32)>,
    hasher: DefaultHashBuilder,
}

impl<S: Clone + Eq + Hash, C: Cost> Tree<S, C> {
    fn new() -> Self {
        Self {
            nodes: Vec::with_capacity(FIRST_STATES),
            cheapest: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
        }
    }

    /// Adds a node, if `state` is new or if it `improves` on the known way there.
    #[inline(always)]
    fn reach(&mut self, state: S, cost: C, parent: u32, improves: bool) -> Option<u32> {
        // The table picks a slot by a hash's low bits, and tells entries apart by its high ones.
        let widen = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let hash = self.hasher.hash_one(&state) as u32;
        let index = self.nodes.len() as u32;
        if self.cheapest.len() == self.cheapest.capacity() {
            // Growing is much of the table's work, so it is done half as often as usual.
            self.cheapest.reserve(3 * self.cheapest.len() + FIRST_STATES, |&(hash, _)| widen(hash));
        }
        let is_same = |&(other, node): &(u32, u32)| other == hash && self.nodes[node as usize].state == state;
        match self.cheapest.entry(widen(hash), is_same, |&(hash, _)| widen(hash)) {
            Entry::Vacant(slot) => _ = slot.insert((hash, index)),
            Entry::Occupied(mut slot) => {
                let known = &mut self.nodes[slot.get().1 as usize];
                if !improves || known.cost <= cost {
                    return None;
                }
                known.cost = C::INFINITE;
                slot.get_mut().1 = index;
            }
        }
        self.nodes.push(Node { state, cost, parent });
        Some(index)
    }

    fn plan(&self, goal: u32) -> Plan<S, C> {
        let node = |index: u32| &self.nodes[index as usize];
        let path = std::iter::successors(Some(goal), |&index| (index != START).then(|| node(index).parent));
        let mut states: Vec<S> = path.map(|index| node(index).state.clone()).collect();
        states.reverse();
        Plan { states, cost: node(goal).cost }
    }
}
