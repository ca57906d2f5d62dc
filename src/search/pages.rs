//! Zeroed memory for large tables, which is aligned to a cache line at least, and whose refusal is an error.

use std::io;

#[cfg(target_family = "wasm")]
pub(crate) use heap::Pages;
#[cfg(not(target_family = "wasm"))]
pub(crate) use memmap2::MmapMut as Pages;

/// Memory whose pages the system may supply only when they are first used.
pub(crate) fn lazy_pages(bytes: usize) -> io::Result<Pages> {
    let memory = Pages::map_anon(bytes)?;
    // A table is read from all over, so with small pages most reads would miss the TLB. This is only a hint.
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    Ok(memory)
}

/// The memory of a hash table.
pub(crate) fn zeroed_pages(bytes: usize) -> io::Result<Pages> {
    let mut memory = lazy_pages(bytes)?;
    // Touch every page now, so that no timed search has to wait for one.
    for byte in memory.iter_mut().step_by(4096) {
        *byte = 0;
    }
    Ok(memory)
}

/// WebAssembly has no memory maps.
#[cfg(target_family = "wasm")]
mod heap {
    use std::io;
    use std::ops::{Deref, DerefMut};

    use bytemuck::{Pod, Zeroable};

    #[derive(Clone, Copy, Pod, Zeroable)]
    #[repr(C, align(64))]
    struct CacheLine([u8; 64]);

    pub(crate) struct Pages(Box<[CacheLine]>);

    impl Pages {
        pub(super) fn map_anon(bytes: usize) -> io::Result<Pages> {
            let lines = bytemuck::try_zeroed_slice_box(bytes.div_ceil(size_of::<CacheLine>()));
            lines.map(Pages).map_err(|()| io::ErrorKind::OutOfMemory.into())
        }
    }

    impl Deref for Pages {
        type Target = [u8];

        #[inline(always)]
        fn deref(&self) -> &[u8] {
            bytemuck::cast_slice(&self.0)
        }
    }

    impl DerefMut for Pages {
        #[inline(always)]
        fn deref_mut(&mut self) -> &mut [u8] {
            bytemuck::cast_slice_mut(&mut self.0)
        }
    }
}
