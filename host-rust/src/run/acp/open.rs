//! From a started agent to one that is in the session's conversation, with its model and mode.

use super::update::{History, Update};
use super::wire::{Heard, Wire};
use crate::contract::Observation;
use crate::run::launch::failed;
use crate::run::servers::{self, Server};
use crate::{Code, Error, Launch, Result};
use agent_client_protocol::v1::schema as v1;
use serde_json::{Value, json};
use std::time::Duration;

/// Some programs print a banner first. After one, an agent has this long to show that it speaks the protocol.
const AFTER_BANNER: Duration = Duration::from_secs(10);
const BANNER_LINES: usize = 16;

pub struct Opened {
    pub conversation: String,
    /// The second version of the protocol acknowledges each prompt, so it is used wherever it is offered.
    pub acknowledges: bool,
    pub takes_images: bool,
}

struct Opening<'a> {
    wire: &'a mut Wire,
    launch: &'a Launch,
    history: History,
    second: bool,
}

pub async fn open(wire: &mut Wire, launch: &Launch) -> Result<Opened> {
    let greeting = initialize(wire).await?;
    let second = match greeting["protocolVersion"].as_u64() {
        Some(version @ (1 | 2)) => version == 2,
        _ => return Err(failed(format!("it speaks version {} of ACP, not 1 or 2", greeting["protocolVersion"]))),
    };
    let (older, newer) = (&greeting["agentCapabilities"], &greeting["capabilities"]["session"]);
    let mut opening = Opening { wire, launch, history: History::default(), second };
    let (conversation, offer) = opening.enter(if second { newer } else { &older["sessionCapabilities"] }).await?;
    for (category, value) in [("model", &launch.agent().model), ("mode", &launch.agent().mode)] {
        if let Some(value) = value {
            opening.choose(&conversation, &offer, category, value).await?;
        }
    }
    let takes_images = older["promptCapabilities"]["image"] == true || newer["prompt"]["image"].is_object();
    Ok(Opened { conversation, acknowledges: second, takes_images })
}

/// One request has the fields of both versions, and the agent answers in the latest that it knows.
async fn initialize(wire: &mut Wire) -> Result<Value> {
    let info = v1::Implementation::new("tenure", env!("CARGO_PKG_VERSION"));
    let request =
        json!({ "protocolVersion": 2, "info": info, "capabilities": {}, "clientInfo": info, "clientCapabilities": {} });
    let (id, mut banner) = (wire.request("initialize", request), Vec::new());
    loop {
        let patience = if banner.is_empty() { Duration::MAX } else { AFTER_BANNER };
        match tokio::time::timeout(patience, wire.hear()).await {
            Ok(Heard::Answer(answered, answer)) if answered == id => {
                return answer.map_err(|cause| failed(format!("it refused to start: {cause}")));
            }
            Ok(Heard::Garbage(cause)) if banner.len() < BANNER_LINES => banner.push(cause),
            Ok(Heard::Garbage(_)) | Err(_) => return Err(failed(wire.explain(banner.swap_remove(0)).await)),
            Ok(Heard::Closed(cause)) => {
                return Err(failed(banner.first().map_or(cause.clone(), |first| format!("{first}; {cause}"))));
            }
            Ok(Heard::Request(id, ..)) => wire.refuse(id),
            Ok(_) => {}
        }
    }
}

impl Opening<'_> {
    /// The inner error is the agent's refusal.
    async fn call(&mut self, method: &str, params: Value) -> Result<Result<Value, String>> {
        let id = self.wire.request(method, params);
        loop {
            match self.wire.hear().await {
                Heard::Answer(answered, answer) if answered == id => return Ok(answer),
                Heard::Notification(method, params) => {
                    self.history.note(Update::read(&method, params, None), self.launch.history_prompts());
                }
                Heard::Request(id, ..) => self.wire.refuse(id),
                Heard::Garbage(cause) => return Err(failed(self.wire.explain(cause).await)),
                Heard::Closed(cause) => return Err(failed(cause)),
                Heard::Answer(..) | Heard::Written => {}
            }
        }
    }

    fn server(&self, server: Server) -> Value {
        let mut value = json!(match server {
            Server::Http { name, url } => v1::McpServer::Http(v1::McpServerHttp::new(name, url)),
            Server::Stdio { name, program, arguments, env } => {
                let env = env.into_iter().map(|(name, value)| v1::EnvVariable::new(name, value)).collect();
                v1::McpServer::Stdio(v1::McpServerStdio::new(name, program).args(arguments).env(env))
            }
        });
        if self.second && value["type"].is_null() {
            value["type"] = "stdio".into();
        }
        value
    }

    /// Gives the conversation's id, and what the agent offers in it.
    async fn enter(&mut self, abilities: &Value) -> Result<(String, Value)> {
        let (launch, spawn) = (self.launch, &self.launch.spawn);
        let servers: Vec<_> = servers::of(launch)?.into_iter().map(|server| self.server(server)).collect();
        let place = json!({ "cwd": spawn.cwd, "mcpServers": servers });
        let within = |id: &str| json!({ "sessionId": id, "cwd": spawn.cwd, "mcpServers": servers });
        if let Some(id) = launch.conversation() {
            let mut request = within(id);
            if self.second && spawn.wants_history {
                request["replayFrom"] = json!({ "type": "start" });
            }
            let resumes = self.second || (abilities["resume"].is_object() && !spawn.wants_history);
            let offer = self.call(if resumes { "session/resume" } else { "session/load" }, request).await?;
            let offer = offer.map_err(|cause| {
                Error::new(Code::ResumeFailed, format!("the agent cannot load conversation {id}: {cause}"))
            })?;
            if spawn.wants_history {
                launch.report(Observation::History(std::mem::take(&mut self.history).prompts())).await?;
            }
            return Ok((id.into(), offer));
        }
        let offer = match spawn.fork.as_ref().filter(|_| abilities["fork"].is_object()) {
            Some(source) if let Ok(offer) = self.call("session/fork", within(source)).await? => {
                launch.report(Observation::Forked).await?;
                offer
            }
            _ => self
                .call("session/new", place)
                .await?
                .map_err(|cause| failed(format!("it made no conversation: {cause}")))?,
        };
        Ok((offer["sessionId"].as_str().ok_or_else(|| failed("it gave its conversation no id"))?.into(), offer))
    }

    /// Agents forget both the model and the mode when they load a conversation, so this is done for every run.
    async fn choose(&mut self, conversation: &str, offer: &Value, category: &str, value: &str) -> Result<()> {
        let items = |list: &Value| list.as_array().cloned().unwrap_or_default();
        let option = items(&offer["configOptions"]).into_iter().find(|option| option["category"] == category);
        let (method, mut request, choices) = match option {
            Some(option) if option["currentValue"] == value => return Ok(()),
            Some(option) if self.second => (
                "session/set_config_option",
                json!({ "configId": option["configId"], "type": "id", "value": value }),
                items(&option["options"]),
            ),
            Some(option) => (
                "session/set_config_option",
                json!({ "configId": option["id"], "value": value }),
                items(&option["options"]),
            ),
            None if category == "model" => {
                ("session/set_model", json!({ "modelId": value }), items(&offer["models"]["availableModels"]))
            }
            None if offer["modes"]["currentModeId"] == value => return Ok(()),
            None => ("session/set_mode", json!({ "modeId": value }), items(&offer["modes"]["availableModes"])),
        };
        request["sessionId"] = conversation.into();
        self.call(method, request).await?.map(drop).map_err(|cause| {
            let names: Vec<_> = choices
                .iter()
                .filter_map(|choice| ["value", "id", "modelId"].iter().find_map(|name| choice[name].as_str()))
                .collect();
            let known = if names.is_empty() { String::new() } else { format!("; it offers {}", names.join(", ")) };
            Error::at(category, format!("the agent refuses {value:?} ({cause}){known}"))
        })
    }
}
