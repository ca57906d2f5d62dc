//! `othello perft`.

use std::time::Instant;

use clap::Args;
use dawnstone::othello::perft;
use serde_json::json;

use super::for_each_problem;
use crate::input::PositionFlags;
use crate::options::ThreadFlag;
use crate::terminal::Terminal;

/// Count the move sequences of a given length (perft), to check and time move generation
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone othello perft 11")]
pub struct Arguments {
    /// The length in plies. A pass counts as a ply, and a game that ends early counts as one sequence
    depth: u32,
    #[command(flatten)]
    positions: PositionFlags,
    #[command(flatten)]
    threads: ThreadFlag,
}

impl Arguments {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        let (stop, pool) = (terminal.catch_interrupt()?, self.threads.pool()?);
        for_each_problem(&self.positions, terminal, &stop, |_, problem| {
            let started = Instant::now();
            if let Some(leaves) = pool.install(|| perft(problem.position.board(), self.depth, &stop)) {
                let seconds = started.elapsed().as_secs_f64();
                let text = format_args!("{leaves} leaves in {seconds:.3} s");
                terminal.print(json!({ "leaves": leaves, "seconds": seconds }), text)?;
            }
            Ok(())
        })
    }
}
