//! A time that a host moves on, and that its supervisors read without its help.

use super::native;
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::fs::FileExt;

/// Milliseconds on a clock that nobody sets, and that goes on through a suspend.
pub fn uptime_ms() -> u64 {
    let now = rustix::time::clock_gettime(native::UPTIME);
    now.tv_sec as u64 * 1000 + now.tv_nsec as u64 / 1_000_000
}

pub struct Deadline(File);

impl Deadline {
    pub fn new() -> io::Result<Self> {
        native::nameless_file().map(Self)
    }

    pub fn set(&self, uptime_ms: u64) {
        let _ = self.0.write_all_at(&uptime_ms.to_le_bytes(), 0);
    }

    pub(super) fn descriptor(&self) -> RawFd {
        self.0.as_raw_fd()
    }
}
