//! What a host and its supervisors on Windows must agree on. Both compile this file.

use std::path::Path;

/// A locked byte cannot be read, so all locks lie this far past a file's content.
pub const BEYOND: u64 = 1 << 62;

/// The name of the event that asks for a run's end.
pub fn stop_event(marker: &Path) -> String {
    format!("Global\\tenure-run-{}", marker.file_name().unwrap_or_default().display())
}
