//! The manager's side: asking another brain for its moves.

use std::time::Duration;

use super::command::{parse_point, spell_point};
use super::options::rule_number;
use crate::game::{Color, Game, PlayerError, Record, Swap2, Turn};
use crate::gomoku::{Point, Position};
use crate::protocol::outside::{
    Conversation, DEFAULT_TIMEOUT, Protocol, Terms, failed, not_a_move, with_version,
};

/// What tournaments allow. A program that is given no limit may spend its first move clearing gigabytes.
const DEFAULT_MEMORY: u128 = 350 << 20;

#[derive(Clone)]
pub(crate) struct Client {
    /// The `INFO` lines that each game begins with.
    settings: Vec<String>,
    /// The game up to the program's last move, once it has made one.
    known: Option<Record<Position>>,
}

impl Client {
    fn start(&self, program: &Conversation, position: &Position) -> Result<(), PlayerError> {
        program.say(&format!("START {}", position.size()));
        match answer(program)? {
            ok if ok.eq_ignore_ascii_case("ok") => {}
            other => return Err(failed(format!("it answered START with {other:.80?}"))),
        }
        program.say(&format!("INFO rule {}", rule_number(position.rule())));
        for line in &self.settings {
            program.say(line);
        }
        Ok(())
    }
}

impl Protocol for Client {
    type Game = Position;
    const FAREWELL: Option<&str> = Some("END");

    fn new(Terms { limits, threads, hash_megabytes, .. }: &Terms) -> Self {
        let unlimited = if limits.is_bounded() { DEFAULT_TIMEOUT * 2 / 3 } else { Duration::from_secs(1) };
        let memory = hash_megabytes.map_or(DEFAULT_MEMORY, |megabytes| (megabytes as u128) << 20);
        let mut settings = vec![
            format!("INFO timeout_turn {}", limits.time.unwrap_or(unlimited).as_millis()),
            "INFO timeout_match 0".into(),
            format!("INFO time_left {}", i32::MAX),
            format!("INFO max_memory {memory}"),
        ];
        settings.extend(threads.map(|threads| format!("INFO thread_num {threads}")));
        settings.extend(limits.depth.map(|depth| format!("INFO max_depth {depth}")));
        settings.extend(limits.nodes.map(|nodes| format!("INFO max_node {nodes}")));
        Client { settings, known: None }
    }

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
        let record = turn.record;
        let position = record.position();
        let spell = |point| spell_point(point, position.size());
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
                    let owner = if color == position.turn() { 1 } else { 2 };
                    program.say(&format!("{},{owner}", spell(point)));
                }
                program.say("DONE");
            }
        }

        let mut text = answer(program)?;
        if let Some(place) = text.to_ascii_uppercase().strip_prefix("SUGGEST ") {
            program.say(&format!("PLAY {place}"));
            text = answer(program)?;
        }
        let point = parse_point(&text, position.size()).ok_or_else(|| not_a_move(&text))?;
        let mut after = record.clone();
        if after.try_play(point).is_ok() {
            self.known = Some(after);
        }
        Ok(point)
    }

    fn ask_swap2(
        &mut self,
        program: &Conversation,
        turn: &Turn<Position>,
    ) -> Result<Swap2<Point>, PlayerError> {
        let size = turn.record.start().size();
        // Its next move is asked for with the whole board, since the colours may have changed by then.
        self.known = None;
        self.start(program, turn.record.start())?;
        program.say("SWAP2BOARD");
        for &point in turn.record.moves() {
            program.say(&spell_point(point, size));
        }
        program.say("DONE");

        let text = answer(program)?;
        if text.trim().eq_ignore_ascii_case("swap") {
            return Ok(Swap2::TakeBlack);
        }
        let points: Option<Vec<_>> = text.split_whitespace().map(|word| parse_point(word, size)).collect();
        match points.ok_or_else(|| failed(format!("it answered SWAP2BOARD with {text:.80?}")))?[..] {
            [point] => Ok(Swap2::TakeWhite(point)),
            ref points => Ok(Swap2::Lay(points.into())),
        }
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
