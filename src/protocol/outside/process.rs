//! A child process that cannot block its parent, and does not outlive its handle.

use std::io::{BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::group::Group;
use super::{POLL, failed};
use crate::game::PlayerError;
use crate::search::Stop;
use crate::storage::LineReader;

/// How long a program has to leave by itself once it has been asked to.
const PARTING: Duration = Duration::from_millis(100);
/// How much of its last line on stderr an error quotes.
const LAST_WORDS_BYTES: usize = 200;

pub(super) struct Process {
    _group: Group,
    farewell: Option<&'static str>,
    input: Option<mpsc::Sender<String>>,
    output: mpsc::Receiver<std::io::Result<String>>,
    /// Yields the last line of its stderr, once that is closed.
    last_words: mpsc::Receiver<String>,
}

impl Process {
    pub fn start(command: &[String], farewell: Option<&'static str>) -> Result<Process, PlayerError> {
        let (program, arguments) = command.split_first().ok_or(failed("the command is empty"))?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group =
            Group::spawn(&mut command).map_err(|error| failed(format!("cannot start {program}: {error}")))?;
        let child = &mut group.leader;

        let (input, to_write) = mpsc::channel::<String>();
        let (read, output) = mpsc::sync_channel(1024);
        if let (Some(mut stdin), Some(stdout)) = (child.stdin.take(), child.stdout.take()) {
            thread::spawn(move || to_write.iter().try_for_each(|line| stdin.write_all(line.as_bytes())));
            thread::spawn(move || {
                LineReader::new(BufReader::new(stdout)).try_for_each(|line| read.send(line))
            });
        }
        let (said, last_words) = mpsc::channel();
        if let Some(stderr) = child.stderr.take() {
            thread::spawn(move || {
                let lines =
                    LineReader::cutting(BufReader::new(stderr), LAST_WORDS_BYTES).map_while(Result::ok);
                let last = lines.filter(|line| !line.trim().is_empty()).last();
                last.map(|line| said.send(line))
            });
        }
        Ok(Process { _group: group, farewell, input: Some(input), output, last_words })
    }

    /// An exchange that must be over within `timeout`, and ends early at `stop`.
    pub fn converse<'a>(&'a self, timeout: Duration, stop: &'a Stop) -> Conversation<'a> {
        Conversation { process: self, started: Instant::now(), timeout, stop }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(input) = self.input.take()
            && let Some(farewell) = self.farewell
        {
            let _ = input.send(format!("{farewell}\n"));
        }
        let closed = Instant::now();
        while closed.elapsed() < PARTING
            && !matches!(self.output.recv_timeout(POLL), Err(RecvTimeoutError::Disconnected))
        {}
    }
}

pub(crate) struct Conversation<'a> {
    process: &'a Process,
    started: Instant,
    timeout: Duration,
    stop: &'a Stop,
}

impl Conversation<'_> {
    /// A program that has died is found out by the wait for its answer.
    pub fn say(&self, line: &str) {
        if let Some(input) = &self.process.input {
            let _ = input.send(format!("{line}\n"));
        }
    }

    /// Skips lines until `pick` takes one.
    pub fn hear<T>(&self, pick: impl Fn(&str) -> Option<T>) -> Result<T, PlayerError> {
        while self.started.elapsed() < self.timeout && !self.stop.is_raised() {
            match self.process.output.recv_timeout(POLL) {
                Ok(Ok(line)) => {
                    if let Some(picked) = pick(line.trim()) {
                        return Ok(picked);
                    }
                }
                Ok(Err(error)) => return Err(failed(format!("its output could not be read: {error}"))),
                Err(RecvTimeoutError::Disconnected) => {
                    let words = self.process.last_words.recv_timeout(PARTING);
                    let words = words.map(|line| format!("; its last output was {line:?}"));
                    return Err(failed(format!("it ended without an answer{}", words.unwrap_or_default())));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(failed(format!("it gave no answer in {:.1} s", self.started.elapsed().as_secs_f64())))
    }
}
