//! Wins proved in a second beside Rapfi, in turn, on one thread each.
//!
//! Its arguments are the paths of `pbrain-rapfi` and of a folder of PSQ games.
//! The games lie anywhere under folders that are named for their rule and size, such as `renju-15`.

mod samples;

use std::error::Error;
use std::fs::{File, canonicalize};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use dawnstone::formats::read_gomoku;
use dawnstone::game::{Game, Outcome, Record};
use dawnstone::gomoku::{Engine, Position, Rule, Threats, Verdict};
use dawnstone::search::{Limits, Settings, Stop};
use walkdir::WalkDir;

type Fallible<T> = Result<T, Box<dyn Error>>;

const POSITIONS: usize = 200;
const PLIES_BEFORE_THE_FIVE: usize = 15;
const TIME: Duration = Duration::from_secs(1);
const MEGABYTES: usize = 64;

fn main() -> Fallible<()> {
    let paths = std::env::args().skip(1).filter(|argument| argument != "--bench").map(canonicalize);
    let [rapfi, folder] = &paths.collect::<Result<Vec<_>, _>>()?[..] else {
        println!("skipped: give the paths of Rapfi and of a folder of PSQ games");
        return Ok(());
    };
    let games = won_games(folder)?;
    let (count, mut proved) = (POSITIONS.min(games.len()), [0; 3]);
    let mut engine = Engine::new(Settings::default().with_hash_megabytes(MEGABYTES))?;
    for game in (0..count).map(|number| &games[number * games.len() / count]) {
        let wins = [solves(&mut engine, game), analyzes(&mut engine, game), rapfi_proves(rapfi, game)?];
        proved.iter_mut().zip(wins).for_each(|(count, win)| *count += u32::from(win));
    }
    for (name, count) in ["solve", "analyze", "Rapfi"].into_iter().zip(proved) {
        samples::report(name, &[count.into()]);
    }
    Ok(())
}

/// The games that end in a five, each taken back to the winner's move some plies before it.
fn won_games(folder: &Path) -> Fallible<Vec<Record<Position>>> {
    let mut won = Vec::new();
    for entry in WalkDir::new(folder).min_depth(2).sort_by_file_name() {
        let path = entry?.into_path();
        let top = path.strip_prefix(folder)?.iter().next().and_then(|name| name.to_str()?.split_once('-'));
        let Some((rule, size)) = top.filter(|_| path.is_file()) else { continue };
        for game in
            read_gomoku(&path, File::open(&path)?, Position::new(rule.parse()?, size.parse()?)?)?.flatten()
        {
            let mut record = game.1.record;
            let five = Some(Outcome::Win(!record.position().turn()));
            if record.position().outcome() == five
                && (0..PLIES_BEFORE_THE_FIVE).all(|_| record.undo().is_some())
            {
                won.push(record);
            }
        }
    }
    Ok(won)
}

fn solves(engine: &mut Engine, game: &Record<Position>) -> bool {
    engine.clear();
    let solution = engine.solve(game.position(), Threats::Vct, &Limits::default().with_time(TIME));
    matches!(solution.verdict, Verdict::Win(_))
}

fn analyzes(engine: &mut Engine, game: &Record<Position>) -> bool {
    engine.clear();
    let stop = Stop::default();
    let analysis = engine.analyze_with(
        game.position(),
        &Limits::default().with_time(TIME).with_stop(&stop),
        1,
        |so_far| {
            so_far.mate.inspect(|_| stop.raise());
        },
    );
    analysis.mate > Some(0)
}

/// Given a time limit, Rapfi ends well before it. So it is given none, and is told when to stop.
fn rapfi_proves(rapfi: &Path, game: &Record<Position>) -> Fallible<bool> {
    let mut child = Command::new(rapfi).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, output) = child.stdin.take().zip(child.stdout.take()).ok_or("no pipes")?;
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(output).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });

    let rule = match game.start().rule() {
        Rule::Standard => 1,
        Rule::Renju => 4,
        _ => 0,
    };
    writeln!(input, "INFO rule {rule}\nINFO max_memory {}\nSTART {}", MEGABYTES << 20, game.start().size())?;
    lines.iter().find(|line| line == "OK").ok_or("Rapfi did not start")?;
    writeln!(input, "INFO timeout_match 0\nINFO timeout_turn 1000000\nBOARD")?;
    for (ply, point) in game.moves().iter().enumerate() {
        writeln!(input, "{},{},{}", point.column(), point.row(), 1 + (game.moves().len() - ply) % 2)?;
    }
    writeln!(input, "DONE")?;

    let (deadline, mut is_stopped) = (Instant::now() + TIME, false);
    let won = loop {
        let wait = if is_stopped { TIME } else { deadline.saturating_duration_since(Instant::now()) };
        match lines.recv_timeout(wait) {
            Ok(line) if line.contains("Eval +M") => break true,
            Ok(line) if line.starts_with("MESSAGE") => {}
            Ok(_move) => break false,
            Err(error) if is_stopped => return Err(error.into()),
            Err(_) => {
                writeln!(input, "YXSTOP")?;
                is_stopped = true;
            }
        }
    };
    child.kill()?;
    child.wait()?;
    Ok(won)
}
