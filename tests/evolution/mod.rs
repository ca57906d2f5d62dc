//! Evolution, as a library and as a command.

mod coevolution;
#[cfg(feature = "cli")]
mod command;
mod files;
mod library;

use dawnstone::learn::evolution::Settings;

fn settings(text: &str) -> Settings {
    text.parse().unwrap()
}

#[track_caller]
fn assert_names<T>(result: Result<T, impl ToString>, fault: &str) {
    let message = result.err().map(|error| error.to_string()).unwrap_or_default();
    assert!(message.contains(fault), "{message:?} does not say {fault:?}");
}
