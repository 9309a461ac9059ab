//! The order in which pending commands are taken.

use super::Record;
use crate::error::{Code, Result};
use crate::session::Session;
use crate::store::{Tx, keys};
use serde::{Deserialize, Serialize};

/// Ordinary commands count up from here and interruptions count down, so the latest interruption is first.
const MIDDLE: u64 = 1 << 48;

#[derive(Serialize, Deserialize)]
pub struct Waiting {
    pub id: u64,
    pub is_input: bool,
    pub expires_ms: Option<u64>,
}

pub fn order(id: u64, first: bool) -> u64 {
    if first { MIDDLE - id } else { MIDDLE + id }
}

pub fn first(tx: &mut Tx, session: &Session) -> Result<Option<Waiting>> {
    if session.inbox.pending == 0 {
        return Ok(None);
    }
    tx.first(&keys::queue(&session.id)).map(|row| row.decode()).transpose()
}

pub fn add(tx: &mut Tx, session: &mut Session, record: &Record) -> Result<()> {
    let waiting = Waiting { id: record.id, is_input: record.kind == super::SUBMIT, expires_ms: record.expires_ms };
    tx.put(&keys::at(keys::queue(&session.id), record.order), &waiting);
    session.inbox.pending += 1;
    if session.inbox.pending == 1 {
        session.inbox.since_ms = tx.now;
        session.inbox.expires_ms = waiting.expires_ms;
        return Ok(());
    }
    note_first(tx, session)
}

pub fn remove(tx: &mut Tx, session: &mut Session, record: &Record) -> Result<()> {
    tx.delete(&keys::at(keys::queue(&session.id), record.order));
    session.inbox.pending = session.inbox.pending.saturating_sub(1);
    note_first(tx, session)
}

fn note_first(tx: &mut Tx, session: &mut Session) -> Result<()> {
    session.inbox.expires_ms = first(tx, session)?.and_then(|first| first.expires_ms);
    Ok(())
}

/// Rejects expired commands at the front. One further back is rejected when it gets there, so it never runs.
pub fn expire(tx: &mut Tx, session: &mut Session) -> Result<()> {
    while session.inbox.expires_ms.is_some_and(|at_ms| at_ms <= tx.now) {
        let Some(first) = first(tx, session)? else {
            return Err(Code::StoreCorrupt.error(format!("the queue of {} is missing", session.label())));
        };
        super::reject(tx, session, first.id, Code::Expired.error(format!("input {} did not start in time", first.id)))?;
    }
    Ok(())
}
