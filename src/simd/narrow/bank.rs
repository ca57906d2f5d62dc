//! An array of vectors, from which a kernel loads at places that it has worked out beforehand.

/// The places of four vectors in a [`Bank`]. They share a word, since loads are what such a kernel runs short of. Each is
/// kept in bytes, so it needs no scaling and no bounds check.
#[derive(Clone, Copy)]
pub(crate) struct Slots(u64);

const VECTOR_BYTES: usize = 64;

impl Slots {
    pub fn new(indices: [u8; 4]) -> Slots {
        Slots(
            indices
                .iter()
                .rev()
                .fold(0, |word, &index| word << 16 | (u64::from(index) * VECTOR_BYTES as u64)),
        )
    }
}

/// 256 vectors of 64 bytes.
#[repr(align(64))]
pub(crate) struct Bank<V>(pub [V; 256]);

impl<V: Copy> Bank<V> {
    /// The vector at the slot with this `number`, from 0 to 3.
    #[inline(always)]
    pub fn load(&self, slots: Slots, number: usize) -> V {
        const { assert!(size_of::<V>() == VECTOR_BYTES) };
        let offset = (slots.0 >> (16 * (number % 4))) as u16;
        // SAFETY: a slot is the size of a vector times an index below 256.
        unsafe { *self.0.as_ptr().byte_add(offset.into()) }
    }
}
