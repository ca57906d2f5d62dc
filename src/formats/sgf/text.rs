//! The character set of one tree's values, whether it is read as games or whole.

use std::cell::OnceCell;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use crate::formats::charset;

/// How much text a character set is detected from.
const SAMPLE_BYTES: usize = 1 << 16;
/// So few accented letters cannot tell one Latin character set from another.
const FEW_ACCENTS: usize = 8;

/// What a tree has shown of its character set so far.
#[derive(Default)]
pub(super) struct Decoder {
    /// What its `CA` says.
    declared: Option<&'static Encoding>,
    /// Its first values that are not UTF-8, a line each.
    sample: Vec<u8>,
    /// Detection is slow, so it is done once for a tree, when a value first needs it.
    detected: OnceCell<&'static Encoding>,
}

impl Decoder {
    /// Learns from a `value` of the property `name`.
    pub fn note(&mut self, name: &str, value: &[u8]) {
        if name == "CA" {
            self.declared = Encoding::for_label(value).map(Encoding::output_encoding);
        } else if self.declared.is_none()
            && self.sample.len() < SAMPLE_BYTES
            && str::from_utf8(value).is_err()
        {
            self.sample.extend(value);
            self.sample.push(b'\n');
        }
    }

    /// Whether the tree has declared a character set such as GBK, Big5 or Shift JIS.
    pub fn has_two_byte_characters(&self) -> bool {
        self.declared.is_some_and(|encoding| encoding != UTF_8 && !encoding.is_single_byte())
    }

    pub fn decode(&self, value: &[u8]) -> String {
        charset::decode(self.declared.unwrap_or_else(|| self.undeclared(value)), value)
    }

    fn undeclared(&self, value: &[u8]) -> &'static Encoding {
        // The standard's default is Latin-1, but most programs that name none write UTF-8.
        if self.sample.is_empty() || value.is_ascii() {
            return UTF_8;
        }
        let detected = *self.detected.get_or_init(|| detect(&self.sample));
        // Western files mix the two. In other character sets, a short value may pass for UTF-8 by chance.
        if detected == WINDOWS_1252 && str::from_utf8(value).is_ok() { UTF_8 } else { detected }
    }
}

/// The standard's Latin-1 for a few accented letters in words, as in `Zoë`, and otherwise the likeliest.
fn detect(sample: &[u8]) -> &'static Encoding {
    let words = sample.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
    let mut accents = 0;
    let mut is_latin = true;
    for word in words.filter(|word| !word.is_ascii()) {
        let high = word.iter().filter(|byte| !byte.is_ascii()).count();
        accents += high;
        // Latin-1's letters begin at C0.
        is_latin &= high < word.len() && word.iter().all(|&byte| byte.is_ascii() || byte >= 0xc0);
    }
    if is_latin && accents <= FEW_ACCENTS { WINDOWS_1252 } else { charset::detect([sample].into_iter()) }
}
