//! VCT as puzzle books define it, and the questions that rest on it.

use dawnstone::game::{Color, Game, Symmetry};
use dawnstone::gomoku::{Engine, Point, Position, Rule, Threats, Verdict};
use dawnstone::search::{Engine as _, Limits, Scored, Settings};
use dawnstone::simd::Tier;
use rand::RngExt;

use crate::gomoku::exhaustive::Exhaustive;
use crate::gomoku::plain::fives;
use crate::gomoku::solver::assert_ends_in_five;
use crate::gomoku::{Rng, after, engine, point, position, rng, scuffle};

/// h9 makes no open three, but threatens a VCF.
const QUIET_THREAT: &str = "black:j5,h6,g7,i8,j8,g9,k9,h10 white:d5,g5,i5,f7,g8,i10,e11,f11 turn:black";
/// h7 wins in 9 plies, though it looks like nothing.
const UNLIKELY_WIN: &str = "black:c8,e6,e7,g6,g8,h9,i11 white:d6,e8,f5,g9,i10,j7,k6 turn:black";

fn nodes(nodes: u64) -> Limits {
    Limits::default().with_nodes(nodes)
}

/// A small board on which the side to move has many stones, but no win by fours.
fn crowded(rule: Rule, engine: &mut Engine, rng: &mut Rng) -> Position {
    loop {
        let size = rng.random_range(6..=8);
        let attacker = if rng.random() { Color::Black } else { Color::White };
        let points = Position::new(rule, size).unwrap().moves().into_iter();
        let stones = points.filter_map(|point| match rng.random_range(0..100) {
            0..33 => Some((point, attacker)),
            33..53 => Some((point, !attacker)),
            _ => None,
        });
        if let Ok(position) = Position::set_up(rule, size, stones, attacker)
            && position.outcome().is_none()
            && engine.solve(&position, Threats::Fours, &Limits::default()).verdict == Verdict::None
        {
            return position;
        }
    }
}

#[test]
fn wins_by_threats_are_those_of_an_exhaustive_search_under_each_rule_on_every_tier() {
    let settings = Settings::default().with_hash_megabytes(1);
    let all_settings =
        Tier::available().map(|tier| settings.with_tier(tier)).chain([settings.with_threads(3)]);
    let mut engines: Vec<_> = all_settings.map(|settings| Engine::new(settings).unwrap()).collect();
    let mut rng = rng(12);
    let mut quiet_wins = 0;
    for rule in Rule::ALL {
        let (mut wins, mut failures) = (0, 0);
        for round in 0..800 {
            let position = crowded(rule, &mut engines[0], &mut rng);
            // Most have no win, and a few of those are enough.
            let is_won =
                matches!(engines[0].solve(&position, Threats::Vct, &nodes(5000)).verdict, Verdict::Win(_));
            let Some(expected) = (is_won || round % 25 == 0).then(|| Exhaustive::wins(&position)).flatten()
            else {
                continue;
            };
            for engine in &mut engines {
                match engine.solve(&position, Threats::Vct, &Limits::default()).verdict {
                    Verdict::Win(line) if expected => assert_ends_in_five(&position, &line),
                    Verdict::None if !expected => {}
                    verdict => panic!("{verdict:?} for {position:?}"),
                }
            }
            let by_threes = engines[0].solve(&position, Threats::ThreesAndFours, &Limits::default()).verdict;
            assert!(expected || by_threes == Verdict::None, "{position:?}");
            wins += usize::from(expected);
            quiet_wins += usize::from(expected && by_threes == Verdict::None);
            failures += usize::from(!expected);
        }
        assert!(wins > 10 && failures > 10, "{rule}: {wins} {failures}");
    }
    assert!(quiet_wins > 1, "{quiet_wins}");
}

#[test]
fn the_moves_that_defend_leaves_out_lose_to_an_exhaustive_search() {
    let (mut engine, mut rng) = (engine(), rng(13));
    let (mut refuted, mut threats) = (0, 0);
    for round in 0..120 {
        let attack = crowded(Rule::ALL[round % 3], &mut engine, &mut rng);
        if engine.solve(&attack, Threats::Vct, &nodes(5000)).verdict == Verdict::None {
            continue;
        }
        let attacker = attack.turn();
        let position = Position::set_up(attack.rule(), attack.size(), attack.stones(), !attacker).unwrap();
        let defence = engine.defend(&position, &nodes(20_000));
        if !defence.threat.is_empty() {
            assert_ends_in_five(&attack, &defence.threat);
            threats += 1;
        }
        for mv in position.moves().into_iter().filter(|mv| !defence.moves.contains(mv)) {
            let wins = Exhaustive::wins(&after(&position, &[mv]));
            assert_ne!(wins, Some(false), "{position:?} {mv}");
            refuted += usize::from(wins.is_some());
        }
    }
    assert!(refuted > 40 && threats > 1, "{refuted} {threats}");
}

#[test]
fn a_defender_may_make_five_or_must_block_a_four() {
    let moves = |text| engine().defend(&position(text, Rule::Renju), &nodes(50_000)).moves;
    assert_eq!(moves("black:g8,a1,a3 white:h8,i8,j8,k8 turn:black"), [point("l8")]);
    assert_eq!(moves("black:a1,a2,a3,a4 white:h8,i8,j8,k8 turn:black"), [point("a5")]);
    // The block is a double three.
    assert_eq!(moves("black:f8,g8,h9,h10,c3 white:d4,e5,f6,g7 turn:black"), []);
}

#[test]
fn a_move_that_threatens_a_vcf_is_part_of_a_vct() {
    let (mut engine, position) = (engine(), position(QUIET_THREAT, Rule::Renju));
    assert_eq!(engine.solve(&position, Threats::ThreesAndFours, &Limits::default()).verdict, Verdict::None);
    let Verdict::Win(line) = engine.solve(&position, Threats::Vct, &nodes(2_000_000)).verdict else {
        panic!()
    };
    assert_ends_in_five(&position, &line);
}

#[test]
fn analysis_finds_an_unlikely_win_and_shortens_it_on_any_number_of_threads() {
    let position = position(UNLIKELY_WIN, Rule::Renju);
    for threads in [1, 2] {
        let mut engine = Engine::new(Settings::default().with_threads(threads)).unwrap();
        let analysis = engine.analyze(&position, &nodes(3_000_000));
        assert!(matches!(analysis.mate, Some(1..=9)), "{analysis:?}");
        assert_ends_in_five(&position, &analysis.pv);
    }
}

#[test]
fn analysis_misses_no_win_that_the_solver_finds_quickly() {
    let (mut engine, mut rng, mut wins) = (engine(), rng(14), 0);
    for round in 0..200 {
        let position = scuffle(Rule::ALL[round % 3], 15, 10 + round % 9, &mut rng);
        let Verdict::Win(line) = engine.solve(&position, Threats::Vct, &nodes(2000)).verdict else {
            continue;
        };
        if line.len() > 7 && fives(&position)[1].is_empty() {
            engine.clear();
            assert!(engine.analyze(&position, &nodes(100_000)).mate > Some(0), "{position:?}");
            wins += 1;
        }
    }
    assert!(wins > 10, "{wins}");
}

#[test]
fn a_win_by_a_move_that_was_not_named_is_not_reported() {
    let two_twos = position("black:f8,g8,h9,h10 white:a1,a15,o1,o15 turn:black", Rule::Freestyle);
    let named = [point("b2"), point("n2")];
    let analysis = engine().analyze_among(&two_twos, &named, &nodes(50_000), 2, &mut |_| {});
    assert!(analysis.lines.len() == 2 && analysis.lines.iter().all(|line| named.contains(&line.mv)));
    assert!(analysis.mate.is_none_or(|plies| plies > 5), "{analysis:?}");
}

#[test]
fn mirror_images_score_alike_on_a_board_of_any_size() {
    let scores = ["e7g11e6g9f11f10", "p14n10p15n12o10o11"].map(|moves| {
        engine()
            .analyze(&Position::parse(moves, Rule::Freestyle, 20).unwrap(), &Limits::default().with_depth(1))
            .score
    });
    assert_eq!(scores[0], scores[1]);
}

#[test]
fn distinct_moves_are_one_of_each_set_of_mirror_images() {
    let distinct = |text| {
        let position = position(text, Rule::Renju);
        position.distinct_moves(&position.moves())
    };
    assert_eq!(
        [distinct("").len(), distinct("h8").len(), distinct("h8h9").len(), distinct("h8i9j8").len()],
        [36, 35, 118, 222]
    );
    let centered = position("h8", Rule::Renju);
    for mv in centered.moves() {
        let images: Vec<Point> =
            Symmetry::ALL.iter().filter_map(|&each| centered.equivalent_move(mv, each)).collect();
        assert_eq!(distinct("h8").iter().filter(|kept| images.contains(kept)).count(), 1);
    }
    // These four stones mirror about a line between two columns, so g8 and j8 make one shape.
    let fifth = distinct("h8h9i8i9");
    assert!(fifth.contains(&point("g8")) && !fifth.contains(&point("j8")));
}

#[test]
fn the_balancing_moves_leave_a_level_game_where_the_best_would_not() {
    let mut engine = engine();
    let position = position("h8 h10", Rule::Freestyle);
    let lead = engine.analyze(&position, &nodes(20_000)).score;
    assert!(lead > 200, "{lead}");
    for stones in [1, 2] {
        let balance = if stones == 1 { Engine::balance } else { Engine::balance_two };
        let found = balance(&mut engine, &position, &nodes(150_000)).unwrap();
        let score = engine.analyze(&after(&position, &found.moves), &nodes(20_000)).score;
        assert!(
            found.moves.len() == stones && found.score.abs() < 100 && score.abs() < lead / 2,
            "{found:?} {score}"
        );
    }
    let over = after(&position, &["i8", "a2", "j8", "a3", "k8", "a4", "l8"].map(point));
    assert_eq!(engine.balance(&over, &nodes(100)), None);
}
