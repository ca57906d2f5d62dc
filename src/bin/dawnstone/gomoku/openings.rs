//! `gomoku openings`.

use std::collections::{BTreeSet, HashSet};
use std::num::{NonZeroU32, NonZeroU64};

use clap::Args;
use dawnstone::game::{Color, Symmetry};
use dawnstone::gomoku::{Engine, Point, Position};
use dawnstone::search::{Limits, Settings};
use rayon::prelude::*;
use serde_json::json;

use super::network::NetworkFlag;
use crate::options::{SeedFlag, ThreadFlag};
use crate::terminal::Terminal;

/// The numbers of stones that are laid in turn, unless one is given.
const USUAL_STONES: [u8; 4] = [4, 5, 6, 7];
/// A small board has few openings. The command gives up after so many repeats in a row.
const MOST_REPEATS: u32 = 50;

/// Generate distinct balanced openings, one per line, for use with `gomoku match --openings`
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone gomoku openings --rule renju --count 20")]
pub struct Arguments {
    /// How many openings to generate
    #[arg(long, value_name = "N", default_value = "100")]
    count: NonZeroU32,
    /// How many stones each opening has, up to 8 [default: from 4 to 7]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=Engine::MAX_OPENING as i64))]
    stones: Option<u8>,
    /// How many nodes to search to balance each opening
    #[arg(long, value_name = "N", default_value = "1000000")]
    nodes: NonZeroU64,
    #[command(flatten)]
    network: NetworkFlag,
    #[command(flatten)]
    threads: ThreadFlag,
    #[command(flatten)]
    seed: SeedFlag,
}

impl Arguments {
    pub fn run(self, start: &Position, terminal: &Terminal) -> anyhow::Result<()> {
        let stop = terminal.catch_interrupt()?;
        let pool = self.threads.pool()?;
        let limits = Limits::default().with_nodes(self.nodes.get()).with_stop(&stop);
        let engine = |_| self.network.engine(start, Settings::default().with_hash_megabytes(4));
        let mut engines = (0..self.threads.count()).map(engine).collect::<anyhow::Result<Vec<_>>>()?;
        // Runs of nearby seeds must not overlap, so the opening's number goes in the high half.
        let seed = self.seed.get();
        let lay = |engine: &mut Engine, number: usize| {
            let stones = self.stones.unwrap_or(USUAL_STONES[number % USUAL_STONES.len()]);
            engine.opening(start, stones.into(), &limits, seed ^ (number as u64) << 32)
        };
        let batches = (0..).step_by(engines.len()).map(|first| {
            let each = engines.par_iter_mut().enumerate().map(|(index, engine)| lay(engine, first + index));
            pool.install(|| each.collect::<Vec<_>>())
        });

        let (mut made, mut repeats) = (HashSet::new(), 0);
        for opening in batches.flatten().take_while(|_| !stop.is_raised()) {
            repeats += 1;
            if made.insert(least_image(opening.position())) {
                terminal.print(json!({ "position": opening.to_string() }), &opening)?;
                repeats = 0;
            }
            anyhow::ensure!(
                repeats < MOST_REPEATS,
                "only {} different openings were found: raise --stones or lower --count",
                made.len()
            );
            if made.len() == self.count.get() as usize {
                break;
            }
        }
        Ok(())
    }
}

/// The stones, in a form that the position's eight symmetries share.
fn least_image(position: &Position) -> Option<BTreeSet<((u8, u8), bool)>> {
    let image = |symmetry: Symmetry| {
        let moved = |point: Point| symmetry.apply((point.column(), point.row()), position.size());
        position.stones().map(|(point, color)| (moved(point), color == Color::Black)).collect()
    };
    Symmetry::ALL.into_iter().map(image).min()
}
