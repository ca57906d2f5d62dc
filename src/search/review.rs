//! Judging the moves of a game.
//!
//! The game is searched from its end back to its start. The move that was played is worth what the next position
//! was found to be worth, and only the other moves are searched. So each score follows from the one before it
//! and that move's loss, and what the end of the game shows is known from the beginning.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::analysis::names;
use super::{Analysis, Limits, Scored};
use crate::game::{Color, Game, Mark, Record, Symmetry};

/// A move that seems better than the one played is searched again, this much deeper.
const CONFIRMING_PLIES: u32 = 2;

/// An engine's move-by-move review of a game. It serialises to a list of [rows](Self::rows), without the key `game`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review<G: Scored> {
    /// One for each move, passes included.
    pub moves: Vec<Reviewed<G>>,
    /// The index in `moves` of the move that decided the game: the last one that threw away a win or a draw. If the
    /// game was lost gradually, it is the loser's worst move.
    pub turning_point: Option<usize>,
}

/// How one move of a game compares with the engine's best move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reviewed<G: Scored> {
    /// The side that played it.
    pub side: Color,
    /// The move.
    pub played: G::Move,
    /// The best move: the one that was played, if nothing is better.
    pub best: G::Move,
    /// The best move's score, for that side.
    pub score: G::Score,
    /// How much lower the played move scores. Never negative.
    pub loss: G::Score,
    /// The better line, from the best move on. It is empty if nothing was lost.
    pub line: Vec<G::Move>,
    /// Whether the score and the loss are proved.
    pub exact: bool,
}

impl<G: Scored> Reviewed<G> {
    /// A move that nothing is known to improve on.
    fn faultless(side: Color, played: G::Move, score: G::Score, exact: bool) -> Self {
        Reviewed { side, played, best: played, score, loss: G::Score::default(), line: Vec::new(), exact }
    }

    /// The score of the move that was played.
    pub fn played_score(&self) -> G::Score {
        self.score - self.loss
    }

    /// How much of its side's [lead](Scored::lead) the move gave away.
    pub fn lead_lost(&self) -> i32 {
        G::lead(self.score) - G::lead(self.played_score())
    }

    /// Whether the loss is too large to be an error of the evaluation.
    pub fn is_a_clear_loss(&self) -> bool {
        self.lead_lost() >= G::THRESHOLDS.doubt
    }

    /// The move's annotation: `?!`, `?` or `??` if its loss reaches one of the [thresholds](super::Thresholds). A move
    /// that allows a forced loss gets at least `?`, unless the position was hopeless already.
    pub fn mark(&self) -> Option<Mark> {
        match self.lead_lost() {
            lost if lost >= G::THRESHOLDS.blunder => Some(Mark::Blunder),
            lost if lost >= G::THRESHOLDS.mistake => Some(Mark::Mistake),
            _ if self.allows_a_forced_loss() => Some(Mark::Mistake),
            _ => self.is_a_clear_loss().then_some(Mark::Dubious),
        }
    }

    /// Converts a `score` for this move's side to black's point of view.
    pub fn for_black(&self, score: G::Score) -> G::Score {
        if self.side == Color::Black { score } else { -score }
    }

    fn allows_a_forced_loss(&self) -> bool {
        let is_lost = |score| G::mate(score).is_some_and(|plies| plies < 0);
        is_lost(self.played_score()) && !is_lost(self.score)
    }

    fn changes_the_result(&self) -> bool {
        self.is_a_clear_loss() && result::<G>(self.score) != result::<G>(self.played_score())
    }
}

/// 1 for a clear lead, -1 for a clear deficit, and otherwise 0.
fn result<G: Scored>(score: G::Score) -> i32 {
    (G::lead(score) / G::THRESHOLDS.doubt).signum()
}

impl<G: Scored> Review<G> {
    /// Black's score before the first move, and after each.
    pub fn scores_for_black(&self) -> Vec<G::Score> {
        let first = self.moves.first().map(|first| first.for_black(first.score));
        let later = self.moves.iter().map(|reviewed| reviewed.for_black(reviewed.played_score()));
        first.into_iter().chain(later).collect()
    }

    /// How much [lead](Scored::lead) all the moves of `side` gave away.
    pub fn lead_lost_by(&self, side: Color) -> i32 {
        self.moves.iter().filter(|reviewed| reviewed.side == side).map(Reviewed::lead_lost).sum()
    }

    /// The index of the first move from which every score is proved.
    pub fn first_exact(&self) -> Option<usize> {
        let proved = self.moves.iter().rev().take_while(|reviewed| reviewed.exact).count();
        (proved > 0).then(|| self.moves.len() - proved)
    }

    /// The moves in the JSON form of the `review` command, labelled with this game number.
    pub fn rows(&self, game: usize) -> impl Iterator<Item = impl Serialize> {
        self.rows_of(Some(game))
    }

    fn rows_of(&self, game: Option<usize>) -> impl Iterator<Item = Row<&Reviewed<G>>> {
        self.moves.iter().enumerate().map(move |(index, reviewed)| Row {
            game,
            ply: index + 1,
            reviewed,
            turning_point: self.turning_point == Some(index),
        })
    }
}

#[derive(serde::Serialize)]
struct Row<R> {
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<usize>,
    ply: usize,
    #[serde(flatten)]
    reviewed: R,
    turning_point: bool,
}

impl<G: Scored> Serialize for Review<G> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.rows_of(None))
    }
}

impl<G: Scored> Serialize for Reviewed<G> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("side", &self.side.to_string())?;
        map.serialize_entry("move", &self.played.to_string())?;
        map.serialize_entry("best", &self.best.to_string())?;
        map.serialize_entry("score", &G::score_number(self.score, self.exact))?;
        map.serialize_entry("loss", &G::score_number(self.loss, self.exact))?;
        if let Some(best_win_rate) = G::win_rate(self.score) {
            map.serialize_entry("win_rate", &G::win_rate(self.played_score()))?;
            map.serialize_entry("best_win_rate", &best_win_rate)?;
        }
        map.serialize_entry("exact", &self.exact)?;
        map.serialize_entry("line", &names(&self.line))?;
        map.serialize_entry("mark", &self.mark().map(|mark| mark.to_string()))?;
        map.end()
    }
}

/// The limits of each position in a review of `record`: `limits`, or the position's [own](Scored::review_limits) if
/// those set none. Before each position, `progress` is told how many are done and how many there are.
#[cfg(any(feature = "python", feature = "capi"))]
pub(crate) fn watched_limits<G: Scored>(
    record: &Record<G>,
    limits: Limits,
    progress: impl Fn(usize, usize),
) -> impl Fn(&G) -> Limits {
    let positions = record.moves().len() + 1;
    let done = std::cell::Cell::new(0);
    move |position| {
        // A review with a book goes through the game more than once.
        progress(done.replace((done.get() + 1) % positions), positions);
        if limits.is_bounded() { limits.clone() } else { position.review_limits().with_stop(&limits.stop) }
    }
}

/// A search for the best of some legal moves of a position.
type Search<'a, G> = dyn FnMut(&G, &[<G as Game>::Move], &Limits) -> Analysis<G> + 'a;

/// Reviews a game with `search`. `None` if the stop flag of the `limits` is raised.
pub(crate) fn review<G: Scored>(
    record: &Record<G>,
    limits: &dyn Fn(&G) -> Limits,
    search: &mut Search<G>,
) -> Option<Review<G>> {
    let end = record.position();
    let last = search(end, &end.moves(), &limits(end));
    let mut next = (last.score, last.exact);
    let mut is_before_a_mate = last.mate.is_some();
    let mut moves: Vec<Reviewed<G>> = Vec::new();
    let steps: Vec<_> = record.steps().collect();
    for (position, played) in steps.into_iter().rev() {
        let limits = limits(&position);
        let mut score = G::backed_up(next.0);
        let mut exact = next.1 || G::mate(score).is_some();
        // A search proves a win more easily than it proves that every defence fails. So where a later move ended a
        // run of proofs, the winner's move is searched after all, and its proof overrules the seeming defence.
        if is_before_a_mate && G::mate(score).is_none() && score > G::Score::default() {
            let direct = search(&position, &[played], &limits);
            if direct.score >= G::WON {
                score = direct.score;
                exact = true;
                if let Some(reply) = moves.last_mut() {
                    *reply = Reviewed::faultless(reply.side, reply.played, G::passed_down(score), true);
                }
            }
        }
        let mut reviewed = Reviewed::faultless(position.turn(), played, score, exact);
        let other = best_other(&position, played, score, &limits, search);
        if let Some(best) = other.best {
            reviewed.exact &= other.exact || score >= G::WON;
            if other.score > score {
                let loss = other.score - score;
                reviewed = Reviewed { best, score: other.score, loss, line: other.pv, ..reviewed };
            }
        }
        if limits.stop.is_raised() {
            return None;
        }
        next = (reviewed.score, reviewed.exact);
        is_before_a_mate |= G::mate(reviewed.score).is_some();
        moves.push(reviewed);
    }
    moves.reverse();
    Some(Review { turning_point: turning_point(&moves), moves })
}

/// The best move but for `played`, which scores `own`, and its mirror images.
fn best_other<G: Scored>(
    position: &G,
    played: G::Move,
    own: G::Score,
    limits: &Limits,
    search: &mut Search<G>,
) -> Analysis<G> {
    let mut others = position.moves();
    for symmetry in Symmetry::ALL {
        let image = position.equivalent_move(played, symmetry);
        others.retain(|&mv| Some(mv) != image);
    }
    let first = search(position, &others, limits);
    if first.exact || first.score <= own {
        return first;
    }
    // The best of several estimates is often the one that errs the most, so two searches must agree.
    let mut deeper = limits.clone();
    deeper.depth = deeper.depth.map(|depth| depth.saturating_add(CONFIRMING_PLIES));
    let second = search(position, first.best.as_slice(), &deeper);
    // Even a proof about this move says nothing of the others.
    if second.score < first.score { Analysis { exact: false, ..second } } else { first }
}

fn turning_point<G: Scored>(moves: &[Reviewed<G>]) -> Option<usize> {
    let last = moves.last()?;
    let loser = match result::<G>(last.played_score()) {
        0 => None,
        1 => Some(!last.side),
        _ => Some(last.side),
    };
    let decides = |reviewed: &Reviewed<G>| {
        let is_credible = loser.is_some() || reviewed.exact || reviewed.lead_lost() > G::THRESHOLDS.noise;
        reviewed.changes_the_result() && is_credible
    };
    let is_a_mistake = |&ply: &usize| Some(moves[ply].side) == loser && moves[ply].lead_lost() > 0;
    let worst = (0..moves.len()).filter(is_a_mistake).max_by_key(|&ply| moves[ply].lead_lost());
    moves.iter().rposition(decides).or(worst)
}
