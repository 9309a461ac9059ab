//! Words of memory that every process on a store shares, and can sleep on.

use rustix::mm::{MapFlags, ProtFlags, mmap, munmap};
use rustix::thread::futex;
use std::fs::File;
use std::io;
use std::path::Path;
use std::ptr::NonNull;
use std::sync::atomic::AtomicU32;

pub struct SharedWords {
    start: NonNull<AtomicU32>,
    count: usize,
}

// SAFETY: the mapping is reached only as atomics, and lives until the value is dropped.
unsafe impl Send for SharedWords {}
// SAFETY: as above.
unsafe impl Sync for SharedWords {}

impl SharedWords {
    pub fn open(path: &Path, count: usize) -> io::Result<Self> {
        let bytes = count * size_of::<u32>();
        // Real zeros, because touching a hole on a full disk would be a fatal signal.
        super::create_whole(path, |draft| std::fs::write(draft, vec![0; bytes]))?;
        let file = File::options().read(true).write(true).open(path)?;
        if file.metadata()?.len() < bytes as u64 {
            file.set_len(bytes as u64)?;
        }
        let access = ProtFlags::READ | ProtFlags::WRITE;
        // SAFETY: a new mapping of a file that is long enough.
        let start = unsafe { mmap(std::ptr::null_mut(), bytes, access, MapFlags::SHARED, &file, 0)? };
        Ok(Self { start: NonNull::new(start.cast()).ok_or(io::ErrorKind::OutOfMemory)?, count })
    }

    pub fn word(&self, index: usize) -> &AtomicU32 {
        // SAFETY: the index is within the mapping, which is page-aligned.
        unsafe { self.start.add(index % self.count).as_ref() }
    }

    /// Sleeps unless the word has moved on from `seen`. It may also return for no reason.
    pub fn wait(&self, index: usize, seen: u32) {
        let _ = futex::wait(self.word(index), futex::Flags::empty(), seen, None);
    }

    pub fn wake(&self, index: usize) {
        let _ = futex::wake(self.word(index), futex::Flags::empty(), i32::MAX as u32);
    }
}

impl Drop for SharedWords {
    fn drop(&mut self) {
        // SAFETY: no reference to a word outlives `self`.
        let _ = unsafe { munmap(self.start.as_ptr().cast(), self.count * size_of::<u32>()) };
    }
}
