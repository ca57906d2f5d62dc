//! An optimiser of your own on the library's fitness: a hill climber for a symmetric piece counter.
//!
//! `cargo run --release --example othello_climb`

use dawnstone::learn::evolution::{Encoding, EvolveError, Trial};

fn main() -> Result<(), EvolveError> {
    let decoder = Encoding::Counter { symmetric: true }.decoder()?;
    let trial = Trial::new(vec!["swh".parse()?], 2048);
    let mut best = vec![0.0; decoder.genes()];
    for round in 0..30 {
        // The best so far, and each gene of it a step up and a step down.
        let mut genomes = vec![best.clone(); 2 * best.len() + 1];
        for gene in 0..best.len() {
            genomes[2 * gene][gene] += 1.0;
            genomes[2 * gene + 1][gene] -= 1.0;
        }
        let players = genomes.iter().map(|genome| decoder.decode(genome)).collect::<Result<Vec<_>, _>>()?;
        let scores = trial.play(&players, round)?.into_iter().map(|results| results.score());
        if let Some((score, genome)) = scores.zip(genomes).max_by(|a, b| a.0.total_cmp(&b.0)) {
            println!("{score:.3} {genome:?}");
            best = genome;
        }
    }
    println!("{}", decoder.decode(&best)?);
    Ok(())
}
