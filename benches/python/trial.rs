//! The Rust side of `fitness.py`. For each line `PLAYERS GAMES` of its input, it prints the seconds that one
//! thread takes to decode that many genomes and play their games.

use std::error::Error;
use std::time::Instant;

use dawnstone::learn::evolution::{Encoding, Trial};

fn main() -> Result<(), Box<dyn Error + Send + Sync>> {
    let decoder = Encoding::default().decoder()?;
    rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(|| {
        for line in std::io::stdin().lines() {
            let line = line?;
            let (players, games) = line.split_once(' ').ok_or("expected PLAYERS GAMES")?;
            let genes = 0..players.parse::<usize>()? * decoder.genes();
            let genomes: Vec<f32> = genes.map(|i| (i * 7919 % 251) as f32 - 125.5).collect();
            let (trial, started) = (Trial::new(vec!["swh".parse()?], games.parse()?), Instant::now());
            let players = genomes.chunks(decoder.genes()).map(|genome| decoder.decode(genome));
            let results = trial.play(&players.collect::<Result<Vec<_>, _>>()?, 1)?;
            let total: f64 = results.iter().map(|results| results.score()).sum();
            println!("{} {total}", started.elapsed().as_secs_f64());
        }
        Ok(())
    })
}
