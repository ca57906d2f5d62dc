//! An array of vectors, from which a kernel loads at places that it has worked out beforehand.

/// The place of one vector in a [`Bank`]. It is kept in bytes, so a load needs no shift and no bounds check.
#[derive(Clone, Copy)]
pub(crate) struct Slot(u16);

const VECTOR_BYTES: usize = 64;

impl Slot {
    pub fn new(index: u8) -> Slot {
        Slot(u16::from(index) * VECTOR_BYTES as u16)
    }
}

/// 256 vectors of 64 bytes.
pub(crate) struct Bank<V>(pub [V; 256]);

impl<V: Copy> Bank<V> {
    #[inline(always)]
    pub fn load(&self, slot: Slot) -> V {
        const { assert!(size_of::<V>() == VECTOR_BYTES) };
        // SAFETY: a slot is the size of a vector times an index below 256.
        unsafe { *self.0.as_ptr().byte_add(slot.0.into()) }
    }
}
