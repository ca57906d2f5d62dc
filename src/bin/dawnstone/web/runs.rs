//! The routes of evolution.
//!
//! A run is a folder, just as `othello evolve` makes it, and goes on only while a client is watching. The one that
//! was last asked about is kept open, and is locked for a generation at a time, so that it can be played meanwhile.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{anyhow, ensure};
use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use dawnstone::learn::evolution::{self, Challenge, Generation, Run, Settings, Stage};
use dawnstone::othello::Weights;
use dawnstone::search::Stop;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Mutex;

use super::Shared;
use super::refusal::{Answer, Refusal};
use super::request::{Asked, Game};
use super::work::quickly;
use crate::options::fresh_seed;
use crate::othello::Othello;
use crate::othello::evolve::curve;

const MAX_GAMES: u64 = 100_000_000;
const MAX_RUNS: usize = 1000;
const REPORT_INTERVAL: Duration = Duration::from_millis(200);

pub struct Runs {
    folder: PathBuf,
    pool: rayon::ThreadPool,
    /// This lock is fair, so a run that is advancing lets others in between its generations.
    open: Mutex<Option<Open>>,
}

struct Open {
    name: String,
    run: Run,
    history: Vec<Generation>,
}

impl Runs {
    pub fn new(folder: PathBuf, pool: rayon::ThreadPool) -> Runs {
        Runs { folder, pool, open: Mutex::new(None) }
    }

    /// The runs' names, the oldest first. A request's name becomes a path only if it is one of these.
    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let runs = entries.filter(|entry| entry.path().join("settings.toml").is_file());
        let mut names: Vec<_> = runs.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort_by_cached_key(|name| (number(name), name.clone()));
        names
    }

    /// Does `work` on the run with this name.
    fn with<T: Send>(&self, name: &str, work: impl FnOnce(&mut Open) -> Answer<T> + Send) -> Answer<T> {
        let slot = &mut *self.open.blocking_lock();
        self.pool.install(|| match slot {
            Some(open) if open.name == name => work(open),
            _ if !self.names().iter().any(|known| known == name) => {
                Err(Refusal::new(StatusCode::NOT_FOUND, format_args!("there is no run {name:?}")))
            }
            _ => {
                slot.take().map(|mut last| last.run.save()).transpose().map_err(Refusal::internal)?;
                let run = Run::resume(&self.folder.join(name), None).map_err(Refusal::internal)?;
                let history = run.history().map_err(Refusal::internal)?;
                work(slot.insert(Open { name: name.into(), run, history }))
            }
        })
    }

    /// `who` is `best`, or the number of an individual of the present generation.
    pub fn player(&self, run: &str, who: &str) -> Answer<Weights> {
        self.with(run, |open| {
            let (evolution, count) = (open.run.evolution(), open.run.evolution().players().len());
            let player = match who.parse::<NonZeroUsize>() {
                Ok(number) => evolution.players().get(number.get() - 1),
                Err(_) => (who == "best").then(|| evolution.best()),
            };
            Ok(player.cloned().ok_or_else(|| {
                anyhow!("there is no player {who:?} in {run}: expected best, or 1 to {count}")
            })?)
        })
    }

    fn create(&self, Order { preset, games, seed }: Order) -> anyhow::Result<String> {
        let mut settings = Settings::preset(&preset)?;
        (settings.games, settings.seed) = (games.unwrap_or(settings.games), seed.unwrap_or_else(fresh_seed));
        ensure!(settings.games <= MAX_GAMES, "games is {}: expected at most {MAX_GAMES}", settings.games);
        // The lock keeps two requests from taking the same name.
        let (_lock, names) = (self.open.blocking_lock(), self.names());
        ensure!(
            names.len() < MAX_RUNS,
            "there are {MAX_RUNS} runs already: delete some from {}",
            self.folder.display()
        );
        let last = names.last().map_or(0, |name| number(name));
        let name = format!("{}-{}", preset.to_ascii_lowercase(), u64::from(last) + 1);
        self.pool.install(|| Run::create(&self.folder.join(&name), settings).map(drop))?;
        Ok(name)
    }
}

/// The 3 of `classic-3`.
fn number(name: &str) -> u32 {
    name.rsplit('-').next().and_then(|number| number.parse().ok()).unwrap_or(0)
}

impl Open {
    fn json(&self) -> Value {
        let evolution = self.run.evolution();
        let challenge = evolution.challenge().map(|Challenge { individual, person, record, games_left, .. }| {
            json!({
                "individual": individual + 1, "person": person.to_string(), "position": record.to_string(),
                "games_left": games_left,
            })
        });
        let curves = |stage: Stage| {
            let rows: Vec<_> = self.history.iter().filter(|row| row.stage == stage).copied().collect();
            let line =
                |fitness: fn(&Generation) -> f64| curve(&rows, |row| (row.generation as f64, fitness(row)));
            json!({ "highest": line(|row| row.highest), "mean": line(|row| row.mean) })
        };
        json!({
            "name": self.name, "seed": evolution.settings().seed, "budget": evolution.settings().games,
            "games": evolution.games(), "generations": evolution.generations(),
            "population": evolution.players().len(), "stage": evolution.stage(), "last": self.history.last(),
            "challenge": challenge, "curves": { "points": curves(Stage::Points), "games": curves(Stage::Games) },
        })
    }

    /// Tests a generation. Says whether there was one to test.
    fn step(&mut self, stop: &Stop) -> Answer<bool> {
        let generation = self.run.step(stop).map_err(Refusal::internal)?;
        self.history.extend(generation);
        Ok(generation.is_some())
    }
}

pub async fn list(State(server): Shared) -> Answer {
    let presets: Vec<_> = Settings::presets().collect();
    quickly(move || Ok(Json(json!({ "presets": presets, "runs": server.runs.names() })))).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Order {
    preset: String,
    games: Option<u64>,
    seed: Option<u64>,
}

pub async fn create(State(server): Shared, Asked(order): Asked<Order>) -> Answer {
    quickly(move || server.runs.with(&server.runs.create(order)?, |open| Ok(Json(open.json())))).await
}

pub async fn show(State(server): Shared, Path(name): Path<String>) -> Answer {
    quickly(move || server.runs.with(&name, |open| Ok(Json(open.json())))).await
}

pub async fn heat_map(State(server): Shared, Path(name): Path<String>) -> Answer<impl IntoResponse> {
    let svg = quickly(move || Ok(evolution::heat_map(&server.runs.player(&name, "best")?))).await?;
    Ok(([(CONTENT_TYPE, "image/svg+xml")], svg))
}

pub async fn advance(State(server): Shared, Path(name): Path<String>) -> Answer<Response> {
    let shared = server.clone();
    let search = server.searches.stream(move |out| {
        let (runs, mut reported) = (&shared.runs, Instant::now());
        while !out.stop.is_raised() && runs.with(&name, |open| open.step(&out.stop))? {
            if reported.elapsed() >= REPORT_INTERVAL {
                out.send(runs.with(&name, |open| Ok(open.json()))?);
                reported = Instant::now();
            }
        }
        runs.with(&name, |open| open.run.save().map(|()| out.send(open.json())).map_err(Refusal::internal))
    });
    search.await
}

/// Which challenge a game answers, so that none is counted twice or for the wrong individual.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Answered {
    generations: u64,
    individual: usize,
}

pub async fn answer(State(server): Shared, Path(name): Path<String>, Asked(game): Asked<Game>) -> Answer {
    quickly(move || {
        let (record, Answered { generations, individual }) = game.read(&Othello)?;
        server.runs.with(&name, |open| {
            let evolution = open.run.evolution();
            let waiting =
                evolution.challenge().map(|challenge| (evolution.generations(), challenge.individual + 1));
            if waiting != Some((generations, individual)) {
                return Err(Refusal::new(StatusCode::CONFLICT, "the run is not waiting for this game"));
            }
            open.run.answer(&record)?;
            Ok(Json(open.json()))
        })
    })
    .await
}
