//! The `dawnstone` program: parse the command, call the library, print.

mod analyze;
mod bench;
mod book;
mod chart;
mod convert;
mod evolve;
mod exporting;
mod game_file;
mod gomoku;
mod input;
mod kind;
mod learning;
mod library;
mod matches;
mod network;
mod options;
mod othello;
mod output;
mod play;
mod puzzle;
mod review;
mod selfplay;
mod serve;
mod team;
mod terminal;
#[cfg(test)]
mod tests;
mod tournament;
mod training;
mod winning_line;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Context;
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use dawnstone::simd::Tier;

use terminal::Terminal;

/// A fast Othello and Gomoku engine.
#[derive(Parser)]
#[command(name = "dawnstone", version, after_help = "Example:\n  dawnstone othello analyze f5d6c3d3c4")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print results as JSON, one object per line
    #[arg(long, global = true, display_order = 900)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Analyse, solve and play Othello
    #[command(subcommand, after_help = "Example:\n  dawnstone othello analyze f5d6c3d3c4")]
    Othello(othello::Command),
    /// Analyse, solve and play Gomoku and Renju
    #[command(after_help = "Example:\n  dawnstone gomoku analyze h8i9j8 --rule renju")]
    Gomoku(gomoku::Arguments),
    /// Store recorded games in a library, and look up which moves were played in a position
    #[command(subcommand, after_help = "Example:\n  dawnstone library query starter-othello f5d6")]
    Library(library::Command),
    /// Build and query books, which store the engine's analysis of positions
    #[command(subcommand, after_help = "Example:\n  dawnstone book query starter-othello f5d6")]
    Book(book::Command),
    Convert(convert::Arguments),
    /// Solve puzzles by state-space search
    #[command(subcommand, after_help = "Example:\n  dawnstone puzzle bridge 10 5 2 1")]
    Puzzle(puzzle::Command),
    /// Run and train timed semantic networks
    #[command(subcommand, after_help = "Example:\n  dawnstone network run guard.toml --until 10")]
    Network(network::Command),
    Serve(serve::Arguments),
    Bench(bench::Arguments),
    /// Print a shell's tab-completion script for these commands
    #[command(
        after_help = "Example:\n  dawnstone completions fish > ~/.config/fish/completions/dawnstone.fish"
    )]
    Completions {
        /// The shell to print the script for
        #[arg(ignore_case = true)]
        shell: Shell,
    },
}

fn print_completions(shell: Shell) -> anyhow::Result<()> {
    // Given stdout itself, the generator would panic at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "dawnstone", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

fn read_environment() -> anyhow::Result<()> {
    Tier::from_env().context("DAWNSTONE_SIMD")?;
    dawnstone::benchmark::set_parameters_from_env().context("DAWNSTONE_PARAMETERS")?;
    Ok(())
}

fn main() -> ExitCode {
    let arguments = Arguments::parse_from(std::env::args_os().map(input::shield_position));
    let terminal = Terminal::new(arguments.json);
    let result = read_environment().and_then(|()| match arguments.command {
        Command::Othello(command) => command.run(&terminal),
        Command::Gomoku(arguments) => arguments.run(&terminal),
        Command::Library(command) => command.run(&terminal),
        Command::Book(command) => command.run(&terminal),
        Command::Convert(arguments) => arguments.run(&terminal),
        Command::Puzzle(command) => command.run(&terminal),
        Command::Network(command) => command.run(&terminal),
        Command::Serve(arguments) => arguments.run(&terminal),
        Command::Bench(arguments) => arguments.run(&terminal),
        Command::Completions { shell } => print_completions(shell),
    });
    let is_closed_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    if let Err(error) = result
        && !error.downcast_ref().is_some_and(is_closed_pipe)
    {
        terminal.fail(format_args!("{error:#}"));
    }
    terminal.finish()
}
