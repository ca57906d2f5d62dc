//! Answering the manager's commands.

use std::collections::HashSet;
use std::io::{self, Write};
use std::time::Instant;

use super::Request;
use super::command::{Command, Place};
use super::layout::{Layout, Owner};
use super::options::Options;
use super::report::Report;
use crate::book::{Book, Margin};
use crate::game::{Color, Game, Outcome, fresh_seed};
use crate::gomoku::{Analysis, Engine, Levelling, Point, Position};
use crate::library::Recordable;
use crate::search::{Limits, Settings, Stop};

const NOT_STARTED: &str = "there is no board yet: send START first";
const GAME_OVER: &str = "the game is over";

/// What is written for a command, if anything; or why it is an `ERROR`.
pub type Answer = Result<Option<String>, String>;

pub struct Brain<W> {
    output: W,
    pub(super) options: Options,
    /// Absent until `START`.
    layout: Option<Layout>,
    /// The points that the brain is not to play. They outlast `START`, which Yixin-Board sends before most moves.
    blocked: HashSet<Place>,
    /// The engine, and the settings that it was made with.
    engine: Option<(Engine, Settings)>,
    book: Option<(Book<Position>, Margin)>,
    /// What was wrong with `INFO` lines, or with the book. The manager does not read until it has asked for something.
    complaint: Option<String>,
    /// Why a command was declined, if that was the last answer. One click may send hundreds of them.
    declined: Option<&'static str>,
    asked: Instant,
    answered: Instant,
    stop: Stop,
}

impl<W: Write + Send> Brain<W> {
    pub fn new(output: W, book: Option<(Book<Position>, Margin)>) -> Self {
        let now = Instant::now();
        Self {
            output,
            options: Options::new(),
            layout: None,
            blocked: HashSet::new(),
            engine: None,
            book,
            complaint: None,
            declined: None,
            asked: now,
            answered: now,
            stop: Stop::default(),
        }
    }

    /// Carries out a command. After an `ERROR` the game is as it was.
    pub fn answer(&mut self, Request { command, received, stop }: Request) -> io::Result<()> {
        // A script may send a command before the last is answered, and its time has not begun then.
        self.asked = received.max(self.answered);
        self.stop = stop;
        // Yixin-Board takes no click until it has a move. One that is off the board ends its game.
        let needs_a_move = command.asks_for_a_move() && self.options.manager.is_yixin_board();
        if !matches!(command, Command::Declined(_) | Command::Ignored) {
            self.declined = None;
        }
        let answer = match self.carry_out(command) {
            Ok(Some(answer)) => answer,
            Ok(None) => return Ok(()),
            Err(why) if needs_a_move => format!("ERROR {why}\n-1,-1"),
            Err(why) => format!("ERROR {why}"),
        };
        if let Some(complaint) = self.complaint.take() {
            writeln!(self.output, "MESSAGE {complaint}")?;
        }
        writeln!(self.output, "{answer}")?;
        self.answered = Instant::now();
        self.output.flush()
    }

    fn carry_out(&mut self, command: Command) -> Answer {
        match command {
            Command::Start { width, height, both_sides } => {
                let greets = both_sides && !self.options.manager.is_yixin_board();
                self.options.manager.gave_both_sides = both_sides;
                let started = self.start(width, height)?;
                Ok(started.map(|ok| if greets { format!("{}\n{ok}", threads_offer()) } else { ok }))
            }
            Command::Restart => {
                self.layout().and_then(|Layout { size, .. }| self.start(size.into(), size.into()))
            }
            Command::Begin => match self.layout()? {
                layout if layout.stones.is_empty() => self.think(layout, 1),
                _ => Err("BEGIN needs an empty board".into()),
            },
            Command::Turn(place) => {
                let mut layout = self.layout()?.with_to_move(Owner::Opponent);
                layout.add(place, Owner::Opponent)?;
                self.think(layout, 1)
            }
            Command::Play(place) => {
                let layout = self.layout.as_mut().ok_or(NOT_STARTED)?;
                layout.add(place, Owner::Brain).map(|point| Some(layout.name(point)))
            }
            Command::TakeBack(place) => {
                let layout = self.layout.as_mut().ok_or(NOT_STARTED)?;
                let point = layout.point(place)?;
                let index = layout.stones.iter().position(|&(taken, _)| taken == point);
                layout.stones.remove(index.ok_or_else(|| format!("{} is empty", layout.name(point)))?);
                Ok(Some("OK".into()))
            }
            Command::Board { stones, then_move } => self.set_board(&stones, then_move),
            Command::Swap2(places) => self.swap2_board(&places),
            Command::Swap2Step(stones) => self.swap2_step(stones),
            Command::Soosorv(step, places) => self.soosorv(step, &places),
            Command::BestMoves(count) => match count.try_into() {
                Ok(lines @ 1..) => self.think(self.layout()?.with_to_move(Owner::Brain), lines),
                _ => Err("expected at least one move".into()),
            },
            Command::Balance { with_reply, target } => self.balance(with_reply, target),
            Command::Block(places) => {
                let layout = self.layout()?;
                for &place in &places {
                    layout.point(place)?;
                }
                self.blocked.extend(places);
                Ok(None)
            }
            Command::Unblock(places) => {
                self.blocked.retain(|place| !places.contains(place));
                Ok(None)
            }
            Command::UnblockAll => {
                self.blocked.clear();
                Ok(None)
            }
            Command::ShowForbidden => self.forbidden(),
            Command::Info { key, value } => {
                self.complaint = self.options.set(&key, &value).err().or(self.complaint.take());
                Ok(None)
            }
            Command::ShowInfo => {
                self.options.manager.asked_for_info = true;
                Ok(Some(threads_offer()))
            }
            Command::ClearHash => {
                if let Some((engine, _)) = &mut self.engine {
                    engine.clear();
                }
                Ok(None)
            }
            Command::About => {
                Ok(Some(format!(r#"name="Dawnstone", version="{}""#, env!("CARGO_PKG_VERSION"))))
            }
            Command::Stop | Command::End | Command::Ignored => Ok(None),
            Command::Declined(why) => {
                Ok((self.declined.replace(why) != Some(why)).then(|| format!("MESSAGE {why}")))
            }
            Command::Bad(why) => Err(why),
            Command::Unknown(name) => Ok(Some(format!("UNKNOWN command {name}"))),
        }
    }

    fn start(&mut self, width: i64, height: i64) -> Answer {
        if width != height {
            return Err("rectangular boards are not supported".into());
        }
        let (least, most) = (Position::MIN_SIZE, Position::MAX_SIZE);
        let size = u8::try_from(width).ok().filter(|size| (least..=most).contains(size));
        let size =
            size.ok_or_else(|| format!("the board's size cannot be {width}: expected {least} to {most}"))?;
        // The pattern tables and a large transposition table are better made off the clock.
        let settings = self.options.settings_between_games(held(&self.engine));
        engine_with(&mut self.engine, settings)?.clear();
        self.layout = Some(Layout { size, stones: Vec::new() });
        self.options.restart();
        Ok(Some("OK".into()))
    }

    fn set_board(&mut self, stones: &[[i64; 3]], then_move: bool) -> Answer {
        let mut layout = Layout { stones: Vec::new(), ..self.layout()? };
        for (number, &[x, y, owner]) in (1..).zip(stones) {
            let owner = match owner {
                1 => Owner::Brain,
                2 => Owner::Opponent,
                3 => return Err(format!("move {number}: the continuous game is not supported")),
                _ => return Err(format!("move {number}: the owner must be 1 or 2, not {owner}")),
            };
            layout.add([x, y], owner)?;
        }
        if then_move {
            // Equal counts fit the owners as they are given, in whatever order.
            let is_even = layout.stones.len().is_multiple_of(2);
            return self.think(if is_even { layout } else { layout.with_to_move(Owner::Brain) }, 1);
        }
        self.layout = Some(layout);
        Ok(None)
    }

    fn forbidden(&self) -> Answer {
        let layout = self.layout()?.with_to_move(Owner::Brain);
        let position = layout.position(self.options.rule()?)?;
        let points = if position.turn() == Color::Black { position.forbidden_points() } else { Vec::new() };
        let places = points.iter().map(|point| point.to_top_left(layout.size));
        Ok(Some(format!("FORBID {}.", places.map(|(x, y)| format!("{x:02}{y:02}")).collect::<String>())))
    }

    /// Plays the brain's move on `layout`, after searching for the best `lines` moves.
    fn think(&mut self, mut layout: Layout, lines: usize) -> Answer {
        let position = layout.position(self.options.rule()?)?;
        let moves = self.open_moves(&layout, &position)?;
        if lines == 1
            && let Some(point) = self.book_move(&position, &moves)
        {
            let answer = format!("MESSAGE from the book\n{}", layout.name(point));
            layout.stones.push((point, Owner::Brain));
            self.finish(layout);
            return Ok(Some(answer));
        }
        let report = Report { layout: &layout, manager: self.options.manager, detail: self.options.detail };
        let (engine, limits) = prepare(&mut self.engine, &self.options, self.asked, &self.stop)?;
        let output = &mut self.output;
        let mut each_depth = |analysis: &Analysis| {
            if report.manager.is_yixin_board() {
                // If the output has closed, writing the move will tell.
                let _ = writeln!(output, "{}", report.of(analysis)).and_then(|()| output.flush());
            }
        };
        let analysis = if lines == 1 {
            engine.choose(&position, &moves, &limits, 1, each_depth)
        } else {
            engine.analyze_among(&position, &moves, &limits, lines, &mut each_depth)
        };
        let best = analysis.best.ok_or(GAME_OVER)?;
        let answer = format!("{}\n{}", report.of(&analysis), layout.name(best));
        layout.stones.push((best, Owner::Brain));
        self.finish(layout);
        Ok(Some(answer))
    }

    /// A book that fails does not cost the game: the brain says so, and searches.
    fn book_move(&mut self, position: &Position, moves: &[Point]) -> Option<Point> {
        let (book, margin) = self.book.as_ref().filter(|(book, _)| book.kind() == position.kind())?;
        let chosen = book.choose(position, moves, *margin, fresh_seed());
        Some(chosen.map_err(|error| self.complaint = Some(error.to_string())).ok()??.mv)
    }

    /// Lays a stone, and perhaps the reply, that leave the first mover's score as near `target` as they can.
    fn balance(&mut self, with_reply: bool, target: i64) -> Answer {
        let mut layout = self.layout()?.with_to_move(Owner::Brain);
        let position = layout.position(self.options.rule()?)?;
        self.open_moves(&layout, &position)?;
        let target = target.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        let levelling = Levelling { with_reply, target, blocked: &self.blocked_points(&layout) };
        let (engine, limits) = self.prepare()?;
        let balance = engine.level(&position, &levelling, &limits).ok_or("there is no reply to play")?;
        let mut names = Vec::new();
        for point in balance.moves {
            names.push(layout.name(point));
            layout.stones.push((point, Owner::Brain));
            // The next stone is the other side's.
            layout.exchange_owners();
        }
        self.finish(layout.with_to_move(Owner::Opponent));
        Ok(Some(names.join(self.options.manager.between_stones())))
    }

    fn blocked_points(&self, layout: &Layout) -> Vec<Point> {
        self.blocked.iter().filter_map(|&place| layout.point(place).ok()).collect()
    }

    /// The legal moves that are not blocked, of which there must be one.
    fn open_moves(&self, layout: &Layout, position: &Position) -> Result<Vec<Point>, &'static str> {
        let blocked = self.blocked_points(layout);
        let open: Vec<_> = position.moves().into_iter().filter(|point| !blocked.contains(point)).collect();
        match position.outcome() {
            Some(Outcome::Draw) => Err("the board is full"),
            Some(_) => Err(GAME_OVER),
            None if open.is_empty() => Err("every move is blocked"),
            None => Ok(open),
        }
    }
}

impl<W> Brain<W> {
    /// A copy of the stones, to be kept if the command succeeds.
    pub(super) fn layout(&self) -> Result<Layout, String> {
        Ok(self.layout.clone().ok_or(NOT_STARTED)?)
    }

    /// The engine, and the limits of the search that has been asked for.
    pub(super) fn prepare(&mut self) -> Result<(&mut Engine, Limits), String> {
        prepare(&mut self.engine, &self.options, self.asked, &self.stop)
    }

    /// Keeps the stones as a search has left them, and takes its time off the clock.
    pub(super) fn finish(&mut self, layout: Layout) {
        self.layout = Some(layout);
        self.options.spend(self.asked.elapsed());
    }
}

/// Yixin-Board offers a setting for threads only once it has heard this.
fn threads_offer() -> String {
    format!("MESSAGE INFO MAX_THREAD_NUM {}", std::thread::available_parallelism().map_or(1, usize::from))
}

/// The engine for these options, and the limits of a move that was `asked` for.
fn prepare<'a>(
    engine: &'a mut Option<(Engine, Settings)>,
    options: &Options,
    asked: Instant,
    stop: &Stop,
) -> Result<(&'a mut Engine, Limits), String> {
    let settings = options.settings(held(engine));
    let engine = engine_with(engine, settings)?;
    // Opening the rule's network comes out of the move's time too.
    engine.network(options.rule()?);
    Ok((engine, options.limits(asked.elapsed()).with_stop(stop)))
}

/// The settings of the engine in `slot`. The first has the smallest table, since `max_memory` may come later.
fn held(slot: &Option<(Engine, Settings)>) -> Settings {
    slot.as_ref().map_or(Settings::default().with_hash_megabytes(1), |&(_, settings)| settings)
}

/// The engine in `slot`, made anew if it has other settings.
fn engine_with(slot: &mut Option<(Engine, Settings)>, settings: Settings) -> Result<&mut Engine, String> {
    // The old table is freed before the new one is made.
    let engine = match slot.take().filter(|(_, held)| *held == settings) {
        Some((engine, _)) => engine,
        None => Engine::new(settings).map_err(|error| error.to_string())?,
    };
    Ok(&mut slot.insert((engine, settings)).0)
}
