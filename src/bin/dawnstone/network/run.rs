//! `network run`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use clap::Args;
use dawnstone::semantic::{Event, Network, RunError};

use super::graph;
use super::timeline::Timeline;
use crate::options::seconds;
use crate::output::{Picture, svg_path};
use crate::terminal::Terminal;

/// Run a network, and print its events
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone network run examples/networks/sequence.toml --until 10")]
pub struct Arguments {
    /// A network file, or a saved run
    file: PathBuf,
    /// Stop at this simulated time, in seconds [default: when no more events can happen]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    until: Option<Duration>,
    /// Stop with an error after this many events
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    events: u64,
    /// Stimulate a node. The size defaults to 1, and the time to the start of the run. May be repeated
    #[arg(long, value_name = "NODE[@TIME[:SIZE]]")]
    stimulate: Vec<String>,
    /// Do not let reward nodes change the weights of links
    #[arg(long)]
    no_learning: bool,
    /// Save the network's final state in this file, from which a later run can continue
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Draw the nodes and links in this SVG file
    #[arg(long, value_name = "FILE", value_parser = svg_path())]
    graph: Option<PathBuf>,
    /// Draw each node's activation over time in this SVG file
    #[arg(long, value_name = "FILE", value_parser = svg_path())]
    timeline: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        let mut network = Network::load(&self.file)?;
        let until = self.until.map_or(f64::INFINITY, |until| until.as_secs_f64());
        ensure!(
            until >= network.time(),
            "--until {until} is before {}, where the run was saved",
            network.time()
        );
        for text in &self.stimulate {
            stimulate(&mut network, text).with_context(|| format!("--stimulate {text}"))?;
        }
        if self.no_learning {
            network.set_learning(false);
        }
        self.save.iter().try_for_each(|path| network.output(path).map(drop))?;
        let files = || std::iter::once(&self.file).chain(&self.save);
        let graph_file = Picture::new(self.graph.as_deref(), files())?;
        let timeline_file = Picture::new(self.timeline.as_deref(), files().chain(&self.graph))?;
        let mut timeline = self.timeline.as_ref().map(|_| Timeline::new(&network));
        let ended = self.follow(&mut network, until, terminal, |event| {
            timeline.iter_mut().for_each(|timeline| timeline.add(event));
        });
        // What was run is saved and drawn, even if it was cut short.
        self.save.iter().try_for_each(|path| network.save(path))?;
        graph_file.draw(|| graph::svg(&network.blueprint()))?;
        timeline.iter().try_for_each(|timeline| timeline_file.draw(|| timeline.svg(&network)))?;
        ended
    }

    /// Runs the network and prints its events.
    fn follow(
        &self,
        network: &mut Network,
        until: f64,
        terminal: &Terminal,
        mut watch: impl FnMut(&Event),
    ) -> anyhow::Result<()> {
        let (stop, mut count) = (terminal.catch_interrupt()?, 0);
        while !stop.is_raised()
            && let Some(events) = network.step(until)?.map(<[Event]>::to_vec)
        {
            for event in &events {
                let (&Event { time, kind, level, .. }, node) = (event, network.name(event.node));
                let json = event.to_json(network);
                terminal.print(json, format_args!("{time:10.3}  {kind:7} {level:7.3}  {node}"))?;
                watch(event);
            }
            count += events.len() as u64;
            if count > self.events {
                let (limit, time) = (RunError::TooManyEvents(self.events), network.time());
                return Err(anyhow!(
                    "{limit} It had run {time} s; give an earlier --until or a higher --events"
                ));
            }
        }
        if count == 0 {
            terminal.note("nothing happened, since no node was stimulated: add [[stimuli]] to the file, or give --stimulate");
        }
        if network.lessons() > 0 {
            terminal.note("rewards changed the links during this run; --no-learning keeps them as they are");
        }
        Ok(())
    }
}

fn stimulate(network: &mut Network, text: &str) -> anyhow::Result<()> {
    let parts = text.rsplit_once('@').filter(|_| network.node(text).is_err());
    let Some((name, rest)) = parts else { return Ok(network.stimulate(network.node(text)?, 1.0)?) };
    let (at, size) = rest.split_once(':').unwrap_or((rest, "1"));
    let number = |text: &str| text.parse().map_err(|_| anyhow!("{text:?} is not a number"));
    Ok(network.stimulate_at(network.node(name)?, number(size)?, number(at)?)?)
}
