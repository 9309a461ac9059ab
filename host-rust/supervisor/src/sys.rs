//! The Linux calls that the standard library lacks.

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "riscv64"))))]
compile_error!("the supervisor has been written only for 64-bit Linux");

use std::ffi::{CString, OsStr, c_char, c_int, c_long, c_void};
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, IntoRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::sync::atomic::{AtomicI32, Ordering};

pub const SIGKILL: c_int = 9;
pub const SIGTERM: c_int = 15;
pub const SIGCONT: c_int = 18;
const SIGHUP: c_int = 1;
const SIGINT: c_int = 2;
const SIGCHLD: c_int = 17;
const F_SETFD: c_int = 2;
const FD_CLOEXEC: c_int = 1;
const F_OFD_SETLK: c_int = 37;
const F_WRLCK: i16 = 1;
const PR_SET_PDEATHSIG: c_int = 1;
const PR_SET_NAME: c_int = 15;
const PR_SET_CHILD_SUBREAPER: c_int = 36;
const SYS_PIDFD_SEND_SIGNAL: c_long = 424;
const TIOCSCTTY: c_long = 0x540e;
const CLOCK_BOOTTIME: c_int = 7;
const ESRCH: c_int = 3;
const ECHILD: c_int = 10;
/// WNOHANG, WEXITED and WNOWAIT: look without waiting or reaping.
const PEEK: c_int = 0x0100_0005;
/// Children of every kind, whichever signal they end with.
const WALL: c_int = 0x4000_0000;

#[repr(C)]
struct Flock {
    kind: i16,
    whence: i16,
    start: i64,
    length: i64,
    pid: i32,
}

unsafe extern "C" {
    fn fcntl(fd: c_int, command: c_int, ...) -> c_int;
    fn ioctl(fd: c_int, request: c_long, ...) -> c_int;
    fn clock_gettime(clock: c_int, time: *mut [i64; 2]) -> c_int;
    fn prctl(option: c_int, ...) -> c_int;
    fn syscall(number: c_long, ...) -> c_long;
    fn mkfifo(path: *const c_char, mode: u32) -> c_int;
    fn signal(number: c_int, handler: Option<extern "C" fn(c_int)>) -> usize;
    fn waitpid(pid: c_int, status: *mut c_int, options: c_int) -> c_int;
    fn waitid(kind: c_int, id: u32, info: *mut [u64; 16], options: c_int) -> c_int;
    fn write(fd: c_int, bytes: *const c_void, count: usize) -> isize;
    fn dup2(from: c_int, to: c_int) -> c_int;
    safe fn setsid() -> c_int;
    safe fn kill(pid: c_int, signal: c_int) -> c_int;
}

fn checked(result: c_int) -> io::Result<c_int> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// Takes over an inherited descriptor, which the agent must not inherit in turn.
pub fn adopt(number: &str) -> io::Result<OwnedFd> {
    let fd = number.parse().map_err(io::Error::other)?;
    // SAFETY: fcntl shows that the descriptor is open, and the host passes each one once.
    unsafe { checked(fcntl(fd, F_SETFD, FD_CLOEXEC)).map(|_| OwnedFd::from_raw_fd(fd)) }
}

/// Leaves the host's terminal and process group, and becomes the parent of every orphan below it.
pub fn become_supervisor() -> io::Result<()> {
    checked(setsid())?;
    // SAFETY: the name ends in NUL, and the other arguments are plain numbers.
    unsafe {
        signal(SIGCHLD, None);
        prctl(PR_SET_NAME, c"run-supervisor".as_ptr());
        checked(prctl(PR_SET_CHILD_SUBREAPER, 1 as c_long)).map(drop)
    }
}

pub fn lock(file: &File, offset: u64) -> io::Result<()> {
    let range = Flock { kind: F_WRLCK, whence: 0, start: offset as i64, length: 1, pid: 0 };
    // SAFETY: `range` has the layout of `struct flock`, and outlives the call.
    checked(unsafe { fcntl(file.as_raw_fd(), F_OFD_SETLK, &raw const range) }).map(drop)
}

/// Milliseconds on the clock that goes on through a suspend.
pub fn uptime_ms() -> u64 {
    let mut now = [0; 2];
    // SAFETY: `now` has the layout of `struct timespec`.
    unsafe { clock_gettime(CLOCK_BOOTTIME, &raw mut now) };
    now[0] as u64 * 1000 + now[1] as u64 / 1_000_000
}

pub fn make_fifo(path: &OsStr) -> io::Result<()> {
    let path = CString::new(path.as_bytes())?;
    // SAFETY: the path ends in NUL.
    checked(unsafe { mkfifo(path.as_ptr(), 0o600) }).map(drop)
}

/// Turns a polite signal into a write to the marker, so that the tree ends before its supervisor does.
pub fn stop_on_signals(marker: File) {
    static MARKER: AtomicI32 = AtomicI32::new(-1);
    extern "C" fn handler(_: c_int) {
        // SAFETY: `write` may be called in a signal handler, and the descriptor is never closed.
        unsafe { write(MARKER.load(Ordering::Relaxed), c"s".as_ptr().cast(), 1) };
    }
    MARKER.store(marker.into_raw_fd(), Ordering::Relaxed);
    for number in [SIGHUP, SIGINT, SIGTERM] {
        // SAFETY: the handler makes one call, which is safe in a handler.
        unsafe { signal(number, Some(handler)) };
    }
}

/// Starts a child that is killed if the supervisor is. The tie is to the calling thread, so call it from the main one.
pub fn spawn_tied(command: &mut Command) -> io::Result<u32> {
    // SAFETY: `prctl` may be called between fork and exec.
    unsafe { command.pre_exec(|| checked(prctl(PR_SET_PDEATHSIG, c_long::from(SIGKILL))).map(drop)) };
    command.spawn().map(|child| child.id())
}

/// Has a child lead a session of its own, with its standard input as the controlling terminal.
pub fn give_terminal(command: &mut Command) {
    // SAFETY: `setsid` and `ioctl` may be called between fork and exec.
    unsafe { command.pre_exec(|| checked(setsid()).and_then(|_| checked(ioctl(0, TIOCSCTTY, 0))).map(drop)) };
}

/// Gives up the agent's pipes, so that they close when the agent's tree has closed them.
pub fn close_stdio() {
    if let Ok(null) = File::options().read(true).write(true).open("/dev/null") {
        // SAFETY: nothing here reads or writes the standard streams.
        (0..3).for_each(|fd| _ = unsafe { dup2(null.as_raw_fd(), fd) });
    }
}

/// Waits for any child. None once there is no child left.
pub fn reap() -> Option<(u32, ExitStatus)> {
    let mut status = 0;
    loop {
        // SAFETY: `status` outlives the call.
        match checked(unsafe { waitpid(-1, &raw mut status, WALL) }) {
            Ok(pid) => return Some((pid as u32, ExitStatus::from_raw(status))),
            Err(error) if error.raw_os_error() == Some(ECHILD) => return None,
            Err(_) => {}
        }
    }
}

pub fn has_children() -> bool {
    let mut info = [0; 16];
    // SAFETY: `info` is as large as `siginfo_t`.
    unsafe { waitid(0, 0, &raw mut info, PEEK | WALL) == 0 }
}

/// Signals the process whose `/proc` folder this is, and never one that has since been given its pid.
pub fn send_signal(folder: &File, pid: u32, number: c_int) {
    // SAFETY: the arguments are a descriptor, plain numbers and a null pointer, which the call allows.
    let sent = unsafe { syscall(SYS_PIDFD_SEND_SIGNAL, folder.as_raw_fd(), number, std::ptr::null::<c_void>(), 0) };
    // Some sandboxes refuse the call. The caller has just checked the process's identity.
    if sent < 0 && io::Error::last_os_error().raw_os_error() != Some(ESRCH) {
        kill(pid as c_int, number);
    }
}
