//! Running a network.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use dawnstone::semantic::*;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::models::cases;
use crate::models::fixed_step::FixedStep;

const STEP: f64 = 0.1;

pub fn example(name: &str) -> Network {
    Network::load(format!("examples/networks/{name}.toml")).unwrap()
}

pub fn events(network: &mut Network, seconds: f64) -> Vec<Event> {
    let mut events = Vec::new();
    network.advance(seconds, |event| events.push(*event)).unwrap();
    events
}

/// The times at which `kind` happens to `node` in the next minute, from the start.
pub fn times(network: &mut Network, node: &str, kind: EventKind) -> Vec<f64> {
    network.reset();
    let node = network.node(node).unwrap();
    events(network, 60.0)
        .iter()
        .filter(|event| (event.node, event.kind) == (node, kind))
        .map(|event| event.time)
        .collect()
}

/// A busy network whose times are whole steps.
pub fn random_blueprint(rng: &mut crate::models::Rng) -> Blueprint {
    let names: Vec<String> = (0..rng.random_range(1..12)).map(|node| format!("n{node}")).collect();
    let mut blueprint = Blueprint::default().with_nodes(&names);
    for node in blueprint.nodes.values_mut() {
        (node.gate_t, node.gate_n) = (rng.random_range(0.1..1.0), rng.random_range(-0.6..0.0));
        (node.stimulus_decay, node.activation_decay) =
            (rng.random_range(0.0..3.0), rng.random_range(1.0..20.0));
        node.active = *[Activation::Step, Activation::Linear, Activation::Sigmoid].choose(rng).unwrap();
    }
    for _ in 0..4 * names.len() {
        let link =
            Link::new(names.choose(rng).unwrap(), names.choose(rng).unwrap(), rng.random_range(-1.0..1.0));
        blueprint.links.push(link.with_delay(STEP * f64::from(rng.random_range(1..5))));
        let mut stimulus =
            Stimulus::new(names.choose(rng).unwrap(), STEP * f64::from(rng.random_range(0..60)));
        stimulus.size = rng.random_range(-1.0..2.0);
        blueprint.stimuli.push(stimulus);
    }
    blueprint
}

#[test]
fn events_give_the_same_firings_as_fixed_steps() {
    let mut kinds = Vec::new();
    for mut rng in cases(1000) {
        let blueprint = random_blueprint(&mut rng);
        let (mut plain, mut expected) = (FixedStep::new(&blueprint, STEP), Vec::new());
        (0..=100).for_each(|step| plain.step(|node, kind| expected.push((step, node, kind))));
        let mut found = events(&mut Network::new(blueprint).unwrap(), 100.0 * STEP);
        found.retain(|event| event.kind != EventKind::Fade);
        let brief = |event: &Event| ((event.time / STEP).round() as u32, event.node.index(), event.kind);
        assert_eq!(found.iter().map(brief).collect::<Vec<_>>(), expected);
        kinds.extend(found.iter().map(|event| event.kind));
    }
    assert!(kinds.len() > 10_000 && kinds.contains(&EventKind::Inhibit));
}

#[test]
fn neither_the_order_of_declaration_nor_the_size_of_frames_changes_a_bit() {
    for mut rng in cases(300) {
        let mut blueprint = random_blueprint(&mut rng);
        blueprint.nodes.get_mut("n0").unwrap().reward = rng.random_range(-1.0..1.0);
        let mut whole = Network::new(blueprint.clone()).unwrap();
        blueprint.links.shuffle(&mut rng);
        blueprint.stimuli.shuffle(&mut rng);
        let mut shuffled = Network::new(blueprint).unwrap();
        let framed: Vec<Event> = (0..400).flat_map(|_| events(&mut shuffled, 0.025)).collect();
        assert_eq!(framed, events(&mut whole, 10.0));
        assert_eq!(shuffled.blueprint(), whole.blueprint());
    }
}

#[test]
fn a_sequence_fires_only_in_time() {
    assert_eq!(times(&mut example("sequence"), "C", EventKind::Fire), [2.0, 18.0]);
    assert_eq!(times(&mut example("sequence"), "D", EventKind::Fire), [2.01]);
}

#[test]
fn inhibition_holds_a_node_back_or_puts_it_out() {
    let mut network = example("inhibition");
    assert_eq!(times(&mut network, "D", EventKind::Fire), [0.01, 20.01, 30.01]);
    assert_eq!(times(&mut network, "H", EventKind::Fire), [0.02, 20.02, 30.02]);
    assert_eq!(times(&mut network, "D", EventKind::Inhibit), [31.51]);
    assert_eq!(times(&mut network, "D", EventKind::Fade).len(), 2);
}

#[test]
fn stimuli_of_one_instant_are_summed_before_the_test() {
    // In floating point, 0.1 + 0.2 comes after 0.3.
    let links = [Link::new("A", "B", -1.0).with_delay(0.2)];
    let mut blueprint = Blueprint::default().with_nodes(["A", "B"]).with_links(links);
    blueprint.stimuli = vec![Stimulus::new("A", 0.1), Stimulus::new("B", 0.3)];
    assert!(times(&mut Network::new(blueprint).unwrap(), "B", EventKind::Fire).is_empty());
}

#[test]
fn an_active_node_does_not_fire_again_and_keeps_its_stimuli() {
    let mut network: Network = "[nodes.A]\nstimulus_decay = 0.1\nfade_level = 0.5".parse().unwrap();
    let node = network.node("A").unwrap();
    [(1.0, 0.0), (1.0, 0.5), (0.0, 2.0)]
        .iter()
        .for_each(|&(size, at)| network.stimulate_at(node, size, at).unwrap());
    let story: Vec<_> =
        events(&mut network, 2.25).iter().map(|event| (event.kind, event.time, event.level)).collect();
    let half_life = (2_f64.ln() * 1e9).round() / 1e9;
    assert_eq!(
        story,
        [(EventKind::Fire, 0.0, 1.0), (EventKind::Fade, half_life, 0.5), (EventKind::Fire, 2.0, 1.0)]
    );
    assert_eq!(network.level(node), (-0.25_f64).exp());
    assert!((network.stimulus(node) - (-0.225_f64).exp() - (-0.175_f64).exp()).abs() < 1e-12);
}

#[test]
fn a_nodes_own_function_and_model_set_its_level() {
    let mut network = Network::new(Blueprint::default().with_nodes(["A", "B", "C", "D"])).unwrap();
    let nodes: Vec<NodeId> = network.nodes().collect();
    network.set_activation(nodes[0], |sum| sum * sum).unwrap();
    network.hold(nodes[0], |sum| Some(sum + 1.0)).unwrap();
    network.hold(nodes[1], |_| None).unwrap();
    network.set_activation(nodes[2], |_| f64::NAN).unwrap();
    network.set_activation(nodes[3], |_| f64::INFINITY).unwrap();
    nodes.iter().for_each(|&node| network.stimulate(node, 2.0).unwrap());
    let fired: Vec<_> = events(&mut network, 0.0).iter().map(|event| (event.node, event.level)).collect();
    assert_eq!(fired, [(nodes[0], 9.0), (nodes[3], 1e12)]);
}

#[test]
fn bad_calls_are_refused() {
    let mut network: Network = "[nodes.A]".parse().unwrap();
    let (node, foreign) = (network.node("A").unwrap(), example("dog").node("tired").unwrap());
    network.advance(1.0, |_| {}).unwrap();
    assert_eq!(network.stimulate(foreign, 1.0), Err(RunError::UnknownNode));
    assert_eq!((network.name(foreign), network.level(foreign), network.stimulus(foreign)), ("", 0.0, 0.0));
    assert_eq!(network.stimulate(node, f64::INFINITY), Err(RunError::Size(f64::INFINITY)));
    assert_eq!(network.stimulate_at(node, 1.0, 0.5), Err(RunError::Time(0.5)));
    assert_eq!(network.advance(-1.0, |_| {}), Err(RunError::Time(-1.0)));
    assert!(network.advance(f64::NAN, |_| {}).is_err());
    network.advance(f64::MAX, |_| {}).unwrap();
    assert_eq!(network.time(), 4e9);
}

#[test]
fn a_network_that_excites_itself_stops_at_the_limit() {
    let text = "nodes.A = { active = 'linear', activation_decay = 1e6 }
        links = [{ from = 'A', to = 'A', weight = 1e12 }]
        stimuli = [{ node = 'A' }]";
    let mut network: Network = text.parse().unwrap();
    let result = network.advance(f64::INFINITY, |event| assert!(event.level.is_finite()));
    assert_eq!(result, Err(RunError::TooManyEvents(Network::MAX_EVENTS)));
}

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: each call is passed on, unchanged, to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: as above.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[test]
fn a_game_loop_allocates_nothing() {
    for mut rng in cases(20) {
        let mut blueprint = random_blueprint(&mut rng);
        // It is put out again and again, long before it would fade, and each time the network learns.
        let first = blueprint.nodes.get_mut("n0").unwrap();
        (first.activation_decay, first.stimulus_decay, first.reward) = (0.0, 100.0, 0.1);
        first.active = Activation::Step;
        let mut network = Network::new(blueprint).unwrap();
        let (nodes, before) = (network.nodes().collect::<Vec<_>>(), ALLOCATIONS.get());
        let mut lit = 0;
        for frame in 0..3000 {
            network.stimulate(nodes[0], if frame % 2 == 0 { 1e3 } else { -1e3 }).unwrap();
            network.stimulate(*nodes.choose(&mut rng).unwrap(), 1.0).unwrap();
            network.advance(0.05, |_| {}).unwrap();
            lit += u32::from(network.level(nodes[0]) > 0.0);
        }
        assert_eq!(ALLOCATIONS.get(), before);
        assert!((1000..2000).contains(&lit), "{lit}");
    }
}
