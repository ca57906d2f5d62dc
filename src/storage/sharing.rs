//! Doing on Windows what Unix allows at once, when other programs have a file open.
//!
//! On Windows, whoever opens a file says what others may do with it meanwhile (its *sharing mode*), and a lock keeps
//! readers out as well as writers. Virus scanners and search indexers open each new file for a moment.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind};
#[cfg(windows)]
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

/// How long to wait for another program to close a file, and how often to try.
const PATIENCE: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(5);

/// On Windows, this file is in a folder while a program has its [turn](take_turn) there.
pub(super) const TURN: &str = ".dawnstone-turn";

const ERROR_SHARING_VIOLATION: i32 = 32;
#[cfg(windows)]
const FILE_SHARE_READ: u32 = 1;
#[cfg(windows)]
const FILE_SHARE_DELETE: u32 = 4;
#[cfg(windows)]
const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;

fn is_sharing_violation(error: &io::Error) -> bool {
    cfg!(windows) && error.raw_os_error() == Some(ERROR_SHARING_VIOLATION)
}

/// Repeats `attempt` while its error may mean that a file is open elsewhere. Windows often calls that "access denied".
fn retry<T>(patience: Duration, mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let may_pass =
        |error: &io::Error| error.kind() == ErrorKind::PermissionDenied || is_sharing_violation(error);
    let started = Instant::now();
    loop {
        match attempt() {
            Err(error) if may_pass(&error) && started.elapsed() < patience => thread::sleep(PAUSE),
            outcome => return outcome,
        }
    }
}

/// Renames a file or a folder. On Windows this waits a little for any program that has either open.
pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    if cfg!(windows) { retry(PATIENCE, || fs::rename(from, to)) } else { fs::rename(from, to) }
}

/// Opens a file that others can still read, but cannot claim while it is open. The error is `WouldBlock` if one has.
#[cfg(not(windows))]
pub(super) fn claim(options: &mut OpenOptions, path: &Path) -> io::Result<File> {
    let file = options.open(path)?;
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => Err(ErrorKind::WouldBlock.into()),
        // A file system without locks is still of use to one program.
        _ => Ok(file),
    }
}

/// Opens a file that others can still read, but cannot claim while it is open. The error is `WouldBlock` if one has.
#[cfg(windows)]
pub(super) fn claim(options: &mut OpenOptions, path: &Path) -> io::Result<File> {
    let file = options.share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE).open(path);
    file.map_err(|error| if is_sharing_violation(&error) { ErrorKind::WouldBlock.into() } else { error })
}

/// Waits until no other program has its turn in `folder`. The turn lasts until the file is closed.
#[cfg(not(windows))]
pub(super) fn take_turn(folder: &Path) -> io::Result<File> {
    // A file system without locks is still of use to one program.
    File::open(folder).inspect(|folder| _ = folder.lock())
}

/// Waits until no other program has its turn in `folder`. The turn lasts until the file is closed.
#[cfg(windows)]
pub(super) fn take_turn(folder: &Path) -> io::Result<File> {
    // Windows cannot lock a folder. It removes this file even if the program is killed.
    let mut options = File::options();
    options.write(true).create(true).truncate(false).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    retry(PATIENCE, || options.open(folder.join(TURN)))
}

/// Removes a file that may be mapped. Windows does so only once the last program has closed it.
pub(super) fn remove_when_closed(path: &Path) -> io::Result<()> {
    #[cfg(windows)]
    return File::options().read(true).custom_flags(FILE_FLAG_DELETE_ON_CLOSE).open(path).map(drop);
    #[cfg(not(windows))]
    fs::remove_file(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg_attr(target_family = "wasm", ignore = "there is no clock to wait by")]
    fn only_a_refusal_that_may_pass_is_tried_again_and_not_for_ever() {
        let after = |refusals: u32, kind: ErrorKind, patience| {
            let mut attempts = 0;
            let outcome = retry(patience, || {
                attempts += 1;
                if attempts > refusals { Ok(attempts) } else { Err(kind.into()) }
            });
            outcome.map_err(|error| error.kind())
        };
        assert_eq!(after(3, ErrorKind::PermissionDenied, Duration::MAX), Ok(4));
        assert_eq!(after(1, ErrorKind::NotFound, Duration::MAX), Err(ErrorKind::NotFound));
        assert_eq!(after(u32::MAX, ErrorKind::PermissionDenied, 3 * PAUSE), Err(ErrorKind::PermissionDenied));
    }

    #[test]
    #[cfg_attr(target_family = "wasm", ignore = "there are no files")]
    fn a_claimed_file_can_be_read_but_not_claimed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("log");
        fs::write(&path, "rows").unwrap();
        let try_claim = || claim(File::options().read(true).write(true), &path);
        let first = try_claim().unwrap();
        assert_eq!(try_claim().unwrap_err().kind(), ErrorKind::WouldBlock);
        assert_eq!(fs::read(&path).unwrap(), b"rows");
        drop(first);
        assert!(try_claim().is_ok());
    }
}
