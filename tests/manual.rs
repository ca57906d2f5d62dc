//! The manual's commands run as they are written, and its links lead somewhere.
#![cfg(feature = "cli")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use walkdir::WalkDir;

fn pages() -> Vec<PathBuf> {
    let files = fs::read_dir("book/src").unwrap().map(|file| file.unwrap().path());
    files.filter(|path| path.is_file()).collect()
}

/// The lines of a page's code blocks in this language, block by block.
fn blocks(page: &Path, language: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(page).unwrap().replace("\\\n", " ");
    let fence = format!("```{language}\n");
    let blocks = text.split(&fence).skip(1).filter_map(|block| block.split("```").next());
    blocks.map(|block| block.lines().map(String::from).collect()).collect()
}

/// What a command that must succeed prints on stdout and on stderr.
fn run(arguments: &str, folder: &Path) -> [String; 2] {
    let run = Command::new(env!("CARGO_BIN_EXE_dawnstone"))
        .args(shell_words::split(arguments).unwrap())
        .current_dir(folder)
        .output()
        .unwrap();
    let printed = [run.stdout, run.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(run.status.success(), "{arguments}: {}", printed[1]);
    printed
}

#[test]
fn the_manuals_commands_succeed() {
    let lines: Vec<_> = pages().iter().flat_map(|page| blocks(page, "sh")).flatten().collect();
    let commands: Vec<_> = lines.iter().filter_map(|line| line.strip_prefix("dawnstone ")).collect();
    for command in &commands {
        let [results, _] = run(command, Path::new("."));
        assert!(!results.is_empty(), "{command}");
    }
    assert!(commands.len() > 10);
}

/// A line without its digits and spaces, since times differ from run to run.
fn wording(line: &str) -> String {
    line.chars().filter(|letter| !letter.is_ascii_digit() && !letter.is_whitespace()).collect()
}

fn folder_with_examples() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for entry in WalkDir::new("examples").into_iter().map(Result::unwrap) {
        let copy = folder.path().join(entry.path());
        if entry.file_type().is_dir() {
            fs::create_dir(copy).unwrap();
        } else {
            fs::copy(entry.path(), copy).unwrap();
        }
    }
    folder
}

/// A guide's `$ dawnstone` commands run in order. Under each stand lines of its output, or `...`.
#[test]
fn the_guides_show_what_their_commands_print() {
    let mut commands = 0;
    for guide in pages().iter().filter(|page| page.to_string_lossy().contains("guide-")) {
        let folder = folder_with_examples();
        for block in blocks(guide, "console") {
            let mut printed = None;
            for line in block {
                if let Some(command) = line.strip_prefix("$ ") {
                    printed =
                        command.strip_prefix("dawnstone ").map(|words| run(words, folder.path()).concat());
                    commands += usize::from(printed.is_some());
                } else if let Some(printed) = &printed {
                    let is_printed = printed.lines().any(|real| wording(real) == wording(&line));
                    let is_gap = matches!(line.trim(), "..." | "");
                    assert!(is_printed || is_gap, "{}: {line}\nis not in\n{printed}", guide.display());
                }
            }
        }
    }
    assert!(commands > 15);
}

/// The anchor that mdBook and GitHub give a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
}

#[test]
fn the_docs_links_lead_somewhere() {
    let top_pages = ["README.md", "PERF.md", "CHANGELOG.md", "CONTRIBUTING.md"].map(PathBuf::from);
    let mut broken = Vec::new();
    for page in pages().into_iter().chain(top_pages) {
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split("```").step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = || {
                let text = fs::read_to_string(&target).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            if !(target.exists() && (heading.is_empty() || has_heading())) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
