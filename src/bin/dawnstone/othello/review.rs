//! `othello review`.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use clap::Args;
use dawnstone::formats::Transcript;
use dawnstone::game::Color;
use dawnstone::othello::{Engine, Position, Review, Reviewed, Score};
use dawnstone::search::Level;
use dawnstone::search::{Settings, Stop};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::strength::{StrengthFlags, at_level};
use super::{Othello, score_json, score_text};
use crate::chart::Chart;
use crate::front::Front;
use crate::options::{EngineFlags, LimitFlags};
use crate::output::{Picture, svg_path};
use crate::terminal::{Terminal, strings};

const DEFAULT_LEVEL: Option<Level> = Level::new(8);
/// With no limit, a review solves from this many empty squares, where its level's guesses err the most.
const SOLVED_EMPTIES: u32 = 22;
/// How many games each thread is given at a time.
const BATCH: usize = 4;
/// The table shows this many moves of the better line, for a loss of at least this much.
const SHOWN_MOVES: usize = 8;
const NOTABLE_LOSS: Score = Score::from_discs(2);
/// The least losses that are marked `?` and `??`.
const MARKED_LOSSES: [Score; 2] = [Score::from_discs(4), Score::from_discs(10)];
/// The graph shows at least this many discs each way, so that a slip does not look like a rout.
const LEAST_LEAD_SHOWN: f64 = 8.0;

/// Show what each move of a game lost, the better line, and the turning point. With no limit, at
/// level 8, and exactly from 22 empty squares
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone othello review f5d6c3d3c4b3 --graph game.svg")]
pub struct Arguments {
    /// A game's moves, or files of games: move lists, WTHOR, GGF or SGF (- is stdin)
    #[arg(value_name = "GAME-OR-FILE", required = true)]
    words: Vec<String>,
    /// Draw the score through the game, as SVG. Later games go to FILE-2.svg and so on, and replace no file
    #[arg(long, value_name = "FILE", value_parser = svg_path())]
    graph: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    strength: StrengthFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

type Numbered = (usize, Transcript<Position>);

impl Arguments {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        let (stop, settings) = (terminal.catch_interrupt()?, self.engine.settings());
        let graph = Picture::new(self.graph.as_deref(), &self.words)?;
        let (mut waiting, mut team) = (Vec::new(), None);
        let read = Othello::for_each_game(
            |_| Othello,
            terminal,
            &stop,
            &self.words,
            |number, game| {
                waiting.push((number, game));
                if waiting.len() < BATCH * settings.threads {
                    return Ok(());
                }
                self.review_together(terminal, &graph, &stop, &mut team, std::mem::take(&mut waiting))
            },
        );
        match &waiting[..] {
            [] => {}
            // A lone game has all the threads to itself.
            [(number @ 1, game)] => {
                let review = self.review(&mut self.strength.engine(settings)?, game, &stop);
                review.map_or(Ok(()), |review| self.show(terminal, &graph, *number, game, &review))?;
            }
            _ => self.review_together(terminal, &graph, &stop, &mut team, waiting)?,
        }
        read
    }

    /// Gives each game a thread. The engines share the memory that one would have had.
    fn review_together(
        &self,
        terminal: &Terminal,
        graph: &Picture,
        stop: &Stop,
        team: &mut Option<Team>,
        games: Vec<Numbered>,
    ) -> anyhow::Result<()> {
        let Team { pool, engines } = match team {
            Some(team) => team,
            None => team.insert(Team::new(&self.strength, self.engine.settings())?),
        };
        let review = |(number, game): &Numbered| {
            terminal.progress(|| format!("reviewing game {number}"));
            let mut engine =
                engines[rayon::current_thread_index()?].lock().unwrap_or_else(PoisonError::into_inner);
            self.review(&mut engine, game, stop)
        };
        let reviews: Vec<_> = pool.install(|| games.par_iter().with_max_len(1).map(review).collect());
        let mut finished = games.iter().zip(reviews).filter_map(|(game, review)| Some((game, review?)));
        finished.try_for_each(|((number, game), review)| self.show(terminal, graph, *number, game, &review))
    }

    fn review(&self, engine: &mut Engine, game: &Transcript<Position>, stop: &Stop) -> Option<Review> {
        let limits = self.limits.limits(stop);
        engine.clear();
        engine.review_by(&game.record, |position| {
            let mut limits = at_level(&limits, self.strength.level, position);
            if !limits.is_bounded() {
                limits.depth = default_depth(position);
            }
            limits
        })
    }

    fn show(
        &self,
        terminal: &Terminal,
        graph: &Picture,
        number: usize,
        game: &Transcript<Position>,
        review: &Review,
    ) -> anyhow::Result<()> {
        let title = Othello.title(number, game);
        terminal.heading(format_args!("{title}\nply  side   move   lead    loss  better line"))?;
        for (index, reviewed) in review.moves.iter().enumerate() {
            let (Reviewed { side, played, best, loss, line, exact, .. }, ply) = (reviewed, index + 1);
            let lost =
                if best == played { String::new() } else { score_text(*loss, *exact).replace('+', "") };
            let marks = "?".repeat(MARKED_LOSSES.iter().filter(|&least| loss >= least).count());
            let line = strings(&line[..line.len().min(if *loss < NOTABLE_LOSS { 1 } else { SHOWN_MOVES })])
                .join(" ");
            let row = format!(
                "{ply:3}  {side}  {:4} {:>6} {lost:>7}  {line}",
                format!("{played}{marks}"),
                score_text(lead_after(reviewed), *exact)
            );
            terminal.print(move_json(number, review, index), row.trim_end())?;
        }
        let lost = |side| {
            review
                .moves
                .iter()
                .filter(|reviewed| reviewed.side == side)
                .fold(0.0, |sum, reviewed| sum + reviewed.loss.discs())
        };
        terminal.heading(format_args!(
            "discs lost: black {:.2}, white {:.2}",
            lost(Color::Black),
            lost(Color::White)
        ))?;
        let exact =
            first_exact(review).map_or("never exact".into(), |index| format!("exact from ply {}", index + 1));
        terminal.heading(format_args!("lead: black's, after the move; {exact}"))?;
        terminal
            .heading(format_args!("turning point: {}", turning_point(review).unwrap_or("none".into())))?;
        graph.draw_numbered(number, terminal, || draw(&title, review))
    }
}

pub fn default_depth(position: &Position) -> Option<u32> {
    let empties = position.board().empties().len();
    DEFAULT_LEVEL.map(|level| if empties <= SOLVED_EMPTIES { empties } else { position.depth_at(level) })
}

pub fn move_json(game: usize, review: &Review, index: usize) -> Value {
    let Reviewed { side, played, best, score, loss, line, exact, .. } = &review.moves[index];
    json!({
        "game": game, "ply": index + 1, "side": side.to_string(), "move": played.to_string(),
        "best": best.to_string(), "score": score_json(*score, *exact), "loss": score_json(*loss, *exact),
        "exact": exact, "line": strings(line), "turning_point": review.turning_point == Some(index),
    })
}

struct Team {
    pool: rayon::ThreadPool,
    engines: Vec<Mutex<Engine>>,
}

impl Team {
    fn new(strength: &StrengthFlags, all: Settings) -> anyhow::Result<Team> {
        let each = all.with_threads(1).with_hash_megabytes((all.hash_megabytes / all.threads).max(1));
        let engines =
            (0..all.threads).map(|_| strength.engine(each).map(Mutex::new)).collect::<Result<_, _>>()?;
        Ok(Team { pool: rayon::ThreadPoolBuilder::new().num_threads(all.threads).build()?, engines })
    }
}

fn turning_point(review: &Review) -> Option<String> {
    let (index, Reviewed { side, played, best, score, loss, exact, .. }) =
        review.turning_point.map(|index| (index, &review.moves[index]))?;
    let [before, after] = [*score, *score - *loss].map(|score| score_text(score, *exact));
    let doubt = if *exact { "" } else { "probably " };
    Some(format!(
        "{doubt}ply {}, {side}'s {played} ({after} for {side}) in place of {best} ({before})",
        index + 1
    ))
}

/// The move from which every score is proven.
fn first_exact(review: &Review) -> Option<usize> {
    let proven = review.moves.iter().rev().take_while(|reviewed| reviewed.exact).count();
    (proven > 0).then(|| review.moves.len() - proven)
}

fn for_black(side: Color, score: Score) -> Score {
    if side == Color::Black { score } else { -score }
}

fn lead_after(reviewed: &Reviewed) -> Score {
    for_black(reviewed.side, reviewed.score - reviewed.loss)
}

fn draw(title: &str, review: &Review) -> anyhow::Result<String> {
    let first = review.moves.first().map(|first| for_black(first.side, first.score));
    let leads = first.into_iter().chain(review.moves.iter().map(lead_after)).map(Score::discs);
    let points: Vec<_> = (0u32..).map(f64::from).zip(leads).collect();
    let label = review
        .turning_point
        .map(|index| (index, format!("turning point: {}. {}", index + 1, review.moves[index].played)));
    let turn = label.as_ref().map(|(index, label)| (label.as_str(), points[*index..index + 2].to_vec()));
    let exact = first_exact(review).map(|index| ("exact", points[index..].to_vec()));
    let chart = Chart {
        title,
        x_label: "ply",
        y_label: "black's lead in discs",
        around_zero: Some(LEAST_LEAD_SHOWN),
        lines: [("estimated", points.clone())].into_iter().chain(exact).chain(turn).collect(),
    };
    chart.svg()
}
