//! The network file: TOML, which holds a blueprint and, for a saved run, its state.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use super::blueprint::is_default;
use super::snapshot::Snapshot;
use super::{Blueprint, Link, Network, NetworkError, Node, Stimulus, World, check, outline};
use crate::storage::envelope::{Envelope, TextError};
use crate::storage::{self, Existing, Output};

const ENVELOPE: Envelope = Envelope { name: "dawnstone-network", version: 1 };
/// The most text in a file and all that it nests, each counted as often as it is held.
const MAX_BYTES: u64 = 256 << 20;
const MAX_DEPTH: usize = 32;
const MAX_NESTED: usize = 100_000;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    margin: Option<f64>,
    #[serde(default)]
    nodes: BTreeMap<String, Node>,
    #[serde(default, skip_serializing_if = "is_default")]
    links: Vec<Link>,
    #[serde(default, skip_serializing_if = "is_default")]
    stimuli: Vec<Stimulus>,
    world: Option<World>,
    #[serde(default, skip_serializing_if = "is_default")]
    state: Snapshot,
}

/// A node's `holds`: another network's file, and the nodes by which it is entered and left.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with file, input and output")]
pub(super) struct Holding {
    file: PathBuf,
    input: String,
    output: String,
}

impl Network {
    /// Reads a network file, or a saved run, with the files that it nests.
    pub fn load(path: impl AsRef<Path>) -> Result<Network, NetworkError> {
        let path = path.as_ref();
        let mut reader = Reader::default();
        let network = reader.load(path).map_err(|fault| fault.in_file(path))?;
        Ok(Network { held_files: reader.held.into_iter().collect(), ..network })
    }

    /// The network as a file: its blueprint, what it has learned, and the state that it is in.
    ///
    /// Code cannot be saved. After reading the file, give the nodes their [models](Self::hold) and
    /// [functions](Self::set_activation) again.
    ///
    /// ```
    /// use dawnstone::semantic::Network;
    ///
    /// let mut network: Network = "[nodes.A]\n[[stimuli]]\nnode = 'A'".parse()?;
    /// network.advance(1.5, |_| {})?;
    /// let restored: Network = network.to_toml()?.parse()?;
    /// assert_eq!(restored.level(restored.node("A")?), (-1.5_f64).exp());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_toml(&self) -> Result<String, NetworkError> {
        let Blueprint { nodes, links, margin, world, .. } = self.blueprint();
        let (state, stimuli) = self.snapshot();
        let file = File { margin: Some(margin), nodes, links, stimuli, world, state };
        Ok(ENVELOPE.toml_header() + &toml::to_string(&file).map_err(NetworkError::new)?)
    }

    /// Writes [`to_toml`](Self::to_toml) to a file, which is replaced whole or not at all. Text
    /// that is too long to [`load`](Self::load) is refused, and so is a path that [`output`](Self::output) refuses.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), NetworkError> {
        let path = path.as_ref();
        let text = self.to_toml()?;
        if text.len() as u64 > MAX_BYTES {
            let fault =
                format!("the network takes {} bytes, and a file is limited to {MAX_BYTES}", text.len());
            return Err(NetworkError::new(fault).in_file(path));
        }
        self.output(path)?.write(text.as_bytes()).map_err(|fault| NetworkError::new(fault).in_file(path))
    }

    /// Checks that the network can be saved at `path`, which is worth doing before a long run.
    ///
    /// It may replace a network that was saved before, unless it holds that one. It may not replace one that was
    /// written by hand, whose comments, layout and nesting would be lost.
    pub fn output(&self, path: impl AsRef<Path>) -> Result<Output, NetworkError> {
        let path = path.as_ref();
        let output = Output::new(path, "a network as Dawnstone saved it", is_as_saved);
        let output = output.and_then(|output| output.apart_from(&self.held_files));
        output.map_err(|fault| NetworkError::new(fault).in_file(path))
    }
}

/// Whether a file begins as [`Network::save`] begins one, and has gained nothing that saving would drop.
fn is_as_saved(file: &Existing) -> bool {
    let Ok(text) = storage::read_text(file.path(), MAX_BYTES) else { return false };
    let is_dropped = |token: toml_parser::lexer::Token| match token.kind() {
        TokenKind::Comment => true,
        TokenKind::Atom => {
            let (before, rest) = text.split_at(token.span().start());
            &rest[..token.span().len()] == "holds" && !before.ends_with("[nodes.")
        }
        _ => false,
    };
    let has_header = text.lines().take(2).eq(ENVELOPE.toml_header().lines());
    has_header && !toml_parser::Source::new(&text).lex().any(is_dropped)
}

/// Reads the text of a network file. It opens no other file, so `holds` is an error here.
impl FromStr for Network {
    type Err = NetworkError;

    fn from_str(text: &str) -> Result<Network, NetworkError> {
        Reader::default().parse(text, None)
    }
}

/// Reads the keys of a network file from any other format. As in [`FromStr`], `holds` is an error.
impl<'de> Deserialize<'de> for Network {
    fn deserialize<D: serde::Deserializer<'de>>(data: D) -> Result<Network, D::Error> {
        use serde::de::Error;
        let reworded = |error: D::Error| Error::custom(outline::reword(&error.to_string(), ""));
        let file = File::deserialize(data).map_err(reworded)?;
        Reader::default().build(file, None).map_err(Error::custom)
    }
}

/// Reads one file and all that it nests, within the limits.
#[derive(Default)]
struct Reader {
    /// The files being read, the outermost first.
    open: Vec<PathBuf>,
    /// Every file but the outermost.
    held: BTreeSet<PathBuf>,
    bytes: u64,
    nested: usize,
}

impl Reader {
    /// A fault that is not in the text is left without a file, so that it is put down to the holder.
    fn load(&mut self, path: &Path) -> Result<Network, NetworkError> {
        let identity = path.canonicalize().unwrap_or_else(|_| path.into());
        if self.open.contains(&identity) {
            return Err(NetworkError::new(format!("{} nests itself", path.display())));
        }
        if self.open.len() > MAX_DEPTH || self.nested > MAX_NESTED {
            let fault = format!("nesting is limited to {MAX_DEPTH} levels, and {MAX_NESTED} networks in all");
            return Err(NetworkError::new(fault));
        }
        let text = self.text(path).map_err(|fault| match self.open.is_empty() {
            true => NetworkError::new(fault),
            false => NetworkError::new(format!("cannot read {}: {fault}", path.display())),
        })?;
        if !self.open.is_empty() {
            self.held.insert(identity.clone());
        }
        self.open.push(identity);
        self.nested += 1;
        let network = self.parse(&text, path.parent()).map_err(|fault| fault.in_file(path));
        self.open.pop();
        network
    }

    fn text(&mut self, path: &Path) -> io::Result<String> {
        let text = storage::read_text(path, MAX_BYTES.saturating_sub(self.bytes)).map_err(|error| {
            let limit = format!("a network's files are limited to {MAX_BYTES} bytes in all");
            if error.kind() == ErrorKind::FileTooLarge { io::Error::other(limit) } else { error }
        })?;
        self.bytes += text.len() as u64;
        Ok(text)
    }

    fn parse(&mut self, text: &str, folder: Option<&Path>) -> Result<Network, NetworkError> {
        let line =
            |span: Range<usize>| 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        let malformed = |error: toml::de::Error| {
            let written = error.span().and_then(|span| text.get(span)).unwrap_or_default();
            NetworkError::new(outline::reword(error.message(), written)).at_line(error.span().map(line))
        };
        let placed = |fault: NetworkError| {
            let span = find(text, &fault.keys);
            fault.at_line(span.map(line))
        };
        let mut table = DeTable::parse(text).map_err(malformed)?;
        if let Err(fault) = ENVELOPE.take_toml_header(table.get_mut(), text) {
            let key = if matches!(fault, TextError::Foreign { .. }) { "format" } else { "version" };
            return Err(placed(NetworkError::new(fault).under(key)));
        }
        outline::check(table.get_ref()).map_err(placed)?;
        let file = File::deserialize(toml::Deserializer::from(table)).map_err(malformed)?;
        self.build(file, folder).map_err(placed)
    }

    fn build(&mut self, file: File, folder: Option<&Path>) -> Result<Network, NetworkError> {
        let File { margin, nodes, links, stimuli, world, state } = file;
        if nodes.is_empty() {
            return Err(NetworkError::new("there are no nodes: expected a table such as [nodes.A]"));
        }
        let margin = margin.unwrap_or(Blueprint::default().margin);
        let mut blueprint = Blueprint { nodes, links, stimuli, margin, world };
        let mut additions = Blueprint::default();
        let mut outputs = BTreeMap::new();
        check::each("nodes", &blueprint.nodes, |name, node| {
            let Some(Holding { file, input, output }) = node.holds.as_deref() else { return Ok(()) };
            let folder = folder
                .ok_or_else(|| NetworkError::new("only a network read from a file can include another file"));
            let inner = folder.and_then(|folder| self.load(&folder.join(file)));
            let output = inner
                .and_then(|inner| blueprint.adopt(name, inner.blueprint(), [input, output], &mut additions));
            outputs.insert(name.clone(), output.map_err(|fault| fault.under("holds"))?);
            Ok(())
        })?;
        blueprint.absorb(additions, &outputs);
        let times: Vec<f64> = blueprint.stimuli.iter().map(|stimulus| stimulus.at).collect();
        let mut network = Network::new(blueprint)?;
        network.restore(&state, &times)?;
        Ok(network)
    }
}

/// Where the value that `keys` lead to is written, or else the nearest thing that holds it. The text is
/// parsed again, so that a good file pays nothing for its lines.
fn find(text: &str, keys: &[String]) -> Option<Range<usize>> {
    let root = DeValue::Table(DeTable::parse(text).ok()?.into_inner());
    let values = keys.iter().scan(&root, |value, key| {
        let inner = value.get(key).or_else(|| value.get(key.parse::<usize>().ok()?))?;
        *value = inner.get_ref();
        Some(inner.span())
    });
    values.last()
}
