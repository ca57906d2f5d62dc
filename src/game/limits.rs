//! When a search, or a player's turn, must end. Users find these in `search`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// The limits of a search, which ends at whichever is reached first. The default has no limit.
///
/// ```
/// use std::time::Duration;
/// use dawnstone::search::Limits;
///
/// let limits = Limits::default().with_depth(12).with_time(Duration::from_millis(100));
/// assert_eq!(limits.nodes, None);
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Limits {
    /// The most plies to look ahead.
    pub depth: Option<u32>,
    /// The maximum number of nodes. A search may exceed it by a few thousand.
    pub nodes: Option<u64>,
    /// The most time to take.
    pub time: Option<Duration>,
    /// Ends the search from another thread.
    pub stop: Stop,
    /// After this, no new depth is begun. A game's clock sets it, since time that is saved is not lost.
    pub(crate) usual_time: Option<Duration>,
}

impl Limits {
    /// Sets the maximum depth, in plies.
    #[must_use]
    pub fn with_depth(self, plies: u32) -> Self {
        Self { depth: Some(plies), ..self }
    }

    /// Sets the maximum number of nodes, which a search may exceed slightly.
    #[must_use]
    pub fn with_nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Sets the maximum time.
    #[must_use]
    pub fn with_time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Sets a flag that ends the search as soon as it is raised.
    #[must_use]
    pub fn with_stop(self, stop: &Stop) -> Self {
        Self { stop: stop.clone(), ..self }
    }

    /// Lowers the maximum depth to `plies`, if that is given and the limit is not already lower.
    #[must_use]
    pub fn no_deeper_than(self, plies: Option<u32>) -> Self {
        Self { depth: self.depth.into_iter().chain(plies).min(), ..self }
    }

    /// Sets a time of one second, unless a depth, a node count or a time is set already. This is the default of every
    /// player, command and binding that must not search for ever.
    ///
    /// ```
    /// use dawnstone::search::Limits;
    ///
    /// assert!(Limits::default().or_one_second().is_bounded());
    /// assert_eq!(Limits::default().with_depth(4).or_one_second().time, None);
    /// ```
    #[must_use]
    pub fn or_one_second(self) -> Self {
        if self.is_bounded() { self } else { self.with_time(Duration::from_secs(1)) }
    }

    /// One of `parts` equal shares of these limits.
    pub(crate) fn shared_by(&self, parts: u32) -> Limits {
        let (time, nodes) =
            (self.time.map(|time| time / parts), self.nodes.map(|all| all / u64::from(parts)));
        Limits { time, nodes, ..self.clone() }
    }

    /// Whether a depth, a node count or a time is set.
    pub fn is_bounded(&self) -> bool {
        self.depth.is_some() || self.nodes.is_some() || self.time.is_some()
    }
}

/// A flag that ends work early. Clones share one flag, which cannot be lowered once it is raised.
///
/// ```
/// use dawnstone::search::Stop;
///
/// let stop = Stop::default();
/// stop.clone().raise();
/// assert!(stop.is_raised());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<Flag>);

#[derive(Debug, Default)]
struct Flag {
    raised: AtomicBool,
    /// Other flags, any of which raises this one too.
    follows: Vec<Stop>,
}

impl Stop {
    /// Asks whatever watches this flag to end.
    pub fn raise(&self) {
        self.0.raised.store(true, Relaxed);
    }

    /// Whether [`raise`](Self::raise) has been called.
    pub fn is_raised(&self) -> bool {
        self.0.raised.load(Relaxed) || self.0.follows.iter().any(Stop::is_raised)
    }

    /// A flag that is raised once this one or `other` is.
    pub(crate) fn or(&self, other: &Stop) -> Stop {
        Stop(Arc::new(Flag { raised: false.into(), follows: vec![self.clone(), other.clone()] }))
    }
}
