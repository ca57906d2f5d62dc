//! Players with a library.

use std::collections::HashSet;

use dawnstone::arena::{Match, Recording, SelfPlay, Spec};
use dawnstone::game::{Player, Turn};
use dawnstone::search::Stop;

use super::*;

fn spec(player: &str, folder: &TempDir) -> Spec {
    format!("{player},library={}", folder.path().display()).parse().unwrap()
}

/// The moves that a player makes at the end of `record`, with many seeds.
fn choices<G: Game>(mut player: Box<dyn Player<G>>, record: &Record<G>, seeds: u64) -> Vec<String> {
    let choose = |seed| player.choose(&Turn::new(record, seed, &Stop::default())).unwrap().to_string();
    (0..seeds).map(choose).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

fn won_by<G: Game>(winner: Color, record: Record<G>) -> Transcript<G> {
    let mut game = Transcript::new(record);
    game.outcome = Some(Outcome::Win(winner));
    game
}

fn othello_choices(games: &[(&str, Color)], player: &str, moves: &str) -> Vec<String> {
    let games: Vec<_> = games
        .iter()
        .map(|&(moves, winner)| won_by::<othello::Position>(winner, moves.parse().unwrap()))
        .collect();
    choices(spec(player, &library_of(&games).0).othello().unwrap(), &moves.parse().unwrap(), 60)
}

#[test]
fn a_player_takes_the_winners_move_and_leaves_out_the_losers() {
    let games = [("f5d6c3", Color::Black)];
    assert_eq!(othello_choices(&games, "random", "e6f4"), ["c3"]);
    assert_eq!(othello_choices(&games, "random", "f5"), ["f4", "f6"]);
    for player in ["swh", "greedy", "engine,depth=2"] {
        let lost = [("f5d6", Color::Black), ("f5f6", Color::Black)];
        assert_eq!(othello_choices(&lost, player, "f5"), ["f4"]);
    }
}

#[test]
fn matching_by_order_ignores_a_transposition() {
    let games = [("d3c3c4e3f6", Color::Black)];
    let [first, second] = ["d3c3c4e3", "c4c3d3e3"].map(|moves| moves.parse::<othello::Position>().unwrap());
    assert_eq!(first, second);
    assert_eq!(othello_choices(&games, "random,match=position", "c4c3d3e3"), ["f6"]);
    assert_eq!(othello_choices(&games, "random,match=order", "d3c3c4e3"), ["f6"]);
    assert!(othello_choices(&games, "random,match=order", "c4c3d3e3").len() > 1);
}

#[test]
fn a_player_turns_off_a_move_earlier_once_all_have_lost() {
    let replies = "f5d6c3".parse::<othello::Position>().unwrap().moves();
    let lost: Vec<_> = replies.iter().map(|mv| format!("f5d6c3{mv}")).collect();
    let mut games: Vec<_> = lost.iter().map(|moves| (moves.as_str(), Color::Black)).collect();
    games.insert(0, ("f5d6c5f4", Color::White));
    assert_eq!(othello_choices(&games[..games.len() - 1], "random", "f5"), ["d6"]);
    assert_eq!(othello_choices(&games, "random", "f5"), ["f4", "f6"]);
}

#[test]
fn the_gomoku_engine_is_not_led_into_a_loss_or_past_a_win() {
    let record = |moves: &str| gomoku::parse_record(moves, Rule::Freestyle, 15).unwrap();
    let (open_three, four) = ("h8a1i8a15j8", "h8g8i8a1j8a15k8");
    let games = [
        won_by(Color::White, record(&format!("{open_three}o1"))),
        won_by(Color::Black, record(&format!("{open_three}o15b3"))),
        won_by(Color::Black, record(&format!("{four}l8"))),
    ];
    let folder = library_of(&games).0;
    let choice =
        |player, moves: &str| choices(spec(player, &folder).gomoku().unwrap(), &record(moves), 1).remove(0);
    assert_eq!([choice("random", open_three), choice("random", &format!("{open_three}o15"))], ["o1", "b3"]);
    for moves in [open_three.into(), format!("{open_three}o15")] {
        assert!(["f8", "g8", "k8", "l8"].contains(&choice("engine,depth=6", &moves).as_str()));
    }
    // The block has only lost, but every other move loses at once.
    assert_eq!(choice("engine,depth=4", four), "l8");
}

#[test]
fn the_othello_engine_is_not_led_past_a_win() {
    let mut engine = othello::Engine::new(Default::default()).unwrap();
    let mut tried = 0;
    for seed in 0..20 {
        let record = random_game(&Record::new(START), 52, seed).record;
        let lines = engine.analyze_with(record.position(), &Default::default(), 9, |_| {}).lines;
        let wins = |line: &&othello::Line| line.score.hundredths() > 0;
        let (Some(_), Some(blunder)) = (lines.iter().find(wins), lines.iter().find(|line| !wins(line)))
        else {
            continue;
        };
        let mut longer = record.clone();
        longer.try_play(blunder.mv).unwrap();
        let folder = library_of(&[won_by(record.position().turn(), longer)]).0;
        let choice = |player| choices(spec(player, &folder).othello().unwrap(), &record, 1).remove(0);
        assert_eq!(choice("swh"), blunder.mv.to_string());
        assert!(lines.iter().filter(wins).any(|line| line.mv.to_string() == choice("engine,depth=12")));
        tried += 1;
    }
    assert!(tried > 2);
}

/// A player that is always given the same seed, so that it never varies.
struct Fixed(Box<dyn Player<othello::Position>>);

impl Player<othello::Position> for Fixed {
    fn choose(
        &mut self,
        turn: &Turn<othello::Position>,
    ) -> Result<othello::Move, dawnstone::game::PlayerError> {
        self.0.choose(&Turn::new(turn.record, 0, turn.stop))
    }
}

/// The learner's half points in each game, and the games that it lost.
fn learn<G: Recordable>(
    start: &G,
    games: u64,
    threads: usize,
    pairing: impl Fn(&TempDir) -> [Box<dyn Player<G>>; 2],
) -> (Vec<u64>, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    let mut writer = Writer::open(&folder, start).unwrap();
    let mut recording = Recording::new(&mut writer, ["learner", "teacher"]);
    recording.learning = true;
    let (pairings, mut points, mut lost) =
        ((0..threads).map(|_| pairing(&folder)).collect(), Vec::new(), Vec::new());
    let plan = Match::new(start.clone(), games);
    plan.play_into(pairings, &mut recording, |played, tally| {
        points.push(2 * tally.wins() + tally.draws() - points.iter().sum::<u64>());
        lost.extend(
            (played.outcome == Outcome::Win(!played.a_color)).then(|| format!("{:?}", played.record.moves())),
        );
    })
    .unwrap();
    (points, lost)
}

fn assert_learns((points, lost): &(Vec<u64>, Vec<String>)) {
    assert_eq!(lost.iter().collect::<HashSet<_>>().len(), lost.len(), "no game is lost twice");
    let [first, last] =
        [&points[..100], &points[points.len() - 100..]].map(|games| games.iter().sum::<u64>());
    assert!(last > first, "{first} half points, then {last}");
}

#[test]
fn an_othello_learner_gains_on_a_fixed_stronger_player_on_any_number_of_threads() {
    let pairing = |folder: &TempDir| {
        let [learner, teacher] = [spec("greedy", folder), "engine,depth=3,hash=1".parse().unwrap()];
        [learner, teacher].map(|spec| Box::new(Fixed(spec.othello().unwrap())) as _)
    };
    let alone = learn(&START, 500, 1, pairing);
    assert_learns(&alone);
    assert!(learn(&START, 60, 3, pairing).0 == alone.0[..60]);
}

#[test]
fn a_gomoku_learner_gains_on_a_fixed_stronger_player() {
    let pairing = |folder: &TempDir| {
        [spec("random", folder), "engine,depth=4,hash=1".parse().unwrap()].map(|spec| spec.gomoku().unwrap())
    };
    assert_learns(&learn(&empty(15), 500, 2, pairing));
}

#[test]
fn learning_self_play_gives_the_same_library_on_any_number_of_threads() {
    let log = |threads| {
        let folder = tempfile::tempdir().unwrap();
        let mut writer = Writer::open(&folder, &START).unwrap();
        let (mut recording, mut plan) = (Recording::new(&mut writer, ["swh"; 2]), SelfPlay::new(START, 200));
        (recording.learning, plan.random_moves) = (true, 3);
        let players = (0..threads).map(|_| spec("swh", &folder).othello().unwrap()).collect();
        plan.play_into(players, &mut recording, |_| {}).unwrap();
        std::fs::read(folder.path().join("games.log")).unwrap()
    };
    assert!(log(1) == log(4));
}

#[test]
fn gomoku_self_play_opens_all_over_the_board() {
    let (folder, mut firsts) = (tempfile::tempdir().unwrap(), HashSet::new());
    let (mut writer, player) =
        (Writer::open(&folder, &empty(9)).unwrap(), Box::new(dawnstone::game::RandomPlayer));
    let mut recording = Recording::new(&mut writer, ["random"; 2]);
    SelfPlay::new(empty(9), 3000)
        .play_into(vec![player], &mut recording, |played| _ = firsts.insert(played.record.moves()[0]))
        .unwrap();
    assert_eq!((firsts.len(), recording.added), (81, 3000));
}

/// A library in which f5 d6 and f5 f6 have had these wins, draws and losses for white.
fn library_with_results(results: [[usize; 3]; 2]) -> (TempDir, Library<othello::Position>) {
    let mut games = Vec::new();
    for (moves, counts) in ["f5d6", "f5f6"].into_iter().zip(results) {
        let outcomes = [Outcome::Win(Color::White), Outcome::Draw, Outcome::Win(Color::Black)];
        for outcome in outcomes.into_iter().zip(counts).flat_map(|(outcome, count)| vec![outcome; count]) {
            let mut game = Transcript::new(moves.parse().unwrap());
            (game.black, game.outcome) = (Some(games.len().to_string()), Some(outcome));
            games.push(game);
        }
    }
    library_of(&games)
}

#[test]
fn there_is_no_choice_where_a_move_that_has_not_won_has_clearly_scored_better() {
    let record: Record<othello::Position> = "f5".parse().unwrap();
    for (results, is_chosen) in [
        ([[1, 0, 99], [0, 100, 0]], false),
        ([[1, 0, 9], [0, 10, 0]], false),
        ([[1, 0, 1], [0, 100, 0]], true),
        ([[4, 0, 6], [0, 3, 0]], true),
        ([[1, 0, 99], [0, 0, 100]], true),
    ] {
        let (folder, library) = library_with_results(results);
        let found = library.lookup(record.position()).unwrap();
        assert_eq!(found.choice(), is_chosen.then(|| "d6".parse().unwrap()), "{results:?}");
        assert_eq!(found.ranked()[0].mv.to_string(), if is_chosen { "d6" } else { "f6" });
        let played = choices(spec("random", &folder).othello().unwrap(), &record, 30);
        assert_eq!(played, if is_chosen { &["d6"][..] } else { &["d6", "f4", "f6"] });
    }
}
