//! Faults in a file's outline, told in the words of whoever wrote the file and not in those of Rust's types.

use toml::Spanned;
use toml::de::DeTable;

use super::NetworkError;

/// The keys that belong at the top. TOML gives a key to the table above it, however it is indented.
const TOP_KEYS: [&str; 5] = ["format", "version", "margin", "links", "stimuli"];

pub(super) fn check(table: &DeTable) -> Result<(), NetworkError> {
    let value = |key: &str| table.get(key).map(Spanned::get_ref);
    for key in ["links", "stimuli"] {
        if value(key).is_some_and(|list| !list.is_array()) {
            let fault =
                format!("{key} is not a list: expected [[{key}]], in double brackets, before each one");
            return Err(NetworkError::new(fault).under(key));
        }
    }
    let Some(nodes) = value("nodes") else { return Ok(()) };
    let nodes = nodes.as_table().ok_or_else(|| {
        NetworkError::new("nodes is not a table: expected one for each node, such as [nodes.A]")
            .under("nodes")
    })?;
    // Serde would read a list as a node's settings, in order.
    let Some((name, _)) = nodes.iter().find(|(_, node)| !node.get_ref().is_table()) else { return Ok(()) };
    let name: &str = name.get_ref();
    let fault = misplaced(name).unwrap_or_else(|| {
        format!("the node {name:?} is not a table: expected [nodes.NAME], or NAME = {{}}")
    });
    Err(NetworkError::new(fault).under(name).under("nodes"))
}

/// The parser's `message` about the text that was `written`.
pub(super) fn reword(message: &str, written: &str) -> String {
    const TYPES: [(&str, &str); 6] = [
        ("invalid type: map", "invalid type: table"),
        ("invalid type: sequence", "invalid type: list"),
        ("expected a map", "expected a table"),
        ("expected a sequence", "expected a list"),
        ("expected f64", "expected a number"),
        ("expected u32", "expected a whole number"),
    ];
    if message == "duplicate key" {
        return format!("the name {written} is used twice");
    }
    misplaced(written)
        .filter(|_| message.starts_with("unknown field"))
        .unwrap_or_else(|| TYPES.iter().fold(message.into(), |text, (rust, toml)| text.replace(rust, toml)))
}

fn misplaced(key: &str) -> Option<String> {
    TOP_KEYS.contains(&key).then(|| format!("{key} is inside a table: expected it above the first [heading]"))
}
