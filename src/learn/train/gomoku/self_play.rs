//! One game of self-play, in which every search is kept to learn from.
//!
//! A search meets bad moves, null moves and composed problems as well as good play, so the games have some of each.

use rand::RngExt;

use super::Plan;
use crate::game::{Color, Game, Outcome, Rng};
use crate::gomoku::context::static_analysis;
use crate::gomoku::opening::move_near;
use crate::gomoku::{Engine, Network, Point, Position};
use crate::search::Limits;

/// How often the board is of some other size than the plan's, so that the network stays sound on all.
const OTHER_SIZE_RATE: f64 = 0.1;
/// How often a game starts from a crowd of random stones, as a composed problem does.
const COMPOSED_RATE: f64 = 0.2;
/// How often a side passes while such a crowd is laid, which leaves it lopsided.
const COMPOSED_PASS_RATE: f64 = 0.12;
/// An opening is the most level of this many sets of stones. Only roughly level ones show more kinds of position.
const OPENING_SETS: usize = 5;
/// How often another move than the best is played.
const EXPLORATION_RATE: f64 = 0.06;
/// A game is drawn after so many moves for each point of the board's width.
const MOVES_PER_WIDTH: usize = 9;
/// A game is adjudicated once a five is proved within this many plies.
const ADJUDICATION_PLIES: i32 = 7;
/// Once it has `DRAW_MOVES_PER_WIDTH`, a game is adjudicated a draw after so many scores within `DRAW_SCORE` of zero.
const DRAW_PLIES: usize = 10;
const DRAW_MOVES_PER_WIDTH: usize = 5;
const DRAW_SCORE: i16 = 15;

#[derive(Clone)]
pub struct SelfPlayGame {
    pub size: u8,
    /// Black's first. `None` is a pass.
    pub moves: Vec<Option<Point>>,
    /// The best move and its score before each of the last moves.
    pub searches: Vec<(Point, i16)>,
    pub is_drawn: bool,
}

/// The random stones that a game starts from.
#[derive(Clone)]
pub struct Opening {
    position: Position,
    moves: Vec<Option<Point>>,
}

impl Opening {
    /// An opening in which no four or VCF decides the next move. `plan` must have a valid size.
    pub fn random(plan: Plan, network: &Network, rng: &mut Rng) -> Option<Opening> {
        let is_other_size = rng.random_bool(OTHER_SIZE_RATE);
        let size = if is_other_size { rng.random_range(9..=Position::MAX_SIZE) } else { plan.size };
        let empty = Opening { position: Position::new(plan.rule, size).ok()?, moves: Vec::new() };
        // The centre is drawn once, or the level sets would all be found by the edge.
        let center = [(); 2].map(|()| rng.random_range(2..size - 2));
        let (moves, pass_rate) = match rng.random_bool(COMPOSED_RATE) {
            true => (rng.random_range(6..=24), COMPOSED_PASS_RATE),
            false => (rng.random_range(2..=Engine::MAX_OPENING), 0.0),
        };
        let mut sets = Vec::new();
        for _ in 0..OPENING_SETS {
            let mut set = empty.clone();
            let reach = rng.random_range(2..=4) + u8::from(moves > 12);
            for _ in 0..moves {
                let passes = rng.random_bool(pass_rate);
                set.play(move_near(&set.position, center, reach, rng).filter(|_| !passes));
            }
            if set.position.outcome().is_none()
                && let Some((evaluation, _)) = static_analysis(&set.position, network)
            {
                sets.push((evaluation.abs(), set));
            }
        }
        Some(sets.into_iter().min_by_key(|&(lead, _)| lead).map_or(empty, |(_, set)| set))
    }

    fn play(&mut self, point: Option<Point>) {
        self.position.play_or_pass(point);
        self.moves.push(point);
    }

    /// Plays the game out, and gives its winner. The first of `engines` has the colour `first`, and the last has the
    /// other. If they are one, each search starts with the transposition table of the search before.
    pub fn play_out(
        mut self,
        engines: &mut [Engine],
        first: Color,
        limits: &Limits,
        rng: &mut Rng,
    ) -> (SelfPlayGame, Option<Color>) {
        let size = self.position.size();
        let mut searches = Vec::new();
        let mut winner = None;
        engines.iter_mut().for_each(Engine::clear);
        while winner.is_none() && !self.is_drawn(&searches) {
            let mover = self.position.turn();
            let engine = &mut engines[usize::from(mover != first) % engines.len()];
            let analysis = engine.choose(&self.position, &self.position.moves(), limits, 1, |_| {});
            let Some(best) = analysis.best else { break };
            if self.position.is_forbidden_to_mover(best) {
                winner = Some(!mover);
                break;
            }
            searches.push((best, analysis.score as i16));
            let explores = analysis.mate.is_none() && rng.random_bool(EXPLORATION_RATE);
            self.play(if explores { exploration(engine, &self.position, best, rng) } else { Some(best) });
            if let Some(Outcome::Win(color)) = self.position.outcome() {
                winner = Some(color);
            } else if let Some(1..=ADJUDICATION_PLIES) = analysis.mate {
                winner = Some(mover);
            }
        }
        (SelfPlayGame { size, moves: self.moves, searches, is_drawn: winner.is_none() }, winner)
    }

    fn is_drawn(&self, searches: &[(Point, i16)]) -> bool {
        let moves_per_width = self.moves.len() / usize::from(self.position.size());
        let is_level =
            |last: &[(Point, i16); DRAW_PLIES]| last.iter().all(|(_, score)| score.abs() <= DRAW_SCORE);
        moves_per_width >= MOVES_PER_WIDTH
            || (moves_per_width >= DRAW_MOVES_PER_WIDTH && searches.last_chunk().is_some_and(is_level))
    }
}

/// A pass, a random move near the best, or one that the policy likes. It is `best` after all if the other would lose
/// at once, which would only end the game.
fn exploration(engine: &mut Engine, position: &Position, best: Point, rng: &mut Rng) -> Option<Point> {
    let Some((_, mut likely)) = static_analysis(position, engine.network(position.rule())) else {
        return Some(best);
    };
    likely.retain(|&point| point != best);
    let other = match rng.random_range(0..10) {
        0 => None,
        1 | 2 => move_near(position, [best.column(), best.row()], 2, rng),
        _ => Some(likely.get(rng.random_range(0..6)).copied().unwrap_or(best)),
    };
    let mut after = position.clone();
    after.play_or_pass(other);
    let is_decided =
        engine.choose(&after, &after.moves(), &Limits::default().with_depth(1), 1, |_| {}).mate.is_some();
    if is_decided { Some(best) } else { other }
}
