//! An Othello player whose network picks between the solver, a record library and an evaluator.
//!
//! It takes the evaluator, as a player spec, and then the library.

use std::error::Error;

use dawnstone::arena::{Match, Spec};
use dawnstone::game::{Game, Player, PlayerError, Record, Turn};
use dawnstone::library::Library;
use dawnstone::othello::{Engine, Goal, Move, Position};
use dawnstone::search::{Limits, Settings, Stop};
use dawnstone::semantic::{EventKind, Model, Network, NodeId};

const EVALUATOR: &str = "evolved";
const LIBRARY: &str = "starter-othello";

type Advice = Box<dyn FnMut(&Turn<Position>) -> Option<Move> + Send>;

/// A model that is asked for a move. Its node fires if it has one.
struct Adviser {
    advise: Advice,
    record: Record<Position>,
    seed: u64,
    answer: Option<Move>,
}

impl Model for Adviser {
    fn respond(&mut self, sum: f64) -> Option<f64> {
        self.answer = (self.advise)(&Turn::new(&self.record, self.seed, &Stop::default()));
        self.answer.map(|_| sum)
    }
}

struct Committee {
    mind: Network,
    advisers: Vec<NodeId>,
}

impl Committee {
    fn new(evaluator: &str, library: &str) -> Result<Committee, Box<dyn Error>> {
        let (mut engine, limits) =
            (Engine::new(Settings::default())?, Limits::default().with_nodes(2_000_000));
        let (library, mut evaluator) =
            (Library::<Position>::open(library)?, evaluator.parse::<Spec>()?.othello()?);
        let advice: [(&str, Advice); 3] = [
            (
                "solver",
                Box::new(move |turn| {
                    engine.solve(turn.record.position(), Goal::default(), &limits).ok()?.best
                }),
            ),
            ("library", Box::new(move |turn| library.lookup(turn.record.position()).ok()?.choice())),
            ("evaluator", Box::new(move |turn| evaluator.choose(turn).ok())),
        ];
        let mut committee =
            Committee { mind: include_str!("networks/othello.toml").parse()?, advisers: Vec::new() };
        for (name, advise) in advice {
            let (node, record) = (committee.mind.node(name)?, Record::new(Position::START));
            committee.mind.hold(node, Adviser { advise, record, seed: 0, answer: None })?;
            committee.advisers.push(node);
        }
        Ok(committee)
    }

    /// The move, and the node that gave it.
    fn decide(&mut self, turn: &Turn<Position>) -> Option<(Move, NodeId)> {
        for &node in &self.advisers {
            let adviser = self.mind.model_mut::<Adviser>(node)?;
            (adviser.record, adviser.seed) = (turn.record.clone(), turn.seed);
        }
        let discs = 64 - turn.record.position().board().empties().len();
        self.mind.reset();
        self.mind.stimulate(self.mind.node("discs").ok()?, discs.into()).ok()?;
        let mut last = None;
        self.mind
            .advance(1.0, |event| last = (event.kind == EventKind::Fire).then_some(event.node).or(last))
            .ok()?;
        Some((self.mind.model_mut::<Adviser>(last?)?.answer?, last?))
    }

    /// Plays both sides of a game, and returns who gave each move.
    fn rehearse(&mut self) -> Result<Vec<String>, Box<dyn Error>> {
        let (mut record, mut names) = (Record::new(Position::START), Vec::new());
        while record.position().outcome().is_none() {
            let (mv, node) =
                self.decide(&Turn::new(&record, 0, &Stop::default())).ok_or("no adviser fired")?;
            record.try_play(mv)?;
            names.push(self.mind.name(node).into());
        }
        Ok(names)
    }
}

impl Player<Position> for Committee {
    fn choose(&mut self, turn: &Turn<Position>) -> Result<Move, PlayerError> {
        self.decide(turn).map(|(mv, _)| mv).ok_or_else(|| PlayerError::Failed("no adviser fired".into()))
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let argument = |number, default: &str| std::env::args().nth(number).unwrap_or(default.into());
    let evaluator = argument(1, EVALUATOR);
    let mut committee = Committee::new(&evaluator, &argument(2, LIBRARY))?;
    for run in committee.rehearse()?.chunk_by(|a, b| a == b) {
        println!("{:2} moves from the {}", run.len(), run[0]);
    }
    let mut contest = Match::new(Position::START, 100);
    contest.epsilon = 0.05;
    let tally = contest.play(vec![[Box::new(committee), evaluator.parse::<Spec>()?.othello()?]], |_, _| {});
    println!("against {evaluator} alone: Elo {:+.0} ± {:.0}", tally.elo(), tally.elo_error());
    Ok(())
}

#[test]
fn each_adviser_has_its_part_of_the_game() {
    let mut names = Committee::new(EVALUATOR, LIBRARY).unwrap().rehearse().unwrap();
    assert!(names.contains(&"evaluator".into()));
    names.dedup();
    assert_eq!((names[0].as_str(), names.last().unwrap().as_str()), ("library", "solver"));
}
