//! Picking games by player, colour, event and years.

use dawnstone::formats::Transcript;
use dawnstone::game::{Color, Outcome, Record};
use dawnstone::library::{Addition, Filter, Library, Matching, Writer};
use dawnstone::othello::Position;

use super::{Rng, RngExt, SeedableRng, library_of, othello_games};

fn club() -> (tempfile::TempDir, Library<Position>) {
    let games = [
        ("f5d6c3d3c4", "Ann Lee", "Bo Lee", "Paris Open", "2005-03-01", Some(Color::Black)),
        ("f5d6c4d3c3", "Cy", "LEE, Ann", "Club night", "21.02.2019", Some(Color::Black)),
        ("e6f6", "Ann Lee", "Cy", "paris cup", "1999", None),
        ("f5f4", "Bo Lee", "Cy", "", "", Some(Color::White)),
        ("f5d6c5", "Cy", "Bo Lee", "Club night", "2005-11-30", Some(Color::White)),
    ];
    library_of(&games.map(|(moves, black, white, event, date, winner)| {
        let mut game = Transcript::new(moves.parse().unwrap());
        let text = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
        [game.black, game.white, game.event, game.date] = [black, white, event, date].map(text);
        game.outcome = Some(winner.map_or(Outcome::Draw, Outcome::Win));
        game
    }))
}

#[test]
fn a_filter_counts_and_lists_the_same_games_with_the_newest_by_date_first() {
    let (_folder, library) = club();
    let dates = |moves: &str, matching, set: &dyn Fn(&mut Filter)| {
        let record: Record<Position> = moves.parse().unwrap();
        let mut filter = Filter::default();
        set(&mut filter);
        let games = library.games_behind_among(&record, matching, &filter, 9).unwrap();
        assert_eq!(library.query_among(&record, matching, &filter).unwrap().games(), games.len() as u64);
        games.into_iter().map(|(game, _)| game.date.unwrap_or_default()).collect::<Vec<_>>()
    };
    let after_f5 = |set: &dyn Fn(&mut Filter)| dates("f5", Matching::Position, set);
    let ann = |color| move |filter: &mut Filter| filter.player = Some(("lee ann".into(), color));
    assert_eq!(after_f5(&|_| {}), ["21.02.2019", "2005-11-30", "2005-03-01", "1999", ""]);
    assert_eq!(after_f5(&ann(None)), ["21.02.2019", "2005-03-01", "1999"]);
    assert_eq!(after_f5(&ann(Some(Color::White))), ["21.02.2019"]);
    assert_eq!(after_f5(&|filter| filter.event = Some("PARIS".into())), ["2005-03-01", "1999"]);
    assert_eq!(after_f5(&|filter| filter.to = Some(2005)), ["2005-11-30", "2005-03-01", "1999"]);
    assert_eq!(after_f5(&|filter| filter.from = Some(2006)), ["21.02.2019"]);
    assert_eq!(dates("f5d6c3d3c4", Matching::Position, &ann(None)).len(), 2);
    assert_eq!(dates("f5d6c3d3c4", Matching::Order, &ann(None)), ["2005-03-01"]);

    let mut filter = Filter::default();
    ann(Some(Color::Black))(&mut filter);
    let found = library.query_among(&"f5".parse().unwrap(), Matching::Position, &filter).unwrap();
    let mut replies: Vec<_> =
        found.replies().iter().map(|reply| (reply.mv.to_string(), reply.draws, reply.losses)).collect();
    replies.sort();
    assert_eq!(replies, [("d6".into(), 0, 1), ("f6".into(), 1, 0)]);
}

#[test]
fn the_newest_games_are_listed_whatever_the_order_of_their_dates_and_completions() {
    for seed in 0..8 {
        let mut rng = Rng::seed_from_u64(seed);
        let mut games = othello_games(0..40);
        for (number, game) in games.iter_mut().enumerate() {
            // The higher the seed, the further the years are from the order of addition.
            let year = 1980 + number as u64 / 4 + rng.random_range(0..=seed * seed);
            game.date = rng.random_bool(0.8).then(|| year.to_string());
            game.round = Some(number.to_string());
        }
        let (folder, _) = library_of(&games);
        for _ in 0..3 {
            let library = Library::<Position>::open(&folder).unwrap();
            let listed = library.games_behind(&"f5".parse().unwrap(), Matching::Position, 40).unwrap();
            let mut sorted = games.clone();
            sorted.sort_by_key(|game| game.date.clone());
            assert!(
                listed.iter().map(|(game, _)| &game.round).eq(sorted.iter().rev().map(|game| &game.round))
            );

            let Some(undated) = games.iter_mut().find(|game| game.date.is_none()) else { break };
            undated.date = Some(rng.random_range(1980..2040).to_string());
            let mut writer = Writer::open(&folder, &Position::START).unwrap();
            assert_eq!(writer.insert(undated).unwrap(), Addition::Completed);
            writer.commit().unwrap();
        }
    }
}

#[test]
fn a_name_is_found_with_or_without_its_accents() {
    let mut game = Transcript::new("f5d6".parse::<Record<Position>>().unwrap());
    [game.black, game.white] = ["Zoë Møller", "Andre"].map(|name| Some(name.into()));
    let (_folder, library) = library_of(&[game]);
    for (typed, whole) in [("moller zoe", "Zoë Møller"), ("ZOE", "Zoë Møller"), ("André", "Andre")] {
        assert_eq!(library.whole_name(typed).unwrap().as_deref(), Some(whole));
    }
}

#[test]
fn players_are_listed_once_and_found_by_a_part_of_their_name() {
    let (_folder, library) = club();
    let players: Vec<_> = library
        .players()
        .unwrap()
        .iter()
        .map(|player| (player.name.clone(), player.games, player.score()))
        .collect();
    assert_eq!(
        players,
        [
            ("Cy".into(), 4, Some(0.625)),
            ("Ann Lee".into(), 3, Some(0.5)),
            ("Bo Lee".into(), 3, Some(1.0 / 3.0))
        ]
    );
    assert_eq!(["ann", "Di"].map(|name| library.whole_name(name).unwrap()), [Some("Ann Lee".into()), None]);
    let error = library.whole_name("lee").unwrap_err().fault().to_string();
    assert_eq!(error, r#""lee" could be 2 players, such as "Ann Lee", "Bo Lee""#);
}
