use dawnstone::game::{Game, Outcome};
use dawnstone::gomoku::{Engine, Point, Position, Rule, Threats, Verdict};
use dawnstone::search::{Limits, Settings};
use dawnstone::simd::Tier;

use crate::gomoku::plain::{Grid, fives};
use crate::gomoku::{after, engine, point, position, rng, scuffle};

fn solve(engine: &mut Engine, position: &Position, threats: Threats) -> Verdict {
    engine.solve(position, threats, &Limits::default().with_nodes(300_000)).verdict
}

pub fn assert_ends_in_five(position: &Position, line: &[Point]) {
    assert_eq!(after(position, line).outcome(), Some(Outcome::Win(position.turn())), "{position:?} {line:?}");
}

#[test]
fn wins_by_fours_are_those_of_a_plain_search_on_every_tier() {
    let engine = |tier| Engine::new(Settings::default().with_hash_megabytes(1).with_tier(tier)).unwrap();
    let mut engines: Vec<_> = Tier::available().map(engine).collect();
    let (mut rng, mut long_wins, mut failures) = (rng(3), 0, 0);
    for round in 0..900 {
        let position = scuffle(Rule::ALL[round % 3], [7, 9, 15, 22][round % 4], 14 + round % 13, &mut rng);
        let expected = Grid::of(&position).wins_by_fours(position.turn());
        for engine in &mut engines {
            match solve(engine, &position, Threats::Fours) {
                Verdict::Win(line) if expected => {
                    assert_ends_in_five(&position, &line);
                    for ply in (1..line.len()).step_by(2) {
                        let [defender, attacker] = fives(&after(&position, &line[..ply]));
                        assert!(defender.is_empty() && !attacker.is_empty(), "{position:?} {line:?}");
                    }
                    long_wins += usize::from(line.len() > 5);
                }
                Verdict::None if !expected => failures += 1,
                verdict => panic!("{verdict:?} for {position:?}"),
            }
        }
    }
    assert!(long_wins > 20 && failures > 200, "{long_wins} {failures}");
}

#[test]
fn a_win_by_threes_holds_against_every_reply() {
    let (mut engine, mut rng, mut wins, mut failures) = (engine(), rng(4), 0, 0);
    for round in 0..450 {
        let position = scuffle(Rule::ALL[round % 3], [9, 12][round % 2], 8 + round % 11, &mut rng);
        let by_fours = solve(&mut engine, &position, Threats::Fours) != Verdict::None;
        match solve(&mut engine, &position, Threats::ThreesAndFours) {
            Verdict::Win(line) => {
                assert_ends_in_five(&position, &line);
                wins += usize::from(!by_fours);
                let attacked = after(&position, &line[..1]);
                for reply in attacked.moves() {
                    let verdict = solve(&mut engine, &after(&attacked, &[reply]), Threats::ThreesAndFours);
                    assert_ne!(verdict, Verdict::None, "{position:?} {} {reply}", line[0]);
                }
            }
            Verdict::None => {
                assert!(!by_fours, "{position:?}");
                failures += 1;
            }
            _ => {}
        }
    }
    assert!(wins > 40 && failures > 100, "{wins} {failures}");
}

#[test]
fn the_defenders_own_fours_are_respected() {
    let attack = "black:e8,f8,g8,h9,h10 white:d8";
    assert!(matches!(
        solve(&mut engine(), &position(&format!("{attack} turn:black"), Rule::Freestyle), Threats::Fours),
        Verdict::Win(_)
    ));
    // Either reply to a four on the eighth row now makes white a four.
    let countered = position(&format!("{attack},i5,i6,i7,h5,h6,h7 turn:black"), Rule::Freestyle);
    assert_eq!(solve(&mut engine(), &countered, Threats::Fours), Verdict::None);
}

#[test]
fn in_renju_white_wins_by_a_four_whose_block_is_forbidden() {
    let stones = "black:f8,g8,h9,h10,c3 white:d4,e5,f6 turn:white";
    let Verdict::Win(line) = solve(&mut engine(), &position(stones, Rule::Renju), Threats::Fours) else {
        panic!()
    };
    assert_eq!((line.len(), line[0], line[2]), (3, point("g7"), point("h8")));
    assert_eq!(solve(&mut engine(), &position(stones, Rule::Standard), Threats::Fours), Verdict::None);
}

#[test]
fn in_renju_black_cannot_win_by_a_double_three() {
    let open = "black:f8,g8,h9,h10 turn:black";
    let first = |rule| match solve(&mut engine(), &position(open, rule), Threats::ThreesAndFours) {
        Verdict::Win(line) => Some(line[0]),
        _ => None,
    };
    assert_eq!(first(Rule::Standard), Some(point("h8")));
    assert_ne!(first(Rule::Renju), Some(point("h8")));
}

#[test]
fn a_win_that_needs_a_quiet_move_holds_against_every_reply() {
    for (rule, moves) in [
        (Rule::Renju, "o8o3l9j9i7o6m2i8k10k6k8j7l5j11j10j6j5h9g10i10g8g6l3k4h5l6i6h7f5k7g9"),
        (Rule::Standard, "f7g10f12g8h9h6f9g9g7f6h10i7g11i9h8h11i6k8j8k10e7d7k9l11j9j11e13"),
    ] {
        let (mut engine, position) = (engine(), position(moves, rule));
        assert_eq!(solve(&mut engine, &position, Threats::ThreesAndFours), Verdict::None);
        let Verdict::Win(line) = solve(&mut engine, &position, Threats::AnyMove) else { panic!("{moves}") };
        assert_ends_in_five(&position, &line);
        let attacked = after(&position, &line[..1]);
        assert_eq!(solve(&mut engine, &attacked, Threats::AnyMove), Verdict::None);
        for reply in attacked.moves() {
            let verdict = solve(&mut engine, &after(&attacked, &[reply]), Threats::AnyMove);
            assert!(matches!(verdict, Verdict::Win(_)), "{moves} {} {reply}", line[0]);
        }
    }
}

#[test]
fn in_renju_white_wins_by_leaving_black_only_a_forbidden_point() {
    let stones = "black:d3,c3,c1,b2,c2,c6,d4,a2,b4,d5,b5,e1,d6,f5,e5,a5,a6,f1 \
                  white:c4,a3,e4,f2,f4,b6,e2,a4,d1,b1,d2,a1,e6,f6 turn:white";
    let position = Position::parse(stones, Rule::Renju, 6).unwrap();
    let Verdict::Win(line) = solve(&mut engine(), &position, Threats::AnyMove) else { panic!() };
    assert_ends_in_five(&position, &line);
}

#[test]
fn a_limit_reached_is_unknown() {
    let four_three = position("black:e8,f8,g8,h9,h10 white:d8 turn:black", Rule::Freestyle);
    let stopped = Limits::default();
    stopped.stop.raise();
    for threats in [Threats::Fours, Threats::ThreesAndFours, Threats::AnyMove] {
        assert_eq!(engine().solve(&four_three, threats, &stopped).verdict, Verdict::Unknown);
        assert_eq!(
            engine().solve(&four_three, threats, &Limits::default().with_nodes(1)).verdict,
            Verdict::Unknown
        );
    }
    let within =
        |plies| engine().solve(&four_three, Threats::Fours, &Limits::default().with_depth(plies)).verdict;
    assert_eq!(within(4), Verdict::Unknown);
    assert!(matches!(within(5), Verdict::Win(_)));
}

#[test]
fn a_limit_on_depth_changes_no_verdict() {
    let (mut engine, mut rng, mut agreed) = (engine(), rng(10), 0);
    for round in 0..400 {
        let position = scuffle(Rule::ALL[round % 3], 13, 7 + round % 9, &mut rng);
        // A limit on depth has the solver deepen step by step, which takes longer.
        let limits = Limits::default().with_nodes(20_000);
        let [by_numbers, by_depth] = [limits.clone(), limits.with_depth(200)]
            .map(|limits| engine.solve(&position, Threats::ThreesAndFours, &limits));
        match (by_numbers.verdict, by_depth.verdict) {
            (Verdict::Win(line), Verdict::Win(_) | Verdict::Unknown) => assert_ends_in_five(&position, &line),
            (Verdict::None, Verdict::None | Verdict::Unknown) | (Verdict::Unknown, _) => {}
            verdicts => panic!("{verdicts:?} for {position:?}"),
        }
        agreed += usize::from((3000..20_000).contains(&by_numbers.nodes) && by_depth.nodes < 20_000);
        engine.clear();
    }
    assert!(agreed > 5, "{agreed}");
}
