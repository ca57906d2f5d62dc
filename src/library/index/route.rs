//! The keys along games. Working them out needs no index, so it can run beside the adding.

use std::io;

use super::OFFSET_BITS;
use crate::library::Kind;
use crate::library::entry::{Entry, moves_key};
use crate::library::fold::{Code, Fold};
use crate::library::games::Rules;
use crate::library::log::{Piece, Scanner};
use crate::{gomoku, othello};

/// A key, and the move that leaves it, as the canonical image has that move.
pub type Step = (u64, Code);

/// A game's moves, and the line of no moves that they start from.
pub struct Line {
    root: Fold,
    moves: Vec<Code>,
}

impl Line {
    pub fn new<G: Rules>(start: &G, moves: impl Iterator<Item = Code>) -> Line {
        Line { root: start.fold().as_line(), moves: moves.collect() }
    }

    pub fn whole(&self) -> Fold {
        self.moves.iter().fold(self.root, |line, &code| line.then(code).0)
    }

    /// A step for each move, and one for the end.
    pub fn into_steps(self) -> impl Iterator<Item = Step> {
        self.moves.into_iter().chain([Code::END]).scan(self.root, |line, code| {
            let (key, (longer, code)) = (line.key, line.then(code));
            *line = longer;
            Some((key, code))
        })
    }
}

impl Entry<'_> {
    pub fn line(&self) -> Option<Line> {
        match self.kind {
            Kind::Othello => Some(Line::new(&self.start::<othello::Position>()?, self.moves())),
            Kind::Gomoku(..) => Some(Line::new(&self.start::<gomoku::Position>()?, self.moves())),
        }
    }

    /// Adds the step out of every position, the last included, to `steps`.
    fn trace<G: Rules>(&self, steps: &mut Vec<Step>) -> Option<Line> {
        let start: G = self.start()?;
        let line = Line::new(&start, self.moves());
        let mut moves = line.moves.iter().copied();
        start.fold_along(&line.moves, |fold| {
            steps.push((fold.key, fold.inward(moves.next().unwrap_or(Code::END))))
        });
        Some(line)
    }
}

/// All that the index takes from one game.
pub struct Route {
    pub offset: u64,
    pub day: u32,
    pub outcome: usize,
    pub moves_key: u64,
    /// The offset of the game's first frame.
    pub origin: u64,
    pub is_completion: bool,
    /// Where its steps lie in its [`Routes`].
    pub positions: std::ops::Range<usize>,
    pub line: std::ops::Range<usize>,
}

/// A few games that follow each other in the log.
#[derive(Default)]
pub struct Routes {
    pub games: Vec<Route>,
    pub positions: Vec<Step>,
    pub lines: Vec<Step>,
    /// The offset and head of the last frame that was read.
    pub last_frame: Option<(u64, u64)>,
}

impl Route {
    /// The game's word in the heap.
    pub fn word(&self) -> u64 {
        u64::from(self.day) << OFFSET_BITS | self.offset
    }
}

impl Routes {
    /// Enough to be worth a thread's while, and few enough to stay in its cache.
    const MOST_STEPS: usize = 1 << 14;

    pub fn read(scanner: &mut Scanner) -> io::Result<Routes> {
        let mut routes = Routes::default();
        while !routes.is_full()
            && let Some(piece) = scanner.next()?
        {
            if let Piece::Sound(frame) = piece {
                routes.push(frame.offset, &frame.entry);
                routes.last_frame = Some((frame.offset, frame.head));
            }
        }
        Ok(routes)
    }

    pub fn is_full(&self) -> bool {
        self.positions.len() >= Self::MOST_STEPS
    }

    fn push(&mut self, offset: u64, entry: &Entry) -> Option<()> {
        let first_position = self.positions.len();
        let first_line = self.lines.len();
        let line = match entry.kind {
            Kind::Othello => entry.trace::<othello::Position>(&mut self.positions),
            Kind::Gomoku(..) => entry.trace::<gomoku::Position>(&mut self.positions),
        };
        self.lines.extend(line?.into_steps());
        let positions = first_position..self.positions.len();
        let line = first_line..self.lines.len();
        self.games.push(Route {
            offset,
            day: entry.day(),
            outcome: entry.outcome,
            moves_key: moves_key(self.lines.last()?.0),
            origin: entry.origin(offset),
            is_completion: entry.completes.is_some(),
            positions,
            line,
        });
        Some(())
    }
}
