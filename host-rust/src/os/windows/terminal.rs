//! The host's end of a pseudo-console. The supervisor makes the console itself, because only its maker can start a
//! process in it.

use super::supervisor::{Streams, pipe, write};
use crate::os::pipes::when_ready;
use std::io;
use std::os::windows::io::AsHandle;
use tokio::net::windows::named_pipe::NamedPipeClient;
use tokio::sync::watch;

pub struct PseudoTerminal {
    keys: NamedPipeClient,
    screen: NamedPipeClient,
    size: watch::Sender<[u8; 4]>,
}

impl PseudoTerminal {
    pub fn open() -> io::Result<(Self, Streams)> {
        let ((keys, input), (screen, output), (sizes, resized)) = (pipe(true)?, pipe(false)?, pipe(true)?);
        let (kept, (size, mut wanted)) = (keys.as_handle().try_clone_to_owned()?, watch::channel([0; 4]));
        tokio::spawn(async move {
            while wanted.changed().await.is_ok() {
                let size = *wanted.borrow_and_update();
                let _ = write(&sizes, &size).await;
            }
        });
        Ok((Self { keys, screen, size }, Streams { standard: [input, output, resized], kept, terminal: true }))
    }

    pub fn resize(&self, rows: u16, columns: u16) {
        self.size.send_replace((u32::from(rows) << 16 | u32::from(columns)).to_le_bytes());
    }

    /// Gives 0 once the console is closed.
    pub async fn read(&self, buffer: &mut [u8]) -> usize {
        when_ready(|| self.screen.readable(), || self.screen.try_read(buffer)).await.unwrap_or(0)
    }

    pub async fn write_all(&self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            bytes = &bytes[write(&self.keys, bytes).await?..];
        }
        Ok(())
    }

    /// Writes what fits now.
    pub fn offer(&self, bytes: &[u8]) {
        let _ = self.keys.try_write(bytes);
    }
}
