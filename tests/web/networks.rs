//! Resetting and testing a network.

use serde_json::json;

use super::Server;

const DOG: &str = include_str!("../../examples/networks/dog.toml");

#[test]
fn a_score_is_that_of_the_network_as_it_is_now() {
    let server = Server::start();
    let success =
        |network| server.post("networks/score", json!({ "network": network })).json()["success"].clone();
    assert_eq!(success(json!(DOG)), 0.0);
    let trained = server.post("networks/learn", json!({ "network": DOG, "episodes": 300, "seed": 1 })).json();
    assert_eq!(success(trained["network"].clone()), 1.0);

    // No world brings food here, so barking is punished.
    let stimuli = ["hungry", "no_food", "owner"].map(|node| json!({ "node": node, "size": 1 }));
    let run = json!({ "network": trained["network"], "seconds": 3, "stimuli": stimuli, "learning": true });
    assert_eq!(success(server.post("networks/run", run).json()["network"].clone()), 0.0);
    server.post("networks/score", json!({ "network": "[nodes.A]" })).assert_refused(400, "world");
}

#[test]
fn a_reset_keeps_the_weights_and_brings_back_the_first_stimuli() {
    let server = Server::start();
    let original = "links = [{ from = 'A', to = 'B', weight = 0.25 }]\nstimuli = [{ node = 'A', at = 1 }]\n\
                    [nodes.A]\n[nodes.B]";
    let run = |network| server.post("networks/run", json!({ "network": network, "seconds": 2 })).json();
    let first = run(json!(original.replace("0.25", "0.75")));
    let reset =
        server.post("networks/reset", json!({ "network": first["network"], "original": original })).json();
    assert_eq!([&reset["time"], &reset["links"][0]["weight"]], [0.0, 0.75]);
    assert_eq!(reset["nodes"][0]["active"], false);
    assert_eq!(run(reset["network"].clone())["events"], first["events"]);
}
