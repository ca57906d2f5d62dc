//! Score sheets as trees, with PGN's variations, comments and marks.

mod annotations;
mod write;

pub(super) use annotations::Annotations;
use annotations::Note;
pub(super) use write::write;

use super::left_out::Intake;
use super::sheets::Sheet;
use super::trees::{Growing, too_much_text};
use super::variations::Variations;
use super::{LeftOut, Transcript};
use crate::game::{Game, Mark, NodeId, Record, Tree, TreeError};
use crate::{gomoku, othello};

/// The property that keeps the numeric annotation glyphs that are no [`Mark`], such as `14` for `$14`.
const GLYPHS: &str = "NAG";

/// What differs between the games.
pub(super) trait Dialect: Game + PartialEq {
    /// Plays a move, after any forced pass that is left out.
    fn play_word(record: &mut Record<Self>, word: &str) -> Result<(), String>;

    /// The tags that give the game, its rule and size, and this first position.
    fn tags(&self) -> Result<Vec<(&'static str, String)>, String>;
}

impl Dialect for othello::Position {
    fn play_word(record: &mut Record<Self>, word: &str) -> Result<(), String> {
        let mv = word.parse::<othello::Move>().map_err(|fault| fault.to_string())?;
        record.try_play_listed(mv).map_err(|fault| fault.to_string())
    }

    fn tags(&self) -> Result<Vec<(&'static str, String)>, String> {
        let mut tags = vec![("Variant", "Othello".into())];
        if *self != Self::START {
            tags.push(("FEN", write::fen(self)));
        }
        Ok(tags)
    }
}

impl Dialect for gomoku::Position {
    fn play_word(record: &mut Record<Self>, word: &str) -> Result<(), String> {
        let point = word.parse::<gomoku::Point>().map_err(|fault| fault.to_string())?;
        record.try_play(point).map_err(|fault| fault.to_string())
    }

    fn tags(&self) -> Result<Vec<(&'static str, String)>, String> {
        if !self.is_start() {
            return Err("PGN holds only games of Gomoku from the empty board".into());
        }
        Ok(vec![("Rule", self.rule().to_string()), ("Size", self.size().to_string())])
    }
}

/// The tree of a `sheet` whose main line has been read as `game`, without what is `left_out`.
pub(super) fn tree<G: Dialect>(
    sheet: &Sheet,
    game: &Transcript<G>,
    mut left_out: LeftOut,
    intake: &Intake,
) -> Result<Tree<G>, String> {
    let mut tree = Tree::from(game);
    let notes = sheet.annotations.notes().ok_or_else(too_much_text)?;
    if left_out.variations > 0 || !notes.is_empty() {
        let variations = Variations::parse(sheet.moves().unwrap_or_default())?;
        let mut own_intake = Intake::default();
        own_intake.most_moves = intake.most_moves;
        let mut growing = Growing::new(game.record.start().clone(), &own_intake);
        grow(&mut growing, &variations, notes).map_err(|fault| fault.to_string())?;
        // Words are not moves in a list of offsets, or where the players choose their colours.
        if growing.tree.main_line().moves() == game.record.moves() {
            let declared = sheet.score.flatten().or(sheet.tags.outcome());
            let is_study = declared.is_none() && left_out.variations > 0;
            let info = tree.info;
            tree = growing.finish(None, &format!("line {}", sheet.line))?;
            tree.info = info;
            tree.info.outcome.take_if(|_| is_study);
            left_out = LeftOut { results: left_out.results, ..own_intake.left_out().clone() };
        }
    }
    intake.left_out().add(&left_out);
    Ok(tree)
}

/// The moves of a word such as `f5d6` or `h8,`.
fn moves_of(word: &str) -> impl Iterator<Item = &str> {
    let mut rest = word;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(['-', ',', ';', '.', '!', '?']);
        let after_letters = rest.trim_start_matches(|c: char| !c.is_ascii_digit());
        let after = after_letters.trim_start_matches(|c: char| c.is_ascii_digit());
        let mv = &rest[..rest.len() - after.len()];
        rest = after;
        Some(mv).filter(|mv| !mv.is_empty())
    })
}

fn grow<G: Dialect>(
    growing: &mut Growing<G>,
    variations: &Variations,
    notes: &[(usize, Note)],
) -> Result<(), TreeError> {
    let words = &variations.words;
    let mut places: Vec<Option<NodeId>> = Vec::with_capacity(words.len());
    for word in words {
        let mut place = word.parent.map_or(Some(NodeId::ROOT), |parent| places[parent]);
        for mv in moves_of(&word.text) {
            place = growing.grow(place, |record| G::play_word(record, mv))?;
        }
        places.push(place);
    }
    for (offset, note) in notes {
        let place = variations.subject(*offset).map_or(Some(NodeId::ROOT), |word| places[word]);
        match note {
            Note::Comment(text) => growing.comment(place, text.trim()),
            Note::Mark(text) => {
                let glyph = text.strip_prefix('$');
                let by_number =
                    glyph.and_then(|glyph| Mark::ALL.get(glyph.parse::<usize>().ok()?.checked_sub(1)?));
                let mark = by_number
                    .copied()
                    .or(text.parse().ok())
                    .or(text.get(..2).and_then(|head| head.parse().ok()));
                match (mark.zip(place), glyph) {
                    (Some((mark, node)), _) => growing.tree.notes_mut(node)?.mark = Some(mark),
                    (None, Some(glyph)) => growing.property(place, GLYPHS, glyph.into()),
                    (None, None) => {}
                }
            }
        }
    }
    Ok(())
}
