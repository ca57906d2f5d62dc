//! Opening a game in the terminal by Swap2.

use std::io::{self, Write};

use anyhow::Context;
use dawnstone::arena::Playable;
use dawnstone::game::{Color, Player, Swap2, Turn};

use super::{ADVISER, ConsoleGame};
use crate::terminal::strings;

impl<G: Playable> ConsoleGame<'_, G> {
    /// Lays the opening, whose first stones are the person's if it `asked` for black. Returns the person's colour, or
    /// `None` if the person has left.
    pub(super) fn open_by_swap2(
        &mut self,
        asked: Color,
        opponent: &mut dyn Player<G>,
    ) -> anyhow::Result<Option<Color>> {
        let mut is_persons_turn = asked == Color::Black;
        loop {
            let decision = if is_persons_turn { self.read_decision()? } else { self.ask_decision(opponent)? };
            let Some(decision) = decision else { return Ok(None) };
            if let Some(taken) = decision.apply(&mut self.record).context("the opponent failed")? {
                return Ok(Some(if is_persons_turn { taken } else { !taken }));
            }
            is_persons_turn = !is_persons_turn;
        }
    }

    fn ask_decision(&mut self, opponent: &mut dyn Player<G>) -> anyhow::Result<Option<Swap2<G::Move>>> {
        self.seed = self.seed.wrapping_add(1);
        let decision = opponent.swap2(&Turn::new(&self.record, self.seed, &self.stop));
        if self.stop.is_raised() {
            return Ok(None);
        }
        let decision = decision.context("the opponent failed")?;
        match &decision {
            Swap2::TakeBlack => self.say("The opponent takes black.")?,
            Swap2::TakeWhite(mv) => self.say(format_args!("The opponent takes white, and plays {mv}."))?,
            Swap2::Lay(stones) => {
                self.say(format_args!("The opponent lays {}.", strings(stones).join(" ")))?
            }
        }
        Ok(Some(decision))
    }

    /// Takes lines until one is a decision that the rule allows.
    fn read_decision(&self) -> anyhow::Result<Option<Swap2<G::Move>>> {
        let question = match self.record.moves().len() {
            0 => "Type three stones on one line, such as c3 c4 e5. The opponent then chooses a colour.",
            3 => "Type black to take black, a move to take white, or two moves to let the opponent choose.",
            _ => "Type black to take black, or a move to take white.",
        };
        self.show_board()?;
        self.say(question)?;
        loop {
            write!(io::stderr(), "> ")?;
            let Some(line) = self.next_line() else { return Ok(None) };
            match line.trim().to_lowercase().as_str() {
                "" => {}
                "quit" | "exit" | "q" => return Ok(None),
                "help" | "?" | "white" | "undo" | "u" | "moves" => self.say(question)?,
                "hint" => {
                    let advice = match G::player(&ADVISER.parse()?)?.swap2(&Turn::new(
                        &self.record,
                        self.seed,
                        &self.stop,
                    ))? {
                        Swap2::TakeBlack => "black".into(),
                        Swap2::TakeWhite(mv) => mv.to_string(),
                        Swap2::Lay(stones) => strings(&stones).join(" "),
                    };
                    self.say(format_args!("hint: {advice}"))?;
                }
                text => match self.parse_decision(text) {
                    Ok(decision) => return Ok(Some(decision)),
                    Err(fault) => self.say(fault)?,
                },
            }
        }
    }

    fn parse_decision(&self, text: &str) -> anyhow::Result<Swap2<G::Move>> {
        let decision = match text {
            "black" | "swap" => Swap2::TakeBlack,
            _ => match self.record.start().parse_record(text)?.moves() {
                &[mv] => Swap2::TakeWhite(mv),
                stones => Swap2::Lay(stones.into()),
            },
        };
        decision.apply(&mut self.record.clone())?;
        Ok(decision)
    }
}
