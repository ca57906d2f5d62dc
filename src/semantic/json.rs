//! Events and episodes as the JSON of the `network` commands, with the nodes by name.

use serde_json::{Value, json};

use super::{Episode, Event, Network, NodeId, Score};

impl Event {
    /// This event of `network`, as `network run` gives it.
    pub fn to_json(&self, network: &Network) -> Value {
        let node = network.name(self.node);
        json!({ "time": self.time, "node": node, "event": self.kind.to_string(), "level": self.level })
    }
}

impl Episode {
    /// This episode of `network`, with its number and the score after it, as `network learn` gives it.
    pub fn to_json(&self, network: &Network, number: u64, score: Score) -> Value {
        let names = |nodes: &[NodeId]| nodes.iter().map(|&node| network.name(node)).collect::<Vec<_>>();
        json!({
            "episode": number, "senses": names(&self.senses), "actions": names(&self.actions),
            "explored": self.explored, "reward": self.reward, "success": score.success, "needless": score.needless,
        })
    }
}
