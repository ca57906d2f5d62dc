//! The Gomocup protocol, with Swap2 and the commands that the two Yixin-Boards add.
//!
//! On the brain's side, one thread reads commands, so that `YXSTOP` and `END` are heard during a search.
//! Another answers them, in order.

mod brain;
mod client;
mod command;
mod layout;
mod manager;
mod openings;
mod options;
mod report;

use std::io::{self, BufRead, Write};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use crate::book::{Book, Margin};
use crate::gomoku::Position;
use crate::search::Stop;
use brain::Brain;
pub(crate) use client::Client;
use command::{Command, Commands};

/// The most commands that wait to be answered. Reading pauses when there are more.
const BACKLOG: usize = 1024;
/// How long searches go on after `END`, and after the end of input. A script sends all its commands at
/// once and still wants good moves, but a manager that has gone must not leave the brain thinking.
const AFTER_END: Duration = Duration::from_millis(250);
const AFTER_INPUT: Duration = Duration::from_secs(3);

/// A command, with what its search needs to know.
struct Request {
    command: Command,
    /// A move's time runs from here.
    received: Instant,
    stop: Stop,
}

/// Plays as a Gomocup brain, until `END` or the end of `input`.
///
/// ```
/// let mut output = Vec::new();
/// dawnstone::protocol::gomocup::serve(&b"START 15\nINFO timeout_turn 0\nBEGIN\n"[..], &mut output)?;
/// assert_eq!(String::from_utf8_lossy(&output).lines().last(), Some("7,7"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn serve(input: impl BufRead + Send + 'static, output: impl Write + Send) -> io::Result<()> {
    serve_with_book(input, output, None)
}

/// [`serve`], playing from a book within a margin in the games that are of its rule and size.
pub fn serve_with_book(
    input: impl BufRead + Send + 'static,
    output: impl Write + Send,
    book: Option<(Book<Position>, Margin)>,
) -> io::Result<()> {
    let (requests, backlog) = mpsc::sync_channel(BACKLOG);
    // Not a scoped thread: if the output closes, nothing should wait for more input.
    let reader = thread::Builder::new().spawn(move || read(input, &requests))?;
    let mut brain = Brain::new(output, book);
    backlog.iter().try_for_each(|request| brain.answer(request))?;
    reader.join().unwrap_or_else(|_| Err(io::Error::other("the commands could not be read")))
}

fn read(input: impl BufRead, requests: &mpsc::SyncSender<Request>) -> io::Result<()> {
    let mut stop = Stop::default();
    let mut grace = AFTER_INPUT;
    for command in Commands::new(input) {
        match command? {
            // Later searches get a flag of their own.
            Command::Stop => std::mem::take(&mut stop).raise(),
            Command::End => {
                grace = AFTER_END;
                break;
            }
            command => {
                if requests.send(Request { command, received: Instant::now(), stop: stop.clone() }).is_err() {
                    break;
                }
            }
        }
    }
    let timer = move || {
        thread::sleep(grace);
        stop.raise();
    };
    thread::Builder::new().spawn(timer).map(drop)
}
