//! Games and trees as SGF, in UTF-8.

use std::collections::BTreeMap;

use super::syntax::LONGEST_NAME;
use super::{Dialect, MARKS, letters};
use crate::formats::stated::named_rule;
use crate::formats::{Stated, Transcript, movetext};
use crate::game::{Color, Node, NodeId, Outcome, Tree};

/// The properties that are written from the tree's moves, notes and first position.
const TAKEN: [&str; 12] = ["B", "W", "AB", "AW", "AE", "PL", "FF", "CA", "GM", "SZ", "C", "LB"];

/// Whether a node may have a property of this name, to be kept unread.
pub(super) fn is_free(name: &str) -> bool {
    (1..=LONGEST_NAME).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_uppercase())
        && !TAKEN.contains(&name)
}

pub(super) fn spell_result(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win(Color::Black) => "B+",
        Outcome::Win(Color::White) => "W+",
        Outcome::Draw => "0",
    }
}

fn letter(color: Color) -> &'static str {
    if color == Color::Black { "B" } else { "W" }
}

/// Adds a property, unless it has no values.
fn push(text: &mut String, name: &str, values: impl IntoIterator<Item = impl AsRef<str>>) {
    for (index, value) in values.into_iter().enumerate() {
        *text += if index == 0 { name } else { "" };
        text.push('[');
        *text += &value.as_ref().replace('\\', "\\\\").replace(']', "\\]");
        text.push(']');
    }
}

/// One game, on one line without its end.
pub(super) fn write_game<G: Dialect>(game: &Transcript<G>) -> String {
    write_tree(&Tree::from(&Transcript { wthor_numbers: [None; 3], ..game.clone() }))
}

/// One tree, with a line for each variation.
pub(in crate::formats) fn write_tree<G: Dialect>(tree: &Tree<G>) -> String {
    let start = tree.start();
    let mut text = String::new();
    // The depth of the first node of each variation that is open.
    let mut open = Vec::new();
    for (id, node) in tree.walk() {
        while open.pop_if(|depth| *depth >= node.depth()).is_some() {
            text.push(')');
        }
        let mut properties: BTreeMap<_, _> =
            node.notes().properties.iter().map(|(name, values)| (name.as_str(), &values[..])).collect();
        if id == NodeId::ROOT {
            push_root(&mut text, tree, &mut properties);
        }
        if let Some((parent, mv)) = node.parent().zip(node.mv()) {
            if tree.node(parent).is_ok_and(|parent| parent.children().len() > 1) {
                open.push(node.depth());
                text += "\n(";
            }
            let color = if node.depth() % 2 == 1 { start.turn() } else { !start.turn() };
            text.push(';');
            push(&mut text, letter(color), [start.place(mv).map(letters).unwrap_or_default()]);
        }
        push_notes(&mut text, start, node, properties);
    }
    text + &")".repeat(open.len() + 1)
}

/// Writes what is known of the game, and takes from `properties` those that say the same in the file's own words.
fn push_root<G: Dialect>(text: &mut String, tree: &Tree<G>, properties: &mut BTreeMap<&str, &[String]>) {
    let start = tree.start();
    let info = &tree.info;
    *text += "(;FF[4]CA[UTF-8]";
    *text += &start.root();
    let mut take = |name| properties.remove(name).and_then(<[String]>::first).map(String::as_str);
    if let Stated::Gomoku { rule: Some(rule), .. } = Stated::of(start) {
        let own =
            take("RU").filter(|own| named_rule(own).is_ok_and(|named| named.unwrap_or_default() == rule));
        push(text, "RU", [own.unwrap_or(&rule.to_string())]);
    }
    let players = [info.black.as_deref(), info.white.as_deref()];
    let own_result = take("RE").filter(|own| movetext::result_between(own, players) == info.outcome);
    for (name, value) in [("PB", &info.black), ("PW", &info.white), ("EV", &info.event), ("DT", &info.date)] {
        let others = properties.remove(name).unwrap_or_default();
        push(text, name, value.iter().chain(others).map(|value| value.replace(char::is_control, " ")));
    }
    push(text, "RE", own_result.or(info.outcome.map(spell_result)));
    let stones = start.set_up_stones();
    for (name, side) in [("AB", Color::Black), ("AW", Color::White)] {
        push(text, name, stones.iter().filter(|&&(_, color)| color == side).map(|&(at, _)| letters(at)));
    }
    push(text, "PL", (start.turn() == Color::White).then_some("W"));
}

fn push_notes<G: Dialect>(
    text: &mut String,
    start: &G,
    node: &Node<G::Move>,
    mut properties: BTreeMap<&str, &[String]>,
) {
    let notes = node.notes();
    if let Some(mark) = notes.mark.filter(|_| node.mv().is_some()) {
        let (name, value) = MARKS[mark as usize];
        properties.remove(name);
        push(text, name, [value]);
    }
    for (name, values) in properties.into_iter().filter(|(name, _)| is_free(name)) {
        push(text, name, values);
    }
    let labels =
        notes.labels().filter_map(|(point, label)| Some(format!("{}:{label}", letters(start.place(point)?))));
    push(text, "LB", labels);
    push(text, "C", Some(&notes.comment).filter(|comment| !comment.is_empty()));
}
