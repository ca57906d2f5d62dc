//! Evolution's fitness kernels: games between players that are nothing but weights, many at a time.

pub(super) mod gomoku;
pub(super) mod othello;

use crate::game::{Game, Record};
use crate::search::Stop;
use crate::simd::Tier;

/// The most games of a [`Duel`].
pub(super) const DUEL_GAMES: usize = 64;
/// The binary digits of the chance of a random move.
const CHANCE_BITS: u32 = 16;

/// Up to 64 games between two players, each laid out as a kernel `K`. The first has black in the even games.
pub struct Duel<'a, G: Game, K> {
    pub players: [&'a K; 2],
    pub games: usize,
    /// One for each pair of games, in order and round again. None is over.
    pub openings: &'a [Record<G>],
    /// Duels with the same stream have the same luck.
    pub stream: u64,
}

impl<G: Game, K> Duel<'_, G, K> {
    fn start(&self, game: usize) -> &G {
        self.openings[game / 2 % self.openings.len()].position()
    }
}

/// Each game's final lead for the first player, from −64 to 64, with 0 beyond a duel's last game.
pub type Leads = [i8; DUEL_GAMES];

/// What all the duels of a trial share.
pub struct Conditions<'a> {
    pub tier: Tier,
    /// The chance that a move is random.
    pub epsilon: f64,
    /// Whether a player of Othello that can flip all of the other's discs does so, unless its move is random.
    pub wipe_outs: bool,
    pub seed: u64,
    /// Once it is raised, the leads mean nothing.
    pub stop: &'a Stop,
}

impl Conditions<'_> {
    /// The chance that a move is random, in parts of 2¹⁶.
    fn chance(&self) -> u32 {
        (self.epsilon * f64::from(1 << CHANCE_BITS)).round() as u32
    }
}
