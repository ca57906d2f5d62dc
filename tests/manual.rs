//! The commands in the manual's `sh` blocks run as they are written.
#![cfg(feature = "cli")]

use std::fs;
use std::process::Command;

#[test]
fn the_manuals_commands_succeed() {
    let files = fs::read_dir("book/src").unwrap().map(|file| file.unwrap().path());
    let text: String =
        files.filter(|path| path.is_file()).map(|page| fs::read_to_string(page).unwrap()).collect();
    let blocks = text.split("```sh\n").skip(1).filter_map(|block| block.split("```").next());
    let commands: Vec<_> =
        blocks.flat_map(str::lines).filter_map(|line| line.strip_prefix("dawnstone ")).collect();
    for command in &commands {
        let run = Command::new(env!("CARGO_BIN_EXE_dawnstone"))
            .args(shell_words::split(command).unwrap())
            .output()
            .unwrap();
        assert!(
            run.status.success() && !run.stdout.is_empty(),
            "{command}: {}",
            String::from_utf8_lossy(&run.stderr)
        );
    }
    assert!(commands.len() > 10);
}
