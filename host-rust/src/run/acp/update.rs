//! What an agent says of its conversation. The protocol's two versions differ in small ways, and the second is a
//! preview, so updates are read field by field and what is not known is passed over.

use crate::{Question, ToolCallEvent, UsageEvent};
use serde_json::{Value, json};
use std::collections::VecDeque;

const PROMPT_BYTES: usize = 4 << 20;
const CALLS_KEPT: usize = 256;
/// A larger input or output of a tool is cut.
const DETAIL_BYTES: usize = 64 << 10;
/// What agents put in their history as if the user had said it.
const SYNTHETIC: [&str; 3] = ["<session_context>", "[Function Response:", "[Request interrupted by user"];

pub struct Words {
    pub message: Value,
    pub text: String,
}

pub enum Update {
    Prompt(Words),
    Reply(Words),
    Thought(String),
    Tool(Value),
    Working,
    /// With the turn's ending, if a turn ended.
    Idle(Value),
    Other,
}

fn text_of(content: &Value) -> String {
    match (content, content["type"].as_str()) {
        (Value::Array(blocks), _) => blocks.iter().map(text_of).collect(),
        (_, Some("text")) => content["text"].as_str().unwrap_or_default().into(),
        (_, Some("resource_link")) => content["uri"].as_str().unwrap_or_default().into(),
        (_, Some(kind)) => format!("[{kind}]"),
        (_, None) => String::new(),
    }
}

impl Update {
    /// With `conversation`, an update on any other is passed over.
    pub fn read(method: &str, mut params: Value, conversation: Option<&str>) -> Self {
        if method != "session/update" || conversation.is_some_and(|own| params["sessionId"] != own) {
            return Self::Other;
        }
        let update = params.get_mut("update").map(Value::take).unwrap_or_default();
        let words = || Words { message: update["messageId"].clone(), text: text_of(&update["content"]) };
        match update["sessionUpdate"].as_str().unwrap_or_default() {
            "user_message" | "user_message_chunk" => Self::Prompt(words()),
            "agent_message" | "agent_message_chunk" => Self::Reply(words()),
            "agent_thought" | "agent_thought_chunk" => Self::Thought(words().text),
            "tool_call" | "tool_call_update" => Self::Tool(update),
            "state_update" if update["state"] == "idle" => Self::Idle(update),
            "state_update" => Self::Working,
            _ => Self::Other,
        }
    }
}

pub fn usage_of(ending: &Value) -> Option<UsageEvent> {
    let usage = ending.get("usage").filter(|usage| usage.is_object())?;
    Some(UsageEvent { input_tokens: usage["inputTokens"].as_u64(), output_tokens: usage["outputTokens"].as_u64() })
}

/// The last prompts that an agent replays as it loads a conversation. Nothing else of a replay is kept.
#[derive(Default)]
pub struct History(VecDeque<Words>);

impl History {
    pub fn note(&mut self, update: Update, kept: usize) {
        let Update::Prompt(words) = update else { return };
        match self.0.back_mut() {
            Some(last) if !words.message.is_null() && last.message == words.message => {
                last.text.extend((last.text.len() < PROMPT_BYTES).then_some(words.text));
            }
            _ => {
                self.0.retain(|earlier| !earlier.is_synthetic());
                self.0.drain(..self.0.len().saturating_sub(kept));
                self.0.push_back(words);
            }
        }
    }

    pub fn prompts(self) -> Vec<String> {
        self.0.into_iter().filter(|words| !words.is_synthetic()).map(|words| words.text).collect()
    }
}

impl Words {
    fn is_synthetic(&self) -> bool {
        SYNTHETIC.iter().any(|start| self.text.trim_start().starts_with(start))
    }
}

/// A turn's tool calls. An update carries only what changed.
#[derive(Default)]
pub struct Calls(VecDeque<Value>);

impl Calls {
    fn merged(&mut self, update: &Value) -> (Value, &Value) {
        let known = self.0.iter().position(|call| call["toolCallId"] == update["toolCallId"]);
        let before = known.and_then(|index| self.0.remove(index)).unwrap_or_default();
        let mut call = before.clone();
        for name in ["toolCallId", "name", "title", "kind", "status", "rawInput", "rawOutput", "content", "_meta"] {
            match update[name].to_string() {
                _ if update[name].is_null() => {}
                text if text.len() <= DETAIL_BYTES => call[name] = update[name].clone(),
                text => {
                    call[name] =
                        format!("too long to show; it starts {}", &text[..text.floor_char_boundary(DETAIL_BYTES)])
                            .into()
                }
            }
        }
        self.0.truncate(CALLS_KEPT - 1);
        self.0.push_front(call);
        (before, &self.0[0])
    }

    /// An event, if the call has a new title or status.
    pub fn change(&mut self, update: &Value) -> Option<ToolCallEvent> {
        let (before, call) = self.merged(update);
        let text = |name, default: &str| call[name].as_str().unwrap_or(default).to_owned();
        let output = if call["rawOutput"].is_null() { &call["content"] } else { &call["rawOutput"] };
        (before.is_null() || ["title", "status"].iter().any(|name| before[name] != call[name])).then(|| ToolCallEvent {
            id: text("toolCallId", ""),
            title: text("title", "a tool"),
            status: text("status", "pending"),
            detail: Some(json!({ "kind": call["kind"], "input": call["rawInput"], "output": output }).to_string()),
        })
    }

    /// What a request for permission asks, with what is known of its tool call.
    pub fn question(&mut self, request: &Value) -> Question {
        let subject = &request["subject"];
        let (_, call) = self.merged(request.get("toolCall").unwrap_or(&subject["toolCall"]));
        let title = [&call["title"], &subject["command"], &request["title"]].into_iter().find_map(Value::as_str);
        let is_word = |kind: &&str| {
            (1..64).contains(&kind.len()) && kind.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
        };
        let plain = if subject["type"] == "command" {
            "execute"
        } else {
            call["kind"].as_str().filter(is_word).unwrap_or("other")
        };
        let (kind, input) = match own_tool(request, call).filter(|(tool, _)| is_word(tool)) {
            Some((tool, input)) => (format!("tenure:{tool}"), input),
            None => (plain.into(), &call["rawInput"]),
        };
        let detail = [input, &call["content"], &request["description"]].into_iter().find(|detail| !detail.is_null());
        Question { title: title.unwrap_or("use a tool").into(), kind, detail: detail.map(Value::to_string) }
    }
}

/// The tool and its arguments, if the call is to Tenure's MCP server. It is told by fields that the agent's program
/// fills in, and never by a title, which a model can write.
fn own_tool<'a>(request: &Value, call: &'a Value) -> Option<(&'a str, &'a Value)> {
    let (input, gemini, claude) =
        (&call["rawInput"], &call["_meta"]["gemini-cli"]["mcp"], &call["_meta"]["claudeCode"]);
    if request["_meta"]["is_mcp_tool_approval"] == true && input["server"] == "tenure" {
        Some((input["tool"].as_str()?, &input["arguments"]))
    } else if gemini["server_name"] == "tenure" {
        Some((gemini["tool_name"].as_str()?, input))
    } else {
        Some((
            call["name"].as_str()?.strip_prefix("mcp__tenure__").filter(|_| claude["mcpServer"]["name"] == "tenure")?,
            input,
        ))
    }
}
