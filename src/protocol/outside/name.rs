//! What to call another program. Its command line may hold a password, so no more of that is shown than its file.

use std::fmt;
use std::path::Path;

use super::{Process, Protocol, Terms, words};
use crate::protocol::{gomocup, gtp, nboard};
use crate::search::Stop;

/// The most characters of a name.
const LONGEST_NAME: usize = 64;

/// The program that a player's text names.
pub(crate) struct Program<'a> {
    protocol: &'a str,
    command: &'a str,
    ask: fn(&[String], &Terms, &Stop) -> Option<String>,
}

impl<'a> Program<'a> {
    /// `None` unless `text` is `PROTOCOL:COMMAND`.
    pub fn of(text: &'a str) -> Option<Self> {
        let (protocol, command) = text.split_once(':')?;
        let ask = match protocol {
            "gtp" => ask::<gtp::Client>,
            "nboard" => ask::<nboard::Client>,
            "pbrain" => ask::<gomocup::Client>,
            _ => return None,
        };
        Some(Program { protocol, command, ask })
    }

    /// The name that it gives, or else its file's. A copy is started just for this, so that a program that takes
    /// the question badly still plays.
    pub fn name(&self, terms: &Terms, stop: &Stop) -> String {
        let words = words::split(self.command).unwrap_or_default();
        let given = (self.ask)(&words, terms, stop);
        let file = words.first().and_then(|path| Path::new(path).file_name()?.to_str());
        let mut names = given.as_deref().into_iter().chain(file).map(tidy);
        names.find(|name| !name.is_empty()).unwrap_or_else(|| self.protocol.into())
    }
}

/// The protocol and the first word of the command.
impl fmt::Display for Program<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = self.command.split_whitespace();
        write!(f, "{}:{}", self.protocol, words.next().unwrap_or_default())?;
        f.write_str(if words.next().is_some() { " …" } else { "" })
    }
}

fn ask<P: Protocol>(command: &[String], terms: &Terms, stop: &Stop) -> Option<String> {
    let process = Process::start(command, P::FAREWELL).ok()?;
    P::name(&process.converse(terms.timeout(), stop)).ok()
}

/// A name with the first word of its version, which may go on to say how the program was built and started.
pub(in crate::protocol) fn with_version(name: &str, version: &str) -> String {
    match version.split_whitespace().next() {
        Some(version) if !name.trim().is_empty() => format!("{name} {version}"),
        _ => name.into(),
    }
}

/// A short line that is safe to show in a terminal.
fn tidy(name: &str) -> String {
    let words = name.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let line: String = words.collect::<Vec<_>>().join(" ").chars().take(LONGEST_NAME).collect();
    line.trim_end().into()
}
