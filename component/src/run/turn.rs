//! The work that one input starts.

use crate::contract::*;
use crate::error::{Code, Result};
use crate::session::{self, Session, Stopping, Turn};
use crate::store::{Tx, codec, keys};
use crate::validate::clip;
use crate::{delegation, inbox, ledger, permission};

/// Claims an input. The claim is stored before the first byte goes to the agent.
pub fn begin(tx: &mut Tx, session: &mut Session, id: u64, typed: bool) -> Result<()> {
    let Command::Submit(Input { mut parts, timeout_ms, .. }) = inbox::content_of(tx, session, id)? else {
        return Err(Code::StoreCorrupt.error(format!("command {id} of {} is not an input", session.label())));
    };
    let mut record = inbox::load(tx, session, id)?;
    if record.state != CommandState::Pending {
        return Err(
            Code::StoreCorrupt.error(format!("the queue of {} has input {id}, which has started", session.label()))
        );
    }
    inbox::queue::remove(tx, session, &record)?;
    if let Some(brief) = delegation::brief::undelivered(tx, session)? {
        parts.insert(0, Part::Text(brief));
    }
    // What a person typed at the agent is with it already, so nothing can go before it.
    if session.run.is_some() && !typed {
        parts.splice(..0, super::conversation::claim(tx, session)?.map(Part::Text));
    }
    session.turns += 1;
    let (number, started_seq) = (session.turns, session.head + 1);
    session.turn = Some(Turn {
        number,
        input: id,
        started_seq,
        delivery: CommandState::Claimed,
        deadline_ms: timeout_ms.map(|ms| tx.now + ms),
        stopping: None,
        chunks: 0,
        room_bytes: Some(tx.settings.output_bytes),
        epoch: session.child.as_ref().map_or(0, |child| child.epoch),
        asking: Vec::new(),
    });
    (record.state, record.turn, record.started_seq) = (CommandState::Claimed, Some(number), Some(started_seq));
    inbox::store(tx, session, &record);
    tx.put(&keys::turn(&session.id, number), &(started_seq, id));
    let started = TurnStartedEvent { input: id, parts, pending: session.inbox.pending };
    ledger::append(tx, session, EventBody::TurnStarted(started)).map(drop)
}

/// Moves the delivery forward, never back.
pub fn delivered(session: &mut Session, state: CommandState) {
    let Some(turn) = &mut session.turn else { return };
    turn.delivery = turn.delivery.max(state);
    if let Some(child) = session.child.as_mut().filter(|_| state == CommandState::Acknowledged) {
        child.briefed = child.briefed.max(turn.epoch);
    }
}

/// Asks the running turn, if there is one, to stop. The first reason stands.
pub fn stop(tx: &Tx, session: &mut Session, outcome: Outcome, reason: &str) {
    if let Some(turn) = &mut session.turn {
        let until_ms = tx.now + tx.settings.stop_grace_ms;
        turn.stopping.get_or_insert_with(|| Stopping { outcome, reason: reason.into(), until_ms });
    }
}

pub fn output(tx: &mut Tx, session: &mut Session, Output { chunk, events }: Output) -> Result<()> {
    let Some(turn) = session.turn.as_mut().filter(|turn| chunk > turn.chunks) else { return Ok(()) };
    turn.chunks = chunk;
    let mut room = turn.room_bytes;
    for mut event in events {
        let Some(left) = room else { break };
        let size = output_size(tx, &event)?;
        room = left.checked_sub(size as u64);
        match &mut event {
            _ if room.is_some() => {}
            EventBody::Text(text) | EventBody::Thought(text) => {
                text.delta.truncate(text.delta.floor_char_boundary(left as usize));
            }
            _ => event = EventBody::Text(TextEvent { delta: String::new() }),
        }
        if !matches!(&event, EventBody::Text(text) if text.delta.is_empty()) {
            ledger::append(tx, session, event)?;
        }
        if room.is_none() {
            ledger::append(tx, session, EventBody::Truncated)?;
        }
    }
    if let Some(turn) = &mut session.turn {
        turn.room_bytes = room;
    }
    Ok(())
}

fn output_size(tx: &Tx, event: &EventBody) -> Result<usize> {
    let mut check = tx.check();
    let size = match event {
        EventBody::Text(text) | EventBody::Thought(text) => text.delta.len(),
        EventBody::ToolCall(ToolCallEvent { detail: Some(detail), .. }) => {
            check.json("output.detail", detail, tx.settings.input_bytes);
            codec::encode(event).len()
        }
        EventBody::ToolCall(_) | EventBody::Usage(_) => codec::encode(event).len(),
        _ => return Err(Code::InvalidRequest.at("output", "may hold only text, thoughts, tool calls and usage")),
    };
    check.done().map(|()| size)
}

fn close(tx: &mut Tx, session: &mut Session, outcome: Outcome, reason: Option<String>) -> Result<Option<Turn>> {
    let Some(input) = session.turn.as_ref().map(|turn| turn.input) else { return Ok(None) };
    permission::give_up(tx, session, u64::MAX)?;
    ledger::append(tx, session, EventBody::TurnEnded(TurnEndedEvent { input, outcome, reason }))?;
    Ok(session.turn.take())
}

/// The agent itself says that the turn is over, which also shows that it got the input.
pub fn finish(tx: &mut Tx, session: &mut Session, Finish { outcome, reason }: Finish) -> Result<()> {
    delivered(session, CommandState::Acknowledged);
    conclude(tx, session, outcome, reason)
}

/// Ends the turn. One that was asked to stop ends as it was asked to, whatever the agent makes of that.
pub fn conclude(tx: &mut Tx, session: &mut Session, outcome: Outcome, reason: Option<String>) -> Result<()> {
    match session.turn.as_ref().and_then(|turn| turn.stopping.clone()) {
        Some(stopping) => end(tx, session, stopping.outcome, Some(stopping.reason)),
        None => end(tx, session, outcome, reason.map(clip)),
    }
}

/// Ends the running turn, if there is one. An input that the agent never acknowledged is left uncertain.
pub fn end(tx: &mut Tx, session: &mut Session, outcome: Outcome, reason: Option<String>) -> Result<()> {
    let Some(turn) = close(tx, session, outcome, reason.clone())? else { return Ok(()) };
    let mut record = inbox::load(tx, session, turn.input)?;
    (record.outcome, record.reason) = (Some(outcome), reason);
    if turn.delivery == CommandState::Acknowledged {
        record.state = CommandState::Applied;
        inbox::store(tx, session, &record);
        // An agent that only refused, as one does when nobody has signed in, may have stored nothing.
        if session.run.is_some() && (outcome == Outcome::Completed || turn.chunks > 0) {
            super::conversation::acknowledged(tx, session)?;
        }
    } else {
        inbox::doubt(tx, session, &mut record)?;
    }
    if matches!(outcome, Outcome::Failed | Outcome::Interrupted)
        && session::recipe(tx, &session.id)?.on_failure == OnFailure::Hold
    {
        session.inbox.held_by = Some(turn.input);
    }
    delegation::results::record(tx, session, &record, Some(&turn))
}

/// Returns the input to its place in the queue, on proof that none of it was written.
pub fn undo(tx: &mut Tx, session: &mut Session) -> Result<bool> {
    match &session.turn {
        // Whoever stopped the turn does not want the input to start again. A takeover or a shutdown does.
        Some(Turn { delivery: CommandState::Claimed, stopping: Some(stopping), .. })
            if stopping.outcome == Outcome::Stopped && session.handoff().is_none() =>
        {
            return finish(tx, session, Finish { outcome: Outcome::Stopped, reason: None }).map(|()| false);
        }
        Some(Turn { delivery: CommandState::Claimed, .. }) => {}
        _ => return Ok(false),
    }
    let reason = "its input was not delivered, and waits again";
    let Some(turn) = close(tx, session, Outcome::Interrupted, Some(reason.into()))? else { return Ok(false) };
    let mut record = inbox::load(tx, session, turn.input)?;
    (record.state, record.turn, record.started_seq) = (CommandState::Pending, None, None);
    inbox::queue::add(tx, session, &record);
    inbox::publish(tx, session, &record).map(|()| true)
}

/// How a turn that is over ended.
pub fn outcome_of(tx: &mut Tx, session: &Session, number: u64) -> Result<Option<Outcome>> {
    let Some((_, input)) = tx.get::<(u64, u64)>(&keys::turn(&session.id, number))? else { return Ok(None) };
    let record = inbox::load(tx, session, input)?;
    Ok(if record.turn == Some(number) { record.outcome } else { Some(Outcome::Interrupted) })
}
