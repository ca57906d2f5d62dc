//! The layers of the book's architecture page hold.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// A module imports only from those before it.
const ORDER: &[&str] = &[
    "simd",
    "storage",
    "game",
    "search",
    "othello",
    "gomoku",
    "formats",
    "library",
    "book",
    "protocol",
    "arena",
    "learn",
    "environment",
    "benchmark",
    "statespace",
    "semantic",
    "server",
    "python",
    "capi",
    "wasm",
];
/// None of these imports another.
const FRONTS: [&str; 4] = ["server", "python", "capi", "wasm"];

fn may_import(module: &str, other: &str) -> bool {
    let place = |name| ORDER.iter().position(|&known| known == name).expect("a module with a layer");
    let is_kept_apart = (module, other) == ("gomoku", "othello")
        || FRONTS.contains(&other)
        || matches!(module, "statespace" | "semantic") && other != "storage";
    module == other || place(other) < place(module) && !is_kept_apart
}

/// Each source file's module, path and code, without its comments and tests.
fn sources() -> impl Iterator<Item = (String, String, String)> {
    let files = WalkDir::new("src").min_depth(2).into_iter().map(|entry| entry.unwrap().into_path());
    let is_test = |path: &Path| path.with_extension("").iter().any(|part| part == "tests");
    files.filter(move |path| path.extension() == Some("rs".as_ref()) && !is_test(path)).map(|path| {
        let text = fs::read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|&line| line != "mod tests {");
        let code: Vec<_> = lines.filter_map(|line| line.split("//").next()).collect();
        (path.iter().nth(1).unwrap().display().to_string(), path.display().to_string(), code.join("\n"))
    })
}

/// The modules that `code` names from the crate's root.
fn imports(code: &str) -> BTreeSet<&str> {
    let paths = code.split("crate::").skip(1).map(|rest| match rest.strip_prefix('{') {
        Some(group) => group.split(';').next().unwrap(),
        None => rest.split(|c: char| !c.is_alphanumeric()).next().unwrap(),
    });
    let words = paths.flat_map(|path| path.split(|c: char| !c.is_alphanumeric() && c != ':'));
    words.filter_map(|word| word.split("::").next()).filter(|word| ORDER.contains(word)).collect()
}

#[test]
fn imports_are_found_however_they_are_written() {
    let code = "use crate::{gomoku, othello::{self, Board}}; crate::simd::Tier::active(); let search = 1;";
    assert_eq!(imports(code), ["gomoku", "othello", "simd"].into());
}

#[test]
fn a_module_imports_only_from_the_layers_before_it() {
    // The programs are other crates, and can reach only the public API.
    for (module, path, code) in sources().filter(|(module, ..)| module != "bin") {
        assert!(ORDER.contains(&module.as_str()), "{module} has no layer");
        for other in imports(&code) {
            assert!(may_import(&module, other), "{path} imports {other}");
        }
    }
}

#[test]
fn unsafe_code_and_intrinsics_stay_where_they_belong() {
    for (module, path, code) in sources().filter(|(module, ..)| module != "simd") {
        let path = Path::new(&path);
        let mapped = ["search/transposition.rs", "network/cache.rs", "index/words.rs"];
        let is_binding = matches!(module.as_str(), "capi" | "wasm") || path.ends_with("search/instant.rs");
        let may_be_unsafe = is_binding || mapped.iter().any(|name| path.ends_with(name));
        assert!(may_be_unsafe || !code.contains("unsafe"), "{path:?}");
        assert!(!code.contains("::arch::"), "{path:?}");
    }
}

#[test]
fn only_storage_writes_files() {
    let writes = [
        "File::create",
        "File::options",
        "OpenOptions",
        "fs::write",
        "fs::rename",
        "fs::copy",
        "fs::remove_",
        "create_dir",
        "atomic_write_file",
    ];
    for (_, path, code) in sources().filter(|(module, ..)| module != "storage") {
        assert_eq!(writes.iter().find(|call| code.contains(*call)), None, "{path}");
    }
}

#[test]
fn every_module_with_unit_tests_is_under_their_root() {
    let root = fs::read_to_string("src/unit_tests.rs").unwrap();
    for file in WalkDir::new("src").min_depth(2).into_iter().map(|entry| entry.unwrap().into_path()) {
        let module = file.iter().nth(1).unwrap().display().to_string();
        if module != "bin" && fs::read_to_string(&file).is_ok_and(|text| text.contains("#[test]")) {
            assert!(root.contains(&format!("mod {module};")), "the tests of {file:?} would never run");
        }
    }
}
