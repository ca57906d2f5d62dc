//! An engine for each thread, for jobs that are too small to share.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;

use dawnstone::search::{Settings, Stop};

/// The engines share the memory that one would have had.
pub struct Team<E>(Vec<E>);

impl<E: Send> Team<E> {
    pub fn new(all: Settings, engine: impl Fn(Settings) -> anyhow::Result<E>) -> anyhow::Result<Team<E>> {
        let each = all.with_threads(1).with_hash_megabytes((all.hash_megabytes / all.threads).max(1));
        Ok(Team((0..all.threads).map(|_| engine(each)).collect::<Result<_, _>>()?))
    }

    /// Hands out `items` in order until `stop`, and shows each result as soon as those before it are shown.
    pub fn work<I: Sync, T: Send>(
        &mut self,
        items: &[I],
        stop: &Stop,
        job: impl Fn(&mut E, &I) -> T + Sync,
        mut show: impl FnMut(&I, T) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let next = AtomicUsize::new(0);
        thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for engine in self.0.iter_mut().take(items.len()) {
                let (sender, next, job) = (sender.clone(), &next, &job);
                thread::Builder::new().spawn_scoped(scope, move || {
                    while !stop.is_raised() {
                        let index = next.fetch_add(1, Relaxed);
                        let Some(item) = items.get(index) else { break };
                        if sender.send((index, job(engine, item))).is_err() {
                            break;
                        }
                    }
                })?;
            }
            drop(sender);

            let mut early = BTreeMap::new();
            let mut shown = 0;
            for (index, result) in results {
                early.insert(index, result);
                while let Some(result) = early.remove(&shown) {
                    show(&items[shown], result)?;
                    shown += 1;
                }
            }
            Ok(())
        })
    }
}
