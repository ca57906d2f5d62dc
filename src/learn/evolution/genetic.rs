//! The genetic algorithm: selection, crossover and mutation, with optional elitism.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::optimizer::{Genome, MAX_POPULATION, ranking};
use super::{EvolveError, Randomness};
use crate::game::Rng;
use crate::search::run_jobs;

/// A genetic algorithm. The default is the textbook's.
///
/// ```
/// use dawnstone::learn::evolution::{Genetic, Selection};
///
/// let mut genetic = Genetic::default();
/// assert_eq!((genetic.population, genetic.parents), (30, 10));
/// (genetic.selection, genetic.elites) = (Selection::Tournament, 2);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Genetic {
    /// The individuals in a generation.
    pub population: usize,
    /// How many of the fittest may breed (truncation selection).
    pub parents: usize,
    /// How many of the fittest also pass into the next generation unchanged.
    pub elites: usize,
    /// How a father or a mother is drawn from the parents.
    pub selection: Selection,
    /// The tournament size, for [tournament selection](Selection::Tournament).
    pub tournament: usize,
    /// How a child is made from its father and mother.
    pub crossover: Crossover,
    /// The initial genes are drawn uniformly between minus and plus this value.
    pub first_weights: f64,
    /// The mutation rate: the probability that each of a child's genes mutates.
    pub mutation_rate: f64,
    /// A mutation adds a number drawn uniformly between minus and plus this value.
    pub mutation_step: f64,
}

/// How a parent is drawn.
///
/// ```
/// use dawnstone::learn::evolution::{Genetic, Selection};
///
/// assert_eq!(Genetic::default().selection, Selection::Roulette);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Selection {
    /// Fitness-proportionate (roulette-wheel) selection. If any fitness is negative, the lowest is first subtracted
    /// from all. If all are then 0, every parent is equally likely.
    Roulette,
    /// Tournament selection: the fittest of a few individuals that are drawn uniformly.
    Tournament,
}

/// The crossover operator. Each variant says which genes a child takes from its first parent; the rest come from the
/// second.
///
/// ```
/// use dawnstone::learn::evolution::{Crossover, Genetic};
///
/// assert_eq!(Genetic::default().crossover, Crossover::Halves);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Crossover {
    /// The first half of the genome: for `W[64][25]`, rows 0 to 31.
    Halves,
    /// The genes before a random point.
    OnePoint,
    /// Each gene, with probability one half.
    Uniform,
    /// Every gene is the average of both parents'.
    Blend,
    /// All of them: there is no crossover.
    None,
}

impl Default for Genetic {
    fn default() -> Genetic {
        Genetic {
            population: 30,
            parents: 10,
            elites: 0,
            selection: Selection::Roulette,
            tournament: 3,
            crossover: Crossover::Halves,
            first_weights: 1.0,
            mutation_rate: 0.05,
            mutation_step: 1.0,
        }
    }
}

/// A number drawn uniformly from `-reach` to `reach`.
fn uniform(reach: f64, rng: &mut Rng) -> f32 {
    (2.0 * rng.random::<f32>() - 1.0) * reach as f32
}

impl Genetic {
    pub(super) fn check(&self) -> Result<(), EvolveError> {
        for (name, count) in [("parents", self.parents), ("elites", self.elites)] {
            if count > self.population {
                let fault =
                    format!("{name} is {count}: expected no more than the population of {}", self.population);
                return Err(EvolveError::Invalid(fault));
            }
        }
        EvolveError::check("parents", self.parents, 1..=self.population)?;
        EvolveError::check("tournament", self.tournament, 1..=MAX_POPULATION)?;
        EvolveError::check("first_weights", self.first_weights, 0.0..=1e6)?;
        EvolveError::check("mutation_rate", self.mutation_rate, 0.0..=1.0)?;
        EvolveError::check("mutation_step", self.mutation_step, 0.0..=1e6)
    }

    pub(super) fn start(&self, genes: usize, randomness: Randomness) -> Vec<Genome> {
        let genome =
            |mut rng: Rng| -> Genome { (0..genes).map(|_| uniform(self.first_weights, &mut rng)).collect() };
        (0..self.population).map(|number| genome(randomness.individual(number))).collect()
    }

    /// Replaces `population` by its children, and returns its fittest.
    pub(super) fn advance(
        &self,
        population: &mut Vec<Genome>,
        fitness: &[f64],
        randomness: Randomness,
    ) -> Genome {
        let pool = MatingPool::new(self, fitness);
        let child = |number: usize| {
            let rng = &mut randomness.individual(number);
            match pool.parentage(number, rng) {
                Parentage::Elite(elite) => population[elite].clone(),
                Parentage::Child { father, mother } => {
                    let mut child = self.cross(&population[father], &population[mother], rng);
                    self.mutate(&mut child, rng);
                    child
                }
            }
        };
        let children = run_jobs(self.population, child);
        let mut parents = std::mem::replace(population, children);
        parents.swap_remove(pool.ranking[0])
    }

    /// Where each individual comes from that [`advance`](Self::advance) makes with this `fitness` and `randomness`.
    pub(super) fn parentages(&self, fitness: &[f64], randomness: Randomness) -> Vec<Parentage> {
        let pool = MatingPool::new(self, fitness);
        (0..self.population)
            .map(|number| pool.parentage(number, &mut randomness.individual(number)))
            .collect()
    }

    fn cross(&self, father: &[f32], mother: &[f32], rng: &mut Rng) -> Genome {
        let cut_at = |cut| [&father[..cut], &mother[cut..]].concat();
        let genes = father.iter().zip(mother);
        match self.crossover {
            Crossover::Halves => cut_at(father.len() / 2),
            Crossover::OnePoint => cut_at(rng.random_range(0..=father.len())),
            Crossover::Uniform => genes.map(|(&his, &hers)| if rng.random() { his } else { hers }).collect(),
            Crossover::Blend => genes.map(|(&his, &hers)| his.midpoint(hers)).collect(),
            Crossover::None => father.to_vec(),
        }
    }

    fn mutate(&self, genome: &mut [f32], rng: &mut Rng) {
        for gene in genome {
            if rng.random::<f64>() < self.mutation_rate {
                *gene += uniform(self.mutation_step, rng);
            }
        }
    }
}

/// Where an individual comes from, by the numbers of the generation before.
#[derive(Clone, Copy)]
pub(super) enum Parentage {
    Elite(usize),
    Child { father: usize, mother: usize },
}

/// A generation that has been evaluated, from which parents are drawn.
struct MatingPool<'a> {
    genetic: &'a Genetic,
    ranking: Vec<usize>,
    wheel: RouletteWheel,
}

impl MatingPool<'_> {
    fn new<'a>(genetic: &'a Genetic, fitness: &[f64]) -> MatingPool<'a> {
        let ranking = ranking(fitness);
        let wheel = RouletteWheel::new(ranking[..genetic.parents].iter().map(|&number| fitness[number]));
        MatingPool { genetic, ranking, wheel }
    }

    fn parentage(&self, number: usize, rng: &mut Rng) -> Parentage {
        if number < self.genetic.elites {
            return Parentage::Elite(self.ranking[number]);
        }
        let father = self.parent(rng);
        let mother = self.parent(rng);
        // Without crossover a mother is drawn all the same, but gives nothing.
        let mother = if self.genetic.crossover == Crossover::None { father } else { mother };
        Parentage::Child { father, mother }
    }

    fn parent(&self, rng: &mut Rng) -> usize {
        let Genetic { selection, tournament, parents, .. } = *self.genetic;
        let rank = match selection {
            Selection::Roulette => self.wheel.spin(rng),
            Selection::Tournament => {
                (0..tournament).map(|_| rng.random_range(0..parents)).fold(usize::MAX, usize::min)
            }
        };
        self.ranking[rank]
    }
}

/// A roulette wheel: where each slot ends.
struct RouletteWheel(Vec<f64>);

impl RouletteWheel {
    fn new(fitness: impl Iterator<Item = f64> + Clone) -> RouletteWheel {
        // Scaled to ±1 first, so that no difference or sum can overflow.
        let scale = fitness.clone().fold(f64::MIN_POSITIVE, |largest, fitness| fitness.abs().max(largest));
        let floor = fitness.clone().fold(0.0, f64::min) / scale;
        let all_equal = fitness.clone().all(|fitness| fitness / scale == floor);
        let mut ends = Vec::new();
        let mut end = 0.0;
        for fitness in fitness {
            end += if all_equal { 1.0 } else { fitness / scale - floor };
            ends.push(end);
        }
        RouletteWheel(ends)
    }

    fn spin(&self, rng: &mut Rng) -> usize {
        let last = self.0.len() - 1;
        let ball = rng.random::<f64>() * self.0[last];
        self.0[..last].partition_point(|&end| end <= ball)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::stream;

    #[test]
    fn roulette_follows_fitness_that_is_zero_equal_negative_or_huge() {
        const THIRD: f64 = 1.0 / 3.0;
        for (fitness, chances) in [
            ([6.0, 3.0, 1.0], [0.6, 0.3, 0.1]),
            ([0.0; 3], [THIRD; 3]),
            ([7.0; 3], [THIRD; 3]),
            ([-2.0; 3], [THIRD; 3]),
            ([1.0, 0.0, 0.0], [1.0, 0.0, 0.0]),
            ([-1.0, -3.0, -4.0], [0.75, 0.25, 0.0]),
            ([f64::MAX, f64::MAX, f64::MIN], [0.5, 0.5, 0.0]),
            ([5e-324, 5e-324, 0.0], [0.5, 0.5, 0.0]),
        ] {
            let wheel = RouletteWheel::new(fitness.into_iter());
            let mut rng = stream(1, 0);
            let mut shares = [0.0; 3];
            for _ in 0..20_000 {
                shares[wheel.spin(&mut rng)] += 1.0 / 20_000.0;
            }
            let is_near = |(share, chance): (&f64, f64)| (share - chance).abs() <= chance.min(0.015);
            assert!(shares.iter().zip(chances).all(is_near), "{fitness:?}: {shares:?}");
        }
    }

    /// The children of thirty individuals, each with its own number for every gene and as its fitness.
    fn children(genetic: Genetic) -> Vec<Genome> {
        let mut population: Vec<Genome> = (0..30).map(|number| vec![number as f32; 1600]).collect();
        let fittest =
            genetic.advance(&mut population, &(0..30).map(f64::from).collect::<Vec<_>>(), Randomness(1));
        assert_eq!((fittest, population.len()), (vec![29.0; 1600], 30));
        population
    }

    #[test]
    fn a_classic_child_has_32_rows_from_each_of_two_of_the_ten_fittest() {
        let children = children(Genetic { mutation_rate: 0.0, ..Genetic::default() });
        for half in children.iter().flat_map(|child| child.chunks(32 * 25)) {
            assert!(half[0] >= 20.0 && half.iter().all(|&gene| gene == half[0]));
        }
        assert!(children.iter().filter(|child| child[0] != child[800]).count() > 20);
    }

    #[test]
    fn each_parentage_names_those_whose_genes_the_child_has() {
        let fitness: Vec<_> = (0..30).map(f64::from).collect();
        for (selection, crossover) in
            [(Selection::Roulette, Crossover::Halves), (Selection::Tournament, Crossover::None)]
        {
            let genetic =
                Genetic { selection, crossover, elites: 2, mutation_rate: 0.0, ..Genetic::default() };
            let parentages = genetic.parentages(&fitness, Randomness(1));
            for (parentage, child) in parentages.into_iter().zip(children(genetic)) {
                let named = match parentage {
                    Parentage::Elite(elite) => [elite, elite],
                    Parentage::Child { father, mother } => [father, mother],
                };
                assert_eq!(named, [child[0] as usize, child[800] as usize]);
            }
        }
    }

    #[test]
    fn mutation_moves_some_genes_a_little_and_spares_the_elites() {
        let children = children(Genetic { parents: 1, elites: 2, mutation_rate: 0.1, ..Genetic::default() });
        assert_eq!(children[..2], [vec![29.0; 1600], vec![28.0; 1600]]);
        for child in &children[2..] {
            assert!((110..210).contains(&child.iter().filter(|&&gene| gene != 29.0).count()));
            assert!(child.iter().all(|gene| (28.0..=30.0).contains(gene)));
        }
    }

    #[test]
    fn each_crossover_mixes_in_its_own_way() {
        let child = |crossover| {
            Genetic { crossover, ..Genetic::default() }.cross(&[0.0; 99], &[1.0; 99], &mut stream(1, 0))
        };
        let changes = |child: Genome| child.windows(2).filter(|pair| pair[0] != pair[1]).count();
        assert_eq!(changes(child(Crossover::OnePoint)), 1);
        assert!(changes(child(Crossover::Uniform)) > 30);
        assert_eq!((child(Crossover::Blend), child(Crossover::None)), (vec![0.5; 99], vec![0.0; 99]));
    }

    #[test]
    fn a_large_tournament_is_won_by_the_fittest() {
        let genetic = Genetic {
            selection: Selection::Tournament,
            tournament: 200,
            mutation_rate: 0.0,
            ..Genetic::default()
        };
        assert_eq!(children(genetic), vec![vec![29.0; 1600]; 30]);
    }
}
