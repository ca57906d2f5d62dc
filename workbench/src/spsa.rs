//! Tuning by simultaneous perturbation stochastic approximation (SPSA).
//!
//! Each iteration moves every parameter up or down at random, plays that engine against the one with the opposite
//! moves, and steps toward the winner. The perturbations and the steps shrink by Spall's schedules.

use anyhow::{Context, ensure};
use clap::Args;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::build::{Build, Parameter, output_of};
use crate::games::{Conditions, Tally};

const GAMES_AN_ITERATION: u64 = 16;
/// The last perturbation, as a share of the parameter's range.
const LAST_PERTURBATION: f64 = 0.05;
const PERTURBATION_DECAY: f64 = 0.101;
const STEP_DECAY: f64 = 0.602;
/// The steps decay as if this share of the run had gone before it, which keeps the first ones small.
const STABILITY: f64 = 0.1;

/// Tune parameters by SPSA, in games of the engine against itself
#[derive(Args)]
#[command(after_help = "Example:\n  cargo workbench spsa gomoku razor futility --limits nodes=10000")]
pub struct Arguments {
    #[command(flatten)]
    conditions: Conditions,
    /// Tune the parameters whose names hold one of these [default: all of the game's]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// The BUILD to tune, whose settings are where the tuning starts
    #[arg(long, default_value = ".")]
    build: String,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// At the end, how far one game's lead moves a parameter, as a share of its perturbation
    #[arg(long, value_name = "RATE", default_value_t = 0.01)]
    learning_rate: f64,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        ensure!(
            self.learning_rate > 0.0 && self.learning_rate <= 1.0,
            "expected a learning rate above 0, up to 1"
        );
        self.conditions.check()?;
        let build = Build::find(&self.build, true)?;
        let parameters = self.chosen(build.parameters()?)?;
        let iterations = self.games.div_ceil(GAMES_AN_ITERATION);
        let mut spsa = Spsa::new(&parameters, iterations, self.learning_rate, self.conditions.seed);
        let with_values = |values: &[i32]| {
            build.with_settings(parameters.iter().map(|parameter| &parameter.name).zip(values))
        };
        for iteration in 1..=iterations {
            let seed = self.conditions.seed.wrapping_mul(1 << 32).wrapping_add(iteration);
            let openings = self.conditions.openings(&build, GAMES_AN_ITERATION / 2, seed)?;
            spsa.step(iteration, |plus, minus| {
                let players = [&with_values(plus), &with_values(minus)];
                let mut command =
                    self.conditions.match_command(players, openings.path(), GAMES_AN_ITERATION)?;
                let tally: Tally = serde_json::from_str(&output_of(&mut command)?)?;
                ensure!(
                    tally.forfeits == 0,
                    "a game was forfeited between {} and {}",
                    players[0],
                    players[1]
                );
                Ok(f64::from(tally.wins) - f64::from(tally.losses))
            })?;
            // Each line is a BUILD, so the last can be given to `sprt`, or to `--build` to go on.
            println!("{} games: {}", iteration * GAMES_AN_ITERATION, with_values(&spsa.rounded()));
        }
        Ok(())
    }

    fn chosen(&self, mut parameters: Vec<Parameter>) -> anyhow::Result<Vec<Parameter>> {
        let game = self.conditions.game.name();
        parameters.retain(|parameter| parameter.name.starts_with(game));
        for name in &self.names {
            let found = parameters.iter().find(|parameter| parameter.name.contains(name));
            found.with_context(|| format!("no parameter of {game} has {name:?} in its name"))?;
        }
        if !self.names.is_empty() {
            parameters.retain(|parameter| self.names.iter().any(|name| parameter.name.contains(name)));
        }
        Ok(parameters)
    }
}

struct Spsa<'a> {
    parameters: &'a [Parameter],
    values: Vec<f64>,
    iterations: f64,
    learning_rate: f64,
    rng: Xoshiro256PlusPlus,
}

impl<'a> Spsa<'a> {
    fn new(parameters: &'a [Parameter], iterations: u64, learning_rate: f64, seed: u64) -> Self {
        let values = parameters.iter().map(|parameter| f64::from(parameter.value)).collect();
        let rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        Spsa { parameters, values, iterations: iterations as f64, learning_rate, rng }
    }

    /// Runs the iteration with this number, from 1. `lead` is by how many games its first values beat its second.
    fn step(
        &mut self,
        iteration: u64,
        lead: impl FnOnce(&[i32], &[i32]) -> anyhow::Result<f64>,
    ) -> anyhow::Result<()> {
        // Both scales fall to 1 at the last iteration.
        let head_start = STABILITY * self.iterations;
        let perturbation_scale = (self.iterations / iteration as f64).powf(PERTURBATION_DECAY);
        let step_scale = ((head_start + self.iterations) / (head_start + iteration as f64)).powf(STEP_DECAY);

        let mut directions = Vec::new();
        let mut plus = Vec::new();
        let mut minus = Vec::new();
        for (parameter, value) in self.parameters.iter().zip(&self.values) {
            // Values are whole numbers, so a perturbation below a half would often change nothing.
            let size = (LAST_PERTURBATION * f64::from(parameter.max - parameter.min)).max(0.5);
            let direction = if self.rng.random() { size } else { -size };
            // Rounding at random lets a value between two whole numbers count as such.
            let rounding: f64 = self.rng.random();
            let whole = |value: f64| ((value + rounding).floor() as i32).clamp(parameter.min, parameter.max);
            plus.push(whole(value + perturbation_scale * direction));
            minus.push(whole(value - perturbation_scale * direction));
            directions.push(direction);
        }

        let step = self.learning_rate * step_scale / perturbation_scale * lead(&plus, &minus)?;
        for ((parameter, value), direction) in self.parameters.iter().zip(&mut self.values).zip(directions) {
            *value = (*value + step * direction).clamp(parameter.min.into(), parameter.max.into());
        }
        Ok(())
    }

    fn rounded(&self) -> Vec<i32> {
        self.values.iter().map(|value| value.round() as i32).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noisy_games_lead_each_parameter_to_its_best_value() {
        let parameter = |value, min, max| Parameter { name: String::new(), value, min, max };
        let parameters = [parameter(40, 0, 400), parameter(9, 0, 10), parameter(0, -100, 100)];
        // The third is best beyond its range.
        let elo = |values: &[i32]| {
            let errors = [
                f64::from(values[0] - 250) / 400.0,
                f64::from(values[1] - 3) / 10.0,
                f64::from(values[2] - 150) / 200.0,
            ];
            -300.0 * errors.iter().map(|error| error * error).sum::<f64>()
        };
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
        let mut spsa = Spsa::new(&parameters, 1250, 0.01, 1);
        for iteration in 1..=1250 {
            let play = |plus: &[i32], minus: &[i32]| {
                let chance = 1.0 / (1.0 + 10f64.powf((elo(minus) - elo(plus)) / 400.0));
                Ok((0..GAMES_AN_ITERATION).map(|_| if rng.random_bool(chance) { 1.0 } else { -1.0 }).sum())
            };
            spsa.step(iteration, play).unwrap();
        }
        let found = spsa.rounded();
        assert!(elo(&[40, 9, 0]) < elo(&[250, 3, 100]) - 300.0);
        assert!(elo(&found) > elo(&[250, 3, 100]) - 15.0 && found[2] <= 100, "{found:?}");
    }
}
