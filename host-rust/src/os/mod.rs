//! Everything that depends on the operating system. A port supplies these modules and the supervisor.

mod deadline;
mod files;
mod fork;
mod lock;
mod process;
mod shared;
mod terminal;

pub use deadline::{Deadline, uptime_ms};
pub use files::{
    create_new, create_private_folder, create_whole, is_private, machine, private_local_folder, remote_file_system,
    user,
};
pub use fork::{guard_forks, no_fork};
pub use lock::{LockFile, Mode, Unforked};
pub use process::{
    Identity, Pipes, Streams, Supervisor, boot_id, close_for_writing, end_marked, listen_on_fifo, open_files,
    poke_fifo, spawn_supervisor, unread_bytes,
};
pub use shared::SharedWords;
pub use terminal::PseudoTerminal;
