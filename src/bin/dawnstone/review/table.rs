//! A review as a table, or as lines of JSON.

use std::io;

use dawnstone::arena::Playable;
use dawnstone::book::opening_name;
use dawnstone::game::{Color, Record};
use dawnstone::search::{Review, Reviewed, Scored};
use serde_json::json;

use super::NumberedGame;
use crate::analyze::has_win_rates;
use crate::terminal::{Terminal, strings};
use crate::winning_line;

/// The table shows this many moves of the better line, for a marked move. A forced win is shown in full.
const SHOWN_MOVES: usize = 8;

pub fn title<G: Playable>((number, game): &NumberedGame<G>) -> String {
    match (&game.black, &game.white) {
        (Some(black), Some(white)) => {
            format!("game {number}: {black} v {white}").replace(char::is_control, " ")
        }
        _ => format!("game {number}"),
    }
}

/// Lists every move, or only the mistakes of the sides in `mistakes_of`.
pub fn print<G: Playable>(
    numbered @ (number, game): &NumberedGame<G>,
    review: &Review<G>,
    mistakes_of: Option<&[Color]>,
    terminal: &Terminal,
) -> io::Result<()> {
    let columns = if has_win_rates::<G>() { "win rate  loss" } else { " lead    loss" };
    let opening = opening_name(&game.record);
    let name = opening.map(|name| format!("opening: {name}\n")).unwrap_or_default();
    terminal.heading(format_args!("{}\n{name}ply  side   move  {columns}  better line", title(numbered)))?;
    for (index, (reviewed, row)) in review.moves.iter().zip(review.rows(*number)).enumerate() {
        if mistakes_of.is_some_and(|sides| !(review.is_mistake(index) && sides.contains(&reviewed.side))) {
            continue;
        }
        let mut json = json!(row);
        json["opening"] = opening.into();
        let before = first_moves(&game.record, index);
        let mut text = format!("{:3}  {}", index + 1, move_text(before.position(), reviewed).trim_end());
        if mistakes_of.is_some() {
            let position = G::spell(&before);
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

fn move_text<G: Playable>(position: &G, reviewed: &Reviewed<G>) -> String {
    let Reviewed { side, played, best, loss, exact, .. } = reviewed;
    let marked = format!("{played}{}", reviewed.mark().map(|mark| mark.to_string()).unwrap_or_default());
    let line = better_line(position, reviewed);
    if let Some(rate) = percent::<G>(reviewed.played_score()) {
        let rate = match G::mate(reviewed.played_score()) {
            Some(1..) => "won",
            Some(_) => "lost",
            None => &rate,
        };
        let points = f64::from(reviewed.lead_lost()) / 100.0;
        let loss = if best == played { String::new() } else { format!("{points:.0}") };
        return format!("{side}  {marked:5} {rate:>8} {loss:>5}  {line}");
    }
    let lead = G::score_text(reviewed.for_black(reviewed.played_score()), *exact);
    let loss = if best == played { String::new() } else { G::score_text(*loss, *exact).replace('+', "") };
    format!("{side}  {marked:4} {lead:>6} {loss:>7}  {line}")
}

fn better_line<G: Playable>(position: &G, reviewed: &Reviewed<G>) -> String {
    let line = &reviewed.line;
    let is_a_win = G::mate(reviewed.score).is_some_and(|plies| plies > 0);
    let shown = match reviewed.mark() {
        Some(_) if is_a_win => return winning_line::describe(position, line),
        Some(_) => SHOWN_MOVES,
        None => 1,
    };
    strings(&line[..line.len().min(shown)]).join(" ")
}

fn totals<G: Scored>(review: &Review<G>) -> String {
    let [black, white] =
        [Color::Black, Color::White].map(|side| f64::from(review.lead_lost_by(side)) / 100.0);
    let proved = match review.first_exact() {
        Some(0) => "all scores are proved".into(),
        Some(index) => format!("the scores are proved from ply {} on", index + 1),
        None => "the scores are estimates".into(),
    };
    if has_win_rates::<G>() {
        format!(
            "points of win rate lost: black {black:.0}, white {white:.0}\n\
             the win rate is the mover's, after the move; {proved}"
        )
    } else {
        format!(
            "discs lost: black {black:.2}, white {white:.2}\nthe lead is black's, after the move; {proved}"
        )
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
