//! PGN's variations: moves in brackets that could have been played in place of the move before them.

use std::iter::successors;

/// More than the moves of any game. With it, a study's lines take time in proportion to their number.
const LONGEST_LINE: usize = 8192;

/// `text` with spaces around its brackets, and what stands outside them. `depth` is how many are open. With none
/// open, `)` is left alone, since it may follow a turn's number.
pub(super) fn split(text: &str, depth: &mut usize) -> (String, String) {
    let mut spaced = String::new();
    let mut outside = String::new();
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
                if *depth == 0 {
                    outside.push(character);
                }
            }
        }
    }
    (spaced, outside)
}

/// A word of the moves, which is one move or several.
pub(super) struct Word {
    pub text: String,
    /// The word before it in its line.
    pub parent: Option<usize>,
    /// The bytes of the line that ends here.
    length: usize,
}

/// The words of a score sheet as a tree. It iterates over the text of each line, the main line first.
pub(super) struct Variations {
    pub words: Vec<Word>,
    /// For each word and bracket, the bytes before it without spaces, and the word that a note after it is about.
    subjects: Vec<(usize, Option<usize>)>,
    /// Each line's last word.
    leaves: std::vec::IntoIter<Option<usize>>,
}

impl Variations {
    /// `text` is moves and brackets, with spaces between them.
    pub fn parse(text: &str) -> Result<Variations, String> {
        let mut words = Vec::<Word>::new();
        let mut leaves = Vec::new();
        let mut forks = Vec::new();
        let mut subjects = Vec::new();
        let mut offset = 0;
        let mut last: Option<usize> = None;
        let mut is_fresh = false;
        for word in text.split_whitespace() {
            match word {
                "(" => {
                    let replaced = last.ok_or("expected a move before the variation")?;
                    forks.push((replaced, is_fresh));
                    last = words[replaced].parent;
                    is_fresh = false;
                }
                ")" => {
                    if is_fresh {
                        leaves.push(last);
                    }
                    let (replaced, was_fresh) = forks.pop().ok_or("expected ( before )")?;
                    last = Some(replaced);
                    is_fresh = was_fresh;
                }
                _ => {
                    let length = last.map_or(0, |last| words[last].length) + word.len() + 1;
                    if length > LONGEST_LINE {
                        return Err(format!("a variation is longer than the limit of {LONGEST_LINE} bytes"));
                    }
                    words.push(Word { text: word.into(), parent: last, length });
                    last = Some(words.len() - 1);
                    is_fresh = true;
                }
            }
            // A comment that opens a variation is about its first move.
            subjects.push((offset, if word == "(" { Some(words.len()) } else { last }));
            offset += word.len();
        }
        if !forks.is_empty() {
            return Err("a variation is not closed: expected )".into());
        }
        leaves.insert(0, last);
        Ok(Variations { words, subjects, leaves: leaves.into_iter() })
    }

    pub fn remaining(&self) -> usize {
        self.leaves.len()
    }

    /// The word that a note is about, if it follows this many bytes that are not spaces. `None` before the first.
    pub fn subject(&self, offset: usize) -> Option<usize> {
        let before = self.subjects.partition_point(|&(start, _)| start < offset);
        self.subjects[..before].last()?.1.filter(|&word| word < self.words.len())
    }
}

impl Iterator for Variations {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        let path = successors(self.leaves.next()?, |&word| self.words[word].parent);
        let mut words: Vec<&str> = path.map(|word| self.words[word].text.as_str()).collect();
        words.reverse();
        Some(words.join(" "))
    }
}
