//! An owner leaves: its turn and run end, its app saves and settles, and only then is the session released.

use super::handoff;
use crate::contract::*;
use crate::error::Result;
use crate::run;
use crate::session::{self, Rest, Session, Stage, rest};
use crate::store::{Tx, keys};
use crate::validate::clip;

/// Whether the session should be released, and nothing of this owner's is still going on in it.
fn is_due(session: &Session) -> bool {
    let Some(owned) = session.owned() else { return false };
    let at_rest = owned.rest == Rest::Parked && session.holds.is_empty() && !session.has_work();
    let wanted = owned.handoff.is_some() || owned.stage == Stage::Leaving || at_rest;
    wanted && session.turn.is_none() && (session.run.is_none() || session.run_is_lost())
}

/// Tells the host to depart once that is due, and takes it back if it no longer is.
pub fn follow(session: &mut Session) {
    let due = is_due(session);
    if let Some(owned) = session.owned_mut() {
        owned.departures += u64::from(due && !owned.departing);
        owned.departing = due;
    }
}

/// Winds down an owner that has chosen to leave.
pub fn drain(tx: &mut Tx, session: &mut Session) -> Result<()> {
    if session.owned().is_some_and(|owned| owned.stage == Stage::Leaving) {
        run::turn::stop(tx, session, Outcome::Interrupted, "its owner shut down");
        if session.turn.is_none() && session.live_run().is_some() {
            rest::park_now(tx, session)?;
        }
    }
    Ok(())
}

pub fn begin_leaving(session: &mut Session) {
    if let Some(owned) = session.owned_mut() {
        owned.stage = Stage::Leaving;
    }
}

pub fn leave(tx: &mut Tx, name: String, fence: u64) -> Result<()> {
    session::edit_fenced(tx, &name, fence, |_, session| {
        begin_leaving(session);
        Ok(())
    })
}

pub fn saving(tx: &mut Tx, name: String, fence: u64) -> Result<()> {
    session::edit_fenced(tx, &name, fence, |_, session| {
        if let Some(handoff) = session.owned_mut().and_then(|owned| owned.handoff.as_mut()) {
            handoff.stage = HandoffStage::Saving;
        }
        Ok(())
    })
}

pub fn depart(tx: &mut Tx, name: String, fence: u64, departure: Departure) -> Result<bool> {
    session::edit_fenced(tx, &name, fence, |tx, session| {
        let (due, asked) = (is_due(session), session.handoff().is_some());
        let Some(owned) = session.owned_mut() else { return Ok(false) };
        let save_error = departure.save_error.map(|error| clip(format!("its save failed: {error}")));
        if let Some(occasion) = departure.occasion {
            // What was saved for an earlier occasion lacks whatever has happened since.
            if !due || !owned.departing || occasion != owned.departures {
                return Ok(false);
            }
            if let Some(reason) = save_error.clone().filter(|_| asked && owned.stage != Stage::Leaving) {
                owned.departing = false;
                return handoff::refuse(tx, session, reason).map(|()| false);
            }
        }
        let rested = owned.rest == Rest::Parked && owned.stage != Stage::Leaving && session.run.is_none();
        if let Some(reason) = save_error.or(departure.settle_error.map(clip)) {
            let id = settlement_id(session);
            tx.put(&(keys::owed(&session.id) + &id), &Settlement { id, reason });
        }
        let evidence = if rested { Evidence::ExitObserved } else { Evidence::Released };
        handoff::pass_on(tx, session, evidence, None).map(|()| true)
    })
}

/// The same for every try by one owner, and for every later owner's retry.
pub fn settlement_id(session: &Session) -> String {
    format!("{}-{}", session.id, keys::number(session.fence))
}

pub fn settled(tx: &mut Tx, name: String, fence: u64, id: String) -> Result<()> {
    tx.check().key("id", &id).done()?;
    session::edit_fenced(tx, &name, fence, |tx, session| {
        tx.delete(&(keys::owed(&session.id) + &id));
        Ok(())
    })
}
