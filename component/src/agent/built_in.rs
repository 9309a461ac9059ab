//! The recipes that need no configuration.

use crate::contract::{Agent, TerminalRecipe};

pub const PLAIN_TERMINAL: TerminalRecipe = TerminalRecipe {
    command: Vec::new(),
    resume: Vec::new(),
    model: Vec::new(),
    read_only: Vec::new(),
    evidence: None,
    prompt: None,
    placeholder: None,
};

fn words(line: &str) -> Vec<String> {
    line.split(' ').map(Into::into).collect()
}

/// `modes` are one in which the agent asks, so that the policy decides, and the one for a read-only session.
fn acp(name: &str, command: &str, packages: &str, modes: [&str; 2]) -> Agent {
    Agent {
        name: Some(name.into()),
        runtime: super::ACP.into(),
        command: words(command),
        env: Vec::new(),
        keep_descendants: false,
        read_only: false,
        delegates: None,
        permissions: None,
        model: None,
        mode: Some(modes[0].into()),
        read_only_mode: Some(modes[1].into()),
        portable: false,
        mcp_servers: Vec::new(),
        terminal: None,
        install: Some(format!("npm install --global {packages}")),
        options: None,
    }
}

pub fn all() -> [Agent; 3] {
    let terminal = TerminalRecipe {
        // Its daemon would outlive the run, and hold the transcript in its place.
        command: words("codex --no-daemon"),
        resume: words("resume {conversation} --cd ."),
        model: words("--model {model}"),
        read_only: words("--sandbox read-only --ask-for-approval never"),
        evidence: Some("codex".into()),
        prompt: Some("›".into()),
        placeholder: None,
    };
    [
        Agent {
            terminal: Some(terminal),
            ..acp(
                "codex",
                "codex-acp",
                "@agentclientprotocol/codex-acp @openai/codex",
                ["workspace-write", "read-only"],
            )
        },
        acp("gemini", "gemini --acp", "@google/gemini-cli", ["default", "plan"]),
        // Its plan mode leaves shell commands to a model's review, so a read-only session has it ask, and refuses.
        acp("claude", "claude-agent-acp", "@agentclientprotocol/claude-agent-acp", ["default", "default"]),
    ]
}

/// Fills in what a recipe leaves out: from the built-in one of its name, if it has no command of its own.
pub fn complete(own: Agent) -> Agent {
    let extends = own.command.is_empty() && ["", super::ACP, super::PTY].contains(&own.runtime.as_str());
    let runtime = |default: String| if own.runtime.is_empty() { default } else { own.runtime.clone() };
    match all().into_iter().find(|base| extends && base.name == own.name) {
        Some(base) => Agent {
            runtime: runtime(base.runtime),
            command: base.command,
            mode: own.mode.or(base.mode),
            read_only_mode: own.read_only_mode.or(base.read_only_mode),
            terminal: match (own.terminal, base.terminal) {
                (Some(own), Some(base)) => Some(overlay(own, base)),
                (own, base) => own.or(base),
            },
            install: own.install.or(base.install),
            ..own
        },
        None => Agent { runtime: runtime("exec".into()), ..own },
    }
}

fn overlay(own: TerminalRecipe, base: TerminalRecipe) -> TerminalRecipe {
    let either = |own: Vec<String>, base| if own.is_empty() { base } else { own };
    TerminalRecipe {
        command: either(own.command, base.command),
        resume: either(own.resume, base.resume),
        model: either(own.model, base.model),
        read_only: either(own.read_only, base.read_only),
        evidence: own.evidence.or(base.evidence),
        prompt: own.prompt.or(base.prompt),
        placeholder: own.placeholder.or(base.placeholder),
    }
}
