//! Files as other programs write them.

use super::*;

#[test]
fn each_programs_file_is_read_whole_with_no_flag() {
    let set_up = "--------------------------OOO------XO--------X------------------ X d3, ?, ?, ?, ?, ?";
    for (name, game) in [
        ("club.rif", "h8h9i9g7i7j8, Ann Example, Bob Sample, Club, 2023-05-01, black wins"),
        ("rif-zero-date.xml", "h8h9, ?, ?, T, 2005, black wins"),
        ("edax-unfinished.ggf", "f5d6c3, ?, ?, ?, ?, ?"),
        ("edax-two-dates.pgn", "f5d6c3, ?, ?, ?, 2026, ?"),
        ("set-up.pgn", set_up),
        ("piskvork.psq", "h8h7i8i7j8j7k8k7l8, pbrain-a.exe, pbrain-b.exe, ?, ?, black wins"),
        ("playok-swap.txt", "h8c3i8c5j8c7k8g8l8, ann, bob, ?, 2024.02.03, black wins"),
        ("othello-quest.json", "f5d6c3d3, Ann, Bob, ?, ?, white wins"),
        (
            "shared-with-labels.txt",
            "e6f4e3f6g5d6e7f5c5, Ann Example, Bob Sample, Club night, 2024, black wins",
        ),
    ] {
        let text = format!("\u{feff}{}", String::from_utf8(case(name)).unwrap());
        let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for read in [summary(name, case(name)), summary("-", text), summary("-", wide)] {
            assert_eq!(read, [game], "{name}");
        }
    }
}

#[test]
fn a_file_states_only_what_it_says() {
    let grid =
        grid::write(&Transcript::new(gomoku::parse_record("e5", Rule::Renju, 9).unwrap()), true).unwrap();
    for (file, kind) in [
        (&b"f5d6"[..], "any game"),
        (b"(;GM[2];B[f5])", "Othello"),
        (b"(;B[hh])", "Gomoku on 15x15"),
        (b"(;GM[4]SZ[19]RU[1];B[hh])", "standard Gomoku on 19x19"),
        (b"Piskvorky 20x20, 11:11, 0\n1,1,0\na\nb\n-1\n0,Renju2", "renju Gomoku on 20x20"),
        (b"Rule: Renju\nMoves: h8 i9", "renju Gomoku"),
        (grid.as_bytes(), "Gomoku on 9x9"),
        (&renlib(b"\x78\x40"), "Gomoku on 15x15"),
    ] {
        assert_eq!(stated("-", file).to_string(), kind, "{}", file.escape_ascii());
    }
}

#[test]
fn the_federations_gomoku_games_are_not_judged_as_renju() {
    let (games, faults) = as_gomoku("a.rif", case("gomoku-in-rif.rif"), Rule::Standard, 15);
    assert!(games.len() == 2 && faults.is_empty());
    assert!(games.iter().all(|game| game.outcome == Some(Outcome::Win(Color::Black))));
    assert_eq!(as_gomoku("-", rif::write(&games).unwrap(), Rule::Standard, 15), (games, vec![]));

    let (games, faults) = as_gomoku("a.rif", case("gomoku-in-rif.rif"), Rule::Renju, 15);
    assert_eq!((games.len(), faults[1].as_str()), (0, "game 2: the rule is standard: expected renju"));
}

#[test]
fn a_database_states_its_first_games_rule_however_many_players_come_before() {
    let players = "<player id=\"1\" name=\"A\"/>".repeat(5000);
    let file = format!(
        "<database><rules><rule id=\"1\" category=\"1\"/><rule id=\"7\" category=\"2\"/></rules>{players}\
         <tournament id=\"1\" rule=\"7\" year=\"2005\" month=\"8\"/>\
         <game tournament=\"1\"><move>h8</move></game><game rule=\"1\"><move>h9</move></game></database>"
    );
    assert_eq!(summary("a.rif", file), ["h8, ?, ?, ?, 2005-08, ?", "1 game of renju Gomoku on 15x15"]);
}

#[test]
fn xml_is_decoded_as_it_declares() {
    let file = b"<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?><database><player id=\"1\" name=\"Zo\xeb\"/>\
                 <game black=\"1\"><move>h8</move></game></database>";
    assert_eq!(summary("-", file), ["h8, Zoë, ?, ?, ?, ?"]);
}

#[test]
fn piskvorks_header_says_who_began_and_its_code_who_ran_out_of_time() {
    assert_eq!(summary("-", "Piskvorky 15x15, 11:11, 1\n8,8,0\na\nb\n15"), ["h8, b, a, ?, ?, black wins"]);
    assert_eq!(summary("-", "Piskvorky 15x15, 0:11, 0\n8,8,0\n0"), ["h8, ?, ?, ?, ?, ?"]);
}

#[test]
fn playoks_names_and_result_follow_the_seats_through_a_swap() {
    let tags = "[Black \"ann\"]\n[White \"bob\"]\n[GameType \"61,15\"]\n";
    for (moves, game) in [
        ("1. h8 c3 2. i8 black 3. c5 j8 1-0", "h8c3i8c5j8, bob, ann, ?, ?, white wins"),
        ("1. h8 c3 2. i8 black 0-1", "h8c3i8, bob, ann, ?, ?, black wins"),
        ("1. h8 c3 2. i8 white 0-1", "h8c3i8, ann, bob, ?, ?, white wins"),
    ] {
        assert_eq!(summary("-", format!("{tags}{moves}")), [game]);
    }
}

#[test]
fn othello_quests_games_may_be_a_list_or_one_a_line() {
    let game =
        r#"{"created": "2024-05-01T12:00:00Z", "position": {"moves": [{"m": "f5"}, {"s": "LOSE:TIMEUP"}]}}"#;
    for file in [format!("[{game},\n{game}]"), format!("{game}\n{game}\n")] {
        assert_eq!(summary("-", file), ["f5, ?, ?, ?, 2024-05-01, black wins"; 2]);
    }
}

#[test]
fn a_game_is_found_among_labels_and_prose() {
    let mail = "Generiert von Reversatile (https://example.org/?id=x)\r\nDatum: Sun Jun 10 14:33:24 2018\r\n\r\n\
                Zugfolge: F5D6C3\r\n\r\nAnn  (B)  5:2  (W)  Bob\r\n";
    let game = "f5d6c3, Ann, Bob, ?, Sun Jun 10 14:33:24 2018, ?";
    assert_eq!(summary("-", mail.repeat(2)), [game, game, "2 comments"]);
    for message in [
        "Hi Bob,\nhere it is: f5 d6 c3 d3. What do you think of d3?\nAnn",
        "Hi Bob,\nhere it is\nf5d6c3d3\nCheers",
        "f5d6c3d3\n\nSent from my phone",
        "I played f5d6c3d3 yesterday",
        "f5d6\nc3d3",
    ] {
        assert_eq!(moves(as_othello("-", message)), ["f5d6c3d3"], "{message}");
    }
}

#[test]
fn labels_stay_with_their_game_whether_above_or_below_it() {
    for file in [
        "Black: A\nf5\nd6\nResult: 0-1\nEvent: E\nBlack: C\n1. f5 f6\n",
        "f5d6\nBlack: A\nBlack disks: 20\nf5f6\nTournament: E\nBlack: C\nWhite: \n",
        "f5d6\nBlack: A\nResult: white wins\n\nEvent: E\nBlack: C\nf5f6",
    ] {
        assert_eq!(summary("-", file), ["f5d6, A, ?, ?, ?, white wins", "f5f6, C, ?, E, ?, ?"], "{file}");
    }
}

#[test]
fn a_slip_among_prose_never_gives_a_shorter_game() {
    for slip in ["f5 d6 c3 d3 cc4 f4", "f5 d6 c3 d3 c 4", "f5d6c3d3 oops c4f4", "f5d6c3dd3c4"] {
        let (games, faults) = as_othello("-", format!("First game: f5f6\nSecond game: {slip}"));
        assert_eq!((games.len(), faults.len()), (1, 1), "{slip}");
    }
}

#[test]
fn what_cannot_be_kept_is_counted() {
    for (file, left_out) in [
        (&b"e6f4e3f6g5d6e7f5c5 0-1"[..], "1 result that the board contradicts"),
        (b"Piskvorky 15x15, 11:11, 0\n8,8,0\na\nb\n-1\n0,Standard", "2 names with no known colour"),
        (b"(;GM[Othello]PB[Zo\xeb]B[f5];)", "the unreadable characters of 1 text"),
    ] {
        assert_eq!(summary("-", file)[1], left_out);
    }
}

#[test]
fn a_rule_that_is_not_played_and_a_bad_board_are_refused_by_name() {
    assert!(as_gomoku("-", "(;GM[4]RU[8];B[hh])", Rule::Freestyle, 15).1[0].contains("the rule is caro"));
    assert!(summary("-", "[FEN \"8/8/9 b\"]\n1. d3 *")[0].contains("FEN: expected 8 rows"));
}
