//! The component's allocator. A call makes hundreds of short strings, so small blocks are kept for reuse by size, and
//! are never merged.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ptr::null_mut;

const STEP: usize = 32;
const SIZES: usize = 16;

struct Allocator {
    /// The first free block of each size. A free block holds the next.
    free: [Cell<*mut u8>; SIZES],
    general: talc::TalckWasm,
}

// SAFETY: the component has one thread.
unsafe impl Sync for Allocator {}

#[global_allocator]
static ALLOCATOR: Allocator = Allocator {
    free: [const { Cell::new(null_mut()) }; SIZES],
    // SAFETY: as above.
    general: unsafe { talc::TalckWasm::new_global() },
};

impl Allocator {
    fn list(&self, layout: Layout) -> Option<&Cell<*mut u8>> {
        self.free.get(layout.size().wrapping_sub(1) / STEP).filter(|_| layout.align() <= align_of::<u64>())
    }
}

// SAFETY: a block is listed only by its rounded size, which it has in full, with the alignment of any layout that is
// listed. That leaves room for the pointer in it.
unsafe impl GlobalAlloc for Allocator {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: see above.
        unsafe {
            match self.list(layout) {
                Some(list) if !list.get().is_null() => list.replace(*list.get().cast()),
                Some(_) => {
                    let rounded = layout.size().next_multiple_of(STEP);
                    self.general.alloc(Layout::from_size_align_unchecked(rounded, align_of::<u64>()))
                }
                None => self.general.alloc(layout),
            }
        }
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: see above.
        unsafe {
            match self.list(layout) {
                Some(list) => *block.cast() = list.replace(block),
                None => self.general.dealloc(block, layout),
            }
        }
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller gives a block of this layout, and a size that is valid for its alignment.
        unsafe {
            let wanted = Layout::from_size_align_unchecked(size, layout.align());
            match (self.list(layout), self.list(wanted)) {
                (None, None) => self.general.realloc(block, layout, size),
                (Some(old), Some(new)) if std::ptr::eq(old, new) => block,
                _ => {
                    let moved = self.alloc(wanted);
                    if !moved.is_null() {
                        moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                        self.dealloc(block, layout);
                    }
                    moved
                }
            }
        }
    }
}
