//! The name and version that each of Dawnstone's own files begins with.
//!
//! A file of this release's version or an older one opens, and a newer one is refused by name. There are three
//! spellings:
//!
//! ```text
//! binary   NAME  version:u32  contents  crc32:u32
//! a line   NAME VERSION
//! TOML     format = "NAME"
//!          version = VERSION
//! ```

use serde::de::DeserializeOwned;
use toml::de::{DeTable, Deserializer};

/// A format, and the latest version of it that this release knows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Envelope {
    pub name: &'static str,
    pub version: u32,
}

/// Why a binary file does not open.
#[derive(Debug, PartialEq)]
pub(crate) enum Unopened {
    Foreign,
    Damaged,
    Newer(u32),
}

/// Why a file whose envelope is text does not open.
#[derive(Debug, thiserror::Error)]
pub(crate) enum TextError {
    #[error("the format is {found}: expected {expected:?}")]
    Foreign { found: String, expected: &'static str },
    #[error("this is version {found} of the {name} format, and this release reads up to version {latest}")]
    Newer { name: &'static str, found: u32, latest: u32 },
    #[error("{0}")]
    Malformed(String),
}

/// `bytes`, followed by their CRC-32.
pub(crate) fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// What [`with_checksum`] was given, unless it has been damaged.
pub(crate) fn without_checksum(bytes: &[u8]) -> Option<&[u8]> {
    let (contents, checksum) = bytes.split_last_chunk()?;
    (crc32fast::hash(contents).to_le_bytes() == *checksum).then_some(contents)
}

impl Envelope {
    /// A binary file with these contents.
    pub fn seal(self, contents: &[&[u8]]) -> Vec<u8> {
        let header = [self.name.as_bytes(), &self.version.to_le_bytes()];
        with_checksum([&header, contents].concat().concat())
    }

    /// The contents of a binary file.
    pub fn open(self, bytes: &[u8]) -> Result<&[u8], Unopened> {
        Ok(self.open_any_version(bytes)?.1)
    }

    /// The version and contents of a binary file, for a format whose older versions need a migration.
    pub fn open_any_version(self, bytes: &[u8]) -> Result<(u32, &[u8]), Unopened> {
        if !bytes.starts_with(self.name.as_bytes()) {
            return Err(Unopened::Foreign);
        }
        let sound = without_checksum(bytes).and_then(|sound| sound.get(self.name.len()..));
        let (&version, contents) = sound.and_then(<[u8]>::split_first_chunk).ok_or(Unopened::Damaged)?;
        let version = u32::from_le_bytes(version);
        self.check_binary(version)?;
        Ok((version, contents))
    }

    /// Checks a binary file's version. Versions begin at 1, so no release wrote a file of version 0.
    pub fn check_binary(self, found: u32) -> Result<(), Unopened> {
        match found {
            0 => Err(Unopened::Foreign),
            _ => self.check_text(found).map_err(|_| Unopened::Newer(found)),
        }
    }

    /// Checks the version that a text states. People write these too, so only a newer one is refused.
    pub fn check_text(self, found: u32) -> Result<(), TextError> {
        if found > self.version {
            return Err(TextError::Newer { name: self.name, found, latest: self.version });
        }
        Ok(())
    }

    /// A file's first line, with its end.
    pub fn first_line(self) -> String {
        format!("{} {}\n", self.name, self.version)
    }

    /// What follows the [first line](Self::first_line).
    pub fn after_first_line(self, bytes: &[u8]) -> Result<&[u8], TextError> {
        let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
        let line = parts.next().and_then(|line| str::from_utf8(line).ok());
        let Some(Ok(version)) =
            line.and_then(|line| line.strip_prefix(self.name)).map(|rest| rest.trim().parse())
        else {
            return Err(TextError::Malformed(format!("this is not a {} file", self.name)));
        };
        self.check_text(version)?;
        Ok(parts.next().unwrap_or_default())
    }

    /// A TOML file's first lines.
    pub fn toml_header(self) -> String {
        format!("format = {:?}\nversion = {}\n", self.name, self.version)
    }

    /// Checks and removes the `format` and `version` of a `table` that was parsed from `text`. Either may be left out.
    ///
    /// This comes before any other check, so that a later version is named whatever it has added.
    pub fn take_toml_header(self, table: &mut DeTable, text: &str) -> Result<(), TextError> {
        if let Some(format) = table.remove("format") {
            let name = format.get_ref().as_str();
            if name != Some(self.name) {
                let found = name.map_or_else(|| text[format.span()].into(), |name| format!("{name:?}"));
                return Err(TextError::Foreign { found, expected: self.name });
            }
        }
        let Some(version) = table.remove("version") else { return Ok(()) };
        let integer = version.get_ref().as_integer();
        match integer.map(|integer| u32::from_str_radix(integer.as_str(), integer.radix())) {
            Some(Ok(found)) => self.check_text(found),
            _ => {
                let found = &text[version.span()];
                Err(TextError::Malformed(format!("the version is {found}: expected a whole number")))
            }
        }
    }

    /// All of a TOML file but its header. A fault names its line.
    pub fn read_toml<T: DeserializeOwned>(self, text: &str) -> Result<T, TextError> {
        let malformed = |error: toml::de::Error| {
            let message = error.message();
            let Some(before) = error.span().and_then(|span| text.get(..span.start)) else {
                return TextError::Malformed(message.into());
            };
            let index = before.matches('\n').count();
            // A lone carriage return would make a terminal overwrite the message.
            let line = text.lines().nth(index).unwrap_or_default().trim().replace(char::is_control, " ");
            TextError::Malformed(format!("line {}: {message}, in `{line:.40}`", index + 1))
        };
        let mut table = DeTable::parse(text).map_err(malformed)?;
        self.take_toml_header(table.get_mut(), text)?;
        T::deserialize(Deserializer::from(table)).map_err(malformed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn release(version: u32) -> Envelope {
        Envelope { name: "DAWNTEST", version }
    }

    #[test]
    fn an_older_version_opens_in_every_spelling() {
        for written in [release(1), release(2)] {
            assert_eq!(release(2).open(&written.seal(&[b"a", b"b"])), Ok(&b"ab"[..]));
            let text = written.first_line() + "ab";
            assert_eq!(release(2).after_first_line(text.as_bytes()).unwrap(), b"ab");
            let text = written.toml_header() + "a = 1";
            assert_eq!(release(2).read_toml::<toml::Table>(&text).unwrap().to_string(), "a = 1\n");
        }
    }

    #[test]
    fn a_quoted_line_has_no_control_character() {
        let fault = release(1).read_toml::<toml::Table>("a = 1\rb = 2\r").unwrap_err().to_string();
        assert!(fault.starts_with("line 1") && !fault.contains('\r'), "{fault:?}");
    }

    #[test]
    fn only_a_newer_version_is_called_newer() {
        assert_eq!(release(2).open(&release(3).seal(&[])), Err(Unopened::Newer(3)));
        assert_eq!(release(2).open(&release(0).seal(&[])), Err(Unopened::Foreign));
        let faults = [
            release(2).after_first_line(release(3).first_line().as_bytes()).unwrap_err(),
            release(2).read_toml::<toml::Table>(&release(3).toml_header()).unwrap_err(),
        ];
        for fault in faults {
            let expected = "this is version 3 of the DAWNTEST format, and this release reads up to version 2";
            assert_eq!(fault.to_string(), expected);
        }
        let fault = release(2).read_toml::<toml::Table>("version = -1").unwrap_err();
        assert_eq!(fault.to_string(), "the version is -1: expected a whole number");
    }
}
