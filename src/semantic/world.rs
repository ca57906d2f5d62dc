//! The world that a network is taught in: what it senses, what it can do, and what comes of that.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::blueprint::{is_default, one, usual_delay};

/// Where a [`Trainer`](super::Trainer)'s episodes take place. Every name in it is a node's.
///
/// A sense with no link to an action is given one of weight 0, for learning to work on.
///
/// ```
/// use dawnstone::semantic::{Rule, World};
///
/// let mut world = World::default();
/// world.senses.insert("light".into(), 0.5);
/// world.actions = vec!["press".into(), "sniff".into()];
/// world.rules.push(Rule::new(["light", "press"], "pellet"));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "the table [world]")]
#[non_exhaustive]
pub struct World {
    /// The chance that each sense fires as an episode begins.
    pub senses: BTreeMap<String, f64>,
    /// What the creature can do.
    pub actions: Vec<String>,
    /// If no action has fired after this many seconds, one is tried at random.
    pub patience: f64,
    /// An episode's length, in seconds.
    pub duration: f64,
    /// What the world does in return.
    pub rules: Vec<Rule>,
}

impl Default for World {
    fn default() -> Self {
        Self {
            senses: BTreeMap::new(),
            actions: Vec::new(),
            patience: 0.1,
            duration: 10.0,
            rules: Vec::new(),
        }
    }
}

/// A law of a [`World`]. It applies each time one of `when` fires.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a rule's table, after [[world.rules]]")]
#[non_exhaustive]
pub struct Rule {
    /// The nodes that must all be active.
    pub when: Vec<String>,
    /// The nodes of which none may be.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unless: Vec<String>,
    /// The node that is stimulated.
    pub then: String,
    /// The size of that stimulus.
    #[serde(default = "one")]
    pub size: f64,
    /// The seconds until it comes; above 0.
    #[serde(default = "usual_delay")]
    pub delay: f64,
}

impl Rule {
    /// A rule that gives a stimulus of size 1 after 0.01 s.
    pub fn new(when: impl IntoIterator<Item = impl Into<String>>, then: impl Into<String>) -> Self {
        let when = when.into_iter().map(Into::into).collect();
        Self { when, unless: Vec::new(), then: then.into(), size: one(), delay: usual_delay() }
    }
}
