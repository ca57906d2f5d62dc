//! Which file a path really means.

use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf, Prefix};

/// As many symbolic links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// Follows `path` while it is a symbolic link. The file at the end need not exist.
pub(crate) fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        path = folder_of(&path).join(fs::read_link(&path)?);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

/// The folder that holds `path`.
pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether it names a device or a pipe of Windows, such as `NUL`. Those have no metadata to ask for.
pub(super) fn is_windows_device(path: &Path) -> bool {
    let Ok(path) = std::path::absolute(path) else { return false };
    let Some(Component::Prefix(prefix)) = path.components().next() else { return false };
    // `\\.\C:\games.txt` is a plain file.
    matches!(prefix.kind(), Prefix::DeviceNS(device) if !device.as_encoded_bytes().ends_with(b":"))
}

/// Whether something other than a file is there, such as a pipe or a device.
pub(super) fn is_stream(path: &Path) -> bool {
    is_windows_device(path) || path.exists() && !path.is_file()
}

/// Whether the extension is this one, in either letter case.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Whether two paths lead to one file, or would if it were made.
pub(super) fn is_same_file(first: &Path, second: &Path) -> bool {
    if first.is_file() && second.is_file() {
        return same_file::is_same_file(first, second).unwrap_or(false);
    }
    let place = |path| {
        let path = resolve(path).ok()?;
        // The usual file systems of Windows and macOS ignore letter case.
        let name = path.file_name()?;
        let name =
            if cfg!(any(windows, target_os = "macos")) { name.to_ascii_lowercase() } else { name.into() };
        Some(folder_of(&path).canonicalize().ok()?.join(name))
    };
    !first.exists() && place(first).is_some_and(|first| Some(first) == place(second))
}

/// Waits until a folder's list of names is on the disk, where the system has a way to ask.
pub(super) fn sync_names(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}
