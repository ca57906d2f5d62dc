//! The server's books, one for each game, rule and size, and the routes `book/query`, `openings` and `openings/random`.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use axum::extract::State;
use axum::{Extension, Json};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Shared;
use super::access::Visitor;
use super::libraries::{Whose, folder_name};
use super::refusal::{Answer, Refusal};
use super::request::{Asked, Chosen, Game};
use super::work::quickly;
use crate::arena::Playable;
use crate::book::{self, Book, Fault, opening_name};
use crate::game::fresh_seed;
use crate::othello;
use crate::search::Engine;

pub struct Books {
    folder: PathBuf,
    /// The built-in book, which takes too long to open for each query.
    starter: OnceLock<Option<Arc<Book<othello::Position>>>>,
}

impl Books {
    /// Nothing is made until an analysis is kept.
    pub fn new(folder: &Path) -> Books {
        Books { folder: folder.into(), starter: OnceLock::new() }
    }

    /// The user's book for games like `start`, which is made if it is missing.
    pub fn own<G: Playable>(&self, start: &G) -> Result<Book<G>, book::Error> {
        Book::open_or_create(self.folder.join(folder_name(start.kind())), start)
    }

    /// `None` if there is no such book for this rule and size.
    fn open<G: Playable>(&self, start: &G, whose: Whose, visitor: Visitor) -> Answer<Option<Arc<Book<G>>>> {
        if let Whose::Starter = whose {
            let starter = self.starter.get_or_init(|| Book::open("starter-othello").ok().map(Arc::new));
            return Ok(starter.clone().and_then(|book| (book as Arc<dyn Any + Send + Sync>).downcast().ok()));
        }
        visitor.require_token()?;
        match Book::open(self.folder.join(folder_name(start.kind()))) {
            Err(error) if matches!(error.fault(), Fault::Missing) => Ok(None),
            book => Ok(Some(book.map_err(Refusal::internal)?.into())),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Question {
    #[serde(default)]
    book: Whose,
}

pub async fn query<G: Playable>(
    State(server): Shared,
    Extension(visitor): Extension<Visitor>,
    Chosen { start, .. }: Chosen<G>,
    Asked(game): Asked<Game>,
) -> Answer {
    quickly(move || {
        let (record, Question { book }) = game.read(&start)?;
        let found = match server.books.open(&start, book, visitor)? {
            Some(book) => book.lookup(record.position()).map_err(Refusal::internal)?,
            None => book::Found::default(),
        };
        Ok(Json(json!(found.report(&G::spell(&record), opening_name(&record)))))
    })
    .await
}

pub async fn openings<G: Playable>(Chosen { start, .. }: Chosen<G>) -> Json<Value> {
    let named =
        book::openings(&start).map(|(name, record)| json!({ "name": name, "position": G::spell(&record) }));
    Json(json!({ "openings": named.collect::<Value>() }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chance {
    seed: Option<u64>,
}

pub async fn random_opening<G: Playable>(
    State(server): Shared,
    Chosen { start, .. }: Chosen<G>,
    Asked(Chance { seed }): Asked<Chance>,
) -> Answer {
    let settings = server.searches.settings().with_threads(1);
    let search = server.searches.answer(move |_| {
        let record =
            start.balanced_opening(&mut G::Engine::build(settings, None)?, seed.unwrap_or_else(fresh_seed));
        Ok(Json(json!({ "position": G::spell(&record) })))
    });
    search.await
}
