//! The signals that ask for an orderly end.

use anyhow::Result;
use tenure::{Code, Error};
use tokio::signal::unix::{Signal, SignalKind, signal};

pub struct Signals {
    interrupt: Signal,
    terminate: Signal,
    hangup: Option<Signal>,
}

#[derive(PartialEq)]
pub enum Heard {
    Interrupt,
    Terminate,
}

impl Signals {
    pub fn catch() -> Result<Self> {
        let hangup = if ignores_hangup() { None } else { Some(signal(SignalKind::hangup())?) };
        Ok(Self { interrupt: signal(SignalKind::interrupt())?, terminate: signal(SignalKind::terminate())?, hangup })
    }

    pub async fn next(&mut self) -> Heard {
        tokio::select! {
            _ = self.interrupt.recv() => Heard::Interrupt,
            _ = self.terminate.recv() => Heard::Terminate,
            Some(()) = async { self.hangup.as_mut()?.recv().await } => Heard::Terminate,
        }
    }

    /// Does `work`, unless a signal comes first.
    pub async fn interruptible<T>(&mut self, work: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::select! {
            done = work => done,
            _ = self.next() => Err(interrupted().into()),
        }
    }
}

pub fn interrupted() -> Error {
    Error::new(Code::Interrupted, "a signal ended the command and any turn that it was running; pending input is kept")
}

/// Whether it was started under `nohup`.
fn ignores_hangup() -> bool {
    // SAFETY: an all-zero `sigaction` is valid, and with no new action the call only reads.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &raw mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}
