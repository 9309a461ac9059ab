//! Starting a run, and what happens when it does not start.

use super::room;
use crate::contract::*;
use crate::error::{Code, Result};
use crate::session::{self, Phase, Run, Session, create, rest};
use crate::store::{Tx, keys};
use crate::validate::{clip, quote};
use crate::{delegation, inbox, ledger};

const TRIES: u32 = 3;

/// Stores a spawn token before any process exists.
pub fn reserve(tx: &mut Tx, session: &mut Session) -> Result<()> {
    if session.inbox.retry_ms.is_some() || !room::admits(tx, session)? {
        return Ok(());
    }
    let recipe = session::recipe(tx, &session.id)?;
    if let Err(error) = create::check_runnable(tx, &recipe.cwd, recipe.agent.as_ref()) {
        return failed(tx, session, error);
    }
    delegation::workspace::plan(tx, session, &recipe.cwd);
    let phase = Phase::Reserved { until_ms: tx.now + tx.settings.spawn_claim_ms };
    session.run = Some(Run { token: tx.token(), host: tx.me().into(), tree: None, capability: None, phase });
    Ok(())
}

/// Accepts a run only in the conversation that it was asked to resume.
pub fn ready(tx: &mut Tx, session: &mut Session, conversation: Option<String>) -> Result<()> {
    let mut recipe = session::recipe(tx, &session.id)?;
    match (&recipe.conversation, conversation) {
        (Some(saved), Some(reported)) if *saved != reported && recipe.prompted => {
            super::detach(session, "it resumed another conversation");
            let message = format!("the agent resumed {} in place of {}", quote(&reported), quote(saved));
            return failed(tx, session, Code::ResumeFailed.error(message));
        }
        (saved, Some(reported)) if saved.as_ref() != Some(&reported) => {
            recipe.conversation = Some(clip(reported));
            tx.put(&keys::recipe(&session.id), &recipe);
        }
        _ => {}
    }
    let Some(run) = &mut session.run else { return Ok(()) };
    run.phase = Phase::Ready;
    let started = RunEvent { run: run.token.clone(), reason: None, ended: Vec::new() };
    ledger::append(tx, session, EventBody::RunStarted(started)).map(drop)
}

/// Counts a failed start against the input that it was for.
pub fn failed(tx: &mut Tx, session: &mut Session, cause: Error) -> Result<()> {
    let Some(first) = session.inbox.first else { return Ok(()) };
    let mut record = inbox::load(tx, session, first.id)?;
    record.failed_starts += 1;
    inbox::store(tx, session, &record);
    if cause.is(Code::ResumeFailed) {
        forget_empty_conversation(tx, session)?;
    }
    if record.failed_starts < TRIES {
        session.inbox.retry_ms = Some(tx.now + tx.settings.retry_ms * u64::from(record.failed_starts));
        return Ok(());
    }
    let message = clip(cause.message.clone());
    let rejection = match Code::parse(&cause.code) {
        Some(Code::ResumeFailed) if session.bound().is_some() => Code::SessionRestartFailed.error(message),
        Some(code @ (Code::ResumeFailed | Code::CwdMissing | Code::AgentNotFound)) => code.error(message),
        _ => Code::StartFailed.error(format!("the agent failed to start {TRIES} times: {message}")),
    };
    inbox::reject(tx, session, first.id, rejection)?;
    if session.has_work() { Ok(()) } else { rest::park_now(tx, session) }
}

/// The only fresh restart: no input was ever written to the conversation, so nothing is lost with it.
fn forget_empty_conversation(tx: &mut Tx, session: &Session) -> Result<()> {
    let mut recipe = session::recipe(tx, &session.id)?;
    if !recipe.prompted && recipe.conversation.take().is_some() {
        tx.put(&keys::recipe(&session.id), &recipe);
    }
    Ok(())
}

pub fn note_prompted(tx: &mut Tx, session: &Session) -> Result<()> {
    let mut recipe = session::recipe(tx, &session.id)?;
    if recipe.conversation.is_some() && !recipe.prompted {
        recipe.prompted = true;
        tx.put(&keys::recipe(&session.id), &recipe);
    }
    Ok(())
}
