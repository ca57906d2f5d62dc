//! The bridge's crossings as a picture: a lane for each person, and a bar for each time they walk.

use dawnstone::statespace::bridge::Crossing;

use super::times::Unit;
use crate::network::lanes::{Lanes, Mark, Tone};

pub fn timeline(times: &[u64], crossings: &[Crossing], unit: Unit) -> anyhow::Result<String> {
    let mut lanes: Vec<_> = times.iter().map(|&time| (unit.show(time), Vec::new())).collect();
    let mut clock = 0.0;
    for crossing in crossings {
        let (start, tone) = (clock, if crossing.is_return { Tone::Warm } else { Tone::Cool });
        clock += unit.roughly(crossing.time);
        for &person in &crossing.people {
            lanes[person].1.push(Mark { outline: vec![(start, 0.7), (clock, 0.7)], tone });
        }
    }
    Lanes { title: "Over (blue) and back (orange)", x_label: "time", span: 0.0..clock, lanes }.svg()
}
