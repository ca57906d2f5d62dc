//! Games to and from files.

mod programs;
mod studies;
mod trees;

use std::fs::{self, File};
use std::io::Cursor;
use std::path::{Path, PathBuf};

use dawnstone::formats::*;
use dawnstone::game::{Color, Game, Outcome, Record};
use dawnstone::gomoku::{self, Rule};
use dawnstone::othello;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

type Read<G> = (Vec<Transcript<G>>, Vec<String>);

fn split<G: Game>(games: std::io::Result<Games<G>>) -> Read<G> {
    let (good, bad): (Vec<_>, Vec<_>) = games.unwrap().partition(Result::is_ok);
    (
        good.into_iter().flatten().map(|(_, game)| game).collect(),
        bad.into_iter().filter_map(Result::err).map(|fault| fault.to_string()).collect(),
    )
}

fn as_othello(name: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) -> Read<othello::Position> {
    split(read_othello(name.as_ref(), Cursor::new(bytes.into())))
}

fn as_gomoku(
    name: impl AsRef<Path>,
    bytes: impl Into<Vec<u8>>,
    rule: Rule,
    size: u8,
) -> Read<gomoku::Position> {
    split(read_gomoku(name.as_ref(), Cursor::new(bytes.into()), gomoku::Position::new(rule, size).unwrap()))
}

fn moves<G: Game>((games, faults): Read<G>) -> Vec<String>
where
    Record<G>: std::fmt::Display,
{
    assert_eq!(faults, [""; 0]);
    games.iter().map(|game| game.record.to_string()).collect()
}

/// The moves, black, white, the event, the date and the outcome.
fn described<G: Game>(game: &Transcript<G>) -> String
where
    Record<G>: std::fmt::Display,
{
    let (moves, outcome) = (Some(game.record.to_string()), game.outcome.map(|outcome| outcome.to_string()));
    let fields = [&moves, &game.black, &game.white, &game.event, &game.date, &outcome];
    fields.map(|field| field.as_deref().unwrap_or("?")).join(", ")
}

fn case(name: &str) -> Vec<u8> {
    fs::read(Path::new("tests/fixtures/cases").join(name)).unwrap()
}

fn stated(name: &str, bytes: impl AsRef<[u8]>) -> Stated {
    Source::new(name.as_ref(), bytes.as_ref()).unwrap().stated()
}

/// Each game or fault of a file that is read as it states, or else as Othello; and then what was left out, if anything.
fn summary(name: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    fn all<G: Game>(mut games: Reading<G>) -> Vec<String>
    where
        Record<G>: std::fmt::Display,
    {
        let spell = |game: Result<_, ReadError>| {
            game.map_or_else(|fault| fault.to_string(), |(_, game)| described(&game))
        };
        let mut lines: Vec<_> = games.by_ref().map(spell).collect();
        lines.extend(Some(games.left_out().to_string()).filter(|text| !text.is_empty()));
        lines
    }
    let mut source = Source::new(name.as_ref(), bytes.as_ref()).unwrap();
    match source.stated() {
        Stated::Nothing | Stated::Othello => all(source.othello()),
        stated => {
            let (rule, size) = stated.rule_and_size();
            all(source.gomoku(gomoku::Position::new(rule, size).unwrap()))
        }
    }
}

fn random_games<G: Game>(start: G, name: &str) -> Vec<Transcript<G>> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let game = |_| {
        let mut record = Record::new(start.clone());
        while let Some(&mv) = record.position().moves().choose(&mut rng) {
            record.try_play(mv).unwrap();
        }
        let mut game = Transcript::new(record);
        [game.black, game.white, game.event, game.date] =
            [name, "white", "event", "2024"].map(|text| Some(text.into()));
        game
    };
    (0..20).map(game).collect()
}

fn renju() -> gomoku::Position {
    gomoku::Position::new(Rule::Renju, 15).unwrap()
}

fn lines<G: Game>(games: &[Transcript<G>], write: impl Fn(&Transcript<G>) -> String) -> String {
    games.iter().map(|game| write(game) + "\n").collect()
}

const AWKWARD: &str = "é];B[aa]\\ <&\"> (;)";

#[test]
fn othello_games_read_back_as_they_were_written() {
    for start in [othello::Position::START, "f5d6c3".parse().unwrap()] {
        let games = random_games(start, AWKWARD);
        assert_eq!(as_othello("-", lines(&games, sgf::write_othello)), (games, vec![]));
        let games = random_games(start, "é (;) x");
        assert_eq!(as_othello("-", lines(&games, ggf::write)), (games, vec![]));
    }
    let (games, folder) = (random_games(othello::Position::START, "é x"), tempfile::tempdir().unwrap());
    let files = wthor::write(&games).unwrap();
    fs::write(folder.path().join("WTH.JOU"), files.players).unwrap();
    fs::write(folder.path().join("WTH.TRN"), files.events).unwrap();
    assert_eq!(as_othello(folder.path().join("games.WTB"), files.games), (games, vec![]));
}

#[test]
fn gomoku_games_read_back_as_they_were_written() {
    let read = |text: String| as_gomoku("-", text, Rule::Renju, 15);
    let set_up = gomoku::Position::parse("black:a1,b2 white:c3,d5 turn:white", Rule::Renju, 15).unwrap();
    for start in [renju(), set_up.clone()] {
        let games = random_games(start, AWKWARD);
        assert_eq!(read(lines(&games, sgf::write_gomoku)), (games, vec![]));
    }
    let mut games = random_games(renju(), AWKWARD);
    assert_eq!(read(rif::write(&games).unwrap()), (games.clone(), vec![]));
    let played = moves((games.clone(), vec![]));
    for csv in [false, true] {
        assert_eq!(moves(read(lines(&games, |game| grid::write(game, csv).unwrap()))), played);
    }
    games.iter_mut().for_each(|game| (game.black, game.date) = (Some("black".into()), None));
    assert_eq!(read(lines(&games, |game| psq::write(game).unwrap())), (games, vec![]));
    assert!(
        psq::write(&Transcript::new(Record::new(set_up)))
            .unwrap_err()
            .to_string()
            .contains("the empty board")
    );
}

/// Unfinished games with every outcome, and with `name` in each field in turn.
fn games_naming<G: Game>(record: &Record<G>, name: &str) -> Vec<Transcript<G>> {
    let outcomes =
        [None, Some(Outcome::Win(Color::Black)), Some(Outcome::Win(Color::White)), Some(Outcome::Draw)];
    let game = |(field, outcome)| {
        let mut game = Transcript::new(record.clone());
        [game.black, game.white, game.event, game.date] =
            [0, 1, 2, 3].map(|other| (other == field).then(|| name.into()));
        game.outcome = outcome;
        game
    };
    (0..4).flat_map(|field| outcomes.map(|outcome| (field, outcome))).map(game).collect()
}

const NAMES: [&str; 16] = [
    AWKWARD,
    "?",
    "v",
    "A v B",
    "Lee, Ann;\t=1",
    "a | b",
    "50%2C #1",
    " x ",
    "x\r\ny",
    "x: draw",
    "李\u{200b}昌镐 {Ｃ}",
    "Piskvorky 15x15",
    "15",
    "Standard",
    "'t Hart",
    "(B) (W) (;GM[Othello]",
];

#[test]
fn a_move_list_reads_back_whole_whatever_its_names() {
    let stones = gomoku::parse_record("black:a1 white:b2 turn:white moves:c3", Rule::Renju, 13).unwrap();
    for name in NAMES {
        let games = games_naming(&"f5d6".parse().unwrap(), name);
        let text = lines(&games, move_list::write);
        assert!(text.lines().count() == games.len() && !text.contains([',', ';', '\t', '"']), "{text}");
        assert_eq!(obf::read(text.as_bytes()).flatten().count(), games.len());
        assert_eq!(as_othello("games.txt", text), (games, vec![]));

        let games = games_naming(&stones, name);
        let text = lines(&games, move_list::write);
        assert_eq!(stated("games.txt", &text), Stated::of(stones.start()));
        assert_eq!(as_gomoku("games.txt", text, Rule::Renju, 13), (games, vec![]));
    }
}

#[test]
fn a_comment_with_only_the_players_and_outcome_gives_those() {
    let (games, _) = as_othello("games.txt", "f5d6 # 100%25 v ?: white wins\nf5f6 # the diagonal: good");
    assert_eq!(described(&games[0]), "f5d6, 100%25, ?, ?, ?, white wins");
    assert_eq!(described(&games[1]), "f5f6, ?, ?, ?, ?, ?");
}

#[test]
fn a_note_added_to_one_of_our_lines_spoils_nothing() {
    for note in [" on time", ", note: good", " | seen twice"] {
        let line = format!("f5d6 # Othello | event: E | A v B: black wins{note}");
        assert_eq!(summary("-", line), ["f5d6, A, B, E, ?, black wins"]);
    }
}

#[test]
fn psq_keeps_the_names_and_any_result() {
    for name in NAMES {
        let mut games = games_naming(&gomoku::parse_record("h8i9", Rule::Renju, 15).unwrap(), name);
        games.retain(|game| game.date.is_none());
        let text = lines(&games, |game| psq::write(game).unwrap());
        assert_eq!(as_gomoku("games.psq", text, Rule::Renju, 15), (games, vec![]));
    }
}

#[test]
fn a_name_cannot_pass_for_a_move_or_a_formula() {
    for name in ["1,1,0", "=cmd()", "x\r\n2,2,0", "Piskvorky 15x15"] {
        let game = random_games(renju(), name).remove(0);
        let text = psq::write(&game).unwrap();
        assert!(!text.contains("\n="));
        assert_eq!(moves(as_gomoku("-", text, Rule::Renju, 15)), [game.record.to_string()]);
    }
}

#[test]
fn a_wrong_character_set_never_spoils_an_sgf_move() {
    // In GBK these two characters end in the bytes of `]` and `\`.
    for name in [&b"\x81\x5d x"[..], b"\x81\x5c", "中".as_bytes()] {
        let file = [b"(;GM[1]CA[gb2312]PB[", name, b"]B[hh]W[ig](;B[aa])(;B[bb]))"].concat();
        assert_eq!(moves(as_gomoku("-", file, Rule::Freestyle, 15)), ["h8i9a15", "h8i9b14"]);
    }
    let named = as_gomoku("-", &b"(;CA[gb2312]PB[\xd6\xd0];B[hh])"[..], Rule::Freestyle, 15);
    assert_eq!(named.0[0].black.as_deref(), Some("中"));
}

#[test]
fn a_move_list_is_read_without_what_was_copied_along_with_it() {
    let copied = "f5\u{200b}d6\n\u{200b}\n\u{feff}Ｆ５\u{3000}ｄ６\nf5d6 33-31\n";
    assert_eq!(moves(as_othello("games.txt", copied)), ["f5d6"; 3]);
    assert_eq!(as_othello("games.txt", "f5d6\nf5f6\n 33-31").1.len(), 1);
}

#[test]
fn a_score_sheet_is_one_game_and_a_numbered_list_is_several() {
    let read = |text: &str| moves(as_othello("games.txt", text));
    assert_eq!(
        read("1. F5 D6\n2. C3 D3 3.C4 F4\n4. F6 33-31\n1. f5 f6\nf5"),
        ["f5d6c3d3c4f4f6", "f5f6", "f5"]
    );
    assert_eq!(read("1. f5d6c3\n2. f5 f6 e6\n3. f5"), ["f5d6c3", "f5f6e6", "f5"]);

    let (games, _) = as_gomoku("games.txt", "1. h8 i9\n2. j10 1-0\nh8 0-1\nh8 1-1\nh8", Rule::Freestyle, 15);
    let outcomes: Vec<_> = games.iter().map(|game| game.outcome).collect();
    let [black, white] = [Color::Black, Color::White].map(|winner| Some(Outcome::Win(winner)));
    assert_eq!(outcomes, [black, white, Some(Outcome::Draw), None]);
}

#[test]
fn pgn_tags_name_the_game_below_them() {
    let file = "[Event \"Open #3\"]\r\n[Date \"????.??.??\"]\n[Round \"1\"]\n[black \"A \\\"B\\\"\"]\u{200b}\n\
                [Result \"30 - 34\"]\n\n1. F5 D6\n2. C3\n\n[White \"Ｃ\"]\n1. f5 f6 1/2-1/2\nf5";
    let (games, faults) = as_othello("games.pgn", file);
    let known: Vec<_> = games
        .iter()
        .map(|game| ([&game.event, &game.date, &game.black, &game.white].map(Option::as_deref), game.outcome))
        .collect();
    assert_eq!(
        known,
        [
            ([Some("Open #3"), None, Some("A \"B\""), None], Some(Outcome::Win(Color::White))),
            ([None, None, None, Some("Ｃ")], Some(Outcome::Draw)),
            ([None; 4], None)
        ]
    );
    assert_eq!(moves((games, faults)), ["f5d6c3", "f5f6", "f5"]);

    let (games, faults) = as_othello("games.txt", "f5\n[\"f5\", \"d6\"]");
    assert_eq!(games.len() + faults.len(), 2, "a list of moves is not skipped as a tag");
}

#[test]
fn a_game_is_whole_wherever_its_lines_are_broken() {
    let text = "1. h8 i9 2) j8 {a [%clk 1] #2} 2... i8 3.i7 k9 4. j9 ½–½";
    let words: Vec<_> = text.split(' ').collect();
    for (width, end) in (1..=words.len()).flat_map(|width| [(width, "\n"), (width, "\r\n")]) {
        let lines: Vec<_> = words.chunks(width).map(|line| line.join(" ")).collect();
        let file = format!("[Black “A”] [White “B”]\n\n{}\nh8", lines.join(end));
        let (games, faults) = as_gomoku("games.pgn", file, Rule::Freestyle, 15);
        assert_eq!((games[0].white.as_deref(), games[0].outcome), (Some("B"), Some(Outcome::Draw)));
        assert_eq!(moves((games, faults)), ["h8i9j8i8i7k9j9", "h8"], "{width} words a line");
    }
    let untagged = "1. f5 d6 2.\nc3 d3\n\n3. c4\nf4\n\nf5\n1) f5 f6\n3) e6 *";
    assert_eq!(moves(as_othello("games.txt", untagged)), ["f5d6c3d3c4f4", "f5", "f5f6e6"]);
    assert_eq!(dawnstone::formats::move_list::tidy(text), "h8 i9 j8 i8 i7 k9 j9");
}

#[test]
fn a_slip_in_a_score_sheet_fails_all_of_it() {
    for (sheet, fault) in [
        (&b"1. h8 i9\n2. j8 i8\n3. i7 good k9\n4. j9\n"[..], "line 1: move 6"),
        (b"1. h8 i9\n2. j8 i8\n4. i7 k9\n5. j9\n", "line 1: expected turn 3, not 4"),
        (b"3. i7 k9\n4. j9\n", "line 1: expected turn 1, not 3"),
        (b"1. h8 {good\n2. j8\n", "line 1: a comment is not closed"),
        (b"[Black \"Zo\xeb\"]\n1. h8\n", "line 2: the tag black is not UTF-8"),
    ] {
        let (games, faults) =
            as_gomoku("a.pgn", [sheet, b"[Event \"E\"]\n1. a1"].concat(), Rule::Freestyle, 15);
        assert!(faults.len() == 1 && faults[0].starts_with(fault), "{faults:?}");
        assert_eq!(moves((games, Vec::new())), ["a1"]);
    }
}

#[test]
fn a_walkover_keeps_its_tags_to_itself() {
    for ending in ["", "1-0\n"] {
        let file = format!("[Black \"A\"]\n[Result \"1-0\"]\n{ending}[Black \"C\"]\n1. f5");
        let (games, faults) = as_othello("games.pgn", file);
        assert!(faults.len() == 1 && faults[0].ends_with("expected moves below the tags"), "{faults:?}");
        assert_eq!((games.len(), games[0].outcome), (1, None));
    }
}

#[test]
fn a_game_on_one_line_is_given_before_the_next_line_is_read() {
    let mut next = &b"f5f6\n"[..];
    let file = std::io::Read::chain(&b"f5d6\n"[..], &mut next);
    assert!(
        dawnstone::formats::move_list::read::<othello::Position, _>(file, str::parse).next().unwrap().is_ok()
    );
    assert_eq!(next, b"f5f6\n");
}

#[test]
fn a_bad_game_is_named_and_the_rest_are_read() {
    let file = "(;SZ[20];B[hh])\n(;RU[Soosyrv-8];B[hh])\n(;B[hh];W[hh])\n(;GM[2])\n(;RE[W+R];B[hh])";
    let (games, faults) = as_gomoku("games.sgf", file, Rule::Freestyle, 15);
    assert_eq!((games.len(), games[0].outcome), (1, Some(Outcome::Win(Color::White))));
    let expected = [
        "line 1: the board's size is 20",
        "line 2: the rule is renju",
        "line 3: move 2: h8",
        "line 4: the game is Othello",
    ];
    assert!(
        faults.len() == 4 && faults.iter().zip(expected).all(|(fault, start)| fault.starts_with(start)),
        "{faults:?}"
    );
}

#[test]
fn a_psq_games_repeated_last_move_is_a_forfeit() {
    let read = |moves| {
        as_gomoku(
            "-",
            format!("Piskvorky 15x15, 11:11, 0\r\n{moves}one\r\ntwo\r\n-1\r\n2,League"),
            Rule::Standard,
            15,
        )
    };
    for (last, outcome, black) in
        [("8,8,5", Some(Outcome::Win(Color::Black)), Some("two")), ("0,0,5", None, None)]
    {
        let game = read(format!("8,8,0\r\n{last}\r\n")).0.remove(0);
        assert_eq!((game.record.moves().len(), game.outcome, game.black.as_deref()), (1, outcome, black));
    }
    assert_eq!(read("8,8,0\n0,0,0\n1,1,0\n".into()).1, ["line 1: move 2: 0,0 is off the board"]);
}

#[test]
fn a_step_grid_reads_the_same_however_it_was_saved() {
    let clean = "0 0 0 0 0\n0 2 0 0 0\n0 0 1 0 0\n0 0 3 0 0\n0 0 0 0 0\n";
    let titled = format!("\u{feff}First game\r\n\r\n{}", clean.replace(' ', ";").replace('\n', ";;\r\n"));
    assert_eq!(as_gomoku("grid.csv", titled, Rule::Freestyle, 5).0[0].record.to_string(), "c3b4c2");
    assert_eq!(moves(as_gomoku("-", clean, Rule::Freestyle, 5)), ["c3b4c2"]);
    assert_eq!(
        as_gomoku("-", clean.replace('2', "4"), Rule::Freestyle, 5).1,
        ["line 4: move 2 is missing before move 3"]
    );
    assert_eq!(
        as_gomoku("-", clean, Rule::Freestyle, 15).1,
        ["line 1: expected a row of 15 move numbers, with no labels"]
    );
}

fn renlib(nodes: &[u8]) -> Vec<u8> {
    [&b"\xffRenLib\xff\x03\x04"[..], &[0xff; 10], nodes].concat()
}

#[test]
fn each_line_of_a_renlib_tree_is_a_game() {
    let tree = renlib(b"\0\0\x78\x08note\0\0\x68\x80\x69\xc0\0\x40\x79\x41\0\x01A\0");
    let (games, faults) = as_gomoku("tree.lib", tree, Rule::Renju, 15);
    assert_eq!(
        (moves((games, vec![])), faults),
        (vec!["h8h9i9".into(), "h8i8".into()], vec!["game 2: move 3 is a pass".into()])
    );
}

#[test]
fn deep_nesting_and_huge_counts_are_refused() {
    for (name, file) in [
        ("a.sgf", "(;".repeat(5000).into()),
        ("a.xml", "<a>".repeat(5000).into()),
        ("a.lib", renlib(&[1, 0].repeat(5000))),
    ] {
        let faults = as_gomoku(name, file, Rule::Renju, 15).1;
        assert!(faults.len() == 1 && faults[0].contains("the limit of"), "{faults:?}");
    }
    let header = [0, 0, 0, 0, 255, 255, 255, 255, 0, 0, 0, 0, 8, 0, 0, 0];
    assert_eq!(
        as_othello("a.wtb", header).1,
        ["the file ends in game 1 of the 4294967295 that its header announces"]
    );
}

#[test]
fn a_damaged_file_gives_games_or_faults() {
    let (discs, stones) =
        (&random_games(othello::Position::START, AWKWARD)[..2], &random_games(renju(), AWKWARD)[..2]);
    let files = [
        ("a.wtb", wthor::write(discs).unwrap().games),
        ("a.ggf", lines(discs, ggf::write).into()),
        ("a.sgf", (lines(discs, sgf::write_othello) + &lines(stones, sgf::write_gomoku)).into()),
        ("a.psq", lines(stones, |game| psq::write(game).unwrap()).into()),
        ("a.xml", rif::write(stones).unwrap().into()),
        ("a.csv", lines(stones, |game| grid::write(game, true).unwrap()).into()),
        ("a.lib", renlib(b"\x78\x08note\0\0\x68\x80\x69\xc0\x11\x40\x79\x40")),
    ];
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for (name, clean) in files {
        let mut faults = 0;
        for _ in 0..200 {
            let mut file: Vec<u8> = clean.clone();
            for _ in 0..3 {
                let at = rng.random_range(0..file.len());
                file[at] = if rng.random() { rng.random() } else { clean[rng.random_range(0..clean.len())] };
            }
            faults += as_othello(name, file.clone()).1.len() + as_gomoku(name, file, Rule::Renju, 15).1.len();
        }
        assert!(faults > 200, "{name}");
    }
}

fn public_files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let mut waiting = vec![Path::new(&std::env::var("DAWNSTONE_DATA").unwrap()).join(folder)];
    let mut files = Vec::new();
    while let Some(path) = waiting.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => waiting.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => files.extend(path.extension().is_some_and(|end| end == extension).then_some(path)),
        }
    }
    files
}

#[test]
#[ignore = "needs DAWNSTONE_DATA"]
fn every_public_wthor_game_is_read_with_its_names() {
    let read = |path: PathBuf| split(read_othello(&path, File::open(&path).unwrap()));
    let (games, faults): (Vec<_>, Vec<_>) =
        public_files("othello/wthor", "wtb").into_iter().map(read).unzip();
    let games = games.concat();
    assert_eq!((games.len(), faults.concat()), (21_815, vec![]));
    assert!(
        games
            .iter()
            .filter(|game| game.black.is_some() && game.event.is_some() && game.outcome.is_some())
            .count()
            > 21_700
    );
}

#[test]
#[ignore = "needs DAWNSTONE_DATA"]
fn public_psq_games_end_as_their_names_say() {
    let (mut judged, mut refused) = (0, Vec::new());
    for (folder, rule, size) in [
        ("standard-15", Rule::Standard, 15),
        ("renju-15", Rule::Renju, 15),
        ("freestyle-20", Rule::Freestyle, 20),
    ] {
        for path in public_files(&format!("gomoku/psq/{folder}"), "psq") {
            let (games, faults) = as_gomoku(&path, fs::read(&path).unwrap(), rule, size);
            refused.extend(faults);
            if let Some(outcome) = games.first().and_then(|game| game.outcome) {
                let digit = path.file_stem().unwrap().as_encoded_bytes().last().unwrap() - b'0';
                assert_eq!(
                    outcome,
                    [Outcome::Draw, Outcome::Win(Color::Black), Outcome::Win(Color::White)]
                        [usize::from(digit)],
                    "{path:?}"
                );
                judged += 1;
            }
        }
    }
    assert_eq!(refused, ["line 1: move 169: -1,0 is off the board"]);
    assert!(judged > 300, "{judged}");
}

#[test]
#[ignore = "needs DAWNSTONE_DATA"]
fn public_sgf_and_renlib_files_are_read() {
    let mut count = 0;
    for path in public_files("gomoku/sgf", "sgf") {
        let rule = if path.ends_with("yixin-qiguan-2018.sgf") { Rule::Renju } else { Rule::Freestyle };
        count += moves(as_gomoku(&path, fs::read(&path).unwrap(), rule, 15))
            .iter()
            .filter(|game| !game.is_empty())
            .count();
    }
    assert_eq!(count, 12_642);
    for path in public_files("gomoku/renlib", "lib") {
        let (games, faults) = as_gomoku(&path, fs::read(&path).unwrap(), Rule::Renju, 15);
        assert!(
            faults.iter().all(|fault| fault.contains("set-up position") || fault.contains("a pass")),
            "{path:?}: {faults:?}"
        );
        assert!(games.len() + faults.len() > if path.ends_with("I7.lib") { 100 } else { 0 }, "{path:?}");
    }
}

#[test]
fn sgfs_escapes_hold_in_every_character_set_and_later_set_ups_overwrite() {
    let first = |bytes: &[u8]| {
        let start = gomoku::Position::new(Rule::Freestyle, 15).unwrap();
        sgf::read_gomoku(bytes, start).next().unwrap().unwrap().1
    };
    for file in [
        &b"(;CA[ISO-8859-1];B[hh]C[(caf\xe9\\]) ok];W[ii];B[aa])"[..],
        b"(;CA[GB2312];B[hh]C[\xd6\xd0\\] (1) ok];W[ii];B[aa])",
        b"(;CA[GB2312];B[hh]C[\xd6\xd0\\\\];W[ii];B[aa])",
    ] {
        assert_eq!(first(file).record.moves().len(), 3, "{}", file.escape_ascii());
    }
    assert_eq!(first(b"(;PB[Re\\\r\nn\xe9];B[hh])").black.unwrap(), "René");
    let edited = first(b"(;AB[aa][bb][cc]PL[W];AE[aa]AW[cc]PL[B];B[hh])");
    assert_eq!(edited.record.position(), first(b"(;AB[bb]AW[cc];B[hh])").record.position());
}

#[test]
fn an_adjourned_game_has_no_result_and_seconds_give_their_year() {
    let game = |text: &str| ggf::read(text.as_bytes()).next().unwrap().unwrap().1;
    assert_eq!(game("(;GM[Othello]RE[+0.00:l]B[f5];)").outcome, None);
    let year =
        |date| wthor::write(&[game(&format!("(;DT[{date}]RE[+2]B[f5];)"))]).unwrap().games[10..12].to_vec();
    assert_eq!([year("940607137"), year("15/12/2003")], [1999, 2003].map(u16::to_le_bytes));
}

#[test]
fn a_first_game_beyond_the_look_ahead_is_an_error_that_names_the_limit() {
    let player = format!("<player name=\"{}\"/>", "a".repeat(1 << 16));
    let text = format!("<database><players>{}</players></database>", player.repeat(513));
    let mut source = Source::new("large.rif".as_ref(), text.as_bytes()).unwrap();
    assert_eq!(source.stated(), Stated::Nothing);
    assert!(source.check_readable().unwrap_err().to_string().contains("first 32 MiB"));
}
