//! An [`Evolution`] that is kept in a folder.

use std::fmt;
use std::fs;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::checkpoint::Checkpoint;
use super::inputs::Inputs;
use super::{Breeding, Evolution, EvolveError, Generation, Settings, heat_map};
use crate::arena::Spec;
use crate::game::Record;
use crate::othello::Position;
use crate::search::Stop;
use crate::storage::envelope::Envelope;
use crate::storage::{self, Appender, FolderKind, Vacancy};

const SETTINGS: &str = "settings.toml";
const CHECKPOINT: &str = "checkpoint.bin";
const INPUTS: &str = "inputs.toml";
const LOG: &str = "log.csv";
const BEST: &str = "best.toml";
const BEST_FOR_LEAGUE: &str = "best.player";
const BREEDING: &str = "breeding.toml";
const HEAT_MAP: &str = "weights.svg";

const LOG_HEADER: &str = "generation,stage,games,highest,mean,score\n";
const BREEDING_ENVELOPE: Envelope = Envelope { name: "dawnstone-breeding", version: 1 };
const MAX_BREEDING_BYTES: u64 = 16 << 20;
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

/// An [`Evolution`] with a folder for its settings, log, checkpoint and best player.
///
/// It saves itself once a second. A run that is resumed, even after it was killed, ends with the
/// same files as an uninterrupted one.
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
    log: Appender,
    /// The generations that are not in the log yet.
    unlogged: Vec<Generation>,
    saved: Instant,
    /// What was at the folder's place, until the run has anything to keep.
    vacancy: Option<Vacancy>,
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
    /// Starts a run in `folder`, which is made if need be. A folder that has any of a run's files is refused. If this
    /// fails, nothing is left of the run.
    pub fn create(folder: &Path, settings: Settings) -> Result<Run, EvolveError> {
        let evolution = Evolution::new(settings)?;
        let mut files = vec![(SETTINGS, evolution.settings().to_string().into()), (LOG, LOG_HEADER.into())];
        let inputs = Inputs::of(evolution.settings())?;
        if !inputs.is_empty() {
            files.push((INPUTS, inputs.to_string().into()));
        }
        files.extend(state_files(&evolution).map_err(EvolveError::in_file(folder))?);
        let files: Vec<_> = files.iter().map(|(name, bytes)| (*name, &bytes[..])).collect();

        remove_lone_empty_log(folder);
        let vacancy = Vacancy::at(folder);
        // The settings and the checkpoint must hold another program's whole command line, with any secret in it.
        let is_program = |spec: &str| spec.parse::<Spec>().is_ok_and(|spec| spec.is_program());
        let has_program = evolution.settings().fitness.specs().any(is_program);
        let create = if has_program { FolderKind::create_private } else { FolderKind::create };
        create(FolderKind::Evolution, folder, &files).map_err(EvolveError::in_file(folder))?;
        let log = claim_log(folder)?;
        let unlogged = Vec::new();
        let saved = Instant::now();
        Ok(Run { folder: folder.into(), evolution, log, unlogged, saved, vacancy: Some(vacancy) })
    }

    /// Resumes the run in `folder` from its last checkpoint, with a new budget if `games` is given. It is refused
    /// if a file of points or an opponent's file has changed since the run began.
    pub fn resume(folder: &Path, games: Option<u64>) -> Result<Run, EvolveError> {
        let mut settings = Run::settings_in(folder)?;
        settings.games = games.unwrap_or(settings.games);
        let mut log = claim_log(folder)?;
        let has_inputs = folder.join(INPUTS).exists();
        if has_inputs {
            Inputs::read(&folder.join(INPUTS))?.check()?;
        }
        let evolution = restore(folder, settings)?;
        let played = evolution.games();
        if let Some(games) = games
            && games < played
        {
            let fault =
                format!("{played} games have been played: expected a total of at least that, not {games}");
            return Err(EvolveError::in_file(folder)(fault));
        }
        cut_log(&mut log, evolution.generations()).map_err(EvolveError::in_file(&folder.join(LOG)))?;

        let unlogged = Vec::new();
        let saved = Instant::now();
        let mut run = Run { folder: folder.into(), evolution, log, unlogged, saved, vacancy: None };
        let settings = run.evolution.settings();
        // An unchanged file keeps any comments that it has been given.
        if *settings != Run::settings_in(folder)? {
            run.write(SETTINGS, settings.to_string())?;
        }
        if !has_inputs
            && let inputs = Inputs::of(settings)?
            && !inputs.is_empty()
        {
            run.write(INPUTS, inputs.to_string())?;
        }
        run.save()?;
        Ok(run)
    }

    /// The run in `folder` as of its last save, with its generations so far. Nothing is locked or written, so
    /// another program may be running it.
    pub fn read(folder: &Path) -> Result<(Evolution, Vec<Generation>), EvolveError> {
        let evolution = restore(folder, Run::settings_in(folder)?)?;
        let path = folder.join(LOG);
        if !path.exists() {
            return Ok((evolution, Vec::new()));
        }
        // The log may run ahead of the checkpoint, and end in half a line.
        let saved = usize::try_from(evolution.generations()).unwrap_or(usize::MAX);
        let rows = csv::Reader::from_path(&path).and_then(|mut log| log.deserialize().take(saved).collect());
        Ok((evolution, rows.map_err(EvolveError::in_file(&path))?))
    }

    /// Closes a run that has failed. One that was just created, and has played nothing, is removed, so that it is
    /// not in the way of the next try.
    pub fn abandon(self) {
        if let Some(vacancy) = &self.vacancy {
            vacancy.restore(FolderKind::Evolution);
        }
    }

    /// Deletes the files of the run in `folder`, and then the folder unless it has others. A run that cannot be
    /// opened is deleted too, if either its settings or its checkpoint show that it is one.
    ///
    /// The error is `WouldBlock` if the run is in use, and `InvalidData` if the folder holds no run.
    pub fn delete(folder: &Path) -> io::Result<()> {
        if !FolderKind::Evolution.describes(folder) && Run::settings_in(folder).is_err() {
            let fault = format!("neither {SETTINGS} nor {CHECKPOINT} is that of a run");
            return Err(io::Error::new(io::ErrorKind::InvalidData, fault));
        }
        let log = Appender::open(&folder.join(LOG))?;
        log.claim()?;
        FolderKind::Evolution.remove(folder, log)
    }

    /// What came of this `generation` of the run in `folder`, if it is the last that a person has played.
    pub fn breeding_in(folder: &Path, generation: u64) -> Result<Option<Breeding>, EvolveError> {
        let path = folder.join(BREEDING);
        if !path.exists() {
            return Ok(None);
        }
        let text = super::read_text(&path, MAX_BREEDING_BYTES)?;
        let breeding: Breeding = BREEDING_ENVELOPE.read_toml(&text).map_err(EvolveError::in_file(&path))?;
        Ok((breeding.generation == generation).then_some(breeding))
    }

    /// The settings of the run in `folder`.
    pub fn settings_in(folder: &Path) -> Result<Settings, EvolveError> {
        if !folder.join(SETTINGS).exists() {
            return Err(EvolveError::in_file(folder)(format!("there is no run here: expected {SETTINGS}")));
        }
        Settings::read(&folder.join(SETTINGS))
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
        self.note_breeding()?;
        let Some(generation) = self.evolution.step(stop)? else { return Ok(None) };
        self.record(generation).map(Some)
    }

    /// [`Evolution::step_with`], logged.
    #[cfg(feature = "python")]
    pub(crate) fn step_with(
        &mut self,
        play: impl FnOnce(&Evolution) -> Result<Vec<super::Mark>, EvolveError>,
    ) -> Result<Option<Generation>, EvolveError> {
        self.note_breeding()?;
        let Some(generation) = self.evolution.step_with(play)? else { return Ok(None) };
        self.record(generation).map(Some)
    }

    /// [`Evolution::advance`], logged.
    pub fn advance(&mut self, fitness: &[f64]) -> Result<Generation, EvolveError> {
        let generation = self.evolution.advance(fitness)?;
        self.record(generation)
    }

    /// [`Evolution::answer`], saved at once.
    pub fn answer(&mut self, game: &Record<Position>) -> Result<(), EvolveError> {
        self.evolution.answer(game)?;
        self.vacancy = None;
        self.save()
    }

    /// A step forgets a person's games, so what comes of them is written down first.
    fn note_breeding(&self) -> Result<(), EvolveError> {
        let Some(breeding) = self.evolution.breeding() else { return Ok(()) };
        let text = toml::to_string(&breeding).map_err(EvolveError::in_file(&self.folder.join(BREEDING)))?;
        self.write(BREEDING, BREEDING_ENVELOPE.toml_header() + &text)
    }

    fn record(&mut self, generation: Generation) -> Result<Generation, EvolveError> {
        self.unlogged.push(generation);
        self.vacancy = None;
        if self.saved.elapsed() >= SAVE_INTERVAL {
            self.save()?;
        }
        Ok(generation)
    }

    /// Brings every file up to date.
    pub fn save(&mut self) -> Result<(), EvolveError> {
        self.write_log().map_err(EvolveError::in_file(&self.folder.join(LOG)))?;
        for (name, bytes) in state_files(&self.evolution).map_err(EvolveError::in_file(&self.folder))? {
            self.write(name, bytes)?;
        }
        self.saved = Instant::now();
        Ok(())
    }

    fn write_log(&mut self) -> io::Result<()> {
        let mut rows = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
        for generation in &self.unlogged {
            rows.serialize(generation)?;
        }
        self.log.append(&rows.into_inner().map_err(csv::IntoInnerError::into_error)?)?;
        self.unlogged.clear();
        // The checkpoint that follows counts these rows, so they must reach the disk first.
        self.log.sync()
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
        storage::replace(&path, contents.as_ref()).map_err(EvolveError::in_file(&path))
    }
}

/// The files that show where an evolution has got to, by name.
fn state_files(evolution: &Evolution) -> postcard::Result<Vec<(&'static str, Vec<u8>)>> {
    let best = evolution.best();
    let mut files =
        vec![(CHECKPOINT, Checkpoint::of(evolution).to_bytes()?), (BEST, best.to_string().into())];
    if let Some(text) = best.to_league() {
        files.push((BEST_FOR_LEAGUE, text.into()));
    }
    files.push((HEAT_MAP, heat_map(best).into()));
    Ok(files)
}

/// The evolution as the folder's checkpoint has it.
fn restore(folder: &Path, settings: Settings) -> Result<Evolution, EvolveError> {
    let path = folder.join(CHECKPOINT);
    // A run that was killed while it was being created has settings and nothing else.
    if !path.exists() && !folder.join(BEST).exists() {
        return Evolution::new(settings);
    }
    let bytes = fs::read(&path).map_err(EvolveError::in_file(&path))?;
    let checkpoint = Checkpoint::from_bytes(&bytes).map_err(EvolveError::in_file(&path))?;
    let first = checkpoint.settings.parse().map_err(EvolveError::in_file(&path))?;
    if settings != (Settings { games: settings.games, ..first }) {
        let fault = "the checkpoint was made with other settings: only games may change";
        return Err(EvolveError::in_file(&folder.join(SETTINGS))(fault));
    }
    Evolution::restore(settings, Some(checkpoint.state))
}

/// A log with no rows and no settings beside it holds nothing, and is no reason to refuse the folder.
fn remove_lone_empty_log(folder: &Path) {
    let path = folder.join(LOG);
    let text = storage::read_text(&path, LOG_HEADER.len() as u64);
    if !folder.join(SETTINGS).exists() && text.is_ok_and(|text| LOG_HEADER.starts_with(&text)) {
        _ = storage::remove(&path);
    }
}

fn claim_log(folder: &Path) -> Result<Appender, EvolveError> {
    let path = folder.join(LOG);
    let log = Appender::open(&path).map_err(EvolveError::in_file(&path))?;
    log.claim().map_err(|_| EvolveError::in_file(&path)("another run is using this folder"))?;
    Ok(log)
}

/// Cuts the log back to this many generations. What a killed run wrote after them is played and written again.
fn cut_log(log: &mut Appender, generations: u64) -> io::Result<()> {
    let mut kept = 0;
    let mut whole_lines = 0;
    for (byte, length) in BufReader::new(log.reader()?).bytes().zip(1..) {
        if byte? == b'\n' {
            kept = length;
            whole_lines += 1;
        }
        // The first line is the header.
        if whole_lines > generations {
            break;
        }
    }
    log.cut(kept)?;
    if kept == 0 { log.append(LOG_HEADER.as_bytes()) } else { Ok(()) }
}
