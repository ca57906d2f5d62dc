//! All that a library says of a position, in the words of `library query`.

use serde::Serialize;

use super::{Error, Filter, Library, Matching, Recordable, Reply};
use crate::game::Record;
use crate::search::names;

/// What a library knows of a position. It serialises to the JSON of `library query`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The game that was asked about.
    pub position: String,
    /// How many games reached its last position.
    pub games: u64,
    /// The moves that were played there, the best first.
    pub moves: Vec<ReportedMove>,
    /// The move that the library would play.
    pub choice: Option<String>,
    /// The newest of the games.
    pub records: Vec<ReportedGame>,
}

/// A [`Reply`] in a [`Report`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ReportedMove {
    /// The move, and how it has fared.
    #[serde(flatten)]
    pub reply: Reply<String>,
    /// The other moves that a symmetric position cannot tell from it.
    pub same: Vec<String>,
}

/// A game in a [`Report`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ReportedGame {
    /// The move that was played in the position, unless the game ended there.
    #[serde(rename = "move")]
    pub next: Option<String>,
    /// Who played black.
    pub black: Option<String>,
    /// Who played white.
    pub white: Option<String>,
    /// The tournament or match.
    pub event: Option<String>,
    /// When it was played.
    pub date: Option<String>,
    /// Its round.
    pub round: Option<String>,
    /// How it ended.
    pub result: Option<String>,
    /// All its moves.
    pub game: String,
    /// How many of them lead to the position.
    pub ply: usize,
}

impl<G: Recordable> Library<G> {
    /// What the games that pass `filter` say of `record`, with the `listed` newest. `spell` writes a game as text.
    pub fn report(
        &self,
        record: &Record<G>,
        matching: Matching,
        filter: &Filter,
        listed: usize,
        spell: fn(&Record<G>) -> String,
    ) -> Result<Report, Error> {
        let found = self.query_among(record, matching, filter)?;
        let position = record.position();
        let mut moves = Vec::new();
        for Reply { mv, games, wins, draws, losses } in found.ranked() {
            let mv = position.customary(mv);
            let mut same = found.equivalents(mv);
            same.retain(|other| *other != mv);
            let reply = Reply { mv: mv.to_string(), games, wins, draws, losses };
            moves.push(ReportedMove { reply, same: names(&same) });
        }
        let mut records = Vec::new();
        for (game, ply) in self.games_behind_among(record, matching, filter, listed)? {
            records.push(ReportedGame {
                next: game.record.moves().get(ply).map(ToString::to_string),
                black: game.black,
                white: game.white,
                event: game.event,
                date: game.date,
                round: game.round,
                result: game.outcome.map(|outcome| outcome.to_string()),
                game: spell(&game.record),
                ply,
            });
        }
        let choice = found.choice().map(|mv| position.customary(mv).to_string());
        Ok(Report { position: spell(record), games: found.games(), moves, choice, records })
    }
}
