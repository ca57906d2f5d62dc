//! Cut nodes like those of a real solve, with the measured cost of every move.
//!
//! Solving a position to collect its nodes would give many samples, all alike. Instead, a random walk goes down the proof
//! of a position from self-play: the side that is to win plays the move that the solver would try first, and the other
//! side plays any. Only the last few plies of the walk are measured, which is cheap.

use std::io;

use rand::RngExt;

use crate::game::{Rng, stream};
use crate::othello::ordering::OrderingNetwork;
use crate::othello::ordering::features::MoveFeatures;
use crate::othello::{Board, CostMeter, Effort, MoveCost, NEAR_END_EMPTIES, Network, Square};
use crate::search::{Halted, Limits};
use crate::simd::{Tier, dispatch};

/// How many walks go down from each game's position.
const WALKS_PER_GAME: usize = 4;
/// The empty squares from which a walk is measured, and the share of walks that begin there or sooner.
const MEASURED_FROM: [(u32, f64); 4] = [(18, 0.003), (16, 0.035), (14, 0.23), (12, 1.0)];
/// A walk ends below this many empty squares, where the solver scores no moves.
const LAST_EMPTIES: u32 = 6;
/// The share of samples that get a look ahead which the solver would not give them. It gives few to nodes this small.
const LOOKAHEAD_SHARE: f64 = 0.25;

pub struct SampledMove {
    pub features: [u16; 16],
    pub fails_high: bool,
    pub nodes: f32,
}

/// A node with several moves, of which at least one fails high.
pub struct Sample {
    pub empties: u32,
    pub moves: Vec<SampledMove>,
}

impl Sample {
    /// The nodes of the cheapest move that fails high.
    pub fn cheapest_cutoff(&self) -> f32 {
        self.moves.iter().filter(|mv| mv.fails_high).map(|mv| mv.nodes).fold(f32::MAX, f32::min)
    }

    /// The nodes that are searched until a move fails high, in the order that `ordering` gives.
    pub fn nodes_with(&self, ordering: &OrderingNetwork) -> f32 {
        let scores: Vec<i32> =
            self.moves.iter().map(|mv| score(ordering, mv.features.map(usize::from), self.empties)).collect();
        let cutting = (0..scores.len()).filter(|&index| self.moves[index].fails_high);
        let Some(first) = cutting.max_by_key(|&index| scores[index]) else { return 0.0 };
        let is_searched = |&index: &usize| {
            index == first || !self.moves[index].fails_high && scores[index] >= scores[first]
        };
        (0..scores.len()).filter(is_searched).map(|index| self.moves[index].nodes).sum()
    }
}

/// The samples of these games. They end early if the stop flag of `limits` is raised.
pub fn collect(
    ordering: &OrderingNetwork,
    seed: u64,
    games: impl Iterator<Item = u64>,
    limits: &Limits,
) -> io::Result<Vec<Sample>> {
    let mut walker = Walker { ordering, meter: CostMeter::new(ordering, limits)?, samples: Vec::new() };
    for game in games {
        let rng = &mut stream(seed, game);
        let root = play_to_the_endgame(rng);
        if limits.stop.is_raised() || (0..WALKS_PER_GAME).try_for_each(|_| walker.walk(root, rng)).is_err() {
            break;
        }
    }
    Ok(walker.samples)
}

struct Child {
    square: Square,
    board: Board,
    /// The static evaluation for the side that moved, in discs.
    score: f64,
}

fn children(board: Board) -> Vec<Child> {
    let mut children = Vec::new();
    for square in board.legal_moves() {
        if let Some(board) = board.try_play(square) {
            children.push(Child { square, board, score: -board.evaluate(Network::built_in()).discs() });
        }
    }
    children
}

/// One of `children`, with a chance in proportion to its `weight`.
fn draw(children: &[Child], rng: &mut Rng, weight: impl Fn(&Child) -> f64) -> Option<Board> {
    let mut left = rng.random::<f64>() * children.iter().map(&weight).sum::<f64>();
    let drawn = children.iter().find(|child| {
        left -= weight(child);
        left <= 0.0
    });
    drawn.or(children.last()).map(|child| child.board)
}

/// A board with 20 to 29 empty squares, from a game whose moves are drawn by the softmax of their evaluations.
fn play_to_the_endgame(rng: &mut Rng) -> Board {
    let last_empties = rng.random_range(20..30);
    let opening_empties = rng.random_range(44..57);
    let later_temperature = [0.3, 0.5, 1.0, 2.0][rng.random_range(0..4)];
    let mut board = Board::START;
    while board.empties().len() > last_empties && !board.is_over() {
        let temperature = if board.empties().len() > opening_empties { 6.0 } else { later_temperature };
        board =
            draw(&children(board), rng, |child| (child.score / temperature).exp()).unwrap_or(board.pass());
    }
    board
}

struct Walker<'a> {
    ordering: &'a OrderingNetwork,
    meter: CostMeter<'a>,
    samples: Vec<Sample>,
}

impl Walker<'_> {
    fn walk(&mut self, mut board: Board, rng: &mut Rng) -> Result<(), Halted> {
        let lot: f64 = rng.random();
        let first_measured =
            MEASURED_FROM.iter().find(|&&(_, share)| lot < share).map_or(0, |&(empties, _)| empties);
        // A solve proves that the score is above one bound, and that it is not above the next.
        let mut is_cut_node = rng.random_bool(0.5);
        let score = board.evaluate(Network::built_in()).discs() as i32;
        let mut alpha = ((score + if is_cut_node { -2 } else { 1 }) | 1).clamp(-63, 63);

        while board.empties().len() >= LAST_EMPTIES && !board.is_over() {
            let children = children(board);
            let mut next = None;
            if is_cut_node && children.len() > 1 {
                next = self.cutting_move(board, &children, alpha, first_measured, rng)?;
                is_cut_node = next.is_some();
            }
            // A worse move has a smaller subtree, so fewer of a proof's nodes lie below it.
            let share = |child: &Child| 1.0 / (15.0 + (f64::from(alpha) - child.score).max(0.0));
            board = next.or_else(|| draw(&children, rng, share)).unwrap_or(board.pass());
            alpha = -alpha;
            is_cut_node = !is_cut_node;
        }
        Ok(())
    }

    /// The board after the move that the solver would cut off with, if there is one. A node with few enough empty
    /// squares is measured and kept, and at any other the first move is taken on trust.
    fn cutting_move(
        &mut self,
        board: Board,
        children: &[Child],
        alpha: i32,
        first_measured: u32,
        rng: &mut Rng,
    ) -> Result<Option<Board>, Halted> {
        let empties = board.empties().len();
        let is_measured = empties <= first_measured;
        let best = children.iter().map(|child| child.score).fold(f64::MIN, f64::max);
        // The lead that the solver hands to a node is a rough one.
        let lead = (100.0 * (best - f64::from(alpha)) * rng.random_range(0.6..1.2)) as i32;
        let effort = if empties <= NEAR_END_EMPTIES {
            Effort::BoardOnly
        } else if !is_measured {
            Effort::StaticEvaluation
        } else if rng.random_bool(LOOKAHEAD_SHARE) {
            Effort::Lookahead { depth: rng.random_range(0..=1) }
        } else {
            Effort::at(empties, lead)
        };

        let mut moves = Vec::with_capacity(children.len());
        let mut first = None;
        for child in children {
            let features = self.meter.features(board, child.square, alpha, effort)?;
            let mut cost = MoveCost { fails_high: true, nodes: 0 };
            if is_measured {
                cost = self.meter.measure(child.board, alpha)?;
                let features = features.map(|feature| feature as u16);
                moves.push(SampledMove {
                    features,
                    fails_high: cost.fails_high,
                    nodes: cost.nodes as f32 + 2.0,
                });
            }
            let score = score(self.ordering, features, empties);
            if cost.fails_high && first.is_none_or(|(highest, _)| score > highest) {
                first = Some((score, child.board));
            }
        }
        if is_measured && first.is_some() {
            self.samples.push(Sample { empties, moves });
        }
        Ok(first.map(|(_, board)| board))
    }
}

/// A move's ordering score by the model that the solver uses with this many empty squares.
fn score(ordering: &OrderingNetwork, features: MoveFeatures, empties: u32) -> i32 {
    if empties <= NEAR_END_EMPTIES {
        ordering.near_end_score([features[0], features[1], features[2]])
    } else {
        dispatch!(Tier::active(), |simd| ordering.score(simd, features))
    }
}
