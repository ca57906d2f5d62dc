//! The players of a library's games.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::entry::OUTCOMES;
use super::filter::{name_key, name_matches};
use super::log::Frame;
use super::{Error, Fault, Library, Recordable};
use crate::game::{Color, Outcome};

/// A player, and how their games have ended. It serialises to the JSON of `library players`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Standing {
    /// The name, as the first of their games spells it.
    pub name: String,
    /// How many games they played, including those with no known result and those against themselves.
    pub games: u64,
    /// Those that they won.
    pub wins: u64,
    /// Those that were drawn.
    pub draws: u64,
    /// Those that they lost.
    pub losses: u64,
}

impl Standing {
    /// Their share of the points, from 0 to 1, if any game has a result.
    pub fn score(&self) -> Option<f64> {
        let games = self.wins + self.draws + self.losses;
        (games > 0).then(|| (self.wins as f64 + self.draws as f64 / 2.0) / games as f64)
    }
}

impl Serialize for Standing {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", &self.name)?;
        map.serialize_entry("games", &self.games)?;
        map.serialize_entry("score", &self.score())?;
        map.serialize_entry("wins", &self.wins)?;
        map.serialize_entry("draws", &self.draws)?;
        map.serialize_entry("losses", &self.losses)?;
        map.end()
    }
}

impl<G: Recordable> Library<G> {
    /// Every player that is named, those with the most games first. Names count as one if a [`Filter`](super::Filter)
    /// takes them for one. Games that are damaged are left out.
    pub fn players(&self) -> Result<Vec<Standing>, Error> {
        let sides = [Color::Black, Color::White];
        let seats = |frame: &Frame| {
            let names = [Color::Black, Color::White].map(|side| frame.entry.player(side).into_owned());
            Ok((names, OUTCOMES[frame.entry.outcome]))
        };
        let mut standings: HashMap<Vec<String>, Standing> = HashMap::new();
        for game in self.list(seats)? {
            let (names, outcome) = match game {
                Err(error) if matches!(error.fault(), Fault::Damaged(_)) => continue,
                game => game?,
            };
            let keys = names.each_ref().map(|name| name_key(name));
            let is_alone = keys[0] == keys[1];
            let seats = sides.into_iter().zip(names).zip(keys).take(if is_alone { 1 } else { 2 });
            for ((side, name), key) in seats.filter(|(_, key)| !key.is_empty()) {
                let standing =
                    standings.entry(key).or_insert_with(|| Standing { name, ..Standing::default() });
                standing.games += 1;
                match outcome.filter(|_| !is_alone) {
                    Some(Outcome::Win(winner)) if winner == side => standing.wins += 1,
                    Some(Outcome::Win(_)) => standing.losses += 1,
                    Some(Outcome::Draw) => standing.draws += 1,
                    None => {}
                }
            }
        }
        let mut standings: Vec<_> = standings.into_values().collect();
        standings.sort_by_cached_key(|standing| (Reverse(standing.games), standing.name.clone()));
        Ok(standings)
    }

    /// The player with exactly this name, or else every player whose name contains each of its words.
    fn players_named(&self, name: &str) -> Result<Vec<Standing>, Error> {
        let words = name_key(name);
        let mut players = self.players()?;
        match players.iter().position(|player| name_key(&player.name) == words) {
            Some(index) => players = vec![players.swap_remove(index)],
            None => players.retain(|player| name_matches(&player.name, name)),
        }
        Ok(players)
    }

    /// The full name of the player that `name` matches, or `None` if nobody does. If several players match, the error
    /// lists them.
    pub fn whole_name(&self, name: &str) -> Result<Option<String>, Error> {
        const MOST_LISTED: usize = 5;
        match &self.players_named(name)?[..] {
            [] => Ok(None),
            [only] => Ok(Some(only.name.clone())),
            players => {
                let names: Vec<_> =
                    players.iter().take(MOST_LISTED).map(|player| format!("{:?}", player.name)).collect();
                Err(self.error(Fault::Ambiguous(format!(
                    "{name:.60?} could be {} players, such as {}",
                    players.len(),
                    names.join(", ")
                ))))
            }
        }
    }
}
