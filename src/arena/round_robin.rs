//! Ratings from a round robin.
//!
//! They are the most likely ones under the Bradley–Terry model, which Elo's scale assumes, and are found by Zermelo's
//! iteration. A draw is half a win.

use super::Tally;
use super::rating::ELO_PER_LOGIT;

const MAX_ITERATIONS: usize = 10_000;

/// The results of a round-robin tournament. Players are numbered from 0.
///
/// ```
/// use dawnstone::arena::{Match, RoundRobin, Spec};
/// use dawnstone::othello::Position;
///
/// let players: [Spec; 3] = ["random".parse()?, "situation".parse()?, "swh".parse()?];
/// let mut plan = Match::new(Position::START, 100);
/// plan.epsilon = 0.1;
/// let mut table = RoundRobin::new(players.len());
/// for [a, b] in table.pairs() {
///     table.record([a, b], plan.play(vec![[players[a].othello()?, players[b].othello()?]], |_, _| {}));
/// }
/// assert_eq!(table.standings()[2].player, 0);
/// # Ok::<(), dawnstone::arena::SpecError>(())
/// ```
#[derive(Clone, Debug)]
pub struct RoundRobin {
    players: usize,
    /// Each with its players A and B.
    matches: Vec<([usize; 2], Tally)>,
}

/// How one player of a [`RoundRobin`] has done.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// Its number.
    pub player: usize,
    /// The games that it has played.
    pub games: u64,
    /// Its share of their points, from 0 to 1.
    pub score: f64,
    /// Its rating. The mean of all is 0.
    pub elo: f64,
    /// Roughly half the width of the rating's 95% confidence interval.
    pub elo_error: f64,
}

impl RoundRobin {
    /// An empty table for this number of `players`.
    pub fn new(players: usize) -> RoundRobin {
        RoundRobin { players, matches: Vec::new() }
    }

    /// Every pair of players, once each.
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        (0..self.players).flat_map(|b| (0..b).map(move |a| [a, b]))
    }

    /// Records a match of A against B. It is ignored if it has no games, or names a player that is not in the
    /// tournament.
    pub fn record(&mut self, [a, b]: [usize; 2], tally: Tally) {
        if tally.games() > 0 && a != b && a.max(b) < self.players {
            self.matches.push(([a, b], tally));
        }
    }

    /// The score of `player` in its last match against `opponent`, if they have played.
    pub fn score(&self, player: usize, opponent: usize) -> Option<f64> {
        self.matches.iter().rev().find_map(|&(pair, tally)| match pair {
            _ if pair == [player, opponent] => Some(tally.score()),
            _ if pair == [opponent, player] => Some(1.0 - tally.score()),
            _ => None,
        })
    }

    /// Each match from each side: the player, its opponent, their tally, and the player's `share` of it.
    fn sides(&self, share: fn(&Tally) -> f64) -> impl Iterator<Item = (usize, usize, &Tally, f64)> {
        self.matches.iter().flat_map(move |&([a, b], ref tally)| {
            [(a, b, tally, share(tally)), (b, a, tally, 1.0 - share(tally))]
        })
    }

    /// Each player's odds against one who is rated 0. As in a [`Tally`], a clean sweep counts as half a point short of one.
    fn strengths(&self) -> Vec<f64> {
        let mut strengths = vec![1.0; self.players];
        for _ in 0..MAX_ITERATIONS {
            let mut points = vec![(0.0, 0.0); self.players];
            for (player, opponent, tally, score) in self.sides(Tally::short_of_a_sweep) {
                let games = tally.games() as f64;
                points[player].0 += games * score;
                points[player].1 += games * strengths[player] / (strengths[player] + strengths[opponent]);
            }
            let mut is_settled = true;
            for (strength, (won, expected)) in
                strengths.iter_mut().zip(points).filter(|(_, (won, _))| *won > 0.0)
            {
                *strength *= f64::sqrt(won / expected);
                is_settled &= (won / expected - 1.0).abs() < 1e-9;
            }
            if is_settled {
                break;
            }
        }
        strengths
    }

    /// Every player, the highest rating first.
    pub fn standings(&self) -> Vec<Standing> {
        let strengths = self.strengths();
        let count = self.players as f64;
        let mean = strengths.iter().map(|strength| strength.ln()).sum::<f64>() / count;
        let mut standings = vec![Standing::default(); self.players];
        // For each player, the squared error of its points, and the points that a rating of one logit more would gain.
        let mut errors = vec![(0.0, 0.0); self.players];
        for (player, opponent, tally, score) in self.sides(Tally::score) {
            let games = tally.games() as f64;
            let expected = strengths[player] / (strengths[player] + strengths[opponent]);
            standings[player].games += tally.games();
            standings[player].score += games * score;
            errors[player].0 += (games * tally.score_error()).powi(2);
            errors[player].1 += games * expected * (1.0 - expected);
        }
        for (player, (standing, (squared_error, slope))) in standings.iter_mut().zip(errors).enumerate() {
            standing.player = player;
            standing.elo = ELO_PER_LOGIT * (strengths[player].ln() - mean);
            standing.score = if standing.games == 0 { 0.5 } else { standing.score / standing.games as f64 };
            // The mean moves with each rating, and so takes a part of its error.
            let error = ELO_PER_LOGIT * f64::sqrt(squared_error) / slope * (count - 1.0) / count;
            standing.elo_error = if standing.games == 0 { f64::INFINITY } else { error };
        }
        standings.sort_by(|a, b| b.elo.total_cmp(&a.elo).then(b.score.total_cmp(&a.score)));
        standings
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Color, Outcome};

    fn tally(wins: u64, losses: u64) -> Tally {
        let mut tally = Tally::default();
        for game in 0..wins + losses {
            tally.count(
                game,
                Color::Black,
                Outcome::Win(if game < wins { Color::Black } else { Color::White }),
                false,
            );
        }
        tally
    }

    #[test]
    fn odds_that_multiply_give_ratings_that_add() {
        let mut table = RoundRobin::new(3);
        for (pair, tally) in table.pairs().zip([tally(100, 300), tally(10, 90), tally(50, 150)]) {
            table.record(pair, tally);
        }
        let ratings: Vec<_> =
            table.standings().iter().map(|standing| (standing.player, standing.elo.round())).collect();
        assert_eq!(ratings, [(2, 191.0), (1, 0.0), (0, -191.0)]);
        assert_eq!((table.score(2, 0), table.score(1, 1)), (Some(0.9), None));
    }

    #[test]
    fn two_players_share_the_lead_and_the_error_of_their_match() {
        for tally in [tally(70, 30), tally(20, 0)] {
            let mut table = RoundRobin::new(2);
            table.record([0, 1], tally);
            let first = table.standings()[0];
            assert!((2.0 * first.elo - tally.elo()).abs() < 0.01);
            assert!((2.0 * first.elo_error - tally.elo_error()).abs() < 0.01);
        }
    }
}
