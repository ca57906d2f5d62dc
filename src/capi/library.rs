//! Reading a library: what has been played.

use std::ffi::c_char;

use super::game::{DawnstonePosition, other_kind, record};
use super::{DAWNSTONE_ERROR, Fallible, action, guard, read_text, required, status, write_all};
use crate::arena::{Either, Playable, either};
use crate::library::{Kind, Library, Reply};
use crate::{gomoku, othello};

/// A library of recorded games of one game, rule and size, open for reading.
pub struct DawnstoneLibrary(Either<Library<othello::Position>, Library<gomoku::Position>>);

/// A move that has been played in the library's games, with its results for the side that played it. In a symmetric
/// position, moves that are mirror images count as one.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct DawnstoneReply {
    /// The move.
    pub action: i32,
    /// The games in which it was played, those with no known result included.
    pub games: u32,
    /// Those that its side won.
    pub wins: u32,
    /// Those that were drawn.
    pub draws: u32,
    /// Those that its side lost.
    pub losses: u32,
}

/// What a library knows of a position.
struct Played {
    games: u64,
    replies: Vec<DawnstoneReply>,
}

impl Played {
    fn find(library: Option<&DawnstoneLibrary>, position: Option<&DawnstonePosition>) -> Fallible<Played> {
        match (&required("library", library)?.0, record(position)?) {
            (Either::Othello(library), Either::Othello(record)) => Played::of(library, record.position()),
            (Either::Gomoku(library), Either::Gomoku(record)) => Played::of(library, record.position()),
            (library, record) => other_kind(record, either!(library, library => library.kind())),
        }
    }

    fn of<G: Playable>(library: &Library<G>, position: &G) -> Fallible<Played> {
        let found = library.lookup(position)?;
        let mut replies = Vec::new();
        for Reply { mv, games, wins, draws, losses } in found.ranked() {
            replies.push(DawnstoneReply { action: action(position, mv), games, wins, draws, losses });
        }
        Ok(Played { games: found.games(), replies })
    }
}

/// Opens the library at `path`, which is in UTF-8. "starter-othello" and "starter-gomoku" open the built-in libraries,
/// unless such a path exists. Games that are added later may not be visible until you open it again. Returns NULL on
/// failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dawnstone_library_open(path: *const c_char) -> Option<Box<DawnstoneLibrary>> {
    guard(|| {
        // SAFETY: the caller passes a C string or null.
        let path = required("path", unsafe { read_text("path", path) }?)?;
        Ok(Box::new(DawnstoneLibrary(match Kind::of(path)? {
            Kind::Othello => Either::Othello(Library::open(path)?),
            Kind::Gomoku(..) => Either::Gomoku(Library::open(path)?),
        })))
    })
}

/// The number of games that reached the position, by any order of moves and in any orientation.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_library_games(
    library: Option<&DawnstoneLibrary>,
    position: Option<&DawnstonePosition>,
) -> i64 {
    guard(|| Ok(Played::find(library, position)?.games.try_into()?)).unwrap_or(DAWNSTONE_ERROR.into())
}

/// Writes the moves that were played from this position, the best first, and returns their count. Room for
/// `DAWNSTONE_MAX_MOVES` is always enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dawnstone_library_replies(
    library: Option<&DawnstoneLibrary>,
    position: Option<&DawnstonePosition>,
    replies: *mut DawnstoneReply,
    capacity: usize,
) -> i32 {
    status(|| {
        let found = Played::find(library, position)?.replies;
        // SAFETY: the caller states the buffer's capacity.
        unsafe { write_all("replies", &found, replies, capacity) }.map(|()| found.len())
    })
}

/// Closes a library. NULL is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_library_free(library: Option<Box<DawnstoneLibrary>>) {
    drop(library);
}
