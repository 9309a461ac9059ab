//! Finds every descendant, whatever process group or session it has moved to.

use crate::sys;
use std::fs::{self, File};
use std::os::fd::AsRawFd;

pub struct Process {
    pub pid: u32,
    pub name: String,
    parent: u32,
    /// With the pid, it tells this process from any other.
    start_time: String,
}

impl Process {
    fn read(folder: &str) -> Option<Self> {
        let stat = fs::read(format!("{folder}/stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        let ((pid, name), rest) =
            stat.rsplit_once(") ").and_then(|(head, rest)| Some((head.split_once(" (")?, rest)))?;
        let fields: Vec<_> = rest.split(' ').collect();
        Some(Self {
            pid: pid.parse().ok()?,
            name: name.into(),
            parent: fields.get(1)?.parse().ok()?,
            start_time: (*fields.get(19)?).into(),
        })
    }

    pub fn signal(&self, number: i32) {
        let Ok(folder) = File::open(format!("/proc/{}", self.pid)) else { return };
        let opened = Self::read(&format!("/proc/self/fd/{}", folder.as_raw_fd()));
        if opened.is_some_and(|opened| opened.start_time == self.start_time) {
            sys::send_signal(&folder, self.pid, number);
        }
    }
}

/// Parents before their children.
pub fn descendants() -> Vec<Process> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse::<u32>().ok());
    let mut others: Vec<_> = pids.filter_map(|pid| Process::read(&format!("/proc/{pid}"))).collect();
    // `/proc` may belong to another pid namespace, so the root is the supervisor as `/proc` numbers it.
    let mut parents: Vec<_> = Process::read("/proc/self").map(|me| me.pid).into_iter().collect();
    let mut found = Vec::new();
    while let Some(parent) = parents.pop() {
        for child in others.extract_if(.., |process| process.parent == parent) {
            parents.push(child.pid);
            found.push(child);
        }
    }
    found
}
