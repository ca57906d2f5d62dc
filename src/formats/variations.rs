//! PGN's variations: moves in brackets that could have been played in place of the move before them.

use std::iter::successors;

/// More than the moves of any game. With it, a study's lines take time in proportion to their number.
const LONGEST_LINE: usize = 8192;

/// `text` with spaces around its brackets, and what stands outside them. `depth` is how many are open. With none
/// open, `)` is left alone, since it may follow a turn's number.
pub(super) fn split(text: &str, depth: &mut usize) -> (String, String) {
    let (mut spaced, mut outside) = (String::new(), String::new());
    for character in text.chars() {
        match character {
            '(' => {
                *depth += 1;
                spaced += " ( ";
                outside.push(' ');
            }
            ')' if *depth > 0 => {
                *depth -= 1;
                spaced += " ) ";
            }
            _ => {
                spaced.push(character);
                outside.extend((*depth == 0).then_some(character));
            }
        }
    }
    (spaced, outside)
}

struct Node {
    word: String,
    parent: Option<usize>,
    /// The bytes of the line that ends here.
    length: usize,
}

/// The text of each line, the main line first.
pub(super) struct Variations {
    nodes: Vec<Node>,
    /// Each line's last move.
    leaves: std::vec::IntoIter<Option<usize>>,
}

impl Variations {
    /// `text` is moves and brackets, with spaces between them.
    pub fn parse(text: &str) -> Result<Variations, String> {
        let (mut nodes, mut leaves, mut forks) = (Vec::<Node>::new(), Vec::new(), Vec::new());
        let mut last: Option<usize> = None;
        let mut is_fresh = false;
        for word in text.split_whitespace() {
            match word {
                "(" => {
                    let replaced = last.ok_or("expected a move before the variation")?;
                    forks.push((replaced, is_fresh));
                    last = nodes[replaced].parent;
                    is_fresh = false;
                }
                ")" => {
                    leaves.extend(is_fresh.then_some(last));
                    let fork = forks.pop().ok_or("expected ( before )")?;
                    (last, is_fresh) = (Some(fork.0), fork.1);
                }
                _ => {
                    let length = last.map_or(0, |last| nodes[last].length) + word.len() + 1;
                    if length > LONGEST_LINE {
                        return Err(format!("a variation is longer than the limit of {LONGEST_LINE} bytes"));
                    }
                    nodes.push(Node { word: word.into(), parent: last, length });
                    last = Some(nodes.len() - 1);
                    is_fresh = true;
                }
            }
        }
        if !forks.is_empty() {
            return Err("a variation is not closed: expected )".into());
        }
        leaves.insert(0, last);
        Ok(Variations { nodes, leaves: leaves.into_iter() })
    }

    pub fn remaining(&self) -> usize {
        self.leaves.len()
    }
}

impl Iterator for Variations {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        let path = successors(self.leaves.next()?, |&node| self.nodes[node].parent);
        let mut words: Vec<&str> = path.map(|node| self.nodes[node].word.as_str()).collect();
        words.reverse();
        Some(words.join(" "))
    }
}
