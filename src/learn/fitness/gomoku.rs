//! Games between two sets of Gomoku's [`Weights`].

use rand::{Rng as _, RngExt};

use super::{CHANCE_BITS, Conditions, DUEL_GAMES, Duel, Leads};
use crate::game::{Color, Game, Rng, stream};
use crate::gomoku::{Point, Position, ScoredBoard, Weights, WorthTables};
use crate::search::map_jobs;
use crate::simd::{Simd, dispatch};

/// A game has no margin, so each win counts in full.
pub(in crate::learn) const WIN: i8 = 64;

pub(in crate::learn) fn play_duels(
    duels: &[Duel<Position, &Weights>],
    conditions: &Conditions,
) -> Vec<Leads> {
    map_jobs(duels, |duel| {
        let tables = WorthTables::new(duel.players.map(|player| *player), duel.start(0).size());
        let mut rng = stream(conditions.seed, duel.stream);
        let mut leads = [0; DUEL_GAMES];
        dispatch!(conditions.tier, |simd| {
            for (game, lead) in leads[..duel.games].iter_mut().enumerate() {
                let first = if game % 2 == 0 { Color::Black } else { Color::White };
                *lead = play(simd, &tables, duel.start(game), first, conditions.chance(), &mut rng);
            }
        });
        leads
    })
}

/// The lead of the `first` player. Each move takes one random number, for its luck and its ties, and a random move
/// takes more.
#[inline(always)]
fn play<S: Simd>(
    simd: S,
    tables: &WorthTables,
    start: &Position,
    first: Color,
    chance: u32,
    rng: &mut Rng,
) -> i8 {
    let mut board = ScoredBoard::new(simd, tables, start, first);
    let mut mover = start.turn();
    let win_for = |winner| if winner == first { WIN } else { -WIN };
    for _ in 0..start.empties() {
        let luck = rng.next_u64();
        let Some(mut point) = board.best_point(mover, (luck >> CHANCE_BITS) as u16, |_| true) else {
            return win_for(!mover);
        };
        if (luck as u32) % (1 << CHANCE_BITS) < chance {
            point = loop {
                let drawn = Point::new(rng.random_range(0..start.size()), rng.random_range(0..start.size()));
                if let Some(point) = drawn.filter(|&point| board.allows(mover, point)) {
                    break point;
                }
            };
        }
        if board.makes_five(mover, point) {
            return win_for(mover);
        }
        board.place(mover, point);
        mover = !mover;
    }
    0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Outcome, Record};
    use crate::gomoku::{Rule, plain_choice, random_weights};
    use crate::search::Stop;
    use crate::simd::Tier;

    fn plain_game(players: [&Weights; 2], start: &Position, first: Color, chance: u32, rng: &mut Rng) -> i8 {
        let mut position = start.clone();
        while position.outcome().is_none() {
            let luck = rng.next_u64();
            let player = players[usize::from(position.turn() != first)];
            let moves = position.moves();
            let mut point = plain_choice(player, &position, (luck >> 16) as u16).unwrap();
            let mut is_drawing = u32::from(luck as u16) < chance && !position.is_forbidden_to_mover(point);
            while is_drawing {
                point =
                    Point::new(rng.random_range(0..start.size()), rng.random_range(0..start.size())).unwrap();
                is_drawing = !moves.contains(&point);
            }
            position.try_play(point).unwrap();
        }
        match position.outcome() {
            Some(Outcome::Win(winner)) if winner == first => WIN,
            Some(Outcome::Win(_)) => -WIN,
            _ => 0,
        }
    }

    #[test]
    fn duels_end_as_games_played_by_the_rules_with_plain_scores() {
        let mut rng = stream(1, 0);
        for (rule, (size, games)) in
            Rule::ALL.into_iter().flat_map(|rule| [(6, 16), (9, 6), (18, 2)].map(|board| (rule, board)))
        {
            let players = [random_weights(&mut rng), random_weights(&mut rng)];
            let players = players.each_ref();
            let openings =
                ["", "c3 d4 c4"].map(|moves| Record::new(Position::parse(moves, rule, size).unwrap()));
            let duel = [Duel { players: players.each_ref(), games, openings: &openings, stream: 7 }];
            let mut conditions = Conditions {
                tier: Tier::active(),
                epsilon: 0.1,
                fewest_discs: 1,
                seed: 3,
                stop: &Stop::default(),
            };
            let mut luck = stream(3, 7);
            let mut expected = [0; DUEL_GAMES];
            for (game, lead) in expected[..games].iter_mut().enumerate() {
                let first = [Color::Black, Color::White][game % 2];
                *lead = plain_game(players, duel[0].start(game), first, conditions.chance(), &mut luck);
            }
            for tier in Tier::available() {
                conditions.tier = tier;
                assert_eq!(play_duels(&duel, &conditions), [expected], "{rule}, size {size}, {tier}");
            }
        }
    }
}
