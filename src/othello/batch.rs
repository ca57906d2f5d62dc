//! Many games stepped together, one in each vector lane.

use super::rays::{FLIPPABLE, STEPS, enclosed, legal_moves_of_each};
use super::{Bitboard, Board, Move, Position, playout};
use crate::game::{Color, Game, IllegalMove};
use crate::simd::{Lanes, MAX_LANES, Simd, Tier, dispatch};

/// Games that all move at once, one in each vector lane.
///
/// A game with no legal square takes [`Move::Pass`], even when it is over.
///
/// ```
/// use dawnstone::othello::{Batch, Move, Position};
///
/// let mut batch: Batch = std::iter::repeat_n(Position::START, 1000).collect();
/// let first_legal = |legal: &dawnstone::othello::Bitboard| legal.iter().next().map_or(Move::Pass, Move::Place);
/// let moves: Vec<Move> = batch.legal_moves().iter().map(first_legal).collect();
/// batch.try_play(&moves)?;
/// batch.play_out(7);
/// assert!(batch.positions().all(|position| position.board().is_over()));
/// # Ok::<(), dawnstone::othello::BatchError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Batch {
    tier: Tier,
    turns: Vec<Color>,
    // These are padded with empty boards to a whole number of registers.
    movers: Vec<u64>,
    opponents: Vec<u64>,
    legal: Vec<u64>,
    /// The discs that are about to be placed.
    discs: Vec<u64>,
}

/// Why a [`Batch`] refused a call. It is left as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BatchError {
    /// This many moves were given for this many games.
    #[error("{0} moves for {1} games: expected one for each")]
    MoveCount(usize, usize),
    /// The move for the game with this index is illegal.
    #[error("game {0}: {1}")]
    Illegal(usize, IllegalMove),
    /// There is no game with this index.
    #[error("the batch has no game {0}")]
    NoSuchGame(usize),
}

impl FromIterator<Position> for Batch {
    fn from_iter<I: IntoIterator<Item = Position>>(positions: I) -> Batch {
        Batch::on_tier(Tier::active(), positions)
    }
}

impl Batch {
    pub(crate) fn on_tier(tier: Tier, positions: impl IntoIterator<Item = Position>) -> Batch {
        let (turns, mut movers, mut opponents): (Vec<_>, Vec<_>, Vec<_>) = positions
            .into_iter()
            .map(|position| (position.turn(), position.board().mover, position.board().opponent))
            .collect();
        let padded = turns.len().next_multiple_of(MAX_LANES);
        movers.resize(padded, 0);
        opponents.resize(padded, 0);
        let mut batch =
            Batch { tier, turns, movers, opponents, legal: vec![0; padded], discs: vec![0; padded] };
        dispatch!(tier, |simd| legal_moves_of_each(simd, &batch.movers, &batch.opponents, &mut batch.legal));
        batch
    }

    /// How many games it holds.
    pub fn len(&self) -> usize {
        self.turns.len()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.turns.is_empty()
    }

    /// The position of one game, if the batch has it.
    #[inline]
    pub fn get(&self, game: usize) -> Option<Position> {
        let turn = *self.turns.get(game)?;
        Some(Position::new(Board { mover: self.movers[game], opponent: self.opponents[game] }, turn))
    }

    /// Replaces one game.
    pub fn set(&mut self, game: usize, position: Position) -> Result<(), BatchError> {
        *self.turns.get_mut(game).ok_or(BatchError::NoSuchGame(game))? = position.turn();
        let board = position.board();
        self.movers[game] = board.mover;
        self.opponents[game] = board.opponent;
        self.legal[game] = board.legal_moves().0;
        Ok(())
    }

    /// Each game's position.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        (0..self.len()).filter_map(|game| self.get(game))
    }

    /// Each game's legal squares.
    pub fn legal_moves(&self) -> &[Bitboard] {
        bytemuck::cast_slice(&self.legal[..self.len()])
    }

    /// Plays one move in each game.
    pub fn try_play(&mut self, moves: &[Move]) -> Result<(), BatchError> {
        if moves.len() != self.len() {
            return Err(BatchError::MoveCount(moves.len(), self.len()));
        }
        for (game, ((&mv, disc), &legal)) in moves.iter().zip(&mut self.discs).zip(&self.legal).enumerate() {
            *disc = if let Move::Place(square) = mv { square.bit() } else { 0 };
            if *disc & legal == 0 && *disc | legal != 0 {
                let board = Board { mover: self.movers[game], opponent: self.opponents[game] };
                return Err(BatchError::Illegal(game, Position::new(board, self.turns[game]).refusal(mv)));
            }
        }
        self.advance();
        Ok(())
    }

    /// Places one disc in each game, trusting that it is legal. A game that is given none passes.
    #[inline(always)]
    pub(crate) fn play_unchecked(&mut self, discs: impl Iterator<Item = u64>) {
        for (slot, disc) in self.discs.iter_mut().zip(discs) {
            *slot = disc;
        }
        self.advance();
    }

    /// Each game's side to move.
    pub(crate) fn turns(&self) -> &[Color] {
        &self.turns
    }

    /// For each game, the mover's discs, the opponent's, and the legal squares.
    pub(crate) fn bitboards(&self) -> [&[u64]; 3] {
        [&self.movers, &self.opponents, &self.legal].map(|bitboards| &bitboards[..self.len()])
    }

    fn advance(&mut self) {
        dispatch!(self.tier, |simd| {
            self.place_discs(simd);
            legal_moves_of_each(simd, &self.movers, &self.opponents, &mut self.legal);
        });
        for turn in &mut self.turns {
            *turn = !*turn;
        }
    }

    /// Plays every game to its end with random moves, as [`playouts`](super::playouts) does.
    ///
    /// A game's moves depend only on `seed`, its index and its position. It keeps its side to move.
    pub fn play_out(&mut self, seed: u64) {
        dispatch!(self.tier, |simd| playout::finish(simd, &mut self.movers, &mut self.opponents, seed, 0));
        self.legal.fill(0);
    }

    #[inline(always)]
    fn place_discs<S: Simd>(&mut self, simd: S) {
        let lanes = S::Wide::COUNT;
        let boards = self.movers.chunks_exact_mut(lanes).zip(self.opponents.chunks_exact_mut(lanes));
        for ((movers, opponents), discs) in boards.zip(self.discs.chunks_exact(lanes)) {
            let mover = simd.load(movers);
            let opponent = simd.load(opponents);
            let disc = simd.load(discs);
            let mut flips = simd.splat(0);
            for axis in 0..4 {
                flips = flips
                    | enclosed(mover, opponent & simd.splat(FLIPPABLE[axis]), disc, simd.splat(STEPS[axis]));
            }
            (opponent ^ flips).store(movers);
            (mover | flips | disc).store(opponents);
        }
    }
}
