//! `run` and `serve`: the commands that own sessions.

use crate::args::{self, millis};
use crate::output::{Output, status};
use crate::reply::{self, Printer};
use crate::signals::{Heard, Signals};
use anyhow::Result;
use std::io::{BufRead, IsTerminal, Read, Write};
use std::process::ExitCode;
use std::time::Duration;
use tenure::*;
use tokio::sync::{broadcast, mpsc};

pub async fn run(tenure: &Tenure, args: args::Run, out: Output) -> Result<ExitCode> {
    let prompt = args.prompt.map(|text| args.extras.input(crate::input::text(tenure, text)?)).transpose()?;
    if let Some(prompt) = &prompt {
        tenure.check_input(prompt.clone(), args.key.as_deref()).await?;
    }
    let mut signals = Signals::catch()?;
    let mut takeover =
        Takeover::default().mode(if args.after_turn { TakeoverMode::AfterTurn } else { TakeoverMode::StopTurn });
    takeover.timeout_ms = args.handoff_timeout.map(millis);
    let options = OwnOptions::new().create(args.recipe.into()).on_progress(|progress| match progress.stage {
        HandoffStage::Requested => status(format!("asking {} for the session", progress.owner)),
        HandoffStage::Clearing => status("waiting for the last run's processes to end"),
        stage => status(format!("{}: {stage}", progress.owner.app)),
    });
    let claim = Claim {
        tenure,
        name: &args.name,
        options,
        takeover,
        asks: args.takeover,
        forces: args.force,
        may_prompt: !out.json,
    };
    let held = signals.interruptible(claim.acquire()).await?;
    if let Some(previous) =
        held.previous().filter(|release| matches!(release.evidence, Evidence::OwnerDead | Evidence::Forced))
    {
        let turn =
            previous.interrupted_turn.map(|turn| format!(", and turn {turn} was interrupted")).unwrap_or_default();
        let fate = if previous.evidence == Evidence::Forced { "was forced out" } else { "died" };
        status(format!("the last owner, {}, {fate}{turn}", previous.owner));
    }
    match prompt {
        Some(prompt) => signals.interruptible(once(&held, prompt, args.key.as_deref(), out)).await,
        None => {
            status(format!("owning {} at fence {}", args.name, held.fence()));
            let lines = (!args.headless).then(|| read_lines(tenure.setting("input_bytes").unwrap_or(0)));
            attend(&held, lines, &args.extras, &mut signals, out).await
        }
    }
}

struct Claim<'a> {
    tenure: &'a Tenure,
    name: &'a str,
    options: OwnOptions,
    takeover: Takeover,
    asks: bool,
    forces: bool,
    may_prompt: bool,
}

impl Claim<'_> {
    async fn acquire(self) -> Result<Held> {
        let Self { tenure, name, options, takeover, .. } = self;
        if self.forces && takeover.timeout_ms.is_none() {
            return Ok(tenure.session(name, options.force()).await?);
        }
        let fence = tenure.show(name).await.map_or(0, |info| info.fence);
        let first = if self.asks { options.clone().takeover(takeover.clone()) } else { options.clone() };
        let error = match tenure.session(name, first).await {
            Ok(held) => return Ok(held),
            Err(error) => error,
        };
        // The second try is aimed at the owner that the first one met.
        let options = options.expected_fence(fence);
        if self.forces && (error.recovery() == Some(Recovery::Force) || error.is(Code::HandoffRefused)) {
            status(format!("{error}; forcing"));
            return Ok(tenure.session(name, options.force()).await?);
        }
        if error.is(Code::SessionBusy) && self.may_prompt && confirms(format!("{error}. Take it over?")).await {
            return Ok(tenure.session(name, options.takeover(takeover)).await?);
        }
        Err(error.into())
    }
}

/// Asks a person, if there is one. Anything but yes is no.
async fn confirms(question: String) -> bool {
    if !std::io::stdin().is_terminal() || !std::io::stderr().is_terminal() {
        return false;
    }
    let _ = write!(std::io::stderr(), "tenure: {} [y/N] ", crate::output::visible(&question));
    let answer = tokio::task::spawn_blocking(|| std::io::stdin().lines().next()?.ok()).await.ok().flatten();
    matches!(answer.unwrap_or_default().trim().to_lowercase().as_str(), "y" | "yes")
}

/// How an ownership ended without this command's asking.
fn farewell(release: Option<Release>) -> String {
    match release {
        Some(Release { reason: Some(reason), .. }) => reason,
        Some(Release { by: Some(by), evidence: Evidence::Forced, .. }) => {
            format!("the session was taken by force by {by}")
        }
        Some(Release { by: Some(by), .. }) => format!("the session was taken over by {by}"),
        _ => "the session was released".into(),
    }
}

async fn once(held: &Held, prompt: Input, key: Option<&str>, out: Output) -> Result<ExitCode> {
    let sent = held.command(Command::Submit(prompt), key).await?;
    let input = sent.receipt().id;
    let left_pending = async {
        let farewell = farewell(held.ended().await);
        if held.inspect(input).await?.state == CommandState::Pending {
            return Err(Error::new(Code::StaleFence, format!("{farewell}; input {input} stays in its inbox")).into());
        }
        status(farewell);
        std::future::pending().await
    };
    let code = tokio::select! {
        biased;
        code = reply::print(sent, out) => code?,
        error = left_pending => return error,
    };
    tokio::select! {
        biased;
        _ = held.ended() => {}
        finished = held.wait_until(|info| !is_busy(info)) => drop(finished?),
    }
    Ok(code)
}

fn is_busy(info: &SessionInfo) -> bool {
    info.turn.is_some() || (info.pending > 0 && info.blocked.is_none()) || info.children_busy
}

/// Lines of standard input, read one ahead at most. One over `limit` ends the reading, and is refused when sent.
fn read_lines(limit: u64) -> mpsc::Receiver<Vec<u8>> {
    let (sender, lines) = mpsc::channel(1);
    std::thread::spawn(move || {
        loop {
            let mut line = Vec::new();
            let read = std::io::stdin().lock().take(limit + 3).read_until(b'\n', &mut line).unwrap_or(0);
            let whole = line.ends_with(b"\n");
            if read == 0 || sender.blocking_send(line).is_err() || !whole {
                return;
            }
        }
    });
    lines
}

/// Prints every turn's reply until a signal or a takeover. With `lines`, it also sends each as an input, and ends
/// after the last.
async fn attend(
    held: &Held,
    mut lines: Option<mpsc::Receiver<Vec<u8>>>,
    extras: &args::Extras,
    signals: &mut Signals,
    out: Output,
) -> Result<ExitCode> {
    let on_terminal = lines.is_some() && std::io::stdin().is_terminal();
    let invite = || drop(on_terminal.then(|| write!(std::io::stderr(), "> ")));
    let (mut events, mut printer) = (held.events(held.granted_at()).follow(), Printer::new(out));
    let (mut awaited, mut running, mut last_seq, mut cursor) = (None, None, None, held.granted_at());
    let mut input_ended = false;
    invite();
    while last_seq.is_none_or(|last| cursor < last) {
        tokio::select! {
            biased;
            heard = signals.next() => match running.filter(|_| on_terminal && heard == Heard::Interrupt) {
                Some(turn) => drop(held.stop(Some(turn)).await),
                None => break,
            },
            event = events.next() => {
                let Some(event) = event? else { break };
                cursor = event.seq;
                if out.json { out.stream(&(serde_json::to_string(&event)? + "\n")).await? } else { printer.print(&event.body).await? }
                let over = match event.body {
                    EventBody::TurnStarted(_) => { running = event.turn; None }
                    EventBody::TurnEnded(ended) => { running = None; Some(ended.input) }
                    EventBody::Command(CommandEvent { command, rejection: Some(rejection), .. }) => {
                        status(format!("input {command} was rejected: {rejection}"));
                        Some(command)
                    }
                    EventBody::Released(release) => {
                        let killed = held.info().await?.status == Status::Killed;
                        status(farewell(Some(release)));
                        return Ok(if killed { ExitCode::FAILURE } else { ExitCode::SUCCESS });
                    }
                    _ => None,
                };
                if over.is_some() && awaited.is_none_or(|awaited| Some(awaited) == over) {
                    awaited = None;
                    invite();
                }
            }
            info = held.wait_until(|info| !is_busy(info)), if input_ended && last_seq.is_none() => last_seq = Some(info?.head),
            Some(line) = async { Some(lines.as_mut()?.recv().await) }, if awaited.is_none() && !input_ended => match line {
                None => input_ended = true,
                Some(line) => {
                    awaited = send_line(held, line, extras).await.inspect_err(|error| status(error.to_string())).ok().flatten();
                    if awaited.is_none() { invite() }
                }
            },
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Gives the input to wait for, if there is one.
async fn send_line(held: &Held, line: Vec<u8>, extras: &args::Extras) -> tenure::Result<Option<u64>> {
    let line = String::from_utf8(line).map_err(|_| Error::at("input", "is not UTF-8 text"))?;
    let line = line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']);
    if line.trim().is_empty() {
        return Ok(None);
    }
    let sent = held.send(extras.input(format!("{line}\n"))?).await?;
    if sent.receipt().route == Route::Blocked {
        status(format!("input {} is queued, but the session is blocked; see `tenure show`", sent.receipt().id));
        return Ok(None);
    }
    Ok(Some(sent.receipt().id))
}

pub async fn serve(tenure: &Tenure, out: Output) -> Result<()> {
    let (mut signals, mut telemetry) = (Signals::catch()?, tenure.telemetry());
    tenure.serve().await?;
    status(format!("serving project {} of {}", tenure.project(), tenure.store().display()));
    let narrate = async {
        loop {
            match telemetry.recv().await {
                Ok(event) if out.json => out.stream(&(serde_json::to_string(&event)? + "\n")).await?,
                Ok(Telemetry { name, session, code, .. }) if !name.starts_with("run_") => {
                    let line = format!(
                        "tenure: {}\n",
                        [session, Some(name), code].into_iter().flatten().collect::<Vec<_>>().join(" ")
                    );
                    // Nobody may be reading, and the sessions must not wait for that.
                    let _ = tokio::task::spawn_blocking(move || std::io::stderr().write_all(line.as_bytes())).await;
                }
                Err(broadcast::error::RecvError::Closed) => tokio::time::sleep(Duration::MAX).await,
                _ => {}
            }
        }
    };
    tokio::select! {
        failed = narrate => failed,
        _ = signals.next() => Ok(()),
    }
}
