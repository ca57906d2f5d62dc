use dawnstone::formats::{Transcript, ggf};
use dawnstone::game::{Game, Player, PlayerError, Turn};
use dawnstone::othello::Position;
use dawnstone::protocol::Habits;

use crate::othello::{MUST_PASS, WIPE_OUT};
use crate::program::run_with_input;

/// The answers to `commands`, once `moves` have been played by alternate colours.
fn gtp(moves: &str, commands: &str) -> Vec<String> {
    let plays =
        (0..moves.len() / 2).map(|i| format!("play {} {}\n", ["b", "w"][i % 2], &moves[2 * i..2 * i + 2]));
    let run = run_with_input("othello gtp --player engine,depth=2", plays.collect::<String>() + commands);
    run.stdout.split_terminator("\n\n").skip(moves.len() / 2).map(|answer| answer.trim_end().into()).collect()
}

#[test]
fn gtp_echoes_ids_and_skips_comments() {
    let answers = gtp(
        "",
        "# hello\n\n7 protocol_version # two\r\nKNOWN_COMMAND\tundo\n8 dance\nboardsize 19\nplay b\nquit\nname\n",
    );
    assert_eq!(
        answers,
        ["=7 2", "= true", "?8 unknown command", "? unacceptable size", "? syntax error", "="]
    );
}

#[test]
fn gtp_refuses_the_wrong_side_and_changes_nothing() {
    let answers = gtp("f5", "showboard\nplay b d6\ngenmove b\nplay w pass\nplay w a1\nshowboard\n");
    assert_eq!(answers[1..5], ["? illegal move", "? it is white's turn", "? illegal move", "? illegal move"]);
    assert_eq!(answers[0], answers[5]);
}

#[test]
fn gtp_starts_each_game_afresh() {
    let answers = gtp("f5", "clear_board\nundo\nplay w d6\nplay black F5\nboardsize 8\nplay b f5\n");
    assert_eq!(answers, ["=", "? cannot undo", "? illegal move", "=", "=", "="]);
}

#[test]
fn gtp_takes_a_forced_pass_spoken_or_not() {
    assert_eq!(gtp(MUST_PASS, "play b pass\nplay w e3\n"), ["=", "="]);
    assert_eq!(
        gtp(MUST_PASS, "play w a8\ngenmove b\nundo\nplay w e3\nundo\ngenmove b\n"),
        ["? illegal move", "= pass", "=", "=", "=", "= pass"]
    );
    assert!(["= e3", "= f6"].contains(&gtp(MUST_PASS, "genmove w\n")[0].as_str()));
}

#[test]
fn gtp_scores_only_a_finished_game() {
    assert_eq!(gtp(WIPE_OUT, "genmove w\nplay b pass\nfinal_score\n"), ["= pass", "=", "= B+64"]);
    assert_eq!(gtp("f5", "final_score\n"), ["? cannot score"]);
}

#[test]
fn gtp_lets_the_clock_end_a_search_that_nothing_else_would() {
    for clock in ["time_settings 1 0 0", "time_settings 0 1 10", "time_settings 9999 0 0\ntime_left b 0 0"] {
        let run = run_with_input("othello gtp --player engine,depth=50", format!("{clock}\ngenmove b\n"));
        let answer = run.stdout.split_whitespace().last().unwrap();
        assert!(Position::START.moves().contains(&answer.parse().unwrap()));
    }
}

#[test]
fn gogui_is_told_the_rules() {
    let asked = ["game_id", "board_size", "side_to_move", "legal_moves", "board"];
    let answers = gtp("f5", &asked.map(|name| format!("gogui-rules_{name}\n")).concat());
    assert_eq!(answers[..4], ["= Othello", "= 8", "= white", "= F4 D6 F6"]);
    let rows: Vec<_> = answers[4][2..].lines().collect();
    assert_eq!((rows.len(), rows[3], rows[4]), (8, ". . . X X X . .", ". . . O X . . ."));
    assert_eq!(gtp("", "list_commands\n")[0].matches("gogui-rules_").count(), 6);

    assert_eq!(gtp(MUST_PASS, "gogui-rules_legal_moves\n"), ["= pass"]);
    assert_eq!(
        gtp(WIPE_OUT, "gogui-rules_legal_moves\ngogui-rules_final_result\n"),
        ["=", "= Black wins by 64. The discs are 13 black and 0 white."]
    );
}

fn nboard(moves: &str, commands: &str) -> Vec<String> {
    let game = ggf::write(&Transcript::new(moves.parse().unwrap()));
    let run = run_with_input("othello nboard", format!("nboard 2\nset depth 3\nset game {game}\n{commands}"));
    run.stdout.lines().skip(1).filter(|line| !line.starts_with("nodestats")).map(Into::into).collect()
}

#[test]
fn nboard_answers_go_without_playing_the_move() {
    let answers = nboard(MUST_PASS, "go\nwhat is this\ngo\nmove PA//0.1\nmove A8\ngo\nlearn\n");
    assert!(answers[..2].iter().all(|answer| answer.starts_with("=== PA/")));
    assert_eq!(answers[2], "status error: a8 is illegal: it flips no disc");
    assert!(["=== E3", "=== F6"].contains(&&answers[3][..6]) && answers[4] == "learned");
}

#[test]
fn nboard_hints_give_each_depth_and_mark_exact_scores() {
    let depths: Vec<_> = nboard("f5", "hint 2\n")
        .iter()
        .filter_map(|line| line.split(' ').nth(4).map(str::to_owned))
        .collect();
    assert_eq!(depths, ["1", "1", "2", "2", "3", "3"]);
    assert_eq!(nboard(&WIPE_OUT[..16], "hint 1\n")[0], "search C5 64.00 0 100%");
}

#[test]
fn nboard_stops_thinking_at_a_ping() {
    let answers = nboard("f5", "set depth 40\nhint 1\nping 4\nset depth 2\ngo\n");
    assert_eq!(answers[answers.len() - 2], "pong 4");
}

#[test]
fn nboard_analyses_a_game_from_its_end() {
    let answers = nboard(WIPE_OUT, "analyze\n");
    assert_eq!(
        (answers.len(), answers[0].as_str(), answers[1].as_str()),
        (10, "analysis 9 64.00", "analysis 8 64.00")
    );
}

#[test]
fn an_engine_ponders_only_in_the_opponents_turn_and_stops_at_the_next_command() {
    struct Ponderer(Vec<usize>);
    impl Player<Position> for Ponderer {
        fn choose(&mut self, turn: &Turn<Position>) -> Result<dawnstone::othello::Move, PlayerError> {
            Ok(turn.moves()[0])
        }

        fn ponder(&mut self, turn: &Turn<Position>) {
            self.0.push(turn.record.moves().len());
            while !turn.stop.is_raised() {
                std::thread::yield_now();
            }
        }
    }
    for (ponders, expected) in [(true, vec![1, 1, 3]), (false, vec![])] {
        let (mut player, commands) =
            (Ponderer(Vec::new()), "name\ngenmove b\nshowboard\nplay w c3\ngenmove b\nclear_board\n");
        let habits = Habits::default().with_pondering(ponders);
        dawnstone::protocol::gtp::serve(&mut player, 0, habits, commands.as_bytes(), std::io::sink())
            .unwrap();
        assert_eq!(player.0, expected);
    }
    let nboard = run_with_input(
        "othello nboard --ponder --threads 1",
        "set depth 4\ngo\nmove f5\nset depth 60\nset depth 4\nmove d6\ngo\n",
    );
    assert_eq!(nboard.stdout.matches("=== ").count(), 2);
}
