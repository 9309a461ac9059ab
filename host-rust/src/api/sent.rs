//! Following one command to its end.

use crate::store::bell::Subscription;
use crate::*;

/// A command that is stored. Dropping it changes nothing.
pub struct Sent {
    session: Session,
    receipt: Receipt,
    changes: Option<Subscription>,
    /// The turn that is being followed, and its events.
    following: Option<(u64, Events)>,
    /// The last turn whose end was seen.
    ended: u64,
    last: Option<CommandInfo>,
}

/// What came of a command.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Reply {
    /// The input's id.
    pub input: u64,
    /// Absent for a command that starts no turn.
    pub turn: Option<u64>,
    /// How the turn ended.
    pub outcome: Outcome,
    /// Why it did not complete.
    pub reason: Option<String>,
    /// Whether the agent may never have had the input. [`Session::resolve`] settles that.
    pub uncertain: bool,
    /// The text that [`Sent::next`] had not already given.
    pub text: String,
    /// Whether that text was cut at the `output_bytes` setting.
    pub truncated: bool,
}

impl std::fmt::Debug for Sent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Sent").field(&self.receipt).finish()
    }
}

impl Sent {
    pub(super) fn new(session: Session, receipt: Receipt) -> Self {
        Self { session, receipt, changes: None, following: None, ended: 0, last: None }
    }

    /// Its id, and what was in store for it when it was accepted.
    pub fn receipt(&self) -> &Receipt {
        &self.receipt
    }

    /// The next event of its turn, as it happens, and `None` after the turn's end.
    ///
    /// It is an error if the command is rejected, or cannot start until a person acts. Otherwise it waits for as long
    /// as the input does, so wrap it in a timeout to bound that. Cancelling the call loses nothing.
    pub async fn next(&mut self) -> Result<Option<Event>> {
        let session = &self.session;
        let changes = self.changes.get_or_insert_with(|| session.host.bell.subscribe(session.id()));
        loop {
            while let Some((turn, events)) = &mut self.following
                && let Some(event) = events.next().await?
            {
                if event.turn == Some(*turn) {
                    if matches!(event.body, EventBody::TurnEnded(_)) {
                        (self.ended, self.following) = (*turn, None);
                    }
                    return Ok(Some(event));
                }
            }
            let info = session.inspect(self.receipt.id).await?;
            let unseen = info.turn.zip(info.started_seq).filter(|(turn, _)| *turn > self.ended);
            match (unseen, info.state) {
                (Some((turn, seq)), _) if self.following.is_none() => {
                    self.following = Some((turn, session.events(seq - 1)))
                }
                (Some(_), _) if info.outcome.is_some() => {}
                (None, CommandState::Applied | CommandState::Uncertain | CommandState::Rejected) => {
                    if let Some(rejection) = info.rejection.clone().filter(|_| info.turn.is_none()) {
                        return Err(rejection);
                    }
                    self.last = Some(info);
                    return Ok(None);
                }
                _ => match info.blocked {
                    Some(blocked) => return Err(blocked),
                    None => changes.changed().await,
                },
            }
        }
    }

    /// Waits for the turn to end, and gathers its text.
    pub async fn wait(mut self) -> Result<Reply> {
        let (mut text, mut truncated) = (String::new(), false);
        while let Some(event) = self.next().await? {
            match event.body {
                EventBody::Text(piece) => text += &piece.delta,
                EventBody::Truncated => truncated = true,
                _ => {}
            }
        }
        let CommandInfo { id, turn, outcome, reason, state, .. } = self.last.ok_or(Code::Internal)?;
        let outcome = outcome.unwrap_or(Outcome::Completed);
        Ok(Reply { input: id, turn, outcome, reason, uncertain: state == CommandState::Uncertain, text, truncated })
    }
}
