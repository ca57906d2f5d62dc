//! `bench lookup`.

use dawnstone::arena::{Recording, SelfPlay};
use dawnstone::game::{RandomPlayer, Symmetry};
use dawnstone::library::{Library, Writer};
use dawnstone::othello::{Move, Position};
use rayon::prelude::*;

/// Random games of Othello that have just over 10 million positions.
const GAMES: u64 = 192_000;
/// One position in this many is looked up: still far more than any cache holds.
const SAMPLE: usize = 3;
const ROUND: usize = 1 << 18;

/// Makes a library, and returns work that looks up its positions and says how many.
pub fn lookups(threads: usize) -> anyhow::Result<impl FnMut(u64) -> u64 + Send + use<>> {
    let folder = tempfile::tempdir()?;
    let mut writer = Writer::open(&folder, &Position::START)?;
    let mut recording = Recording::new(&mut writer, ["random"; 2]);
    let mut positions = Vec::new();
    let players = (0..threads).map(|_| Box::new(RandomPlayer) as _).collect();
    SelfPlay::new(Position::START, GAMES).play_into(players, &mut recording, |played| {
        let steps = played.record.steps().skip(played.index as usize % SAMPLE).step_by(SAMPLE);
        positions
            .extend(steps.map(|(position, _)| position.transform(Symmetry::ALL[played.index as usize % 8])));
    })?;
    drop(writer);

    let (library, mut rounds) = (Library::<Position>::open(&folder)?, 0);
    Ok(move |_| {
        let _keep = &folder;
        let chain = |number: usize| {
            // The answer decides whether the next position is skipped, so no lookup can start early.
            let mut at = number * ROUND * 3 / 2 % positions.len();
            for _ in 0..ROUND {
                let found = library.lookup(&positions[at]);
                at += match found.as_ref().map(|found| found.replies().first().map(|reply| reply.mv)) {
                    Ok(Some(Move::Place(square))) => 1 + square.index() % 2,
                    _ => 1,
                };
                at = if at < positions.len() { at } else { 0 };
            }
            std::hint::black_box(at);
        };
        (rounds..rounds + threads).into_par_iter().for_each(chain);
        rounds += threads;
        (threads * ROUND) as u64
    })
}
