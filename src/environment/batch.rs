//! Many games in step, with the caller moving for both sides.

use rand::{Rng as _, RngExt};

use super::frame::{write_cells, write_flags};
use super::{Frame, Numbered, Refusal, reward};
use crate::arena::Playable;
use crate::game::{Color, Outcome, Record, Rng, stream};
use crate::library::Recordable;
use crate::simd::{Narrow, Tier, dispatch};

/// The positions of an [`Environment`], kept as suits their game. An index that is given must be a game's.
pub(crate) trait Boards: Clone + Send + Sync {
    type Game: Numbered;

    fn repeat(tier: Tier, start: &Self::Game, games: usize) -> Self;

    fn position(&self, game: usize) -> Self::Game;

    fn replace(&mut self, game: usize, position: &Self::Game);

    fn sides(&self) -> impl Iterator<Item = Color>;

    /// For each game the mover's cells, its opponent's, and the legal ones, with a bit for each.
    fn cells(&self) -> impl Iterator<Item = [&[u64]; 3]>;

    /// Plays a legal action in each game that is not `over`. `ended` is told of those that this ends, with
    /// the side that moved.
    fn play(&mut self, actions: &[i64], over: &[bool], ended: impl FnMut(usize, Outcome, Color));
}

/// Games that all move at once. Each has a random stream of its own, so it does not depend on the others.
#[derive(Clone)]
pub(crate) struct Environment<B: Boards> {
    tier: Tier,
    boards: B,
    start: B::Game,
    /// How many random moves follow the start.
    random_moves: u32,
    /// Whether a game that ends gives way to a new one in the same step. If not, it ignores its actions.
    auto_reset: bool,
    over: Vec<bool>,
    streams: Vec<Rng>,
    /// The games that the last step ended.
    ended: Vec<usize>,
}

impl<B: Boards> Environment<B> {
    /// `games` games at `start`, with seed 0. They take their random moves when they are reset.
    pub fn new(
        tier: Tier,
        start: B::Game,
        games: usize,
        random_moves: u32,
        auto_reset: bool,
    ) -> Result<Self, Refusal> {
        Refusal::check_start(&start, games)?;
        let (boards, over) = (B::repeat(tier, &start, games), vec![false; games]);
        let streams = (0..games as u64).map(|game| stream(0, game)).collect();
        Ok(Self { tier, boards, start, random_moves, auto_reset, over, streams, ended: Vec::new() })
    }

    pub fn len(&self) -> usize {
        self.over.len()
    }

    pub fn get(&self, game: usize) -> Result<B::Game, Refusal> {
        (game < self.len()).then(|| self.boards.position(game)).ok_or(Refusal::NoSuchGame(game))
    }

    pub fn set(&mut self, game: usize, position: &B::Game) -> Result<(), Refusal> {
        Refusal::check_start(position, self.len())?;
        if position.kind() != self.start.kind() {
            return Err(Refusal::OtherKind(position.kind(), self.start.kind()));
        }
        *self.over.get_mut(game).ok_or(Refusal::NoSuchGame(game))? = false;
        self.boards.replace(game, position);
        Ok(())
    }

    /// Begins the `chosen` games again, on new random streams if there is a `seed`, and shows every game.
    pub fn reset(&mut self, seed: Option<u64>, chosen: &[bool], frame: &mut Frame) -> Result<(), Refusal> {
        Refusal::check_length("where", chosen, self.len())?;
        frame.check(&self.start, self.len())?;
        for game in (0..self.len()).filter(|&game| chosen[game]) {
            if let Some(seed) = seed {
                self.streams[game] = stream(seed, game as u64);
            }
            self.restart(game);
        }
        frame.rewards.fill(0.0);
        frame.terminated.copy_from_slice(&self.over);
        self.show(frame);
        Ok(())
    }

    /// Plays one action in each game.
    pub fn step(&mut self, actions: &[i64], frame: &mut Frame) -> Result<(), Refusal> {
        Refusal::check_length("actions", actions, self.len())?;
        frame.check(&self.start, self.len())?;
        if !dispatch!(self.tier, |_simd| self.are_legal(actions)) {
            for game in (0..self.len()).filter(|&game| !self.over[game]) {
                let legal = self.boards.position(game).legal_move_of(actions[game]);
                legal.map_err(|fault| Refusal::Action(game, fault))?;
            }
        }
        frame.rewards.fill(0.0);
        frame.terminated.copy_from_slice(&self.over);
        let ended = |game: usize, outcome, mover| {
            (frame.rewards[game], frame.terminated[game]) = (reward(outcome, mover), true);
            self.ended.push(game);
        };
        dispatch!(self.tier, |_simd| self.boards.play(actions, &self.over, ended));
        while let Some(game) = self.ended.pop() {
            if self.auto_reset { self.restart(game) } else { self.over[game] = true }
        }
        self.show(frame);
        Ok(())
    }

    /// Picks one of each game's legal actions, each as likely as the others. A game that is over gets 0.
    pub fn pick(&mut self, actions: &mut [i64]) -> Result<(), Refusal> {
        Refusal::check_length("actions", actions, self.len())?;
        let pass = self.start.cells();
        dispatch!(self.tier, |_simd| {
            let games = self.boards.cells().zip(&mut self.streams).zip(&self.over);
            for ((([.., legal], stream), &over), action) in games.zip(actions) {
                let count: u32 = legal.iter().map(|word| word.count_ones()).sum();
                let rank = ((u128::from(stream.next_u64()) * u128::from(count)) >> 64) as u32;
                *action = match count {
                    0 if over => 0,
                    0 => pass,
                    _ => nth_member(legal, rank),
                } as i64;
            }
        });
        Ok(())
    }

    /// Looks at every game without a branch, since the answer is nearly always yes.
    #[inline(always)]
    fn are_legal(&self, actions: &[i64]) -> bool {
        let (mut all, pass) = (true, self.start.cells() as u64);
        for (([.., legal], &action), &over) in self.boards.cells().zip(actions).zip(&self.over) {
            let action = action.cast_unsigned();
            let word =
                usize::try_from(action / 64).ok().and_then(|word| legal.get(word)).map_or(0, |&word| word);
            let passes = B::Game::PASSES & (action == pass) & (legal[0] == 0);
            all &= (word >> (action % 64) & 1 != 0) | passes | over;
        }
        all
    }

    fn restart(&mut self, game: usize) {
        self.over[game] = false;
        match self.random_moves {
            0 => self.boards.replace(game, &self.start),
            moves => {
                let record = opening(Record::new(self.start.clone()), moves, &mut self.streams[game]);
                self.boards.replace(game, record.position());
            }
        }
    }

    fn show(&self, frame: &mut Frame) {
        frame.turns.iter_mut().zip(self.boards.sides()).for_each(|(turn, side)| *turn = side as i8);
        dispatch!(self.tier, |simd| self.write_boards(simd, frame.observations, frame.masks));
    }

    #[inline(always)]
    fn write_boards(&self, simd: impl Narrow, observations: &mut [i8], masks: &mut [bool]) {
        let (cells, actions) = (self.start.cells(), self.start.actions());
        for (game, [mover, opponent, _]) in self.boards.cells().enumerate() {
            for (word, (&mover, &opponent)) in mover.iter().zip(opponent).enumerate() {
                write_cells(simd, mover, opponent, &mut observations[2 * (game * cells + 64 * word)..]);
            }
        }
        for (game, ([.., legal], &over)) in self.boards.cells().zip(&self.over).enumerate() {
            for (word, legal) in legal.iter().enumerate() {
                write_flags(legal, &mut masks[game * actions + 64 * word..]);
            }
            if B::Game::PASSES {
                masks[game * actions + cells] = (legal[0] == 0) & !over;
            }
        }
    }
}

/// `record` and up to `moves` random moves, stopping short of one that would end the game.
pub(super) fn opening<G: Playable>(mut record: Record<G>, moves: u32, stream: &mut Rng) -> Record<G> {
    for _ in 0..moves {
        let Some(mv) = G::opening_move(&record, stream.random()) else { break };
        if record.try_play(mv).is_ok() && record.position().outcome().is_some() {
            record.undo();
            break;
        }
    }
    record
}

/// For each byte, where its set bits are, lowest first.
static PLACES: [[u8; 8]; 256] = {
    let (mut places, mut i) = ([[0; 8]; 256], 0usize);
    while i < 256 * 8 {
        let (byte, bit) = (i / 8, i % 8);
        places[byte][(byte % (1 << bit)).count_ones() as usize] = bit as u8;
        i += 1;
    }
    places
};

/// The member of `set` that has `rank` below it. A loop that ended there would be mispredicted every time.
#[inline(always)]
fn nth_member(set: &[u64], mut rank: u32) -> usize {
    let (mut place, mut passing) = (0, true);
    for word in &set[..set.len() - 1] {
        passing &= rank >= word.count_ones();
        rank -= u32::from(passing) * word.count_ones();
        place += usize::from(passing) * 64;
    }
    let word = set[place / 64];
    for width in [32, 16, 8] {
        let below = (word >> (place % 64) & ((1 << width) - 1)).count_ones();
        (rank, place) = std::hint::select_unpredictable(
            rank >= below,
            (rank.wrapping_sub(below), place + width),
            (rank, place),
        );
    }
    place + usize::from(PLACES[usize::from((word >> (place % 64)) as u8)][rank as usize % 8])
}
