//! What `INFO` sets, and how much time and memory that leaves for a search.

use std::time::Duration;

use super::command::quote;
use super::manager::Manager;
use crate::gomoku::Rule;
use crate::search::{Limits, Settings};

/// The time for a move until the manager names one.
const DEFAULT_TURN: Duration = Duration::from_secs(5);
/// Held back from each move for the pipes and the scheduler: this, and a fiftieth of its time.
const OVERHEAD: Duration = Duration::from_millis(8);
/// Held back from the whole game, for the moves that are made when its time is nearly gone.
const RESERVE: Duration = Duration::from_millis(100);
/// The share of the game's remaining time that one move may take.
const MOVES_TO_GO: u32 = 16;
/// With no time to spare, this many nodes still see the simple threats.
const FEWEST_NODES: u64 = 300;

/// On the clock, the transposition table grows to a megabyte for each this much of a move's time. That is ample,
/// and takes a small part of the move to make.
const TIME_PER_MEGABYTE: Duration = Duration::from_millis(25);
const MOST_UNASKED_MEGABYTES: usize = 64;
/// The memory that the program needs beside its transposition table, and for each thread.
const PROGRAM_MEGABYTES: usize = 13;
const THREAD_MEGABYTES: usize = 1;

/// The value of `INFO rule` that [`Options::rule`] reads as `rule`.
pub fn rule_number(rule: Rule) -> u8 {
    match rule {
        Rule::Freestyle => 0,
        Rule::Standard => 1,
        Rule::Renju => 4,
    }
}

/// The manager's wishes. `None` is no limit.
pub struct Options {
    pub manager: Manager,
    /// What to report of a search beside its `MESSAGE` lines.
    pub detail: u64,
    rule: i128,
    turn_time: Option<Duration>,
    game_time: Option<Duration>,
    time_left: Option<Duration>,
    /// Whether the manager has told `time_left` since the last move. Yixin-Board does so before a `START` in mid-game.
    time_is_told: bool,
    depth: Option<u32>,
    nodes: Option<u64>,
    megabytes: Option<usize>,
    hash_megabytes: Option<usize>,
    threads: usize,
}

impl Options {
    pub fn new() -> Self {
        Self {
            manager: Manager::default(),
            detail: 0,
            rule: 0,
            turn_time: None,
            game_time: None,
            time_left: None,
            time_is_told: false,
            depth: None,
            nodes: None,
            megabytes: None,
            hash_megabytes: None,
            threads: 1,
        }
    }

    /// Takes in one `INFO`. An unknown key is ignored, as the protocol asks.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let number = || {
            value
                .parse::<i128>()
                .map_err(|_| format!("INFO {key} is ignored: {} is not a number", quote(value)))
        };
        let amount = || number().map(|number| number.clamp(0, u64::MAX.into()) as u64);
        let limit = || amount().map(|amount| Some(amount).filter(|&amount| amount > 0));
        let clamp = |amount: u64, most: usize| amount.clamp(1, most as u64) as usize;
        match key {
            "timeout_turn" => self.turn_time = Some(Duration::from_millis(amount()?)),
            "timeout_match" => {
                self.game_time = limit()?.map(Duration::from_millis);
                self.time_left = self.game_time;
            }
            "time_left" => {
                self.time_left = Some(Duration::from_millis(amount()?));
                self.time_is_told = true;
            }
            "max_depth" => self.depth = limit()?.map(|depth| depth.try_into().unwrap_or(u32::MAX)),
            "max_node" => self.nodes = limit()?,
            "max_memory" => self.megabytes = limit()?.map(|bytes| clamp(bytes >> 20, usize::MAX)),
            "hash_size" => self.hash_megabytes = Some(clamp(amount()? >> 10, Settings::MAX_HASH_MEGABYTES)),
            "thread_num" => self.threads = clamp(amount()?, Settings::MAX_THREADS),
            "rule" => self.rule = number()?,
            "game_type" => self.manager.gave_game_type = true,
            "show_detail" => self.detail = amount()?,
            _ => {}
        }
        Ok(())
    }

    /// The rule, or why it cannot be played. It is a set of bits: 1 for exactly five, 2 for the continuous game,
    /// 4 for Renju and 8 for Caro.
    pub fn rule(&self) -> Result<Rule, String> {
        let refuse = |why| Err(format!("rule {} is not supported: {why}", self.rule));
        match self.rule {
            0 => Ok(Rule::Freestyle),
            1 => Ok(Rule::Standard),
            2 if !self.manager.has_continuous_games() => Ok(Rule::Renju),
            4 | 5 => Ok(Rule::Renju),
            2 | 3 | 6 | 7 => refuse("it is a continuous game"),
            8..=15 => refuse("it is Caro"),
            _ => refuse("expected 0, 1 or 4"),
        }
    }

    /// Winds the clock back for a new game.
    pub fn restart(&mut self) {
        if !self.time_is_told {
            self.time_left = self.game_time;
        }
    }

    /// Keeps the clock, for a manager that sends no `time_left`.
    pub fn spend(&mut self, time: Duration) {
        self.time_left = self.time_left.map(|left| left.saturating_sub(time));
        self.time_is_told = false;
    }

    /// The settings for the next move, given those of the engine in hand. The table grows only as far as
    /// that move has time for.
    pub fn settings(&self, held: Settings) -> Settings {
        let wanted = self.hash_megabytes.unwrap_or(MOST_UNASKED_MEGABYTES.max(held.hash_megabytes));
        let affordable =
            self.move_time().map_or(f64::INFINITY, |time| time.div_duration_f64(TIME_PER_MEGABYTE));
        let worth_making = affordable as usize > 2 * held.hash_megabytes;
        self.within_memory(
            held,
            wanted.min(if worth_making { affordable as usize } else { held.hash_megabytes }),
        )
    }

    /// The settings when no clock runs, and a table of any size that was asked for can be made.
    pub fn settings_between_games(&self, held: Settings) -> Settings {
        self.hash_megabytes.map_or(held, |megabytes| self.within_memory(held, megabytes))
    }

    fn within_memory(&self, held: Settings, megabytes: usize) -> Settings {
        let spare = self.megabytes.map_or(usize::MAX, |most| most.saturating_sub(PROGRAM_MEGABYTES));
        let threads = self.threads.min(spare / (2 * THREAD_MEGABYTES)).max(1);
        let room = spare.saturating_sub(threads * THREAD_MEGABYTES).max(1);
        held.with_threads(threads).with_hash_megabytes(megabytes.min(room))
    }

    /// The limits for a move, of whose time `used` is already gone.
    pub fn limits(&self, used: Duration) -> Limits {
        let nodes = self.nodes.map(|units| units.saturating_mul(self.manager.node_unit()));
        let limits = Limits { depth: self.depth, nodes, ..Limits::default() };
        match self.move_time().map(|time| time.saturating_sub(used)) {
            Some(Duration::ZERO) => limits.with_nodes(FEWEST_NODES),
            Some(time) => limits.with_time(time),
            None => limits,
        }
    }

    fn move_time(&self) -> Option<Duration> {
        let unlimited = self.depth.is_none() && self.nodes.is_none() && self.game_time.is_none();
        let turn = self.turn_time.or(unlimited.then_some(DEFAULT_TURN));
        let turn = turn.map(|time| time.saturating_sub(OVERHEAD + time / 50));
        let share = self.time_left.map(|left| left.saturating_sub(RESERVE) / MOVES_TO_GO);
        turn.into_iter().chain(share).min()
    }
}
