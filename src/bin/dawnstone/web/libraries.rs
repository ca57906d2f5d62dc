//! The server's libraries, one for each game, rule and size, and their routes: `library/query` and `library/add`.

use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{anyhow, ensure};
use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use dawnstone::formats::Transcript;
use dawnstone::library::{Fault, Kind, Library, Matching, NewLibrary, Writer};
use serde::Deserialize;
use serde_json::json;

use super::Shared;
use super::access::Visitor;
use super::files::Names;
use super::refusal::{Answer, Refusal};
use super::request::{Asked, Chosen, Game};
use super::served::Served;
use super::work::quickly;
use crate::library::query::answer;
use crate::library::try_open_writer;

const MAX_LISTED: usize = 200;
/// How long a game waits for another writer, and how often it looks.
const PATIENCE: Duration = Duration::from_secs(3);
const RETRY: Duration = Duration::from_millis(20);

/// Which library a request means.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Book {
    #[default]
    Own,
    Starter,
}

pub struct Libraries {
    folder: PathBuf,
    /// What the folder holds, if it is a library itself.
    kind: Option<Kind>,
}

impl Libraries {
    /// Nothing is made until a game is added.
    pub fn new(folder: &Path) -> anyhow::Result<Libraries> {
        let (kind, name) = (Kind::of(folder).ok(), folder.display());
        ensure!(!folder.is_file(), "{name} is a file: --library takes a folder");
        ensure!(
            folder.exists() || kind.is_none(),
            "{name} is always offered: --library takes a folder for your own games"
        );
        Ok(Libraries { folder: folder.into(), kind })
    }

    fn path(&self, kind: Kind) -> PathBuf {
        match kind {
            _ if self.kind == Some(kind) => self.folder.clone(),
            Kind::Othello => self.folder.join("othello"),
            Kind::Gomoku(rule, size) => self.folder.join(format!("gomoku-{rule}-{size}")),
        }
    }

    /// `None` if there is no such library for this rule and size.
    pub fn open<F: Served>(
        &self,
        front: F,
        book: Book,
        visitor: Visitor,
    ) -> Answer<Option<Library<F::Game>>> {
        let path = match book {
            Book::Own => {
                visitor.require_token()?;
                self.path(front.kind())
            }
            Book::Starter if Kind::of(F::STARTER).ok() == Some(front.kind()) => F::STARTER.into(),
            Book::Starter => return Ok(None),
        };
        match Library::open(path) {
            Err(error) if matches!(error.fault(), Fault::Missing) => Ok(None),
            library => library.map(Some).map_err(Refusal::internal),
        }
    }

    fn add<F: Served>(&self, front: F, game: &Transcript<F::Game>) -> Answer {
        let mut writer = self.writer(front)?;
        let added = writer.add(game)?;
        Ok(Json(json!({ "added": added, "total": writer.commit().map_err(Refusal::internal)?.games })))
    }

    fn writer<F: Served>(&self, front: F) -> Answer<Writer<F::Game>> {
        let (path, start, began) = (self.path(front.kind()), front.start()?, Instant::now());
        while began.elapsed() < PATIENCE {
            match try_open_writer(&path, &start).map_err(Refusal::internal)? {
                Some(writer) => return Ok(writer),
                None => sleep(RETRY),
            }
        }
        Err(Refusal::new(StatusCode::CONFLICT, format_args!("{}: {}", path.display(), Fault::Busy)))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Question {
    #[serde(default)]
    library: Book,
    r#match: Option<String>,
    games: Option<usize>,
}

pub async fn query<F: Served>(
    State(server): Shared,
    Extension(visitor): Extension<Visitor>,
    Chosen { front, .. }: Chosen<F>,
    Asked(game): Asked<Game>,
) -> Answer {
    quickly(move || {
        let (record, Question { library, r#match, games }) = game.read(&front)?;
        let matching = r#match.map_or(Ok(Matching::default()), |text| text.parse());
        let (matching, listed) = (matching.map_err(|fault| anyhow!("match: {fault}"))?, games.unwrap_or(5));
        if listed > MAX_LISTED {
            Err(anyhow!("games is {listed}: expected at most {MAX_LISTED}"))?;
        }
        let own;
        let library = match library {
            Book::Starter => F::starter().as_ref().ok().filter(|book| book.kind() == front.kind()),
            Book::Own => {
                own = server.libraries.open(front, Book::Own, visitor)?;
                own.as_ref()
            }
        };
        let mut json = match library {
            Some(library) => answer(&front, library, &record, matching, listed).map_err(Refusal::internal)?.0,
            None => json!({ "position": front.spell(&record), "games": 0, "moves": [], "choice": null, "records": [] }),
        };
        json["total"] = library.map_or(0, |library| library.size().games).into();
        Ok(Json(json))
    })
    .await
}

pub async fn add<F: Served>(
    State(server): Shared,
    Chosen { front, .. }: Chosen<F>,
    Asked(game): Asked<Game>,
) -> Answer {
    quickly(move || {
        let (record, names): (_, Names) = game.read(&front)?;
        let game: Transcript<_> = names.of(record);
        game.outcome.ok_or(anyhow!("the game is not over: only a finished one is kept"))?;
        let new = NewLibrary::at(server.libraries.path(front.kind()));
        let answer = server.libraries.add(front, &game);
        if let (Some(new), Err(_)) = (new, &answer) {
            new.remove_if_empty();
        }
        answer
    })
    .await
}
