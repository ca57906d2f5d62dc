use dawnstone::arena::{Match, Spec};
use dawnstone::game::{Color, Game, Record, Symmetry};
use dawnstone::learn::evolution::*;
use dawnstone::othello::{Board, PieceCounter, Position, Weights};
use dawnstone::search::Stop;
use dawnstone::simd::Tier;

use crate::evolution::{assert_names, settings};

const ENCODINGS: [&str; 3] = [
    "encoding.local = { symmetric = true, centre = 'worth' }",
    "encoding.counter = { symmetric = true }",
    "encoding.tuples = { symmetric = true, shapes = ['a1 b1', 'a1 b2', 'a1 b1 a2'] }",
];

fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

fn evolve(settings: Settings) -> (Vec<Generation>, Weights) {
    let mut evolution = Evolution::new(settings).unwrap();
    (std::iter::from_fn(|| evolution.step(&Stop::default()).unwrap()).collect(), evolution.best().clone())
}

fn score(player: &Weights, opponent: &str, games: u32) -> f64 {
    let trial = Trial::new(vec![opponent.parse().unwrap()], games);
    trial.play(std::slice::from_ref(player), 99).unwrap()[0].score()
}

#[test]
fn each_optimiser_learns_each_encoding() {
    for (encoding, optimizer) in
        ENCODINGS.into_iter().flat_map(|name| [(name, "genetic"), (name, "strategy")])
    {
        let (log, best) =
            evolve(settings(&format!("games = 50_000\n{encoding}\noptimizer.{optimizer} = {{}}")));
        let (first, last) = (log[0].mean, score(&best, "swh", 2000));
        assert!(last > first + 0.1, "{encoding}, {optimizer}: {first} to {last}");
    }
}

#[test]
fn the_classic_preset_is_the_textbook_algorithm_in_two_stages() {
    let mut settings = Settings::preset("classic").unwrap();
    let Optimizer::Genetic(genetic) = &settings.optimizer else { panic!("it is not genetic") };
    assert_eq!((genetic.population, genetic.parents, genetic.elites), (30, 10, 0));
    assert_eq!((genetic.selection, genetic.crossover), (Selection::Roulette, Crossover::Halves));
    assert_eq!(settings.encoding.decoder().unwrap().genes(), 1600);

    let each = 30 * u64::from(settings.fitness.games);
    settings.games = 3 * each - 1;
    let (log, _) = evolve(settings);
    let (points, games) = log.split_at(log.len() - 2);
    assert!(points.iter().all(|row| (row.stage, row.games) == (Stage::Points, 0)));
    assert!(points[points.len() - 1].mean > points[0].mean + 0.03);
    assert_eq!(
        games.iter().map(|row| (row.stage, row.games)).collect::<Vec<_>>(),
        [(Stage::Games, each), (Stage::Games, 2 * each)]
    );
}

#[test]
fn a_run_depends_on_its_seed_and_not_on_the_threads() {
    let text = "games = 2400\npoints.generations = 1\noptimizer.genetic = { population = 6, parents = 3 }\n\
                [fitness]\ngames = 100\nhall_interval = 1\nhall_size = 2\n\
                opponents = ['swh', 'population', 'hall-of-fame', 'table']";
    let run = |threads, seed| on_threads(threads, || evolve(settings(&format!("seed = {seed}\n{text}"))));
    assert_eq!(run(1, 5), run(3, 5));
    assert_ne!(run(1, 5).1, run(1, 6).1);
}

#[test]
fn results_depend_neither_on_the_tier_nor_on_the_other_players() {
    let first = |encoding| Evolution::new(settings(encoding)).unwrap().players()[0].clone();
    let players = ENCODINGS.map(first);
    let mut trial = Trial::new(
        vec!["swh".parse().unwrap(), "greedy,depth=2".parse().unwrap(), players[0].clone().into()],
        201,
    );
    let together = trial.play(&players, 7).unwrap();
    assert!(together.iter().all(|results| results.games() == 201));
    for (tier, i) in Tier::available().flat_map(|tier| [0, 1, 2].map(|i| (tier, i))) {
        trial.tier = tier;
        assert_eq!(trial.play(&players[i..=i], 7).unwrap(), together[i..=i]);
    }
}

#[test]
fn fitness_games_score_as_matches_do() {
    let swh = Weights::Counter(PieceCounter::swh());
    for opponent in ["random", "greedy", "evolved-classic", "table"] {
        let mut plan = Match::new(Position::START, 3000);
        plan.epsilon = 0.1;
        let pairing = ["swh", opponent].map(|name| name.parse::<Spec>().unwrap().othello().unwrap());
        let expected = plan.play(vec![pairing], |_, _| {}).score();
        assert!((score(&swh, opponent, 3000) - expected).abs() < 0.04, "{opponent}");
    }
}

#[test]
fn tied_weights_play_alike_in_every_orientation() {
    let game: Record<Position> = "f5d6c3d3c4f4f6f3e6e7d7g6d8c5c6c7c8".parse().unwrap();
    for (encoding, genes) in ENCODINGS.into_iter().zip([153, 10, 288 + 28 * 27]) {
        let evolution = Evolution::new(settings(encoding)).unwrap();
        assert_eq!(evolution.settings().encoding.decoder().unwrap().genes(), genes);
        let best = |board: Board| evolution.players()[0].best_squares(board);
        for (board, symmetry) in
            game.steps().flat_map(|(at, _)| Symmetry::ALL.map(|symmetry| (at.board(), symmetry)))
        {
            assert_eq!(best(board.transform(symmetry)), best(board).transform(symmetry));
        }
    }
}

#[test]
fn the_best_heat_goes_on() {
    let text = "heats = { count = 3, generations = 2 }\noptimizer.genetic.mutation_rate = 0";
    let (mut evolution, mut winners) = (Evolution::new(settings(text)).unwrap(), Vec::new());
    for fitness in [9.0, 1.0, 0.0, 3.0, 9.0, 2.0] {
        winners.push(evolution.players()[0].clone());
        evolution.advance(&[fitness; 30]).unwrap();
    }
    assert!(winners[0] != winners[2] && winners[2] != winners[4]);
    assert_eq!(evolution.best(), &winners[3]);
}

#[test]
fn any_finite_fitness_is_taken_and_any_other_is_named() {
    for optimizer in ["genetic = { population = 4, parents = 4 }", "strategy = { population = 4 }"] {
        let mut evolution = Evolution::new(settings(&format!("optimizer.{optimizer}"))).unwrap();
        for fitness in
            [[0.0; 4], [-3.0; 4], [f64::MAX, f64::MIN, f64::MAX, f64::MAX], [5e-324, 0.0, -0.0, 0.0]]
        {
            assert!(evolution.advance(&fitness).unwrap().mean.is_finite());
        }
        assert_names(evolution.advance(&[1.0; 3]), "there are 3 fitnesses: expected 4");
        assert_names(evolution.advance(&[1.0, f64::NAN, 1.0, 1.0]), "fitness 2 is NaN");
    }
    let decoder = Encoding::Counter { symmetric: true }.decoder().unwrap();
    assert_names(decoder.decode(&[f32::NAN; 10]), "weight 1 is NaN");
    assert_eq!(decoder.decode(&[f32::MAX; 10]), decoder.decode(&[127.0; 10]));
    assert_names(Trial::new(Vec::new(), 2).play(&[], 0), "there is no opponent");
}

#[test]
fn the_individual_that_beats_a_person_is_the_one_that_breeds() {
    let text = "optimizer.genetic = { population = 3, parents = 1, mutation_rate = 0 }\n\
                fitness = { opponents = ['person'], games = 1 }";
    let mut evolution = Evolution::new(settings(text)).unwrap();
    let winner = evolution.players()[1].clone();
    let black_wins: Record<Position> = "e6f4e3f6g5d6e7f5c5".parse().unwrap();
    for game in [&black_wins, &white_wins(), &black_wins] {
        assert_eq!(
            (evolution.step(&Stop::default()).unwrap(), evolution.challenge().unwrap().person),
            (None, Color::Black)
        );
        evolution.answer(game).unwrap();
    }
    assert_eq!(evolution.step(&Stop::default()).unwrap().map(|row| (row.games, row.highest)), Some((3, 1.0)));
    assert!(evolution.players().iter().all(|child| *child == winner));
    assert_eq!(evolution.challenge().unwrap().person, Color::White);
}

/// Both sides take their first legal move.
fn white_wins() -> Record<Position> {
    let mut record = Record::new(Position::START);
    while let Some(&mv) = record.position().moves().first() {
        record.try_play(mv).unwrap();
    }
    assert!(record.position().final_score(Color::White) > 0);
    record
}

#[test]
fn the_shipped_players_beat_swh() {
    for (name, least) in [("evolved-classic", 0.58), ("evolved-local", 0.85), ("evolved", 0.93)] {
        let weights = std::fs::read_to_string(format!("assets/{name}.toml")).unwrap().parse().unwrap();
        assert!(score(&weights, "swh", 5000) > least, "{name}");
    }
}

#[test]
#[ignore = "needs DAWNSTONE_DATA"]
fn the_leagues_players_get_their_published_scores() {
    let path = |name| format!("{}/othello/league/{name}.player", std::env::var("DAWNSTONE_DATA").unwrap());
    let (pairs, fours) = (path("Jaskowski2014All2"), path("JaskowskiSzubert2015CoCMAES-4+2x2"));
    for (player, published) in [(pairs, 0.959), (fours, 0.733)] {
        let weights: Weights = std::fs::read_to_string(&player).unwrap().parse().unwrap();
        assert!((score(&weights, "swh", 30_000) - published).abs() < 0.01, "{player}");
        assert_eq!(weights.to_league().unwrap().parse(), Ok(weights));
    }
}

#[test]
fn a_generation_that_is_stopped_changes_nothing() {
    let [mut stopped, mut whole] =
        [(); 2].map(|()| Evolution::new(settings("points.generations = 0")).unwrap());
    let (raised, never) = (Stop::default(), Stop::default());
    raised.raise();
    assert_eq!((stopped.step(&raised).unwrap(), stopped.games()), (None, 0));
    assert_eq!(stopped.step(&never).unwrap().unwrap(), whole.step(&never).unwrap().unwrap());
}
