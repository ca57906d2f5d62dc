//! An [`Evolution`] that is kept in a folder.

use std::fmt;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use atomic_write_file::AtomicWriteFile;

use super::checkpoint::Checkpoint;
use super::{Evolution, EvolveError, Generation, Settings, heat_map};
use crate::game::Record;
use crate::library::Kind;
use crate::othello::Position;
use crate::search::Stop;

const SETTINGS: &str = "settings.toml";
const CHECKPOINT: &str = "checkpoint.bin";
const LOG: &str = "log.csv";
const BEST: &str = "best.toml";
const BEST_FOR_LEAGUE: &str = "best.player";
const HEAT_MAP: &str = "weights.svg";

const LOG_HEADER: &str = "generation,stage,games,highest,mean,score\n";
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

/// An [`Evolution`] with a folder for its settings, log, checkpoint and best player.
///
/// It saves itself once a second. A run that is resumed, even after it was killed, ends with the
/// very files that an unbroken one would.
///
/// ```
/// use dawnstone::learn::evolution::{Run, Settings};
/// use dawnstone::search::Stop;
///
/// let folder = tempfile::tempdir()?;
/// let mut run = Run::create(folder.path(), Settings::default())?;
/// run.step(&Stop::default())?;
/// run.save()?;
/// drop(run);
/// assert_eq!(Run::resume(folder.path(), None)?.evolution().generations(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Run {
    folder: PathBuf,
    evolution: Evolution,
    /// Locked, so that no other run can use the folder.
    log: csv::Writer<File>,
    saved: Instant,
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run")
            .field("folder", &self.folder)
            .field("evolution", &self.evolution)
            .finish_non_exhaustive()
    }
}

impl Run {
    /// Starts a run in `folder`, which is made if need be. A folder that has any of a run's files is refused.
    pub fn create(folder: &Path, settings: Settings) -> Result<Run, EvolveError> {
        let files = [SETTINGS, CHECKPOINT, LOG, BEST, BEST_FOR_LEAGUE, HEAT_MAP, "curve.svg", "points.svg"];
        if let Some(name) = files.iter().find(|name| folder.join(name).exists()) {
            let fault = format!("the folder already holds a run's {name}: resume it, or choose another");
            return Err(EvolveError::in_file(folder)(fault));
        }
        if folder.exists() && Kind::of(folder).is_ok() {
            return Err(EvolveError::in_file(folder)("the folder holds a library: choose another"));
        }
        let evolution = Evolution::new(settings)?;
        fs::create_dir_all(folder).map_err(EvolveError::in_file(folder))?;
        Run::open(folder, evolution)
    }

    /// Takes up the run in `folder` from its last checkpoint, with a new budget if `games` is given.
    pub fn resume(folder: &Path, games: Option<u64>) -> Result<Run, EvolveError> {
        let (mut settings, path) = (Run::settings_in(folder)?, folder.join(CHECKPOINT));
        settings.games = games.unwrap_or(settings.games);
        // A run that was killed at birth has settings and nothing else.
        if !path.exists() && !folder.join(BEST).exists() {
            return Run::open(folder, Evolution::new(settings)?);
        }
        let bytes = fs::read(&path).map_err(EvolveError::in_file(&path))?;
        let Checkpoint { state, settings: text } =
            Checkpoint::from_bytes(&bytes).map_err(EvolveError::in_file(&path))?;
        let first = text.parse().map_err(EvolveError::in_file(&path))?;
        if settings != (Settings { games: settings.games, ..first }) {
            return Err(EvolveError::in_file(&folder.join(SETTINGS))(
                "the checkpoint was made with other settings: only games may change",
            ));
        }
        let evolution = Evolution::restore(settings, Some(state))?;
        let played = evolution.games();
        if let Some(games) = games.filter(|&games| games < played) {
            let fault =
                format!("{played} games have been played: expected a total of at least that, not {games}");
            return Err(EvolveError::in_file(folder)(fault));
        }
        Run::open(folder, evolution)
    }

    /// The settings of the run in `folder`.
    pub fn settings_in(folder: &Path) -> Result<Settings, EvolveError> {
        if !folder.join(SETTINGS).exists() {
            return Err(EvolveError::in_file(folder)(format!("there is no run here: expected {SETTINGS}")));
        }
        Settings::read(&folder.join(SETTINGS))
    }

    fn open(folder: &Path, evolution: Evolution) -> Result<Run, EvolveError> {
        let path = folder.join(LOG);
        let log = open_log(&path, evolution.generations()).map_err(EvolveError::in_file(&path))?;
        let log = csv::WriterBuilder::new().has_headers(false).from_writer(log);
        let mut run = Run { folder: folder.into(), evolution, log, saved: Instant::now() };
        run.write(SETTINGS, run.evolution.settings().to_string())?;
        run.save().map(|()| run)
    }

    /// Where the run has got to.
    pub fn evolution(&self) -> &Evolution {
        &self.evolution
    }

    /// The weights file of the best player, as of the last save.
    pub fn best_path(&self) -> PathBuf {
        self.folder.join(BEST)
    }

    /// [`Evolution::step`], logged.
    pub fn step(&mut self, stop: &Stop) -> Result<Option<Generation>, EvolveError> {
        self.evolution.step(stop)?.map(|generation| self.record(generation)).transpose()
    }

    /// [`Evolution::step_with`], logged.
    #[cfg(feature = "python")]
    pub(crate) fn step_with(
        &mut self,
        play: impl FnOnce(&Evolution) -> Result<Vec<super::Mark>, EvolveError>,
    ) -> Result<Option<Generation>, EvolveError> {
        self.evolution.step_with(play)?.map(|generation| self.record(generation)).transpose()
    }

    /// [`Evolution::advance`], logged.
    pub fn advance(&mut self, fitness: &[f64]) -> Result<Generation, EvolveError> {
        let generation = self.evolution.advance(fitness)?;
        self.record(generation)
    }

    /// [`Evolution::answer`], saved at once.
    pub fn answer(&mut self, game: &Record<Position>) -> Result<(), EvolveError> {
        self.evolution.answer(game)?;
        self.save()
    }

    fn record(&mut self, generation: Generation) -> Result<Generation, EvolveError> {
        self.log.serialize(generation).map_err(EvolveError::in_file(&self.folder.join(LOG)))?;
        if self.saved.elapsed() >= SAVE_INTERVAL {
            self.save()?;
        }
        Ok(generation)
    }

    /// Brings every file up to date.
    pub fn save(&mut self) -> Result<(), EvolveError> {
        self.log.flush().map_err(EvolveError::in_file(&self.folder.join(LOG)))?;
        let checkpoint = Checkpoint::of(&self.evolution);
        self.write(CHECKPOINT, checkpoint.to_bytes().map_err(EvolveError::in_file(&self.folder))?)?;
        let best = self.evolution.best();
        self.write(BEST, best.to_string())?;
        best.to_league().map(|text| self.write(BEST_FOR_LEAGUE, text)).transpose()?;
        self.write(HEAT_MAP, heat_map(best))?;
        self.saved = Instant::now();
        Ok(())
    }

    /// Every generation up to the last save, from the log.
    pub fn history(&self) -> Result<Vec<Generation>, EvolveError> {
        let path = self.folder.join(LOG);
        let rows = csv::Reader::from_path(&path).and_then(|mut log| log.deserialize().collect());
        rows.map_err(EvolveError::in_file(&path))
    }

    /// Replaces a file of the folder, all at once.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<(), EvolveError> {
        let path = self.folder.join(name);
        let written = AtomicWriteFile::open(&path).and_then(|mut file| {
            file.write_all(contents.as_ref())?;
            file.commit()
        });
        written.map_err(EvolveError::in_file(&path))
    }
}

/// The log, locked, and cut back to this many generations. What a killed run wrote after them is played and written again.
fn open_log(path: &Path, generations: u64) -> io::Result<File> {
    let mut log = File::options().read(true).append(true).create(true).open(path)?;
    if let Err(TryLockError::WouldBlock) = log.try_lock() {
        return Err(io::Error::other("another run is using this folder"));
    }
    let (mut lines, mut kept) = (BufReader::new(&log), 0);
    for _ in 0..=generations {
        let mut line = Vec::new();
        lines.read_until(b'\n', &mut line)?;
        if !line.ends_with(b"\n") {
            break;
        }
        kept += line.len() as u64;
    }
    log.set_len(kept)?;
    if kept == 0 {
        log.write_all(LOG_HEADER.as_bytes())?;
    }
    Ok(log)
}
