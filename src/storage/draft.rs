//! A file's next contents, on Windows.
//!
//! There a rename fails while a virus scanner has either file open. `atomic_write_file`, which serves elsewhere, would
//! give up at once and leave its draft behind.

use std::fs::File;
use std::io;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::paths::folder_of;
use super::sharing::rename;

/// A file beside its target, which is removed unless it is committed.
pub(crate) struct Draft {
    file: NamedTempFile,
    target: PathBuf,
}

impl Draft {
    pub fn open(target: PathBuf) -> io::Result<Draft> {
        // A file that `tempfile` opens itself is marked as temporary, and would stay so under its new name.
        let create = |path: &Path| File::create_new(path);
        let file = tempfile::Builder::new().prefix(".dawnstone").make_in(folder_of(&target), create)?;
        Ok(Draft { file, target })
    }

    pub fn commit(self) -> io::Result<()> {
        self.sync_all()?;
        let mut path = self.file.into_temp_path();
        rename(&path, &self.target)?;
        path.disable_cleanup(true);
        Ok(())
    }
}

impl Deref for Draft {
    type Target = File;

    fn deref(&self) -> &File {
        self.file.as_file()
    }
}

impl DerefMut for Draft {
    fn deref_mut(&mut self) -> &mut File {
        self.file.as_file_mut()
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::Write;

    use super::*;

    #[test]
    #[cfg_attr(target_family = "wasm", ignore = "there are no files")]
    fn a_draft_takes_its_targets_place_or_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let [file, obstacle] = ["file", "obstacle"].map(|name| folder.path().join(name));
        fs::write(&file, "old").unwrap();
        fs::create_dir_all(obstacle.join("inner")).unwrap();
        let draft = |target: &Path| {
            let mut draft = Draft::open(target.into()).unwrap();
            draft.write_all(b"new").unwrap();
            draft
        };
        drop(draft(&file));
        assert_eq!(fs::read(&file).unwrap(), b"old");
        draft(&file).commit().unwrap();
        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert!(draft(&obstacle).commit().is_err());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }

    #[test]
    #[cfg_attr(target_family = "wasm", ignore = "there are no files")]
    fn a_file_is_replaced_though_a_reader_has_it_open_for_a_moment() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        fs::write(&path, "old").unwrap();
        let mut options = File::options();
        #[cfg(windows)]
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 0);
        let reader = options.read(true).open(&path).unwrap();
        let draft = Draft::open(path.clone()).unwrap();
        std::thread::scope(|scope| {
            let committing = scope.spawn(|| draft.commit());
            std::thread::sleep(std::time::Duration::from_millis(100));
            drop(reader);
            committing.join().unwrap().unwrap();
        });
        assert_eq!(fs::read(&path).unwrap(), b"");
    }
}
