//! The Othello league's player files: 64 weights, or an n-tuple network.
//!
//! ```text
//! { TUPLES
//!   { LENGTH COPIES  { squares, 0 to 63 } …  { 3^LENGTH weights } } …
//! }
//! ```

use std::iter::Peekable;
use std::str::FromStr;

use super::weights_file::join;
use super::{PieceCounter, Tuple, Tuples, Weights, WeightsError};
use crate::othello::Square;

/// Each brace or number, with its line.
fn words(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r')).zip(1..);
    lines.flat_map(|(line, number)| {
        let content = line.split(['#', '%']).next().unwrap_or(line);
        let words = content.split(|c: char| c.is_whitespace() || ",;\"".contains(c));
        let pieces = words.flat_map(|word| word.split_inclusive(['{', '}']));
        let apart =
            pieces.flat_map(|piece| <[_; 2]>::from(piece.split_at(piece.find(['{', '}']).unwrap_or(0))));
        apart.filter(|word| !word.is_empty()).map(move |word| (word, number))
    })
}

/// Our own files have keys, and the league's have none.
pub(super) fn is_meant_by(text: &str) -> bool {
    !words(text).any(|(word, _)| word.contains(['=', '[']))
}

pub(super) fn read(text: &str) -> Result<Weights, WeightsError> {
    let mut reader = Reader { words: words(text).peekable(), line: 1 };
    if words(text).filter(|&(word, _)| word == "{").count() > 1 {
        Tuples::new(reader.network().map_err(WeightsError::Malformed)?).map(Weights::Tuples)
    } else {
        PieceCounter::new(&reader.counter().map_err(WeightsError::Malformed)?).map(Weights::Counter)
    }
}

struct Reader<I: Iterator> {
    words: Peekable<I>,
    line: usize,
}

impl<'a, I: Iterator<Item = (&'a str, usize)>> Reader<I> {
    fn counter(&mut self) -> Result<Vec<f64>, String> {
        let braced = self.skip("{");
        let mut weights = Vec::new();
        while self.words.peek().is_some() && !(braced && self.skip("}")) {
            weights.push(self.weight()?);
        }
        self.end().map(|()| weights)
    }

    fn network(&mut self) -> Result<Vec<Tuple>, String> {
        self.brace("{")?;
        let count: usize = self.number("the number of tuples")?;
        let tuples = (0..count).map(|_| self.tuple()).collect::<Result<_, _>>()?;
        self.brace("}")?;
        self.end().map(|()| tuples)
    }

    fn tuple(&mut self) -> Result<Tuple, String> {
        self.brace("{")?;
        let length: usize = self.number("a tuple's length")?;
        let copies: usize = self.number("a tuple's number of copies")?;
        let mut tuple = Tuple::default();
        for _ in 0..copies {
            self.brace("{")?;
            let square = |_| self.next("a square from 0 to 63", |word| Square::new(word.parse().ok()?));
            tuple.copies.push((0..length).map(square).collect::<Result<_, _>>()?);
            self.brace("}")?;
        }
        self.brace("{")?;
        while !self.skip("}") {
            tuple.weights.push(self.weight()?);
        }
        tuple.length().map_err(|fault| format!("line {}: {fault}", self.line))?;
        self.brace("}").map(|()| tuple)
    }

    fn weight(&mut self) -> Result<f64, String> {
        self.next("a weight", |word| word.parse().ok().filter(|weight: &f64| weight.is_finite()))
    }

    fn number<T: FromStr>(&mut self, expected: &str) -> Result<T, String> {
        self.next(expected, |word| word.parse().ok())
    }

    fn brace(&mut self, brace: &str) -> Result<(), String> {
        self.next(brace, |word| (word == brace).then_some(()))
    }

    fn skip(&mut self, brace: &str) -> bool {
        self.words.next_if(|&(word, _)| word == brace).is_some()
    }

    fn end(&mut self) -> Result<(), String> {
        if self.words.peek().is_some() { self.next("the end of the file", |_| None) } else { Ok(()) }
    }

    fn next<T>(&mut self, expected: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T, String> {
        let Some((word, line)) = self.words.next() else {
            return Err(format!("line {}: the file ends: expected {expected}", self.line));
        };
        self.line = line;
        let shown = || word.chars().take(30).collect::<String>();
        parse(word).ok_or_else(|| format!("line {line}: found {:?}: expected {expected}", shown()))
    }
}

impl Weights {
    /// The player as a file of the Othello league, which has no form for local patterns.
    pub fn to_league(&self) -> Option<String> {
        match self {
            Weights::Local(_) => None,
            Weights::Counter(counter) => Some(counter.rows(" ").join("\n") + "\n"),
            Weights::Tuples(network) => {
                let mut text = format!("{{ {}\n", network.tuples().count());
                for Tuple { copies, weights } in network.tuples() {
                    text += &format!("  {{ {} {}\n", copies[0].len(), copies.len());
                    for copy in copies {
                        text += &format!("    {{ {} }}\n", join(copy.into_iter().map(Square::index), " "));
                    }
                    text += &format!("    {{ {} }}\n  }}\n", join(weights, " "));
                }
                Some(text + "}\n")
            }
        }
    }
}
