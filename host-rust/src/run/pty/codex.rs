//! Codex's transcripts, which it calls rollouts. One belongs to a run only if that run's processes hold it open: the
//! newest file in a folder could be any other run's.

use super::evidence::{Evidence, Identity, Kind, RECORD_BYTES, Sign};
use crate::os;
use crate::run::servers::Server;
use serde_json::{Value, json};
use std::collections::{BTreeMap, VecDeque};
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

/// How much of the end of a resumed rollout is read, and how many of its prompts are kept.
const HISTORY_BYTES: u64 = 4 << 20;
const ID_BYTES: usize = 36;
const BETWEEN_SEARCHES: Duration = Duration::from_millis(100);

pub struct Rollouts {
    supervisor: u32,
    started: SystemTime,
    searched: Option<Instant>,
    /// By conversation. Codex locks one before it has a rollout.
    held: BTreeMap<String, Option<Rollout>>,
    /// Where the last prompt went.
    current: Option<String>,
    /// The conversations that were open then.
    left: Vec<String>,
    history: VecDeque<String>,
    history_prompts: usize,
}

struct Rollout {
    file: BufReader<File>,
    line: Vec<u8>,
    /// It is one of Codex's own subagents.
    is_helper: bool,
}

/// The arguments that give Codex these servers. Variables go by name, so that no value is on a command line.
pub fn arguments(servers: Vec<Server>) -> Vec<String> {
    let setting = |server| match server {
        Server::Http { name, url } => format!("mcp_servers.{name}={{url={}}}", json!(url)),
        Server::Stdio { name, program, arguments, env } => {
            let names: Vec<_> = env.into_iter().map(|(name, _)| name).collect();
            format!(
                "mcp_servers.{name}={{command={},args={},env_vars={}}}",
                json!(program),
                json!(arguments),
                json!(names)
            )
        }
    };
    servers.into_iter().flat_map(|server| ["--config".into(), setting(server)]).collect()
}

/// The conversation that a file is of, and whether the file is its rollout.
fn conversation_of(path: &Path) -> Option<(&str, bool)> {
    let name = path.file_name()?.to_str()?;
    match name.strip_prefix("rollout-").and_then(|name| name.strip_suffix(".jsonl")) {
        Some(rest) => Some((rest.get(rest.len().checked_sub(ID_BYTES)?..)?, true)),
        None if path.parent()?.ends_with("thread-writer-locks") => {
            Some((name.strip_suffix(".lock").filter(|id| id.len() == ID_BYTES)?, false))
        }
        None => None,
    }
}

impl Rollout {
    fn open(path: &Path) -> Option<Self> {
        let mut rollout = Self { file: BufReader::new(File::open(path).ok()?), line: Vec::new(), is_helper: false };
        rollout.is_helper = rollout.next()?["payload"]["source"].is_object();
        let skipped = rollout.file.get_ref().metadata().ok()?.len().saturating_sub(HISTORY_BYTES);
        if skipped > rollout.file.stream_position().ok()? {
            rollout.file.seek(SeekFrom::Start(skipped)).ok()?;
        }
        Some(rollout)
    }

    /// The next whole line. One that cannot be read is null.
    fn next(&mut self) -> Option<Value> {
        let room = RECORD_BYTES - self.line.len();
        self.file.by_ref().take(room as u64).read_until(b'\n', &mut self.line).ok()?;
        let whole = self.line.ends_with(b"\n") || self.line.len() == RECORD_BYTES;
        whole.then(|| serde_json::from_slice(&std::mem::take(&mut self.line)).unwrap_or_default())
    }
}

fn kind_of(record: &Value) -> Option<Kind> {
    let (event, item) = (&record["payload"], &record["payload"]["item"]);
    let text = || item["content"].as_array().into_iter().flatten().filter_map(|part| part["text"].as_str()).collect();
    Some(match (record["type"].as_str()?, event["type"].as_str()?, item["type"].as_str()) {
        ("event_msg", "item_completed", Some("UserMessage")) => Kind::Prompted(text()),
        ("event_msg", "item_completed", Some("AgentMessage")) => Kind::Said(text()),
        ("event_msg", "task_complete", _) => {
            Kind::Ended(event["error"]["message"].as_str().map_or(Ok(()), |cause| Err(cause.into())))
        }
        ("event_msg", "turn_aborted", _) => Kind::Ended(Err("it was interrupted in its terminal".into())),
        _ => return None,
    })
}

impl Rollouts {
    pub fn of(supervisor: u32, history_prompts: usize) -> Self {
        let started = SystemTime::now();
        Self {
            supervisor,
            history_prompts,
            started,
            searched: None,
            held: BTreeMap::new(),
            current: None,
            left: Vec::new(),
            history: VecDeque::new(),
        }
    }

    fn search(&mut self) {
        let files = os::open_files(self.supervisor);
        self.held.retain(|id, rollout| {
            rollout.is_some() || files.iter().any(|path| conversation_of(path).is_some_and(|(open, _)| open == id))
        });
        for path in &files {
            let Some((id, is_rollout)) = conversation_of(path) else { continue };
            let rollout = self.held.entry(id.into()).or_default();
            if is_rollout && rollout.is_none() {
                *rollout = Rollout::open(path);
            }
        }
        self.searched = Some(Instant::now());
    }
}

impl Evidence for Rollouts {
    fn gather(&mut self, signs: &mut Vec<Sign>) {
        if self.searched.is_none_or(|searched| searched.elapsed() >= BETWEEN_SEARCHES) {
            self.search();
        }
        for (id, rollout) in &mut self.held {
            let Some(rollout) = rollout.as_mut().filter(|rollout| !rollout.is_helper) else { continue };
            while let Some(record) = rollout.next() {
                let written = record["timestamp"].as_str().and_then(|time| humantime::parse_rfc3339(time).ok());
                match kind_of(&record) {
                    Some(kind) if written.is_some_and(|written| written >= self.started) => {
                        if matches!(kind, Kind::Prompted(_)) {
                            self.current = Some(id.clone());
                        }
                        signs.push(Sign { conversation: Some(id.clone()), kind });
                    }
                    Some(Kind::Prompted(text)) => {
                        self.history.push_back(text);
                        self.history.drain(..self.history.len().saturating_sub(self.history_prompts));
                    }
                    _ => {}
                }
            }
        }
        if signs.iter().any(|sign| matches!(sign.kind, Kind::Prompted(_))) {
            self.left = self.held.keys().cloned().collect();
        }
    }

    /// A person can open another conversation, and Codex keeps the old one open. Only a prompt shows which is in use.
    fn identity(&self) -> Identity {
        let is_helper = |rollout: &Option<Rollout>| rollout.as_ref().is_some_and(|rollout| rollout.is_helper);
        let opened_since = self.held.iter().filter(|(id, rollout)| !is_helper(rollout) && !self.left.contains(id));
        let mut candidates = opened_since.map(|(id, _)| id).chain(&self.current);
        match (candidates.next(), candidates.next()) {
            (None, _) => Identity::Missing,
            (Some(id), None) => Identity::Known(id.clone()),
            _ => Identity::Several,
        }
    }

    fn take_history(&mut self) -> Option<Vec<String>> {
        (!self.history.is_empty()).then(|| std::mem::take(&mut self.history).into())
    }
}
