//! What a node can hold.

use std::any::Any;

/// Anything that a node can consult before it fires: a search, an evaluator, an engine.
///
/// A closure from the sum to the answer is a model. A type of your own can also be reached through
/// [`Network::model_mut`](super::Network::model_mut), to set its question and read its result.
///
/// ```
/// use dawnstone::semantic::{Model, Network};
///
/// /// Shoots while there are arrows.
/// struct Quiver(u32);
///
/// impl Model for Quiver {
///     fn respond(&mut self, sum: f64) -> Option<f64> {
///         self.0 = self.0.checked_sub(1)?;
///         Some(sum)
///     }
/// }
///
/// let mut network: Network = "[nodes.shoot]".parse()?;
/// let shoot = network.node("shoot")?;
/// network.hold(shoot, Quiver(2))?;
/// let mut events = 0;
/// for _ in 0..5 {
///     network.stimulate(shoot, 1.0)?;
///     network.advance(10.0, |_| events += 1)?;
/// }
/// assert_eq!((events, network.model_mut::<Quiver>(shoot).map(|quiver| quiver.0)), (4, Some(0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Model: Any + Send {
    /// Called when the node's `sum` of stimuli has passed its gate. The answer goes to the activation
    /// function in place of the sum. With `None`, the node does not fire.
    fn respond(&mut self, sum: f64) -> Option<f64>;
}

impl<F: FnMut(f64) -> Option<f64> + Send + 'static> Model for F {
    fn respond(&mut self, sum: f64) -> Option<f64> {
        self(sum)
    }
}

/// The user's code in one node.
#[derive(Default)]
pub(super) struct Code {
    pub model: Option<Box<dyn Model>>,
    pub activation: Option<Box<dyn Fn(f64) -> f64 + Send>>,
}
