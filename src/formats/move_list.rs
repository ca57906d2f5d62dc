//! Move lists: a game a line, as in XOT opening lists, or over the numbered lines of a score sheet.
//! `%` or `#` starts a comment, and PGN's tags may stand above a game.

use std::fmt::Display;
use std::io::Read;

use super::left_out::Intake;
use super::lines::Titles;
use super::sheets::Sheet;
use super::variations::Variations;
use super::{ReadError, Stated, Transcript, movetext, pgn, remark, seats, sheets, tags};
use crate::game::{Game, Outcome, Record, Tree};

type Entry<T> = Result<(usize, T), ReadError>;

/// Each game and its first line's number, as `parse` reads it. What `parse` makes of no text shows which game,
/// rule and size are wanted. A score sheet with variations and no result is a study, and gives each of its lines.
///
/// ```
/// use dawnstone::formats::move_list;
/// use dawnstone::othello::Position;
///
/// let file = "f5d6c3\r\n\r\nF5 F6 # diagonal\r\n".as_bytes();
/// let games: Vec<_> = move_list::read::<Position, _>(file, str::parse).collect::<Result<_, _>>()?;
/// assert_eq!((games[1].0, games[1].1.record.to_string()), (3, "f5f6".into()));
/// # Ok::<(), dawnstone::formats::ReadError>(())
/// ```
pub fn read<G: Game, E: Display>(
    file: impl Read,
    parse: impl Fn(&str) -> Result<Record<G>, E>,
) -> impl Iterator<Item = Result<(usize, Transcript<G>), ReadError>> {
    games(sheets::read(file), parse, Intake::default())
}

pub(super) fn games<G: Game, E: Display>(
    mut sheets: impl Iterator<Item = Entry<Sheet>>,
    parse: impl Fn(&str) -> Result<Record<G>, E>,
    intake: Intake,
) -> impl Iterator<Item = Entry<Transcript<G>>> {
    let mut reader = reader(parse, intake);
    std::iter::from_fn(move || {
        reader
            .next_variation()
            .or_else(|| Some(sheets.next()?.and_then(|(line, sheet)| reader.read(line, &sheet))))
    })
}

/// Each game as a tree, with the variations, comments and marks that it has.
pub(super) fn trees<G: pgn::Dialect, E: Display>(
    sheets: impl Iterator<Item = Entry<Sheet>>,
    parse: impl Fn(&str) -> Result<Record<G>, E>,
    intake: Intake,
) -> impl Iterator<Item = Entry<Tree<G>>> {
    // What the main line leaves out is not lost, so it is counted apart.
    let mut reader = reader(parse, Intake::default());
    reader.intake.main_lines = true;
    sheets.map(move |entry| {
        let (line, sheet) = entry?;
        let game = reader.read(line, &sheet)?.1;
        let left_out = std::mem::take(&mut *reader.intake.left_out());
        let tree = pgn::tree(&sheet, &game, left_out, &intake);
        Ok((line, tree.map_err(|fault| ReadError::Entry(line, fault))?))
    })
}

fn reader<G: Game, E: Display>(
    parse: impl Fn(&str) -> Result<Record<G>, E>,
    intake: Intake,
) -> Reader<impl Fn(&str) -> Result<Record<G>, String>> {
    let wanted = parse("").map_or(Stated::Nothing, |record| Stated::of(record.start()));
    let parse = move |text: &str| parse(text).map_err(|fault| fault.to_string());
    Reader { parse, wanted, intake, titles: Titles::default(), study: None }
}

struct Reader<P> {
    parse: P,
    wanted: Stated,
    intake: Intake,
    titles: Titles,
    study: Option<Study>,
}

/// The lines of a study that are yet to be given.
struct Study {
    line: usize,
    /// The first position as text, or nothing for the usual one.
    board: String,
    variations: Variations,
}

impl<G: Game, P: Fn(&str) -> Result<Record<G>, String>> Reader<P> {
    fn next_variation(&mut self) -> Option<Entry<Transcript<G>>> {
        let Study { line, board, variations } = self.study.as_mut()?;
        let record = (self.parse)(&format!("{board}{}", variations.next()?));
        let record = record.map_err(|fault| ReadError::Entry(*line, format!("in a variation, {fault}")));
        Some(record.map(|record| (*line, Transcript::new(record))))
    }

    fn read(&mut self, line: usize, sheet: &Sheet) -> Entry<Transcript<G>> {
        sheet.stated().map_err(|fault| ReadError::Entry(line, fault))?.check(self.wanted, "line", line)?;
        let game = self.main_line(line, sheet);
        Ok((line, self.titles.check(line, sheet.as_ref(), game)?))
    }

    fn main_line(&mut self, line: usize, sheet: &Sheet) -> Result<Transcript<G>, String> {
        let board = sheet.tags.board()?.map_or(String::new(), |board| board + " ");
        let mut moves = match sheet.moves() {
            // A set-up position needs no moves.
            Err(_) if !board.is_empty() && sheet.is_only_tags() => String::new(),
            moves => moves?.to_owned(),
        };
        let mut texts = sheet.tags.texts();
        let mut declared = sheet.score.flatten().or(sheet.tags.outcome());
        if let Some(remark) = &sheet.remark {
            for (text, remarked) in texts.iter_mut().zip(&remark.texts) {
                *text = text.take().or(remarked.clone());
            }
            declared = declared.or(remark.outcome);
        }
        if sheet.is_sheet() && moves.contains('(') {
            let mut variations = Variations::parse(&moves)?;
            moves = variations.next().unwrap_or_default();
            if declared.is_some() || self.intake.main_lines {
                self.intake.left_out().variations += variations.remaining() as u64;
            } else {
                self.study = Some(Study { line, board: board.clone(), variations });
            }
        }
        if self.wanted != Stated::Othello
            && sheet.is_sheet()
            && let Some((stones, is_swapped)) = seats::untangle(&moves)
        {
            moves = stones;
            if is_swapped {
                texts.swap(0, 1);
                if let Some(Outcome::Win(seat)) = declared {
                    declared = Some(Outcome::Win(!seat));
                }
            }
        }
        let mut game = Transcript::new((self.parse)(&(board + &moves))?);
        [game.black, game.white, game.event, game.date] = texts;
        game.round = sheet.tags.round().or_else(|| sheet.remark.as_ref()?.round.clone());
        self.intake.settle(&mut game, declared);
        self.intake.left_out().unclear_results +=
            u64::from(game.outcome.is_none() && sheet.tags.has_unclear_result());
        self.intake.left_out().comments += sheet.comments;
        Ok(game)
    }
}

/// Corrects the `entries` of a whole short file. Its bare lines are one game where they are not a game each, as in a
/// board of eight rows. In a paste they are one game wherever they can be.
pub(super) fn short<G: Game, E: Display, T>(
    text: &str,
    mut entries: Vec<Entry<T>>,
    parse: impl Fn(&str) -> Result<Record<G>, E>,
    is_paste: bool,
    from_game: fn(Transcript<G>) -> T,
) -> Vec<Entry<T>> {
    let games = entries.iter().flatten().count();
    let faults = entries.len() - games;
    if faults == 0 && !is_paste {
        return entries;
    }
    let sheets: Vec<_> = sheets::read(text.as_bytes()).flatten().collect();
    let is_bare = |(_, sheet): &(usize, Sheet)| !sheet.is_sheet() && sheet.remark.is_none();
    if sheets.len() < 2 || !sheets.iter().all(is_bare) {
        return entries;
    }
    match parse(&tidy(text)) {
        Ok(record) => {
            let mut game = Transcript::new(record);
            game.outcome = game.outcome.or(movetext::split_score(text.trim(), false).1.flatten());
            return vec![Ok((sheets[0].0, from_game(game)))];
        }
        // Where most lines are no game, the fault that matters is the whole's.
        Err(fault) if is_paste && faults > games.max(1) => {
            entries.retain(Result::is_ok);
            entries.push(Err(ReadError::File(fault.to_string())));
        }
        Err(_) => {}
    }
    entries
}

/// What the first games state, below any title.
pub(super) fn stated(sheets: impl Iterator<Item = Entry<Sheet>>) -> Stated {
    let mut stated = sheets.take(Titles::MOST + 1).flatten().filter_map(|(_, sheet)| sheet.stated().ok());
    stated.find(|&stated| stated != Stated::Nothing).unwrap_or_default()
}

/// Moves without what comes along when they are copied from a page: invisible characters, the full-width letters of
/// Japanese and Chinese text, lines of tags, comments in braces, marks such as `!`, a score sheet's numbers, and a last
/// score. [`read`]
/// does this too, but takes the names from the tags, and an unfinished game's result from the score.
///
/// ```
/// assert_eq!(dawnstone::formats::move_list::tidy("Ｆ５\u{200b}d6 33-31"), "F5d6");
/// ```
pub fn tidy(moves: &str) -> String {
    let mut lines = Vec::new();
    let mut in_comment = false;
    for line in movetext::visible(moves).lines().filter(|line| tags::parse(line).is_none()) {
        let (kept, open) = movetext::unbraced(line, in_comment);
        lines.push(kept);
        in_comment = open;
    }
    // A brace that is never closed stays, to be refused.
    let text = movetext::unmarked(&movetext::narrow(&(lines.join("\n") + if in_comment { "{" } else { "" })));
    let is_sheet = movetext::begins_with_turn(&text);
    let moves = movetext::split_score(&text, is_sheet).0;
    let lines = moves.lines().map(|line| if is_sheet { movetext::unnumbered(line) } else { line.into() });
    lines.collect::<Vec<_>>().join("\n")
}

/// One line, without its end: the moves, and a comment from which [`read`] takes everything else.
///
/// ```
/// use dawnstone::formats::{Transcript, move_list};
/// use dawnstone::othello::Position;
///
/// let mut game = Transcript::<Position>::new("f5d6".parse()?);
/// game.black = Some("Lee, Ann".into());
/// assert_eq!(move_list::write(&game), "f5d6 # Othello | Lee%2C Ann v ?: unfinished");
/// # Ok::<(), dawnstone::othello::ParseError>(())
/// ```
pub fn write<G: Game>(game: &Transcript<G>) -> String
where
    Record<G>: Display,
{
    format!("{} # {}", game.record, remark::write(game))
}
