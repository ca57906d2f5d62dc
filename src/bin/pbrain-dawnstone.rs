//! Dawnstone's Gomoku engine as a Gomocup brain, for Piskvork, Yixin-Board and c-gomoku-cli.

use std::error::Error;
use std::io::{self, BufReader};
use std::path::PathBuf;
use std::process::ExitCode;

use dawnstone::book::{Book, Margin};
use dawnstone::protocol::gomocup;
use dawnstone::simd::Tier;

const USAGE: &str = "\
Dawnstone's Gomoku engine. It needs no arguments, and speaks the Gomocup protocol on standard input
and output. Add it as an engine in Piskvork, Yixin-Board or c-gomoku-cli, or type:

  START 15
  INFO timeout_turn 1000
  BEGIN

Options:
  --book FOLDER    Play opening moves from this book [default: dawnstone-book next to the program, if it exists]
  --margin POINTS  Choose at random among the book moves whose win rate is within this many percentage points
                   of the best [default: 0]";

/// Most managers cannot pass arguments, so a book with this name is looked for beside the program.
const USUAL_BOOK: &str = "dawnstone-book";

fn main() -> ExitCode {
    let mut book =
        std::env::current_exe().ok().map(|exe| exe.with_file_name(USUAL_BOOK)).filter(|path| path.exists());
    let mut margin = Margin::default();
    let mut arguments = std::env::args_os().skip(1);
    while let Some(argument) = arguments.next() {
        let understood = match argument.to_str() {
            // On Windows, dhbloo's Yixin-Board asks for UTF-8, which is all that the brain ever writes.
            Some("--force-utf8") => Some(()),
            Some("-h" | "--help") => return say(USAGE),
            Some("-V" | "--version") => return say(concat!("pbrain-dawnstone ", env!("CARGO_PKG_VERSION"))),
            Some("--book") => arguments.next().map(|path| book = Some(path.into())),
            Some("--margin") => {
                arguments.next().and_then(|text| text.to_str()?.parse().ok()).map(|given| margin = given)
            }
            _ => None,
        };
        if understood.is_none() {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    }
    match play(book, margin) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn say(text: &str) -> ExitCode {
    use io::Write;
    writeln!(io::stdout(), "{text}").map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn play(book: Option<PathBuf>, margin: Margin) -> Result<(), Box<dyn Error>> {
    Tier::from_env()?;
    dawnstone::benchmark::set_parameters_from_env()?;
    let book = book.map(Book::open).transpose()?.map(|book| (book, margin));
    match gomocup::serve_with_book(BufReader::new(io::stdin()), io::stdout(), book) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
