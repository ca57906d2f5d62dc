//! Many games in step, with the caller moving for both sides.

use rand::{Rng as _, RngExt};

use super::frame::{reward, write_cells, write_flags};
use super::{Buffers, EnvironmentError, Frame};
use crate::arena::Playable;
use crate::game::{Color, Outcome, Record, Rng, stream};
use crate::simd::{Narrow, Tier, dispatch};

/// A game that an [`Environment`] can step: [`othello::Position`](crate::othello::Position) or
/// [`gomoku::Position`](crate::gomoku::Position).
pub trait Batched: Playable {
    #[doc(hidden)]
    #[expect(private_bounds, reason = "how a batch is laid out is not public API")]
    type Boards: Boards<Self>;
}

/// The positions of an [`Environment`], laid out as suits their game. An index that is given must be a game's.
pub(crate) trait Boards<G>: Clone + Send + Sync {
    fn repeat(tier: Tier, start: &G, games: usize) -> Self;

    fn position(&self, game: usize) -> G;

    fn replace(&mut self, game: usize, position: &G);

    /// Makes `game` a copy of the game `original` of `source`, which is of the same rule and size.
    fn copy(&mut self, game: usize, source: &Self, original: usize);

    fn sides(&self) -> impl Iterator<Item = Color>;

    /// For each game the mover's cells, its opponent's, and the legal ones, with a bit for each.
    fn cells(&self) -> impl Iterator<Item = [&[u64]; 3]>;

    /// Plays a legal action in each game that is not `over`. `ended` is told of those that this ends, with
    /// the side that moved.
    fn play(&mut self, actions: &[i64], over: &[bool], ended: impl FnMut(usize, Outcome, Color));
}

/// A vectorised environment: a batch of games that each step advances by one move, on the caller's thread. The caller
/// moves for both sides, and a pass is a move.
///
/// Each game has its own random stream, so with the same seed, game `i` is the same whatever the size of the batch.
///
/// ```
/// use dawnstone::environment::Environment;
/// use dawnstone::gomoku::{Position, Rule};
///
/// let start = Position::new(Rule::Renju, 9)?;
/// let mut environment = Environment::new(start, 16)?.with_auto_reset(false);
/// let mut buffers = environment.buffers();
/// let mut actions = [0; 16];
/// while buffers.terminated.contains(&false) {
///     environment.random_actions(&mut actions)?;
///     environment.step(&actions, buffers.frame())?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Environment<G: Batched> {
    tier: Tier,
    boards: G::Boards,
    start: G,
    random_moves: u32,
    auto_reset: bool,
    over: Vec<bool>,
    streams: Vec<Rng>,
    /// The games that the last step ended.
    ended: Vec<usize>,
}

impl<G: Batched> Environment<G> {
    /// Creates a batch of 1 to [`MAX_GAMES`](super::MAX_GAMES) games, all at `start`, with the seed 0.
    pub fn new(start: G, games: usize) -> Result<Self, EnvironmentError> {
        Self::on_tier(Tier::active(), start, games)
    }

    pub(super) fn on_tier(tier: Tier, start: G, games: usize) -> Result<Self, EnvironmentError> {
        EnvironmentError::check_start(&start, games)?;
        Ok(Self {
            tier,
            boards: G::Boards::repeat(tier, &start, games),
            start,
            random_moves: 0,
            auto_reset: true,
            over: vec![false; games],
            streams: (0..games as u64).map(|game| stream(0, game)).collect(),
            ended: Vec::new(),
        })
    }

    /// Plays this many random moves in each game whenever it is reset. A random move never ends the game.
    #[must_use]
    pub fn with_random_moves(self, random_moves: u32) -> Self {
        Self { random_moves, ..self }
    }

    /// By default a game that ends is reset in the same step: its reward and `terminated` come with the new game's
    /// observation. With `false` it stays as it ended, and ignores its actions until it is [`reset`](Self::reset).
    #[must_use]
    pub fn with_auto_reset(self, auto_reset: bool) -> Self {
        Self { auto_reset, ..self }
    }

    /// The number of games.
    pub fn games(&self) -> usize {
        self.over.len()
    }

    /// Allocates arrays of the right lengths for this environment to fill.
    pub fn buffers(&self) -> Buffers {
        Buffers::new(&self.start, self.games())
    }

    /// The position of one game.
    pub fn get(&self, game: usize) -> Result<G, EnvironmentError> {
        if game < self.games() {
            Ok(self.boards.position(game))
        } else {
            Err(EnvironmentError::NoSuchGame(game))
        }
    }

    /// Replaces one game with a position of the same rule and size. A finished game is accepted only without
    /// [auto-reset](Self::with_auto_reset).
    pub fn set(&mut self, game: usize, position: &G) -> Result<(), EnvironmentError> {
        let is_over = position.outcome().is_some();
        if is_over && self.auto_reset {
            return Err(EnvironmentError::Over);
        }
        EnvironmentError::check_kind(position, &self.start)?;
        *self.over.get_mut(game).ok_or(EnvironmentError::NoSuchGame(game))? = is_over;
        self.boards.replace(game, position);
        Ok(())
    }

    /// Makes each game `i` a copy of game `indices[i]` of `source`, which must be of the same rule and size. An index
    /// may come more than once.
    ///
    /// Only positions are copied. Random streams stay where they are, so copies of one game play different random
    /// moves. A game that is over can go only to an environment without [auto-reset](Self::with_auto_reset).
    ///
    /// ```
    /// use dawnstone::environment::Environment;
    /// use dawnstone::othello::Position;
    ///
    /// let mut source = Environment::new(Position::START, 2)?;
    /// source.set(1, &"f5".parse()?)?;
    /// let mut copies = Environment::new(Position::START, 3)?;
    /// copies.gather(&source, &[1, 0, 1])?;
    /// assert_eq!(copies.get(2)?, source.get(1)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn gather(&mut self, source: &Self, indices: &[usize]) -> Result<(), EnvironmentError> {
        EnvironmentError::check_length("indices", indices, self.games())?;
        self.copy_games(source, indices.iter().copied().enumerate())
    }

    /// Copies each game `i` to game `indices[i]` of `target`, as [`gather`](Self::gather) copies the other way. Where
    /// an index comes more than once, the last copy stays.
    pub fn scatter(&self, target: &mut Self, indices: &[usize]) -> Result<(), EnvironmentError> {
        EnvironmentError::check_length("indices", indices, self.games())?;
        target.copy_games(self, indices.iter().copied().zip(0..))
    }

    /// Each of `pairs` is a game of this environment and its original in `source`. All are copied, or none.
    fn copy_games(
        &mut self,
        source: &Self,
        pairs: impl Iterator<Item = (usize, usize)> + Clone,
    ) -> Result<(), EnvironmentError> {
        EnvironmentError::check_kind(&source.start, &self.start)?;
        for (game, original) in pairs.clone() {
            self.over.get(game).ok_or(EnvironmentError::NoSuchGame(game))?;
            let &is_over = source.over.get(original).ok_or(EnvironmentError::NoSuchGame(original))?;
            if is_over && self.auto_reset {
                return Err(EnvironmentError::CannotKeep(original));
            }
        }
        for (game, original) in pairs {
            self.over[game] = source.over[original];
            self.boards.copy(game, &source.boards, original);
        }
        Ok(())
    }

    /// Restarts the games for whose index `is_chosen` returns true. With a `seed`, their random streams are reseeded
    /// too.
    pub fn reset(&mut self, seed: Option<u64>, is_chosen: impl Fn(usize) -> bool) {
        for game in (0..self.games()).filter(|&game| is_chosen(game)) {
            if let Some(seed) = seed {
                self.streams[game] = stream(seed, game as u64);
            }
            self.restart(game);
        }
    }

    /// Fills the frame with the current state of the games, with rewards of 0.
    pub fn observe(&self, frame: Frame) -> Result<(), EnvironmentError> {
        frame.check(&self.start, self.games())?;
        frame.rewards.fill(0.0);
        frame.terminated.copy_from_slice(&self.over);
        self.show(frame);
        Ok(())
    }

    /// Plays one action in each game, and fills the frame with the result. If any action is illegal, none is played.
    /// Under Renju a forbidden point is illegal, unless no other point is left.
    pub fn step(&mut self, actions: &[i64], frame: Frame) -> Result<(), EnvironmentError> {
        EnvironmentError::check_length("actions", actions, self.games())?;
        frame.check(&self.start, self.games())?;
        if !dispatch!(self.tier, |_simd| self.are_legal(actions)) {
            for game in (0..self.games()).filter(|&game| !self.over[game]) {
                let legal = self.boards.position(game).legal_move_of(actions[game]);
                legal.map_err(|fault| EnvironmentError::Action(game, fault))?;
            }
        }
        frame.rewards.fill(0.0);
        frame.terminated.copy_from_slice(&self.over);
        let ended = |game: usize, outcome, mover| {
            frame.rewards[game] = reward(outcome, mover);
            frame.terminated[game] = true;
            self.ended.push(game);
        };
        dispatch!(self.tier, |_simd| self.boards.play(actions, &self.over, ended));
        while let Some(game) = self.ended.pop() {
            if self.auto_reset { self.restart(game) } else { self.over[game] = true }
        }
        self.show(frame);
        Ok(())
    }

    /// Picks a uniformly random legal action for each game. A game that is over gets 0.
    pub fn random_actions(&mut self, actions: &mut [i64]) -> Result<(), EnvironmentError> {
        EnvironmentError::check_length("actions", actions, self.games())?;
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
        let pass = self.start.cells() as u64;
        let mut all = true;
        for (([.., legal], &action), &over) in self.boards.cells().zip(actions).zip(&self.over) {
            let action = action.cast_unsigned();
            let word =
                usize::try_from(action / 64).ok().and_then(|word| legal.get(word)).map_or(0, |&word| word);
            let passes = G::PASSES & (action == pass) & (legal[0] == 0);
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

    fn show(&self, frame: Frame) {
        for (turn, side) in frame.turns.iter_mut().zip(self.boards.sides()) {
            *turn = side as i8;
        }
        dispatch!(self.tier, |simd| self.write_boards(simd, frame.observations, frame.masks));
    }

    #[inline(always)]
    fn write_boards(&self, simd: impl Narrow, observations: &mut [i8], masks: &mut [bool]) {
        let cells = self.start.cells();
        let actions = self.start.actions();
        for (game, [mover, opponent, _]) in self.boards.cells().enumerate() {
            for (word, (&mover, &opponent)) in mover.iter().zip(opponent).enumerate() {
                write_cells(simd, mover, opponent, &mut observations[2 * (game * cells + 64 * word)..]);
            }
        }
        for (game, ([.., legal], &over)) in self.boards.cells().zip(&self.over).enumerate() {
            for (word, legal) in legal.iter().enumerate() {
                write_flags(legal, &mut masks[game * actions + 64 * word..]);
            }
            if G::PASSES {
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
    let mut places = [[0; 8]; 256];
    let mut i = 0usize;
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
    let mut place = 0;
    let mut passing = true;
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
