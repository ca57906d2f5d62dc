//! Trees to a RenLib file.

use std::collections::HashMap;

use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};

use super::nodes::{COMMENT, EXTENDED, HAS_SIBLING, HEADER_BYTES, LABEL, NO_CHILD, NO_MOVE};
use super::{FLAG_PROPERTIES, MAGIC, SIZE, TITLE_END, UNTITLED, code};
use crate::formats::charset;
use crate::game::{MAX_TREE_MOVES, NodeId, Notes, Tree, TreeError};
use crate::gomoku::{Point, Position};

const VERSION: [u8; 2] = [3, 4];
/// RenLib shows text in the code page of Windows, so the first of these that will do is taken.
const CODE_PAGES: [&Encoding; 6] = [WINDOWS_1252, WINDOWS_1251, SHIFT_JIS, GBK, BIG5, EUC_KR];

/// Gathers trees into the one that a file holds.
#[derive(Default)]
pub(in crate::formats) struct Builder {
    tree: Option<Tree<Position>>,
    /// The number of trees after the first.
    pub merged: u64,
    /// Their labels on points that an earlier tree has labelled otherwise.
    pub hidden_labels: u64,
}

impl Builder {
    pub fn add(&mut self, tree: &Tree<Position>) -> Result<(), String> {
        if tree.start().size() != SIZE || !tree.start().is_start() {
            return Err(format!("RenLib holds only games from the empty board of {SIZE}x{SIZE}"));
        }
        let Some(all) = &mut self.tree else {
            self.tree = Some(tree.clone());
            return Ok(());
        };
        if all.move_count() + tree.move_count() > MAX_TREE_MOVES {
            return Err(TreeError::TooLarge(MAX_TREE_MOVES).to_string());
        }
        self.hidden_labels += merge(all, tree).map_err(|fault| fault.to_string())?;
        self.merged += 1;
        Ok(())
    }

    pub fn finish(self) -> Vec<u8> {
        let mut bytes = [MAGIC, &VERSION].concat();
        bytes.resize(HEADER_BYTES, 0xff);
        let entries = self.tree.as_ref().map(entries).unwrap_or_default();
        let encoding = encoding_for(&entries);
        for Entry { code, flags, comment, label } in &entries {
            bytes.extend([*code, *flags]);
            if flags & EXTENDED != 0 {
                bytes.extend([0, LABEL]);
            }
            for text in [comment, label].into_iter().filter(|text| !text.is_empty()) {
                bytes.extend(&*encoding.encode(text).0);
                bytes.resize((bytes.len() + 1).next_multiple_of(2), 0);
            }
        }
        bytes
    }
}

/// Adds the lines and notes of `tree` to `all`, and says how many of its labels found their point taken.
fn merge(all: &mut Tree<Position>, tree: &Tree<Position>) -> Result<u64, TreeError> {
    let mut hidden_labels = 0;
    let mut path = vec![NodeId::ROOT];
    for (_, node) in tree.walk() {
        if let Some(point) = node.mv() {
            path.truncate(node.depth());
            path.push(all.play(path[node.depth() - 1], point)?);
        }
        let notes = all.notes_mut(path[node.depth()])?;
        if notes.comment != node.notes().comment {
            notes.add_comment(&node.notes().comment);
        }
        for (point, text) in node.notes().labels() {
            match notes.label(point) {
                Some(known) => hidden_labels += u64::from(known != text),
                None => notes.set_label(point, text),
            }
        }
        notes.properties.extend(node.notes().properties.clone());
    }
    Ok(hidden_labels)
}

/// A node as it is written, but for the character set.
struct Entry {
    code: u8,
    flags: u8,
    comment: String,
    label: String,
}

impl Entry {
    /// `notes` are those of a move or of the root, and `None` for a point that has only a label.
    fn new(code: u8, notes: Option<&Notes<Point>>, label: &str) -> Entry {
        let label = label.replace('\0', "");
        let comment = notes.map(spell_comment).unwrap_or_default();
        let mut flags = if notes.is_some() { 0 } else { NO_MOVE | NO_CHILD };
        flags |= if comment.is_empty() { 0 } else { COMMENT };
        flags |= if label.is_empty() { 0 } else { EXTENDED };
        for (flag, name) in FLAG_PROPERTIES {
            flags |= if notes.is_some_and(|notes| notes.properties.contains_key(name)) { flag } else { 0 };
        }
        Entry { code, flags, comment, label }
    }
}

/// A comment's first line is its title, and the others are its body.
fn spell_comment(notes: &Notes<Point>) -> String {
    let comment = notes.comment.replace(['\0', '\r', TITLE_END], "");
    let (title, body) = match comment.split_once('\n') {
        _ if notes.properties.contains_key(UNTITLED) => ("", &*comment),
        Some((title, body)) if !title.is_empty() && !body.is_empty() => (title, body),
        Some(_) => ("", &*comment),
        None => (&*comment, ""),
    };
    if body.is_empty() { title.into() } else { format!("{title}{TITLE_END}{}", body.replace('\n', "\r\n")) }
}

/// The nodes in the file's order. A label goes with the move to its point, or else on a node of its own before the
/// moves.
fn entries(tree: &Tree<Position>) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut labels_of_moves = HashMap::new();
    for (id, node) in tree.walk() {
        let label = labels_of_moves.remove(&id).unwrap_or_default();
        let mut entry = Entry::new(node.mv().and_then(code).unwrap_or(0), Some(node.notes()), label);
        let parent = node.parent().and_then(|parent| tree.node(parent).ok());
        if parent.is_some_and(|parent| parent.children().last() != Some(&id)) {
            entry.flags |= HAS_SIBLING;
        }
        let mut bare_labels = Vec::new();
        for (point, text) in node.notes().labels() {
            let is_at_point =
                |child: &&NodeId| tree.node(**child).is_ok_and(|child| child.mv() == Some(point));
            match node.children().iter().find(is_at_point) {
                Some(&child) => _ = labels_of_moves.insert(child, text),
                None => bare_labels.extend(code(point).map(|code| Entry::new(code, None, text))),
            }
        }
        let siblings = bare_labels.len() + node.children().len();
        if siblings == 0 {
            entry.flags |= NO_CHILD;
        }
        for label in bare_labels.iter_mut().take(siblings.saturating_sub(1)) {
            label.flags |= HAS_SIBLING;
        }
        entries.push(entry);
        entries.append(&mut bare_labels);
    }
    entries
}

/// A code page that has every character and that a reader will recognise, or else UTF-8.
fn encoding_for(entries: &[Entry]) -> &'static Encoding {
    let texts = entries.iter().flat_map(|entry| [&entry.comment, &entry.label]);
    let texts: Vec<_> = texts.filter(|text| !text.is_ascii()).collect();
    let comes_back = |encoding: &&'static Encoding| {
        let encoded: Vec<_> = texts.iter().map(|text| encoding.encode(text).0).collect();
        let reads_as_text = |encoding: &'static Encoding| {
            encoded
                .iter()
                .zip(&texts)
                .all(|(bytes, text)| encoding.decode_without_bom_handling(bytes).0 == **text)
        };
        reads_as_text(encoding) && reads_as_text(charset::detect(encoded.iter().map(|bytes| &bytes[..])))
    };
    CODE_PAGES.into_iter().find(comes_back).unwrap_or(UTF_8)
}
