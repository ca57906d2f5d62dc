//! The node signature is pinned. A commit that changes `signature.txt` says why, with its match or timing.

use dawnstone::benchmark::signature;
use dawnstone::simd::Tier;

#[test]
fn every_tier_visits_the_pinned_numbers_of_nodes() {
    let pinned: Vec<_> = include_str!("signature.txt").lines().collect();
    for tier in Tier::available() {
        let counts = signature(tier).unwrap();
        let found: Vec<_> = counts.iter().map(|count| format!("{} {}", count.name, count.nodes)).collect();
        assert_eq!(found, pinned, "on {tier}");
    }
}

#[cfg(feature = "cli")]
mod bench {
    use crate::program::{self, run, run_with_input};

    #[test]
    fn jobs_on_a_file_search_its_positions_in_turn() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "f5d6c3\nf5f6\n").unwrap();
        let flags = format!("--file '{}' --threads 1 --json", file.path().display());
        let jobs = run_with_input(&format!("bench search --jobs {flags}"), "3\n").json();
        let analysis = run("othello analyze f5f6 --depth 10 --threads 1 --hash 16 --json").summary();
        assert_eq!((jobs.len(), &jobs[0]["work"]), (1, &analysis["nodes"]));

        let refused = run(&format!("bench solve {flags}"));
        assert!(refused.code == Some(1) && refused.stderr.contains("57 empty squares"), "{}", refused.stderr);
        std::fs::write(&file, "e6f4e3f6g5d6e7f5c5\n").unwrap();
        assert!(run(&format!("bench search {flags}")).stderr.contains("nothing to search"));
    }

    #[test]
    #[cfg(not(feature = "tuning"))]
    fn a_build_that_cannot_be_tuned_refuses_settings() {
        let mut bench = program::command("bench --signature");
        let refused =
            program::Run::of(bench.env("DAWNSTONE_PARAMETERS", "gomoku.razor_base=1").spawn().unwrap());
        assert!(refused.code == Some(1) && refused.stderr.contains("`tuning`"), "{}", refused.stderr);
    }
}
