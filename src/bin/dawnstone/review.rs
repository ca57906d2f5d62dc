//! `review`, for either game.

use std::cell::Cell;
use std::path::PathBuf;

use clap::Args;
use dawnstone::arena::Playable;
use dawnstone::book::opening_name;
use dawnstone::formats::{Stated, Transcript};
use dawnstone::game::{Color, Mark};
use dawnstone::search::{Engine, Limits, Review, Reviewed, Scored, Settings};
use serde_json::json;

use crate::analyze::has_win_rates;
use crate::book::{BookFlag, LazyBook, answer_of};
use crate::chart::Chart;
use crate::input::for_each_game;
use crate::options::{EngineFlags, LimitFlags};
use crate::output::{Picture, svg_path};
use crate::team::Team;
use crate::terminal::{Terminal, strings};

/// How many games each thread is given at a time.
const BATCH: usize = 4;
/// The table shows this many moves of the better line, for a clear loss.
const SHOWN_MOVES: usize = 8;
/// The graph shows at least this many discs each way, so that a slip does not look like a rout.
const LEAST_LEAD_SHOWN: f64 = 8.0;

#[derive(Args)]
pub struct ReviewFlags {
    /// A game's moves, or files of games (- is stdin)
    #[arg(value_name = "GAME-OR-FILE", required = true)]
    words: Vec<String>,
    /// Draw the score through the game, as SVG. Later games go to FILE-2.svg and so on, and replace no file
    #[arg(long, value_name = "FILE", value_parser = svg_path())]
    graph: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    pub book: BookFlag,
}

/// What a game's own flags decide.
pub struct Reviewer<'a, G: Playable> {
    /// The start of the games of a file that states this, or why the engine cannot review them.
    pub start: &'a (dyn Fn(Stated) -> anyhow::Result<G> + Sync),
    pub engine: &'a (dyn Fn(Settings) -> anyhow::Result<G::Engine> + Sync),
    /// The most plies to search in a position, if the flags set a level.
    pub depth: &'a (dyn Fn(&G) -> Option<u32> + Sync),
}

/// One run of the command.
struct Reviewing<'a, G: Playable> {
    reviewer: Reviewer<'a, G>,
    limits: Limits,
    graph: Picture,
    book: LazyBook<'a, G>,
    terminal: &'a Terminal,
}

type NumberedGame<G> = (usize, Transcript<G>);

impl ReviewFlags {
    pub fn run<G: Playable>(&self, reviewer: Reviewer<G>, terminal: &Terminal) -> anyhow::Result<()> {
        let stop = terminal.catch_interrupt()?;
        let settings = self.engine.settings();
        let graph = Picture::new(self.graph.as_deref(), &self.words)?;
        let run = Reviewing {
            reviewer,
            limits: self.limits.limits(&stop),
            graph,
            book: self.book.lazily(),
            terminal,
        };
        let mut waiting = Vec::new();
        let mut team = None;
        let read = for_each_game(run.reviewer.start, terminal, &stop, &self.words, |number, game| {
            waiting.push((number, game));
            if waiting.len() < BATCH * settings.threads {
                return Ok(());
            }
            run.review_together(settings, &mut team, &std::mem::take(&mut waiting))
        });
        match &waiting[..] {
            [] => {}
            // A lone game has all the threads to itself.
            [game @ (1, _)] => {
                if let Some(review) = run.review(&mut (run.reviewer.engine)(settings)?, game)? {
                    run.show(game, &review)?;
                }
            }
            _ => run.review_together(settings, &mut team, &waiting)?,
        }
        read
    }
}

impl<G: Playable> Reviewing<'_, G> {
    /// Gives each game a thread.
    fn review_together(
        &self,
        settings: Settings,
        team: &mut Option<Team<G::Engine>>,
        games: &[NumberedGame<G>],
    ) -> anyhow::Result<()> {
        let team = match team {
            Some(team) => team,
            None => team.insert(Team::new(settings, self.reviewer.engine)?),
        };
        let show = |game: &_, review: anyhow::Result<Option<_>>| {
            review?.map_or(Ok(()), |review| self.show(game, &review))
        };
        team.work(games, &self.limits.stop, |engine, game| self.review(engine, game), show)
    }

    fn review(
        &self,
        engine: &mut G::Engine,
        (number, game): &NumberedGame<G>,
    ) -> anyhow::Result<Option<Review<G>>> {
        let positions_left = Cell::new(game.record.moves().len() + 1);
        engine.clear();
        let limits = |position: &G| {
            let left = positions_left.replace(positions_left.get().saturating_sub(1));
            self.terminal.progress(|| format!("reviewing game {number}: {left} positions to go"));
            let limits = self.limits.clone().no_deeper_than((self.reviewer.depth)(position));
            if limits.is_bounded() { limits } else { position.review_limits().with_stop(&limits.stop) }
        };
        match self.book.get(game.record.start())? {
            Some(book) => answer_of(book.review(engine, &game.record, limits), self.terminal),
            None => Ok(engine.review_by(&game.record, limits)),
        }
    }

    fn show(&self, (number, game): &NumberedGame<G>, review: &Review<G>) -> anyhow::Result<()> {
        let terminal = self.terminal;
        let title = match (&game.black, &game.white) {
            (Some(black), Some(white)) => {
                format!("game {number}: {black} v {white}").replace(char::is_control, " ")
            }
            _ => format!("game {number}"),
        };
        let columns =
            if has_win_rates::<G>() { "best    loss  win rate" } else { " lead    loss  better line" };
        let opening = opening_name(&game.record);
        let name = opening.map(|name| format!("opening: {name}\n")).unwrap_or_default();
        terminal.heading(format_args!("{title}\n{name}ply  side   move  {columns}"))?;
        for (index, (reviewed, row)) in review.moves.iter().zip(review.rows(*number)).enumerate() {
            let mut json = json!(row);
            json["opening"] = opening.into();
            terminal.print(json, format_args!("{:3}  {}", index + 1, move_text(reviewed).trim_end()))?;
        }
        terminal.heading(totals(review))?;
        terminal
            .heading(format_args!("turning point: {}", turning_point(review).unwrap_or("none".into())))?;
        if let Some((before, mv)) = game.record.steps().last()
            && before.forbidden().contains(&mv)
        {
            terminal.heading(format_args!("black loses, since {mv} is forbidden"))?;
        }
        self.graph.draw_numbered(*number, terminal, || draw(&title, review))
    }
}

/// The score as a win rate, in a game that has them.
fn percent<G: Scored>(score: G::Score) -> Option<String> {
    G::win_rate(score).map(|rate| format!("{:.0}%", 100.0 * rate))
}

fn move_text<G: Scored>(reviewed: &Reviewed<G>) -> String {
    let Reviewed { side, played, best, score, loss, line, exact, .. } = reviewed;
    let mark = reviewed.mark().filter(|&mark| mark != Mark::Dubious);
    let marked = format!("{played}{}", mark.map(|mark| mark.to_string()).unwrap_or_default());
    if let Some((rate, best_rate)) = percent::<G>(reviewed.played_score()).zip(percent::<G>(*score)) {
        let loss = if best == played { String::new() } else { G::score_number(*loss, *exact).to_string() };
        let missed = if rate == best_rate { String::new() } else { format!(", not {best_rate}") };
        return format!("{side}  {marked:5} {best:4} {loss:>7}  {rate:>4}{missed}");
    }
    let lead = G::score_text(reviewed.for_black(reviewed.played_score()), *exact);
    let loss = if best == played { String::new() } else { G::score_text(*loss, *exact).replace('+', "") };
    let shown = if reviewed.is_a_clear_loss() { SHOWN_MOVES } else { 1 };
    let line = strings(&line[..line.len().min(shown)]).join(" ");
    format!("{side}  {marked:4} {lead:>6} {loss:>7}  {line}")
}

fn totals<G: Scored>(review: &Review<G>) -> String {
    let [black, white] =
        [Color::Black, Color::White].map(|side| f64::from(review.lead_lost_by(side)) / 100.0);
    let exact =
        review.first_exact().map_or("never exact".into(), |index| format!("exact from ply {}", index + 1));
    if has_win_rates::<G>() {
        format!(
            "points of win rate lost: black {black:.0}, white {white:.0}\nwin rate: the mover's, after the move; {exact}"
        )
    } else {
        format!("discs lost: black {black:.2}, white {white:.2}\nlead: black's, after the move; {exact}")
    }
}

fn turning_point<G: Scored>(review: &Review<G>) -> Option<String> {
    let index = review.turning_point?;
    let reviewed @ Reviewed { side, played, best, score, exact, .. } = &review.moves[index];
    let text = |score| percent::<G>(score).unwrap_or_else(|| G::score_text(score, *exact));
    let before = text(*score);
    let after = text(reviewed.played_score());
    let doubt = if *exact { "" } else { "probably " };
    Some(format!(
        "{doubt}ply {}, {side}'s {played} ({after} for {side}) in place of {best} ({before})",
        index + 1
    ))
}

fn draw<G: Scored>(title: &str, review: &Review<G>) -> anyhow::Result<String> {
    let (y_label, level, reach) = if has_win_rates::<G>() {
        ("black's win rate in percent", 50.0, 50.0)
    } else {
        ("black's lead in discs", 0.0, LEAST_LEAD_SHOWN)
    };
    let leads = review.scores_for_black().into_iter().map(|score| level + f64::from(G::lead(score)) / 100.0);
    let points: Vec<_> = (0u32..).map(f64::from).zip(leads).collect();
    let mut lines = vec![("estimated", points.clone())];
    if let Some(index) = review.first_exact() {
        lines.push(("exact", points[index..].to_vec()));
    }
    let label;
    if let Some(index) = review.turning_point {
        label = format!("turning point: {}. {}", index + 1, review.moves[index].played);
        lines.push((&label, points[index..index + 2].to_vec()));
    }
    Chart { title, x_label: "ply", y_label, around: Some((level, reach)), lines, ..Chart::default() }.svg()
}
