//! What came of a person's games: each individual's results, and which of them bred.

use serde::{Deserialize, Serialize};

use super::genetic::Parentage;
use super::settings::PERSON;
use super::{Evolution, Evolvable, Optimizer, Stage};

/// A generation that a person has played, as [`Run::breeding_in`](super::Run::breeding_in) gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Breeding {
    /// Its number, from 1.
    pub generation: u64,
    /// Its individuals, in the order in which they played.
    pub individuals: Vec<Standing>,
}

/// How an individual did against a person, and how many offspring it had.
///
/// `children` is 0 and `elite` is false under a [`Strategy`](super::Strategy), which has no parents, and at the end of
/// a heat, when another population may take over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Standing {
    /// Its final lead in discs, in each of its games.
    pub leads: Vec<i8>,
    /// The fitness that those gave it.
    pub fitness: f64,
    /// How many of the next generation have it as a parent.
    pub children: usize,
    /// Whether it also passed into the next generation unchanged.
    pub elite: bool,
}

impl<G: Evolvable> Evolution<G> {
    /// What the next step will do, if a person has played all the games of this generation.
    pub(super) fn breeding(&self) -> Option<Breeding> {
        let settings = &self.settings;
        if !settings.fitness.includes(PERSON) || self.stage() != Some(Stage::Games) || self.awaits_a_person()
        {
            return None;
        }
        let generation = self.generations().saturating_add(1);
        let sitting = &self.state.sitting;
        let marks = self.marks(&sitting.results(self.population()));
        let fitness: Vec<f64> = marks.iter().map(|&(fitness, _)| fitness).collect();
        let mut individuals = Vec::new();
        for (number, &fitness) in fitness.iter().enumerate() {
            let leads = sitting.leads(number, self.population()).collect();
            individuals.push(Standing { leads, fitness, children: 0, elite: false });
        }
        if let Optimizer::Genetic(genetic) = &settings.optimizer
            && !settings.heats.end_with(generation)
        {
            for parentage in genetic.parentages(&fitness, self.randomness()) {
                match parentage {
                    Parentage::Elite(elite) => individuals[elite].elite = true,
                    Parentage::Child { father, mother } => {
                        individuals[father].children += 1;
                        individuals[mother].children += usize::from(mother != father);
                    }
                }
            }
        }
        Some(Breeding { generation, individuals })
    }
}
