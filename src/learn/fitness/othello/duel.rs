//! Games between two sets of weights, hundreds at a time.
//!
//! These are the bit-sliced playouts with one more step: before a game picks among its squares at
//! random, its player strikes out all but those that it likes best. That breaks ties at random, and
//! a game that is to make a random move simply skips the step.

use rand::Rng as _;

use super::Kernel;
use super::group::{Scratch, keep_best};
use super::wipe_out::keep_wipe_outs;
use crate::game::{Color, Game, Rng, stream};
use crate::learn::fitness::{self, CHANCE_BITS, Conditions, Leads};
use crate::othello::playout::{GROUP, Planes};
use crate::othello::{Board, Position};
use crate::search::map_jobs;
use crate::simd::{Lanes, MAX_LANES, Simd, dispatch, enter};

/// Its games fill one lane.
type Duel<'a, 'k> = fitness::Duel<'a, Position, Kernel<'k>>;

pub(in crate::learn) fn play_duels(duels: &[Duel], conditions: &Conditions) -> Vec<Leads> {
    let batches: Vec<_> = duels.chunks(conditions.tier.lanes()).collect();
    let scores = map_jobs(&batches, |duels| {
        let mut scores = vec![[0; GROUP]; duels.len()];
        dispatch!(conditions.tier, |simd| play(simd, duels, conditions, &mut scores));
        scores
    });
    scores.concat()
}

#[inline(always)]
fn play<S: Simd>(simd: S, duels: &[Duel], conditions: &Conditions, scores: &mut [Leads]) {
    // The first player is to move in every game, and where it is not its turn, it begins by passing.
    let [mut movers, mut opponents] = [[0; GROUP * MAX_LANES]; 2];
    let mut first_to_play = simd.splat(0);
    for (lane, duel) in duels.iter().enumerate() {
        for game in 0..duel.games {
            let start = duel.start(game);
            let is_its_turn = (game % 2 == 0) == (start.turn() == Color::Black);
            let board = if is_its_turn { start.board() } else { start.board().pass() };
            movers[lane * GROUP + game] = board.mover;
            opponents[lane * GROUP + game] = board.opponent;
            first_to_play.words_mut()[lane] |= u64::from(is_its_turn) << game;
        }
    }
    let seed = conditions.seed;
    let mut games = Games {
        simd,
        duels,
        chance: conditions.chance(),
        takes_wipe_outs: conditions.wipe_outs,
        planes: Planes::new(simd, &movers, &opponents),
        streams: std::array::from_fn(|lane| stream(seed, duels.get(lane).map_or(0, |duel| duel.stream))),
        scratch: Scratch::new(simd),
    };
    let all = simd.splat(!0);
    games.next_ply(0, first_to_play);
    games.next_ply(1, all);
    while games.next_ply(0, all) | games.next_ply(1, all) && !conditions.stop.is_raised() {}

    let played = GROUP * duels.len();
    games.planes.write(&mut movers[..played], &mut opponents[..played]);
    for (game, score) in scores.as_flattened_mut().iter_mut().enumerate() {
        *score = Board { mover: movers[game], opponent: opponents[game] }.final_score() as i8;
    }
}

struct Games<'a, S: Simd> {
    simd: S,
    duels: &'a [Duel<'a, 'a>],
    chance: u32,
    takes_wipe_outs: bool,
    planes: Planes<S>,
    streams: [Rng; MAX_LANES],
    scratch: Scratch<S>,
}

impl<S: Simd> Games<'_, S> {
    /// `player` moves in `games`, and passes in the rest. Says whether any game had a move.
    fn next_ply(&mut self, player: usize, games: S::Wide) -> bool {
        enter!(self.simd, {
            let simd = self.simd;
            let mut random_games = simd.splat(0);
            for (lane, stream) in random_games.words_mut().iter_mut().zip(&mut self.streams) {
                *lane = draw_games(self.chance, stream);
            }
            let random_games = random_games & games;
            let legal = self.planes.legal_squares();
            let chosen_games = games.and_not(random_games);
            let mut choices = legal;
            for square in 0..64 {
                choices[square] = legal[square] & chosen_games;
            }
            if self.takes_wipe_outs {
                keep_wipe_outs(simd, &self.planes, &mut choices);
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
