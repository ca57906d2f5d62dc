//! The server's libraries, one for each game, rule and size, and their routes: `library/query` and `library/add`.

use std::any::Any;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::arena::Playable;
use crate::book::opening_name;
use crate::formats::Transcript;
use crate::game::Color;
use crate::library::{Fault, Filter, Kind, Library, Matching, NewLibrary, Report, Writer};
use anyhow::{anyhow, bail, ensure};
use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use serde::Deserialize;
use serde_json::json;

use super::Shared;
use super::access::Visitor;
use super::files::Names;
use super::refusal::{Answer, Refusal};
use super::request::{Asked, Chosen, Game};
use super::work::quickly;

const MAX_LISTED: usize = 200;
/// How long a game waits for another writer, and how often it looks.
const PATIENCE: Duration = Duration::from_secs(3);
const RETRY: Duration = Duration::from_millis(20);

/// Which library, or which book, a request means.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Whose {
    #[default]
    Own,
    Starter,
}

/// The name of the folder that keeps this kind of game.
pub fn folder_name(kind: Kind) -> String {
    match kind {
        Kind::Othello => "othello".into(),
        Kind::Gomoku(rule, size) => format!("gomoku-{rule}-{size}"),
    }
}

pub struct Libraries {
    folder: PathBuf,
    /// What the folder holds, if it is a library itself.
    kind: Option<Kind>,
    /// Each game's starter library, which takes too long to open for each query.
    starters: Mutex<HashMap<Kind, Arc<dyn Any + Send + Sync>>>,
}

impl Libraries {
    /// Nothing is made until a game is added.
    pub fn new(folder: &Path) -> anyhow::Result<Libraries> {
        let (kind, name) = (Kind::of(folder).ok(), folder.display());
        ensure!(!folder.is_file(), "{name} is a file: --library takes a folder");
        ensure!(
            folder.exists() || kind.is_none(),
            "{name} is built in and always available: --library takes a folder for your own games"
        );
        Ok(Libraries { folder: folder.into(), kind, starters: Mutex::default() })
    }

    fn path(&self, kind: Kind) -> PathBuf {
        if self.kind == Some(kind) { self.folder.clone() } else { self.folder.join(folder_name(kind)) }
    }

    /// `None` if there is no such library for this rule and size.
    pub fn open<G: Playable>(
        &self,
        kind: Kind,
        whose: Whose,
        visitor: Visitor,
    ) -> Answer<Option<Library<G>>> {
        let starter = format!("starter-{}", kind.game());
        let path = match whose {
            Whose::Own => {
                visitor.require_token()?;
                self.path(kind)
            }
            Whose::Starter if Kind::of(&starter).ok() == Some(kind) => starter.into(),
            Whose::Starter => return Ok(None),
        };
        match Library::open(path) {
            Err(error) if matches!(error.fault(), Fault::Missing) => Ok(None),
            library => library.map(Some).map_err(Refusal::internal),
        }
    }

    /// Like [`open`](Self::open), but a starter library is opened only once.
    fn shared<G: Playable>(
        &self,
        kind: Kind,
        whose: Whose,
        visitor: Visitor,
    ) -> Answer<Option<Arc<Library<G>>>> {
        if let Whose::Own = whose {
            return Ok(self.open(kind, whose, visitor)?.map(Arc::new));
        }
        let mut starters = self.starters.lock().unwrap_or_else(PoisonError::into_inner);
        if !starters.contains_key(&kind)
            && let Some(library) = self.open::<G>(kind, whose, visitor)?
        {
            starters.insert(kind, Arc::new(library));
        }
        Ok(starters.get(&kind).and_then(|library| library.clone().downcast().ok()))
    }

    fn add<G: Playable>(&self, start: &G, game: &Transcript<G>) -> Answer {
        let mut writer = self.writer(start)?;
        let added = writer.add(game)?;
        Ok(Json(json!({ "added": added, "total": writer.commit().map_err(Refusal::internal)?.games })))
    }

    fn writer<G: Playable>(&self, start: &G) -> Answer<Writer<G>> {
        let path = self.path(start.kind());
        let began = Instant::now();
        while began.elapsed() < PATIENCE {
            match Writer::try_open(&path, start) {
                Err(error) if matches!(error.fault(), Fault::Busy) => sleep(RETRY),
                writer => return writer.map_err(Refusal::internal),
            }
        }
        Err(Refusal::new(StatusCode::CONFLICT, format_args!("{}: {}", path.display(), Fault::Busy)))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Question {
    #[serde(default)]
    library: Whose,
    r#match: Option<String>,
    games: Option<usize>,
    player: Option<String>,
    color: Option<String>,
    event: Option<String>,
    from: Option<u32>,
    to: Option<u32>,
}

impl Question {
    fn filter<G: Playable>(&self, library: &Library<G>) -> anyhow::Result<Filter> {
        let color = match self.color.as_deref() {
            None => None,
            Some(_) if self.player.is_none() => bail!("color needs a player: give player as well"),
            Some("black") => Some(Color::Black),
            Some("white") => Some(Color::White),
            Some(other) => bail!("color is {other:?}: expected black or white"),
        };
        let mut player = None;
        if let Some(name) = &self.player {
            // The library's own error would give away where it is.
            let whole = library.whole_name(name).map_err(|error| anyhow!("player: {}", error.fault()))?;
            player = Some((whole.unwrap_or_else(|| name.clone()), color));
        }
        Ok(Filter { player, event: self.event.clone(), from: self.from, to: self.to })
    }
}

pub async fn query<G: Playable>(
    State(server): Shared,
    Extension(visitor): Extension<Visitor>,
    Chosen { start, .. }: Chosen<G>,
    Asked(game): Asked<Game>,
) -> Answer {
    quickly(move || {
        let (record, question): (_, Question) = game.read(&start)?;
        let matching = question.r#match.as_deref().map_or(Ok(Matching::default()), |text| text.parse());
        let (matching, listed) =
            (matching.map_err(|fault| anyhow!("match: {fault}"))?, question.games.unwrap_or(5));
        if listed > MAX_LISTED {
            Err(anyhow!("games is {listed}: expected at most {MAX_LISTED}"))?;
        }
        let library = server.libraries.shared::<G>(start.kind(), question.library, visitor)?;
        let mut filter = Filter::default();
        let report = match &library {
            Some(library) => {
                filter = question.filter(library)?;
                library.report(&record, matching, &filter, listed, G::spell).map_err(Refusal::internal)?
            }
            None => Report { position: G::spell(&record), ..Report::default() },
        };
        let mut json = json!(report);
        json["player"] = filter.player.map(|(name, _)| name).into();
        json["opening"] = opening_name(&record).into();
        json["total"] = library.map_or(0, |library| library.size().games).into();
        Ok(Json(json))
    })
    .await
}

pub async fn add<G: Playable>(
    State(server): Shared,
    Chosen { start, .. }: Chosen<G>,
    Asked(game): Asked<Game>,
) -> Answer {
    quickly(move || {
        let (record, names): (_, Names) = game.read(&start)?;
        let game: Transcript<_> = names.of(record);
        game.outcome.ok_or(anyhow!("the game is not over: only a finished game can be saved"))?;
        let new = NewLibrary::at(server.libraries.path(start.kind()));
        let answer = server.libraries.add(&start, &game);
        if let (Some(new), Err(_)) = (new, &answer) {
            new.remove_if_empty();
        }
        answer
    })
    .await
}
