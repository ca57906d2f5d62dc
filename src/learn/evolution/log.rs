//! A run's two CSV files: `log.csv`, with a row for each generation, and `tests.csv`.

use std::io::{self, BufReader, Read};
use std::path::Path;

use percent_encoding::percent_decode_str;
use serde::Serialize;

use super::{EvolveError, TestScore};
use crate::formats::escape;
use crate::storage::{self, Appender};

pub(super) const LOG: &str = "log.csv";
pub(super) const LOG_HEADER: &str = "generation,stage,games,highest,mean,score\n";
pub(super) const TESTS: &str = "tests.csv";
const TESTS_HEADER: &str = "generation,games,opponent,score\n";

pub(super) fn csv_rows(rows: impl IntoIterator<Item = impl Serialize>) -> io::Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    for row in rows {
        writer.serialize(row)?;
    }
    writer.into_inner().map_err(csv::IntoInnerError::into_error)
}

pub(super) fn claim_log(folder: &Path) -> Result<Appender, EvolveError> {
    let path = folder.join(LOG);
    Appender::claim(&path).map_err(|error| match error.kind() {
        io::ErrorKind::WouldBlock => EvolveError::in_file(&path)("another run is using this folder"),
        _ => EvolveError::in_file(&path)(error),
    })
}

/// Cuts the log back to this many generations. What a killed run wrote after them is played and written again.
pub(super) fn cut_log(log: &mut Appender, generations: u64) -> io::Result<()> {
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

/// The names are percent-encoded where a spreadsheet could take them for a formula.
pub(super) fn write_tests(folder: &Path, tests: &[TestScore]) -> Result<(), EvolveError> {
    let path = folder.join(TESTS);
    let row =
        |test: &TestScore| TestScore { opponent: escape::encode(&Some(test.opponent.clone())), ..*test };
    let rows = csv_rows(tests.iter().map(row));
    rows.and_then(|rows| storage::replace(&path, &[TESTS_HEADER.as_bytes(), &rows].concat()))
        .map_err(EvolveError::in_file(&path))
}

/// The tests of the first so many `generations`. The file may run ahead of the checkpoint.
pub(super) fn read_tests(folder: &Path, generations: u64) -> Result<Vec<TestScore>, EvolveError> {
    let path = folder.join(TESTS);
    if !path.exists() {
        return Ok(Vec::new());
    }
    let damaged =
        |fault: String| EvolveError::in_file(&path)(format!("{fault}: restore the file, or delete it"));
    let rows = csv::Reader::from_path(&path).and_then(|mut file| file.deserialize().collect());
    let mut tests: Vec<TestScore> = rows.map_err(|fault| damaged(fault.to_string()))?;
    if tests.is_empty() {
        return Err(damaged("it holds no test results".into()));
    }
    tests.retain(|test| test.generation <= generations);
    for test in &mut tests {
        test.opponent = percent_decode_str(&test.opponent).decode_utf8_lossy().into();
    }
    Ok(tests)
}
