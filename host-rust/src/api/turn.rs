//! A running turn, as its agent sees it.

use crate::contract::{Caller, Delivery, Fenced, Finish, Observation, Observations, Output, exports};
use crate::error::lock;
use crate::host::seat::Seat;
use crate::*;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// Output is gathered for this long before it is committed.
const COALESCE: Duration = Duration::from_millis(50);
/// With this much gathered, the writer waits for the commit.
const BUFFER_BYTES: usize = 256 << 10;

/// The work that one input starts. An app's turn that is dropped unfinished has failed.
#[must_use]
pub struct Turn {
    shared: Arc<Shared>,
    /// Only the app's own handle keeps the host open.
    session: Session,
    ends_on_drop: bool,
}

struct Shared {
    host: Arc<crate::host::Host>,
    seat: Arc<Seat>,
    delivery: Delivery,
    buffer: Mutex<Buffer>,
    questions: AtomicU64,
    /// Held while output is being committed, so that chunks arrive in order.
    reporting: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct Buffer {
    marks: Vec<Observation>,
    events: Vec<EventBody>,
    bytes: usize,
    chunks: u64,
    timer: Option<tokio::task::AbortHandle>,
    full: bool,
    /// Why earlier output was refused.
    refusal: Option<Error>,
}

impl Turn {
    pub(crate) fn delivered(session: Session, seat: Arc<Seat>, delivery: Delivery) -> Self {
        let shared = Shared {
            host: session.host.clone(),
            seat,
            delivery,
            buffer: Mutex::default(),
            questions: AtomicU64::new(0),
            reporting: Default::default(),
        };
        Self { shared: Arc::new(shared), session, ends_on_drop: false }
    }

    pub(crate) fn ending_on_drop(mut self) -> Self {
        self.ends_on_drop = true;
        self
    }

    /// Another handle on the turn. Dropping it ends nothing.
    pub fn share(&self) -> Self {
        Self { shared: self.shared.clone(), session: self.session.clone(), ends_on_drop: false }
    }

    /// Its number in the session, from 1.
    pub fn number(&self) -> u64 {
        self.shared.delivery.turn
    }

    /// The id of the input that started it.
    pub fn input(&self) -> u64 {
        self.shared.delivery.input
    }

    /// The input.
    pub fn parts(&self) -> &[Part] {
        &self.shared.delivery.parts
    }

    /// The input's text parts, joined.
    pub fn text(&self) -> String {
        self.parts()
            .iter()
            .filter_map(|part| if let Part::Text(text) = part { Some(text.as_str()) } else { None })
            .collect()
    }

    /// The session that it is in.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// The session's children, under the owner's fence.
    pub fn children(&self) -> Children {
        let Delivery { session, fence, .. } = &self.shared.delivery;
        Children::new(self.session.clone(), Caller::Owner(Fenced { session: session.clone(), fence: *fence }))
    }

    /// Whether the turn should end now: it was stopped, its deadline passed, or the session is going.
    pub fn stop_requested(&self) -> bool {
        self.shared.seat.word.borrow().stop_through >= self.number()
    }

    /// Waits until [`stop_requested`](Self::stop_requested) is true.
    pub async fn stopping(&self) {
        self.shared.seat.until(|word| word.stop_through >= self.number()).await;
    }

    /// For a runtime: all of the input has been written.
    pub fn submitted(&self) {
        self.mark(Observation::Submitted);
    }

    pub(crate) fn mark(&self, seen: Observation) {
        self.shared.add(|buffer| buffer.marks.push(seen));
    }

    /// Returns once all that was marked and said so far is stored.
    pub(crate) async fn flush(&self) {
        self.shared.flush().await;
    }

    /// For a runtime: the agent has confirmed that it has the input.
    pub fn acknowledge(&self) {
        self.mark(Observation::Acknowledged);
    }

    /// Streams text into the reply. It is committed within about 50 ms.
    pub async fn say(&self, text: impl AsRef<str>) -> Result<()> {
        self.stream(text.as_ref(), EventBody::Text).await
    }

    /// Streams the agent's reasoning, which is not part of the reply.
    pub async fn think(&self, text: impl AsRef<str>) -> Result<()> {
        self.stream(text.as_ref(), EventBody::Thought).await
    }

    /// Commits a tool call, or a change in one.
    pub async fn tool_call(&self, call: ToolCallEvent) -> Result<()> {
        // Its detail may be refused, so it shares a commit with no other output.
        self.shared.flush().await;
        self.output(EventBody::ToolCall(call), BUFFER_BYTES).await
    }

    /// Records what the turn has used.
    pub async fn usage(&self, usage: UsageEvent) -> Result<()> {
        self.output(EventBody::Usage(usage), 0).await
    }

    /// Asks for a permission, and waits for the session's policy or for anyone to answer. False unless it is allowed.
    pub async fn ask(&self, question: Question) -> Result<bool> {
        let (host, Delivery { session, fence, turn, .. }) = (&self.shared.host, &self.shared.delivery);
        let number = self.shared.questions.fetch_add(1, Ordering::Relaxed) + 1;
        let (asking, mut changes) = ((session.clone(), *fence, *turn, number, question), host.bell.subscribe(session));
        // Whoever answers should have seen what led to the question.
        self.shared.flush().await;
        let mut request = host.insist(exports::ASK, asking.clone()).await?;
        while request.state == PermissionState::Pending {
            changes.changed().await;
            match host.read(exports::ASK, asking.clone()).await {
                Err(error) if crate::engine::is_storage_failure(&error) => {}
                read => request = read?,
            }
        }
        Ok(request.state == PermissionState::Allowed)
    }

    async fn stream(&self, mut text: &str, kind: fn(TextEvent) -> EventBody) -> Result<()> {
        while !text.is_empty() {
            let piece;
            (piece, text) = text.split_at(text.floor_char_boundary(BUFFER_BYTES));
            self.output(kind(TextEvent { delta: piece.into() }), piece.len()).await?;
        }
        Ok(())
    }

    async fn output(&self, event: EventBody, bytes: usize) -> Result<()> {
        let overflowing = self.shared.add(|buffer| {
            match (buffer.events.last_mut(), event) {
                _ if buffer.full => return false,
                (Some(EventBody::Text(last)), EventBody::Text(more))
                | (Some(EventBody::Thought(last)), EventBody::Thought(more)) => {
                    last.delta += &more.delta;
                }
                (_, event) => {
                    buffer.events.push(event);
                    buffer.bytes += size_of::<EventBody>();
                }
            }
            buffer.bytes += bytes;
            buffer.bytes >= BUFFER_BYTES
        });
        if overflowing {
            self.shared.flush().await;
        }
        lock(&self.shared.buffer).refusal.take().map_or(Ok(()), Err)
    }

    /// What has not been committed yet, for the report that ends the turn.
    pub(crate) async fn take_unreported(&self) -> Vec<Observation> {
        let _order = self.shared.reporting.lock().await;
        self.shared.take_last()
    }

    /// Ends the turn with the rest of its reply. Gives the outcome that is recorded, which is `Stopped` if it was.
    pub async fn finish(self, reply: impl AsRef<str>) -> Result<Outcome> {
        self.say(reply).await?;
        self.end(Outcome::Completed, None).await
    }

    /// Ends the turn as failed.
    pub async fn fail(self, reason: impl Into<String>) -> Result<Outcome> {
        self.end(Outcome::Failed, Some(reason.into())).await
    }

    async fn end(mut self, outcome: Outcome, reason: Option<String>) -> Result<Outcome> {
        let mut seen = self.take_unreported().await;
        seen.push(Observation::Finished(Finish { outcome, reason }));
        let heard = self.shared.host.see_through(exports::REPORT, (self.shared.observations(seen),));
        self.ends_on_drop = false;
        Ok(heard.await?.outcome.unwrap_or(outcome))
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        if self.ends_on_drop {
            let mut seen = self.shared.take_last();
            seen.push(Observation::Finished(Finish {
                outcome: Outcome::Failed,
                reason: Some("the app did not finish it".into()),
            }));
            drop(self.shared.host.see_through(exports::REPORT, (self.shared.observations(seen),)));
        }
    }
}

impl std::fmt::Debug for Turn {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Turn").field("session", &self.session.id()).field("number", &self.number()).finish()
    }
}

impl Shared {
    fn add<T>(self: &Arc<Self>, change: impl FnOnce(&mut Buffer) -> T) -> T {
        let mut buffer = lock(&self.buffer);
        let changed = change(&mut buffer);
        if buffer.timer.is_none() && !buffer.full {
            let turn = self.clone();
            let timer = self.host.runtime.spawn(async move {
                tokio::time::sleep(COALESCE).await;
                lock(&turn.buffer).timer = None;
                turn.flush().await;
            });
            buffer.timer = Some(timer.abort_handle());
        }
        changed
    }

    fn take(&self) -> Vec<Observation> {
        let mut buffer = lock(&self.buffer);
        let (mut seen, events) = (std::mem::take(&mut buffer.marks), std::mem::take(&mut buffer.events));
        if !events.is_empty() {
            (buffer.bytes, buffer.chunks) = (0, buffer.chunks + 1);
            seen.push(Observation::Output(Output { chunk: buffer.chunks, events }));
        }
        seen
    }

    fn take_last(&self) -> Vec<Observation> {
        let mut buffer = lock(&self.buffer);
        buffer.full = true;
        buffer.timer.take().inspect(tokio::task::AbortHandle::abort);
        drop(buffer);
        self.take()
    }

    fn observations(&self, seen: Vec<Observation>) -> Observations {
        let Delivery { session, fence, run, turn, .. } = &self.delivery;
        Observations { session: session.clone(), fence: *fence, run: run.clone(), turn: Some(*turn), seen }
    }

    async fn flush(&self) {
        let _order = self.reporting.lock().await;
        let seen = self.take();
        if seen.is_empty() {
            return;
        }
        let heard = self.host.insist(exports::REPORT, (self.observations(seen),)).await;
        let mut buffer = lock(&self.buffer);
        match heard {
            Ok(heard) => buffer.full |= heard.output_full,
            Err(refusal) => buffer.refusal = Some(refusal),
        }
    }
}
