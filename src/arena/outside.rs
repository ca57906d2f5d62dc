//! The other programs that a [`Spec`] can name.

use super::{Spec, SpecError};
use crate::game::Player;
use crate::protocol::outside::{Outside, Protocol, Terms};

impl Spec {
    /// The player that `command` starts, and that speaks the protocol `P`.
    pub(super) fn outside<P: Protocol + 'static>(
        &self,
        command: &str,
    ) -> Result<Box<dyn Player<P::Game>>, SpecError> {
        let player = Outside::<P>::start(command, &self.terms()).map_err(|fault| self.error(fault))?;
        Ok(Box::new(player))
    }

    pub(super) fn terms(&self) -> Terms {
        Terms {
            limits: self.limits.clone(),
            threads: self.has_key("threads").then_some(self.settings.threads),
            hash_megabytes: self.has_key("hash").then_some(self.settings.hash_megabytes),
            timeout: self.timeout,
        }
    }
}
