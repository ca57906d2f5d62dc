//! A Gomoku program that speaks the Gomocup protocol.

use std::time::Duration;

use super::name::with_version;
use super::{Conversation, DEFAULT_TIMEOUT, Outside, Protocol, failed, not_a_move};
use crate::arena::{Spec, SpecError};
use crate::game::{Color, Game, PlayerError, Record, Turn};
use crate::gomoku::{Point, Position, Rule};

/// What tournaments allow. A program that is given no limit may spend its first move clearing gigabytes.
const DEFAULT_MEMORY: u128 = 350 << 20;

#[derive(Clone)]
pub(in crate::arena) struct Brain {
    /// The `INFO` lines that each game begins with.
    settings: Vec<String>,
    /// The game up to the program's last move, once it has made one.
    known: Option<Record<Position>>,
}

impl Brain {
    pub fn player(spec: &Spec, command: &str) -> Result<Outside<Brain>, SpecError> {
        let Spec { limits, settings, .. } = spec;
        let unlimited = if limits.is_bounded() { DEFAULT_TIMEOUT * 2 / 3 } else { Duration::from_secs(1) };
        let values = [
            ("timeout_turn", Some(limits.time.unwrap_or(unlimited).as_millis())),
            ("timeout_match", Some(0)),
            ("time_left", Some(i32::MAX as u128)),
            (
                "max_memory",
                Some(if spec.has_key("hash") {
                    (settings.hash_megabytes as u128) << 20
                } else {
                    DEFAULT_MEMORY
                }),
            ),
            ("thread_num", spec.has_key("threads").then_some(settings.threads as u128)),
            ("max_depth", limits.depth.map(u128::from)),
            ("max_node", limits.nodes.map(u128::from)),
        ];
        let settings =
            values.into_iter().filter_map(|(key, value)| Some(format!("INFO {key} {}", value?))).collect();
        Outside::new(spec, command, Brain { settings, known: None })
    }

    fn start(&self, program: &Conversation, position: &Position) -> Result<(), PlayerError> {
        program.say(&format!("START {}", position.size()));
        match answer(program)? {
            ok if ok.eq_ignore_ascii_case("ok") => {}
            other => return Err(failed(format!("it answered START with {other:.80?}"))),
        }
        let rule = match position.rule() {
            Rule::Freestyle => 0,
            Rule::Standard => 1,
            Rule::Renju => 4,
        };
        program.say(&format!("INFO rule {rule}"));
        self.settings.iter().for_each(|line| program.say(line));
        Ok(())
    }
}

impl Protocol for Brain {
    type Game = Position;
    const FAREWELL: Option<&str> = Some("END");

    fn name(program: &Conversation) -> Result<String, PlayerError> {
        // A program may ignore `ABOUT`, and then its answer to `START` ends the wait.
        program.say("ABOUT");
        program.say("START 20");
        let about = program.hear(|line| {
            let is_last = line.eq_ignore_ascii_case("ok") || line.to_ascii_uppercase().starts_with("ERROR");
            (is_last || field(line, "name").is_some()).then(|| line.to_owned())
        })?;
        Ok(with_version(
            field(&about, "name").unwrap_or_default(),
            field(&about, "version").unwrap_or_default(),
        ))
    }

    fn new_game(&mut self) {
        self.known = None;
    }

    fn ask(&mut self, program: &Conversation, turn: &Turn<Position>) -> Result<Point, PlayerError> {
        let (record, position) = (turn.record, turn.record.position());
        let spell = |point: Point| {
            let (x, y) = point.to_top_left(position.size());
            format!("{x},{y}")
        };
        let known = self.known.take();
        if known.is_none() {
            self.start(program, position)?;
        }
        let news = known.as_ref().and_then(|known| record.moves().strip_prefix(known.moves()));
        match (news, &stones_in_order(record)[..]) {
            (Some(&[reply]), _) => program.say(&format!("TURN {}", spell(reply))),
            (_, []) if known.is_none() => program.say("BEGIN"),
            (_, stones) => {
                program.say("BOARD");
                for &(point, color) in stones {
                    program.say(&format!(
                        "{},{}",
                        spell(point),
                        if color == position.turn() { 1 } else { 2 }
                    ));
                }
                program.say("DONE");
            }
        }

        let mut text = answer(program)?;
        if let Some(place) = text.to_ascii_uppercase().strip_prefix("SUGGEST ") {
            program.say(&format!("PLAY {place}"));
            text = answer(program)?;
        }
        let read = |(x, y): (&str, &str)| {
            Point::from_top_left(x.trim().parse().ok()?, y.trim().parse().ok()?, position.size())
        };
        let point = text.split_once(',').and_then(read).ok_or_else(|| not_a_move(&text))?;
        let mut after = record.clone();
        self.known = after.try_play(point).ok().map(|()| after);
        Ok(point)
    }
}

/// The value of `key` in an answer to `ABOUT`, which is `key="value", key="value"` and so on.
fn field<'a>(about: &'a str, key: &str) -> Option<&'a str> {
    let mut parts = about.split('"');
    while let Some((before, value)) = parts.next().zip(parts.next()) {
        if before.trim_matches([',', '=', ' ']).eq_ignore_ascii_case(key) {
            return Some(value);
        }
    }
    None
}

/// Programs take the first stone to be black's, so a set-up position's stones alternate too.
fn stones_in_order(record: &Record<Position>) -> Vec<(Point, Color)> {
    let mut seen = [0; 2];
    let mut place = |color: Color| {
        seen[color as usize] += 2;
        seen[color as usize] + color as usize
    };
    let mut set_up: Vec<_> =
        record.start().stones().map(|(point, color)| (place(color), (point, color))).collect();
    set_up.sort_by_key(|&(place, _)| place);
    set_up.into_iter().map(|(_, stone)| stone).chain(record.moves_with_sides()).collect()
}

/// The next line that is not a remark.
fn answer(program: &Conversation) -> Result<String, PlayerError> {
    program.hear(|line| {
        let word = line.split_whitespace().next()?.to_ascii_uppercase();
        (!["MESSAGE", "DEBUG", "INFO"].contains(&word.as_str())).then(|| line.to_owned())
    })
}
