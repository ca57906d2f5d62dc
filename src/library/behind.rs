//! The games behind a position, read one by one: to list the newest, or to count those that pass a filter.

use super::entry::Entry;
use super::games::{Recordable, orientations};
use super::index::{Edge, Index, Trouble};
use super::reader::line_of;
use super::{Error, Filter, Found, Library, Matching};
use crate::formats::Transcript;
use crate::game::Record;

fn edges_of(index: &Index, key: u64) -> Result<Vec<Edge>, Trouble> {
    let mut edges = Vec::new();
    index.for_each_edge(key, |edge| edges.push(edge))?;
    Ok(edges)
}

/// A test of whether a game that reaches the last position of `record` matches it, and passes `filter`.
fn test<G: Recordable>(record: &Record<G>, matching: Matching, filter: &Filter) -> impl Fn(&Entry) -> bool {
    let passes = filter.test();
    let plies = record.moves().len();
    let key = line_of(record, plies).whole().key;
    move |entry| {
        let has_the_moves =
            || entry.line().and_then(|line| line.into_steps().nth(plies)).is_some_and(|step| step.0 == key);
        passes(entry) && (matching == Matching::Position || has_the_moves())
    }
}

impl<G: Recordable> Library<G> {
    /// [`query`](Self::query), in the games that pass `filter`. Unless that takes them all, this reads every game that
    /// has reached the position.
    pub fn query_among(
        &self,
        record: &Record<G>,
        matching: Matching,
        filter: &Filter,
    ) -> Result<Found<G>, Error> {
        if *filter == Filter::default() {
            return self.query(record, matching);
        }
        let position = record.position();
        let fold = position.fold();
        let counts = test(record, matching, filter);
        self.ask(position, |index| {
            let mut found = Found::new(fold);
            for mut edge in edges_of(index, fold.key)? {
                let mut results = [0; 4];
                for game in index.games_of(edge) {
                    let read = index.read_game(&self.log, game?, |frame| {
                        Some((frame.entry.outcome, counts(&frame.entry)))
                    });
                    let (outcome, is_counted) = read?;
                    results[outcome] += u32::from(is_counted);
                }
                edge.results = results;
                if edge.count() > 0 {
                    found.add(edge, position.turn(), position.playable());
                }
            }
            Ok(found)
        })
    }

    /// The `most` newest games that match `record`, each turned to match it, and with the number of moves
    /// after which it does. They are in order of date, and then the last to be added first.
    pub fn games_behind(
        &self,
        record: &Record<G>,
        matching: Matching,
        most: usize,
    ) -> Result<Vec<(Transcript<G>, usize)>, Error> {
        self.games_behind_among(record, matching, &Filter::default(), most)
    }

    /// [`games_behind`](Self::games_behind), of those that pass `filter`.
    pub fn games_behind_among(
        &self,
        record: &Record<G>,
        matching: Matching,
        filter: &Filter,
        most: usize,
    ) -> Result<Vec<(Transcript<G>, usize)>, Error> {
        let wanted = most.min(self.query(record, matching)?.games().try_into().unwrap_or(most));
        if wanted == 0 {
            return Ok(Vec::new());
        }
        let key = record.position().fold().key;
        let is_wanted = test(record, matching, filter);
        self.ask(record.position(), |index| {
            let mut newest = index.newest_games(key)?;
            let mut games = Vec::new();
            while games.len() < wanted
                && let Some((day, game)) = newest.next().transpose()?
            {
                let game = index.read_game(&self.log, game, |frame| match is_wanted(&frame.entry) {
                    _ if frame.entry.day() != day => None,
                    true => frame.entry.transcript::<G>().map(Some),
                    false => Some(None),
                })?;
                if let Some(game) = game {
                    let ply = ply_of(&game.record, key).ok_or(Trouble::Damaged)?;
                    games.extend(align(game, ply, record, matching).map(|game| (game, ply)));
                }
            }
            Ok(games)
        })
    }
}

/// After how many moves the game reaches the position with this key.
fn ply_of<G: Recordable>(record: &Record<G>, key: u64) -> Option<usize> {
    let mut keys = Vec::new();
    let moves = record.moves().iter().map(|&mv| G::code(mv)).collect::<Vec<_>>();
    record.start().fold_along(&moves, |fold| keys.push(fold.key));
    keys.iter().position(|&other| other == key)
}

/// The image of `game` that matches `record` after `ply` moves, with the same first position if one has it.
fn align<G: Recordable>(
    game: Transcript<G>,
    ply: usize,
    record: &Record<G>,
    matching: Matching,
) -> Option<Transcript<G>> {
    let matches = |image: &Record<G>| match matching {
        Matching::Order => image.start() == record.start() && image.moves().starts_with(record.moves()),
        Matching::Position => {
            let reached =
                image.steps().nth(ply).map_or_else(|| image.position().clone(), |(before, _)| before);
            reached.has_stones_of(record.position())
        }
    };
    let images = orientations(&game.record).filter(matches);
    let image = images.min_by_key(|image| image.start() != record.start())?;
    Some(Transcript { record: image, ..game })
}
