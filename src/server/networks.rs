//! The routes of semantic networks.
//!
//! A network's file holds its whole state, so the client keeps that text, and gets a newer one with each answer.

use std::time::{Duration, Instant};

use crate::semantic::{Blueprint, Event, Network, NetworkError, RunError, Score, Trainer, arrange};
use anyhow::{anyhow, bail, ensure};
use axum::Json;
use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Shared;
use super::files::decode;
use super::games::{MAX_SECONDS, seconds};
use super::memory::Account;
use super::refusal::Answer;
use super::request::{Asked, MAX_BODY_BYTES, Upload};
use super::work::quickly;
use crate::game::fresh_seed;

/// Each `{`, `[` or `.` may begin a table or a list, which takes up to a kilobyte while it is parsed.
const MAX_OPENERS: usize = 100_000;
const MAX_NODES: usize = 500;
const MAX_LINKS: usize = 5_000;
const MAX_EVENTS: usize = 10_000;
const MAX_EPISODES: u64 = 1000;
/// A trainer begins by trying each action in each situation, and cannot be stopped until it has.
const MAX_SENSES: usize = 10;
const MAX_ACTIONS: usize = 16;
/// Stimuli that fire nothing take time too, and no count of events shows it.
const RUN_TIME: Duration = Duration::from_secs(1);

macro_rules! examples {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../examples/networks/", $name, ".toml")))),*]
    };
}

const EXAMPLES: [(&str, &str); 5] = examples!["dog", "inhibition", "sequence", "twice", "creature"];

pub async fn examples() -> Json<Value> {
    Json(json!({ "examples": EXAMPLES.map(|(name, network)| json!({ "name": name, "network": network })) }))
}

/// Text opens no other file: a node that holds one is an error.
fn parse(text: &str) -> anyhow::Result<Network> {
    ensure!(
        text.matches(['{', '[', '.']).count() <= MAX_OPENERS,
        "this network is too large for the page, whose limit is {MAX_OPENERS} of the characters {{, [ and . in all: \
         use the command `dawnstone network`"
    );
    let network: Network = text.parse().map_err(|fault: NetworkError| match fault.to_string() {
        cause if cause.ends_with("another file") => {
            anyhow!(
                "{cause}, and the server does not open files. To combine them, run `dawnstone network run FILE --until 0 --save COMBINED`"
            )
        }
        cause => anyhow!(cause),
    })?;
    ensure!(
        network.nodes().len() <= MAX_NODES && network.blueprint().links.len() <= MAX_LINKS,
        "the page shows networks of up to {MAX_NODES} nodes and {MAX_LINKS} links"
    );
    Ok(network)
}

/// The network as it stands after `events`.
fn view(mut network: Network, events: &[Event]) -> anyhow::Result<Value> {
    let Blueprint { nodes, links, world, .. } = network.blueprint();
    let place = |name: &str| network.node(name).map(|node| node.index());
    let ends = links.iter().map(|link| Ok((place(&link.from)?, place(&link.to)?)));
    let cells = arrange(nodes.len(), &ends.collect::<Result<Vec<_>, RunError>>()?);
    let nodes = network.nodes().zip(nodes).zip(cells).map(|((id, (name, node)), (column, row))| {
        json!({
            "name": name, "column": column, "row": row, "gate": node.gate_t, "reward": node.reward,
            "active": network.is_active(id), "level": network.level(id), "stimulus": network.stimulus(id),
        })
    });
    let links = links
        .iter()
        .map(|link| json!({ "from": link.from, "to": link.to, "weight": link.weight, "delay": link.delay }));
    let mut json = json!({
        "network": network.to_toml()?, "time": network.time(),
        "nodes": nodes.collect::<Value>(), "links": links.collect::<Value>(),
        "senses": world.iter().flat_map(|world| world.senses.keys()).collect::<Vec<_>>(),
        "events": events.iter().map(|event| event.to_json(&network)).collect::<Value>(),
    });
    json["resting"] = network.step(f64::INFINITY)?.is_none().into();
    Ok(json)
}

fn run_for(network: &mut Network, seconds: f64) -> anyhow::Result<Vec<Event>> {
    let (until, began, mut events) = (network.time() + seconds, Instant::now(), Vec::new());
    while let Some(more) = network.step(until)? {
        events.extend(more);
        if events.len() > MAX_EVENTS {
            bail!(RunError::TooManyEvents(MAX_EVENTS as u64));
        }
        ensure!(
            began.elapsed() < RUN_TIME,
            "the network is too busy to show on the page: use the command `dawnstone network`"
        );
    }
    Ok(events)
}

pub async fn read(Upload(bytes): Upload<MAX_BODY_BYTES>) -> Answer {
    quickly(move || Ok(Json(view(parse(&decode(&bytes)?)?, &[])?))).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Running {
    network: String,
    seconds: f64,
    #[serde(default)]
    stimuli: Vec<Stimulus>,
    #[serde(default)]
    learning: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stimulus {
    node: String,
    size: f64,
}

pub async fn run(State(server): Shared, Asked(asked): Asked<Running>) -> Answer {
    let work = server.searches.answer(move |_| {
        let (mut network, time) = (parse(&asked.network)?, seconds("seconds", asked.seconds)?);
        network.set_learning(asked.learning);
        for Stimulus { node, size } in asked.stimuli {
            network.stimulate(network.node(&node)?, size)?;
        }
        let events = run_for(&mut network, time.as_secs_f64())?;
        Ok(Json(view(network, &events)?))
    });
    work.await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Resetting {
    network: String,
    /// The network as it was opened. One that has run no longer has the stimuli that it was given on the way.
    original: Option<String>,
}

pub async fn reset(Asked(asked): Asked<Resetting>) -> Answer {
    quickly(move || {
        let mut blueprint = parse(&asked.network)?.blueprint();
        if let Some(original) = asked.original {
            blueprint.stimuli = parse(&original)?.blueprint().stimuli;
        }
        Ok(Json(view(Network::new(blueprint)?, &[])?))
    })
    .await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Testing {
    network: String,
}

pub async fn score(State(server): Shared, Asked(asked): Asked<Testing>) -> Answer {
    let work = server.searches.answer(move |_| {
        let Score { success, needless, .. } = trainer(parse(&asked.network)?, 0)?.score()?;
        Ok(Json(json!({ "success": success, "needless": needless })))
    });
    work.await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Teaching {
    network: String,
    episodes: u64,
    seed: Option<u64>,
}

/// Refuses a world whose trial would take long, going by one episode in which every node is set off.
fn check_world(network: &mut Network) -> anyhow::Result<()> {
    let Blueprint { nodes, world, .. } = network.blueprint();
    let world = world.ok_or(RunError::NoWorld)?;
    ensure!(
        world.senses.len() <= MAX_SENSES && world.actions.len() <= MAX_ACTIONS,
        "the page teaches up to {MAX_SENSES} senses and {MAX_ACTIONS} actions: use dawnstone network learn"
    );
    network.reset();
    network.set_learning(false);
    for (id, node) in network.nodes().zip(nodes.values()) {
        network.stimulate(id, node.gate_t.abs() + 1.0)?;
    }
    run_for(network, world.duration).map(drop)
}

fn trainer(mut network: Network, seed: u64) -> anyhow::Result<Trainer> {
    check_world(&mut network)?;
    Ok(Trainer::new(network, seed)?)
}

pub async fn learn(State(server): Shared, Asked(asked): Asked<Teaching>) -> Answer<Response> {
    let account = Account::current();
    let search = server.searches.stream(move |out| {
        let (Teaching { network, episodes, seed }, began) = (asked, Instant::now());
        if episodes > MAX_EPISODES {
            Err(anyhow!("episodes is {episodes}: expected at most {MAX_EPISODES}"))?;
        }
        let network = account.run(|| parse(&network))?;
        let mut trainer = trainer(network, seed.unwrap_or_else(fresh_seed))?;
        let goes_on = |_: &u64| !out.stop.is_raised() && began.elapsed().as_secs_f64() < MAX_SECONDS;
        for number in (1..=episodes).take_while(goes_on) {
            let (episode, score) = (trainer.episode(|_| {})?, trainer.score()?);
            out.send(episode.to_json(trainer.network(), number, score));
        }
        out.send(view(trainer.into_network(), &[])?);
        Ok(())
    });
    search.await
}
