//! A network of 100,000 nodes and a million links, run by events and by fixed steps.

#[path = "../tests/models/fixed_step.rs"]
mod fixed_step;
mod harness;

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use dawnstone::semantic::{Blueprint, EventKind, Link, Network, NodeId};
use fixed_step::FixedStep;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const NODES: usize = 100_000;
const LINKS: usize = 1_000_000;
/// The default delay. Delays are one to five of these, so no longer step would give the same firings.
const STEP: f64 = 0.01;
const STEPS_A_ROUND: usize = 500;

/// A name, how fast everything decays, and the stimuli at each step that keep 1% of the nodes active.
const LOADS: [(&str, f64, usize); 2] = [("default decay", 1.0, 1), ("fast decay", 100.0, 100)];

fn blueprint(decay: f64) -> Blueprint {
    let (mut rng, name) = (Xoshiro256PlusPlus::seed_from_u64(1), |node: usize| format!("{node:06}"));
    let link = |_| {
        let (from, to) = (name(rng.random_range(0..NODES)), name(rng.random_range(0..NODES)));
        Link::new(from, to, rng.random_range(-0.55..0.55))
            .with_delay(STEP * f64::from(rng.random_range(1..=5)))
    };
    let mut blueprint =
        Blueprint::default().with_nodes((0..NODES).map(name)).with_links((0..LINKS).map(link));
    blueprint
        .nodes
        .values_mut()
        .for_each(|node| (node.stimulus_decay, node.activation_decay) = (decay, decay));
    blueprint
}

/// A game loop: at each step it stimulates a few nodes, runs the step, and notes what fired.
struct Loop<R> {
    runner: R,
    step: fn(&mut R, &[usize], &mut Vec<usize>),
    stimuli: usize,
    rng: Xoshiro256PlusPlus,
}

impl<R> Loop<R> {
    fn round(&mut self) -> Vec<usize> {
        let (mut chosen, mut fired) = (vec![0; self.stimuli], Vec::new());
        for _ in 0..STEPS_A_ROUND {
            chosen.fill_with(|| self.rng.random_range(0..NODES));
            (self.step)(&mut self.runner, &chosen, &mut fired);
        }
        fired
    }
}

fn by_steps(simulation: &mut FixedStep, chosen: &[usize], fired: &mut Vec<usize>) {
    chosen.iter().for_each(|&node| simulation.stimulate(node, 1.0));
    simulation.step(|node, kind| fired.extend((kind == EventKind::Fire).then_some(node)));
}

fn by_events((network, nodes): &mut (Network, Vec<NodeId>), chosen: &[usize], fired: &mut Vec<usize>) {
    chosen.iter().for_each(|&node| network.stimulate_at(nodes[node], 1.0, network.time() + STEP).unwrap());
    let note = |event: &dawnstone::semantic::Event| {
        fired.extend((event.kind == EventKind::Fire).then_some(event.node.index()))
    };
    network.advance(STEP, note).unwrap();
}

fn networks(criterion: &mut Criterion) {
    for (load, decay, stimuli) in LOADS {
        let (blueprint, rng) = (blueprint(decay), Xoshiro256PlusPlus::seed_from_u64(2));
        let mut plain =
            Loop { runner: FixedStep::new(&blueprint, STEP), step: by_steps, stimuli, rng: rng.clone() };
        let network = Network::new(blueprint).unwrap();
        let nodes = network.nodes().collect();
        let mut ours = Loop { runner: (network, nodes), step: by_events, stimuli, rng };

        assert_eq!(ours.round(), plain.round());
        let fired = ours.round();
        assert_eq!(fired, plain.round());
        let (network, nodes) = &ours.runner;
        let active = nodes.iter().filter(|&&node| network.is_active(node)).count();
        println!("{load}: the same {} firings in a round, with {active} nodes active", fired.len());

        let mut group = criterion.benchmark_group(load);
        group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(fired.len() as u64));
        group.bench_function("fixed step", |bencher| bencher.iter(|| plain.round()));
        group.bench_function("dawnstone", |bencher| bencher.iter(|| ours.round()));
    }
}

criterion_group!(name = benches; config = harness::criterion(); targets = networks);
criterion_main!(benches);
