use std::time::Duration;

use dawnstone::game::{Color, Game, Outcome, Player, RandomPlayer, Record, Turn};
use dawnstone::gomoku::{Engine, EnginePlayer, Position, Rule, Threats, Verdict, parse_record};
use dawnstone::gomoku::{Reviewed, win_rate};
use dawnstone::search::{Level, Limits, Settings, Stop, alpha_beta};
use dawnstone::simd::Tier;

use crate::gomoku::plain::{at, fives};
use crate::gomoku::{after, engine, point, position, rng, scuffle};

fn nodes(nodes: u64) -> Limits {
    Limits::default().with_nodes(nodes)
}

#[test]
fn it_takes_a_five_or_blocks_one_however_soon_it_is_stopped() {
    let (mut engine, mut rng, mut taken, mut blocked) = (engine(), rng(5), 0, 0);
    let stopped = Limits::default();
    stopped.stop.raise();
    for round in 0..600 {
        let position =
            scuffle(Rule::ALL[round % 3], [5, 8, 15, 20, 22][round % 5], 12 + round % 23, &mut rng);
        let ([own, mut blocks], moves) = (fives(&position), position.moves());
        blocks.retain(|&block| moves.iter().any(|&mv| at(mv) == block));
        for limits in [&stopped, &nodes(50), &nodes(2000), &Limits::default().with_depth(0)] {
            let analysis = engine.analyze(&position, limits);
            let best = analysis.best.unwrap();
            assert!(moves.contains(&best) && analysis.pv[0] == best, "{position:?} {best}");
            after(&position, &analysis.pv);
            if !own.is_empty() {
                assert!(own.contains(&at(best)) && analysis.mate == Some(1), "{position:?} {best}");
                taken += 1;
            } else if !blocks.is_empty() {
                assert!(blocks.contains(&at(best)), "{position:?} {best}");
                blocked += 1;
            }
        }
    }
    assert!(taken > 100 && blocked > 100, "{taken} {blocked}");
}

#[test]
fn short_mates_are_those_of_the_plain_search() {
    let (mut engine, mut rng, mut mates) = (engine(), rng(6), 0);
    let judge = |position: &Position| match position.outcome() {
        Some(Outcome::Win(winner)) if winner == position.turn() => 1,
        Some(Outcome::Win(_)) => -1,
        _ => 0,
    };
    for round in 0..90 {
        let position = scuffle(Rule::ALL[round % 3], 7, 20 + round % 9, &mut rng);
        let expected = (1..=4).find_map(|plies| {
            Some(alpha_beta(&position, plies, &judge).score * plies as i32).filter(|&mate| mate != 0)
        });
        let mate = engine.analyze(&position, &Limits::default().with_depth(6)).mate;
        assert_eq!(mate.filter(|plies| plies.abs() <= 4), expected, "{position:?}");
        mates += usize::from(expected.is_some_and(|plies| plies.abs() > 1));
    }
    assert!(mates > 10, "{mates}");
}

#[test]
fn a_reported_win_is_no_longer_after_any_reply() {
    let (mut engine, mut rng, mut wins) = (engine(), rng(7), 0);
    for round in 0..240 {
        let position = scuffle(Rule::ALL[round % 3], 10, 8 + round % 11, &mut rng);
        let analysis = engine.analyze(&position, &nodes(20_000));
        let Some(plies @ 5..=11) = analysis.mate else { continue };
        assert_eq!(
            after(&position, &analysis.pv).outcome(),
            Some(Outcome::Win(position.turn())),
            "{position:?} {analysis:?}"
        );
        assert!(analysis.pv.len() as i32 <= plies, "{position:?} {analysis:?}");
        let attacked = after(&position, &analysis.pv[..1]);
        for reply in attacked.moves() {
            let mate = engine.analyze(&after(&attacked, &[reply]), &nodes(1_000_000)).mate;
            assert!(
                mate.is_some_and(|left| (1..=plies - 2).contains(&left)),
                "{position:?} {analysis:?} {reply} {mate:?}"
            );
        }
        wins += 1;
    }
    assert!(wins > 20, "{wins}");
}

#[test]
fn a_search_repeats_exactly_on_every_tier() {
    let mut rng = rng(8);
    for rule in Rule::ALL {
        let position = scuffle(rule, 15, 6, &mut rng);
        let mut found = Vec::new();
        for tier in Tier::available() {
            let mut engine = Engine::new(Settings::default().with_tier(tier)).unwrap();
            for _ in 0..2 {
                let analysis = engine.analyze_with(&position, &nodes(40_000), 2, |_| {});
                found.push((analysis.lines, analysis.depth, analysis.nodes));
                engine.clear();
            }
        }
        assert!(found.iter().all(|other| *other == found[0]), "{found:?}");
    }
}

#[test]
fn several_lines_are_different_moves_in_order_and_each_depth_is_reported() {
    let mut depths = Vec::new();
    let limits = Limits::default().with_depth(6);
    let analysis = engine()
        .analyze_with(&position("h8h9j10", Rule::Freestyle), &limits, 5, |report| depths.push(report.depth));
    assert_eq!(depths, [1, 2, 3, 4, 5, 6]);
    assert!(analysis.lines.is_sorted_by_key(|line| -line.score));
    let moves: std::collections::HashSet<_> = analysis.lines.iter().map(|line| line.pv[0]).collect();
    assert_eq!((moves.len(), analysis.best), (5, Some(analysis.lines[0].mv)));
}

#[test]
fn several_threads_find_the_same_win() {
    let mut engine = Engine::new(Settings::default().with_threads(3)).unwrap();
    let two_twos = position("black:f8,g8,h9,h10 white:a1 turn:black", Rule::Freestyle);
    assert_eq!(engine.analyze(&two_twos, &Limits::default()).mate, Some(5));
    assert_eq!(engine.analyze(&position("h8h9", Rule::Renju), &Limits::default().with_depth(7)).depth, 7);
}

#[test]
fn with_only_a_forbidden_block_black_answers_at_once_with_another_move() {
    let lost = position("black:f8,g8,h9,h10,c3 white:d4,e5,f6,g7 turn:black", Rule::Renju);
    let analysis = engine().analyze(&lost, &Limits::default());
    assert_eq!((analysis.mate, analysis.depth), (Some(-2), 1));
    assert_ne!(analysis.best, Some(point("h8")));
}

#[test]
fn black_plays_a_forbidden_point_when_no_other_is_left() {
    // Pairs of stones, shifted by two in each row, make no five. The bottom row is five black and a gap.
    let color = |column: u8, row: u8| {
        if row == 0 || (column / 2 + row).is_multiple_of(2) { Color::Black } else { Color::White }
    };
    let points = Position::new(Rule::Renju, 6).unwrap().moves().into_iter().filter(|&mv| mv != point("c1"));
    let last =
        Position::set_up(Rule::Renju, 6, points.map(|mv| (mv, color(mv.column(), mv.row()))), Color::Black)
            .unwrap();
    let analysis = engine().analyze(&last, &Limits::default());
    assert_eq!((analysis.best, analysis.mate), (Some(point("c1")), Some(-1)));
}

#[test]
fn a_finished_game_has_no_best_move() {
    let analysis = engine().analyze(&position("a1b1a2b2a3b3a4b4a5", Rule::Freestyle), &Limits::default());
    assert_eq!((analysis.best, analysis.mate, analysis.score), (None, Some(0), -30_000));
}

#[test]
fn the_smallest_board_is_played_to_a_draw() {
    let (mut engine, mut position) = (engine(), Position::new(Rule::Freestyle, 5).unwrap());
    while let Some(best) = engine.analyze(&position, &nodes(2000)).best {
        position.try_play(best).unwrap();
    }
    let analysis = engine.analyze(&position, &Limits::default());
    assert_eq!((position.outcome(), analysis.score, analysis.mate), (Some(Outcome::Draw), 0, None));
}

#[test]
fn the_player_beats_a_random_one_from_a_corner_with_either_colour() {
    let (mut player, stop) = (EnginePlayer::new(engine(), nodes(2000)), Stop::default());
    for (seed, (rule, size)) in
        (0..).zip(Rule::ALL.into_iter().flat_map(|rule| [9, 15, 22].map(|size| (rule, size))))
    {
        let (mut record, own) =
            (parse_record("a1", rule, size).unwrap(), [Color::Black, Color::White][seed % 2]);
        while record.position().outcome().is_none() {
            let turn = Turn::new(&record, (100 * seed + record.moves().len()) as u64, &stop);
            let mv = if record.position().turn() == own {
                player.choose(&turn)
            } else {
                RandomPlayer.choose(&turn)
            };
            record.try_play(mv.unwrap()).unwrap();
        }
        assert_eq!(record.position().outcome(), Some(Outcome::Win(own)));
    }
}

#[test]
fn the_player_keeps_to_the_turns_clock_and_flag() {
    let mut player = EnginePlayer::new(engine(), Limits::default().with_time(Duration::MAX));
    let (record, stop) = (Record::new(position("h8h9", Rule::Freestyle)), Stop::default());
    let mut hurried = Turn::new(&record, 0, &stop);
    hurried.time = Some(Duration::from_millis(2));
    assert!(player.choose(&hurried).is_ok());
    stop.raise();
    assert!(player.choose(&Turn::new(&record, 0, &stop)).is_ok());
}

#[test]
fn a_review_finds_the_missed_block_and_the_missed_five() {
    let game = parse_record("h8 g8 i8 g9 j8 i9 k8 a1 a15 l8", Rule::Freestyle, 15).unwrap();
    let moves = engine().review(&game, &nodes(5000)).unwrap().moves;
    assert!(
        moves
            .iter()
            .map(|reviewed| (reviewed.side, reviewed.played))
            .eq(game.steps().map(|(before, mv)| (before.turn(), mv)))
    );
    for reviewed in &moves[7..9] {
        assert!(reviewed.best == point("l8") && reviewed.loss > 20_000, "{reviewed:?}");
    }
    assert_eq!((moves[9].best, moves[9].loss), (point("l8"), 0));
}

#[test]
fn a_review_shows_a_position_between_two_proved_wins_as_lost() {
    let mut runs_of_proofs = 0;
    // Searching each position of this game alone leaves such a gap.
    let whole_game = "h8h7g6g8i6h6j7h5f2i5h4j4k3i10h9g10c1h10j10e10f10f9d11h11e8g9g11f8g7e7i11d6";
    for opening in [whole_game, "h8 a1 i9 a3", "h8 i9 j8 a1", "h8 h9 i9 o1 j8", "h8 g7 i8 g9 i9 a1"] {
        let mut game = parse_record(opening, Rule::Freestyle, 15).unwrap();
        let mut engine = engine();
        while let Some(best) = engine.analyze(game.position(), &nodes(5000)).best {
            game.try_play(best).unwrap();
        }
        engine.clear();
        let review = engine.review(&game, &nodes(1000)).unwrap();
        let is_won = |reviewed: &Reviewed| win_rate(reviewed.played_score()) == 1.0;
        for [before, between] in review.moves.windows(2).map(|pair| [&pair[0], &pair[1]]) {
            assert_eq!(is_won(before), win_rate(between.score) == 0.0, "{before:?} {between:?}");
            runs_of_proofs += usize::from(is_won(before));
        }
    }
    assert!(runs_of_proofs >= 12, "{runs_of_proofs}");
}

#[test]
fn a_beginner_overlooks_some_open_threes_but_never_a_four() {
    let stop = Stop::default();
    let blocks = |level, game: &str, blocks: &[&str]| {
        let mut player =
            EnginePlayer::new(engine(), Limits::default()).with_level(Level::new(level).unwrap());
        let record = parse_record(game, Rule::Freestyle, 15).unwrap();
        let mut reply = |seed| player.choose(&Turn::new(&record, seed, &stop)).unwrap().to_string();
        (0..40).filter(|&seed| blocks.contains(&&*reply(seed))).count()
    };
    let against_three = |level| blocks(level, "h8 h9 i8 i10 j8", &["g8", "k8"]);
    assert!((10..36).contains(&against_three(1)), "{}", against_three(1));
    assert_eq!((against_three(3), blocks(1, "h8 g8 i8 a1 j8 a2 k8", &["l8"])), (40, 40));
}

#[test]
fn it_sees_a_win_by_fours_at_the_first_depth_wherever_the_network_would_look() {
    let (mut engine, mut rng, mut wins) = (engine(), rng(11), 0);
    for round in 0..300 {
        let position = scuffle(Rule::ALL[round % 3], 20, 20 + round % 9, &mut rng);
        let solution = engine.solve(&position, Threats::Fours, &Limits::default().with_depth(5));
        if matches!(solution.verdict, Verdict::Win(_)) && fives(&position)[1].is_empty() {
            assert!(
                engine.analyze(&position, &Limits::default().with_depth(1)).mate > Some(0),
                "{position:?}"
            );
            wins += 1;
        }
    }
    assert!(wins > 50, "{wins}");
}

#[test]
#[should_panic(expected = "the caller's own")]
fn a_report_that_panics_ends_every_thread() {
    let mut engine = Engine::new(Settings::default().with_threads(2).with_hash_megabytes(1)).unwrap();
    let position = Position::parse("h8i9", Rule::Freestyle, 15).unwrap();
    engine.analyze_with(&position, &Limits::default(), 1, |so_far| {
        assert!(so_far.depth < 4, "the caller's own")
    });
}

#[test]
fn a_player_heeds_its_own_stop_flag_as_well_as_the_turns() {
    let record = parse_record("h8i9", Rule::Freestyle, 15).unwrap();
    for own_is_raised in [true, false] {
        let (own, turns) = (nodes(u64::MAX), Stop::default());
        if own_is_raised { &own.stop } else { &turns }.raise();
        assert!(EnginePlayer::new(engine(), own).choose(&Turn::new(&record, 0, &turns)).is_ok());
    }
}

#[test]
fn a_review_marks_a_move_from_a_bad_position_into_a_forced_loss() {
    let game = dawnstone::gomoku::parse_record("h8 g8 i8 a1 j8 a2 k8 a3 l8", Rule::Freestyle, 15).unwrap();
    let review =
        Engine::new(Settings::default()).unwrap().review(&game, &Limits::default().with_depth(4)).unwrap();
    let missed_block = &review.moves[7];
    assert!(!missed_block.is_a_clear_loss(), "{missed_block:?}");
    assert_eq!(missed_block.mark(), Some(dawnstone::game::Mark::Mistake));
}
