//! What an export keeps, what it says that it has lost, and what it leaves alone.

use std::collections::BTreeSet;
use std::fs;

use dawnstone::formats::{Export, Losses, read_gomoku, read_othello};

use super::*;

type Othello = Transcript<othello::Position>;

fn between(black: &str, date: &str) -> Othello {
    let mut game = Transcript::new("e6f4e3f6g5d6e7f5c5".parse().unwrap());
    (game.black, game.white, game.date) = (Some(black.into()), Some("B".into()), Some(date.into()));
    game
}

fn export(path: &Path, games: &[Othello]) -> Result<Losses, String> {
    let mut export = Export::othello(path).map_err(|error| error.to_string())?;
    games.iter().for_each(|game| export.add(game).unwrap());
    let losses = export.losses();
    export.finish().unwrap();
    Ok(losses)
}

fn black_players(path: &Path) -> Vec<Option<String>> {
    read_othello(path, fs::File::open(path).unwrap()).unwrap().map(|game| game.unwrap().1.black).collect()
}

fn files_in(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = files.map(|path| (path.file_name().unwrap().display().to_string(), fs::read(path).unwrap()));
    files.collect::<BTreeSet<_>>().into_iter().collect()
}

#[test]
fn two_players_never_become_one_and_each_changed_name_is_told() {
    let long = "Aleksandrovich Konstantin";
    let names = [
        &format!("{long} A"),
        &format!("{long} B"),
        "李昌镐",
        "王小明",
        "a[1]",
        "a(1)",
        "a\tb",
        "a b",
        "?",
        "??? (1)",
    ];
    let games = names.map(|name| between(name, "2005"));
    for extension in ["wtb", "ggf", "sgf", "txt"] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games").with_extension(extension);
        let renamed = export(&path, &games).unwrap().renamed;
        let read: Vec<String> = black_players(&path).into_iter().map(Option::unwrap).collect();
        assert_eq!(BTreeSet::from_iter(&read).len(), names.len(), "{extension}: {read:?}");
        let changes = names.iter().zip(read).filter(|(name, read)| *name != read);
        assert_eq!(renamed, changes.map(|(name, read)| (name.to_string(), read)).collect::<Vec<_>>());
    }
}

#[test]
fn wthor_counts_the_dates_that_it_loses() {
    let folder = tempfile::tempdir().unwrap();
    for (dates, lost) in [(["2005", "2005.??.??"], 0), (["2005", "2005-03-01"], 1), (["2005", "2006"], 2)] {
        let losses = export(&folder.path().join("a.wtb"), &dates.map(|date| between("Ann", date))).unwrap();
        assert_eq!((losses.dates, losses.players, losses.results), (lost, 0, 0));
    }
}

#[test]
fn a_step_grid_says_that_it_holds_only_moves() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Transcript::new(gomoku::parse_record("h8i9j8", Rule::Freestyle, 15).unwrap());
    [game.black, game.event, game.date] = ["Ann", "Open", "2005"].map(|text| Some(text.into()));
    game.outcome = Some(Outcome::Draw);
    for (name, lost) in [("a.csv", 1), ("a.sgf", 0)] {
        let path = folder.path().join(name);
        let mut export = Export::gomoku(&path).unwrap();
        export.add(&game).unwrap();
        let losses = export.losses();
        assert_eq!([losses.players, losses.events, losses.dates, losses.results], [lost; 4]);
        export.finish().unwrap();
        let mut read = read_gomoku(&path, fs::File::open(&path).unwrap(), empty(15)).unwrap();
        assert_eq!(read.next().unwrap().unwrap().1 == game, lost == 0);
    }
}

/// A folder with `WTH_2005.wtb` and its shared names, as another program would have made them.
fn federation() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    export(&folder.path().join("WTH_2005.wtb"), &[between("Champion", "2005")]).unwrap();
    for (name, mut bytes) in files_in(folder.path()) {
        bytes[1] = 6;
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    folder
}

#[test]
fn an_export_never_changes_another_wthor_files_names() {
    for has_names in [true, false] {
        let folder = federation();
        let theirs = folder.path().join("WTH_2005.wtb");
        if !has_names {
            ["WTH.JOU", "WTH.TRN"].iter().for_each(|name| fs::remove_file(folder.path().join(name)).unwrap());
        }
        let before = files_in(folder.path());
        for name in ["WTH.wtb", "wthor.wtb"] {
            let refusal = export(&folder.path().join(name), &[between("Ann", "2006")]).unwrap_err();
            assert!(refusal.contains("WTH_2005.wtb"), "{refusal}");
        }
        assert!(files_in(folder.path()) == before);

        for player in ["Ann", "Bob"] {
            export(&folder.path().join("mine.wtb"), &[between(player, "2006")]).unwrap();
            assert_eq!(black_players(&folder.path().join("mine.wtb")), [Some(player.into())]);
        }
        assert_eq!(black_players(&theirs), [has_names.then(|| "Champion".into())]);
        assert!(before.iter().all(|file| files_in(folder.path()).contains(file)));
    }
}

#[test]
fn shared_names_are_not_given_to_games_that_were_numbered_for_others() {
    let (theirs, ours) = (federation(), tempfile::tempdir().unwrap());
    for player in ["Ann", "Bob"] {
        export(&ours.path().join("mine.wtb"), &[between(player, "2006")]).unwrap();
    }
    assert!(files_in(ours.path()).iter().map(|(name, _)| name).eq(["WTH.JOU", "WTH.TRN", "mine.wtb"]));
    assert_eq!(black_players(&ours.path().join("mine.wtb")), [Some("Bob".into())]);
    for (from, to, name) in [(&theirs, &ours, "WTH_2005.wtb"), (&ours, &theirs, "mine.wtb")] {
        fs::copy(from.path().join(name), to.path().join(name)).unwrap();
        assert_eq!(black_players(&to.path().join(name)), [None]);
    }
    fs::remove_file(theirs.path().join("WTH_2005.wtb"))
        .and(fs::remove_file(theirs.path().join("mine.wtb")))
        .unwrap();
    assert!(export(&theirs.path().join("WTH.wtb"), &[]).unwrap_err().contains("WTH.JOU"));
}
