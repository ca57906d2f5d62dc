use dawnstone::game::{Color, Game};
use dawnstone::gomoku::{Point, Position, PositionError, Rule, parse_record};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::gomoku::{point, position};

#[test]
fn a_position_reads_the_same_however_it_is_typed() {
    let expected = position("h8i9h10", Rule::Freestyle);
    for text in [
        "H8 I9 H10",
        "\u{feff}h8, i9;\r\nh10\r\n",
        "0,0, 1,-1, 0,-2",
        "black:h8,h10 white:i9 turn:white",
        "White: I9\nBlack : h10 h8",
        "turn:w b:h8h10 w:i9",
    ] {
        assert_eq!(position(text, Rule::Freestyle), expected, "{text:?}");
    }
    assert_eq!(position(" ", Rule::Freestyle), Position::new(Rule::Freestyle, 15).unwrap());
    assert_eq!(position("black:h8 turn:black", Rule::Freestyle).turn(), Color::Black);
}

#[test]
fn offsets_count_from_the_centre_as_gomocup_does() {
    let record = parse_record("0,0, -10,9", Rule::Freestyle, 20).unwrap();
    assert_eq!(record.moves(), [point("k10"), point("a1")]);
    assert_eq!(point("k10").to_top_left(20), (10, 10));
}

#[test]
fn a_mistake_is_named_with_its_number() {
    for (text, message) in [
        ("h8i9h8", "move 3: h8 is illegal: the point is taken"),
        ("h8p9", "move 2: p9 is illegal: the point is off the board"),
        ("h8 i9 z300", "move 3: z300 is illegal: the point is off the board"),
        ("h8h0", "move 2: h0 is illegal: the point is off the board"),
        ("0,0, 8,0", "move 2: 8,0 is illegal: as an offset from the centre, the point is off the board"),
        ("0,0, 1", "move 2: cannot read \"1\""),
        ("h8 pass", "move 2: cannot read \"pass\""),
        ("a1b1a2b2a3b3a4b4a5b5", "move 10: b5 is illegal: the game is over"),
        ("black:h8 white:h8", "stone 2: h8 is illegal: the point is taken"),
        ("black:h8 red:i9", "unexpected \"red\""),
        ("black:h8 turn:green", "unexpected \"green\""),
        ("black:a1a2a3a4a5 white:b1b2b3b4b5", "both sides have five in a row"),
        (&"h8".repeat(1 << 20), "the text is longer than"),
    ] {
        let error = Position::parse(text, Rule::Freestyle, 15).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
    assert_eq!(Position::new(Rule::Renju, 4), Err(PositionError::Size(4)));
    assert_eq!(Position::new(Rule::Renju, 23), Err(PositionError::Size(23)));
}

#[test]
fn any_text_is_refused_or_reads_back() {
    const WORDS: [&str; 7] = [" ", ",", ":", "black:", "white:", "turn:b", "winner:w"];
    const COLUMNS: [&str; 9] = ["a", "h", "H", "o", "v", "Z", "é", "", "h-"];
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..2000 {
        let mut text = String::new();
        for _ in 0..rng.random_range(0..=8) {
            match rng.random_range(0..10) {
                0 => text.push(rng.random()),
                1..5 => text += WORDS.choose(&mut rng).unwrap(),
                _ => text += &format!("{}{}", COLUMNS.choose(&mut rng).unwrap(), rng.random_range(0..28)),
            }
        }
        let size = rng.random_range(0..25);
        if let Ok(position) = Position::parse(&text, Rule::Renju, size) {
            assert_eq!(Position::parse(&position.to_string(), Rule::Renju, size), Ok(position), "{text:?}");
        }
        if let Ok(point) = text.parse::<Point>() {
            assert_eq!(point.to_string().parse(), Ok(point), "{text:?}");
        }
    }
}
