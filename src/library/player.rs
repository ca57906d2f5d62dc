//! A player with a memory.

use std::fmt;
use std::time::Instant;

use rand::seq::IndexedRandom;

use super::games::Recordable;
use super::{Error, Found, Library, Matching};
use crate::game::{Color, Moves, Outcome, Player, PlayerError, Record, Swap2, Turn, stream};

/// The most positions that one move's look down the recorded games may visit.
const MOST_LOOKUPS: u32 = 10_000;

/// Any player, with a library for its memory.
///
/// It plays the library's [choice](Found::choice). Where there is none, the player underneath chooses, among
/// the moves that have not only lost. A move is also left out once it can be answered into a position
/// where all have. If the player can [prove](Player::prove) results, it takes a win that it sees, and is not
/// led into a loss that it sees.
///
/// ```
/// use dawnstone::game::{Player, RandomPlayer, Record, Turn};
/// use dawnstone::library::{Library, LibraryPlayer, Matching};
/// use dawnstone::othello::Position;
/// use dawnstone::search::Stop;
///
/// let library = Library::open("starter-othello")?;
/// let record: Record<Position> = "f5".parse()?;
/// let best = library.lookup(record.position())?.choice();
/// let mut player = LibraryPlayer::new(library, Matching::Position, Box::new(RandomPlayer));
/// assert_eq!(player.choose(&Turn::new(&record, 0, &Stop::default())).ok(), best);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct LibraryPlayer<G: Recordable> {
    library: Library<G>,
    matching: Matching,
    fallback: Box<dyn Player<G>>,
}

impl<G: Recordable> fmt::Debug for LibraryPlayer<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LibraryPlayer")
            .field("library", &self.library)
            .field("matching", &self.matching)
            .finish_non_exhaustive()
    }
}

impl<G: Recordable> LibraryPlayer<G> {
    /// A player that asks `library` before `fallback`. It sees the games that others add, and adds none.
    pub fn new(library: Library<G>, matching: Matching, fallback: Box<dyn Player<G>>) -> Self {
        Self { library, matching, fallback }
    }

    /// The move to play, or else the moves that the fallback should choose among.
    fn narrow(&mut self, turn: &Turn<G>, started: Instant) -> Result<Moves<G::Move>, Error> {
        self.library.refresh()?;
        let legal = turn.moves();
        let me = turn.record.position().turn();
        let found = self.library.query(turn.record, self.matching)?;
        if legal.len() == 1 || found.replies().is_empty() {
            return Ok(legal);
        }
        let mut prove = |moves: &[G::Move]| self.fallback.prove(&turn.among(moves, started.elapsed()));
        if let Some((mv, _)) = prove(&legal).filter(|&(_, outcome)| outcome == Outcome::Win(me)) {
            return Ok([mv].into_iter().collect());
        }
        let mut loses =
            |moves: &[G::Move]| prove(moves).is_some_and(|(_, outcome)| outcome == Outcome::Win(!me));

        let mut doomed = None;
        for bar in [Bar::OnlyLost, Bar::LostEveryWay] {
            let mut survey = Survey { library: &self.library, matching: self.matching, me, bar, lookups: 0 };
            let mut open = Moves::new();
            for &mv in &legal {
                if !survey.is_closed(turn.record, &found, mv)? {
                    open.push(mv);
                }
            }
            for reply in found.winners() {
                match open.iter().find(|&&mv| mv == reply.mv) {
                    Some(&mv) if !loses(&[mv]) => return Ok([mv].into_iter().collect()),
                    _ => {}
                }
            }
            if open.len() == legal.len() || !open.is_empty() && !loses(&open) {
                return Ok(open);
            }
            if doomed.is_none() && !open.is_empty() {
                doomed = Some(open);
            }
        }
        Ok(doomed.unwrap_or(legal))
    }
}

impl<G: Recordable> Player<G> for LibraryPlayer<G> {
    fn new_game(&mut self) {
        self.fallback.new_game();
    }

    fn choose(&mut self, turn: &Turn<G>) -> Result<G::Move, PlayerError> {
        let started = Instant::now();
        let moves = self.narrow(turn, started).map_err(|error| PlayerError::Failed(error.to_string()))?;
        if let [only] = moves[..] {
            return Ok(only);
        }
        let mv = self.fallback.choose(&turn.among(&moves, started.elapsed()))?;
        // Another program cannot be told what to leave out.
        let left_out = !moves.contains(&mv) && turn.moves().contains(&mv);
        Ok(moves.choose(&mut stream(turn.seed, 1)).copied().filter(|_| left_out).unwrap_or(mv))
    }

    fn ponder(&mut self, turn: &Turn<G>) {
        self.fallback.ponder(turn);
    }

    fn prove(&mut self, turn: &Turn<G>) -> Option<(G::Move, Outcome)> {
        self.fallback.prove(turn)
    }

    fn swap2(&mut self, turn: &Turn<G>) -> Result<Swap2<G::Move>, PlayerError> {
        self.fallback.swap2(turn)
    }
}

/// What closes a move, besides an answer that has won on the spot or that leaves only closed moves.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Bar {
    /// That it has lost, and never won or drawn.
    OnlyLost,
    /// Nothing. A move that this leaves open still has a way on that has not lost.
    LostEveryWay,
}

/// A look down the games that were lost.
struct Survey<'a, G: Recordable> {
    library: &'a Library<G>,
    matching: Matching,
    me: Color,
    bar: Bar,
    lookups: u32,
}

impl<G: Recordable> Survey<'_, G> {
    fn is_closed(&mut self, record: &Record<G>, found: &Found<G>, mv: G::Move) -> Result<bool, Error> {
        match found.reply(mv) {
            Some(reply) if self.bar == Bar::OnlyLost && reply.has_only_lost() => Ok(true),
            Some(reply) if reply.losses > 0 => self.is_lost_after(record, mv),
            _ => Ok(false),
        }
    }

    /// Whether the recorded games leave this side no way on after `mv`, which either side may play.
    fn is_lost_after(&mut self, record: &Record<G>, mv: G::Move) -> Result<bool, Error> {
        let mut record = record.clone();
        self.lookups += 1;
        if self.lookups > MOST_LOOKUPS || record.try_play(mv).is_err() {
            return Ok(false);
        }
        if let Some(outcome) = record.position().outcome() {
            return Ok(outcome == Outcome::Win(!self.me));
        }
        let found = self.library.query(&record, self.matching)?;
        if record.position().turn() != self.me {
            for answer in found.replies().iter().filter(|answer| answer.wins > 0) {
                if self.is_lost_after(&record, answer.mv)? {
                    return Ok(true);
                }
            }
            return Ok(false);
        }
        let moves = record.position().viable_moves();
        if moves.iter().any(|&mv| found.reply(mv).is_none_or(|reply| reply.losses == 0)) {
            return Ok(false);
        }
        for mv in moves {
            if !self.is_closed(&record, &found, mv)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
