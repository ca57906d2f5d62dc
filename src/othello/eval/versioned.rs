//! TOML files that begin with their format's name and version.

use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue, Deserializer};

/// A format, and the latest version of it that this release knows.
#[derive(Clone, Copy)]
pub(crate) struct Format {
    pub name: &'static str,
    pub version: u32,
}

impl Format {
    /// A file's first lines.
    pub fn header(self) -> String {
        format!("format = {:?}\nversion = {}\n", self.name, self.version)
    }

    pub fn check_version(self, found: u32) -> Result<(), String> {
        let Format { name, version } = self;
        if found > version {
            return Err(format!(
                "this is version {found} of the {name} format, and this release reads up to version {version}"
            ));
        }
        Ok(())
    }

    /// All of `text` but its `format` and `version`, which may be left out. A fault names its line.
    pub fn read<T: DeserializeOwned>(self, text: &str) -> Result<T, String> {
        let describe = |error: toml::de::Error| match error.span().and_then(|span| text.get(..span.start)) {
            Some(before) => {
                let index = before.matches('\n').count();
                format!(
                    "line {}: {}, in `{:.40}`",
                    index + 1,
                    error.message(),
                    text.lines().nth(index).unwrap_or("").trim()
                )
            }
            None => error.message().into(),
        };
        let mut table = DeTable::parse(text).map_err(describe)?;
        let mut take = |key| table.get_mut().remove(key).map(|value| (value.span(), value.into_inner()));
        match take("format") {
            Some((_, DeValue::String(name))) if name == self.name => {}
            Some((span, _)) => {
                return Err(format!("the format is {}: expected {:?}", &text[span], self.name));
            }
            None => {}
        }
        if let Some((span, _)) = take("version") {
            let found = &text[span];
            self.check_version(
                found.parse().map_err(|_| format!("the version is {found}: expected a whole number"))?,
            )?;
        }
        T::deserialize(Deserializer::from(table)).map_err(describe)
    }
}
