//! `network learn`.

use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use dawnstone::semantic::{Episode, Network, NodeId, Score, Trainer};
use serde_json::json;

use super::graph;
use crate::chart::Chart;
use crate::options::SeedFlag;
use crate::output::{Picture, svg_path};
use crate::terminal::Terminal;

/// Train a network by reinforcement, in the [world] that its file describes
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone network learn examples/networks/dog.toml --out learned.toml")]
pub struct Arguments {
    /// A network file that has a [world] table
    file: PathBuf,
    /// How many episodes to play
    #[arg(long, value_name = "N", default_value_t = 300)]
    episodes: u64,
    /// Save the trained network in this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Draw the learning curve in this SVG file
    #[arg(long, value_name = "FILE", value_parser = svg_path())]
    curve: Option<PathBuf>,
    /// Draw the trained network's nodes and links in this SVG file
    #[arg(long, value_name = "FILE", value_parser = svg_path())]
    graph: Option<PathBuf>,
    #[command(flatten)]
    seed: SeedFlag,
}

impl Arguments {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        let (network, seed) = (Network::load(&self.file)?, self.seed.get());
        self.out.iter().try_for_each(|path| network.output(path).map(drop))?;
        let files = || std::iter::once(&self.file).chain(&self.out);
        let curve_file = Picture::new(self.curve.as_deref(), files())?;
        let graph_file = Picture::new(self.graph.as_deref(), files().chain(&self.curve))?;
        let mut trainer = Trainer::new(network, seed).with_context(|| self.file.display().to_string())?;
        let (stop, mut episodes, mut score) = (terminal.catch_interrupt()?, 0, trainer.score()?);
        // The curve needs a point only on each side of a change.
        let mut curve = vec![(0, score)];
        let mut teach = || -> anyhow::Result<()> {
            terminal.heading("episode  success needless  reward  senses -> actions (? at random)")?;
            while episodes < self.episodes && !stop.is_raised() {
                let (episode, before) = (trainer.episode(|_| {})?, score);
                (episodes, score) = (episodes + 1, trainer.score()?);
                if score != before && self.curve.is_some() {
                    curve.extend([(episodes - 1, before), (episodes, score)]);
                }
                let json = episode.to_json(trainer.network(), episodes, score);
                terminal.print(json, describe(trainer.network(), episodes, &episode, score))?;
            }
            Ok(())
        };
        let ended = teach();
        curve.push((episodes, score));

        // What was learned is saved and drawn, even if it was cut short.
        let (can_succeed, network) = (trainer.can_succeed(), trainer.into_network());
        self.out.iter().try_for_each(|path| network.save(path))?;
        curve_file.draw(|| chart(&curve).svg())?;
        graph_file.draw(|| graph::svg(&network.blueprint()))?;
        ended?;
        if !can_succeed {
            terminal.note(
                "no single action is ever rewarded: expected one of [[world.rules]] to fire a node whose reward \
                 is above 0, within the world's duration",
            );
        }
        let Score { success, needless, .. } = score;
        let json = json!({ "episodes": episodes, "success": success, "needless": needless, "seed": seed });
        let text = format!(
            "after {episodes} episodes it earns {:.0}% of the rewards on offer, and acts in {:.0}% of the other \
             situations (seed {seed})",
            100.0 * success,
            100.0 * needless
        );
        Ok(terminal.print(json, text)?)
    }
}

fn describe(network: &Network, number: u64, episode: &Episode, score: Score) -> String {
    let names = |nodes: &[NodeId]| nodes.iter().map(|&node| network.name(node)).collect::<Vec<_>>();
    let (senses, actions) = (names(&episode.senses), names(&episode.actions));
    let (&Episode { explored, reward, .. }, Score { success, needless, .. }) = (episode, score);
    let story = format!("{} -> {}{}", senses.join(", "), actions.join(", "), if explored { "?" } else { "" });
    format!("{number:7} {success:8.2} {needless:8.2} {reward:+7.2}  {story}")
}

fn chart(curve: &[(u64, Score)]) -> Chart<'static> {
    let line =
        |share: fn(&Score) -> f64| curve.iter().map(|(at, score)| (*at as f64, share(score))).collect();
    let lines = vec![("earns the reward", line(|s| s.success)), ("acts needlessly", line(|s| s.needless))];
    Chart {
        title: "Learning",
        x_label: "episodes",
        y_label: "share of situations",
        lines,
        ..Chart::default()
    }
}
