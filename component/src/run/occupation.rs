//! A run that cannot take input for now: a person is typing at it, or it shows a dialog. Input stays pending.

use super::{start, turn};
use crate::contract::Occupation;
use crate::error::{Code, Result};
use crate::session::{Occupied, Session};
use crate::store::Tx;
use crate::validate::clip;

pub fn begin(tx: &mut Tx, session: &mut Session, Occupation { reason, watched }: Occupation) -> Result<()> {
    let running = session.occupied().and_then(|occupied| occupied.until_ms);
    let until_ms = (!watched).then(|| running.unwrap_or(tx.now + tx.settings.start_timeout_ms));
    if let Some(run) = &mut session.run {
        run.occupied = Some(Occupied { reason: clip(reason), until_ms });
    }
    turn::undo(tx, session).map(drop)
}

pub fn end(session: &mut Session) {
    if let Some(run) = &mut session.run {
        run.occupied = None;
    }
}

pub fn deadline(session: &Session) -> Option<u64> {
    session.occupied()?.until_ms.filter(|_| session.turn.is_none() && session.has_work())
}

/// Replaces a run that has kept input waiting while nobody could see why.
pub fn meet_deadline(tx: &mut Tx, session: &mut Session) -> Result<()> {
    let Some(occupied) = session.occupied().filter(|_| deadline(session).is_some_and(|at_ms| at_ms <= tx.now)) else {
        return Ok(());
    };
    let cause = format!("it was not ready in time: {}", occupied.reason);
    super::detach(session, &cause);
    start::failed(tx, session, Code::StartFailed.error(cause))
}
