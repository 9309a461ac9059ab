//! Reading and following events.

use crate::contract::exports;
use crate::store::bell::Subscription;
use crate::{Event, Result, Session};
use std::collections::VecDeque;

#[derive(Clone, Copy)]
pub(crate) enum Source {
    Ledger,
    Context,
    Project,
}

/// Events in order. It holds one page at a time, so a slow reader costs nobody anything.
#[must_use]
pub struct Events {
    session: Session,
    source: Source,
    cursor: u64,
    page: VecDeque<Event>,
    changes: Option<Subscription>,
}

impl Events {
    pub(crate) fn new(session: Session, source: Source, after: u64) -> Self {
        Self { session, source, cursor: after, page: VecDeque::new(), changes: None }
    }

    /// Waits for new events instead of ending at the last one.
    pub fn follow(mut self) -> Self {
        let topic = if matches!(self.source, Source::Project) { "events" } else { self.session.id() };
        self.changes = Some(self.session.host.bell.subscribe(topic));
        self
    }

    /// The next event. Cancelling the call loses none.
    pub async fn next(&mut self) -> Result<Option<Event>> {
        while self.page.is_empty() {
            let (host, id) = (&self.session.host, self.session.id().to_owned());
            let page = match self.source {
                Source::Ledger => host.read(exports::READ, (id, self.cursor)).await?,
                Source::Context => host.read(exports::READ_CONTEXT, (id, self.cursor)).await?,
                Source::Project => host.read(exports::READ_PROJECT, (self.cursor,)).await?,
            };
            (self.cursor, self.page) = (page.cursor, page.events.into());
            match &mut self.changes {
                _ if page.more || !self.page.is_empty() => {}
                Some(changes) => {
                    // A death is no event until some host records it. A store that takes no writes can still be followed.
                    if matches!(self.source, Source::Project) {
                        let _ = host.read(exports::WITNESS, ()).await;
                    }
                    changes.changed().await;
                }
                None => break,
            }
        }
        Ok(self.page.pop_front())
    }

    /// All that are stored now.
    pub async fn collect(mut self) -> Result<Vec<Event>> {
        self.changes = None;
        let mut all = Vec::new();
        while let Some(event) = self.next().await? {
            all.push(event);
        }
        Ok(all)
    }
}
