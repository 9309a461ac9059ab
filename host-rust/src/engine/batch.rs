//! Group commit: the calls that are waiting share one transaction, and each has its own buffer within it.

use super::component::{Buffer, Component};
use super::{Answer, Export, Message, Params, Queued, is_storage_failure};
use crate::contract::{Effect, Telemetry};
use crate::host::Host;
use crate::store::write_lock::WriteLock;
use crate::{Code, Error, Result, Storage};
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

/// A batch ends at either of these, so that other processes get their turn at the write lock.
const BATCH_CALLS: usize = 256;
const BATCH_TIME: Duration = Duration::from_millis(50);
/// While it waits for the write lock, the thread comes back this often to serve reads.
const LOCK_SLICE: Duration = Duration::from_millis(2);

/// One call usually follows another, and waking a sleeping thread costs a good part of a commit. So the thread looks
/// for this long before it sleeps.
const LINGER: Duration = Duration::from_micros(100);

fn next(messages: &Receiver<Message>) -> Message {
    let started = Instant::now();
    while started.elapsed() < LINGER {
        if let Ok(message) = messages.try_recv() {
            return message;
        }
        std::thread::yield_now();
    }
    messages.recv().unwrap_or(Message::Close)
}

pub struct Batcher {
    host: Arc<Host>,
    component: Component,
    storage: Option<Box<dyn Storage>>,
    /// Absent where the storage keeps writers apart by itself.
    lock: Option<WriteLock>,
    waiting: VecDeque<Queued>,
}

impl Batcher {
    pub fn new(host: Arc<Host>, storage: Box<dyn Storage>, lock: Option<WriteLock>) -> Self {
        Self { component: Component::new(host.clone()), host, storage: Some(storage), lock, waiting: VecDeque::new() }
    }

    pub fn serve(mut self, messages: &Receiver<Message>) {
        let mut open = true;
        while open || !self.waiting.is_empty() {
            let first = (open && self.waiting.is_empty()).then(|| next(messages));
            for message in first.into_iter().chain(messages.try_iter()) {
                match message {
                    Message::Call(call) if open => self.waiting.push_back(call),
                    Message::Alone(work) if open => work(&mut self),
                    Message::Call(_) | Message::Alone(_) => {}
                    Message::Close => open = false,
                }
            }
            self.step();
        }
    }

    fn step(&mut self) {
        let _whole = self.lock.is_some().then(crate::os::no_fork);
        if self.waiting.iter().any(|call| call.writes) {
            let has_reads = self.waiting.iter().any(|call| !call.writes);
            match self.acquire(if has_reads { Duration::ZERO } else { LOCK_SLICE }) {
                Ok(true) => return self.write_batch(),
                Ok(false) => self.give_up_overdue(),
                Err(error) => self.fail_writes(|_| true, &error),
            }
        }
        self.read_batch();
    }

    fn acquire(&mut self, patience: Duration) -> Result<bool> {
        let acquired = self.lock.as_mut().map_or(Ok(true), |lock| lock.acquire(patience));
        acquired.map_err(|error| Error::new(Code::StorageUnavailable, format!("the write lock failed: {error}")))
    }

    fn release(&mut self) {
        self.lock.iter_mut().for_each(WriteLock::release);
    }

    fn locked_out(&self) -> Error {
        let holder = self
            .lock
            .as_ref()
            .and_then(WriteLock::holder)
            .map_or("another process".into(), |pid| format!("process {pid}"));
        let waited_ms = self.host.setting_ms("lock_wait_ms").as_millis();
        Error::new(Code::StoreLocked, format!("{holder} has held the store's write lock for over {waited_ms} ms"))
    }

    /// Gives `work` a transaction of its own. Other calls wait for it.
    pub(super) fn alone<T>(&mut self, writes: bool, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let _whole = self.lock.is_some().then(crate::os::no_fork);
        let whole = || {
            if writes && !self.acquire(self.host.setting_ms("lock_wait_ms"))? {
                return Err(self.locked_out());
            }
            self.storage(|storage| storage.begin(writes))?;
            let answer = work(self)?;
            if writes { self.storage(|storage| storage.commit()).map(|()| answer) } else { Ok(answer) }
        };
        let done = whole();
        self.rollback();
        self.release();
        done
    }

    /// Makes that transaction cover every project.
    pub fn widen(&mut self) -> Result<()> {
        self.host.cluster.iter().try_for_each(|cluster| cluster.widen())
    }

    /// One call inside [`alone`](Self::alone). Its effects are dropped, because no host has a part in what it touches.
    pub fn call<P: Params, A: Answer>(&mut self, export: Export<P, A>, params: P) -> Result<A> {
        let (answer, Buffer { writes, .. }) = self.component.call(&mut self.storage, export, &params)?;
        self.storage(|storage| writes.iter().try_for_each(|(key, value)| storage.write(key, value.as_deref())))?;
        Ok(answer)
    }

    fn give_up_overdue(&mut self) {
        let patience = self.host.setting_ms("lock_wait_ms");
        let overdue = |call: &Queued| call.since.elapsed() >= patience;
        if self.waiting.iter().any(|call| call.writes && overdue(call)) {
            self.fail_writes(overdue, &self.locked_out());
        }
    }

    fn fail_writes(&mut self, chosen: impl Fn(&Queued) -> bool, error: &Error) {
        let (failed, kept) =
            std::mem::take(&mut self.waiting).into_iter().partition(|call| call.writes && chosen(call));
        self.waiting = kept;
        if !self.waiting.iter().any(|call| call.writes) {
            self.release();
        }
        VecDeque::into_iter(failed).for_each(|call| self.conclude(call, Err(error.clone())));
    }

    fn storage<T>(&mut self, work: impl FnOnce(&mut dyn Storage) -> Result<T>) -> Result<T> {
        work(self.storage.as_deref_mut().ok_or(Code::HostClosed)?)
    }

    fn rollback(&mut self) {
        self.storage.iter_mut().for_each(|storage| storage.rollback());
    }

    /// Each read has a snapshot of its own, which is over before its caller hears of it.
    fn read_batch(&mut self) {
        let mut begun = Ok(());
        for mut call in std::mem::take(&mut self.waiting) {
            if !call.writes {
                // A store that cannot be reached is waited for once, and not once for each call.
                begun = begun.and_then(|()| self.storage(|storage| storage.begin(false)));
                let ran = begun.clone().and_then(|()| call.job.run(&mut self.component, &mut self.storage));
                self.rollback();
                if !ran.as_ref().is_ok_and(|buffer| !buffer.writes.is_empty()) {
                    self.conclude(call, ran.map(|buffer| buffer.effects));
                    continue;
                }
                call.writes = true;
            }
            self.waiting.push_back(call);
        }
    }

    fn write_batch(&mut self) {
        let (started, mut done) = (Instant::now(), Vec::new());
        let mut fate = self.storage(|storage| storage.begin(true));
        if let Err(error) = &fate {
            self.rollback();
            self.fail_writes(|_| true, error);
            return self.read_batch();
        }
        while let Some(mut call) = self.waiting.pop_front() {
            let ran = fate.clone().and_then(|()| call.job.run(&mut self.component, &mut self.storage));
            let ran = match ran {
                Ok(Buffer { writes, effects }) => {
                    call.writes |= !writes.is_empty();
                    fate = self.storage(|storage| {
                        writes.iter().try_for_each(|(key, value)| storage.write(key, value.as_deref()))
                    });
                    Ok(effects)
                }
                // SQLite may have rolled the whole transaction back.
                Err(error) if is_storage_failure(&error) => {
                    fate = Err(error.clone());
                    Err(error)
                }
                Err(refusal) => Err(refusal),
            };
            done.push((call, ran));
            if fate.is_err() || done.len() == BATCH_CALLS || started.elapsed() > BATCH_TIME {
                break;
            }
        }
        if fate.is_ok() {
            fate = self.storage(|storage| storage.commit());
            if fate.is_err() {
                self.host.reconcile_soon();
            }
        }
        self.rollback();
        self.release();
        let mut again = Vec::new();
        for (call, ran) in done {
            match &fate {
                Ok(()) => self.conclude(call, ran),
                // A read may have seen writes that are now gone, and need not fail with them.
                Err(_) if !call.writes => again.push(call),
                Err(error) => self.conclude(call, Err(error.clone())),
            }
        }
        if fate.is_err() {
            again.into_iter().rev().for_each(|call| self.waiting.push_front(call));
            self.read_batch();
        }
    }

    fn conclude(&self, call: Queued, ran: Result<Vec<Effect>>) {
        let fate = ran.map(|effects| effects.into_iter().for_each(|effect| self.host.perform(effect)));
        if let Err(error) = &fate {
            let name = format!("{}_refused", call.job.name().replace('-', "_"));
            self.host.perform(Effect::Telemetry(Telemetry {
                name,
                session: None,
                parent: None,
                code: Some(error.code.clone()),
            }));
        }
        call.job.answer(fate);
    }
}
