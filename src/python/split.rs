//! One solve of Othello as jobs for a cluster.

use pyo3::prelude::*;

use super::board::Board;
use super::errors::invalid;
use crate::othello::{self, Bitboard, SolveJob};
use crate::search::Settings;

/// The mover's discs, the opponent's, alpha and the confidence.
pub type PlainJob = (u64, u64, i32, u8);

pub fn job_of((mover, opponent, alpha, confidence): PlainJob) -> PyResult<SolveJob> {
    let board = othello::Board::new(Bitboard(mover), Bitboard(opponent));
    Ok(SolveJob::new(board.ok_or_else(|| invalid("a square has two discs"))?, alpha, confidence))
}

#[pyclass(module = "dawnstone._native")]
pub struct SplitSolve(othello::SplitSolve);

#[pymethods]
impl SplitSolve {
    #[new]
    fn new(py: Python, board: &Board, wld: bool, workers: usize) -> PyResult<Self> {
        let position = board.position()?;
        py.detach(|| {
            Ok(Self(othello::SplitSolve::new(
                &mut othello::Engine::new(Settings::default())?,
                position,
                wld,
                workers,
            )))
        })
    }

    fn jobs(&self) -> Vec<PlainJob> {
        let plain =
            |SolveJob { board, alpha, confidence }| (board.mover().0, board.opponent().0, alpha, confidence);
        self.0.jobs().into_iter().map(plain).collect()
    }

    fn record(&mut self, job: PlainJob, bound: i32) -> PyResult<()> {
        self.0.record(job_of(job)?, bound);
        Ok(())
    }

    fn result(&self) -> PyResult<(Option<String>, i32)> {
        let (best, score) = self.0.result().ok_or_else(|| invalid("the solve is not finished"))?;
        Ok((best.map(|mv| mv.to_string()), score))
    }
}
