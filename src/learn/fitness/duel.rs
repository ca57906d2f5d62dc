//! Games between two sets of weights, hundreds at a time.
//!
//! These are the bit-sliced playouts with one more step: before a game picks among its squares at
//! random, its player strikes out all but those that it likes best. That breaks ties at random, and
//! a game that is to make a random move simply skips the step.

use rand::Rng as _;

use super::Kernel;
use super::group::{Scratch, keep_best};
use crate::game::{Rng, stream};
use crate::othello::Board;
use crate::othello::playout::{GROUP, Planes};
use crate::search::map_jobs;
use crate::simd::{Lanes, MAX_LANES, Simd, Tier, dispatch, enter};

/// The games in which the first player has black.
const EVEN_GAMES: u64 = u64::MAX / 3;
/// The binary digits of the chance of a random move.
pub(super) const CHANCE_BITS: u32 = 16;

/// Up to 64 games between two players, with colours alternating. They fill one lane.
#[derive(Clone, Copy)]
pub(in crate::learn) struct Duel<'a> {
    pub players: [&'a Kernel<'a>; 2],
    pub games: usize,
    /// Duels with the same stream have the same luck.
    pub stream: u64,
}

impl Duel<'_> {
    pub const MOST_GAMES: usize = GROUP;
}

/// Each game's final score for the first player, with 0 beyond a duel's last game. Each move is
/// random with the chance `epsilon`.
pub(in crate::learn) fn play_duels(tier: Tier, duels: &[Duel], epsilon: f64, seed: u64) -> Vec<[i8; GROUP]> {
    let chance = (epsilon * f64::from(1 << CHANCE_BITS)).round() as u32;
    let batches: Vec<_> = duels.chunks(tier.lanes()).collect();
    let scores = map_jobs(&batches, |duels| {
        let mut scores = vec![[0; GROUP]; duels.len()];
        dispatch!(tier, |simd| play(simd, duels, chance, seed, &mut scores));
        scores
    });
    scores.concat()
}

#[inline(always)]
fn play<S: Simd>(simd: S, duels: &[Duel], chance: u32, seed: u64, scores: &mut [[i8; GROUP]]) {
    // The first player is to move in every game, and as white it begins by passing.
    let [mut movers, mut opponents] = [[0; GROUP * MAX_LANES]; 2];
    for (lane, duel) in duels.iter().enumerate() {
        for game in 0..duel.games {
            let board = if game % 2 == 0 { Board::START } else { Board::START.pass() };
            movers[lane * GROUP + game] = board.mover;
            opponents[lane * GROUP + game] = board.opponent;
        }
    }
    let mut games = Games {
        simd,
        duels,
        chance,
        planes: Planes::new(simd, &movers, &opponents),
        streams: std::array::from_fn(|lane| stream(seed, duels.get(lane).map_or(0, |duel| duel.stream))),
        scratch: Scratch::new(simd),
    };
    let mut first_to_play = EVEN_GAMES;
    while games.next_ply(0, first_to_play) | games.next_ply(1, !0) {
        first_to_play = !0;
    }

    let played = GROUP * duels.len();
    games.planes.write(&mut movers[..played], &mut opponents[..played]);
    for (game, score) in scores.as_flattened_mut().iter_mut().enumerate() {
        *score = Board { mover: movers[game], opponent: opponents[game] }.final_score() as i8;
    }
}

struct Games<'a, S: Simd> {
    simd: S,
    duels: &'a [Duel<'a>],
    chance: u32,
    planes: Planes<S>,
    streams: [Rng; MAX_LANES],
    scratch: Scratch<S>,
}

impl<S: Simd> Games<'_, S> {
    /// `player` moves in `games`, and passes in the rest. Says whether any game had a move.
    fn next_ply(&mut self, player: usize, games: u64) -> bool {
        enter!(self.simd, {
            let simd = self.simd;
            let mut random_games = simd.splat(0);
            for (lane, stream) in random_games.words_mut().iter_mut().zip(&mut self.streams) {
                *lane = draw_games(self.chance, stream) & games;
            }
            let legal = self.planes.legal_squares();
            let chosen_games = simd.splat(games).and_not(random_games);
            let mut choices = legal;
            for square in 0..64 {
                choices[square] = legal[square] & chosen_games;
            }
            let players = self.duels.iter().map(|duel| duel.players[player]);
            keep_best(simd, &self.planes, &mut choices, players, &mut self.scratch);
            for square in 0..64 {
                choices[square] = choices[square] | legal[square] & random_games;
            }
            self.planes.play_any(&mut choices, &mut self.streams[..S::Wide::COUNT])
        })
    }
}

/// A set of games, each in it with a chance of `chance` in 2¹⁶: those whose random number, drawn from
/// its lowest digit up, is below that.
#[inline(always)]
fn draw_games(chance: u32, stream: &mut Rng) -> u64 {
    let mut below = 0;
    for digit in 0..CHANCE_BITS {
        let zeros = !stream.next_u64();
        let one = u64::from(chance >> digit & 1).wrapping_neg();
        below = zeros & one | below & (zeros | one);
    }
    if chance >> CHANCE_BITS == 0 { below } else { !0 }
}
