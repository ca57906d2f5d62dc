//! `cargo workbench`: proves a change to the engine, by time or by play, and tunes its parameters.

mod ab;
mod build;
mod games;
mod ratio;
mod sprt;
mod spsa;

use std::process::ExitCode;

use clap::Parser;

/// Compare builds of the engine, and tune its parameters.
///
/// A BUILD is `.` for the working tree, the name of a saved build, or a folder that holds the programs. Settings of
/// tunable parameters may follow it, as in `.,gomoku.razor_base=200`.
#[derive(Parser)]
#[command(bin_name = "cargo workbench")]
enum Command {
    Save(build::Arguments),
    Ab(ab::Arguments),
    Sprt(sprt::Arguments),
    Spsa(spsa::Arguments),
    #[command(hide = true)]
    Launch(build::Launch),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Save(arguments) => arguments.run(),
        Command::Ab(arguments) => arguments.run(),
        Command::Sprt(arguments) => arguments.run(),
        Command::Spsa(arguments) => arguments.run(),
        Command::Launch(launch) => launch.run(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
