//! The host's ends of an agent's standard streams, with the same types on every system.

use super::sys::supervisor::{Receiver, Sender, unread_bytes};
use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

/// Writes to a supervised agent's standard input.
#[derive(Debug)]
pub struct ProcessInput(pub(super) Sender);

/// Reads a supervised agent's standard output or error.
#[derive(Debug)]
pub struct ProcessOutput(pub(super) Receiver);

pub struct Pipes {
    pub stdin: ProcessInput,
    pub stdout: ProcessOutput,
    pub stderr: ProcessOutput,
}

/// Tries `attempt` each time that `ready` says that it may succeed.
pub async fn when_ready<T, Ready: Future<Output = io::Result<()>>>(
    ready: impl Fn() -> Ready,
    mut attempt: impl FnMut() -> io::Result<T>,
) -> io::Result<T> {
    loop {
        ready().await?;
        match attempt() {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            done => return done,
        }
    }
}

impl ProcessOutput {
    /// No more than this is waiting to be read.
    pub(crate) fn unread_bytes(&self) -> usize {
        unread_bytes(&self.0)
    }
}

impl AsyncRead for ProcessOutput {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_read(context, buffer)
    }
}

impl AsyncWrite for ProcessInput {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.0).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_shutdown(context)
    }
}
