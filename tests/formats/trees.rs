//! Whole trees: editing them, and their way to and from files.

use dawnstone::formats::Export;
use dawnstone::game::{MAX_TREE_DEPTH, MAX_TREE_MOVES, Mark, NodeId, Tree, TreeError};

use super::*;

fn freestyle() -> gomoku::Position {
    gomoku::Position::new(Rule::Freestyle, 15).unwrap()
}

fn source<'a>(extension: &str, bytes: &'a [u8]) -> Source<'a> {
    Source::new(&Path::new("a").with_extension(extension), bytes).unwrap()
}

/// The only tree, and what was left out.
fn only<G: Game>(mut trees: TreeReading<G>) -> (Tree<G>, String) {
    let tree = trees.next().unwrap().unwrap().1;
    assert!(trees.next().is_none());
    (tree, trees.left_out().to_string())
}

fn gomoku_tree(extension: &str, bytes: impl AsRef<[u8]>) -> (Tree<gomoku::Position>, String) {
    only(source(extension, bytes.as_ref()).gomoku_trees(freestyle()))
}

fn othello_tree(extension: &str, bytes: impl AsRef<[u8]>) -> (Tree<othello::Position>, String) {
    only(source(extension, bytes.as_ref()).othello_trees())
}

/// The file, and what it lost.
fn encode<G: Game>(encoder: Result<Encoder<G>, ExportError>, trees: &[&Tree<G>]) -> (Vec<u8>, Losses) {
    let mut export = Export::new(encoder.unwrap(), Vec::new()).with_main_lines_only();
    for tree in trees {
        export.add_tree(tree).unwrap();
    }
    let losses = export.losses();
    (export.into_writer().unwrap(), losses)
}

/// Each node as its depth, move, mark, labels and comment, as in `2.i9! j10=A {Good}`.
fn outline<G: Game>(tree: &Tree<G>) -> String {
    let mut words = Vec::new();
    for (_, node) in tree.walk() {
        let notes = node.notes();
        let mark = notes.mark.map(|mark| mark.to_string()).unwrap_or_default();
        words.extend(node.mv().map(|mv| format!("{}.{mv}{mark}", node.depth())));
        words.extend(notes.labels().map(|(point, text)| format!("{point}={text}")));
        words.extend((!notes.comment.is_empty()).then(|| format!("{{{}}}", notes.comment)));
    }
    words.join(" ")
}

/// A tree that is grown, pruned and reordered at random, with some of `texts` as comments and perhaps labels.
fn random_tree<G: Game>(start: G, seed: u64, texts: &[&str], has_labels: bool, has_marks: bool) -> Tree<G> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut tree = Tree::new(start);
    let mut id = NodeId::ROOT;
    for _ in 0..300 {
        let legal = tree.record(id).unwrap().position().moves();
        if let Some(&mv) = legal.choose(&mut rng) {
            let point = *legal.choose(&mut rng).unwrap();
            let notes = tree.notes_mut(id).unwrap();
            match rng.random_range(0..8) {
                0 => notes.comment = texts.choose(&mut rng).unwrap().to_string(),
                1 if has_labels && point.to_string().len() < 4 => {
                    notes.set_label(point, texts.choose(&mut rng).unwrap())
                }
                2 if has_marks && id != NodeId::ROOT => notes.mark = Mark::ALL.choose(&mut rng).copied(),
                _ => {}
            }
            id = tree.add(id, mv).unwrap();
        }
        if legal.is_empty() || rng.random_ratio(1, 3 + 5 * (seed % 20) as u32) {
            match rng.random_range(0..5) {
                0 => tree.promote(id).unwrap(),
                1 if tree.move_count() > 1 => tree.remove(id).unwrap(),
                _ => {}
            }
            id = tree.walk().nth(rng.random_range(0..=tree.move_count())).unwrap().0;
        }
    }
    if tree.variation_count() == 0 {
        tree.info.outcome = tree.main_line().position().outcome();
    }
    tree
}

const TEXTS: [&str; 6] =
    [AWKWARD, "黑棋必胜，白棋无法防守", "title\nbody\n\n3. more (text) 1-0", "a:b", "50% #1 $2 h8!", "x\\"];

#[test]
fn random_trees_come_back_from_sgf_and_json() {
    for seed in 0..40 {
        let mut tree = random_tree(othello::Position::START, seed, &TEXTS, true, true);
        tree.info.black = Some(AWKWARD.into());
        let (bytes, losses) = encode(Encoder::othello("sgf"), &[&tree]);
        assert_eq!((othello_tree("sgf", bytes), losses), ((tree, String::new()), Losses::default()));

        let tree = random_tree(freestyle(), seed, &TEXTS, true, true);
        assert_eq!(gomoku_tree("sgf", encode(Encoder::gomoku("sgf"), &[&tree]).0).0, tree);
        let mut copy = flat::to_tree(freestyle(), flat::nodes(&tree), str::parse).unwrap();
        copy.info = tree.info.clone();
        assert_eq!(copy, tree);
    }
}

#[test]
fn random_trees_come_back_from_renlib() {
    for seed in 0..40 {
        let tree = random_tree(freestyle(), seed, &TEXTS, true, false);
        let (bytes, losses) = encode(Encoder::gomoku("lib"), &[&tree]);
        assert_eq!((gomoku_tree("lib", &bytes), losses), ((tree.clone(), String::new()), Losses::default()));
        let lines: Vec<_> = tree.lines().map(|line| line.to_string()).collect();
        assert_eq!(moves(as_gomoku("a.lib", bytes, Rule::Freestyle, 15)), lines);
    }
}

#[test]
fn random_trees_come_back_from_pgn() {
    for seed in 0..40 {
        let start = if seed % 2 == 0 { othello::Position::START } else { "f5d6c3".parse().unwrap() };
        let mut tree = random_tree(start, seed, &TEXTS, false, true);
        tree.info.white = Some("Bo \"B\" \\ #1".into());
        let (bytes, losses) = encode(Encoder::othello("pgn"), &[&tree]);
        assert_eq!(stated("a.pgn", &bytes), Stated::Othello);
        assert_eq!((othello_tree("pgn", bytes), losses), ((tree, String::new()), Losses::default()));
        let tree = random_tree(freestyle(), seed, &TEXTS, false, true);
        assert_eq!(gomoku_tree("pgn", encode(Encoder::gomoku("pgn"), &[&tree]).0).0, tree);
    }
}

#[test]
fn edits_keep_the_other_lines_and_refuse_what_is_not_there() {
    let mut tree = othello_tree("pgn", "1. f5 d6 (1... f6 2. e6) (1... f4 2. e3 (2. d3)) *").0;
    let ids: Vec<_> = tree.walk().map(|(id, _)| id).collect();
    tree.promote(ids[7]).unwrap();
    assert_eq!(outline(&tree), "1.f5 2.f4 3.d3 3.e3 2.d6 2.f6 3.e6");
    tree.remove(ids[3]).unwrap();
    assert_eq!((outline(&tree), tree.move_count()), ("1.f5 2.f4 3.d3 3.e3 2.d6".into(), 5));
    assert_eq!(tree.play(ids[4], "f4".parse().unwrap()), Err(TreeError::NoSuchNode));
    assert_eq!(tree.remove(NodeId::ROOT), Err(TreeError::Root));
    assert!(matches!(tree.play(ids[1], "a1".parse().unwrap()), Err(TreeError::Illegal(_))));
    assert_eq!(tree.play(ids[1], "d6".parse().unwrap()), Ok(ids[2]));
}

#[test]
fn a_pgn_comment_may_run_from_a_semicolon_to_the_end_of_its_line() {
    let file = "[Black \"Ann\"]\n1. f5 {a; b} d6 ; better than f6\n2. c3; d3 1-0\n";
    assert_eq!(outline(&othello_tree("pgn", file).0), "1.f5 {a; b} 2.d6 {better than f6} 3.c3 4.d3");
}

#[test]
fn pgns_comments_marks_and_glyphs_go_with_their_moves() {
    let sheet = "[Black \"A\"]\r\n{Start} 1. f5!? {two\r\n\r\nparts} d6 $2 $14 ({Or} 1... f6?? 2. e6) {again}\r\n2. c3 0-1";
    let (tree, left_out) = othello_tree("pgn", sheet);
    assert_eq!(outline(&tree), "{Start} 1.f5!? {two\n\nparts} 2.d6? {again} 3.c3 2.f6?? {Or} 3.e6");
    assert_eq!((tree.info.outcome, left_out), (Some(Outcome::Win(Color::White)), String::new()));
    assert!(String::from_utf8(encode(Encoder::othello("pgn"), &[&tree]).0).unwrap().contains("d6 $2 $14"));
}

#[test]
fn sgfs_other_properties_survive() {
    let file = "(;GM[4]RU[Soosyrv-8]PB[A]BR[5d]PC[Oslo]RE[W+R]TE[why];B[hh]N[name]TR[aa][bb]BM[2](;W[ii]SQ[cc:dd])(;W[gg]))";
    let tree = only(source("sgf", file.as_bytes()).gomoku_trees(renju())).0;
    let expected = "(;FF[4]CA[UTF-8]GM[4]SZ[15]RU[Soosyrv-8]PB[A]RE[W+R]BR[5d]PC[Oslo]TE[why]\
                    ;B[hh]BM[2]N[name]TR[aa][bb]\n(;W[ii]SQ[cc:dd])\n(;W[gg]))\n";
    assert_eq!(encode(Encoder::gomoku("sgf"), &[&tree]), (expected.into(), Losses::default()));
}

#[test]
fn a_property_cannot_forge_a_move() {
    let mut tree = gomoku_tree("sgf", "(;B[hh])").0;
    for name in ["W", ");B", "AB"] {
        tree.notes_mut(NodeId::ROOT).unwrap().properties.insert(name.into(), vec!["aa".into()]);
    }
    let (bytes, losses) = encode(Encoder::gomoku("sgf"), &[&tree]);
    assert_eq!((gomoku_tree("sgf", bytes).0.main_line().to_string(), losses.properties), ("h8".into(), 3));
}

#[test]
fn an_illegal_branch_is_counted_and_the_rest_is_kept() {
    let (tree, left_out) =
        gomoku_tree("sgf", "(;B[hh]LB[zz:x](;W[ii])(;W[hh]C[a];B[aa])(;AB[bb];W[cc])(;W[gg]))");
    assert_eq!(outline(&tree), "1.h8 2.i7 2.g9");
    let fault = "line 1: move 2: h8 is illegal: the point is taken";
    assert_eq!(left_out, format!("3 moves that cannot be played ({fault}), 1 comment, 1 label"));
}

#[test]
fn a_variation_does_not_become_the_rest_of_a_broken_game() {
    let tree = gomoku_tree("sgf", "(;PB[A];B[hh](;W[hh])(;W[ii];B[jj]))").0;
    assert_eq!(outline(&tree), "1.h8 1.h8 2.i7 3.j6");
}

#[test]
fn renlibs_comments_labels_and_flags_come_back_byte_for_byte() {
    let file =
        renlib(b"\0\0\x78\x18title\x08a\r\nb\0\0\x11\xc3\0\x01X\0\x79\xcd\0\x01\x08body\0AB\0\0\x68\x40");
    let tree = gomoku_tree("lib", &file).0;
    assert_eq!(outline(&tree), "1.h8 a14=X i8=AB {title\na\nb} 2.i8 {body} 2.h9");
    let by_sgf = gomoku_tree("sgf", encode(Encoder::gomoku("sgf"), &[&tree]).0).0;
    assert_eq!(encode(Encoder::gomoku("lib"), &[&by_sgf]), (file, Losses::default()));
    assert_eq!(
        outline(&gomoku_tree("lib", renlib(b"\x78\x20Svart b|r vinna h{\xf2\0\x79\x40")).0),
        "1.h8 {Svart bör vinna här} 2.i8"
    );
    assert_eq!(outline(&gomoku_tree("sgf", "(;B[hh]C[title\x08body])").0), "1.h8 {title\nbody}");
}

#[test]
fn renlib_is_read_and_written_in_the_code_page_of_its_language() {
    use encoding_rs::{GBK, SHIFT_JIS, UTF_8, WINDOWS_1251};
    let texts = [
        (GBK, "黑棋必胜，白棋无法防守"),
        (SHIFT_JIS, "黒の勝ちになります"),
        (WINDOWS_1251, "Чёрные выигрывают"),
        (UTF_8, "Чёрные 😀"),
    ];
    for (encoding, text) in texts {
        let mut file = renlib(&[b"\0\0\x78\x48", &*encoding.encode(text).0].concat());
        file.resize((file.len() + 1).next_multiple_of(2), 0);
        let tree = gomoku_tree("lib", &file).0;
        assert_eq!(outline(&tree), format!("1.h8 {{{text}}}"));
        assert_eq!(encode(Encoder::gomoku("lib"), &[&tree]).0, file);
    }
}

#[test]
fn an_sgf_comment_that_is_not_in_its_declared_character_set_is_counted() {
    let mut trees = source("sgf", b"(;CA[UTF-8];B[hh]C[Zo\xeb wins];W[ii]C[fine])").gomoku_trees(freestyle());
    assert_eq!(trees.next().unwrap().unwrap().1.move_count(), 2);
    assert_eq!(trees.left_out().garbled, 1);
}

fn first_game(sgf: &[u8]) -> Transcript<gomoku::Position> {
    source("sgf", sgf).gomoku(freestyle()).next().unwrap().unwrap().1
}

#[test]
fn sgf_that_declares_no_character_set_reads_alike_as_games_and_as_trees() {
    use encoding_rs::{GBK, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};
    let cases = [
        (GBK, "吴镝", "黑棋必胜，白棋无法防守"),
        (SHIFT_JIS, "中村茂", "黒の勝ちになります"),
        (WINDOWS_1251, "Владимир Сушков", "Чёрные выигрывают"),
        (WINDOWS_1252, "Søren Åberg", ""),
        (WINDOWS_1252, "Þór", ""),
        (UTF_8, "Zoë 😀", ""),
    ];
    for (encoding, name, comment) in cases {
        let text = format!("(;GM[4]PB[{name}];B[hh]C[{comment}])");
        let file = encoding.encode(&text).0;
        assert_eq!(first_game(&file).black.unwrap(), name);
        assert_eq!(gomoku_tree("sgf", &file).0.info.black.unwrap(), name);
    }
    let mixed = b"(;GM[4]PB[Zo\xc3\xab]PW[Ren\xe9];B[hh])";
    let game = first_game(mixed);
    assert_eq!([game.black.as_deref(), game.white.as_deref()], [Some("Zoë"), Some("René")]);
    assert_eq!(Transcript::from(&gomoku_tree("sgf", mixed).0), game);
}

#[test]
fn an_sgf_result_that_names_a_player_holds_for_a_tree_and_is_written_back() {
    let file = b"(;GM[4]RE[Bob wins]PB[Ann]PW[Bob];B[hh];W[ii])";
    let mut tree = gomoku_tree("sgf", file).0;
    assert_eq!(tree.info.outcome, Some(Outcome::Win(Color::White)));
    assert_eq!(tree.info.outcome, first_game(file).outcome);
    let write = |tree: &Tree<_>| String::from_utf8(encode(Encoder::gomoku("sgf"), &[tree]).0).unwrap();
    assert!(write(&tree).contains("RE[Bob wins]"));
    tree.info.white = Some("Robert".into());
    assert!(write(&tree).contains("RE[W+]"));
}

#[test]
fn an_export_gives_any_writer_the_bytes_of_its_file() {
    let renju = gomoku::Position::new(Rule::Renju, 15).unwrap();
    let study = only(source("sgf", b"(;B[hh](;W[ii])(;W[gg]))").gomoku_trees(renju)).0;
    let folder = tempfile::tempdir().unwrap();
    for extension in ["txt", "sgf", "lib", "xml"] {
        let path = folder.path().join("study").with_extension(extension);
        let mut to_file = Export::gomoku(&path).unwrap();
        let mut to_memory = Export::new(Encoder::gomoku(extension).unwrap(), Vec::new());
        assert_eq!(to_file.add_tree(&study).unwrap(), to_memory.add_tree(&study).unwrap());
        to_file.finish().unwrap();
        assert_eq!(to_memory.into_writer().unwrap(), std::fs::read(path).unwrap(), "{extension}");
    }
    let mut room = [0; 4];
    let mut too_small = Export::new(Encoder::gomoku("sgf").unwrap(), &mut room[..]);
    assert!(matches!(too_small.add_tree(&study), Err(ExportError::Io(_))));
}

#[test]
fn a_renlib_file_that_is_cut_short_gives_its_tree_and_says_so() {
    let file = renlib(b"\x78\x00\x79\xc0\x68\x00");
    let mut trees = source("lib", &file).gomoku_trees(freestyle());
    assert_eq!(trees.next().unwrap().unwrap().1.move_count(), 3);
    assert!(trees.next().unwrap().unwrap_err().to_string().contains("cut short"));
}

#[test]
fn trees_are_merged_in_renlib() {
    let first = gomoku_tree("sgf", "(;B[hh]C[one]LB[aa:A];W[ii])").0;
    let second = gomoku_tree("sgf", "(;B[hh]C[two]LB[aa:B];W[gg])").0;
    let (bytes, losses) = encode(Encoder::gomoku("lib"), &[&first, &second]);
    assert_eq!(outline(&gomoku_tree("lib", bytes).0), "1.h8 a15=A {one\ntwo} 2.i7 2.g9");
    assert_eq!((losses.merged, losses.labels), (1, 1));
}

#[test]
fn trees_past_the_limits_are_refused() {
    let many = format!("(;{})", "(;B[hh])".repeat(MAX_TREE_MOVES + 1));
    let fault = source("sgf", many.as_bytes()).gomoku_trees(freestyle()).next().unwrap().unwrap_err();
    assert_eq!(fault.to_string(), "line 1: the tree has more than the limit of 1000000 moves");
    let files = [
        ("sgf", "(;".repeat(5000).into()),
        ("sgf", format!("(;{})", "N[]".repeat(5000)).into()),
        ("lib", renlib(&[1, 0].repeat(5000))),
        ("lib", renlib(&[1, 0xc0].repeat(5000))),
        ("lib", renlib(&[1, 0xc2].repeat(5000))),
        ("pgn", format!("1. h8 {}{} *", "(1. c4 ".repeat(5000), ")".repeat(5000)).into()),
    ];
    for (extension, file) in files {
        let mut trees = source(extension, &file).with_most_moves(1100).gomoku_trees(freestyle());
        assert!(trees.next().unwrap().unwrap_err().to_string().contains("the limit of"), "{extension}");
    }
}

#[test]
fn no_depth_overflows_the_stack() {
    #[derive(Clone, Debug, PartialEq)]
    struct Endless;
    impl std::fmt::Display for Endless {
        fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("endless")
        }
    }
    impl Game for Endless {
        type Move = u8;
        fn turn(&self) -> Color {
            Color::Black
        }
        fn moves(&self) -> dawnstone::game::Moves<u8> {
            [0].into_iter().collect()
        }
        fn try_play(&mut self, _: u8) -> Result<(), dawnstone::game::IllegalMove> {
            Ok(())
        }
        fn outcome(&self) -> Option<Outcome> {
            None
        }
    }
    let work = || {
        let mut tree = Tree::new(Endless);
        let last = (0..MAX_TREE_DEPTH).fold(NodeId::ROOT, |last, _| tree.add(last, 0).unwrap());
        assert_eq!(tree.add(last, 0), Err(TreeError::TooDeep));
        assert_eq!(format!("{:?}", tree.clone()), format!("{tree:?}"));
        assert_eq!(flat::to_tree(Endless, flat::nodes(&tree), str::parse).unwrap(), tree);
    };
    std::thread::Builder::new().stack_size(32 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
#[ignore = "needs DAWNSTONE_DATA"]
fn public_trees_come_back_from_either_tree_format() {
    for (folder, extension) in [("gomoku/sgf", "sgf"), ("gomoku/renlib", "lib")] {
        for path in public_files(folder, extension) {
            let bytes = fs::read(&path).unwrap();
            let start =
                gomoku::Position::new(stated(path.to_str().unwrap(), &bytes).rule_and_size().0, 15).unwrap();
            let mut trees = source(extension, &bytes).gomoku_trees(start.clone());
            for entry in trees.by_ref() {
                let tree = entry.unwrap().1;
                for format in ["sgf", "lib"] {
                    let written = encode(Encoder::gomoku(format), &[&tree]).0;
                    let back = only(source(format, &written).gomoku_trees(start.clone())).0;
                    let essence = |tree| {
                        flat::nodes(tree)
                            .into_iter()
                            .map(|node| (node.parent, node.mv, node.comment, node.labels))
                    };
                    assert!(essence(&back).eq(essence(&tree)), "{path:?} as {format}");
                }
                let count =
                    |notes: fn(&flat::Node) -> usize| flat::nodes(&tree).iter().map(notes).sum::<usize>();
                let counts = [
                    tree.move_count(),
                    count(|node| node.comment.iter().len()),
                    count(|node| node.labels.len()),
                ];
                if path.ends_with("tao-openings-gb2312.sgf") {
                    assert_eq!(counts, [31_960, 885, 13_767]);
                }
            }
            let left_out = trees.left_out();
            assert!(
                left_out.labels == 0 && left_out.first_fault.is_none_or(|fault| fault.ends_with("a pass"))
            );
        }
    }
}
