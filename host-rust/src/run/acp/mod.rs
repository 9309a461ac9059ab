//! The `acp` runtime: an agent that speaks the Agent Client Protocol on its standard streams.

mod open;
mod update;
mod wire;

use super::launch::failed;
use crate::*;
use agent_client_protocol::RawJsonRpcId;
use agent_client_protocol::v1::schema as v1;
use open::Opened;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use tokio::task::JoinSet;
use update::{Calls, Update};
use wire::{Heard, Wire};

const ASK: &str = "session/request_permission";
/// Further requests for permission are cancelled while this many are open.
const OPEN_QUESTIONS: usize = 64;
const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub struct Acp;

struct AcpRun {
    wire: Wire,
    opened: Opened,
    /// It was resumed, and has not taken a prompt yet.
    unproven: bool,
}

/// What is known of the running turn.
#[derive(Default)]
struct Course {
    acknowledged: bool,
    cancelled: bool,
    was_refused: bool,
    /// The message that the reply's last text belongs to.
    message: Option<Value>,
    calls: Calls,
    questions: JoinSet<(RawJsonRpcId, Value, bool)>,
}

#[async_trait]
impl Runtime for Acp {
    async fn start(&self, launch: &Launch) -> Result<Box<dyn Run>> {
        let started = std::time::Instant::now();
        let process = launch.supervise().await?;
        process.start(&launch.agent().command).await?;
        let mut wire = Wire::new(process).ok_or_else(|| failed("it has no pipes"))?;
        let patience = launch.host.period(|periods| periods.ready_ms).saturating_sub(started.elapsed());
        let Ok(opened) = tokio::time::timeout(patience, open::open(&mut wire, launch)).await else {
            return Err(failed(wire.explain("it was not ready in time".into()).await));
        };
        Ok(Box::new(AcpRun { wire, opened: opened?, unproven: launch.conversation().is_some() }))
    }
}

#[async_trait]
impl Run for AcpRun {
    fn conversation(&self) -> Option<String> {
        Some(self.opened.conversation.clone())
    }

    async fn turn(&mut self, turn: &Turn) -> TurnEnd {
        let (conversation, mut course) = (self.opened.conversation.clone(), Course::default());
        let blocks = turn.parts().iter().map(|part| self.block(part)).collect();
        let (prompt, mut written) =
            (self.wire.request("session/prompt", v1::PromptRequest::new(conversation.clone(), blocks)), false);
        let ending = loop {
            let heard = tokio::select! {
                biased;
                () = turn.stopping(), if !course.cancelled => {
                    course.cancelled = true;
                    self.wire.notify("session/cancel", v1::CancelNotification::new(conversation.clone()));
                    continue;
                }
                Some(Ok((id, request, allowed))) = course.questions.join_next() => {
                    course.was_refused |= !allowed;
                    self.decide(id, &request, (!turn.stop_requested()).then_some(allowed));
                    continue;
                }
                heard = self.wire.hear() => heard,
            };
            match heard {
                // An agent that acknowledges can also refuse, which returns the input to the inbox.
                Heard::Written if !self.opened.acknowledges && !std::mem::replace(&mut written, true) => {
                    turn.submitted()
                }
                Heard::Answer(id, Ok(_)) if id == prompt && self.opened.acknowledges => course.acknowledge(turn),
                Heard::Answer(id, answer) if id == prompt => break answer,
                Heard::Notification(method, params) => match Update::read(&method, params, Some(&conversation)) {
                    Update::Idle(ending)
                        if self.opened.acknowledges && (course.acknowledged || ending["stopReason"].is_string()) =>
                    {
                        break Ok(ending);
                    }
                    update => course.record(turn, update, !self.opened.acknowledges).await,
                },
                Heard::Request(id, method, request) if &*method == ASK && course.questions.len() < OPEN_QUESTIONS => {
                    let (question, turn) = (course.calls.question(&request), turn.share());
                    course.acknowledge(&turn);
                    course.questions.spawn(async move { (id, request, turn.ask(question).await.unwrap_or(false)) });
                }
                Heard::Request(id, method, _) => self.decline(id, &method),
                Heard::Garbage(cause) => return TurnEnd::Lost(self.wire.explain(cause).await),
                Heard::Closed(cause) => return TurnEnd::Lost(cause),
                Heard::Written | Heard::Answer(..) => {}
            }
        };
        let unproven = std::mem::take(&mut self.unproven);
        match ending {
            // Codex can say that it resumed a conversation whose transcript is gone, and then refuse every prompt.
            Err(cause)
                if unproven && self.opened.acknowledges && !course.acknowledged && cause.contains(&conversation) =>
            {
                TurnEnd::Undelivered(Error::new(
                    Code::ResumeFailed,
                    format!("the agent cannot load conversation {conversation}: {cause}"),
                ))
            }
            Ok(ending) => course.end(turn, &ending).await,
            Err(cause) => TurnEnd::Failed(cause),
        }
    }

    async fn idle(&mut self) -> Idle {
        loop {
            match self.wire.hear().await {
                Heard::Notification(method, params) => {
                    match Update::read(&method, params, Some(&self.opened.conversation)) {
                        // A prompt would land in work that the agent began by itself.
                        Update::Working => {
                            return Idle::Occupied { reason: "it is working on its own".into(), watched: true };
                        }
                        Update::Idle(_) => return Idle::Available,
                        _ => {}
                    }
                }
                Heard::Request(id, method, _) => self.decline(id, &method),
                Heard::Garbage(cause) => return Idle::Ended(Some(failed(cause))),
                Heard::Closed(cause) => return Idle::Ended(Some(failed(cause))),
                Heard::Written | Heard::Answer(..) => {}
            }
        }
    }
}

impl AcpRun {
    fn block(&self, part: &Part) -> v1::ContentBlock {
        match part {
            Part::Text(text) => text.clone().into(),
            Part::Image(Attachment { data: Some(data), media_type: Some(kind), .. }) if self.opened.takes_images => {
                v1::ContentBlock::Image(v1::ImageContent::new(data.clone(), kind.clone()))
            }
            Part::Image(Attachment { path, .. }) | Part::File(Attachment { path, .. }) => {
                let uri = format!("file://{}", utf8_percent_encode(path, IN_PATH));
                v1::ContentBlock::ResourceLink(v1::ResourceLink::new(path.rsplit('/').next().unwrap_or(path), uri))
            }
        }
    }

    /// Answers a request for permission, or with no decision cancels it. Only an option for this once will do,
    /// because the agent would keep any other beyond the reach of the session's policy.
    fn decide(&mut self, id: RawJsonRpcId, request: &Value, allowed: Option<bool>) {
        let wanted = allowed.map(|allowed| if allowed { "allow_once" } else { "reject_once" });
        let option = request["options"]
            .as_array()
            .into_iter()
            .flatten()
            .find(|option| wanted.is_some_and(|kind| option["kind"] == kind));
        let outcome = match option.and_then(|option| option["optionId"].as_str()) {
            Some(option) => {
                v1::RequestPermissionOutcome::Selected(v1::SelectedPermissionOutcome::new(option.to_owned()))
            }
            None => v1::RequestPermissionOutcome::Cancelled,
        };
        self.wire.answer(id, v1::RequestPermissionResponse::new(outcome));
    }

    fn decline(&mut self, id: RawJsonRpcId, method: &str) {
        if method == ASK { self.decide(id, &Value::Null, None) } else { self.wire.refuse(id) }
    }
}

impl Course {
    fn acknowledge(&mut self, turn: &Turn) {
        if !std::mem::replace(&mut self.acknowledged, true) {
            turn.acknowledge();
        }
    }

    /// If the turn is over, the agent's output is still read, so that it is not left blocked on it.
    async fn record(&mut self, turn: &Turn, update: Update, is_evidence: bool) {
        // Other updates come whether or not there was a prompt.
        if is_evidence && matches!(update, Update::Reply(_) | Update::Thought(_) | Update::Tool(_)) {
            self.acknowledge(turn);
        }
        let _ = match update {
            Update::Reply(words) if !words.text.is_empty() => {
                let follows_another =
                    self.message.replace(words.message.clone()).is_some_and(|last| last != words.message);
                turn.say([if follows_another { "\n\n" } else { "" }, &words.text].concat()).await
            }
            Update::Thought(text) => turn.think(text).await,
            Update::Tool(change) if let Some(call) = self.calls.change(&change) => turn.tool_call(call).await,
            _ => Ok(()),
        };
    }

    async fn end(self, turn: &Turn, ending: &Value) -> TurnEnd {
        if let Some(usage) = update::usage_of(ending) {
            let _ = turn.usage(usage).await;
        }
        TurnEnd::Failed(match ending["stopReason"].as_str().unwrap_or("end_turn") {
            "end_turn" => return TurnEnd::Completed,
            "error" => wire::describe(&ending["error"]),
            "cancelled" if self.was_refused => "the agent gave up, because a permission was refused".into(),
            reason => format!("the agent stopped: {reason}"),
        })
    }
}
