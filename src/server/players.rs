//! The routes for opponents: `players` and `move`.
//!
//! A request picks a player from a list. Its text never reaches a `Spec`, which could name a file or a program.

use crate::arena::Playable;
use crate::game::{Player, Turn};
use crate::library::{Kind, LibraryPlayer, Matching};
use anyhow::anyhow;
use axum::extract::State;
use axum::{Extension, Json};
use serde::Deserialize;
use serde_json::json;

use super::access::Visitor;
use super::libraries::Whose;
use super::refusal::Answer;
use super::request::{Asked, Chosen, Game};
use super::work::quickly;
use super::{Services, Shared};
use crate::game::fresh_seed;

const LEVELS: usize = 10;
/// The most time that the engine takes for a move, at any level.
const MOVE_SECONDS: u32 = 3;

/// Each built-in player's name and spec.
fn built_in<G: Playable>() -> impl Iterator<Item = (String, String)> {
    let level = |number| (format!("level-{number}"), format!("engine,level={number},time={MOVE_SECONDS}"));
    (1..=LEVELS).map(level).chain(G::PLAYERS.iter().map(|&name| (name.into(), name.into())))
}

pub async fn list<G: Playable>(
    State(server): Shared,
    Extension(visitor): Extension<Visitor>,
    Chosen { start, .. }: Chosen<G>,
) -> Answer {
    quickly(move || {
        let has_runs = start.kind() == Kind::Othello && visitor == Visitor::Owner;
        let runs = if has_runs { server.runs.names() } else { Vec::new() };
        let names = built_in::<G>().map(|(name, _)| name).chain(runs.iter().map(|run| format!("best@{run}")));
        Ok(Json(json!({ "players": names.collect::<Vec<_>>() })))
    })
    .await
}

fn player<G: Playable>(
    server: &Services,
    visitor: Visitor,
    name: &str,
    hash_megabytes: usize,
) -> Answer<Box<dyn Player<G>>> {
    if let Some((_, mut spec)) = built_in::<G>().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        if spec.starts_with("engine,") {
            spec += &format!(",hash={hash_megabytes}");
        }
        return Ok(G::player(&spec.parse()?)?);
    }
    let mut evolved = None;
    if let Some((who, run)) = name.split_once('@') {
        visitor.require_token()?;
        evolved = Some(server.runs.player(run, who)?);
    }
    Ok(evolved.and_then(G::evolved).ok_or_else(|| {
        anyhow!("there is no player {name:?}: expected level-1 to level-{LEVELS}, {}", G::PLAYERS.join(", "))
    })?)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Opponent {
    player: String,
    library: Option<Whose>,
    seed: Option<u64>,
}

pub async fn choose<G: Playable>(
    State(server): Shared,
    Extension(visitor): Extension<Visitor>,
    Chosen { start, .. }: Chosen<G>,
    Asked(game): Asked<Game>,
) -> Answer {
    let shared = server.clone();
    let hash_megabytes = server.searches.settings().hash_megabytes;
    let search = server.searches.answer(move |stop| {
        let (record, Opponent { player: name, library, seed }) = game.read(&start)?;
        let (mut player, mut found) = (player(&shared, visitor, &name, hash_megabytes)?, None);
        if let Some(library) =
            library.map(|whose| shared.libraries.open(start.kind(), whose, visitor)).transpose()?.flatten()
        {
            found = Some(library.lookup(record.position())?);
            player = Box::new(LibraryPlayer::new(library, Matching::Position, player));
        }
        let mv = player.choose(&Turn::new(&record, seed.unwrap_or_else(fresh_seed), &stop))?;
        // The library's choice is a move that has won. Without one, or with only one move, it did not choose.
        let reply = found.as_ref().filter(|found| found.choice().is_some()).and_then(|found| found.reply(mv));
        let reply = reply.filter(|reply| reply.wins > 0 && record.position().moves().len() > 1);
        let library = reply.map(|reply| {
            json!({ "games": reply.games, "wins": reply.wins, "draws": reply.draws, "losses": reply.losses })
        });
        Ok(Json(json!({ "move": mv.to_string(), "library": library })))
    });
    search.await
}
