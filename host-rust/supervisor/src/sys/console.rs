//! Running the agent in a pseudo-console.
//!
//! The standard library cannot start a process in one, and quoting a command for a batch file by hand is unsafe. So the
//! supervisor starts a copy of itself there, which starts the agent in the usual way.

use super::win32::*;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::sync::{Mutex, PoisonError};
use std::thread;

pub const INSIDE: &str = "inside";
/// The agent's words are in variables of this name with a number, each after one character, so that none is empty.
const WORD: &str = "TENURE_WORD_";
/// Rows, then columns.
const FIRST_SIZE: u32 = 24 << 16 | 80;
const ATTRIBUTE_PSEUDOCONSOLE: usize = 0x0002_0016;
const EXTENDED_STARTUPINFO_PRESENT: u32 = 0x0008_0000;
const STARTF_USESTDHANDLES: u32 = 0x100;

static CONSOLE: Mutex<Option<usize>> = Mutex::new(None);

fn console() -> std::sync::MutexGuard<'static, Option<usize>> {
    CONSOLE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn spawn(
    program: &OsStr,
    arguments: &[OsString],
    [keys, screen, sizes]: [File; 3],
) -> io::Result<(u32, OwnedHandle)> {
    for (index, word) in [program].into_iter().chain(arguments.iter().map(OsString::as_os_str)).enumerate() {
        // SAFETY: on Windows this is safe with other threads running.
        unsafe { std::env::set_var(format!("{WORD}{index}"), ["+".as_ref(), word].join(OsStr::new(""))) };
    }
    let mut made = 0;
    // SAFETY: both files are open, and the console keeps copies of its own.
    let failure =
        unsafe { CreatePseudoConsole(FIRST_SIZE, keys.as_raw_handle(), screen.as_raw_handle(), 0, &raw mut made) };
    if failure < 0 {
        return Err(io::Error::from_raw_os_error(failure));
    }
    *console() = Some(made);
    thread::Builder::new().spawn(move || follow(sizes)).and_then(|_| start_inside(made)).inspect_err(|_| close())
}

fn start_inside(console: usize) -> io::Result<(u32, OwnedHandle)> {
    let (mut attributes, mut bytes, mut started) = ([0usize; 32], size_of::<[usize; 32]>(), Started::default());
    let (list, program) = (attributes.as_mut_ptr().cast(), wide(std::env::current_exe()?));
    // With no handles named, the child would get the supervisor's own streams in place of the console's.
    let (size, flags) = (size_of::<Startup>() as u32, STARTF_USESTDHANDLES);
    let startup =
        Startup { size, flags, attributes: attributes.as_mut_ptr().expose_provenance(), ..Default::default() };
    let (mut line, flags) = (wide(format!("supervisor {INSIDE}")), EXTENDED_STARTUPINFO_PRESENT);
    // SAFETY: the list has room for one attribute, the strings end in NUL, and the handles that come back are new.
    unsafe {
        checked(InitializeProcThreadAttributeList(list, 1, 0, &raw mut bytes))?;
        checked(UpdateProcThreadAttribute(list, 0, ATTRIBUTE_PSEUDOCONSOLE, console, size_of::<usize>(), 0, 0))?;
        let (program, line) = (program.as_ptr(), line.as_mut_ptr());
        checked(CreateProcessW(program, line, 0, 0, 0, flags, 0, 0, &raw const startup, &raw mut started))?;
        drop(owned(started.thread));
        Ok((started.pid, owned(started.process)?))
    }
}

fn follow(mut sizes: File) {
    let mut size = [0; 4];
    while sizes.read_exact(&mut size).is_ok() {
        // SAFETY: the console is open for as long as its lock is held.
        console().iter().for_each(|console| _ = unsafe { ResizePseudoConsole(*console, u32::from_le_bytes(size)) });
    }
}

/// Closing waits for the console's last output to be read, so it is done on the side.
pub fn close() {
    if let Some(console) = console().take() {
        // SAFETY: it is open, and nothing else has it any more.
        let _ = thread::Builder::new().spawn(move || unsafe { ClosePseudoConsole(console) });
    }
}

/// Gives the agent's exit status.
pub fn run_inside() -> io::Result<i32> {
    let names = (0..).map(|index| format!("{WORD}{index}"));
    let given: Vec<_> = names.map_while(|name| Some((std::env::var(&name).ok()?, name))).collect();
    let words: Vec<OsString> = given.iter().map(|(word, _)| word[1..].into()).collect();
    let (program, arguments) = words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let mut agent = std::process::Command::new(program);
    given.iter().for_each(|(_, name)| _ = agent.env_remove(name));
    let open = |name| File::options().read(true).write(true).open(name);
    agent.stdin(open("CONIN$")?).stdout(open("CONOUT$")?).stderr(open("CONOUT$")?);
    Ok(agent.args(arguments).status()?.code().unwrap_or(1))
}
