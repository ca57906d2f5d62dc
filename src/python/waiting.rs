//! Long work that leaves the interpreter free, and ends on Ctrl-C.
//!
//! Python runs signal handlers only when its main thread asks it to. So the work goes to other threads, and
//! the caller's waits and asks. It also runs the user's functions for them: only there does Ctrl-C reach one, and
//! only there does it find the caller's thread-local state.

use std::cell::Cell;
use std::process;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::{PyOSError, PyRuntimeError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::search::{STACK_BYTES, Settings, Stop};

const POLL: Duration = Duration::from_millis(20);

/// Runs `work` in a rayon pool of `threads` threads. If a signal handler raises, the flag that `work` is given is
/// raised too, and its result is dropped.
pub fn interruptibly<T: Send>(
    py: Python,
    threads: usize,
    work: impl FnOnce(&Stop) -> PyResult<T> + Send,
) -> PyResult<T> {
    with_callbacks(py, threads, |stop, _| work(stop))
}

/// Like [`interruptibly`], and this thread runs what is given to [`Pending::ask`]. It waits for every clone of
/// the `Pending`, so none may outlive `work`.
pub fn with_callbacks<T: Send>(
    py: Python,
    threads: usize,
    work: impl FnOnce(&Stop, &Pending) -> PyResult<T> + Send,
) -> PyResult<T> {
    let mut result = None;
    let work = Box::new(|stop: &Stop, pending: &Pending| result = Some(work(stop, pending)));
    py.detach(|| supervise(threads, work))?;
    result.unwrap_or_else(|| {
        Err(PyRuntimeError::new_err("the worker thread ended without a result, which is a bug"))
    })
}

type Work<'a> = Box<dyn FnOnce(&Stop, &Pending) + Send + 'a>;
type Errand = Box<dyn FnOnce(Python) + Send>;

fn supervise(threads: usize, work: Work) -> PyResult<()> {
    let slot = usize::from(threads > 1);
    let idle = POOLS.with(|pools| pools[slot].take());
    let pool = idle
        .filter(|pool| pool.process == process::id() && pool.rayon.current_num_threads() == threads)
        .map_or_else(|| Pool::new(threads), Ok)?;
    let stop = &Stop::default();
    let (caller, errands) = mpsc::channel();
    let waited = pool.rayon.in_place_scope(|scope| {
        scope.spawn(move |_| work(stop, &Pending { first: Arc::default(), caller: Some(caller) }));
        // Dropping the errands frees whoever waits for one, so it must come before the scope's end.
        let errands = errands;
        while let Some(errand) = receive(&errands).inspect_err(|_| stop.raise())? {
            Python::attach(errand);
        }
        Ok(())
    });
    POOLS.with(|pools| pools[slot].set(Some(pool)));
    waited
}

thread_local! {
    /// The last pool of one thread, and the last of more. Starting threads takes longer than a short call.
    static POOLS: [Cell<Option<Pool>>; 2] = const { [Cell::new(None), Cell::new(None)] };
}

/// Rayon's global pool will not do, since a child of `fork` would wait for ever on threads that it does not have.
struct Pool {
    rayon: Arc<ThreadPool>,
    process: u32,
}

impl Pool {
    fn new(threads: usize) -> PyResult<Pool> {
        Settings::default().with_threads(threads).check()?;
        let rayon = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
        Ok(Pool {
            rayon: rayon.map_err(|fault| PyOSError::new_err(fault.to_string()))?.into(),
            process: process::id(),
        })
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        if self.process != process::id() {
            // Ending the parent's threads takes locks that they may have held at the fork.
            std::mem::forget(self.rayon.clone());
        }
    }
}

/// The next item, or `None` once there are no more. The caller must have let go of the interpreter.
pub fn receive<T>(items: &Receiver<T>) -> PyResult<Option<T>> {
    loop {
        match items.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
            item => return Ok(item.ok()),
        }
    }
}

/// The first exception of the Python functions that the library calls, kept until it can be raised.
#[derive(Clone, Default)]
pub struct Pending {
    first: Arc<Mutex<Option<PyErr>>>,
    /// The way to the caller's thread, for work that is on others.
    caller: Option<Sender<Errand>>,
}

impl Pending {
    /// The value of `call`. After an exception, this one's or an earlier one's, it is `None`.
    pub fn call<T>(&self, call: impl FnOnce() -> PyResult<T>) -> Option<T> {
        if self.is_set() {
            return None;
        }
        // An exception is never dropped under the lock, since that can run any Python code.
        call()
            .map_err(|error| {
                self.with(|first| if first.is_none() { first.replace(error) } else { Some(error) })
            })
            .ok()
    }

    /// Like [`call`](Self::call), on the caller's thread. It is also `None` if the caller has been interrupted.
    pub fn ask<T: Send + 'static>(
        &self,
        call: impl FnOnce(Python) -> PyResult<T> + Send + 'static,
    ) -> Option<T> {
        let Some(caller) = &self.caller else { return self.call(|| Python::attach(call)) };
        let there = Pending { first: self.first.clone(), caller: None };
        let (reply, answer) = mpsc::sync_channel(1);
        caller.send(Box::new(move |py| _ = reply.send(there.call(|| call(py))))).ok()?;
        answer.recv().ok()?
    }

    pub fn is_set(&self) -> bool {
        self.with(|first| first.is_some())
    }

    /// Hands over the exception, if there is one.
    pub fn raise(&self) -> PyResult<()> {
        self.with(Option::take).map_or(Ok(()), Err)
    }

    fn with<T>(&self, use_it: impl FnOnce(&mut Option<PyErr>) -> T) -> T {
        use_it(&mut self.first.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// What is in `mutex`. A class must be `Sync`, so a value that is only `Send` sits in one, which is never locked.
pub fn inside<T>(mutex: &mut Mutex<T>) -> &mut T {
    mutex.get_mut().unwrap_or_else(PoisonError::into_inner)
}
