//! Players named in text.

use std::fmt;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::OnceLock;
use std::time::Duration;

use super::gomoku::GomokuFile;
use crate::book::{self, Book, BookPlayer, Bookable, Margin};
use crate::game::Player;
use crate::library::{Kind, Library, LibraryPlayer, Matching, Recordable};
use crate::protocol::outside::Program;
use crate::search::{Level, Limits, Settings, SettingsError, Stop};

const MAX_WEIGHTS_BYTES: u64 = 16 << 20;

/// A player named in text: `NAME[,key=value…]`.
///
/// The name is a built-in player, the path of a weights file, or `PROTOCOL:COMMAND` for another
/// program. The keys are `depth`, `time` (seconds a move), `nodes`, `level`, `threads` and `hash`
/// (megabytes); for Othello, `clock` (seconds a game); and for another program, `timeout` (seconds to wait for
/// any answer). Any player takes `library`, the path of a [library](LibraryPlayer) to play from, and `match`,
/// which is `position` or `order`; and `book`, the path of a [book](BookPlayer) to play from, with its [`margin`](Margin).
///
/// ```
/// use dawnstone::arena::Spec;
///
/// let player = "swh,depth=4".parse::<Spec>()?.othello()?;
/// # Ok::<(), dawnstone::arena::SpecError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Spec {
    text: String,
    pub(super) name: String,
    keys: Vec<String>,
    pub(super) limits: Limits,
    pub(super) settings: Settings,
    pub(super) timeout: Option<Duration>,
    pub(super) level: Option<Level>,
    pub(super) game_time: Option<Duration>,
    library: Option<PathBuf>,
    matching: Matching,
    book: Option<PathBuf>,
    margin: Margin,
    /// The Gomoku file that the name stands for, once it has been read.
    pub(super) file: OnceLock<Result<GomokuFile, SpecError>>,
}

/// Why a [`Spec`] gives no player.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("player {spec:?}: {fault}")]
pub struct SpecError {
    spec: String,
    fault: String,
}

impl FromStr for Spec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Spec, SpecError> {
        let (limits, settings) = Default::default();
        let mut spec = Spec {
            text: text.into(),
            name: String::new(),
            keys: Vec::new(),
            limits,
            settings,
            timeout: None,
            level: None,
            game_time: None,
            library: None,
            matching: Matching::default(),
            book: None,
            margin: Margin::default(),
            file: OnceLock::new(),
        };
        // Keys are taken from the right, so a command or a path may hold commas of its own. What
        // is followed by a quote or another word is still part of the command.
        let mut name = text.trim().trim_end_matches(',');
        while let Some((head, pair)) = name.rsplit_once(',')
            && let Some((key, value)) = pair.split_once('=')
            && key.trim().chars().all(|c| c.is_ascii_alphabetic())
            && !(Program::of(name).is_some() && value.trim().contains([' ', '"', '\'']))
        {
            spec.set(&key.trim().to_ascii_lowercase(), value.trim()).map_err(|fault| spec.error(fault))?;
            name = head.trim_end();
        }
        if spec.has_key("match") && spec.library.is_none() {
            return Err(spec.error("match needs a library to match against: add library=PATH"));
        }
        if spec.has_key("margin") && spec.book.is_none() {
            return Err(spec.error("margin needs a book to choose from: add book=PATH"));
        }
        Ok(Spec { name: name.into(), ..spec })
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl Spec {
    /// The library that the player reads, if it has one.
    pub fn library(&self) -> Option<&Path> {
        self.library.as_deref()
    }

    /// Whether it plays from a library or a book.
    pub(super) fn has_book_or_library(&self) -> bool {
        self.library.is_some() || self.book.is_some()
    }

    pub(crate) fn is_program(&self) -> bool {
        Program::of(&self.name).is_some()
    }

    /// This player without its library, which may not have been made yet.
    #[must_use]
    pub fn without_library(&self) -> Spec {
        Spec { library: None, ..self.clone() }
    }

    /// The player's name in game records. A built-in player is named by its spec. Another program is named as it names
    /// itself, or else by its file name: its arguments may hold a password, so they are never used.
    ///
    /// Another program is started in order to ask for its name, and `stop` cancels the wait for its answer.
    ///
    /// ```
    /// use dawnstone::arena::Spec;
    /// use dawnstone::search::Stop;
    ///
    /// let spec: Spec = "gtp:/no/such/client --password swordfish".parse()?;
    /// assert_eq!(spec.record_name(&Stop::default()), "client");
    /// # Ok::<(), dawnstone::arena::SpecError>(())
    /// ```
    pub fn record_name(&self, stop: &Stop) -> String {
        Program::of(&self.name).map_or_else(|| self.text.clone(), |program| program.name(&self.terms(), stop))
    }

    /// The [names](Self::record_name) of a match's players. If two different players have one name, they get
    /// `(1)` and `(2)` after it.
    pub fn record_names([a, b]: [&Spec; 2], stop: &Stop) -> [String; 2] {
        let first = a.record_name(stop);
        if a.text == b.text {
            return [first.clone(), first];
        }
        Spec::tell_apart([first, b.record_name(stop)])
    }

    /// The [names](Self::record_name) of the players of a tournament. A name that an earlier player has gets the
    /// player's number after it.
    pub fn distinct_names(specs: &[Spec], stop: &Stop) -> Vec<String> {
        let mut names = Vec::new();
        for (spec, number) in specs.iter().zip(1..) {
            let name = spec.record_name(stop);
            names.push(if names.contains(&name) { format!("{name} ({number})") } else { name });
        }
        names
    }

    /// The names of two different players, which are numbered if they are the same.
    pub(crate) fn tell_apart([first, second]: [String; 2]) -> [String; 2] {
        if first == second { [1, 2].map(|number| format!("{first} ({number})")) } else { [first, second] }
    }

    /// `player`, with its book and its library if it has them. The library is asked first.
    pub(super) fn with_book_and_library<G: Bookable>(
        &self,
        mut player: Box<dyn Player<G>>,
    ) -> Result<Box<dyn Player<G>>, SpecError> {
        if let Some(path) = &self.book {
            let book = Book::open(path).map_err(|fault| self.error(fault))?;
            player = Box::new(BookPlayer::new(book, self.margin, player));
        }
        let Some(path) = &self.library else { return Ok(player) };
        let library = Library::open(path).map_err(|fault| self.error(fault))?;
        Ok(Box::new(LibraryPlayer::new(library, self.matching, player)))
    }

    /// Checks that the library and the book, if it has them, are of the rule and size of `start`.
    pub(super) fn check_kind(&self, start: &impl Recordable) -> Result<(), SpecError> {
        let library = self.library().map(Kind::of).transpose().map_err(|fault| self.error(fault))?;
        let book = self.book.as_ref().map(book::kind_of).transpose().map_err(|fault| self.error(fault))?;
        for (name, kind) in [("library", library), ("book", book)] {
            if let Some(kind) = kind.filter(|&kind| kind != start.kind()) {
                return Err(self.error(format!(
                    "its {name} holds {kind}, not {}: give it a {name} of the same game, rule and size",
                    start.kind()
                )));
            }
        }
        Ok(())
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let count = || {
            let number = value.parse::<std::num::NonZeroU64>().map(u64::from);
            number.map_err(|_| format!("{key}={value}: expected a whole number above 0"))
        };
        let seconds = || {
            let time = value.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
            time.ok_or(format!("{key}={value}: expected seconds, such as 0.5"))
        };
        match key {
            _ if self.has_key(key) => return Err(format!("{key} is given twice")),
            "depth" => self.limits.depth = Some(count()?.try_into().unwrap_or(u32::MAX)),
            "nodes" => self.limits.nodes = Some(count()?),
            "time" => self.limits.time = Some(seconds()?),
            "threads" => self.settings.threads = count()?.try_into().unwrap_or(usize::MAX),
            "hash" => self.settings.hash_megabytes = count()?.try_into().unwrap_or(usize::MAX),
            "library" | "book" if value.is_empty() => return Err(format!("{key}=: expected a path")),
            "book" => self.book = Some(value.into()),
            "margin" => self.margin = value.parse().map_err(|fault| format!("margin={value}: {fault}"))?,
            "library" => self.library = Some(value.into()),
            "match" => self.matching = value.parse().map_err(|fault| format!("match={value}: {fault}"))?,
            "level" => self.level = Some(value.parse().map_err(|fault| format!("level={value}: {fault}"))?),
            "clock" => self.game_time = Some(seconds()?),
            "timeout" => self.timeout = Some(seconds()?),
            _ => {
                return Err(format!(
                    "unknown key {key:?}: expected level, depth, time, clock, nodes, threads, hash, timeout, library, match, book or margin"
                ));
            }
        }
        self.keys.push(key.into());
        Ok(())
    }

    pub(super) fn error(&self, fault: impl ToString) -> SpecError {
        // Errors end up in logs, so a program's arguments are left out.
        let spec =
            Program::of(self.text.trim()).map_or_else(|| self.text.clone(), |program| program.to_string());
        SpecError { spec, fault: fault.to_string() }
    }

    pub(super) fn has_key(&self, key: &str) -> bool {
        self.keys.iter().any(|given| given == key)
    }

    /// The file that the name stands for, if it is none of the game's own `names`.
    pub(super) fn weights_file(&self, names: &str) -> Result<Vec<u8>, SpecError> {
        let mut bytes = Vec::new();
        match File::open(&self.name).and_then(|file| file.take(MAX_WEIGHTS_BYTES + 1).read_to_end(&mut bytes))
        {
            Ok(length) if length as u64 <= MAX_WEIGHTS_BYTES => Ok(bytes),
            Ok(_) => Err(self.error(format!("a weights file is limited to {MAX_WEIGHTS_BYTES} bytes"))),
            Err(error) if error.kind() == ErrorKind::NotFound => Err(self.error(format!(
                "there is no such file or built-in player: expected {names}, with any options after commas, as in engine,depth=6"
            ))),
            Err(_) if Path::new(&self.name).is_dir() => {
                Err(self.error("that is a folder: expected a weights file, such as an evolution's best.toml"))
            }
            Err(error) => Err(self.error(error)),
        }
    }

    /// Refuses any key that the player would ignore.
    pub(super) fn allow_keys(&self, allowed: &[&str]) -> Result<(), SpecError> {
        match self.keys.iter().find(|key| {
            !allowed.iter().chain(&["library", "match", "book", "margin"]).any(|known| known == key)
        }) {
            Some(key) => {
                let hint = if self.is_program() {
                    "; if it is an argument of the program, put it in quotes"
                } else {
                    ""
                };
                Err(self.error(format!("this player does not take the key {key}{hint}")))
            }
            None => Ok(()),
        }
    }

    /// The engine that `build` makes from this spec's settings, if its keys suit one.
    pub(super) fn engine<E>(
        &self,
        more_keys: &[&str],
        build: impl FnOnce(Settings) -> Result<E, SettingsError>,
    ) -> Result<E, SpecError> {
        self.allow_keys(&[&["depth", "time", "nodes", "threads", "hash"], more_keys].concat())?;
        build(self.settings).map_err(|fault| self.error(fault))
    }
}
