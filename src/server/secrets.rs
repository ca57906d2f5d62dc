//! The token, and the folder that keeps it from one start to the next.
//!
//! That folder is among the user's own program state, so that copying or sharing a library never passes the token
//! on. Each `--library` has its own: whoever is given the link to one library gains nothing for another.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::storage;
use anyhow::Context;
use etcetera::BaseStrategy;
use subtle::ConstantTimeEq;

const RANDOM_BYTES: usize = 24;

/// Random bytes, in hexadecimal.
pub struct Secret(String);

impl Secret {
    fn fresh() -> anyhow::Result<Secret> {
        let mut bytes = [0; RANDOM_BYTES];
        getrandom::fill(&mut bytes).map_err(|fault| anyhow::anyhow!("cannot make a token: {fault}"))?;
        Ok(Secret(bytes.iter().map(|byte| format!("{byte:02x}")).collect()))
    }

    /// The secret in this file. One that is missing, damaged or open to other users is replaced.
    fn kept_in(path: &Path) -> anyhow::Result<Secret> {
        if let Ok(text) = fs::read_to_string(path) {
            let text = text.trim();
            let is_whole =
                text.len() == 2 * RANDOM_BYTES && text.bytes().all(|byte| byte.is_ascii_hexdigit());
            if is_whole && is_private(path)? {
                return Ok(Secret(text.into()));
            }
        }
        let secret = Secret::fresh()?;
        storage::replace_private(path, format!("{secret}\n").as_bytes())?;
        Ok(secret)
    }

    /// Takes the same time however much of `guess` is right.
    pub fn matches(&self, guess: &str) -> bool {
        self.0.as_bytes().ct_eq(guess.as_bytes()).into()
    }
}

impl Display for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub struct Secrets {
    /// Opens every route.
    pub token: Secret,
    /// Opens nothing but the page's own files, which a browser asks for without the token. It travels in a cookie,
    /// and a browser sends that to every port of the host.
    pub page_key: Secret,
    /// Tells this library's secrets from another's.
    pub id: String,
    /// Where the token is kept, or why it will last only until the server stops.
    pub file: anyhow::Result<PathBuf>,
}

impl Secrets {
    pub fn of(library: &Path) -> anyhow::Result<Secrets> {
        let id = format!("{:08x}", crc32fast::hash(resolve(library)?.as_os_str().as_encoded_bytes()));
        Secrets::kept(&id).or_else(|fault| {
            Ok(Secrets { token: Secret::fresh()?, page_key: Secret::fresh()?, id, file: Err(fault) })
        })
    }

    fn kept(id: &str) -> anyhow::Result<Secrets> {
        let places = etcetera::choose_base_strategy()?;
        let state = places.state_dir().unwrap_or_else(|| places.data_dir());
        let folder = state.join("dawnstone").join("tokens").join(id);
        let name = || folder.display().to_string();
        let file = folder.join("token");
        Ok(Secrets {
            token: Secret::kept_in(&file).with_context(name)?,
            page_key: Secret::kept_in(&folder.join("page-key")).with_context(name)?,
            id: id.into(),
            file: Ok(file),
        })
    }
}

/// One spelling of a folder's path, which stays the same when the folder is made.
fn resolve(folder: &Path) -> io::Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for part in &std::path::absolute(folder)? {
        resolved.push(part);
        resolved = resolved.canonicalize().unwrap_or(resolved);
    }
    Ok(resolved)
}

#[cfg(unix)]
fn is_private(path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;
    Ok(fs::metadata(path)?.mode() & 0o077 == 0)
}

/// Windows keeps a user's profile from other users.
#[cfg(not(unix))]
fn is_private(_: &Path) -> io::Result<bool> {
    Ok(true)
}
