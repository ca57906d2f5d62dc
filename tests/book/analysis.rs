//! Analysis, review and play with a book.

use dawnstone::book::{Book, BookPlayer, Margin, Plan};
use dawnstone::game::{Game, Player, RandomPlayer, Record, Symmetry, Turn};
use dawnstone::gomoku;
use dawnstone::othello::{self, Network, Position};
use dawnstone::search::{Analysis, Engine, Limits, Scored, Settings, Stop};

use super::{START, after, depth, engine, grow, new_book, random_game, renju};

fn without_effort<G: Scored>(mut analysis: Analysis<G>) -> Analysis<G> {
    analysis.nodes = 0;
    analysis.elapsed = Default::default();
    analysis
}

fn check_repetition<E: Engine<Game: dawnstone::book::Bookable>>(position: &E::Game, limits: &Limits) {
    let (folder, book) = new_book(position);
    let ask = |book: &Book<E::Game>, lines| {
        book.analyze_among(&mut engine::<E>(), position, &position.moves(), limits, lines, &mut |_| {})
            .unwrap()
    };
    let first = ask(&book, 2);
    let alone = engine::<E>().analyze_with(position, limits, 2, |_| {});
    assert!(first.nodes > 0 && first.lines.len() == 2 && first.depth == alone.depth);
    let again = ask(&Book::open(&folder).unwrap(), 2);
    assert_eq!(again.nodes, 0);
    assert_eq!(without_effort(again), without_effort(first.clone()));
    assert_eq!((ask(&book, 1).nodes, book.positions()), (0, 1));

    let more = ask(&book, 3);
    assert!(more.nodes > 0 && more.lines.len() == 3 && more.lines.contains(&first.lines[0]));
}

#[test]
fn the_same_question_takes_no_search_the_second_time() {
    check_repetition::<othello::Engine>(random_game(12, 1).position(), &depth(6));
    check_repetition::<gomoku::Engine>(&renju("h8 i9 g6 k8"), &depth(3));
}

#[test]
fn a_search_for_some_nodes_answers_a_question_for_fewer() {
    let (_folder, book) = new_book(&START);
    let position = *random_game(9, 2).position();
    let nodes = |nodes| {
        book.analyze(&mut engine::<othello::Engine>(), &position, &Limits::default().with_nodes(nodes))
    };
    assert_eq!(
        [20_000, 20_000, 5000, 90_000].map(|most| nodes(most).unwrap().nodes > 0),
        [true, false, false, true]
    );
}

#[test]
fn every_image_of_a_position_gets_the_image_of_its_line() {
    let (_folder, book) = new_book(&START);
    for position in [*random_game(10, 3).position(), START] {
        let first = book.analyze(&mut engine::<othello::Engine>(), &position, &depth(6)).unwrap();
        for symmetry in Symmetry::ALL {
            let image = position.transform(symmetry);
            let turned = book.analyze(&mut engine::<othello::Engine>(), &image, &depth(6)).unwrap();
            let end = |start: Position, pv: &[_]| pv.iter().fold(start, |position, &mv| after(&position, mv));
            assert_eq!((turned.nodes, turned.score, turned.pv.len()), (0, first.score, first.pv.len()));
            let [own, other] = [end(position, &first.pv), end(image, &turned.pv)];
            assert!(Symmetry::ALL.into_iter().any(|symmetry| own.transform(symmetry) == other));
        }
    }
}

/// The built-in network, with other weights for some of its features.
fn another_network() -> Network {
    let mut bytes = Network::default().to_bytes();
    bytes.truncate(bytes.len() - 4);
    bytes[12..40_000].fill(3);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Network::from_bytes(&bytes).unwrap()
}

#[test]
fn an_estimate_yields_to_a_deeper_one_or_another_networks_and_a_proof_to_nothing() {
    let (_folder, book) = new_book(&START);
    let position = *random_game(48, 4).position();
    let mut own: othello::Engine = engine();
    let mut other = othello::Engine::with_evaluator(another_network(), Settings::default()).unwrap();
    let checksums = [&own, &other].map(|engine| Some(engine.network_checksum(&position)));
    let ask = |engine: &mut othello::Engine, limits: Limits| {
        let has_searched = book.analyze(engine, &position, &limits).unwrap().nodes > 0;
        let valuation = book.value(&position).unwrap().unwrap();
        (has_searched, valuation.depth, valuation.network)
    };
    assert_eq!(ask(&mut own, depth(6)), (true, 6, checksums[0]));
    assert_eq!(ask(&mut own, depth(2).with_nodes(10)), (false, 6, checksums[0]));
    assert_eq!(ask(&mut other, depth(3)), (true, 3, checksums[1]));
    assert!(!ask(&mut own, depth(6)).0, "the first network's search is still there");
    assert_eq!(ask(&mut own, depth(60)), (true, 12, None));
    assert_eq!(ask(&mut other, depth(5)), (false, 12, None));
    let solved = own.solve(&position, Default::default(), &Limits::default()).unwrap();
    assert_eq!(book.value(&position).unwrap().unwrap().score, Some(solved.lines[0].score));
}

#[test]
fn a_deeper_analysis_of_a_later_position_changes_an_earlier_one() {
    let (_folder, book) = new_book(&START);
    let mut engine: othello::Engine = engine();
    let position = *random_game(14, 5).position();
    let shallow = book.analyze(&mut engine, &position, &depth(2)).unwrap();
    let best = shallow.best.unwrap();
    let reply = book.analyze(&mut engine, &after(&position, best), &depth(9)).unwrap();
    let found = book.lookup(&position).unwrap();
    assert_ne!(shallow.score, -reply.score);
    assert_eq!((found.moves[0].mv, found.valuation.score), (best, Some(-reply.score)));
    assert_eq!(book.value(&position).unwrap(), Some(found.valuation));
}

#[test]
fn a_review_is_kept_and_leaves_a_score_for_every_position() {
    let (_folder, book) = new_book(&START);
    let game = random_game(70, 6);
    let review = || book.review(&mut engine::<othello::Engine>(), &game, |_| depth(3)).unwrap().unwrap();
    let first = review();
    let bytes = book.census().unwrap().log_bytes;
    assert_eq!(review(), first);
    let census = book.census().unwrap();
    let positions = game.moves().len() as u64 + 1;
    assert_eq!((census.positions, census.scored, census.log_bytes), (positions, positions, bytes));
}

#[test]
fn a_player_varies_within_its_margin_and_then_leaves_the_book() {
    let (folder, book) = new_book(&START);
    grow::<othello::Engine>(&book, Plan::new(&START, 30, depth(4)));
    let record: Record<Position> = "f5".parse().unwrap();
    let found = book.lookup(record.position()).unwrap();
    let choices = |record: &Record<Position>, margin: &str| {
        let margin: Margin = margin.parse().unwrap();
        let mut player = BookPlayer::new(Book::open(&folder).unwrap(), margin, Box::new(RandomPlayer));
        let mut choose = |seed| player.choose(&Turn::new(record, seed, &Stop::default())).unwrap();
        (0..40).map(&mut choose).collect::<std::collections::HashSet<_>>()
    };
    assert_eq!(choices(&record, "0"), [found.moves[0].mv].into());
    let gap = found.moves[0].valuation.score.unwrap() - found.moves[1].valuation.score.unwrap();
    assert_eq!(choices(&record, &gap.discs().to_string()), [found.moves[0].mv, found.moves[1].mv].into());
    assert!(choices(&random_game(20, 7), "0").len() > 2);
}

#[test]
fn a_shallow_look_at_a_worse_move_does_not_make_it_playable() {
    let mut overruled = 0;
    for seed in 0..8 {
        let position = *random_game(8, seed).position();
        let (_folder, book) = new_book(&START);
        let mut engine = engine::<othello::Engine>();
        let best = book.analyze(&mut engine, &position, &depth(8)).unwrap().best.unwrap();
        for mv in position.moves().into_iter().filter(|&mv| mv != best) {
            book.analyze(&mut engine, &after(&position, mv), &depth(1)).unwrap();
        }
        let found = book.lookup(&position).unwrap();
        overruled += found.moves.iter().filter(|book_move| book_move.at_most).count();
        let playable: Vec<_> =
            found.playable(Margin::default()).iter().map(|book_move| book_move.mv).collect();
        assert_eq!(playable, [best]);
    }
    assert!(overruled > 0);
}
