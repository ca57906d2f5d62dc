//! A new game, Connect Four, which gets search and matches from the public API alone.

use std::fmt;

use dawnstone::arena::{Match, Tally};
use dawnstone::game::{Color, Game, IllegalMove, Moves, Outcome, Player, PlayerError, RandomPlayer, Turn};
use dawnstone::search::alpha_beta;

/// The environment. A column takes seven bits: six cells, and a gap that keeps lines from wrapping.
#[derive(Clone, Default)]
struct ConnectFour {
    mover: u64,
    opponent: u64,
}

/// How many lines of `length` these discs make.
fn lines(discs: u64, length: u32) -> i32 {
    let along = |step: u32| (0..length).fold(discs, |run, i| run & discs >> (i * step)).count_ones() as i32;
    [1, 6, 7, 8].into_iter().map(along).sum()
}

impl ConnectFour {
    fn height(&self, column: u32) -> u32 {
        ((self.mover | self.opponent) >> (7 * column) & 63).count_ones()
    }

    fn discs(&self) -> u32 {
        (self.mover | self.opponent).count_ones()
    }
}

impl Game for ConnectFour {
    type Move = u32;

    fn turn(&self) -> Color {
        if self.discs().is_multiple_of(2) { Color::Black } else { Color::White }
    }

    fn moves(&self) -> Moves<u32> {
        let is_over = self.outcome().is_some();
        [3, 2, 4, 1, 5, 0, 6].into_iter().filter(|&column| !is_over && self.height(column) < 6).collect()
    }

    fn try_play(&mut self, column: u32) -> Result<(), IllegalMove> {
        if !self.moves().contains(&column) {
            return Err(IllegalMove::new(column, "that column takes no disc"));
        }
        let disc = 1 << (7 * column + self.height(column));
        (self.mover, self.opponent) = (self.opponent, self.mover | disc);
        Ok(())
    }

    fn outcome(&self) -> Option<Outcome> {
        let is_won = lines(self.opponent, 4) > 0;
        if is_won { Some(Outcome::Win(!self.turn())) } else { (self.discs() == 42).then_some(Outcome::Draw) }
    }
}

impl fmt::Display for ConnectFour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let black = if self.turn() == Color::Black { self.mover } else { self.opponent };
        let cell = |bit: u32| {
            ['.', 'O', 'X'][(((self.mover | self.opponent) >> bit & 1) + (black >> bit & 1)) as usize]
        };
        let row = |row: u32| (0..7).map(|column| cell(7 * column + row)).collect::<String>();
        (0..6).rev().try_for_each(|number| writeln!(f, "{}", row(number)))
    }
}

/// The evaluation, for the side to move. A later loss is a smaller one.
fn evaluate(game: &ConnectFour) -> i32 {
    let promise = |discs| 4 * lines(discs, 3) + lines(discs, 2);
    match game.outcome() {
        Some(Outcome::Win(_)) => game.discs() as i32 - 1000,
        Some(Outcome::Draw) => 0,
        None => promise(game.mover) - promise(game.opponent),
    }
}

/// The entity, whose decision is a search of this many plies.
struct Searcher(u32);

impl Player<ConnectFour> for Searcher {
    fn choose(&mut self, turn: &Turn<ConnectFour>) -> Result<u32, PlayerError> {
        alpha_beta(turn.record.position(), self.0, &evaluate).best.ok_or(PlayerError::GameOver)
    }
}

fn against_depth_five(opponent: impl Player<ConnectFour> + 'static) -> Tally {
    let mut contest = Match::new(ConnectFour::default(), 100);
    contest.epsilon = 0.05;
    contest.play(vec![[Box::new(Searcher(5)), Box::new(opponent)]], |_, _| {})
}

fn main() {
    for (name, tally) in
        [("random", against_depth_five(RandomPlayer)), ("depth 2", against_depth_five(Searcher(2)))]
    {
        println!("depth 5 against {name}: Elo {:+.0} ± {:.0}", tally.elo(), tally.elo_error());
    }
}

#[test]
fn the_deeper_search_wins() {
    assert!(against_depth_five(RandomPlayer).score() > 0.9);
    assert!(against_depth_five(Searcher(2)).score() > 0.6);
}
