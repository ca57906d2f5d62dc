//! A person's games against the individuals, in the terminal.

use dawnstone::learn::evolution::{Challenge, Run};
use dawnstone::othello::Position;
use dawnstone::search::Stop;

use super::Sitting;
use crate::play::ConsoleGame;
use crate::terminal::Terminal;

pub fn sitting(terminal: &Terminal, stop: Stop) -> Box<Sitting<'_, Position>> {
    let mut console = None;
    Box::new(move |run| {
        while let Some(challenge) = run.evolution().challenge() {
            let console = console
                .get_or_insert_with(|| ConsoleGame::new(terminal, challenge.record.clone(), stop.clone(), 0));
            if stop.is_raised() || !take_on(run, console, challenge)? {
                return Ok(false);
            }
        }
        Ok(true)
    })
}

/// Has the person play one game. Says whether they stayed to its end.
fn take_on(
    run: &mut Run,
    console: &mut ConsoleGame<Position>,
    mut challenge: Challenge,
) -> anyhow::Result<bool> {
    let (evolution, person) = (run.evolution(), challenge.person);
    let (generation, individual) = (evolution.generations() + 1, challenge.individual + 1);
    let opponent =
        format!("individual {individual} of generation {generation} (games left: {})", challenge.games_left);
    let outcome = console.play_from(challenge.record, person, &opponent, &mut challenge.player)?;
    run.answer(console.record())?;
    console.say(outcome.map_or("The game is saved.".into(), |outcome| format!("{outcome}\n")))?;
    Ok(outcome.is_some())
}
