//! The flags that say what a session is made with.

use clap::{Args, ValueEnum};
use tenure::{Agent, AgentChoice, OnFailure, PermissionPolicy, SessionOptions};

#[derive(Args)]
#[command(next_help_heading = "The session")]
pub struct Recipe {
    /// Its working directory [default: this one]
    #[arg(long, value_name = "DIR")]
    cwd: Option<String>,
    /// codex, gemini, claude, or an agent from tenure.toml
    #[arg(long, value_name = "A", conflicts_with = "command")]
    agent: Option<String>,
    /// How the agent is driven: exec, acp or pty [default: the agent's own, or exec for a command]
    #[arg(long)]
    runtime: Option<String>,
    /// The agent's model
    #[arg(long, value_name = "M")]
    model: Option<String>,
    /// One of the agent's own modes
    #[arg(long, value_name = "M")]
    mode: Option<String>,
    /// What becomes of the agent's requests for permission [default: ask, if anyone is there]
    #[arg(long, value_name = "POLICY")]
    permissions: Option<Policy>,
    /// Keep the agent from writing, for good
    #[arg(long)]
    read_only: bool,
    /// What later input does after a turn fails or is interrupted
    #[arg(long, value_name = "WHAT")]
    on_failure: Option<AfterFailure>,
    /// Your own JSON, kept with the session
    #[arg(long, value_name = "JSON")]
    metadata: Option<String>,
    /// A vendor conversation to import
    #[arg(long, value_name = "ID")]
    conversation: Option<String>,
    /// Refuse --force on this session
    #[arg(long)]
    forbid_force: bool,
    /// The agent's command
    #[arg(last = true, value_name = "CMD")]
    command: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum AfterFailure {
    /// Go on
    Proceed,
    /// Wait for `tenure resolve`
    Hold,
}

#[derive(Clone, Copy, ValueEnum)]
enum Policy {
    /// Wait for an answer, from the terminal or from `tenure allow`
    Ask,
    /// Allow all
    Allow,
    /// Deny all
    Deny,
}

impl From<Recipe> for SessionOptions {
    fn from(recipe: Recipe) -> Self {
        let given = Agent::default().command(recipe.command);
        let mut options = Self::default().forbid_force(recipe.forbid_force).read_only(recipe.read_only);
        (options.runtime, options.model, options.mode) = (recipe.runtime, recipe.model, recipe.mode);
        options.permissions = recipe.permissions.map(|policy| match policy {
            Policy::Ask => PermissionPolicy::Ask,
            Policy::Allow => PermissionPolicy::Allow,
            Policy::Deny => PermissionPolicy::Deny,
        });
        options.agent = recipe.agent.map(AgentChoice::Named).or((!given.command.is_empty()).then(|| given.into()));
        options.on_failure = recipe.on_failure.map(|what| match what {
            AfterFailure::Proceed => OnFailure::Proceed,
            AfterFailure::Hold => OnFailure::Hold,
        });
        (options.cwd, options.metadata, options.conversation) = (recipe.cwd, recipe.metadata, recipe.conversation);
        options
    }
}
