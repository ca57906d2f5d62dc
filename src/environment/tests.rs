//! The batches against games that are played and drawn one at a time, on every tier.

use super::{Boards, Environment, Frame, GomokuBoards, Numbered, Refusal, Versus, reward};
use crate::game::{Color, Game, RandomPlayer, Record};
use crate::gomoku::{self, Rule};
use crate::othello::{self, Batch};
use crate::search::Stop;
use crate::simd::Tier;

/// No multiple of any tier's lanes, and more than one word of games.
const GAMES: usize = 67;

#[derive(Clone, Debug, PartialEq)]
struct Arrays(Vec<i8>, Vec<bool>, Vec<f32>, Vec<bool>, Vec<i8>);

impl Arrays {
    /// Filled with what no step would leave.
    fn new(start: &impl Numbered) -> Arrays {
        let (observations, masks) = (vec![7; GAMES * 2 * start.cells()], vec![true; GAMES * start.actions()]);
        Arrays(observations, masks, vec![7.0; GAMES], vec![true; GAMES], vec![7; GAMES])
    }

    fn frame(&mut self) -> Frame<'_> {
        let Arrays(observations, masks, rewards, terminated, turns) = self;
        Frame { observations, masks, rewards, terminated, turns }
    }
}

/// Plays random steps, comparing each with the plain one. Says how many games ended.
fn follow<B: Boards>(tier: Tier, start: &B::Game, auto_reset: bool, steps: usize) -> usize {
    let mut batch = Environment::<B>::new(tier, start.clone(), GAMES, 0, auto_reset).unwrap();
    let (mut alone, mut actions, mut ended) = (vec![start.clone(); GAMES], [0; GAMES], 0);
    for _ in 0..steps {
        let (mut found, mut expected) = (Arrays::new(start), Arrays::new(start));
        batch.pick(&mut actions).unwrap();
        batch.step(&actions, &mut found.frame()).unwrap();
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
            position.observe(
                position.turn(),
                plain.observations.chunks_mut(2 * start.cells()).nth(game).unwrap(),
            );
            position.mask(plain.masks.chunks_mut(start.actions()).nth(game).unwrap());
            assert!(batch.get(game).unwrap() == *position);
        }
        assert!(found == expected, "{tier}, from {start}");
    }
    ended
}

#[test]
fn othello_steps_as_each_game_would_alone() {
    for tier in Tier::available() {
        assert_eq!(follow::<Batch>(tier, &othello::Position::START, false, 80), GAMES);
        assert!(follow::<Batch>(tier, &othello::Position::START, true, 140) >= 2 * GAMES);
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
            assert!(follow::<GomokuBoards>(tier, &start, auto_reset, 130) > 0);
        }
    }
}

#[test]
fn a_refused_step_names_the_game_and_changes_nothing() {
    let start = gomoku::Position::parse("black:f8,g8,h9,h10 white:a1 turn:black", Rule::Renju, 15).unwrap();
    let mut batch = Environment::<GomokuBoards>::new(Tier::active(), start.clone(), GAMES, 0, true).unwrap();
    let mut arrays = Arrays::new(&start);
    for (action, fault) in [
        (112, "game 66: action 112: h8 is illegal: the point is forbidden"),
        (111, "game 66: action 111: g8 is illegal: the point is taken"),
        (225, "game 66: action 225: expected 0 to 224"),
        (-1, "game 66: action -1: expected 0 to 224"),
    ] {
        let mut actions = [0; GAMES];
        actions[66] = action;
        assert_eq!(batch.step(&actions, &mut arrays.frame()).unwrap_err().to_string(), fault);
    }
    assert!((0..GAMES).all(|game| batch.get(game).unwrap() == start));
    assert!(arrays == Arrays::new(&start));
}

#[test]
fn a_stopped_step_against_a_player_changes_nothing() {
    let (start, stop) = (othello::Position::START, Stop::default());
    let mut versus =
        Versus::new(&Record::new(start), GAMES, Box::new(RandomPlayer), Some(Color::Black), 0, false)
            .unwrap();
    let mut arrays = Arrays::new(&start);
    versus.reset(Some(1), &[true; GAMES], &stop, &mut arrays.frame()).unwrap();
    stop.raise();
    assert_eq!(versus.step(&[37; GAMES], &stop, &mut arrays.frame()), Err(Refusal::Stopped));
    assert!(versus.record(0).unwrap().moves().is_empty());
    versus.step(&[37; GAMES], &Stop::default(), &mut arrays.frame()).unwrap();
    assert!((0..GAMES).all(|game| versus.record(game).unwrap().moves().len() == 2));
}
