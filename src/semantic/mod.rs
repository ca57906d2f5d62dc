//! The timed semantic network: nodes joined by weighted links, running in time.
//!
//! A node adds up its stimuli, which decay. When the sum passes its gate it fires, and sends its level
//! times the weight down each link. The network runs from event to event, and decay is worked out in
//! closed form when a node is next touched, so an idle node costs nothing.
//!
//! ```
//! use dawnstone::semantic::{Blueprint, Link, Network};
//!
//! let links = [Link::new("smoke", "alarm", 0.4), Link::new("heat", "alarm", 0.4)];
//! let mut network = Network::new(Blueprint::default().with_nodes(["smoke", "heat", "alarm"]).with_links(links))?;
//!
//! network.stimulate(network.node("smoke")?, 1.0)?;
//! network.advance(0.5, |_| {})?;
//! assert!(!network.is_active(network.node("alarm")?));
//!
//! network.stimulate(network.node("heat")?, 1.0)?;
//! network.advance(0.5, |_| {})?;
//! assert!(network.is_active(network.node("alarm")?));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agenda;
mod blueprint;
mod check;
mod error;
mod file;
mod json;
mod layout;
mod learning;
mod model;
mod network;
mod outline;
mod run;
mod snapshot;
mod stage;
mod time;
mod trainer;
mod wiring;
mod world;

pub use blueprint::{Activation, Blueprint, Link, Node, Stimulus};
pub use error::{NetworkError, RunError};
pub use layout::arrange;
pub use model::Model;
pub use network::{Network, NodeId};
pub use run::{Event, EventKind};
pub use trainer::{Episode, Score, Trainer};
pub use world::{Rule, World};
