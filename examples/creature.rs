//! A creature that plans a path: its network decides what to do, and a search in the node works out how.

use std::error::Error;

use dawnstone::semantic::{EventKind, Model, Network};
use dawnstone::statespace::{Closures, Limits, a_star};

/// The creature starts in its den, `D`, and there is food at `F`.
const MAP: [&str; 5] = ["D..#.....", ".#.#.###.", ".#...#F#.", ".###.#.#.", ".....#..."];
const DEN: Cell = (0, 0);
const FOOD: Cell = (2, 6);
/// The turn at which a hawk goes over.
const HAWK: u32 = 7;

/// A row and a column.
type Cell = (i32, i32);

/// Finds the way from `here` to `goal`. If there is none, its node does not fire.
struct Route {
    here: Cell,
    goal: Cell,
    path: Vec<Cell>,
}

impl Model for Route {
    fn respond(&mut self, sum: f64) -> Option<f64> {
        let is_open = |&(row, column): &Cell| {
            MAP.get(row as usize)
                .and_then(|line| line.as_bytes().get(column as usize))
                .is_some_and(|&c| c != b'#')
        };
        let steps = |&(row, column): &Cell| {
            let around = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)];
            around.into_iter().filter(is_open).map(|cell| (cell, 1))
        };
        let distance = |cell: &Cell| cell.0.abs_diff(self.goal.0) + cell.1.abs_diff(self.goal.1);
        let walk = Closures::new(self.here, steps, |&cell| cell == self.goal).with_estimate(distance);
        self.path = a_star(&walk, &Limits::default().with_nodes(10_000)).plan.ok()?.states;
        Some(sum)
    }
}

/// Lives, a second a turn, until it has eaten. Returns what it did.
fn live() -> Result<Vec<String>, Box<dyn Error>> {
    let mut mind: Network = include_str!("networks/creature.toml").parse()?;
    let (hunger, danger) = (mind.node("hunger")?, mind.node("danger")?);
    let aims = [(mind.node("forage")?, FOOD), (mind.node("flee")?, DEN)];
    for (node, goal) in aims {
        mind.hold(node, Route { here: DEN, goal, path: Vec::new() })?;
    }
    let (mut here, mut story) = (DEN, Vec::new());
    for turn in 0..100 {
        mind.stimulate(hunger, 1.0)?;
        mind.stimulate(danger, if turn == HAWK { 1.0 } else { 0.0 })?;
        for (node, _) in aims {
            mind.model_mut::<Route>(node).ok_or("no route")?.here = here;
        }
        let mut events = Vec::new();
        mind.advance(1.0, |event| events.push(*event))?;
        for event in events.iter().filter(|event| aims.iter().any(|aim| aim.0 == event.node)) {
            let verb = if event.kind == EventKind::Fire { "starts" } else { "ceases" };
            story.push(format!("at {here:?} it {verb} to {}", mind.name(event.node)));
        }
        if let Some(&(node, _)) = aims.iter().find(|aim| mind.is_active(aim.0)) {
            let path = &mind.model_mut::<Route>(node).ok_or("no route")?.path;
            here = path.iter().skip_while(|&&cell| cell != here).nth(1).copied().unwrap_or(here);
        }
        if here == FOOD {
            story.push(format!("at {here:?} it eats"));
            break;
        }
    }
    Ok(story)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{}\n\n{}", MAP.join("\n"), live()?.join("\n"));
    Ok(())
}

#[test]
fn it_flees_from_the_hawk_and_then_finds_the_food() {
    let story = live().unwrap();
    let deeds: Vec<_> = story.iter().filter_map(|line| line.split(" it ").nth(1)).collect();
    let expected = [
        "starts to forage",
        "starts to flee",
        "ceases to forage",
        "ceases to flee",
        "starts to forage",
        "eats",
    ];
    assert_eq!(deeds, expected);
    assert_eq!(story[3], "at (0, 0) it ceases to flee");
}
