//! The batches against games that are played and drawn one at a time, on every tier.

use super::frame::{reward, write_mask, write_observation};
use super::{Batched, Buffers, Environment, EnvironmentError, MAX_GAMES, Versus};
use crate::arena::Playable;
use crate::game::{Color, Game, RandomPlayer, Record};
use crate::gomoku::{self, Rule};
use crate::othello;
use crate::search::Stop;
use crate::simd::Tier;

/// No multiple of any tier's lanes, and more than one word of games.
const GAMES: usize = 67;

/// Arrays that hold what no step would leave.
fn unwritten(start: &impl Playable) -> Buffers {
    let mut buffers = Buffers::new(start, GAMES);
    buffers.observations.fill(7);
    buffers.masks.fill(true);
    buffers.rewards.fill(7.0);
    buffers.terminated.fill(true);
    buffers.turns.fill(7);
    buffers
}

/// Plays random steps, comparing each with the plain one. Says how many games ended.
fn follow<G: Batched>(tier: Tier, start: &G, auto_reset: bool, steps: usize) -> usize {
    let mut batch = Environment::on_tier(tier, start.clone(), GAMES).unwrap().with_auto_reset(auto_reset);
    let mut alone = vec![start.clone(); GAMES];
    let mut actions = [0; GAMES];
    let mut ended = 0;
    for _ in 0..steps {
        let (mut found, mut expected) = (unwritten(start), unwritten(start));
        batch.random_actions(&mut actions).unwrap();
        batch.step(&actions, found.frame()).unwrap();
        let plain = expected.frame();
        for (game, position) in alone.iter_mut().enumerate() {
            plain.rewards[game] = 0.0;
            if position.outcome().is_none() {
                position.try_play(position.legal_move_of(actions[game]).unwrap()).unwrap();
                plain.rewards[game] = position.outcome().map_or(0.0, |end| reward(end, !position.turn()));
                ended += usize::from(position.outcome().is_some());
            }
            plain.terminated[game] = position.outcome().is_some();
            if auto_reset && plain.terminated[game] {
                *position = start.clone();
            }
            plain.turns[game] = position.turn() as i8;
            write_observation(
                position,
                position.turn(),
                plain.observations.chunks_mut(2 * start.cells()).nth(game).unwrap(),
            );
            write_mask(position, plain.masks.chunks_mut(start.actions()).nth(game).unwrap());
            assert!(batch.get(game).unwrap() == *position);
        }
        assert!(found == expected, "{tier}, from {start}");
    }
    ended
}

#[test]
fn othello_steps_as_each_game_would_alone() {
    for tier in Tier::available() {
        assert_eq!(follow(tier, &othello::Position::START, false, 80), GAMES);
        assert!(follow(tier, &othello::Position::START, true, 140) >= 2 * GAMES);
    }
}

#[test]
fn gomoku_steps_as_each_game_would_alone() {
    let boards = [
        (Rule::Freestyle, 15),
        (Rule::Standard, 22),
        (Rule::Renju, 9),
        (Rule::Renju, 5),
        (Rule::Standard, 8),
    ];
    for (tier, (rule, size)) in Tier::available().flat_map(|tier| boards.map(|board| (tier, board))) {
        let start = gomoku::Position::new(rule, size).unwrap();
        for auto_reset in [false, true] {
            assert!(follow(tier, &start, auto_reset, 130) > 0);
        }
    }
}

/// Gathers games from a batch in which some have ended, scatters them back, and steps the copies beside their originals.
fn copies_play_as_their_originals<G: Batched>(start: &G) {
    let new = || Environment::new(start.clone(), GAMES).unwrap().with_auto_reset(false);
    let mut originals = new();
    let mut expected = originals.buffers();
    let mut actions = [0; GAMES];
    while expected.terminated.iter().filter(|&&ended| ended).count() < 3 {
        originals.random_actions(&mut actions).unwrap();
        originals.step(&actions, expected.frame()).unwrap();
    }
    assert!(expected.terminated.contains(&false));

    let shuffle: Vec<usize> = (0..GAMES).map(|game| (5 * game + 3) % GAMES).collect();
    let mut shuffled = new();
    shuffled.gather(&originals, &shuffle).unwrap();
    assert!((0..GAMES).all(|game| shuffled.get(game) == originals.get(shuffle[game])));
    let mut copies = new();
    shuffled.scatter(&mut copies, &shuffle).unwrap();
    while expected.terminated.contains(&false) {
        let mut found = unwritten(start);
        originals.random_actions(&mut actions).unwrap();
        originals.step(&actions, expected.frame()).unwrap();
        copies.step(&actions, found.frame()).unwrap();
        assert!(found == expected, "from {start}");
    }
}

#[test]
fn gathered_and_scattered_games_play_as_their_originals() {
    copies_play_as_their_originals(&othello::Position::START);
    copies_play_as_their_originals(&gomoku::Position::new(Rule::Renju, 9).unwrap());
}

#[test]
fn a_refused_copy_changes_nothing() {
    let start = gomoku::Position::new(Rule::Freestyle, 15).unwrap();
    let four = gomoku::Position::parse("a15 a1 b15 b1 c15 c1 d15 d1", Rule::Freestyle, 15).unwrap();
    let mut source = Environment::new(four, 2).unwrap().with_auto_reset(false);
    let mut buffers = source.buffers();
    source.step(&[100, 4], buffers.frame()).unwrap();
    let mut target = Environment::new(start.clone(), 2).unwrap();

    assert_eq!(target.gather(&source, &[0, 1]), Err(EnvironmentError::CannotKeep(1)));
    assert_eq!(target.gather(&source, &[0, 2]), Err(EnvironmentError::NoSuchGame(2)));
    assert_eq!(source.scatter(&mut target, &[0, usize::MAX]), Err(EnvironmentError::NoSuchGame(usize::MAX)));
    let short = Err(EnvironmentError::Length { name: "indices", found: 1, expected: 2 });
    assert_eq!(target.gather(&source, &[0]), short);
    assert_eq!(source.scatter(&mut target, &[0]), short);
    let smaller = Environment::new(gomoku::Position::new(Rule::Freestyle, 9).unwrap(), 2).unwrap();
    assert!(matches!(target.gather(&smaller, &[0, 1]), Err(EnvironmentError::OtherKind(..))));
    assert!((0..2).all(|game| target.get(game).unwrap() == start));
}

#[test]
fn a_refused_step_names_the_game_and_changes_nothing() {
    let start = gomoku::Position::parse("black:f8,g8,h9,h10 white:a1 turn:black", Rule::Renju, 15).unwrap();
    let mut batch = Environment::new(start.clone(), GAMES).unwrap();
    let mut arrays = unwritten(&start);
    for (action, fault) in [
        (112, "game 66: action 112: h8 is illegal: the point is forbidden"),
        (111, "game 66: action 111: g8 is illegal: the point is taken"),
        (225, "game 66: action 225 is out of range: expected 0 to 224"),
        (-1, "game 66: action -1 is out of range: expected 0 to 224"),
    ] {
        let mut actions = [0; GAMES];
        actions[66] = action;
        assert_eq!(batch.step(&actions, arrays.frame()).unwrap_err().to_string(), fault);
    }
    assert!((0..GAMES).all(|game| batch.get(game).unwrap() == start));
    assert!(arrays == unwritten(&start));
}

#[test]
fn a_stopped_step_against_a_player_changes_nothing() {
    let start = othello::Position::START;
    let stop = Stop::default();
    let mut versus =
        Versus::new(Record::new(start), GAMES, Box::new(RandomPlayer)).unwrap().with_side(Some(Color::Black));
    let mut arrays = unwritten(&start);
    versus.reset(Some(1), |_| true, &stop, arrays.frame()).unwrap();
    stop.raise();
    assert_eq!(versus.step(&[37; GAMES], &stop, arrays.frame()), Err(EnvironmentError::Stopped));
    assert!(versus.record(0).unwrap().moves().is_empty());
    versus.step(&[37; GAMES], &Stop::default(), arrays.frame()).unwrap();
    assert!((0..GAMES).all(|game| versus.record(game).unwrap().moves().len() == 2));
}

#[test]
fn bad_input_is_refused() {
    let start = gomoku::Position::new(Rule::Renju, 5).unwrap();
    for games in [0, MAX_GAMES + 1, usize::MAX] {
        assert_eq!(Environment::new(start.clone(), games).err(), Some(EnvironmentError::Games(games)));
        let versus = Versus::new(Record::new(start.clone()), games, Box::new(RandomPlayer));
        assert_eq!(versus.err(), Some(EnvironmentError::Games(games)));
    }
    let wiped_out: othello::Position = "e6f4e3f6g5d6e7f5c5".parse().unwrap();
    assert_eq!(Environment::new(wiped_out, 1).err(), Some(EnvironmentError::Over));

    let mut batch = Environment::new(start.clone(), 2).unwrap();
    let mut versus = Versus::new(Record::new(start.clone()), 2, Box::new(RandomPlayer)).unwrap();
    let stop = Stop::default();
    assert_eq!(batch.get(2), Err(EnvironmentError::NoSuchGame(2)));
    assert_eq!(batch.set(usize::MAX, &start), Err(EnvironmentError::NoSuchGame(usize::MAX)));
    assert_eq!(versus.record(2).err(), Some(EnvironmentError::NoSuchGame(2)));
    let larger = gomoku::Position::new(Rule::Renju, 15).unwrap();
    assert!(matches!(batch.set(0, &larger), Err(EnvironmentError::OtherKind(..))));

    let mut buffers = batch.buffers();
    versus.reset(None, |_| true, &stop, buffers.frame()).unwrap();
    for actions in [&[][..], &[0], &[0, 0, 0], &[0, i64::MIN], &[i64::MAX, 0]] {
        assert!(batch.step(actions, buffers.frame()).is_err());
        assert!(versus.step(actions, &stop, buffers.frame()).is_err());
    }
    buffers.masks.pop();
    let short = Err(EnvironmentError::Length { name: "masks", found: 49, expected: 50 });
    assert_eq!(batch.observe(buffers.frame()), short);
    assert_eq!(batch.step(&[0, 0], buffers.frame()), short);
    assert_eq!(versus.reset(None, |_| true, &stop, buffers.frame()), short);
    assert!(batch.random_actions(&mut [0; 3]).is_err());
}

#[test]
fn a_finished_game_can_be_set_only_without_auto_reset_and_then_stands_still() {
    let wiped_out: othello::Position = "e6f4e3f6g5d6e7f5c5".parse().unwrap();
    let mut batch = Environment::new(othello::Position::START, 2).unwrap();
    assert_eq!(batch.set(0, &wiped_out), Err(EnvironmentError::Over));

    let mut batch = batch.with_auto_reset(false);
    let mut buffers = batch.buffers();
    batch.set(0, &wiped_out).unwrap();
    batch.step(&[37, 37], buffers.frame()).unwrap();
    assert_eq!(buffers.terminated, [true, false]);
    assert_eq!(batch.get(0), Ok(wiped_out));
}

#[test]
fn random_moves_stop_short_of_the_end_of_a_game() {
    let mut batch = Environment::new(othello::Position::START, GAMES).unwrap().with_random_moves(u32::MAX);
    batch.reset(Some(1), |game| game > 0);
    assert_eq!(batch.get(0), Ok(othello::Position::START));
    for game in 1..GAMES {
        let position = batch.get(game).unwrap();
        assert!(position != othello::Position::START && position.outcome().is_none());
    }
}
