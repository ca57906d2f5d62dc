//! Dawnstone's Gomoku engine as a Gomocup brain, for Piskvork, Yixin-Board and c-gomoku-cli.

use std::error::Error;
use std::io::{self, BufReader};
use std::process::ExitCode;

use dawnstone::protocol::gomocup;
use dawnstone::simd::Tier;

const USAGE: &str = "\
Dawnstone's Gomoku engine. It needs no arguments, and speaks the Gomocup protocol on standard input
and output. Add it as an engine in Piskvork, Yixin-Board or c-gomoku-cli, or type:

  START 15
  INFO timeout_turn 1000
  BEGIN";

fn main() -> ExitCode {
    match std::env::args_os().nth(1).as_ref().map(|argument| argument.to_str()) {
        // On Windows, dhbloo's Yixin-Board asks for UTF-8, which is all that the brain ever writes.
        None | Some(Some("--force-utf8")) => {}
        Some(Some("-h" | "--help")) => return say(USAGE),
        Some(Some("-V" | "--version")) => {
            return say(concat!("pbrain-dawnstone ", env!("CARGO_PKG_VERSION")));
        }
        Some(_) => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    }
    match play() {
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

fn play() -> Result<(), Box<dyn Error>> {
    Tier::from_env()?;
    dawnstone::benchmark::set_parameters_from_env()?;
    match gomocup::serve(BufReader::new(io::stdin()), io::stdout()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
