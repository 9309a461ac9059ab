//! The Windows calls that the standard library lacks.

use std::ffi::{OsStr, c_void};
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{FromRawHandle, OwnedHandle, RawHandle as Handle};

#[repr(C)]
#[derive(Default)]
pub struct Overlapped {
    pub internal: [usize; 2],
    pub offset: u64,
    pub event: usize,
}

/// `JOBOBJECT_EXTENDED_LIMIT_INFORMATION`.
#[repr(C)]
#[derive(Default)]
pub struct JobLimits {
    pub times: [i64; 2],
    pub flags: u32,
    pub rest: [u64; 15],
}

/// `STARTUPINFOEXW`.
#[repr(C)]
#[derive(Default)]
pub struct Startup {
    pub size: u32,
    pub names: [usize; 3],
    pub window: [u32; 7],
    pub flags: u32,
    pub rest: [usize; 5],
    pub attributes: usize,
}

/// `PROCESS_INFORMATION`.
#[repr(C)]
#[derive(Default)]
pub struct Started {
    pub process: Handle,
    pub thread: Handle,
    pub pid: u32,
    pub thread_id: u32,
}

#[link(name = "kernel32")]
unsafe extern "system" {
    pub safe fn GetCurrentProcess() -> Handle;
    pub safe fn GetTickCount64() -> u64;
    pub safe fn GenerateConsoleCtrlEvent(event: u32, group: u32) -> i32;
    pub safe fn SetConsoleCtrlHandler(handler: Option<extern "system" fn(u32) -> i32>, add: i32) -> i32;
    pub safe fn OpenProcess(access: u32, inherit: i32, pid: u32) -> Handle;
    pub fn SetHandleInformation(handle: Handle, mask: u32, flags: u32) -> i32;
    pub fn LockFileEx(file: Handle, flags: u32, zero: u32, low: u32, high: u32, at: *mut Overlapped) -> i32;
    pub fn CreateEventW(security: usize, manual: i32, set: i32, name: *const u16) -> Handle;
    pub fn WaitForSingleObject(object: Handle, ms: u32) -> u32;
    pub fn CreateJobObjectW(security: usize, name: usize) -> Handle;
    pub fn SetInformationJobObject(job: Handle, class: i32, info: *const JobLimits, bytes: u32) -> i32;
    pub fn QueryInformationJobObject(job: Handle, class: i32, info: *mut usize, bytes: u32, used: usize) -> i32;
    pub fn AssignProcessToJobObject(job: Handle, process: Handle) -> i32;
    pub fn IsProcessInJob(process: Handle, job: Handle, answer: *mut i32) -> i32;
    pub fn QueryFullProcessImageNameW(process: Handle, flags: u32, name: *mut u16, length: *mut u32) -> i32;
    pub fn TerminateProcess(process: Handle, status: u32) -> i32;
    pub fn GetExitCodeProcess(process: Handle, status: *mut u32) -> i32;
    pub fn CreatePseudoConsole(size: u32, input: Handle, output: Handle, flags: u32, console: *mut usize) -> i32;
    pub fn ResizePseudoConsole(console: usize, size: u32) -> i32;
    pub fn ClosePseudoConsole(console: usize);
    pub fn InitializeProcThreadAttributeList(list: *mut c_void, count: u32, flags: u32, bytes: *mut usize) -> i32;
    pub fn UpdateProcThreadAttribute(
        list: *mut c_void,
        flags: u32,
        attribute: usize,
        value: usize,
        bytes: usize,
        previous: usize,
        returned: usize,
    ) -> i32;
    pub fn CreateProcessW(
        program: *const u16,
        line: *mut u16,
        process_security: usize,
        thread_security: usize,
        inherit: i32,
        flags: u32,
        environment: usize,
        folder: usize,
        startup: *const Startup,
        started: *mut Started,
    ) -> i32;
}

pub fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}

pub fn checked(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
///
/// The handle must be null, or open and owned by nothing else.
pub unsafe fn owned(handle: Handle) -> io::Result<OwnedHandle> {
    // SAFETY: the caller says so.
    checked((!handle.is_null()).into()).map(|()| unsafe { OwnedHandle::from_raw_handle(handle) })
}
