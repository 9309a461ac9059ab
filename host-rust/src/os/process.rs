//! Starting the embedded supervisor, and signalling only processes that can be proved to be ours.

use super::Unforked;
use rustix::fs::{MemfdFlags, Mode, OFlags, memfd_create};
use rustix::io::{Errno, FdFlags, fcntl_setfd};
use rustix::process::{Signal, pidfd_send_signal};
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use tokio::net::{UnixStream, unix::pipe};
use tokio::process::{Child, Command};

const EXECUTABLE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/supervisor"));

pub struct Supervisor {
    pub child: Child,
    /// The supervisor ends its tree when this closes.
    pub control: Unforked<UnixStream>,
}

/// The agent's standard streams.
pub struct Streams {
    pub(super) standard: [OwnedFd; 3],
    /// The supervisor keeps it open, so that the agent's input does not end when its host dies.
    pub(super) kept: OwnedFd,
}

/// The host's ends of them.
pub struct Pipes {
    pub stdin: pipe::Sender,
    pub stdout: pipe::Receiver,
    pub stderr: pipe::Receiver,
}

impl Streams {
    pub fn piped() -> io::Result<(Self, Pipes)> {
        let ((input, stdin), (stdout, output), (stderr, errors)) = (io::pipe()?, io::pipe()?, io::pipe()?);
        let streams = Self { standard: [input.into(), output.into(), errors.into()], kept: stdin.try_clone()?.into() };
        let pipes = Pipes {
            stdin: pipe::Sender::from_owned_fd(stdin.into())?,
            stdout: pipe::Receiver::from_owned_fd(stdout.into())?,
            stderr: pipe::Receiver::from_owned_fd(stderr.into())?,
        };
        Ok((streams, pipes))
    }
}

/// The supervisor runs from memory, so nothing has to be installed. Where that is forbidden it runs from `folder`.
fn executable(folder: &Path) -> io::Result<PathBuf> {
    static IN_MEMORY: OnceLock<Option<File>> = OnceLock::new();
    let in_memory = IN_MEMORY.get_or_init(|| {
        let file = match memfd_create("run-supervisor", MemfdFlags::CLOEXEC | MemfdFlags::EXEC) {
            // Before Linux 6.3 there is no such flag, and all of them are executable.
            Err(Errno::INVAL) => memfd_create("run-supervisor", MemfdFlags::CLOEXEC),
            file => file,
        };
        file.ok().map(File::from).filter(|mut file: &File| file.write_all(EXECUTABLE).is_ok())
    });
    if let Some(file) = in_memory {
        return Ok(format!("/proc/self/fd/{}", file.as_raw_fd()).into());
    }
    let path = folder.join(format!("supervisor-{}-{}", env!("CARGO_PKG_VERSION"), EXECUTABLE.len()));
    super::create_whole(&path, |draft| {
        fs::write(draft, EXECUTABLE).and_then(|()| fs::set_permissions(draft, fs::Permissions::from_mode(0o700)))
    })?;
    Ok(path)
}

/// `prepare` sets the directory and the environment, which the agent inherits.
pub fn spawn_supervisor(
    folder: &Path,
    streams: Streams,
    deadline: Option<&super::Deadline>,
    prepare: impl FnOnce(&mut Command),
) -> io::Result<Supervisor> {
    let (control, theirs) = std::os::unix::net::UnixStream::pair()?;
    control.set_nonblocking(true)?;
    let control = Unforked::new(UnixStream::from_std(control)?);
    let Streams { standard: [input, output, errors], kept } = streams;
    let inherited: Vec<_> =
        [theirs.as_raw_fd(), kept.as_raw_fd()].into_iter().chain(deadline.map(super::Deadline::descriptor)).collect();
    let mut command = Command::new(executable(folder)?);
    // The agent's command is not among the arguments, so that `pkill -f` aimed at the agent spares its supervisor.
    command.arg0("run-supervisor").args(inherited.iter().map(|fd| fd.to_string()));
    command.stdin(input).stdout(output).stderr(errors);
    prepare(&mut command);
    // SAFETY: `fcntl` may be called between fork and exec, and the descriptors are open until the spawn returns.
    unsafe {
        command.pre_exec(move || {
            Ok(inherited.iter().try_for_each(|fd| fcntl_setfd(BorrowedFd::borrow_raw(*fd), FdFlags::empty()))?)
        });
    }
    Ok(Supervisor { child: command.spawn()?, control })
}

/// The files that a process's descendants have open.
pub fn open_files(root: u32) -> Vec<PathBuf> {
    let entries = |folder: String| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let parent = |pid: u32| {
        fs::read_to_string(format!("/proc/{pid}/stat")).ok()?.rsplit_once(") ")?.1.split(' ').nth(1)?.parse().ok()
    };
    let pids = entries("/proc".into()).filter_map(|folder| folder.file_name()?.to_str()?.parse().ok());
    let mut others: Vec<(u32, u32)> = pids.filter_map(|pid| Some((pid, parent(pid)?))).collect();
    let (mut unread, mut files) = (vec![root], Vec::new());
    while let Some(next) = unread.pop() {
        for (pid, _) in others.extract_if(.., |(_, parent)| *parent == next) {
            files.extend(entries(format!("/proc/{pid}/fd")).filter_map(|link| fs::read_link(link).ok()));
            unread.push(pid);
        }
    }
    files
}

/// Makes a FIFO and opens it, for writing too, so that it does not end when a writer closes it.
pub fn listen_on_fifo(path: &Path) -> io::Result<pipe::Receiver> {
    rustix::fs::mkfifoat(rustix::fs::CWD, path, Mode::RUSR | Mode::WUSR)?;
    pipe::OpenOptions::new().read_write(true).open_receiver(path)
}

/// The other end reads the end of the stream, and can still answer.
pub fn close_for_writing(socket: &UnixStream) {
    // SAFETY: the descriptor is open.
    unsafe { libc::shutdown(socket.as_raw_fd(), libc::SHUT_WR) };
}

pub fn unread_bytes(pipe: &pipe::Receiver) -> usize {
    rustix::io::ioctl_fionread(pipe).map_or(0, |bytes| bytes as usize)
}

/// Writes a byte for whoever reads a FIFO. It is opened for reading too, so that the write cannot raise SIGPIPE.
pub fn poke_fifo(path: &Path) {
    if let Ok(fifo) = rustix::fs::open(path, OFlags::RDWR | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty()) {
        let _ = rustix::io::write(fifo, b"s");
    }
}

/// Differs after every restart of the machine. Empty if it cannot be read.
pub fn boot_id() -> &'static str {
    static BOOT_ID: OnceLock<String> = OnceLock::new();
    BOOT_ID.get_or_init(|| fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default().trim().into())
}

/// An open `/proc` folder, which keeps meaning one process when its pid is reused.
pub struct Identity(File);

impl Identity {
    pub fn of(pid: u32) -> Option<Self> {
        File::open(format!("/proc/{pid}")).ok().map(Self)
    }

    /// Whether its environment has this `NAME=value`, which it can only have inherited from a run of ours.
    pub fn is_marked(&self, mark: &str) -> bool {
        let environment = fs::read(format!("/proc/self/fd/{}/environ", self.0.as_raw_fd())).unwrap_or_default();
        environment.split(|byte| *byte == 0).any(|entry| entry == mark.as_bytes())
    }

    pub fn thaw(&self) {
        let _ = pidfd_send_signal(&self.0, Signal::CONT);
    }
}

/// Kills what can still be recognised of a run whose supervisor is gone. It cannot prove that it found everything.
pub fn end_marked(mark: &str) {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse::<u32>().ok());
    for process in pids.filter(|pid| *pid != std::process::id()).filter_map(Identity::of) {
        if process.is_marked(mark) {
            let _ = pidfd_send_signal(&process.0, Signal::KILL);
        }
    }
}
