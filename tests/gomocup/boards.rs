//! The habits of particular managers: PyGomo, Piskvork and the two Yixin-Boards.

use std::collections::HashSet;

use dawnstone::game::{Game, Symmetry};
use dawnstone::gomoku::{Position, Rule};

use super::{Brain, DOUBLE_THREE, point};

const PYGOMO_UNDO: &str = include_str!("../fixtures/cases/pygomo-undo.txt");
const YIXIN_LEVEL: &str = include_str!("../fixtures/cases/yixin-level.txt");
const FORK_DATABASE: &str = include_str!("../fixtures/cases/yixin-fork-database.txt");

/// Black has 7,7 to 10,7 with one end open, and white is to move.
const FOUR: [&str; 7] = ["7,7", "0,0", "8,7", "6,7", "9,7", "0,14", "10,7"];

/// All that the brain says to these commands, after it has answered `START`.
fn said(brain: &mut Brain, commands: &str) -> Vec<String> {
    brain.tell(&format!("{commands}\nabout"));
    let mut lines = Vec::new();
    loop {
        let (messages, answer) = brain.listen();
        lines.extend(messages);
        assert!(!answer.is_empty(), "the brain has ended: {lines:?}");
        if answer.starts_with("name=") {
            return lines;
        }
        lines.push(answer);
    }
}

fn yixin_board() -> Brain {
    let mut brain = Brain::launch();
    assert_eq!(brain.ask("yxshowinfo\nSTART 15\nINFO max_node 20000"), "OK");
    brain
}

/// A block of `moves`, whose owners alternate from `first`.
fn owned(moves: &[&str], first: usize) -> String {
    let lines = moves.iter().zip(first..).map(|(place, turn)| format!("{place},{}\n", 2 - turn % 2));
    lines.collect::<String>() + "done"
}

/// The word after `key` in the last message of a search.
fn reported<'a>(lines: &'a [String], key: &str) -> &'a str {
    let message = lines.iter().rfind(|line| line.starts_with("MESSAGE depth")).unwrap();
    message.split(' ').skip_while(|&word| word != key).nth(1).unwrap()
}

#[test]
fn after_an_undo_in_pygomo_a_four_is_blocked() {
    assert_eq!(said(&mut Brain::launch(), PYGOMO_UNDO).last().unwrap(), "11,7");
}

#[test]
fn a_game_in_order_says_whose_turn_it_is_whoever_is_called_its_owner() {
    let mut brain = Brain::started(15);
    for first in [1, 2] {
        for commands in [
            format!("board\n{}", owned(&FOUR, first)),
            format!("yxboard\n{}\nyxnbest 1", owned(&FOUR, first)),
            format!("yxboard\n{}\nturn 10,7", owned(&FOUR[..6], first)),
        ] {
            let lines = said(&mut brain, &commands);
            assert_eq!(lines.last().unwrap(), "11,7");
            assert!(!lines[0].contains("mate 1 "), "the four is not the brain's: {lines:?}");
        }
        let lines = said(&mut brain, &format!("yxboard\n{}\nturn 14,0", owned(&FOUR, first)));
        assert_eq!(reported(&lines, "mate"), "1");
    }
}

#[test]
fn equal_counts_belong_to_their_owners_in_any_order() {
    let stones = owned(&["0,0", "7,7", "1,0", "8,7", "2,0", "9,7", "3,0", "10,7"], 2);
    assert!(["6,7", "11,7"].contains(&Brain::started(15).ask(&format!("BOARD\n{stones}")).as_str()));
}

#[test]
fn piskvorks_continuous_game_is_not_taken_for_renju() {
    let mut brain = Brain::started(15);
    let answer = brain.ask("INFO game_type 0\nINFO rule 2\nBEGIN");
    assert_eq!(answer, "ERROR rule 2 is not supported: it is a continuous game");
    assert_eq!(brain.ask(&format!("INFO rule 4\nYXBOARD\n{DOUBLE_THREE}\nYXSHOWFORBID")), "FORBID 0707.");
}

#[test]
fn only_accreators_yixin_board_counts_nodes_in_thousands() {
    let nodes =
        |commands: &str| -> u64 { reported(&said(&mut Brain::launch(), commands), "nodes").parse().unwrap() };
    let level = YIXIN_LEVEL.replace("max_node 30000", "max_node 100").replace("524288", "1024");
    assert!((100_000..110_000).contains(&nodes(&level)));
    assert!(nodes(&level.replace("start 15 15", "start 15")) < 10_000);
}

#[test]
fn every_yixin_board_is_offered_threads_once() {
    for opening in
        ["yxshowinfo\nSTART 15", "yxshowinfo\nSTART 15 15\nstart 15 15", "START 15 15\nstart 15 15"]
    {
        let lines = said(&mut Brain::launch(), opening);
        assert_eq!(lines.iter().filter(|line| line.starts_with("MESSAGE INFO MAX_THREAD_NUM ")).count(), 1);
    }
}

#[test]
fn messages_name_points_as_the_board_shows_them() {
    let block = format!("board\n{}", owned(&FOUR, 2));
    for (opening, label) in [("start 15", "l8"), ("yxshowinfo\nstart 15", "h4"), ("start 15 15", "h4")] {
        let lines = said(&mut Brain::launch(), &format!("{opening}\n{block}"));
        assert_eq!((reported(&lines, "pv"), lines.last().unwrap().as_str()), (label, "11,7"));
    }
}

#[test]
fn each_yixin_board_gets_only_the_details_that_it_can_draw() {
    let win = format!("yxboard\n{}\nturn 14,0", owned(&FOUR, 1));
    let original = said(&mut yixin_board(), &format!("info show_detail 1\n{win}"));
    assert!(original.contains(&"MESSAGE REALTIME BEST 11,7".into()));
    assert!(!original.iter().any(|line| line.starts_with("INFO")));
    let fork = said(&mut yixin_board(), &format!("info show_detail 3\n{win}")).join("\n");
    assert!(
        fork.ends_with("INFO EVAL +M1\nINFO WINRATE 1.000\nINFO BESTLINE 11,7\nINFO PV DONE\n11,7"),
        "{fork}"
    );
}

#[test]
fn a_database_query_is_read_to_its_end_and_not_answered() {
    assert_eq!(said(&mut Brain::launch(), FORK_DATABASE)[1..], ["OK"]);
    let queries = "yxquerydatabasetext\n7,7\ndone\nyxquerydatabaseall\ndone\nyxblockpathreset\nyxresign";
    assert_eq!(said(&mut yixin_board(), queries), [""; 0]);
}

#[test]
fn what_yixin_board_asks_in_vain_gets_one_message() {
    let mut brain = yixin_board();
    for command in [
        "yxsetdatabase\nC:\\My Games\\end.db",
        "yxhashdump\nend",
        "yxdbmerge other.db",
        "yxsavedatabase",
        "yxdeletedatabaseall wlinstep 5\n7,7\ndone",
        "yxeditlabeldatabase 7,8 A\n7,7\ndone",
        "yxedittvddatabase 1 87 0 0\n7,7\ndone",
        "yxedittextdatabase \"well \\\"\ndone\nend\n\\\\\"7,7\n6,8\ndone",
        "yxedittextdatabase \"\"done",
        "yxblockpath\n7,7\n0,0\ndone\nyxblockpath\n7,7\n0,1\ndone",
        "yxforbid add 7 7 0",
        "yxshowhashusage",
        "yxdraw",
    ] {
        let lines = said(&mut brain, command);
        assert!(lines.len() == 1 && lines[0].starts_with("MESSAGE Dawnstone"), "{command}: {lines:?}");
    }
}

#[test]
fn yixin_board_is_not_left_waiting_for_a_move_that_there_is_not() {
    let over = owned(&[&FOUR[..], &["14,0", "11,7"]].concat(), 2);
    let lines = said(&mut yixin_board(), &format!("yxboard\n{over}\nyxnbest 2"));
    assert_eq!(lines, ["ERROR the game is over", "-1,-1"]);
}

#[test]
fn a_blocked_point_is_not_played_until_it_is_freed() {
    let (mut brain, board) = (yixin_board(), format!("start 15\nboard\n{}", owned(&FOUR, 2)));
    for free in ["yxblockundo\n11,7\ndone", "yxblockreset"] {
        assert_ne!(said(&mut brain, &format!("yxblock\n11,7\ndone\n{board}")).pop().unwrap(), "11,7");
        assert_eq!(said(&mut brain, &format!("{free}\n{board}")).pop().unwrap(), "11,7");
    }
}

#[test]
fn balancing_passes_over_a_win_and_the_search_for_defences_lists_every_move() {
    let mut brain = yixin_board();
    let open_three =
        format!("info max_node 200000\nyxboard\n{}", owned(&["7,7", "0,0", "8,7", "0,14", "9,7", "14,0"], 1));
    let wins = ["6,7", "10,7"].map(String::from);
    assert!(wins.contains(&said(&mut brain, &format!("{open_three}\nyxbalanceone 30000"))[0]));
    assert!(!wins.contains(&said(&mut brain, &format!("{open_three}\nyxbalanceone 0"))[0]));
    let pair = said(&mut brain, &format!("{open_three}\nyxbalancetwo 0")).remove(0);
    assert_eq!(pair.split(' ').map(|stone| point(stone, 15)).collect::<HashSet<_>>().len(), 2);

    let mut brain = Brain::started(15);
    assert_eq!(said(&mut brain, "yxboard\n7,7,2\ndone\nyxsearchdefend").len(), 224 + 1);
}

/// The points of the messages that begin with `start`, as they are sent back.
fn laid(lines: &[String], start: &str) -> Vec<String> {
    let place = |line: &String| {
        let words: Vec<_> = line.strip_prefix(start)?.split(' ').collect();
        Some(format!("{},{}", words.get(1)?, words.get(2)?))
    };
    lines.iter().filter_map(place).collect()
}

#[test]
fn yixin_boards_swap2_lays_three_stones_and_takes_the_better_colour() {
    let mut brain = yixin_board();
    let three = laid(&said(&mut brain, "yxswap2step1"), "MESSAGE SWAP2 MOVE");
    assert_eq!(three.iter().collect::<HashSet<_>>().len(), 3);
    assert!(brain.ask(&format!("play {}", three[2])).ends_with("is taken"));
    for (moves, step, answer) in [
        (&["7,7", "0,0", "8,7"][..], 2, "SWAP1 YES"),
        (&["0,0", "7,7", "14,14"], 2, "SWAP1 NO"),
        (&["7,7", "0,0", "8,7", "0,14", "8,8"], 3, "SWAP2 YES"),
        (&["0,0", "7,7", "14,14", "8,7", "0,14"], 3, "SWAP2 NO"),
    ] {
        let lines = said(&mut brain, &format!("yxboard\n{}\nyxswap2step{step}", owned(moves, 2)));
        assert_eq!(lines, [format!("MESSAGE SWAP2 {answer}")]);
    }
}

#[test]
fn soosorv_goes_from_a_standard_opening_to_offers_that_differ() {
    let mut brain = yixin_board();
    let mut step = |name: &str, moves: &[String]| {
        said(&mut brain, &format!("info rule 2\nyxsoosorvstep{name}\n{}", moves.join("\n")))
    };
    let block =
        |moves: &[&str]| [moves, &["done"]].concat().into_iter().map(String::from).collect::<Vec<_>>();

    let mut three = laid(&step("1", &[]), "MESSAGE SOOSORV MOVE");
    for (reach, place) in three.iter().enumerate() {
        assert!(place.split(',').all(|at| at.parse::<usize>().unwrap().abs_diff(7) <= reach), "{three:?}");
    }
    three.push("done".into());
    let fourth = step("3", &three).remove(0);
    assert!(fourth.starts_with("MESSAGE SOOSORV MOVE4 ") && fourth.ends_with(|c| ('1'..='8').contains(&c)));
    assert_eq!(step("2", &block(&["7,7", "6,7", "7,8"])), ["MESSAGE SOOSORV SWAP1 YES"]);
    assert_eq!(step("4 1", &block(&["7,7", "6,7", "7,8", "0,0"])), ["MESSAGE SOOSORV SWAP2 NO"]);

    // These four are their own mirror image.
    let four = ["7,7", "7,6", "7,8", "7,9"];
    let offers = laid(&step("5 8", &block(&four)), "MESSAGE SOOSORV MOVE5");
    let mut position = Position::new(Rule::Renju, 15).unwrap();
    four.iter().for_each(|place| position.try_play(point(place, 15)).unwrap());
    let image = |place: &String| {
        let offer = point(place, 15);
        assert!(position.moves().contains(&offer));
        let images = Symmetry::ALL.map(|symmetry| symmetry.apply((offer.column(), offer.row()), 15));
        images.into_iter().filter(|image| image.1 == offer.row()).min()
    };
    assert_eq!(offers.iter().map(image).collect::<HashSet<_>>().len(), 8, "{offers:?}");
    let kept = step("6", &block(&[&four[..], &["8,8", "0,0", "8,7"]].concat()));
    assert_eq!(kept, ["MESSAGE SOOSORV MOVE5C 0 0"]);
}

#[test]
fn the_flag_that_yixin_board_passes_on_windows_is_taken() {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_pbrain-dawnstone"));
    assert!(command.arg("--force-utf8").output().unwrap().status.success());
}
