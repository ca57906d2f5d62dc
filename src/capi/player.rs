//! Opponents: the engine at a level, or any other player of ours that a spec names.

use std::ffi::c_char;

use super::engine::{DawnstoneStop, flag};
use super::game::{DawnstonePosition, other_kind, record};
use super::{Fallible, guard, read_text, required, status};
use crate::arena::{Either, Playable, Spec, either};
use crate::game::{Player, Record, Turn};
use crate::library::{Kind, Recordable};
use crate::search::Stop;
use crate::{gomoku, othello};

/// An opponent for one game, rule and size. It has an engine of its own, if it needs one.
pub struct DawnstonePlayer {
    player: Either<Seat<othello::Position>, Seat<gomoku::Position>>,
    kind: Kind,
}

type Seat<G> = Box<dyn Player<G>>;

fn seat<G: Playable>(spec: &Spec, record: &Record<G>) -> Fallible<Seat<G>> {
    record.start().check_start(spec)?;
    Ok(G::player(spec)?)
}

fn choose<G: Playable>(player: &mut Seat<G>, record: &Record<G>, seed: u64, stop: &Stop) -> Fallible<usize> {
    Ok(record.position().action_of(player.choose(&Turn::new(record, seed, stop))?))
}

/// The player that `spec` names, for the game, rule and size of `position`. "engine,level=3" is the engine at a level
/// from 1 to 10, and "engine,time=0.5,book=starter-othello" plays from a book while it can. Any spec of the `match`
/// command will do, except another program. Returns NULL on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dawnstone_player_new(
    spec: *const c_char,
    position: Option<&DawnstonePosition>,
) -> Option<Box<DawnstonePlayer>> {
    guard(|| {
        // SAFETY: the caller passes a C string or null.
        let spec: Spec = required("spec", unsafe { read_text("spec", spec) }?)?.parse()?;
        // Writing to a program that has ended raises SIGPIPE, which by default kills a C program.
        if spec.is_program() {
            return Err("spec names another program, which the C API cannot start: expected one of Dawnstone's players".into());
        }
        let record = record(position)?;
        let player = match record {
            Either::Othello(record) => Either::Othello(seat(&spec, record)?),
            Either::Gomoku(record) => Either::Gomoku(seat(&spec, record)?),
        };
        Ok(Box::new(DawnstonePlayer { player, kind: either!(record, record => record.start().kind()) }))
    })
}

/// Returns the player's move, without playing it. `seed` decides its random choices, such as a low level's mistakes, so
/// pass a different seed for each move. Raising `stop`, which may be NULL, makes the player move at once. It fails if
/// the game is over.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_player_choose(
    player: Option<&mut DawnstonePlayer>,
    position: Option<&DawnstonePosition>,
    seed: u64,
    stop: Option<&DawnstoneStop>,
) -> i32 {
    status(|| {
        let DawnstonePlayer { player, kind } = required("player", player)?;
        let stop = flag(stop);
        match (player, record(position)?) {
            (Either::Othello(player), Either::Othello(record)) => choose(player, record, seed, &stop),
            (Either::Gomoku(player), Either::Gomoku(record)) if record.start().kind() == *kind => {
                choose(player, record, seed, &stop)
            }
            (_, record) => other_kind(record, *kind),
        }
    })
}

/// Makes the player forget its last game, resets its clock, and returns 0.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_player_new_game(player: Option<&mut DawnstonePlayer>) -> i32 {
    status(|| {
        either!(&mut required("player", player)?.player, player => player.new_game());
        Ok(0)
    })
}

/// Frees a player. NULL is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn dawnstone_player_free(player: Option<Box<DawnstonePlayer>>) {
    guard(|| {
        drop(player);
        Ok(())
    });
}
