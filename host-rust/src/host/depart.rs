//! Runs the app's callbacks as an owner leaves, and tells the component how they went.

use super::Host;
use super::seat::{Callbacks, Seat};
use crate::contract::{Departure, exports};
use crate::error::lock;
use crate::{BoxError, Code, Ownership, Result};
use std::sync::Arc;

/// Runs a callback in a task of its own, so that its panic is a failure like any other.
pub async fn contained<T: Send + 'static>(
    host: &Host,
    callback: impl Future<Output = Result<T, BoxError>> + Send + 'static,
) -> Result<T, String> {
    struct Abort(tokio::task::AbortHandle);
    impl Drop for Abort {
        fn drop(&mut self) {
            self.0.abort();
        }
    }
    let task = host.runtime.spawn(callback);
    let _abort = Abort(task.abort_handle());
    match task.await {
        Ok(done) => done.map_err(|error| error.to_string()),
        Err(_) => Err("the callback panicked".into()),
    }
}

impl Host {
    /// Saves, settles and releases. With no `occasion`, it leaves whether or not anyone is asking. It goes on to the
    /// end even if the result is not awaited. False if the host is still the owner.
    pub fn depart(
        self: &Arc<Self>,
        seat: Arc<Seat>,
        occasion: Option<u64>,
    ) -> impl Future<Output = Result<bool>> + use<> {
        let callbacks = lock(&seat.hooks).clone();
        let plain = Departure { occasion, save_error: None, settle_error: None };
        // With nothing to wait for, it is queued now, and so ahead of whatever the app does next.
        let queued =
            callbacks.is_none().then(|| self.see_through(exports::DEPART, (seat.session.clone(), seat.fence, plain)));
        let host = self.clone();
        let task = self.runtime.spawn(async move {
            let left = match (queued, callbacks) {
                (Some(queued), _) => queued.await,
                (_, Some(callbacks)) => host.depart_with(&seat, occasion, callbacks).await,
                _ => Ok(false),
            };
            left.or_else(|error| if is_over(&error) { Ok(true) } else { Err(error) })
        });
        async { task.await.unwrap_or_else(|_| Err(Code::HostClosed.into())) }
    }

    async fn depart_with(
        self: &Arc<Self>,
        seat: &Arc<Seat>,
        occasion: Option<u64>,
        callbacks: Callbacks,
    ) -> Result<bool> {
        let mut answered = seat.departing.lock().await;
        if seat.word.borrow().over || occasion.is_some_and(|occasion| occasion <= *answered) {
            return Ok(seat.word.borrow().over);
        }
        *answered = occasion.unwrap_or(*answered);
        let (session, fence) = (seat.session.clone(), seat.fence);
        // It also finds out whether this is still the owner, so that an app that was forced out saves nothing.
        self.insist(exports::SAVING, (session.clone(), fence)).await?;
        let Callbacks { hooks, settlement } = callbacks;
        let (owner, saver) = (Ownership::for_callback(self, seat), hooks.clone());
        let save_error = contained(self, async move { saver.save(&owner).await }).await.err();
        let owner = Ownership::for_callback(self, seat);
        let settle_error = match save_error {
            Some(_) => None,
            None => contained(self, async move { hooks.settle(&owner, &settlement).await }).await.err(),
        };
        self.see_through(exports::DEPART, (session, fence, Departure { occasion, save_error, settle_error })).await
    }
}

/// Whether an error says that the caller's ownership has ended.
pub fn is_over(error: &crate::Error) -> bool {
    [Code::StaleFence, Code::SessionKilled, Code::SessionNotFound].into_iter().any(|code| error.is(code))
}
