//! Trees of moves: which lines they give, and what is said to be left out.

use super::*;

#[test]
fn a_tree_with_no_result_gives_every_line() {
    let read = as_gomoku("-", case("variations.sgf"), Rule::Freestyle, 15);
    assert_eq!(moves(read), ["h8h9i9g7j10", "h8h9i8g8", "h8h9h7i9"]);
    let sheet = "[Black \"A\"]\n1. f5! d6 (1... f6 2. e6\n(2. c4?! $2) f4) 2. c3 *";
    assert_eq!(moves(as_othello("a.pgn", sheet)), ["f5d6c3", "f5f6c4", "f5f6e6f4"]);
}

#[test]
fn a_game_with_a_result_gives_its_main_line_and_counts_the_rest() {
    assert_eq!(
        summary("-", case("comments.sgf")),
        ["h8i7j6, A, B, ?, ?, black wins", "1 variation, 2 comments"]
    );
    let sheet = "1. f5 {best} d6 (1... f6) (1... f4) 2. c3 0-1";
    assert_eq!(summary("-", sheet), ["f5d6c3, ?, ?, ?, ?, white wins", "2 variations, 1 comment"]);
}

#[test]
fn players_are_given_only_the_lines_that_they_played() {
    let study = "(;GM[2]PB[A]EV[E];B[f5](;W[d6])(;W[f6]))";
    assert_eq!(summary("-", study), ["f5d6, A, ?, E, ?, ?", "f5f6, ?, ?, E, ?, ?"]);
    let merged = "(;GM[2];B[f5](;PB[A]RE[B+2]W[d6](;B[c3])(;B[c4]))(;PB[C]RE[W+2]W[f6]))";
    assert_eq!(
        summary("-", merged),
        ["f5d6c3, A, ?, ?, ?, black wins", "f5f6, C, ?, ?, ?, white wins", "1 variation"]
    );
}

#[test]
fn a_bad_line_of_a_study_leaves_the_others() {
    let (games, faults) = as_othello("-", "(;GM[2];B[f5]\n(;W[d6])\n(;W[a1])\n(;W[f6]))");
    assert_eq!(moves((games, vec![])), ["f5d6", "f5f6"]);
    assert_eq!(faults, ["line 3: move 2: a1 is illegal: it flips no disc"]);
}

#[test]
fn a_study_can_give_its_main_line_alone() {
    let file = case("variations.sgf");
    let mut games = Source::new("-".as_ref(), &file[..]).unwrap().with_main_lines_only().gomoku(renju());
    assert_eq!((games.by_ref().count(), games.left_out().variations), (1, 2));
}

#[test]
fn a_study_is_not_limited_by_the_length_of_its_comments_or_the_number_of_its_lines() {
    let line = format!("(;W[d6]C[{}])", "x".repeat(200));
    let study = format!("(;GM[2];B[f5]{})", line.repeat(10_000));
    assert_eq!(moves(as_othello("a.sgf", study)).len(), 10_000);
    let nested = format!("1. f5 {}{} *", "(1. c4 ".repeat(50_000), ")".repeat(50_000));
    assert_eq!(moves(as_othello("a.pgn", nested)).len(), 50_001);
}
