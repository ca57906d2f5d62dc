//! The opening rules: Swap2 in the protocol's words and in Yixin-Board's, and Yixin-Board's Soosõrv.
//!
//! Yixin-Board is answered with `MESSAGE` lines, whose points have a space in place of the comma.

use std::time::SystemTime;

use super::brain::{Answer, Brain};
use super::command::{Place, Soosorv};
use super::layout::{Layout, Owner};
use crate::game::{Rng, Swap2, stream};
use crate::gomoku::{Point, soosorv};

const NO_MOVE: &str = "there is no move to play";

impl<W> Brain<W> {
    /// Answers `SWAP2BOARD`.
    pub(super) fn swap2_board(&mut self, places: &[Place]) -> Answer {
        if ![0, 3, 5].contains(&places.len()) {
            return Err(format!("Swap2 takes 0, 3 or 5 stones, not {}", places.len()));
        }
        let mut layout = self.layout()?.with_moves(places)?;
        let laid = match self.swap2(&layout)? {
            Swap2::TakeBlack => Vec::new(),
            Swap2::TakeWhite(best) => vec![best],
            Swap2::Lay(laid) => laid,
        };
        let names: Vec<_> = laid.into_iter().map(|point| layout.lay(point)).collect();
        self.finish(layout.with_to_move(Owner::Opponent));
        Ok(Some(if names.is_empty() { "SWAP".into() } else { names.join(" ") }))
    }

    /// Answers `YXSWAP2STEP1`, `2` or `3`, which find so many `stones` on the board.
    pub(super) fn swap2_step(&mut self, stones: usize) -> Answer {
        let mut layout = if stones == 0 { self.layout()?.with_moves(&[])? } else { self.layout()? };
        if layout.stones.len() != stones {
            return Err(format!("this step of Swap2 takes {stones} stones, not {}", layout.stones.len()));
        }
        layout = layout.with_to_move(Owner::Brain);
        let swap = if stones == 3 { "SWAP1" } else { "SWAP2" };
        let words = match self.swap2(&layout)? {
            Swap2::TakeBlack => vec![format!("{swap} YES")],
            // The board will ask for the move.
            Swap2::TakeWhite(_) => vec![format!("{swap} NO")],
            Swap2::Lay(laid) => lay_numbered(&mut layout, laid),
        };
        self.finish(layout);
        Ok(Some(messages("SWAP2", &words)))
    }

    fn swap2(&mut self, layout: &Layout) -> Result<Swap2<Point>, String> {
        let position = layout.position(self.options.rule()?)?;
        let (engine, limits) = self.prepare()?;
        Ok(engine.swap2(&position, &limits, &mut unforeseeable()))
    }

    /// Answers a step of Soosõrv, after these moves. In the last step, the offers follow the first four.
    pub(super) fn soosorv(&mut self, step: Soosorv, places: &[Place]) -> Answer {
        let expected = match step {
            Soosorv::LayThree => 0,
            Soosorv::SwapAfterThree | Soosorv::PlayFourth => 3,
            Soosorv::SwapAfterFour(_) | Soosorv::Offer(_) | Soosorv::KeepOffer => 4,
        };
        let (moves, offers) = match places.split_at_checked(expected) {
            Some((moves, offers)) if offers.is_empty() != matches!(step, Soosorv::KeepOffer) => {
                (moves, offers)
            }
            _ => return Err(format!("this step of Soosorv cannot follow {} stones", places.len())),
        };
        let mut layout = self.layout()?.with_moves(moves)?;
        let position = layout.position(self.options.rule()?)?;
        let (engine, limits) = self.prepare()?;
        let swap_if = |is_worse| if is_worse { "YES" } else { "NO" };
        let words = match step {
            Soosorv::LayThree => {
                let center = layout.point([i64::from(layout.size / 2); 2])?;
                let stones = soosorv::first_three(&position, center, &mut unforeseeable());
                lay_numbered(&mut layout, stones.ok_or(NO_MOVE)?)
            }
            Soosorv::SwapAfterThree => {
                vec![format!("SWAP1 {}", swap_if(engine.analyze(&position, &limits).score < 0))]
            }
            Soosorv::PlayFourth => {
                let (fourth, count) = engine.fourth_move(&position, &limits).ok_or(NO_MOVE)?;
                vec![format!("MOVE4 {} {count}", spaced(&layout.lay(fourth)))]
            }
            Soosorv::SwapAfterFour(count) => {
                let worst = engine.offers(&position, count, &limits).pop().ok_or(NO_MOVE)?;
                vec![format!("SWAP2 {}", swap_if(worst.score < 0))]
            }
            Soosorv::Offer(count) => {
                let mut words = vec!["MOVE5 REFRESH".into()];
                for offer in engine.offers(&position, count, &limits) {
                    words.push(format!("MOVE5 {}", spaced(&layout.name(offer.mv))));
                    // A lone offer stands, and the game goes on from it.
                    if count == 1 {
                        layout.lay(offer.mv);
                    }
                }
                words.push("MOVE5 DONE".into());
                words
            }
            Soosorv::KeepOffer => {
                let offers =
                    offers.iter().map(|&place| layout.point(place)).collect::<Result<Vec<_>, _>>()?;
                let kept = engine.keep_offer(&position, &offers, &limits).ok_or(NO_MOVE)?;
                vec![format!("MOVE5C {}", spaced(&layout.name(kept)))]
            }
        };
        self.finish(layout);
        Ok(Some(messages("SOOSORV", &words)))
    }
}

/// An opening that the opponent could foresee would be one that it could prepare for.
fn unforeseeable() -> Rng {
    stream(SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as u64), 0)
}

/// Lays `stones`, and names each with its number in the game.
fn lay_numbered(layout: &mut Layout, stones: Vec<Point>) -> Vec<String> {
    let numbered = (layout.stones.len() + 1..).zip(stones);
    numbered.map(|(number, point)| format!("MOVE{number} {}", spaced(&layout.lay(point)))).collect()
}

fn spaced(name: &str) -> String {
    name.replace(',', " ")
}

fn messages(rule: &str, words: &[String]) -> String {
    words.iter().map(|words| format!("MESSAGE {rule} {words}")).collect::<Vec<_>>().join("\n")
}
