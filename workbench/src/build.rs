//! Builds of the engine's programs: making one from the working tree, keeping it, and running it with its settings.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::{fmt, fs};

use anyhow::{Context, ensure};
use clap::Args;
use serde::Deserialize;
use tempfile::TempDir;

const WORKING_TREE: &str = ".";
const PROGRAMS: [&str; 2] = ["dawnstone", "pbrain-dawnstone"];
const SETTINGS_VARIABLE: &str = "DAWNSTONE_PARAMETERS";

/// Build the working tree, and keep it under a name as a baseline
#[derive(Args)]
#[command(after_help = "Example:\n  cargo workbench save before")]
pub struct Arguments {
    /// What to call it. It replaces any build of that name
    name: String,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        let is_plain = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
        ensure!(
            !self.name.is_empty() && self.name.chars().all(is_plain),
            "expected a name of letters, digits, - and _"
        );
        let folder = saved_builds().join(&self.name);
        let built = compile(false)?;
        fs::create_dir_all(&folder)?;
        copy_programs(&built, &folder)?;
        println!("saved in {}", folder.display());
        Ok(())
    }
}

/// A tunable parameter, as `dawnstone bench --parameters` lists it.
#[derive(Deserialize)]
pub struct Parameter {
    pub name: String,
    pub value: i32,
    pub min: i32,
    pub max: i32,
}

/// The programs of one version of the engine, and the settings that they are to run with.
#[derive(Clone)]
pub struct Build {
    name: String,
    /// Each is `NAME=VALUE`.
    settings: Vec<String>,
    /// A copy of the programs, so that the tree can be rebuilt while they run.
    folder: Rc<TempDir>,
}

impl Build {
    /// The build that `text` names: `BUILD[,NAME=VALUE…]`. The working tree is compiled, with parameters that can be
    /// set if it is to be `tunable`.
    pub fn find(text: &str, tunable: bool) -> anyhow::Result<Build> {
        let (name, settings) = split_settings(text);
        let source = if name == WORKING_TREE { compile(tunable)? } else { existing_folder(name)? };
        let build = Build { name: name.into(), settings, folder: private_copy(&source)? };
        if !build.settings.is_empty() {
            // Listing the parameters checks the settings, so a wrong one is named before any job or game.
            build.parameters()?;
        }
        Ok(build)
    }

    /// Two builds to compare. If either has settings, the working tree is tunable for both, so that it is as fast.
    pub fn find_both([first, second]: [&str; 2]) -> anyhow::Result<[Build; 2]> {
        let tunable = [first, second].iter().any(|text| !split_settings(text).1.is_empty());
        // A wrong name for the baseline is reported before any time goes on compiling.
        let second = Build::find(second, tunable)?;
        Ok([Build::find(first, tunable)?, second])
    }

    /// This build, from new files that lie elsewhere in memory.
    pub fn copy(&self) -> anyhow::Result<Build> {
        Ok(Build { folder: private_copy(self.folder.path())?, ..self.clone() })
    }

    /// This build with more settings, which replace its own of the same names.
    pub fn with_settings<'a>(&self, values: impl Iterator<Item = (&'a String, &'a i32)>) -> Build {
        let mut settings = self.settings.clone();
        for (name, value) in values {
            settings.retain(|setting| setting.split('=').next() != Some(name));
            settings.push(format!("{name}={value}"));
        }
        Build { settings, ..self.clone() }
    }

    /// Its tunable parameters, with its settings applied.
    pub fn parameters(&self) -> anyhow::Result<Vec<Parameter>> {
        ensure!(self.has_bench_flag("--parameters")?, "{} was built without the feature `tuning`", self.name);
        let listing = output_of(self.command().args(["bench", "--parameters", "--json"]))?;
        Ok(listing.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
    }

    /// Whether its `dawnstone bench` takes `flag`, which depends on its version and features.
    pub fn has_bench_flag(&self, flag: &str) -> anyhow::Result<bool> {
        Ok(output_of(self.command().args(["bench", "--help"]))?.contains(flag))
    }

    /// Its `dawnstone` program.
    pub fn command(&self) -> Command {
        let mut command = Command::new(program_path(self.folder.path(), PROGRAMS[0]));
        command.env(SETTINGS_VARIABLE, self.settings.join(","));
        command
    }

    /// One of its programs, as a command line for a referee to start. A referee cannot give each player its own
    /// environment, so the line starts a [`Launch`].
    pub fn command_line(&self, program: &str, arguments: &[&str]) -> anyhow::Result<String> {
        let workbench = std::env::current_exe()?.display().to_string();
        let path = program_path(self.folder.path(), program).display().to_string();
        Ok(shell_words::join([&[&workbench, "launch", &self.settings.join(","), &path], arguments].concat()))
    }
}

/// Run a program with these settings
#[derive(Args)]
pub struct Launch {
    settings: String,
    program: PathBuf,
    #[arg(allow_hyphen_values = true)]
    arguments: Vec<String>,
}

impl Launch {
    pub fn run(self) -> anyhow::Result<()> {
        let status = Command::new(&self.program)
            .env(SETTINGS_VARIABLE, self.settings)
            .args(self.arguments)
            .status()?;
        ensure!(status.success(), "{} ended with {status}", self.program.display());
        Ok(())
    }
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.settings.iter().try_for_each(|setting| write!(f, ",{setting}"))
    }
}

/// What `command` prints, if it succeeds.
pub fn output_of(command: &mut Command) -> anyhow::Result<String> {
    let output = command.stdin(Stdio::null()).output().with_context(|| format!("cannot run {command:?}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{}", complaint.trim().trim_start_matches("error: "));
    Ok(String::from_utf8(output.stdout)?)
}

fn split_settings(text: &str) -> (&str, Vec<String>) {
    let mut parts = text.split(',').map(str::trim);
    let name = parts.next().unwrap_or_default();
    (name, parts.filter(|setting| !setting.is_empty()).map(str::to_ascii_lowercase).collect())
}

fn repository() -> &'static Path {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.parent().unwrap_or(package)
}

fn saved_builds() -> PathBuf {
    repository().join("target/builds")
}

fn existing_folder(name: &str) -> anyhow::Result<PathBuf> {
    let mut folders = [saved_builds().join(name), name.into()].into_iter();
    folders.find(|folder| program_path(folder, PROGRAMS[0]).is_file()).with_context(|| {
        format!("there is no build {name:?}: expected . for the working tree, a name given to `save`, or a folder with the programs")
    })
}

/// Compiles the working tree, and gives the folder of its programs.
fn compile(tunable: bool) -> anyhow::Result<PathBuf> {
    let target = repository().join("target");
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .current_dir(repository())
        .args(["build", "--profile", "quick", "--bins", "--target-dir"])
        .arg(&target);
    cargo.args(tunable.then_some("--features=tuning"));
    ensure!(cargo.status()?.success(), "the working tree does not compile");
    Ok(target.join("quick"))
}

fn program_path(folder: &Path, program: &str) -> PathBuf {
    folder.join(format!("{program}{EXE_SUFFIX}"))
}

fn private_copy(source: &Path) -> anyhow::Result<Rc<TempDir>> {
    let folder = tempfile::tempdir()?;
    copy_programs(source, folder.path())?;
    Ok(Rc::new(folder))
}

fn copy_programs(from: &Path, to: &Path) -> anyhow::Result<()> {
    for program in PROGRAMS {
        let source = program_path(from, program);
        fs::copy(&source, program_path(to, program))
            .with_context(|| format!("cannot copy {}", source.display()))?;
    }
    Ok(())
}
