//! Sleeping on a shared word. Windows does that only within a process, so each value of the word has a named event,
//! which is set once, when the word moves on from that value.

use super::{owned, wide};
use sha2::{Digest, Sha256};
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;
use windows_sys::Win32::System::Threading::{CreateEventW, SetEvent, WaitForSingleObject};

/// A process can die between moving the word and setting the event.
const LONGEST_SLEEP: Duration = Duration::from_secs(1);

pub struct Sleepers(String);

impl Sleepers {
    pub fn of(path: &Path) -> Self {
        Self(format!("Global\\tenure-{:.32x}", Sha256::digest(path.to_string_lossy().to_lowercase())))
    }

    fn event(&self, value: u32) -> Option<OwnedHandle> {
        // SAFETY: the name ends in NUL, and outlives the call.
        unsafe { owned(CreateEventW(std::ptr::null(), 1, 0, wide(format!("{}-{value}", self.0)).as_ptr())).ok() }
    }

    pub fn wait(&self, word: &AtomicU32, seen: u32) {
        let Some(event) = self.event(seen) else { return std::thread::sleep(LONGEST_SLEEP) };
        if word.load(Ordering::SeqCst) == seen {
            // SAFETY: the event is open.
            unsafe { WaitForSingleObject(event.as_raw_handle(), LONGEST_SLEEP.as_millis() as u32) };
        }
    }

    pub fn wake(&self, _: &AtomicU32, was: u32) {
        // SAFETY: the event is open.
        self.event(was).iter().for_each(|event| _ = unsafe { SetEvent(event.as_raw_handle()) });
    }
}
