//! The commands that the help and the docs show are ones that the program takes. The tests of the manual run
//! those that are quick.

use std::fs;

use clap::{CommandFactory, Parser};

use crate::Arguments;
use crate::input::shield_position;

/// Checks each command in `text`, and counts them.
fn check_commands(text: &str) -> usize {
    let text = text.replace("\\\n", " ");
    let is_command = |line: &&str| line.starts_with("dawnstone ") && !line.starts_with("dawnstone =");
    let lines: Vec<_> =
        text.lines().map(|line| line.trim().trim_start_matches("$ ")).filter(is_command).collect();
    for line in &lines {
        let words = shell_words::split(line).unwrap().into_iter().take_while(|word| word != ">");
        if let Err(fault) = Arguments::try_parse_from(words.map(|word| shield_position(word.into()))) {
            panic!("{line}: {fault}");
        }
    }
    lines.len()
}

#[test]
fn each_commands_help_has_an_example_of_it() {
    let mut waiting = vec![("dawnstone".to_string(), Arguments::command())];
    while let Some((name, command)) = waiting.pop() {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        assert!(check_commands(&help) > 0 && help.contains(&name), "{name}");
        waiting
            .extend(command.get_subcommands().map(|sub| (format!("{name} {}", sub.get_name()), sub.clone())));
    }
}

#[test]
fn the_docs_commands_are_well_formed() {
    let book =
        fs::read_dir("book/src").unwrap().map(|file| file.unwrap().path()).filter(|path| path.is_file());
    let pages = book.chain(["README.md".into(), "PERF.md".into()]);
    assert!(pages.map(|page| check_commands(&fs::read_to_string(page).unwrap())).sum::<usize>() > 50);
}
