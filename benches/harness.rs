//! Criterion's settings for every benchmark: short runs, and a flame graph under `--profile-time`.

use std::time::Duration;

use criterion::Criterion;

/// Flags such as `--measurement-time` override these.
pub fn criterion() -> Criterion {
    let criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_millis(1500))
        .sample_size(10);
    #[cfg(unix)]
    let criterion = criterion.with_profiler(flame_graph::FlameGraph(None));
    criterion
}

#[cfg(unix)]
mod flame_graph {
    use std::fs::{self, File};
    use std::path::Path;

    use criterion::profiler::Profiler;
    use pprof::{ProfilerGuard, ProfilerGuardBuilder};

    const SAMPLES_A_SECOND: i32 = 997;
    /// A sample is dropped if it interrupts these, where unwinding the stack could deadlock.
    const UNSAFE_TO_UNWIND: [&str; 4] = ["libc", "libgcc", "pthread", "vdso"];

    /// Samples one benchmark's stacks, and leaves out the work of setting it up.
    pub struct FlameGraph(pub Option<ProfilerGuard<'static>>);

    impl Profiler for FlameGraph {
        fn start_profiling(&mut self, _: &str, _: &Path) {
            let builder = ProfilerGuardBuilder::default().frequency(SAMPLES_A_SECOND);
            self.0 = Some(builder.blocklist(&UNSAFE_TO_UNWIND).build().unwrap());
        }

        fn stop_profiling(&mut self, name: &str, folder: &Path) {
            let Some(guard) = self.0.take() else { return };
            let report = guard.report().frames_post_processor(tidy).build().unwrap();
            let mut options = pprof::flamegraph::Options::default();
            options.title = name.into();
            options.image_width = Some(1600);
            fs::create_dir_all(folder).unwrap();
            let path = folder.join("flamegraph.svg");
            report.flamegraph_with_options(File::create(&path).unwrap(), &mut options).unwrap();
            println!("{}", path.display());
        }
    }

    /// Keeps the engine's own frames and the innermost, with recursion folded, so that a search is not a tower.
    fn tidy(stack: &mut pprof::Frames) {
        let mut kept: Vec<Vec<pprof::Symbol>> = Vec::new();
        // The innermost frame is the first.
        for (index, frame) in stack.frames.drain(..).enumerate().rev() {
            let Some(name) = frame.last().map(pprof::Symbol::name) else { continue };
            if let Some(earlier) =
                kept.iter().position(|outer| outer.last().is_some_and(|symbol| symbol.name() == name))
            {
                kept.truncate(earlier + 1);
            } else if index == 0 || name.contains("dawnstone::") {
                kept.push(frame);
            }
        }
        kept.reverse();
        stack.frames = kept;
    }
}
