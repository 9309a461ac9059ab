//! Closing a host: in order, or at once when its last handle is dropped.

use super::Host;
use crate::contract::{Driver, exports};
use crate::engine::Message;
use crate::error::lock;
use crate::{Code, Error, Result};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;
use tokio::time::timeout;

/// What callbacks and cleanups get, beyond the time that runs may take to end.
const CALLBACK_PATIENCE: Duration = Duration::from_secs(30);
/// A session that another host ends says nothing to a closing one, so it also looks again this often.
const RECHECK: Duration = Duration::from_millis(100);

/// Shared by the app's handles, and by none of the host's own tasks, so the host ends with the last of them.
pub struct Open {
    pub host: Arc<Host>,
    thread: Mutex<Option<JoinHandle<()>>>,
}

impl Open {
    pub fn new(host: Arc<Host>, thread: JoinHandle<()>) -> Self {
        Self { host, thread: Mutex::new(Some(thread)) }
    }

    pub async fn close(&self) -> Result<()> {
        let host = &self.host;
        let mut left = Ok(());
        if host.timer.is_running() {
            let ending = host.setting_ms("stop_grace_ms") + host.setting_ms("term_grace_ms");
            let late =
                || Err(Error::new(Code::TimedOut, "some sessions were not released in order before the host closed"));
            left = timeout(ending + CALLBACK_PATIENCE, host.leave_all()).await.unwrap_or_else(|_| late());
            host.timer.stop();
            // Runs end whether or not the store could be told.
            lock(&host.runs).values().for_each(|run| run.stop());
            let _ = timeout(ending, host.until(|| lock(&host.runs).values().all(|run| run.has_exited()))).await;
            if left.is_ok() {
                let _ = host.read(exports::TICK, ()).await;
                let _ = timeout(CALLBACK_PATIENCE, host.until(|| lock(&host.cleaning).is_empty())).await;
            }
        }
        self.end();
        left
    }

    /// To other hosts this is the same as dying. It waits only for the calls that are already queued.
    fn end(&self) {
        let host = &self.host;
        let mut thread = lock(&self.thread);
        let Some(thread) = thread.take() else { return };
        host.timer.stop();
        host.places.close();
        let _ = host.calls.send(Message::Close);
        if thread.thread().id() != std::thread::current().id() {
            let _ = thread.join();
        }
        let runs = std::mem::take(&mut *lock(&host.runs));
        let no_run_is_left = runs.values().all(|run| run.has_exited());
        runs.into_values().for_each(|run| run.abort());
        host.cluster.iter().for_each(|cluster| cluster.close(no_run_is_left));
        host.ended.send_replace(true);
        let seats = std::mem::take(&mut *lock(&host.seats));
        seats.values().for_each(|seat| seat.end(None));
        host.bell.close();
        host.lives.end();
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        self.end();
    }
}

impl Host {
    async fn leave_all(self: &Arc<Self>) -> Result<()> {
        let mut saved = Ok(());
        loop {
            // On every round, because a takeover that was under way may be granted while the host closes.
            let seats: Vec<_> = lock(&self.seats).values().filter(|seat| seat.driver == Driver::App).cloned().collect();
            let departures: Vec<_> =
                seats.into_iter().map(|seat| self.depart(seat, super::depart::Leaving::Regardless)).collect();
            for departure in departures {
                saved = saved.and(departure.await.map(drop));
            }
            if self.write(exports::SHUT_DOWN, ()).await? {
                return saved;
            }
            let _ = timeout(RECHECK, self.until(|| lock(&self.seats).is_empty())).await;
        }
    }

    async fn until(&self, done: impl Fn() -> bool) {
        loop {
            let settled = self.settled.notified();
            if done() {
                return;
            }
            settled.await;
        }
    }
}
