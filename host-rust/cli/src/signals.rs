//! The signals that ask for an orderly end.

use crate::console::Endings;
use anyhow::Result;
use tenure::{Code, Error};

pub struct Signals(Endings);

#[derive(PartialEq)]
pub enum Heard {
    Interrupt,
    Terminate,
}

impl Signals {
    pub fn catch() -> Result<Self> {
        Ok(Self(Endings::catch()?))
    }

    pub async fn next(&mut self) -> Heard {
        self.0.next().await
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
