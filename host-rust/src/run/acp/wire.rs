//! JSON-RPC over an agent's pipes.
//!
//! The protocol's library parses the messages. Its connection queues them without bound, so here they are pulled one
//! at a time, and an agent that floods waits on its pipe.

use crate::Process;
use crate::run::pipe::{Reader, Tail};
use agent_client_protocol::{
    RawJsonRpcError, RawJsonRpcId, RawJsonRpcMessage, RawJsonRpcParams, RawJsonRpcResponse, TransportFrame,
};
use serde::Serialize;
use serde_json::Value;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;
use tokio::io::AsyncWriteExt;
use tokio::task::JoinHandle;
use tokio::time::timeout;

/// The longest message either way, which has room for the largest input with its escapes.
const MESSAGE_BYTES: usize = 128 << 20;
/// How long an agent whose output has ended gets to exit, so that the report can say how it did.
const EXIT_PATIENCE: Duration = Duration::from_secs(3);
const STEPS_PER_YIELD: u8 = 32;
/// How long standard error, which another task reads, gets to catch up before it is quoted.
const CATCH_UP: Duration = Duration::from_millis(50);
const QUOTED_CHARACTERS: usize = 200;

pub enum Heard {
    Answer(i64, Result<Value, String>),
    Notification(Arc<str>, Value),
    Request(RawJsonRpcId, Arc<str>, Value),
    /// All that was sent so far is in the agent's pipe.
    Written,
    /// A line that is no message.
    Garbage(String),
    /// Nothing more will be heard, for this cause.
    Closed(String),
}

pub struct Wire {
    pub process: Process,
    input: Option<crate::ProcessInput>,
    unsent: VecDeque<u8>,
    output: Reader,
    unread: Vec<u8>,
    /// Where the next line starts, and how far its end has been looked for.
    start: usize,
    searched: usize,
    complaints: Arc<Tail>,
    complaining: JoinHandle<()>,
    requests: i64,
    steps: u8,
}

impl Drop for Wire {
    fn drop(&mut self) {
        self.complaining.abort();
    }
}

fn quote(line: &[u8]) -> String {
    let start = String::from_utf8_lossy(&line[..line.len().min(4 * QUOTED_CHARACTERS)]);
    format!("{:?}", start.trim().chars().take(QUOTED_CHARACTERS).collect::<String>())
}

impl Wire {
    pub fn new(mut process: Process) -> Option<Self> {
        let (input, stdout, stderr) = (process.stdin.take(), process.stdout.take()?, process.stderr.take()?);
        let (output, errors, complaints) =
            (Reader::new(&process, stdout), Reader::new(&process, stderr), Arc::<Tail>::default());
        let tail = complaints.clone();
        let complaining = tokio::spawn(async move { tail.follow(errors).await });
        Some(Self {
            process,
            input,
            unsent: VecDeque::new(),
            output,
            unread: Vec::new(),
            start: 0,
            searched: 0,
            complaints,
            complaining,
            requests: 0,
            steps: 0,
        })
    }

    fn send(&mut self, message: agent_client_protocol::Result<RawJsonRpcMessage>) {
        let line = message.and_then(|message| TransportFrame::Single(message).to_json()).unwrap_or_default();
        self.unsent.extend(line.bytes().chain([b'\n']));
    }

    /// Messages are written while [`hear`](Self::hear) is waited for.
    pub fn request(&mut self, method: &str, params: impl Serialize) -> i64 {
        self.requests += 1;
        self.send(RawJsonRpcMessage::request(
            method.into(),
            serde_json::json!(params),
            RawJsonRpcId::Number(self.requests),
        ));
        self.requests
    }

    pub fn notify(&mut self, method: &str, params: impl Serialize) {
        self.send(RawJsonRpcMessage::notification(method.into(), serde_json::json!(params)));
    }

    pub fn answer(&mut self, id: RawJsonRpcId, result: impl Serialize) {
        self.send(Ok(RawJsonRpcResponse::new(id, Ok(serde_json::json!(result))).into()));
    }

    pub fn refuse(&mut self, id: RawJsonRpcId) {
        self.send(Ok(RawJsonRpcResponse::new(id, Err(RawJsonRpcError::new(-32601, "Method not found").into())).into()));
    }

    /// A cause, with the end of the agent's standard error.
    pub async fn explain(&self, cause: String) -> String {
        tokio::time::sleep(CATCH_UP).await;
        self.complaints.explain(cause)
    }

    /// Cancelling the call loses nothing.
    pub async fn hear(&mut self) -> Heard {
        loop {
            // A count of its own, because using up the task's budget would stop whatever is polled after this.
            self.steps = self.steps.wrapping_add(1);
            if self.steps.is_multiple_of(STEPS_PER_YIELD) {
                tokio::task::yield_now().await;
            }
            if let Some(length) = self.unread[self.searched..].iter().position(|byte| *byte == b'\n') {
                let line = &self.unread[self.start..self.searched + length];
                (self.start, self.searched) = (self.searched + length + 1, self.searched + length + 1);
                match line.trim_ascii() {
                    [] => continue,
                    line => return parse(line),
                }
            }
            self.unread.drain(..std::mem::take(&mut self.start));
            self.searched = self.unread.len();
            if self.unread.len().max(self.unsent.len()) > MESSAGE_BYTES {
                return Heard::Closed(
                    self.complaints.explain(format!("it sent, or left unread, over {MESSAGE_BYTES} bytes at once")),
                );
            }
            let (unsent, input) = (self.unsent.as_slices().0, self.input.as_mut());
            tokio::select! {
                biased;
                Some(written) = async { Some(input.filter(|_| !unsent.is_empty())?.write(unsent).await) } => match written {
                    Ok(count) if self.unsent.drain(..count).len() > 0 && self.unsent.is_empty() => return Heard::Written,
                    Ok(_) => {}
                    Err(_) => self.input = None,
                },
                more = self.output.read(&mut self.unread) => if !more {
                    return Heard::Closed(self.epitaph().await);
                },
            }
        }
    }

    async fn epitaph(&mut self) -> String {
        let exit = timeout(EXIT_PATIENCE, self.process.wait()).await;
        if exit.is_ok() && !self.complaining.is_finished() {
            let _ = timeout(EXIT_PATIENCE, &mut self.complaining).await;
        }
        let cause = match exit {
            Ok(Some(exit)) => exit.err().unwrap_or_else(|| "it exited".into()),
            Ok(None) => crate::run::process::UNSEEN.into(),
            Err(_) => "it closed its output".into(),
        };
        match self.unread.trim_ascii() {
            [] => self.complaints.explain(cause),
            partial => self.complaints.explain(format!("{cause}, in the middle of the message {}", quote(partial))),
        }
    }
}

fn parse(line: &[u8]) -> Heard {
    let value = |params: Option<RawJsonRpcParams>| params.map_or(Value::Null, RawJsonRpcParams::into_value);
    let number = |id| if let RawJsonRpcId::Number(number) = id { number } else { 0 };
    match TransportFrame::parse_json(String::from_utf8_lossy(line).trim_start_matches('\u{feff}')) {
        TransportFrame::Single(RawJsonRpcMessage::Request(request)) => {
            Heard::Request(request.id, request.method, value(request.params))
        }
        TransportFrame::Single(RawJsonRpcMessage::Notification(notice)) => {
            Heard::Notification(notice.method, value(notice.params))
        }
        TransportFrame::Single(RawJsonRpcMessage::Response(RawJsonRpcResponse::Result { id, result })) => {
            Heard::Answer(number(id), Ok(result))
        }
        TransportFrame::Single(RawJsonRpcMessage::Response(RawJsonRpcResponse::Error { id, error })) => {
            Heard::Answer(number(id), Err(describe(&serde_json::json!(error))))
        }
        _ => Heard::Garbage(format!("it printed {}, which is not an ACP message", quote(line))),
    }
}

/// A JSON-RPC error in words. Agents often keep the cause in its data.
pub fn describe(error: &Value) -> String {
    let (message, data) = (error["message"].as_str().unwrap_or("it gave no reason"), &error["data"]);
    match [&data["details"], &data["message"], data].into_iter().find_map(Value::as_str) {
        Some(details) if !message.contains(details) => format!("{message}: {details}"),
        _ => message.into(),
    }
}
