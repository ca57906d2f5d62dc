//! Dependent lookups among 10 million positions of Othello: in a library, in LMDB and SQLite holding the same
//! keys, and in two plain tables that show what folding the eight images costs. All are warm, and take turns.

mod plain;
#[path = "../../library/random_games.rs"]
mod random_games;
#[path = "../../library/reads.rs"]
mod reads;
#[path = "../../samples.rs"]
mod samples;

use std::error::Error;
use std::hint::black_box;

use dawnstone::game::Symmetry;
use dawnstone::library::{Found, Library, canonical_key};
use dawnstone::othello::{Move, Position};
use heed::byteorder::{BigEndian, NativeEndian};
use heed::types::{U32, U64};
use plain::{Table, plain_key};
use random_games::{fill, positions};
use reads::{LOOKUPS, chain, compare, memory_chain};
use samples::report;

const GAMES: u64 = 192_000;

#[inline(always)]
fn first_square(found: Found<Position>) -> usize {
    match found.replies().first().map(|reply| reply.mv) {
        Some(Move::Place(square)) => square.index(),
        _ => 0,
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let size = fill(&folder.path().join("library"), &Position::START, GAMES);
    report("library, bytes per position", &[size.index_bytes as f64 / size.positions as f64]);
    let library = Library::<Position>::open(folder.path().join("library"))?;
    let positions =
        positions(&Position::START, GAMES, 1, |position, i| position.transform(Symmetry::ALL[i % 8]));
    let mut keys: Vec<u64> = positions.iter().map(canonical_key).collect();
    keys.sort_unstable();
    keys.dedup();

    // SAFETY: nothing else opens the folder.
    let lmdb = unsafe { heed::EnvOpenOptions::new().map_size(1 << 32).open(&folder)? };
    let tree = lmdb.create_databases_and_commit(lmdb.write_txn()?, |opener, writing| {
        opener
            .create_database::<U64<BigEndian>, U32<NativeEndian>>(writing, None)
            .map(heed::CommitOrAbort::<_, ()>::Commit)
    })?;
    let (tree, mut loading) = (tree.unwrap_commit(), lmdb.write_txn()?);
    keys.iter()
        .try_for_each(|key| tree.put_with_flags(&mut loading, heed::PutFlags::APPEND, key, &(*key as u32)))?;
    loading.commit()?;
    let reading = lmdb.read_txn()?;

    let sqlite = rusqlite::Connection::open(folder.path().join("sqlite"))?;
    sqlite.execute_batch(
        "PRAGMA mmap_size = 2000000000; CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER); BEGIN",
    )?;
    let mut insert = sqlite.prepare("INSERT INTO t VALUES (?, ?)")?;
    let signed = |key: u64| (key ^ 1 << 63) as i64;
    keys.iter().try_for_each(|&key| insert.execute((signed(key), key as u32)).map(drop))?;
    sqlite.execute_batch("COMMIT; BEGIN")?;
    let mut select = sqlite.prepare("SELECT v FROM t WHERE k = ?")?;

    let folded = Table::of("folded", keys.len(), positions.iter().map(canonical_key));
    let images = positions
        .iter()
        .flat_map(|position| Symmetry::ALL.map(|symmetry| plain_key(&position.transform(symmetry))));
    let expanded = Table::of("expanded", 8 * keys.len(), images);

    let (memory, mut place, mut batches) = (memory_chain(), 0, positions.chunks_exact(LOOKUPS).cycle());
    compare(vec![
        ("memory read", Box::new(|| place = black_box((0..LOOKUPS).fold(place, |at, _| memory[at])))),
        chain("library", &positions, |position| first_square(library.lookup(position).unwrap())),
        (
            "library, in batches",
            Box::new(|| {
                black_box(
                    library.lookup_each(batches.next().unwrap()).flatten().map(first_square).sum::<usize>(),
                );
            }),
        ),
        chain("LMDB", &positions, |position| {
            tree.get(&reading, &canonical_key(position)).unwrap().unwrap() as usize
        }),
        chain("SQLite", &positions, |position| {
            select.query_row([signed(canonical_key(position))], |row| row.get::<_, u32>(0)).unwrap() as usize
        }),
        chain("folded", &positions, |position| folded.get(canonical_key(position))),
        chain("expanded", &positions, |position| expanded.get(plain_key(position))),
    ]);
    Ok(())
}
