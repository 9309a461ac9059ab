//! The thread that owns the component and the storage, and the calls that are sent to it.

mod batch;
#[cfg_attr(target_os = "linux", path = "in_place.rs")]
#[cfg_attr(not(target_os = "linux"), path = "copied.rs")]
mod code;
mod component;
mod eager;
mod wasm_config;

use crate::host::Host;
use crate::{Code, Error, Result, Storage};
pub use batch::Batcher;
pub use component::warm_up;
use component::{Buffer, Component};
pub use eager::Eager;
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::{OwnedSemaphorePermit, oneshot};
use wasmtime::component::{ComponentNamedList, Lift, Lower};

const FIRST_RETRY: Duration = Duration::from_millis(20);
const LONGEST_RETRY: Duration = Duration::from_secs(1);

/// One function of the component, which takes `P` and answers `A`.
pub struct Export<P, A> {
    interface: &'static str,
    name: &'static str,
    types: PhantomData<fn(P) -> A>,
}

impl<P, A> Export<P, A> {
    pub const fn new(interface: &'static str, name: &'static str) -> Self {
        Self { interface, name, types: PhantomData }
    }
}

impl<P, A> Clone for Export<P, A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P, A> Copy for Export<P, A> {}

pub trait Params: ComponentNamedList + Lower + Clone + Send + Sync + 'static {}
impl<P: ComponentNamedList + Lower + Clone + Send + Sync + 'static> Params for P {}

pub trait Answer: Lift + Send + 'static {}
impl<A: Lift + Send + 'static> Answer for A {}

pub enum Message {
    Call(Queued),
    Alone(Box<dyn FnOnce(&mut Batcher) + Send>),
    /// Finish what came before, then close the store.
    Close,
}

pub struct Queued {
    job: Box<dyn Job>,
    /// A call that was not expected to write, and does, is run again under the write lock.
    writes: bool,
    since: Instant,
    _place: Option<OwnedSemaphorePermit>,
}

trait Job: Send {
    fn name(&self) -> &'static str;
    /// Runs the call, and keeps its answer until the transaction's fate is known.
    fn run(&mut self, component: &mut Component, storage: &mut Option<Box<dyn Storage>>) -> Result<Buffer>;
    fn answer(self: Box<Self>, fate: Result<()>);
}

struct Call<P, A> {
    export: Export<P, A>,
    params: P,
    answer: Option<A>,
    reply: oneshot::Sender<Result<A>>,
}

impl<P: Params, A: Answer> Job for Call<P, A> {
    fn name(&self) -> &'static str {
        self.export.name
    }

    fn run(&mut self, component: &mut Component, storage: &mut Option<Box<dyn Storage>>) -> Result<Buffer> {
        let (answer, buffer) = component.call(storage, self.export, &self.params)?;
        self.answer = Some(answer);
        Ok(buffer)
    }

    fn answer(self: Box<Self>, fate: Result<()>) {
        let Self { answer, reply, .. } = *self;
        let _ = reply.send(fate.and_then(|()| answer.ok_or_else(|| Code::Internal.into())));
    }
}

/// One step of giving disk space back.
struct Shrink {
    more: bool,
    reply: oneshot::Sender<Result<bool>>,
}

impl Job for Shrink {
    fn name(&self) -> &'static str {
        "shrink"
    }

    fn run(&mut self, _: &mut Component, storage: &mut Option<Box<dyn Storage>>) -> Result<Buffer> {
        self.more = storage.as_mut().map_or(Ok(false), |storage| storage.shrink())?;
        Ok(Buffer::default())
    }

    fn answer(self: Box<Self>, fate: Result<()>) {
        let Self { more, reply } = *self;
        let _ = reply.send(fate.map(|()| more));
    }
}

fn closed() -> Error {
    Error::new(Code::HostClosed, "this Tenure instance is closed")
}

impl Host {
    fn enqueue(&self, job: impl Job + 'static, writes: bool, place: Option<OwnedSemaphorePermit>) {
        let _ =
            self.calls.send(Message::Call(Queued { job: Box::new(job), writes, since: Instant::now(), _place: place }));
    }

    /// Queues the call before it returns, so calls run in the order that they were made.
    fn submit<P: Params, A: Answer>(
        &self,
        export: Export<P, A>,
        params: P,
        writes: bool,
        place: Option<OwnedSemaphorePermit>,
    ) -> impl Future<Output = Result<A>> + use<P, A> {
        let (reply, answer) = oneshot::channel();
        self.enqueue(Call { export, params, answer: None, reply }, writes, place);
        async { answer.await.unwrap_or_else(|_| Err(closed())) }
    }

    async fn call<P: Params, A: Answer>(&self, export: Export<P, A>, params: P, writes: bool) -> Result<A> {
        let place = self.places.clone().acquire_owned().await.map_err(|_| closed())?;
        self.eager[usize::from(writes)].wait(self.submit(export, params, writes, Some(place))).await
    }

    /// A call of the host's own, which nobody is waiting for.
    pub async fn in_background<P: Params, A: Answer>(
        &self,
        export: Export<P, A>,
        params: P,
        writes: bool,
    ) -> Result<A> {
        self.submit(export, params, writes, None).await
    }

    /// A call that takes the write lock only if it turns out to write.
    pub async fn read<P: Params, A: Answer>(&self, export: Export<P, A>, params: P) -> Result<A> {
        self.call(export, params, false).await
    }

    pub async fn write<P: Params, A: Answer>(&self, export: Export<P, A>, params: P) -> Result<A> {
        self.call(export, params, true).await
    }

    /// Repeats a write until storage takes it, the component refuses it, or the host closes.
    pub async fn insist<P: Params, A: Answer>(&self, export: Export<P, A>, params: P) -> Result<A> {
        let mut pause = FIRST_RETRY;
        loop {
            match self.submit(export, params.clone(), true, None).await {
                Err(error) if is_storage_failure(&error) => tokio::time::sleep(pause).await,
                answer => return answer,
            }
            pause = (pause * 2).min(LONGEST_RETRY);
        }
    }

    /// Queues a write at once, and insists on it in the background whether or not the result is awaited. The result
    /// is that of the first try.
    pub fn see_through<P: Params, A: Answer>(
        self: &Arc<Self>,
        export: Export<P, A>,
        params: P,
    ) -> impl Future<Output = Result<A>> + use<P, A> {
        let (host, first) = (self.clone(), self.submit(export, params.clone(), true, None));
        let (reply, answer) = oneshot::channel();
        self.runtime.spawn(async move {
            let first = first.await;
            let again = first.as_ref().is_err_and(is_storage_failure);
            let _ = reply.send(first);
            if again {
                let _ = host.insist(export, params).await;
            }
        });
        async { answer.await.unwrap_or_else(|_| Err(closed())) }
    }

    /// Does `work` on the engine's thread, in one transaction that may be long.
    pub async fn alone<T: Send + 'static>(
        &self,
        writes: bool,
        work: impl FnOnce(&mut Batcher) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        let _ = self.calls.send(Message::Alone(Box::new(move |batcher| drop(reply.send(batcher.alone(writes, work))))));
        answer.await.unwrap_or_else(|_| Err(closed()))
    }

    pub async fn shrink(&self) -> Result<bool> {
        let (reply, answer) = oneshot::channel();
        self.enqueue(Shrink { more: false, reply }, true, None);
        answer.await.unwrap_or_else(|_| Err(closed()))
    }
}

/// Whether the store, and not a rule, is what failed a call.
pub fn is_storage_failure(error: &Error) -> bool {
    [Code::StorageUnavailable, Code::StoreLocked, Code::StoreUnusable].into_iter().any(|code| error.is(code))
}
