//! The process that each agent runs under.
//!
//! It holds the run's lock until the agent's whole tree is gone, and ends that tree when its host dies or when any
//! host writes to the run's marker. The marker, a FIFO, is removed only once the tree is gone, so a supervisor that is
//! itself killed leaves evidence of that behind.
//!
//! Arguments: the descriptors of the socket to its host, and of a write end of the agent's input; and for a host
//! that holds a lease, of a file with the time by which the tree must begin to end.
//! From the host, lists of strings: the run's set-up; `start` and the command; `close-input`. Their end is a stop.
//! To the host, lines: `locked`; `started` or `failed`; `exited` or `signalled`; `lapsed`; any number of `ended`; `gone`.

mod sys;
mod tree;

use std::ffi::OsString;
use std::fs::{self, File, OpenOptions};
use std::io::{self, IsTerminal, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitCode, ExitStatus};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

const KILL_INTERVAL: Duration = Duration::from_millis(20);

/// A sleep does not count a suspend, and a lease can be revoked early, so the deadline is read again this often.
const DEADLINE_INTERVAL: Duration = Duration::from_millis(250);

enum Event {
    Order(Vec<OsString>),
    Stop,
    /// The host has not renewed its lease in time.
    Lapsed,
    Exited(ExitStatus),
    /// No child is left, and as a subreaper it is the parent of every orphan.
    Empty,
}

struct Run {
    host: UnixStream,
    events: Receiver<Event>,
    grace: Duration,
    keep_descendants: bool,
    agent: u32,
}

fn main() -> ExitCode {
    if supervise().is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn supervise() -> io::Result<()> {
    let mut inherited = std::env::args().skip(1).map(|fd| sys::adopt(&fd));
    let mut next = || inherited.next().unwrap_or_else(|| Err(io::ErrorKind::InvalidInput.into()));
    let (mut host, input) = (UnixStream::from(next()?), next()?);
    let deadline = next().ok().map(File::from);
    sys::become_supervisor()?;
    let Ok([locks, offset, marker, grace_ms, keep]) = <[OsString; 5]>::try_from(read_order(&mut host)?) else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    let number = |text: OsString| text.to_string_lossy().parse::<u64>().map_err(io::Error::other);
    let lock = OpenOptions::new().write(true).open(locks)?;
    sys::lock(&lock, number(offset)?)?;
    let grace = Duration::from_millis(number(grace_ms)?);
    sys::make_fifo(&marker)?;

    let (sender, events) = mpsc::channel();
    let mut run = Run { host, events, grace, keep_descendants: keep == "keep", agent: 0 };
    // Every way out of here either never started the agent or has seen its tree end.
    let outcome =
        listen(&run.host, &marker, &sender).and_then(|()| watch(deadline, &sender)).map(|()| run.live(input, sender));
    fs::remove_file(marker)?;
    drop(lock);
    run.tell("gone");
    outcome
}

fn read_order(host: &mut UnixStream) -> io::Result<Vec<OsString>> {
    fn length(host: &mut UnixStream) -> io::Result<usize> {
        let mut bytes = [0; 4];
        host.read_exact(&mut bytes).map(|()| u32::from_le_bytes(bytes) as usize)
    }
    let word = |host: &mut UnixStream| {
        let mut bytes = vec![0; length(host)?];
        host.read_exact(&mut bytes).map(|()| OsString::from_vec(bytes))
    };
    (0..length(host)?).map(|_| word(host)).collect()
}

fn listen(host: &UnixStream, marker: &OsString, events: &Sender<Event>) -> io::Result<()> {
    let (mut host, orders) = (host.try_clone()?, events.clone());
    thread::Builder::new().spawn(move || {
        while let Ok(order) = read_order(&mut host) {
            let _ = orders.send(Event::Order(order));
        }
        let _ = orders.send(Event::Stop);
    })?;
    let (mut marker, stops) = (File::options().read(true).write(true).open(marker)?, events.clone());
    sys::stop_on_signals(marker.try_clone()?);
    thread::Builder::new().spawn(move || {
        let _ = marker.read_exact(&mut [0]);
        let _ = stops.send(Event::Stop);
    })?;
    Ok(())
}

/// It looks before it returns, so that no agent starts under a lease that has already lapsed.
fn watch(deadline: Option<File>, events: &Sender<Event>) -> io::Result<()> {
    let Some(deadline) = deadline else { return Ok(()) };
    let left = move || {
        let mut bytes = [0; 8];
        deadline.read_exact_at(&mut bytes, 0).ok()?;
        u64::from_le_bytes(bytes).checked_sub(sys::uptime_ms()).filter(|ms| *ms > 0).map(Duration::from_millis)
    };
    left().ok_or(io::ErrorKind::TimedOut)?;
    let events = events.clone();
    let watcher = thread::Builder::new().spawn(move || {
        while let Some(left) = left() {
            thread::sleep(left.min(DEADLINE_INTERVAL));
        }
        let _ = events.send(Event::Lapsed);
    });
    watcher.map(drop)
}

impl Run {
    /// A host that is gone hears nothing, and that changes nothing here.
    fn tell(&mut self, line: &str) {
        let _ = self.host.write_all(format!("{}\n", line.replace('\n', " ")).as_bytes());
    }

    fn live(&mut self, input: OwnedFd, events: Sender<Event>) {
        self.tell("locked");
        let Ok(Event::Order(command)) = self.events.recv() else { return };
        match start(command.get(1..).unwrap_or_default(), events) {
            Ok(agent) => self.agent = agent,
            Err(error) => return self.tell(&format!("failed {error}")),
        }
        self.tell("started");
        // While this is open the agent sees no end of input, so it cannot take half of an input for the whole.
        let mut input = Some(input);
        loop {
            match self.events.recv() {
                Ok(Event::Order(_)) => drop(input.take()),
                Ok(Event::Exited(status)) => {
                    self.tell_exit(status);
                    if self.keep_descendants {
                        return;
                    }
                    break;
                }
                Ok(Event::Lapsed) => break self.tell("lapsed"),
                Ok(Event::Empty) => return,
                Ok(Event::Stop) | Err(_) => break,
            }
        }
        self.end_tree();
    }

    fn tell_exit(&mut self, status: ExitStatus) {
        match status.code() {
            Some(code) => self.tell(&format!("exited {code}")),
            None => self.tell(&format!("signalled {}", status.signal().unwrap_or(0))),
        }
    }

    fn end_tree(&mut self) {
        let descendants = if sys::has_children() { tree::descendants() } else { Vec::new() };
        for process in &descendants {
            process.signal(sys::SIGTERM);
            process.signal(sys::SIGCONT);
        }
        let agent = self.agent;
        for process in descendants.iter().filter(|process| process.pid != agent).take(32) {
            self.tell(&format!("ended {} (pid {})", process.name, process.pid));
        }
        let mut patience = self.grace;
        while !self.empties_within(patience) {
            tree::descendants().iter().for_each(|process| process.signal(sys::SIGKILL));
            patience = KILL_INTERVAL;
        }
    }

    fn empties_within(&mut self, patience: Duration) -> bool {
        let deadline = Instant::now() + patience;
        loop {
            match self.events.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(Event::Exited(status)) => self.tell_exit(status),
                Ok(Event::Empty) => return true,
                Ok(_) => {}
                Err(_) => return false,
            }
        }
    }
}

fn start(command: &[OsString], events: Sender<Event>) -> io::Result<u32> {
    let (program, arguments) = command.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    // The reaper exists first, so that no failure after the spawn can leave the agent unwatched.
    let (spawned, agent) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let Ok(agent) = agent.recv() else { return };
        while let Some((pid, status)) = sys::reap() {
            if pid == agent {
                let _ = events.send(Event::Exited(status));
            }
        }
        let _ = events.send(Event::Empty);
    })?;
    let mut agent = Command::new(program);
    // In a group of its own, so that the agent's `kill 0` does not reach its supervisor.
    if io::stdin().is_terminal() {
        sys::give_terminal(agent.args(arguments));
    } else {
        agent.args(arguments).process_group(0);
    }
    let pid = sys::spawn_tied(&mut agent)?;
    let _ = spawned.send(pid);
    sys::close_stdio();
    Ok(pid)
}
