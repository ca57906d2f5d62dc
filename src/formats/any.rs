//! Games from a file of any format.

use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::iter::once;
use std::path::{Path, PathBuf};

use super::format::{Format, is_named_as_games};
use super::left_out::Intake;
use super::recorder::Recorder;
use super::trees::Trees;
use super::{ReadError, Reading, Stated, Transcript, TreeReading};
use super::{ggf, grid, move_list, obf, pgn, psq, quest, renlib, rif, sgf, shared, sheets, wthor};
use crate::game::{Game, Record, Tree};
use crate::storage::{self, HEAD_BYTES, has_extension};
use crate::{gomoku, othello};

/// The games of a file, each with its line, or its number in a file that has no lines.
pub type Games<'a, G> = Box<dyn Iterator<Item = Result<(usize, Transcript<G>), ReadError>> + 'a>;

/// How far to look for a file's first game. renju.net's database has all its players before that.
const MOST_PEEKED_BYTES: u64 = 32 << 20;
const NOT_TEXT: &str = "this is not a text file";

/// A file whose format is known, and whose games are yet to be read.
///
/// ```
/// use dawnstone::formats::Source;
/// use dawnstone::gomoku::Position;
///
/// let file = "(;GM[4]RU[Renju]RE[B+R];B[hh]C[good](;W[ii])(;W[gg]))";
/// let mut source = Source::new("game.sgf".as_ref(), file.as_bytes())?;
/// let (rule, size) = source.stated().rule_and_size();
/// let mut games = source.gomoku(Position::new(rule, size)?);
/// assert_eq!(games.by_ref().count(), 1);
/// assert_eq!(games.left_out().to_string(), "1 variation, 1 comment");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Source<'a> {
    path: PathBuf,
    pub(super) format: Format,
    /// The first bytes as text.
    head: String,
    /// Whether those are the whole file.
    is_short: bool,
    is_paste: bool,
    /// Whether [`stated`](Self::stated) has read as far as it may, and found nothing.
    is_past_peek_limit: bool,
    file: Box<dyn Read + 'a>,
    intake: Intake,
    wthor_names: Option<wthor::Names>,
}

impl fmt::Debug for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source")
            .field("path", &self.path)
            .field("format", &self.format)
            .finish_non_exhaustive()
    }
}

impl<'a> Source<'a> {
    /// Tells the format of `file`, which was opened from `path`, by its extension or else by its first bytes.
    pub fn new(path: &Path, mut file: impl Read + 'a) -> io::Result<Source<'a>> {
        let bytes = storage::head(&mut file)?;
        let head = storage::decode(&bytes);
        let is_short = bytes.len() < HEAD_BYTES;
        Ok(Source {
            path: path.into(),
            format: Format::of(path, &bytes, &head),
            head,
            is_short,
            is_paste: false,
            is_past_peek_limit: false,
            // A terminal would be asked again after its end.
            file: Box::new(Cursor::new(bytes).chain(file.take(if is_short { 0 } else { u64::MAX }))),
            intake: Intake::default(),
            wthor_names: None,
        })
    }

    /// Text that was pasted. Its lines are one game if they can be, where a file's would be a game each.
    pub fn pasted(text: impl Read + 'a) -> io::Result<Source<'a>> {
        Ok(Source { is_paste: true, ..Source::new("-".as_ref(), text)? })
    }

    /// Makes a study in SGF or PGN give only its main line, as a game with a result does.
    #[must_use]
    pub fn with_main_lines_only(mut self) -> Self {
        self.intake.main_lines = true;
        self
    }

    /// Refuses a tree with more than this many moves, which is [`MAX_TREE_MOVES`](crate::game::MAX_TREE_MOVES) at most.
    #[must_use]
    pub fn with_most_moves(mut self, moves: usize) -> Self {
        self.intake.most_moves = self.intake.most_moves.min(moves);
        self
    }

    /// Gives WTHOR's games these names, in place of those in the files beside it.
    #[must_use]
    pub fn with_wthor_names(self, names: wthor::Names) -> Self {
        Source { wthor_names: Some(names), ..self }
    }

    /// Whether the file at `path`, found while walking a folder, should be read as games. The extension decides, except
    /// that a JSON file must also look like Othello Quest's.
    pub fn is_likely(path: &Path) -> bool {
        if !has_extension(path, "json") {
            return is_named_as_games(path);
        }
        let source = File::open(path).and_then(Source::pasted);
        source.map_or(true, |source| source.format == Format::Quest)
    }

    /// Whether each line is a separate entry, so that the file may be a list of positions.
    pub fn is_list(&self) -> bool {
        let is_plain = |sheet: Result<(_, sheets::Sheet), _>| !sheet.is_ok_and(|(_, sheet)| sheet.is_sure());
        match self.format {
            Format::List if has_extension(&self.path, "pgn") => false,
            Format::List if grid::is_grid(&self.head, gomoku::Position::MAX_SIZE) => false,
            Format::List => sheets::read(self.head.as_bytes()).all(is_plain),
            format => format == Format::Obf || format == Format::Binary,
        }
    }

    /// What the numbers that come with the games count: `line` or `game`.
    pub fn unit(&self) -> &'static str {
        match self.format {
            Format::Wthor | Format::Quest | Format::Rif | Format::RenLib => "game",
            _ => "line",
        }
    }

    /// Whether the format holds trees of moves, whose lines may run to the end of the game.
    pub fn holds_trees(&self) -> bool {
        matches!(self.format, Format::Sgf | Format::RenLib)
    }

    /// A function that turns each numbered game of this file into an opening. A finished game is an error, except in
    /// a file of trees, where lines that run to the end of the game are normal and give `None`.
    pub fn opening_picker<G: Game>(
        &self,
    ) -> impl Fn(usize, Transcript<G>) -> Result<Option<Record<G>>, ReadError> + use<G> {
        let (holds_trees, unit) = (self.holds_trees(), self.unit());
        move |number, game| match game.record.position().outcome() {
            None => Ok(Some(game.record)),
            Some(_) if holds_trees => Ok(None),
            Some(_) => Err(ReadError::File(format!(
                "{unit} {number}: the game is over, so it cannot be used as an opening"
            ))),
        }
    }

    /// The game, rule and size that the file states, or its first game does. This reads ahead as far as that.
    pub fn stated(&mut self) -> Stated {
        let file = std::mem::replace(&mut self.file, Box::new(io::empty()));
        let mut recorder = Recorder::new(file);
        let mut limited = recorder.by_ref().take(MOST_PEEKED_BYTES);
        let ahead = &mut limited;
        let stated = match self.format {
            Format::Wthor | Format::Ggf | Format::Quest | Format::Obf => Stated::Othello,
            // If the first tree cannot be read, its game is still known, so that reading it reports the real fault.
            Format::Sgf => sgf::stated(ahead).unwrap_or_else(|| sgf::game_in(&self.head)),
            Format::Psq => psq::stated(ahead),
            Format::Rif => rif::stated(ahead),
            Format::RenLib => renlib::STATED,
            Format::Shared if self.head.contains("Reversatile") => Stated::Othello,
            Format::Shared => move_list::stated(shared::read(ahead)),
            Format::List if grid::is_grid(&self.head, gomoku::Position::MAX_SIZE) => grid::stated(&self.head),
            Format::List => move_list::stated(sheets::read(ahead)),
            Format::Binary => Stated::Nothing,
        };
        self.is_past_peek_limit = stated == Stated::Nothing && limited.limit() == 0;
        self.file = Box::new(recorder.rewind());
        stated
    }

    /// Checks that the file could hold games at all: it is not empty, and it is text or a known binary format. If
    /// [`stated`](Self::stated) gave up before it reached a game, the error says so.
    pub fn check_readable(&self) -> Result<(), ReadError> {
        match self.format {
            Format::Binary => Err(ReadError::File(NOT_TEXT.into())),
            _ if self.is_past_peek_limit => Err(ReadError::File(format!(
                "no game was found in the first {} MiB, which is the limit for detecting its kind, so give the game, rule \
                 and size",
                MOST_PEEKED_BYTES >> 20
            ))),
            _ if self.is_short && self.head.trim().is_empty() => {
                Err(ReadError::File("the file is empty".into()))
            }
            _ => Ok(()),
        }
    }

    /// Its games of Othello.
    pub fn othello(self) -> Reading<'a, othello::Position> {
        let intake = self.intake.clone();
        Reading::new(self.all_othello().unwrap_or_else(|error| fail(error.into())), intake)
    }

    /// Its games of Gomoku under the rule and size of `start`, the empty board.
    pub fn gomoku(self, start: gomoku::Position) -> Reading<'a, gomoku::Position> {
        let intake = self.intake.clone();
        Reading::new(self.all_gomoku(start), intake)
    }

    /// Its trees of Othello. A format of single games gives each as a tree of one line.
    ///
    /// ```
    /// let source = dawnstone::formats::Source::pasted("1. f5 d6 (1... f6! {diagonal}) *".as_bytes())?;
    /// let (_, tree) = source.othello_trees().next().unwrap()?;
    /// assert_eq!((tree.move_count(), tree.variation_count()), (3, 1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn othello_trees(self) -> TreeReading<'a, othello::Position> {
        let intake = self.intake.clone();
        let trees = match self.format {
            Format::Sgf => Box::new(sgf::trees(self.file, othello::Position::START, self.intake)),
            Format::List => self.sheet_trees(parse_othello),
            _ => as_trees(self.all_othello().unwrap_or_else(|error| fail(error.into()))),
        };
        TreeReading::new(trees, intake)
    }

    /// Its trees of Gomoku under the rule and size of `start`, the empty board.
    pub fn gomoku_trees(self, start: gomoku::Position) -> TreeReading<'a, gomoku::Position> {
        let intake = self.intake.clone();
        let trees = match self.format {
            Format::Sgf => Box::new(sgf::trees(self.file, start, self.intake)),
            Format::RenLib => renlib::trees(self.file, start, &self.intake),
            Format::List if !grid::is_grid(&self.head, start.size()) => {
                self.sheet_trees(move |line| gomoku::parse_record(line, start.rule(), start.size()))
            }
            _ => as_trees(self.all_gomoku(start)),
        };
        TreeReading::new(trees, intake)
    }

    fn sheet_trees<G: pgn::Dialect, E: Display + 'a>(
        self,
        parse: impl Fn(&str) -> Result<Record<G>, E> + 'a,
    ) -> Trees<'a, G> {
        if !self.is_short {
            return Box::new(move_list::trees(sheets::read(self.file), parse, self.intake));
        }
        let trees = move_list::trees(sheets::read(self.head.as_bytes()), &parse, self.intake).collect();
        Box::new(
            move_list::short(&self.head, trees, parse, self.is_paste, |game| Tree::from(&game)).into_iter(),
        )
    }

    fn all_othello(self) -> io::Result<Games<'a, othello::Position>> {
        Ok(match self.format {
            Format::Wthor => {
                let names = self.wthor_names.map_or_else(|| wthor::Names::beside(&self.path), Ok)?;
                Box::new(wthor::read(self.file, names))
            }
            Format::Ggf => Box::new(ggf::games(self.file, self.intake)),
            Format::Quest => Box::new(quest::read(self.file, self.intake)),
            Format::Sgf => Box::new(sgf::othello_games(self.file, self.intake)),
            Format::Psq | Format::Rif | Format::RenLib => refuse("Gomoku", "Othello"),
            Format::Obf | Format::Shared | Format::List | Format::Binary => self.text(parse_othello),
        })
    }

    fn all_gomoku(self, start: gomoku::Position) -> Games<'a, gomoku::Position> {
        match self.format {
            Format::Psq => Box::new(psq::games(self.file, start, self.intake)),
            Format::Sgf => Box::new(sgf::gomoku_games(self.file, start, self.intake)),
            Format::Rif => Box::new(rif::games(self.file, start, self.intake)),
            Format::RenLib => Box::new(renlib::games(self.file, start, self.intake)),
            Format::List if grid::is_grid(&self.head, start.size()) => Box::new(grid::read(self.file, start)),
            Format::Wthor | Format::Ggf | Format::Quest | Format::Obf => refuse("Othello", "Gomoku"),
            Format::Shared | Format::List | Format::Binary => {
                self.text(move |line| gomoku::parse_record(line, start.rule(), start.size()))
            }
        }
    }

    fn text<G: Game, E: Display + 'a>(
        self,
        parse: impl Fn(&str) -> Result<Record<G>, E> + 'a,
    ) -> Games<'a, G> {
        match self.format {
            Format::Binary => fail(ReadError::File(NOT_TEXT.into())),
            Format::Shared => Box::new(move_list::games(shared::read(self.file), parse, self.intake)),
            _ if self.is_short => {
                let games =
                    move_list::games(sheets::read(self.head.as_bytes()), &parse, self.intake).collect();
                Box::new(move_list::short(&self.head, games, parse, self.is_paste, |game| game).into_iter())
            }
            _ => Box::new(move_list::games(sheets::read(self.file), parse, self.intake)),
        }
    }
}

/// Moves, a board, or a line of OBF.
fn parse_othello(text: &str) -> Result<Record<othello::Position>, othello::ParseError> {
    text.parse()
        .or_else(|fault| obf::parse(text).map(|problem| Record::new(problem.position)).map_err(|_| fault))
}

fn as_trees<G: Game>(games: Games<'_, G>) -> Trees<'_, G> {
    Box::new(games.map(|entry| entry.map(|(number, game)| (number, Tree::from(&game)))))
}

fn fail<G: Game>(error: ReadError) -> Games<'static, G> {
    Box::new(once(Err(error)))
}

fn refuse<G: Game>(found: &str, wanted: &str) -> Games<'static, G> {
    fail(ReadError::File(format!("the game is {found}: expected {wanted}")))
}

/// The games of Othello in `file`, which was opened from `path`: WTHOR, GGF, SGF, Othello Quest's JSON, move lists
/// or OBF. A game of Gomoku is an error. [`Source`] also says what was left out.
///
/// ```
/// let games = dawnstone::formats::read_othello("-".as_ref(), "(;GM[2];B[f5];W[df])".as_bytes())?;
/// assert_eq!(games.flatten().map(|(_, game)| game.record.to_string()).collect::<Vec<_>>(), ["f5d6"]);
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn read_othello<'a>(path: &Path, file: impl Read + 'a) -> io::Result<Games<'a, othello::Position>> {
    Source::new(path, file)?.all_othello()
}

/// The games of Gomoku in `file`, which was opened from `path`: PSQ, SGF, RIF, RenLib, step grids or move
/// lists. They are played under the rule and size of `start`, the empty board, and one that states others is an
/// error. [`Source`] also tells the file's own, and what was left out.
///
/// ```
/// use dawnstone::gomoku::{Position, Rule};
///
/// let start = Position::new(Rule::Freestyle, 15)?;
/// let mut games = dawnstone::formats::read_gomoku("-".as_ref(), "(;GM[4];B[hh];W[ig])".as_bytes(), start)?;
/// assert_eq!(games.next().unwrap()?.1.record.moves(), ["h8".parse()?, "i9".parse()?]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read_gomoku<'a>(
    path: &Path,
    file: impl Read + 'a,
    start: gomoku::Position,
) -> io::Result<Games<'a, gomoku::Position>> {
    Ok(Source::new(path, file)?.all_gomoku(start))
}
