//! Libraries whose files have been cut, changed or lost.

use std::fs;

use dawnstone::library::{Fault, Repair, verify};

use super::*;

fn change(folder: &TempDir, file: &str, change: impl FnOnce(&mut Vec<u8>)) {
    let path = folder.path().join(file);
    let mut bytes = fs::read(&path).unwrap();
    change(&mut bytes);
    fs::write(path, bytes).unwrap();
}

fn stored(games: &[Transcript<othello::Position>]) -> TempDir {
    library_of(games).0
}

fn sound_games(folder: &TempDir) -> Vec<Transcript<othello::Position>> {
    Library::open(folder).unwrap().games().unwrap().flatten().collect()
}

#[test]
fn a_torn_tail_is_dropped() {
    let games = othello_games(0..4);
    for cut in (1..80).step_by(7) {
        let folder = stored(&games[..3]);
        change(&folder, "games.log", |log| log.truncate(log.len() - cut));
        let verified = verify(&folder).unwrap();
        assert!(verified.damage.is_empty() && verified.torn_bytes > 0);
        assert!(
            verified.size.games == 2
                && matches!(verified.repair, Some(Repair::Ahead(3, _)))
                && !verified.cut_short
        );
        add(folder.path(), &games[2..]);
        assert!(sound_games(&folder) == games);
        assert!(verify(&folder).is_ok_and(|verified| verified.damage.is_empty() && verified.torn_bytes == 0));
    }
}

#[test]
fn any_changed_byte_of_the_log_is_reported_and_costs_one_game_at_most() {
    let games = othello_games(0..3);
    let folder = stored(&games);
    let log = fs::read(folder.path().join("games.log")).unwrap();
    for offset in 0..log.len() {
        change(&folder, "games.log", |bytes| {
            bytes.clone_from(&log);
            bytes[offset] ^= 1 << (offset % 8);
        });
        let (verified, left) = (verify(&folder).unwrap(), sound_games(&folder));
        assert!(
            left.len() == if offset < 16 { 3 } else { 2 } && left.iter().all(|game| games.contains(game))
        );
        let [damage] = verified.damage[..] else { panic!("byte {offset}: {verified:?}") };
        assert!((damage.offset..damage.offset + damage.bytes).contains(&(offset as u64)));
    }
}

#[test]
fn a_log_that_is_cut_in_half_fails_verify_until_that_is_accepted() {
    let folder = stored(&othello_games(0..20));
    change(&folder, "games.log", |log| log.truncate(log.len() / 2));
    assert!(!sound_games(&folder).is_empty() && verify(&folder).unwrap().cut_short);
    fs::remove_file(folder.path().join("lost.txt")).unwrap();
    assert!(!verify(&folder).unwrap().cut_short);
}

#[test]
fn games_are_found_again_after_bytes_are_lost_and_can_be_added_after_damage() {
    let games = othello_games(0..21);
    let folder = stored(&games[..20]);
    change(&folder, "games.log", |log| drop(log.drain(500..503)));
    add(folder.path(), &games[20..]);
    assert_eq!((sound_games(&folder).len(), verify(&folder).unwrap().damage.len()), (20, 1));
}

#[test]
fn a_missing_stale_cut_or_foreign_index_is_made_again() {
    let games = othello_games(0..61);
    let older = fs::read(stored(&games[..60]).path().join("index")).unwrap();
    let another = fs::read(stored(&games[5..9]).path().join("index")).unwrap();
    let cases = [
        (None, Repair::Missing),
        (Some(&older[..]), Repair::Behind),
        (Some(&older[..older.len() - 8]), Repair::Damaged),
        (Some(&[][..]), Repair::Damaged),
        (Some(&another[..]), Repair::Ahead(4, library_of(&games[5..9]).1.size().log_bytes)),
    ];
    for (index, repair) in cases {
        let folder = stored(&games);
        let path = folder.path().join("index");
        index.map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes)).unwrap();
        let library = Library::open(&folder).unwrap();
        assert!(games.iter().all(|game| knows(&library, game)));
        assert_eq!((library.repair(), verify(&folder).unwrap().repair), (Some(repair), None));
    }
}

#[test]
fn damage_inside_the_index_never_changes_an_answer() {
    let games = othello_games(0..30);
    let answers = |library: &Library<othello::Position>| {
        let mut all = String::new();
        for mut record in games.iter().map(|game| game.record.clone()) {
            while record.undo().is_some() {
                all += &format!("{:?}", library.lookup(record.position()).unwrap().ranked());
                if record.moves().len() < 5 {
                    all += &format!("{:?}", library.games_behind(&record, Matching::Order, 30).unwrap());
                }
            }
        }
        all
    };
    let (folder, mut rng) = (stored(&games), Rng::seed_from_u64(1));
    let (expected, mut mended) = (answers(&Library::open(&folder).unwrap()), 0);
    for round in 0..16 {
        change(&folder, "index", |index| {
            // The heap is at the end.
            let from = rng.random_range(if round < 8 { 0 } else { index.len() * 4 / 5 }..index.len() - 64);
            index[from..from + 1 + round % 2 * 63]
                .iter_mut()
                .for_each(|byte| *byte = if round % 4 == 1 { 0 } else { !*byte });
        });
        let library = Library::open(&folder).unwrap();
        assert!(answers(&library) == expected);
        mended += usize::from(library.repair().is_some());
    }
    assert!(mended >= 8);
}

#[test]
fn verify_and_a_writer_both_mend_an_index_that_is_damaged_inside() {
    let (games, folder) = (othello_games(0..41), tempfile::tempdir().unwrap());
    let spoil = || change(&folder, "index", |index| index[1000..20_000].fill(0));
    add(folder.path(), &games[..40]);
    spoil();
    assert_eq!([(); 2].map(|()| verify(&folder).unwrap().repair), [Some(Repair::Damaged), None]);
    spoil();
    let mut writer = Writer::open(&folder, &START).unwrap();
    assert_eq!(games.iter().filter(|game| writer.add(game).unwrap()).count(), 1);
    drop(writer);
    assert!(verify(&folder).is_ok_and(|verified| verified.repair.is_none() && verified.size.games == 41));
}

#[test]
fn a_library_that_cannot_be_written_is_indexed_in_memory() {
    let games = othello_games(0..5);
    let folder = stored(&games);
    // Permissions do not hold back the superuser, but a folder in the file's way does.
    fs::remove_file(folder.path().join("index"))
        .and_then(|()| fs::create_dir(folder.path().join("index.new")))
        .unwrap();
    let library = Library::open(&folder).unwrap();
    assert!(games.iter().all(|game| knows(&library, game)) && !folder.path().join("index").exists());
}

#[test]
fn foreign_cut_and_newer_files_are_refused_and_left_alone() {
    let folder = stored(&othello_games(0..1));
    let log = folder.path().join("games.log");
    let newer =
        [&b"DAWNGAME\x03\0\x08\0"[..], &crc32fast::hash(b"DAWNGAME\x03\0\x08\0").to_le_bytes()].concat();
    for bytes in
        [&b""[..], b"DAWNGAME\x01", &[0xff; 5000], b"some other program's log, with lines in it", &newer]
    {
        fs::write(&log, bytes).unwrap();
        let errors = [
            Library::<othello::Position>::open(&folder).err(),
            Writer::open(&folder, &START).err(),
            verify(&folder).err(),
        ];
        for error in errors.map(Option::unwrap) {
            assert!(
                matches!(
                    (error.fault(), bytes == newer),
                    (Fault::Foreign(_), false) | (Fault::Newer(3), true)
                ),
                "{error}"
            );
        }
        assert_eq!(fs::read(&log).unwrap(), bytes);
    }
    assert!(matches!(Writer::open(&log, &START).err().unwrap().fault(), Fault::Foreign(_)));
    fs::remove_file(&log).unwrap();
    assert!(matches!(Writer::open(&folder, &START).err().unwrap().fault(), Fault::Foreign(_)));
}
