//! The host's end of a pseudo-terminal.

use super::supervisor::Streams;
use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{Winsize, tcsetwinsize};
use std::io;
use std::os::fd::OwnedFd;
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;

/// Only Linux can say so in the same call.
const UNINHERITED: OpenptFlags = cfg_select! {
    target_os = "linux" => OpenptFlags::CLOEXEC,
    _ => OpenptFlags::empty(),
};

pub struct PseudoTerminal(AsyncFd<OwnedFd>);

impl PseudoTerminal {
    pub fn open() -> io::Result<(Self, Streams)> {
        let own = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | UNINHERITED)?;
        rustix::io::fcntl_setfd(&own, rustix::io::FdFlags::CLOEXEC)?;
        pty::grantpt(&own).and_then(|()| pty::unlockpt(&own))?;
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let theirs = rustix::fs::open(pty::ptsname(&own, Vec::new())?, flags, Mode::empty())?;
        rustix::io::ioctl_fionbio(&own, true)?;
        let streams = Streams { standard: [theirs.try_clone()?, theirs.try_clone()?, theirs], kept: own.try_clone()? };
        // SAFETY: an `OwnedFd` stays open, and the same, for as long as it is owned.
        Ok((Self(unsafe { AsyncFd::register(own) }?), streams))
    }

    pub fn resize(&self, rows: u16, columns: u16) {
        let _ = tcsetwinsize(&self.0, Winsize { ws_row: rows, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 });
    }

    /// Gives 0 once no process has the terminal open.
    pub async fn read(&self, buffer: &mut [u8]) -> usize {
        self.0.async_io(Interest::READABLE, |fd| Ok(rustix::io::read(fd, &mut *buffer)?)).await.unwrap_or(0)
    }

    pub async fn write_all(&self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            let mut ready = self.0.writable().await?;
            let closed = ready.ready().is_write_closed();
            match ready.try_io(|fd| Ok(rustix::io::write(fd, bytes)?)) {
                Ok(written) => bytes = &bytes[written?..],
                Err(_) if closed => return Err(io::ErrorKind::BrokenPipe.into()),
                Err(_) => {}
            }
        }
        Ok(())
    }

    /// Writes what fits now.
    pub fn offer(&self, bytes: &[u8]) {
        let _ = rustix::io::write(&self.0, bytes);
    }
}
