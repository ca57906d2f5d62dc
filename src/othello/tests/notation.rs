use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{MUST_PASS, WIPE_OUT, random_game, random_position};
use crate::formats::{ggf, move_list, obf};
use crate::game::{Game, Record};
use crate::othello::{Move, Position};

fn fault(text: &str) -> String {
    text.parse::<Position>().unwrap_err().to_string()
}

#[test]
fn moves_read_the_same_however_they_are_typed() {
    let clean: Position = "f5d6c3d3".parse().unwrap();
    for text in
        ["F5 D6 C3 D3", "f5,d6;c3\td3\r\n", "\u{feff}f5-d6-c3-d3", "1. f5 d6 2. c3 d3", "1.F5 2.d6 3.C3 4.d3"]
    {
        assert_eq!(text.parse(), Ok(clean), "{text}");
    }
    assert_eq!("".parse(), Ok(Position::START));
}

#[test]
fn a_board_reads_the_same_however_it_is_typed() {
    let position = random_position(2, 30);
    let clean = position.to_string();
    let rows: Vec<_> = clean.as_bytes().chunks(8).map(|row| str::from_utf8(row).unwrap()).collect();
    let spaced: String = clean.chars().flat_map(|c| [c, ' ']).collect();
    for text in [
        clean.to_lowercase(),
        clean.replace('X', "*").replace('O', "0").replace('-', "."),
        clean.replace('X', "B").replace('O', "W"),
        clean.replace(' ', ""),
        format!("{} {};", &clean[..64], position.turn()),
        rows.join("\r\n"),
        spaced,
        position.diagram().to_string(),
        format!("{} {} to move", &clean[..64], position.turn()),
    ] {
        assert_eq!(text.parse(), Ok(position), "{text}");
    }
}

#[test]
fn a_forced_pass_may_be_written_or_left_out() {
    let implied: Record<Position> = format!("{MUST_PASS}e3").parse().unwrap();
    assert_eq!(implied.moves()[8], Move::Pass);
    assert_eq!(format!("{MUST_PASS} pass e3").parse().as_ref(), Ok(&implied));
    assert_eq!(format!("{MUST_PASS}PAe3").parse(), Ok(implied));
    assert_eq!(format!("{WIPE_OUT} pass").parse::<Position>(), WIPE_OUT.parse());
    for text in [MUST_PASS.to_owned(), format!("{MUST_PASS}pass"), WIPE_OUT.into()] {
        assert_eq!(text.parse::<Record<Position>>().unwrap().to_string(), text);
    }
}

#[test]
fn a_bad_move_is_named_with_its_number() {
    assert_eq!(fault("f5d6a1"), "move 3: a1 is illegal: it flips no disc");
    assert_eq!(fault("f5 f5"), "move 2: f5 is illegal: the square is taken");
    assert_eq!(fault(&format!("{WIPE_OUT}a1")), "move 10: a1 is illegal: the game is over");
    assert_eq!(fault("f5 d9"), "move 2: \"d9\" is not a move: expected a square from a1 to h8, or pass");
}

#[test]
fn a_bad_board_is_told_what_it_lacks() {
    let cells = &Position::START.to_string()[..64];
    assert!(fault(cells).ends_with("but found nothing"));
    assert!(fault(&format!("{cells} Z")).ends_with("but found \"Z\""));
    assert!(fault(&format!("{} X", &cells[1..])).starts_with("the board has 63 squares"));
    assert!(fault(&format!("{cells}O X")).starts_with("the board has 65 squares"));
    assert!(fault(&format!("{} X", cells.replacen('O', "?", 1))).starts_with("the board has '?'"));
}

#[test]
fn every_position_reads_back_as_it_was_written() {
    for position in (0..10).flat_map(random_game) {
        assert_eq!(position.to_string().parse(), Ok(position));
    }
}

#[test]
fn any_text_is_read_or_refused_with_a_message() {
    const WORDS: [&str; 18] = [
        "f5", "d6", "pass", "(;", ";)", "B[", "BO[8 ", "]", " ", ";", ":", "+", "\n", "%", "é", "1", "8", ".",
    ];
    let mut rng = crate::game::stream(1, 0);
    for _ in 0..2000 {
        let mut text = String::new();
        for _ in 0..rng.random_range(0..=12) {
            match rng.random_range(0..10) {
                0 => text
                    .extend((0..rng.random_range(0..=66)).filter_map(|_| ['-', 'X', 'O'].choose(&mut rng))),
                1 => text.push(rng.random()),
                _ => text += WORDS.choose(&mut rng).unwrap(),
            }
        }
        let mut faults: Vec<String> =
            text.parse::<Position>().err().iter().map(ToString::to_string).collect();
        let file = text.as_bytes();
        faults.extend(obf::read(file).filter_map(Result::err).map(|fault| fault.to_string()));
        faults.extend(ggf::read(file).filter_map(Result::err).map(|fault| fault.to_string()));
        faults.extend(
            move_list::read::<Position, _>(file, str::parse)
                .filter_map(Result::err)
                .map(|fault| fault.to_string()),
        );
        let is_clear = |fault: &String| ["expected", "illegal", "BO"].iter().any(|word| fault.contains(word));
        assert!(faults.iter().all(is_clear), "{text:?}: {faults:?}");
    }
}
