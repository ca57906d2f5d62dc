//! Every parser and protocol, each with a sample of what it reads. What one accepts is also used,
//! since a value that was let through can do its harm later.

#[path = "../../src/bin/dawnstone/puzzle/times.rs"]
mod times;

use std::fs;
use std::io::{Cursor, empty, sink};
use std::sync::LazyLock;

use dawnstone::arena::{Playable, Spec};
use dawnstone::book::{Book, edax};
use dawnstone::formats::{self, Transcript, ggf, grid, move_list, obf, psq, rif, sgf, wthor};
use dawnstone::game::{Game, RandomPlayer, Tree};
use dawnstone::gomoku::{self, Rule};
use dawnstone::learn::evolution::{self, PointSet, Run};
use dawnstone::learn::train;
use dawnstone::library::{Library, Matching, Recordable, Writer, verify};
use dawnstone::othello::{self, Board, Table, Weights};
use dawnstone::protocol::{Habits, gomocup, gtp, nboard};
use dawnstone::search::{Level, Limits, Settings, Stop};
use dawnstone::semantic::{self, Trainer};
use dawnstone::simd::Tier;
use miniz_oxide::inflate::decompress_to_vec_zlib;

pub struct Parser {
    pub name: &'static str,
    pub accepts: fn(&[u8]) -> bool,
    pub sample: fn() -> Vec<u8>,
}

macro_rules! fixture {
    ($path:literal) => {
        include_bytes!(concat!("../fixtures/", $path)).as_slice()
    };
}

/// A parser of a large file with a checksum. Its input is changes to make to the fixture.
macro_rules! sealed {
    ($name:literal, $path:literal, $accepts:expr) => {{
        static FILE: LazyLock<Vec<u8>> = LazyLock::new(|| decompress_to_vec_zlib(fixture!($path)).unwrap());
        Parser {
            name: $name,
            accepts: |changes| $accepts(&changed(&FILE, changes)),
            sample: || vec![0, 0, 0, b'D'],
        }
    }};
}

const fn parser(name: &'static str, accepts: fn(&[u8]) -> bool, sample: fn() -> Vec<u8>) -> Parser {
    Parser { name, accepts, sample }
}

pub const PARSERS: &[Parser] = &[
    parser(
        "obf",
        |bytes| obf::read(bytes).flatten().count() > 0,
        || fixture!("evolution-v1/points.obf").into(),
    ),
    parser(
        "othello-moves",
        |bytes| othello_games("txt", bytes),
        || {
            "Title\nf5d6 C3 d3 # a\n[Black \"A\"]\n[Result \"1/2-1/2\"]\n1. f5 {a\nb} 2) f6\n3. e6 1-0\n"
                .into()
        },
    ),
    parser(
        "othello-study",
        |bytes| othello_games("pgn", bytes),
        || [fixture!("cases/set-up.pgn"), b"1. f5! d6 (1... f6 2. e6 (2. c4 $1)) 2. c3 *\n"].concat(),
    ),
    parser(
        "shared-game",
        |bytes| othello_games("txt", bytes),
        || [fixture!("cases/shared-with-labels.txt"), b"\nMy game: f5 d6 c3 d3.\nA (B) 4:4 (W) B"].concat(),
    ),
    parser("own-moves", |bytes| gomoku_games("txt", bytes), || move_list::write(&gomoku_game()).into()),
    parser(
        "othello-quest",
        |bytes| othello_games("json", bytes),
        || fixture!("cases/othello-quest.json").into(),
    ),
    parser("playok", |bytes| gomoku_games("txt", bytes), || fixture!("cases/playok-swap.txt").into()),
    parser("sgf-study", |bytes| gomoku_games("sgf", bytes), || fixture!("cases/variations.sgf").into()),
    parser("renju-net", |bytes| gomoku_games("rif", bytes), || fixture!("cases/club.rif").into()),
    parser("paste", paste, || "f5 d6\nc3 d3 33-31".into()),
    parser("ggf", |bytes| othello_games("ggf", bytes), || fixture!("library-v1/othello.ggf").into()),
    parser("othello-sgf", |bytes| othello_games("sgf", bytes), || sgf::write_othello(&othello_game()).into()),
    parser("wthor", wthor_games, || wthor::write(&[othello_game()]).unwrap().games),
    parser(
        "gomoku-moves",
        |bytes| gomoku_games("txt", bytes),
        || "h8i9 h7\n0,0, -1,2\nblack:h8,h9 white:i9 turn:white moves:j9k9\n".into(),
    ),
    parser("gomoku-sgf", |bytes| gomoku_games("sgf", bytes), || sgf::write_gomoku(&gomoku_game()).into()),
    parser("psq", |bytes| gomoku_games("psq", bytes), || psq::write(&gomoku_game()).unwrap().into()),
    parser("rif", |bytes| gomoku_games("xml", bytes), || rif::write(&[gomoku_game()]).unwrap().into()),
    parser("grid", |bytes| gomoku_games("csv", bytes), || grid::write(&gomoku_game(), true).unwrap().into()),
    parser(
        "renlib",
        |bytes| gomoku_games("lib", bytes),
        || [&b"\xffRenLib\xff\x03\x00"[..], &[0xff; 10], b"\x78\x00\x79\x80\x7a\x40\x89\x40"].concat(),
    ),
    parser(
        "sgf-tree",
        |bytes| gomoku_trees("sgf", bytes),
        || {
            b"(;CA[gbk]PB[A]RE[B+R]AB[aa];B[hh]C[\xd6\xd0\\]]LB[ii:A]TR[bb](;W[ii]TE[1];B[])(;W[gg];N[x]))"
                .into()
        },
    ),
    parser(
        "renlib-tree",
        |bytes| gomoku_trees("lib", bytes),
        || {
            let nodes = b"\0\0\x78\x18a\x08\xd6\xd0\0\0\x11\xc3\0\x01X\0\x79\xe0o\xeb\x68\x40";
            [&b"\xffRenLib\xff\x03\x04"[..], &[0xff; 10], nodes].concat()
        },
    ),
    parser(
        "pgn-tree",
        |bytes| gomoku_trees("pgn", bytes),
        || "[Black \"A\"]\n{a} 1. h8!? {b\nc} i9 $2 $14 ({é} 1... h9 2. g7g8 (2. a1)) 2. j10 1-0".into(),
    ),
    parser("tree-nodes", tree_nodes, || {
        r#"[{"properties":{"BR":["1"]}},{"parent":0,"move":"h8","labels":{"i9":"A"}},{"parent":1,"move":"a1","mark":"!"}]"#.into()
    }),
    parser("table", table, || fixture!("table-v1.toml").into()),
    parser("weights", weights, || fixture!("evolution-v1/corners.toml").into()),
    parser("gomoku-weights", gomoku_weights, || fixture!("gomoku-weights-v1.toml").into()),
    parser("league-player", weights, || fixture!("evolution-v1/corners.player").into()),
    parser(
        "player-spec",
        |bytes| text(bytes).parse::<Spec>().is_ok(),
        || "gtp:a 'b c',depth=3,time=0.5,nodes=9,library=x,match=order".into(),
    ),
    parser("words", words, || "1 2.5 10.25".into()),
    parser("points", points, || fixture!("evolution-v1/points.obf").into()),
    parser("evolution-settings", evolution_settings, || fixture!("evolution-v1/run/settings.toml").into()),
    parser("evolution-settings-2", evolution_settings, || fixture!("evolution-settings-v2.toml").into()),
    parser("evolution-checkpoint", evolution_checkpoint, || {
        fixture!("evolution-v1/run/checkpoint.bin").split_last_chunk::<4>().unwrap().0.into()
    }),
    parser("semantic-network", semantic_network, || fixture!("network-running-v1.toml").into()),
    parser("semantic-world", semantic_network, || include_str!("../../examples/networks/dog.toml").into()),
    parser("gtp", gtp_session, || {
        "1 boardsize 8\nclear_board\ntime_settings 9 0 0\nplay b f5\ngenmove w\nundo\nshowboard\nfinal_score\n".into()
    }),
    parser("nboard", nboard_session, || {
        format!(
            "nboard 2\nset depth 2\nset game {}\nhint 2\ngo\nmove F5/1/2\nlearn\nanalyze",
            ggf::write(&othello_game()).trim()
        )
        .into()
    }),
    parser("gomocup", gomocup_session, || {
        "START 15\nINFO rule 4\nINFO timeout_turn 9\nBEGIN\nTURN 1,1\nTAKEBACK 1,1\nBOARD\n2,2,1\n3,3,2\nDONE\n\
         YXBOARD\n4,4,1\nDONE\nYXNBEST 2\nYXSHOWFORBID\nRESTART\nSWAP2BOARD\n7,7\n8,8\n9,7\nDONE\nPLAY 5,5\nABOUT".into()
    }),
    parser("yixin", gomocup_session, || {
        let openings = b"yxswap2step1\nyxsoosorvstep1\nyxblock\n1,1\ndone\nyxbalanceone 0\nyxbalancetwo 0\n";
        [fixture!("cases/yixin-level.txt"), openings].concat()
    }),
    parser(
        "othello-library",
        |bytes| library(bytes, &othello_game()),
        || joined(fixture!("library-v1/othello/games.log"), fixture!("library-v1/othello/index")),
    ),
    parser(
        "othello-book",
        |bytes| book(bytes, othello_game().record.start()),
        || entries(fixture!("book-v1/othello/book.log")),
    ),
    parser(
        "gomoku-book",
        |bytes| book(bytes, renju_game(15).record.start()),
        || entries(fixture!("book-v1/renju/book.log")),
    ),
    parser("edax-book", edax_book, || fixture!("book-v1/othello.dat").into()),
    parser(
        "gomoku-library",
        |bytes| library(bytes, &renju_game(20)),
        || joined(fixture!("library-v1/renju-20/games.log"), fixture!("library-v1/renju-20/index")),
    ),
    sealed!("othello-network", "othello-network-v1.zlib", othello_network),
    sealed!("othello-checkpoint", "othello-checkpoint-v1.zlib", |bytes| {
        train::othello::Training::from_bytes(bytes).is_ok_and(|training| training.network().is_ok())
    }),
    sealed!("gomoku-network", "gomoku-network-v1.zlib", gomoku_network),
    sealed!("gomoku-network-2", "gomoku-network-v2.zlib", gomoku_network),
    sealed!("gomoku-checkpoint", "gomoku-checkpoint-v1.zlib", gomoku_checkpoint),
    sealed!("gomoku-checkpoint-2", "gomoku-checkpoint-v2.zlib", gomoku_checkpoint),
    parser("gomoku-shard", gomoku_shard, || {
        fixture!("gomoku-v1.shard").split_last_chunk::<4>().unwrap().0.into()
    }),
];

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}

fn named<G: Game>(mut game: Transcript<G>) -> Transcript<G> {
    (game.black, game.white, game.date) = (Some("Ann".into()), Some("Bo".into()), Some("2020-01-31".into()));
    game
}

fn othello_game() -> Transcript<othello::Position> {
    named(Transcript::new("e6f4e3f6g5d6e7f5c5".parse().unwrap()))
}

fn renju_game(size: u8) -> Transcript<gomoku::Position> {
    named(Transcript::new(gomoku::parse_record("h8a1i8a2j8a3k8a4l8", Rule::Renju, size).unwrap()))
}

fn gomoku_game() -> Transcript<gomoku::Position> {
    renju_game(15)
}

/// Whatever is read can be written as SGF, and comes back the same.
fn othello_games(extension: &str, bytes: &[u8]) -> bool {
    let read = |extension: &str, bytes: Vec<u8>| -> Vec<_> {
        let games = formats::read_othello(format!("a.{extension}").as_ref(), Cursor::new(bytes));
        games.into_iter().flatten().flatten().map(|(_, game)| game).collect()
    };
    let games = read(extension, bytes.into());
    for game in &games {
        for (extension, text) in [("sgf", sgf::write_othello(game)), ("ggf", ggf::write(game))] {
            assert_eq!(read(extension, text.into())[0].record.position(), game.record.position());
        }
        let _ = (move_list::write(game), wthor::write(std::slice::from_ref(game)));
    }
    !games.is_empty()
}

fn gomoku_games(extension: &str, bytes: &[u8]) -> bool {
    let read = |extension: &str, bytes: Vec<u8>| -> Vec<_> {
        let start = gomoku::Position::new(Rule::Renju, 15).unwrap();
        let games = formats::read_gomoku(format!("a.{extension}").as_ref(), Cursor::new(bytes), start);
        games.into_iter().flatten().flatten().map(|(_, game)| game).collect()
    };
    let games = read(extension, bytes.into());
    for game in &games {
        assert_eq!(read("sgf", sgf::write_gomoku(game).into())[0].record.position(), game.record.position());
        let _ = (psq::write(game), grid::write(game, false), rif::write(std::slice::from_ref(game)));
    }
    !games.is_empty()
}

fn gomoku_trees(extension: &str, bytes: &[u8]) -> bool {
    let Ok(source) = formats::Source::new(format!("a.{extension}").as_ref(), bytes) else { return false };
    let trees: Vec<_> = source.gomoku_trees(gomoku_game().record.start().clone()).flatten().collect();
    trees.iter().for_each(|(_, tree)| write_tree(tree));
    !trees.is_empty()
}

fn tree_nodes(bytes: &[u8]) -> bool {
    let Ok(nodes) = serde_json::from_slice(bytes) else { return false };
    formats::flat::to_tree(gomoku_game().record.start().clone(), nodes, str::parse)
        .inspect(write_tree)
        .is_ok()
}

/// Any tree keeps its lines in SGF, and is written or refused in the other formats.
fn write_tree(tree: &Tree<gomoku::Position>) {
    for extension in ["sgf", "lib", "pgn", "txt"] {
        let encoder = formats::Encoder::gomoku(extension).unwrap();
        let mut export = formats::Export::new(encoder, std::io::sink()).with_main_lines_only();
        let written = export.add_tree(tree);
        assert!(extension != "sgf" || written.is_ok() && export.losses().variations == 0);
        export.into_writer().unwrap();
    }
}

fn paste(bytes: &[u8]) -> bool {
    let Ok(mut source) = formats::Source::pasted(bytes) else { return false };
    let (rule, size) = source.stated().rule_and_size();
    gomoku::Position::new(rule, size).expect("a stated size is one that can be played");
    source.othello().flatten().count() > 0
}

fn wthor_games(bytes: &[u8]) -> bool {
    let names = wthor::Names::read(bytes, empty()).unwrap_or_default();
    wthor::read(bytes, names).flatten().count() > 0
}

fn middle_game() -> Board {
    "f5d6c3d3c4f4f6f3e6e7".parse::<othello::Position>().unwrap().board()
}

fn table(bytes: &[u8]) -> bool {
    text(bytes).parse::<Table>().map(|table| middle_game().evaluate(&table)).is_ok()
}

fn gomoku_weights(bytes: &[u8]) -> bool {
    let Ok(weights) = text(bytes).parse::<gomoku::Weights>() else { return false };
    assert_eq!(weights.to_string().parse().as_ref(), Ok(&weights));
    weights.best_point(&gomoku::Position::parse("h8 i9 j8", gomoku::Rule::Renju, 15).unwrap(), 0).is_some()
}

fn weights(bytes: &[u8]) -> bool {
    let Ok(weights) = text(bytes).parse::<Weights>() else { return false };
    let again: Weights = weights.to_string().parse().unwrap();
    assert_eq!(again.best_squares(middle_game()), weights.best_squares(middle_game()));
    !evolution::heat_map(&weights).is_empty()
}

/// The bridge's times, and the names that flags take.
fn words(bytes: &[u8]) -> bool {
    let text = text(bytes);
    let _ = (text.parse::<Rule>(), text.parse::<Level>(), text.parse::<Tier>(), text.parse::<Matching>());
    let _ = (text.parse::<othello::Move>(), text.parse::<gomoku::Point>(), text.parse::<othello::Position>());
    let arguments: Vec<String> = text.split(' ').map(String::from).collect();
    let Ok(words) = times::words(&arguments) else { return false };
    let unit = times::Unit::of(words.iter().copied());
    words.iter().map(|word| unit.pace(word)).all(|pace| {
        pace.is_ok_and(|pace| {
            assert_eq!(unit.pace(&unit.show(pace)).unwrap(), pace);
            unit.roughly(pace).is_finite()
        })
    })
}

fn points(bytes: &[u8]) -> bool {
    let player = text(fixture!("evolution-v1/corners.toml")).parse().unwrap();
    text(bytes).parse::<PointSet>().is_ok_and(|points| points.mark(&[player])[0] <= 1.0)
}

/// No evolution is begun, since its opponents could be any program.
fn evolution_settings(bytes: &[u8]) -> bool {
    let Ok(settings) = text(bytes).parse::<evolution::Settings>() else { return false };
    assert_eq!(settings.to_string().parse::<evolution::Settings>().unwrap(), settings);
    // Only Othello's encodings have a decoder.
    settings.encoding.decoder().is_ok() || settings.rule.is_some()
}

/// `bytes` is the file without its checksum.
fn evolution_checkpoint(bytes: &[u8]) -> bool {
    let (folder, body) =
        (tempfile::tempdir().unwrap(), bytes.splitn(2, |&byte| byte == b'\n').last().unwrap());
    fs::write(folder.path().join("settings.toml"), fixture!("evolution-v1/run/settings.toml")).unwrap();
    fs::write(folder.path().join("checkpoint.bin"), [bytes, &crc32fast::hash(body).to_le_bytes()].concat())
        .unwrap();
    Run::resume(folder.path(), Some(u64::MAX)).and_then(|mut run| run.step(&Stop::default())).is_ok()
}

fn semantic_network(bytes: &[u8]) -> bool {
    let Ok(mut network) = text(bytes).parse::<semantic::Network>() else { return false };
    let _ = (0..100).try_for_each(|_| network.step(1e9).map(drop));
    network.to_toml().unwrap().parse::<semantic::Network>().unwrap();
    let _ = Trainer::new(network, 1).and_then(|mut trainer| trainer.episode(|_| {}));
    true
}

fn small() -> Settings {
    Settings::default().with_hash_megabytes(1)
}

fn gtp_session(bytes: &[u8]) -> bool {
    gtp::serve(&mut RandomPlayer, 1, Habits::default(), bytes, sink()).is_ok()
}

/// The last `ping` cuts every search short.
fn nboard_session(bytes: &[u8]) -> bool {
    let commands = text(bytes).replace("quit", "") + "\nping 0\n";
    nboard::serve(
        &mut othello::Engine::new(small()).unwrap(),
        Habits::default(),
        Cursor::new(commands),
        sink(),
    )
    .is_ok()
}

/// Its memory is kept small, and its searches are cut short.
fn gomocup_session(bytes: &[u8]) -> bool {
    let commands = text(bytes).to_lowercase().replace("max_memory", "-").replace("end", "-");
    let commands = format!("info max_memory 15000000\n{commands}\ndone\nyxstop\nend\n");
    gomocup::serve(Cursor::new(commands), sink()).is_ok()
}

fn joined(log: &[u8], index: &[u8]) -> Vec<u8> {
    [&(log.len() as u16).to_le_bytes(), log, index].concat()
}

fn library<G: Recordable>(bytes: &[u8], game: &Transcript<G>) -> bool {
    let split = bytes
        .split_first_chunk()
        .and_then(|(&length, rest)| rest.split_at_checked(u16::from_le_bytes(length).into()));
    let Some((log, index)) = split else { return false };
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games.log"), log).unwrap();
    fs::write(folder.path().join("index"), index).unwrap();
    if let Ok(library) = Library::<G>::open(&folder) {
        for mut stored in library.games().into_iter().flatten().flatten() {
            while stored.record.undo().is_some() {
                for matching in [Matching::Position, Matching::Order] {
                    let _ = library.query(&stored.record, matching).map(|found| found.ranked());
                    let _ = library.games_behind(&stored.record, matching, 10);
                }
            }
        }
    }
    let add = |mut writer: Writer<G>| writer.add(game).and_then(|_| writer.commit());
    verify(&folder).is_ok() & Writer::open(&folder, game.record.start()).and_then(add).is_ok()
}

/// The first entries of a book's log, each after its length.
fn entries(log: &[u8]) -> Vec<u8> {
    let mut entries = Vec::new();
    let mut rest = &log[16..];
    while let Some((head, after)) = rest.split_first_chunk::<8>().filter(|_| entries.len() < 1500) {
        let entry;
        (entry, rest) = after.split_at(u16::from_le_bytes([head[2], head[3]]).into());
        entries.extend([&head[2..4], entry].concat());
    }
    entries
}

/// A book of these [`entries`], in frames whose checksums hold.
fn book<G: Playable>(mut bytes: &[u8], start: &G) -> bool {
    let folder = tempfile::tempdir().unwrap();
    drop(Book::open_or_create(&folder, start).unwrap());
    let mut log = fs::read(folder.path().join("book.log")).unwrap();
    while let Some((&length, after)) = bytes.split_first_chunk()
        && let Some((entry, rest)) = after.split_at_checked(u16::from_le_bytes(length).into())
    {
        log.extend([&b"\xffG"[..], &length, &crc32fast::hash(entry).to_le_bytes(), entry].concat());
        bytes = rest;
    }
    fs::write(folder.path().join("book.log"), log).unwrap();
    let Ok(book) = Book::<G>::open(&folder) else { return false };
    let mut engine: G::Engine = dawnstone::search::Engine::build(small(), None).unwrap();
    for (tree, _) in book.trees().unwrap_or_default().iter().take(3) {
        let end = tree.main_line();
        let _ = book.lookup(end.position()).map(|found| found.playable(Default::default()).len());
        let _ = book.analyze(&mut engine, end.position(), &Limits::default().with_depth(1));
    }
    book.merge(&folder, &Stop::default()).is_ok()
}

fn edax_book(bytes: &[u8]) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let book = Book::open_or_create(&folder, &othello::Position::START).unwrap();
    edax::Reader::new(bytes).and_then(|file| file.import(&book, &Stop::default())).is_ok()
        & edax::export(&book).is_ok()
}

/// `file` with its checksum made good, after `changes` of four bytes each: a kind, a place and a value.
fn changed(file: &[u8], changes: &[u8]) -> Vec<u8> {
    let mut bytes = file[..file.len() - 4].to_vec();
    for &[kind, low, high, value] in changes.as_chunks().0 {
        let (place, last) = (usize::from(u16::from_le_bytes([low, high])), bytes.len() - 1);
        match kind % 8 {
            0 | 1 => bytes[place.min(last)] = value,
            2 => bytes[usize::from(low).min(last)] = value,
            3 => bytes[last.saturating_sub(place)] = value,
            4 => bytes[last.saturating_sub(low.into())] = value,
            5 => bytes[place * last / usize::from(u16::MAX)..]
                .iter_mut()
                .take(4096)
                .for_each(|byte| *byte = value),
            6 => bytes.truncate(1 + last.saturating_sub(place)),
            _ => bytes.push(value),
        }
    }
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn othello_network(bytes: &[u8]) -> bool {
    let Ok(network) = othello::Network::from_bytes(bytes) else { return false };
    let mut engine = othello::Engine::with_evaluator(network, small()).unwrap();
    engine.analyze(othello_game().record.start(), &Limits::default().with_nodes(500)).best.is_some()
}

fn gomoku_network(bytes: &[u8]) -> bool {
    let Ok(network) = gomoku::Network::from_bytes(bytes) else { return false };
    let position = gomoku::Position::parse("h8i9j8", network.rule(), 15).unwrap();
    let mut engine = gomoku::Engine::new(small()).unwrap().with_network(network);
    engine.analyze(&position, &Limits::default().with_nodes(500)).best.is_some()
}

fn gomoku_checkpoint(bytes: &[u8]) -> bool {
    train::gomoku::Training::from_bytes(bytes).is_ok_and(|training| !training.to_bytes().is_empty())
}

/// `bytes` is the file without its checksum.
fn gomoku_shard(bytes: &[u8]) -> bool {
    let file = [bytes, &crc32fast::hash(bytes).to_le_bytes()].concat();
    let Ok(shard) = train::gomoku::Shard::from_bytes(&file) else { return false };
    assert_eq!(train::gomoku::Shard::from_bytes(&shard.to_bytes()).unwrap().positions(), shard.positions());
    true
}
