//! A review as a table, or as lines of JSON.

use std::io;

use dawnstone::arena::Playable;
use dawnstone::book::opening_name;
use dawnstone::game::{Color, Mark, Record};
use dawnstone::search::{Review, Reviewed, Scored};
use serde_json::json;

use super::NumberedGame;
use crate::analyze::has_win_rates;
use crate::terminal::{Terminal, strings};

/// The table shows this many moves of the better line, for a clear loss.
const SHOWN_MOVES: usize = 8;

pub fn title<G: Playable>((number, game): &NumberedGame<G>) -> String {
    match (&game.black, &game.white) {
        (Some(black), Some(white)) => {
            format!("game {number}: {black} v {white}").replace(char::is_control, " ")
        }
        _ => format!("game {number}"),
    }
}

pub fn print<G: Playable>(
    numbered @ (number, game): &NumberedGame<G>,
    review: &Review<G>,
    only_mistakes: bool,
    terminal: &Terminal,
) -> io::Result<()> {
    let columns = if has_win_rates::<G>() { "best    loss  win rate" } else { " lead    loss  better line" };
    let opening = opening_name(&game.record);
    let name = opening.map(|name| format!("opening: {name}\n")).unwrap_or_default();
    terminal.heading(format_args!("{}\n{name}ply  side   move  {columns}", title(numbered)))?;
    for (index, (reviewed, row)) in review.moves.iter().zip(review.rows(*number)).enumerate() {
        if only_mistakes && !review.is_mistake(index) {
            continue;
        }
        let mut json = json!(row);
        json["opening"] = opening.into();
        let mut text = format!("{:3}  {}", index + 1, move_text(reviewed).trim_end());
        if only_mistakes {
            let position = G::spell(&first_moves(&game.record, index));
            text += &format!("\n     position: {position}");
            json["position"] = position.into();
        }
        terminal.print(json, text)?;
    }
    terminal.heading(totals(review))?;
    terminal.heading(format_args!("turning point: {}", turning_point(review).unwrap_or("none".into())))?;
    if let Some((before, mv)) = game.record.steps().last()
        && before.forbidden().contains(&mv)
    {
        terminal.heading(format_args!("black loses, since {mv} is forbidden"))?;
    }
    Ok(())
}

fn first_moves<G: Playable>(record: &Record<G>, count: usize) -> Record<G> {
    let mut record = record.clone();
    while record.moves().len() > count {
        record.undo();
    }
    record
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
