//! A path that an agent's hooks append to, and that the host polls: a plain file, which lasts as long as the run.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

const READ_BYTES: u64 = 64 << 10;

pub struct Mailbox(File);

impl Mailbox {
    pub fn create(path: &Path) -> io::Result<Self> {
        // A shell cannot append to a file that another has open for writing.
        File::create_new(path).map(drop).and_then(|()| File::open(path)).map(Self)
    }

    /// Adds some of what has come. False if nothing has.
    pub fn take(&mut self, buffer: &mut Vec<u8>) -> bool {
        matches!((&self.0).take(READ_BYTES).read_to_end(buffer), Ok(1..))
    }

    pub async fn arrived(&self) {
        std::future::pending().await
    }
}
