//! Running the `dawnstone` program.

use std::io::Write;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_dawnstone");

pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(child: Child) -> Run {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    pub fn json(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The last line of a run that must have succeeded.
    pub fn summary(&self) -> Value {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        self.json().pop().unwrap()
    }
}

/// `arguments` are split as a shell would split them.
pub fn command(arguments: &str) -> Command {
    let mut command = Command::new(PROGRAM);
    command.args(shell_words::split(arguments).unwrap());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn run(arguments: &str) -> Run {
    run_with_input(arguments, "")
}

pub fn run_with_input(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    let mut child = command(arguments).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    std::thread::spawn(move || stdin.write_all(&input));
    Run::of(child)
}

/// A public test file's path, quoted for [`command`].
pub fn data(name: &str) -> String {
    let folder = std::env::var("DAWNSTONE_DATA").expect("DAWNSTONE_DATA names the folder of public files");
    shell_words::quote(&format!("{folder}/{name}")).into_owned()
}
