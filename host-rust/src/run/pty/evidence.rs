//! What a terminal program is known to have done. The screen is never taken for evidence.

use crate::run::launch::failed;
use crate::{Launch, Result, os};
use async_trait::async_trait;
use serde_json::Value;
use std::path::PathBuf;

/// A longer record is dropped.
pub const RECORD_BYTES: usize = 64 << 20;

pub struct Sign {
    pub conversation: Option<String>,
    pub kind: Kind,
}

pub enum Kind {
    Prompted(String),
    Said(String),
    Ended(Result<(), String>),
}

/// Which conversation a prompt would go to.
pub enum Identity {
    /// The evidence will say, if it says anything.
    Untold,
    Missing,
    Known(String),
    Several,
}

#[async_trait]
pub trait Evidence: Send + Sync {
    /// What has happened since the last call. It never waits.
    fn gather(&mut self, signs: &mut Vec<Sign>);

    /// Returns when there may be more. Evidence that can only be polled never does.
    async fn arrived(&mut self) {
        std::future::pending().await
    }

    fn identity(&self) -> Identity {
        Identity::Untold
    }

    /// The last prompts of the resumed conversation, once.
    fn take_history(&mut self) -> Option<Vec<String>> {
        None
    }
}

/// JSON objects that the program's hooks write to a file, as Claude Code and Gemini CLI give them to a hook.
pub struct Hooks {
    pub path: PathBuf,
    mailbox: os::Mailbox,
    unread: Vec<u8>,
}

impl Hooks {
    pub fn listen(launch: &Launch) -> Result<Self> {
        let folder = launch.host.lives.runs_folder();
        let path = folder.join(format!("{}.hooks", launch.spawn.run));
        let mailbox = os::create_private_folder(folder).and_then(|()| os::Mailbox::create(&path)).map_err(failed)?;
        Ok(Self { path, mailbox, unread: Vec::new() })
    }
}

impl Drop for Hooks {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.path);
    }
}

#[async_trait]
impl Evidence for Hooks {
    fn gather(&mut self, signs: &mut Vec<Sign>) {
        let known = self.unread.len();
        while self.unread.len() < RECORD_BYTES && self.mailbox.take(&mut self.unread) {}
        if self.unread.len() == known {
            return;
        }
        let mut used = 0;
        loop {
            let rest = &self.unread[used..];
            let mut records = serde_json::Deserializer::from_slice(rest).into_iter::<Value>();
            used += match records.next() {
                Some(Ok(record)) => {
                    of_hook(&record, signs);
                    records.byte_offset()
                }
                Some(Err(error)) if !error.is_eof() || rest.len() >= RECORD_BYTES => {
                    let stray = rest.len() - rest.trim_ascii_start().len();
                    rest[stray..].iter().position(|byte| *byte == b'\n').map_or(rest.len(), |end| stray + end + 1)
                }
                _ => break,
            };
        }
        self.unread.drain(..used);
    }

    async fn arrived(&mut self) {
        self.mailbox.arrived().await;
    }
}

fn of_hook(record: &Value, signs: &mut Vec<Sign>) {
    let text = |names: &[&str]| names.iter().find_map(|name| record[name].as_str()).map(String::from);
    let kinds = match record["hook_event_name"].as_str().unwrap_or_default() {
        "UserPromptSubmit" | "BeforeAgent" => vec![Kind::Prompted(text(&["prompt"]).unwrap_or_default())],
        "Stop" | "AfterAgent" => {
            vec![
                Kind::Said(text(&["last_assistant_message", "prompt_response"]).unwrap_or_default()),
                Kind::Ended(Ok(())),
            ]
        }
        "StopFailure" => {
            vec![Kind::Ended(Err(text(&["error_details", "error"]).unwrap_or_else(|| "it failed".into())))]
        }
        _ => Vec::new(),
    };
    signs.extend(kinds.into_iter().map(|kind| Sign { conversation: text(&["session_id"]), kind }));
}
