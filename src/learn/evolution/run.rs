//! An [`Evolution`] that is kept in a folder.

use std::fmt;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::checkpoint::Checkpoint;
use super::inputs::Inputs;
use super::log::{LOG, LOG_HEADER, claim_log, csv_rows, cut_log, read_tests, write_tests};
use super::testing::is_test_due;
use super::{Breeding, Evolution, Evolvable, EvolveError, Generation, Settings, Stage, TestScore};
use crate::arena::Spec;
use crate::game::Record;
use crate::othello::Position;
use crate::search::Stop;
use crate::storage::envelope::Envelope;
use crate::storage::{self, Appender, FolderKind, Vacancy};

const SETTINGS: &str = "settings.toml";
const CHECKPOINT: &str = "checkpoint.bin";
const INPUTS: &str = "inputs.toml";
const BEST: &str = "best.toml";
const BEST_FOR_LEAGUE: &str = "best.player";
const BREEDING: &str = "breeding.toml";
const HEAT_MAP: &str = "weights.svg";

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
pub struct Run<G: Evolvable = Position> {
    folder: PathBuf,
    evolution: Evolution<G>,
    /// Claimed, so that no other run can use the folder.
    log: Appender,
    /// The generations that are not in the log yet.
    unlogged: Vec<Generation>,
    tests: Vec<TestScore>,
    /// Whether the last generation is still to be tested.
    owes_a_test: bool,
    saved: Instant,
    /// What was at the folder's place, until the run has anything to keep.
    vacancy: Option<Vacancy>,
}

impl<G: Evolvable> fmt::Debug for Run<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run")
            .field("folder", &self.folder)
            .field("evolution", &self.evolution)
            .finish_non_exhaustive()
    }
}

impl Run {
    /// Starts an Othello run in `folder`. See [`start`](Self::start).
    pub fn create(folder: &Path, settings: Settings) -> Result<Run, EvolveError> {
        Run::start(folder, settings)
    }

    /// Resumes the Othello run in `folder`. See [`take_up`](Self::take_up).
    pub fn resume(folder: &Path, games: Option<u64>) -> Result<Run, EvolveError> {
        Run::take_up(folder, games)
    }

    /// The Othello run in `folder` as of its last save, with its generations so far. Nothing is locked or written, so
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

    /// Deletes the files of the run in `folder`, and then the folder if nothing else is in it. A damaged run can be
    /// deleted too, as long as its settings or its checkpoint identify it as a run.
    ///
    /// The error is `WouldBlock` if the run is in use, and `InvalidData` if the folder holds no run.
    pub fn delete(folder: &Path) -> io::Result<()> {
        if !FolderKind::Evolution.describes(folder) && Run::settings_in(folder).is_err() {
            let fault =
                format!("this folder is not an evolution run: it has no valid {SETTINGS} or {CHECKPOINT}");
            return Err(io::Error::new(io::ErrorKind::InvalidData, fault));
        }
        FolderKind::Evolution.remove(folder, Appender::claim(&folder.join(LOG))?)
    }

    /// The results and offspring of this `generation` of the run in `folder`. Only the last generation that a person
    /// has played is kept, so any other gives `None`.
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
            return Err(EvolveError::in_file(folder)(format!(
                "there is no run here: expected a folder that holds {SETTINGS}"
            )));
        }
        Settings::read(&folder.join(SETTINGS))
    }

    /// Calls [`Evolution::answer`] and saves the run.
    pub fn answer(&mut self, game: &Record<Position>) -> Result<(), EvolveError> {
        self.evolution.answer(game)?;
        self.vacancy = None;
        self.save()
    }
}

impl<G: Evolvable> Run<G> {
    /// Starts a run in `folder`, which is made if need be. A folder that has any of a run's files is refused. If this
    /// fails, nothing is left of the run.
    pub fn start(folder: &Path, settings: Settings) -> Result<Self, EvolveError> {
        let evolution = Evolution::start(settings)?;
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
        let settings = evolution.settings();
        let has_program = settings.fitness.specs().chain(settings.test_specs::<G>()).any(is_program);
        let create = if has_program { FolderKind::create_private } else { FolderKind::create };
        create(FolderKind::Evolution, folder, &files).map_err(EvolveError::in_file(folder))?;
        let log = claim_log(folder)?;
        Ok(Run::new(folder, evolution, log, Some(vacancy)))
    }

    fn new(folder: &Path, evolution: Evolution<G>, log: Appender, vacancy: Option<Vacancy>) -> Self {
        let (unlogged, tests, saved) = (Vec::new(), Vec::new(), Instant::now());
        Run { folder: folder.into(), evolution, log, unlogged, tests, owes_a_test: false, saved, vacancy }
    }

    /// Resumes the run in `folder` from its last checkpoint, with a new budget if `games` is given. It is refused
    /// if a file of points, of openings or of an opponent has changed since the run began.
    pub fn take_up(folder: &Path, games: Option<u64>) -> Result<Self, EvolveError> {
        let mut settings = Run::settings_in(folder)?;
        settings.start::<G>().map_err(EvolveError::in_file(folder))?;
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
            let fault = format!(
                "{played} games have been played already, so the total cannot be {games}: give at least {played}"
            );
            return Err(EvolveError::in_file(folder)(fault));
        }
        cut_log(&mut log, evolution.generations()).map_err(EvolveError::in_file(&folder.join(LOG)))?;

        let mut run = Run::new(folder, evolution, log, None);
        run.tests = read_tests(folder, run.evolution.generations())?;
        run.owes_a_test = run.is_test_due();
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

    /// Closes a run that has failed. If it was just created and has played no games, its files are removed, so that the
    /// folder can be used again.
    pub fn abandon(self) {
        if let Some(vacancy) = &self.vacancy {
            vacancy.restore(FolderKind::Evolution, self.log);
        }
    }

    /// The current state of the evolution.
    pub fn evolution(&self) -> &Evolution<G> {
        &self.evolution
    }

    /// The weights file of the best player, as of the last save.
    pub fn best_path(&self) -> PathBuf {
        self.folder.join(BEST)
    }

    /// Calls [`Evolution::step`] and logs the generation.
    pub fn step(&mut self, stop: &Stop) -> Result<Option<Generation>, EvolveError> {
        self.step_by(stop, |evolution| evolution.step(stop))
    }

    /// Takes a `step`, and any test that is due. A test that is stopped is made before the next step.
    pub(crate) fn step_by(
        &mut self,
        stop: &Stop,
        step: impl FnOnce(&mut Evolution<G>) -> Result<Option<Generation>, EvolveError>,
    ) -> Result<Option<Generation>, EvolveError> {
        self.test(stop)?;
        if self.owes_a_test {
            return Ok(None);
        }
        self.note_breeding()?;
        let Some(generation) = step(&mut self.evolution)? else { return Ok(None) };
        self.owes_a_test = generation.stage == Stage::Games && self.is_test_due();
        self.record(generation)?;
        self.test(stop)?;
        Ok(Some(generation))
    }

    fn is_test_due(&self) -> bool {
        is_test_due(self.tests.last().map_or(0, |test| test.games), self.evolution.games())
    }

    /// Makes the test that is owed, if any.
    fn test(&mut self, stop: &Stop) -> Result<(), EvolveError> {
        if self.owes_a_test {
            match self.evolution.test(stop) {
                Err(_) if stop.is_raised() => return Ok(()),
                scores => self.tests.extend(scores?),
            }
            self.owes_a_test = false;
        }
        Ok(())
    }

    /// The best player's scores against the test opponents so far. It is tested every 32,768 games at first, and later
    /// eight times for each doubling of the number of games.
    pub fn tests(&self) -> &[TestScore] {
        &self.tests
    }

    /// Calls [`Evolution::advance`] and logs the generation.
    pub fn advance(&mut self, fitness: &[f64]) -> Result<Generation, EvolveError> {
        let generation = self.evolution.advance(fitness)?;
        self.record(generation)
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
        if !self.tests.is_empty() {
            write_tests(&self.folder, &self.tests)?;
        }
        for (name, bytes) in state_files(&self.evolution).map_err(EvolveError::in_file(&self.folder))? {
            self.write(name, bytes)?;
        }
        self.saved = Instant::now();
        Ok(())
    }

    fn write_log(&mut self) -> io::Result<()> {
        self.log.append(&csv_rows(&self.unlogged)?)?;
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
fn state_files<G: Evolvable>(evolution: &Evolution<G>) -> postcard::Result<Vec<(&'static str, Vec<u8>)>> {
    let best = evolution.best();
    let mut files =
        vec![(CHECKPOINT, Checkpoint::of(evolution).to_bytes()?), (BEST, best.to_string().into())];
    if let Some(text) = G::to_league(best) {
        files.push((BEST_FOR_LEAGUE, text.into()));
    }
    files.push((HEAT_MAP, G::heat_map(best).into()));
    Ok(files)
}

/// The evolution as the folder's checkpoint has it.
fn restore<G: Evolvable>(folder: &Path, settings: Settings) -> Result<Evolution<G>, EvolveError> {
    let path = folder.join(CHECKPOINT);
    // A run that was killed while it was being created has settings and nothing else.
    if !path.exists() && !folder.join(BEST).exists() {
        return Evolution::start(settings);
    }
    let bytes = fs::read(&path).map_err(EvolveError::in_file(&path))?;
    let checkpoint = Checkpoint::from_bytes(&bytes).map_err(EvolveError::in_file(&path))?;
    let first = checkpoint.settings.parse().map_err(EvolveError::in_file(&path))?;
    if settings != (Settings { games: settings.games, ..first }) {
        let fault = "the checkpoint was made with other settings: only `games` may change in a run, so undo the other edits or start a new run";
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
