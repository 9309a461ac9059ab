//! Runs the app's callbacks as an owner leaves, and tells the component how they went.

use super::Host;
use super::seat::Seat;
use crate::contract::{Departure, exports};
use crate::error::lock;
use crate::{BoxError, Code, Error, Hooks, Ownership, Result, Settlement};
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

/// Why an owner is leaving.
#[derive(Clone, Copy)]
pub enum Leaving {
    /// The component said to, on this occasion.
    Asked(u64),
    Chosen,
    /// Its handle or its host is going away, so it cannot stay if its save fails.
    Regardless,
}

impl Host {
    /// Saves, settles and releases. It goes on to the end even if the result is not awaited. False if the host is
    /// still the owner.
    pub fn depart(self: &Arc<Self>, seat: Arc<Seat>, why: Leaving) -> impl Future<Output = Result<bool>> + use<> {
        let hooks: Vec<_> = lock(&seat.hooks).iter().map(|known| known.hooks.clone()).collect();
        let occasion = if let Leaving::Asked(occasion) = why { Some(occasion) } else { None };
        let plain =
            Departure { occasion, regardless: matches!(why, Leaving::Regardless), save_error: None, unsettled: None };
        // With nothing to wait for, it is queued now, and so ahead of whatever the app does next.
        let queued = hooks
            .is_empty()
            .then(|| self.see_through(exports::DEPART, (seat.session.clone(), seat.fence, plain.clone())));
        let host = self.clone();
        let task = self.runtime.spawn(async move {
            let left = match queued {
                Some(queued) => queued.await,
                None => host.depart_with(&seat, plain, hooks).await,
            };
            left.or_else(|error| if is_over(&error) { Ok(true) } else { Err(error) })
        });
        async { task.await.unwrap_or_else(|_| Err(Code::HostClosed.into())) }
    }

    async fn depart_with(
        self: &Arc<Self>,
        seat: &Arc<Seat>,
        mut departure: Departure,
        hooks: Vec<Arc<dyn Hooks>>,
    ) -> Result<bool> {
        let _alone = seat.departing.lock().await;
        let (session, fence, occasion) = (seat.session.clone(), seat.fence, departure.occasion);
        // It also finds out whether this is still the owner, so that an app that was forced out saves nothing.
        let still_due = || self.insist(exports::SAVING, (session.clone(), fence, occasion));
        if still_due().await?.is_none() {
            return Ok(false);
        }
        for saver in hooks.clone() {
            let owner = Ownership::for_callback(self, seat);
            let saved = contained(self, async move { saver.save(&owner).await }).await;
            departure.save_error = departure.save_error.or(saved.err());
        }
        let save_error = departure.save_error.clone();
        if let Some(settler) = hooks.last().cloned().filter(|_| save_error.is_none()) {
            let Some(id) = still_due().await? else { return Ok(false) };
            let (owner, named) = (Ownership::for_callback(self, seat), id.clone());
            let settled = contained(self, async move { settler.settle(&owner, &named).await }).await;
            departure.unsettled = settled.err().map(|reason| Settlement { id, reason });
        }
        let left = self.see_through(exports::DEPART, (session, fence, departure)).await?;
        match save_error.filter(|_| occasion.is_none()) {
            Some(cause) => Err(Error::new(Code::SaveFailed, format!("the app's save failed: {cause}"))),
            None => Ok(left),
        }
    }
}

/// Whether an error says that the caller's ownership has ended.
pub fn is_over(error: &crate::Error) -> bool {
    [Code::StaleFence, Code::SessionKilled, Code::SessionNotFound].into_iter().any(|code| error.is(code))
        || *error == crate::store::postgres::revoked()
}
