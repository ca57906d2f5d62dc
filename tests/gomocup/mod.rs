//! `pbrain-dawnstone`, driven as a manager drives it.

mod boards;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use dawnstone::game::Game;
use dawnstone::gomoku::{Point, Position, Rule};

/// Black's stones on a board of 15, for which 7,7 is a double three, and white's far away.
const DOUBLE_THREE: &str = "5,7,1\n0,0,2\n6,7,1\n0,14,2\n7,5,1\n14,0,2\n7,6,1\n14,14,2\nDONE";

struct Brain {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Brain {
    fn launch() -> Brain {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pbrain-dawnstone"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Brain { output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    fn started(size: u8) -> Brain {
        let mut brain = Brain::launch();
        assert_eq!(brain.ask(&format!("INFO max_node 3000\nSTART {size}")), "OK");
        brain
    }

    fn tell(&mut self, lines: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{lines}").unwrap();
    }

    /// The `MESSAGE` lines that come before the next answer, and that answer.
    fn listen(&mut self) -> (Vec<String>, String) {
        let mut messages = Vec::new();
        for line in (&mut self.output).lines().map(Result::unwrap) {
            if !line.starts_with("MESSAGE") {
                return (messages, line);
            }
            messages.push(line);
        }
        (messages, String::new())
    }

    fn ask(&mut self, lines: &str) -> String {
        self.tell(lines);
        self.listen().1
    }
}

impl Drop for Brain {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn point(answer: &str, size: u8) -> Point {
    let (x, y) = answer.split_once(',').expect(answer);
    Point::from_top_left(x.parse().expect(answer), y.parse().unwrap(), size).unwrap()
}

#[test]
fn two_brains_play_legal_games_under_every_rule() {
    let mut brains = [Brain::started(20), Brain::started(20)];
    for (code, rule, size) in
        [(0, Rule::Freestyle, 20), (1, Rule::Standard, 6), (4, Rule::Renju, 15), (2, Rule::Renju, 9)]
    {
        for brain in &mut brains {
            assert_eq!(brain.ask(&format!("START {size}\r\nINFO rule {code}\r")), "OK");
        }
        let (mut position, mut command) = (Position::new(rule, size).unwrap(), "BEGIN".to_string());
        while position.outcome().is_none() {
            let answer = brains[position.turn() as usize].ask(&command);
            assert!(position.moves().contains(&point(&answer, size)), "{position:?} {answer}");
            position.try_play(point(&answer, size)).unwrap();
            command = format!("TURN {answer}");
        }
        assert!(brains[position.turn() as usize].ask(&command).starts_with("ERROR"));
    }
}

#[test]
fn a_bad_command_is_refused_and_changes_nothing() {
    let mut brain = Brain::launch();
    assert_eq!(brain.ask("TURN 1,1"), "ERROR there is no board yet: send START first");
    assert_eq!(brain.ask("\u{feff}start 15\nINFO max_node 3000"), "OK");
    brain.tell("yxboard\n3,3,2\n2,3,1\n4,3,2\n9,9,1\n5,3,2\n12,1,1\ndone");
    for (command, answer) in [
        ("DANCE", "UNKNOWN"),
        ("TURN 3,3", "ERROR move 7: 3,3 is taken"),
        ("TURN 15,0", "ERROR move 7: 15,0 is off the board"),
        ("TURN -1,99999999999999999999", "ERROR expected x,y"),
        ("START 4", "ERROR the board's size cannot be 4"),
        ("START 279", "ERROR the board's size cannot be 279"),
        ("RECTSTART 20,15", "ERROR rectangular"),
        ("BEGIN", "ERROR"),
        ("TAKEBACK 0,0", "ERROR 0,0 is empty"),
        ("BOARD\n1,1,1\n1,1,2\nDONE", "ERROR move 2: 1,1 is taken"),
        ("BOARD\n1,1\n2,2,2\nDONE", "ERROR stone 1: expected x,y,owner"),
        ("BOARD\n1,1,3\nDONE", "ERROR move 1: the continuous game"),
        (&format!("BOARD\n{}DONE", "1,1,1\n".repeat(500)), "ERROR more than 484 stones"),
        ("SWAP2BOARD\n1,1\nDONE", "ERROR Swap2 takes"),
        ("YXNBEST 0", "ERROR"),
        (&"x".repeat(100_000), "ERROR a line is longer"),
        ("INFO rule 8\nTURN 6,3", "ERROR rule 8 is not supported: it is Caro"),
    ] {
        let given = brain.ask(command);
        assert!(given.starts_with(answer), "{given}");
    }
    brain.tell("INFO rule 0\nINFO folder C:\\x\nINFO timeout_turn soon\n\nturn 6, 3");
    let (messages, answer) = brain.listen();
    assert_eq!(answer, "7,3");
    assert!(messages[0].contains("INFO timeout_turn is ignored"), "{messages:?}");
}

#[test]
fn stones_can_be_imposed_taken_back_and_cleared() {
    let mut brain = Brain::started(15);
    assert!(brain.ask("ABOUT").starts_with(r#"name="Dawnstone", version=""#));
    assert_eq!(brain.ask("PLAY 7,7"), "7,7");
    assert!(brain.ask("TURN 7,7").starts_with("ERROR"));
    assert_eq!(brain.ask("TAKEBACK 7,7"), "OK");
    assert_eq!(brain.ask("BEGIN"), "7,7");
    assert_eq!(brain.ask("RESTART"), "OK");
    assert_eq!(brain.ask("BOARD\nDONE"), "7,7");
    assert_eq!(brain.ask("start 20 20"), "OK");
    assert_eq!(brain.ask("PLAY 19,19"), "19,19");
    assert_eq!(brain.ask("RECTSTART 9,9"), "OK");
    assert_eq!(brain.ask("YXHASHCLEAR\nBEGIN"), "4,4");
}

#[test]
fn the_rule_decides_what_is_won_and_what_is_forbidden() {
    let mut brain = Brain::started(15);
    assert_eq!(brain.ask(&format!("BOARD\n{DOUBLE_THREE}")), "7,7");
    assert_eq!(brain.ask(&format!("INFO rule 4\nYXBOARD\n{DOUBLE_THREE}\nYXSHOWFORBID")), "FORBID 0707.");
    assert_ne!(brain.ask(&format!("BOARD\n{DOUBLE_THREE}")), "7,7");

    let six_or_block = "BOARD\n0,0,1\n1,0,1\n2,0,1\n4,0,1\n5,0,1\n0,9,2\n1,9,2\n2,9,2\n3,9,2\nDONE";
    assert_eq!(brain.ask(&format!("INFO rule 0\n{six_or_block}")), "3,0");
    assert_eq!(brain.ask(&format!("INFO rule 1\n{six_or_block}")), "4,9");
}

#[test]
fn yixin_board_is_told_a_persons_forbidden_points_and_keeps_its_clock() {
    let mut brain = Brain::started(15);
    let stones = DOUBLE_THREE.replace(",1\n", ",x\n").replace(",2\n", ",1\n").replace(",x\n", ",2\n");
    let asked = format!("INFO rule 2\nYXBOARD\n{stones}\nyxquerydatabaseall\n7,7\ndone\nYXSHOWFORBID");
    assert_eq!(brain.ask(&asked), "FORBID 0707.");

    // With its clock wound back, it would think for hours.
    assert_eq!(brain.ask("INFO max_node 0\nINFO timeout_match 1000000000\nINFO time_left 0\nSTART 15"), "OK");
    assert_ne!(brain.ask("TURN 7,7"), "7,7");
}

#[test]
fn swap2_lays_three_stones_and_then_takes_the_better_colour() {
    let mut brain = Brain::started(15);
    let three: std::collections::HashSet<_> =
        brain.ask("SWAP2BOARD\nDONE").split(' ').map(|stone| point(stone, 15)).collect();
    assert_eq!(three.len(), 3);
    assert_eq!(brain.ask("SWAP2BOARD\n7,7\n0,0\n8,7\nDONE"), "SWAP");
    // As black it owns 7,7 and 8,7, so two more stones make a four.
    assert_eq!([brain.ask("PLAY 9,7"), brain.ask("PLAY 10,7")], ["9,7", "10,7"]);
    assert_eq!(brain.ask("TURN 6,7"), "11,7");
    for white_is_better in ["0,0\n7,7\n14,14", "0,0\n7,7\n14,14\n8,7\n0,14"] {
        let answer = brain.ask(&format!("SWAP2BOARD\n{white_is_better}\nDONE"));
        assert!(brain.ask(&format!("PLAY {answer}")).ends_with("is taken"), "{answer}");
    }
}

#[test]
fn a_search_ends_on_its_clock_or_on_request() {
    for (limit, then) in [
        ("timeout_turn 0", ""),
        ("timeout_turn 20", ""),
        ("time_left 200", ""),
        ("time_left -5", ""),
        ("max_depth 3", ""),
        ("thread_num 2", "yxstop"),
    ] {
        let mut brain = Brain::launch();
        assert_eq!(brain.ask(&format!("START 20\nINFO timeout_turn 100000000\nINFO {limit}")), "OK");
        assert_ne!(point(&brain.ask(&format!("TURN 9,9\n{then}")), 20), point("9,9", 20));
    }
}

#[test]
fn the_best_few_moves_are_listed_and_the_first_is_played() {
    let mut brain = Brain::started(15);
    brain.tell("yxboard\n7,7,2\ndone\nyxnbest 3");
    let (messages, answer) = brain.listen();
    assert_eq!(messages.len(), 3);
    assert!(messages[0].contains(&format!(" pv {}", point(&answer, 15))), "{messages:?} {answer}");
}

#[test]
fn end_stops_a_search_and_the_end_of_input_ends_the_program() {
    let mut brain = Brain::launch();
    assert_eq!(brain.ask("START 15\nINFO timeout_turn 100000000\nTURN 7,7\nEND"), "OK");
    assert!(brain.child.wait().unwrap().success());

    let mut brain = Brain::launch();
    assert_eq!(brain.ask("START 15\nINFO timeout_turn 100000000"), "OK");
    brain.tell("BEGIN\nBOARD\n1,1,1");
    drop(brain.child.stdin.take());
    assert_eq!(brain.listen().1, "7,7");
    assert!(brain.child.wait().unwrap().success());
}

#[test]
#[cfg(target_os = "linux")]
fn it_keeps_within_max_memory() {
    let mut brain = Brain::started(20);
    brain.ask(&format!(
        "INFO hash_size 1000000\nINFO max_memory {}\nINFO max_node 100000\nTURN 9,9",
        16 << 20
    ));
    let status = std::fs::read_to_string(format!("/proc/{}/status", brain.child.id())).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    assert!(peak.trim_end_matches("kB").trim().parse::<u32>().unwrap() <= 16 << 10, "{peak}");
}

#[test]
fn a_line_may_end_in_a_lone_carriage_return() {
    let mut output = Vec::new();
    dawnstone::protocol::gomocup::serve(&b"START 15\rPLAY 7,7\r\nPLAY 8,8\r"[..], &mut output).unwrap();
    assert_eq!(output, b"OK\n7,7\n8,8\n");
}
