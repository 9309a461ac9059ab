//! Words of memory that every process on a store shares, and can sleep on.

use super::sys::Sleepers;
use memmap2::{MmapOptions, MmapRaw};
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

pub struct SharedWords {
    mapping: MmapRaw,
    count: usize,
    sleepers: Sleepers,
}

impl SharedWords {
    pub fn open(path: &Path, count: usize) -> io::Result<Self> {
        let bytes = count * size_of::<u32>();
        // Real zeros, because touching a hole on a full disk would be a fatal signal.
        super::create_whole(path, |draft| std::fs::write(draft, vec![0; bytes]))?;
        let file = File::options().read(true).write(true).open(path)?;
        if file.metadata()?.len() < bytes as u64 {
            file.set_len(bytes as u64)?;
        }
        Ok(Self { mapping: MmapOptions::new().len(bytes).map_raw(&file)?, count, sleepers: Sleepers::of(path) })
    }

    pub fn word(&self, index: usize) -> &AtomicU32 {
        // SAFETY: the index is within the mapping, which is page-aligned, and is reached only as atomics.
        unsafe { &*self.mapping.as_ptr().cast::<AtomicU32>().add(index % self.count) }
    }

    /// Sleeps unless the first word has moved on from `seen`. It may also return for no reason.
    pub fn wait(&self, seen: u32) {
        self.sleepers.wait(self.word(0), seen);
    }

    /// Moves the first word on, and wakes whoever sleeps on it.
    pub fn advance(&self) {
        self.sleepers.wake(self.word(0), self.word(0).fetch_add(1, Ordering::SeqCst));
    }
}
