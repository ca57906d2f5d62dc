//! Growing a book.

use dawnstone::book::{Bookable, Growth, JobResult, Plan};
use dawnstone::gomoku;
use dawnstone::library::Library;
use dawnstone::othello::{self, Position};
use dawnstone::search::Engine;

use super::{START, after, contents, depth, engine, grow, new_book, positions, renju};

fn check_growth<E: Engine<Game: Bookable>>(start: &E::Game, size: u64, plies: u32) {
    use dawnstone::search::Scored;

    let (_folder, book) = new_book(start);
    grow::<E>(&book, Plan::new(start, size, depth(plies)));
    let all = positions(&book, start);
    assert_eq!((book.positions(), all.len() as u64), (size, size));
    for position in &all {
        let found = book.lookup(position).unwrap();
        assert!(found.valuation.score.is_some() && found.valuation.depth >= plies, "{position}");
        assert_eq!(found.valuation.score, found.moves[0].valuation.score);
        assert_eq!(book.value(position).unwrap().as_ref(), Some(&found.valuation));
        let links = found.moves.iter().filter(|book_move| book_move.is_link);
        assert!(
            found.leaf().is_some() || links.clone().count() == dawnstone::game::Game::moves(position).len()
        );
        for link in links {
            let reply = book.value(&after(position, link.mv)).unwrap().unwrap().score;
            assert_eq!(link.valuation.score, reply.map(E::Game::backed_up), "{position} {}", link.mv);
        }
    }
    assert_eq!(grow::<E>(&book, Plan::new(start, size, depth(plies))), 0);
}

#[test]
fn every_position_of_a_built_book_has_a_leaf_and_the_score_of_its_best_move() {
    check_growth::<othello::Engine>(&START, 80, 4);
    check_growth::<gomoku::Engine>(&renju(""), 25, 2);
}

#[test]
fn a_build_is_the_same_though_it_is_broken_off_and_its_results_come_twice_and_out_of_order() {
    let plan = Plan::new(&START, 60, depth(5));
    let (_folder, unbroken) = new_book(&START);
    grow::<othello::Engine>(&unbroken, plan.clone());

    let (_folder, broken) = new_book(&START);
    let mut engine: othello::Engine = engine();
    while let Some(jobs) = Growth::new(plan.clone()).next_jobs(&broken).unwrap() {
        let results: Vec<_> =
            jobs.iter().rev().take(5).filter_map(|job| job.run(&mut engine, &plan.limits)).collect();
        let carried = results.iter().map(|result| JobResult::from_bytes(&result.to_bytes()).unwrap());
        broken.add_results(carried.chain(results.clone())).unwrap();
    }
    assert_eq!(contents(&broken, &START), contents(&unbroken, &START));
}

#[test]
fn a_book_grows_from_the_ends_of_lines_and_is_deepened() {
    let (_folder, book) = new_book(&START);
    let mut plan = Plan::new(&START, 25, depth(2));
    plan.lines = vec!["f5f4e3f6d3".parse().unwrap()];
    grow::<othello::Engine>(&book, plan.clone());
    let end = *plan.lines[0].position();
    assert_eq!(positions(&book, &end).len(), 20);
    assert_eq!(book.value(&START).unwrap().unwrap().depth, 2);
    plan.limits = depth(5);
    grow::<othello::Engine>(&book, plan);
    assert_eq!((book.positions(), book.value(&START).unwrap().unwrap().depth), (25, 5));
}

#[test]
fn a_book_follows_the_most_played_moves_of_a_library() {
    let library = Library::<Position>::open("starter-othello").unwrap();
    let (_folder, book) = new_book(&START);
    Growth::new(Plan::new(&START, 30, depth(2))).follow_games(&book, &library).unwrap();
    let all = positions(&book, &START);
    let least = all.iter().map(|position| library.lookup(position).unwrap().games()).min().unwrap();
    assert!(all.len() == 30 && least > 1);
    for position in &all {
        for reply in
            library.lookup(position).unwrap().replies().iter().filter(|reply| u64::from(reply.games) > least)
        {
            assert!(book.value(&after(position, reply.mv)).unwrap().is_some());
        }
    }
}

#[test]
fn cheaper_plies_make_a_book_deeper() {
    let main_line = |cost: &str| {
        let (_folder, book) = new_book(&START);
        let mut plan = Plan::new(&START, 120, depth(2));
        plan.ply_cost = cost.parse().unwrap();
        grow::<othello::Engine>(&book, plan);
        book.analyze(&mut super::engine::<othello::Engine>(), &START, &depth(1)).unwrap().pv.len()
    };
    assert!(main_line("0.01") > main_line("8") + 2);
}

#[test]
fn a_repertoire_covers_more_of_the_opponents_moves_than_of_its_own() {
    let (_folder, book) = new_book(&START);
    let mut plan = Plan::new(&START, 40, depth(4));
    plan.ply_cost = "20".parse().unwrap();
    plan.color = Some(dawnstone::game::Color::Black);
    grow::<othello::Engine>(&book, plan);
    let links = |moves: &str| {
        let found = book.lookup(&moves.parse().unwrap()).unwrap();
        found.moves.iter().filter(|book_move| book_move.is_link).count()
    };
    // After the parallel opening black has five moves, of which e3 is clearly the best.
    assert!(links("f5") == 3 && links("f5f4") <= 2);
}
