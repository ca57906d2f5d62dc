//! The routes of evolution.
//!
//! A run is a folder, just as `othello evolve` makes it, and goes on only while a client is watching. The server
//! holds it only while it advances or takes a game, so that the command can resume it at any other time.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::learn::evolution::{
    self, Challenge, Evolution, EvolveError, Generation, Run, Settings, Stage, curve,
};
use crate::othello::{Position, Weights};
use crate::search::Stop;
use crate::storage;
use crate::storage::envelope::{Envelope, TextError};
use anyhow::anyhow;
use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Mutex;

use super::Shared;
use super::refusal::{Answer, Refusal};
use super::request::{Asked, Game};
use super::work::quickly;
use crate::game::fresh_seed;

const MAX_GAMES: u64 = 100_000_000;
const MAX_RUNS: usize = 1000;
/// The file with the highest number that a run has had. A name is never given twice, since an open page or a game in
/// progress would take the new run for the old one.
const LAST_NUMBER: &str = "last-number";
const LAST_NUMBER_ENVELOPE: Envelope = Envelope { name: "dawnstone-last-number", version: 1 };
const MAX_LAST_NUMBER_BYTES: u64 = 4096;
const REPORT_INTERVAL: Duration = Duration::from_millis(200);

pub struct Runs {
    folder: PathBuf,
    pool: rayon::ThreadPool,
    /// The runs that are held, by name. This lock is fair, so a run that is advancing lets others in between its
    /// generations.
    open: Mutex<HashMap<String, Open>>,
}

struct Open {
    run: Run,
    history: Vec<Generation>,
    holders: usize,
}

/// Keeps a run open, and its folder locked, until the last request that has one drops it.
struct Hold<'a> {
    runs: &'a Runs,
    name: &'a str,
}

impl Hold<'_> {
    fn with<T: Send>(&self, work: impl FnOnce(&mut Open) -> Answer<T> + Send) -> Answer<T> {
        let mut runs = self.runs.open.blocking_lock();
        let open = runs.get_mut(self.name).expect("a run that is held is open");
        self.runs.pool.install(|| work(open))
    }

    fn json(&self) -> Answer<Value> {
        self.with(|open| Ok(self.runs.describe(self.name, open.run.evolution(), &open.history)))
    }
}

impl Drop for Hold<'_> {
    fn drop(&mut self) {
        let mut runs = self.runs.open.blocking_lock();
        if let Some(open) = runs.get_mut(self.name) {
            open.holders -= 1;
        }
        runs.retain(|_, open| open.holders > 0);
    }
}

impl Runs {
    pub fn new(folder: PathBuf, pool: rayon::ThreadPool) -> Runs {
        Runs { folder, pool, open: Mutex::default() }
    }

    /// The runs' names, the oldest first. A request's name becomes a path only if it is one of these.
    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let runs = entries.filter(|entry| entry.path().join("settings.toml").is_file());
        let mut names: Vec<_> = runs.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort_by_cached_key(|name| (number(name), name.clone()));
        names
    }

    fn folder_of(&self, name: &str) -> Answer<PathBuf> {
        if !self.names().iter().any(|known| known == name) {
            return Err(Refusal::new(StatusCode::NOT_FOUND, format_args!("there is no run {name:?}")));
        }
        Ok(self.folder.join(name))
    }

    fn hold<'a>(&'a self, name: &'a str) -> Answer<Hold<'a>> {
        let mut runs = self.open.blocking_lock();
        if let Some(open) = runs.get_mut(name) {
            open.holders += 1;
        } else {
            let folder = self.folder_of(name)?;
            let run = self.pool.install(|| Run::resume(&folder, None)).map_err(Refusal::internal)?;
            let history = run.history().map_err(Refusal::internal)?;
            runs.insert(name.into(), Open { run, history, holders: 1 });
        }
        Ok(Hold { runs: self, name })
    }

    /// Shows `look` a run and its generations, without locking its folder or writing to it.
    fn view<T>(&self, name: &str, look: impl FnOnce(&Evolution, &[Generation]) -> Answer<T>) -> Answer<T> {
        let runs = self.open.blocking_lock();
        if let Some(open) = runs.get(name) {
            return look(open.run.evolution(), &open.history);
        }
        let folder = self.folder_of(name)?;
        let (evolution, history) = self.pool.install(|| Run::read(&folder)).map_err(Refusal::internal)?;
        look(&evolution, &history)
    }

    fn json(&self, name: &str) -> Answer {
        self.view(name, |evolution, history| Ok(Json(self.describe(name, evolution, history))))
    }

    /// `who` is `best`, or the number of an individual of the present generation.
    pub fn player(&self, run: &str, who: &str) -> Answer<Weights> {
        self.view(run, |evolution, _| {
            let count = evolution.players().len();
            let player = match who.parse::<NonZeroUsize>() {
                Ok(number) => evolution.players().get(number.get() - 1),
                Err(_) => (who == "best").then(|| evolution.best()),
            };
            Ok(player.cloned().ok_or_else(|| {
                anyhow!("there is no player {who:?} in {run}: expected best, or 1 to {count}")
            })?)
        })
    }

    fn create(&self, Order { preset, games, seed }: Order) -> Answer<String> {
        let mut settings = Settings::preset(&preset)?;
        (settings.games, settings.seed) = (games.unwrap_or(settings.games), seed.unwrap_or_else(fresh_seed));
        if settings.games > MAX_GAMES {
            Err(anyhow!("games is {}: expected at most {MAX_GAMES}", settings.games))?;
        }
        // The lock keeps two requests from taking the same name.
        let held = self.open.blocking_lock();
        if self.names().len() >= MAX_RUNS {
            Err(anyhow!("there are {MAX_RUNS} runs already: delete some from {}", self.folder.display()))?;
        }
        let mut next = self.last_number(&held)?;
        loop {
            next += 1;
            let name = format!("{}-{next}", preset.to_ascii_lowercase());
            let folder = self.folder.join(&name);
            let was_there = folder.exists();
            match self.pool.install(|| Run::create(&folder, settings.clone())) {
                Ok(run) => return self.note_number(next).inspect_err(|_| run.abandon()).map(|()| name),
                Err(fault @ EvolveError::Invalid(_)) => return Err(fault.into()),
                // Something that is no run has this name, such as what a crash has left of one.
                Err(_) if was_there => {}
                Err(fault) => return Err(Refusal::internal(fault)),
            }
        }
    }

    /// The highest number that any run has had, including deleted runs, and `held` runs whose folders were removed by
    /// hand.
    fn last_number(&self, held: &HashMap<String, Open>) -> Answer<u64> {
        let path = self.folder.join(LAST_NUMBER);
        let bytes = storage::read_bytes(&path, MAX_LAST_NUMBER_BYTES).unwrap_or_default();
        let noted = match LAST_NUMBER_ENVELOPE.after_first_line(&bytes) {
            Ok(rest) => String::from_utf8_lossy(rest).trim().parse().unwrap_or(0),
            Err(fault @ TextError::Newer { .. }) => {
                return Err(Refusal::internal(format_args!("{}: {fault}", path.display())));
            }
            // The file is missing or damaged, and the runs that are there must do.
            Err(_) => 0,
        };
        Ok(self.names().iter().chain(held.keys()).map(|name| number(name)).fold(noted, u32::max).into())
    }

    fn note_number(&self, number: u64) -> Answer<()> {
        let path = self.folder.join(LAST_NUMBER);
        let text = format!("{}{number}\n", LAST_NUMBER_ENVELOPE.first_line());
        storage::replace(&path, text.as_bytes())
            .map_err(|fault| Refusal::internal(format_args!("{}: {fault}", path.display())))
    }

    fn delete(&self, name: &str) -> Answer<()> {
        let held = self.open.blocking_lock();
        let folder = self.folder_of(name)?;
        let last_number = self.last_number(&held)?;
        let deleted =
            if held.contains_key(name) { Err(ErrorKind::WouldBlock.into()) } else { Run::delete(&folder) };
        deleted.map_err(|fault| match fault.kind() {
            ErrorKind::WouldBlock => Refusal::new(
                StatusCode::CONFLICT,
                format_args!("{name} is in use: pause it in every tab, or stop the command that runs it"),
            ),
            _ => Refusal::internal(format_args!("{}: {fault}", folder.display())),
        })?;
        // The command's runs have not been noted. The run has gone even if this fails, as it may on a full disk.
        _ = self.note_number(last_number);
        Ok(())
    }

    fn describe(&self, name: &str, evolution: &Evolution, history: &[Generation]) -> Value {
        let mut json = progress(name, evolution, history);
        // A run is of use without this report, so one that cannot be read is left out.
        json["breeding"] =
            json!(Run::breeding_in(&self.folder.join(name), evolution.generations()).unwrap_or(None));
        json
    }
}

/// The 3 of `classic-3`.
fn number(name: &str) -> u32 {
    name.rsplit('-').next().and_then(|number| number.parse().ok()).unwrap_or(0)
}

fn progress(name: &str, evolution: &Evolution, history: &[Generation]) -> Value {
    let challenge =
        evolution.challenge().map(|Challenge { individual, person, record, games_left, .. }| {
            json!({
                "individual": individual + 1, "person": person.to_string(), "position": record.to_string(),
                "games_left": games_left,
            })
        });
    let curves = |stage: Stage| {
        let rows: Vec<_> = history.iter().filter(|row| row.stage == stage).copied().collect();
        let line =
            |fitness: fn(&Generation) -> f64| curve(&rows, |row| (row.generation as f64, fitness(row)));
        json!({ "highest": line(|row| row.highest), "mean": line(|row| row.mean) })
    };
    json!({
        "name": name, "seed": evolution.settings().seed, "budget": evolution.settings().games,
        "games": evolution.games(), "generations": evolution.generations(),
        "population": evolution.players().len(), "stage": evolution.stage(), "last": history.last(),
        "challenge": challenge, "curves": { "points": curves(Stage::Points), "games": curves(Stage::Games) },
    })
}

impl Open {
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
    quickly(move || server.runs.json(&server.runs.create(order)?)).await
}

pub async fn show(State(server): Shared, Path(name): Path<String>) -> Answer {
    quickly(move || server.runs.json(&name)).await
}

pub async fn delete(State(server): Shared, Path(name): Path<String>) -> Answer {
    quickly(move || server.runs.delete(&name).map(|()| Json(json!({ "runs": server.runs.names() })))).await
}

pub async fn heat_map(State(server): Shared, Path(name): Path<String>) -> Answer<impl IntoResponse> {
    let svg = quickly(move || Ok(evolution::heat_map(&server.runs.player(&name, "best")?))).await?;
    Ok(([(CONTENT_TYPE, "image/svg+xml")], svg))
}

pub async fn advance(State(server): Shared, Path(name): Path<String>) -> Answer<Response> {
    let shared = server.clone();
    let search = server.searches.stream(move |out| {
        let hold = shared.runs.hold(&name)?;
        let mut reported = Instant::now();
        while !out.stop.is_raised() && hold.with(|open| open.step(&out.stop))? {
            if reported.elapsed() >= REPORT_INTERVAL {
                out.send(hold.json()?);
                reported = Instant::now();
            }
        }
        hold.with(|open| open.run.save().map_err(Refusal::internal))?;
        let last = hold.json()?;
        drop(hold);
        out.send(last);
        Ok(())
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
        let (record, Answered { generations, individual }) = game.read(&Position::START)?;
        server.runs.hold(&name)?.with(|open| {
            let evolution = open.run.evolution();
            let is_answered = |challenge: &Challenge| {
                (evolution.generations(), challenge.individual + 1) == (generations, individual)
            };
            let Some(challenge) = evolution.challenge().filter(is_answered) else {
                return Err(Refusal::new(StatusCode::CONFLICT, "the run is not waiting for this game"));
            };
            if !record.moves().starts_with(challenge.record.moves()) {
                let cause = "this game does not continue the one that the run has saved";
                return Err(Refusal::new(StatusCode::CONFLICT, cause));
            }
            match open.run.answer(&record) {
                Ok(()) => Ok(Json(server.runs.describe(&name, open.run.evolution(), &open.history))),
                Err(fault @ EvolveError::File(..)) => Err(Refusal::internal(fault)),
                Err(fault) => Err(fault.into()),
            }
        })
    })
    .await
}
