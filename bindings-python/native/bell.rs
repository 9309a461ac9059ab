//! How an event loop learns that some call wants polling.

use crate::lock;
use pyo3::prelude::*;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::task::{Wake, Waker};
use std::time::Duration;
#[cfg(unix)]
use std::{
    io::{Read, Write},
    os::{fd::AsRawFd, unix::net::UnixStream},
};

#[pyclass(frozen, module = "tenure._native")]
pub struct Bell(Arc<Rung>);

struct Rung {
    ids: Mutex<Vec<u64>>,
    rang: Condvar,
    /// The first is readable while there are ids.
    #[cfg(unix)]
    ends: (UnixStream, UnixStream),
}

struct Ring(Arc<Rung>, u64);

impl Wake for Ring {
    fn wake(self: Arc<Self>) {
        let mut ids = lock(&self.0.ids);
        if ids.is_empty() {
            #[cfg(unix)]
            let _ = (&self.0.ends.1).write(&[0]);
            self.0.rang.notify_one();
        }
        ids.push(self.1);
    }
}

impl Bell {
    pub fn waker(&self, id: u64) -> Waker {
        Waker::from(Arc::new(Ring(self.0.clone(), id)))
    }
}

#[pymethods]
impl Bell {
    #[new]
    fn new() -> PyResult<Self> {
        Ok(Self(Arc::new(Rung {
            ids: Mutex::default(),
            rang: Condvar::new(),
            #[cfg(unix)]
            ends: UnixStream::pair().and_then(|ends| ends.0.set_nonblocking(true).map(|()| ends))?,
        })))
    }

    #[cfg(unix)]
    fn fileno(&self) -> i32 {
        self.0.ends.0.as_raw_fd()
    }

    /// The ids that were rung since the last time.
    fn take(&self) -> Vec<u64> {
        let mut ids = lock(&self.0.ids);
        #[cfg(unix)]
        let _ = (&self.0.ends.0).read(&mut [0]);
        std::mem::take(&mut ids)
    }

    /// As `take`, once there are ids or `timeout` seconds have passed, for a loop that cannot watch a socket.
    fn wait(&self, py: Python<'_>, timeout: f64) -> Vec<u64> {
        let patience = Duration::try_from_secs_f64(timeout).unwrap_or_default();
        py.detach(|| {
            let waited = self.0.rang.wait_timeout_while(lock(&self.0.ids), patience, |ids| ids.is_empty());
            drop(waited.unwrap_or_else(PoisonError::into_inner));
            self.take()
        })
    }
}
