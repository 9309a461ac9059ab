//! Folders, file systems and names.

use rustix::fs::{CWD, RenameFlags, renameat_with, statfs};
use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    if path.is_dir() {
        // A folder with someone's files in it keeps the rights that they gave it.
        if !path.join("tenure.db").exists() && path.read_dir()?.next().is_none() {
            let _ = fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700));
        }
        return Ok(());
    }
    let existing = path.ancestors().find(|folder| folder.exists()).map(Path::to_owned);
    DirBuilder::new().recursive(true).mode(0o700).create(path)?;
    // A folder outlasts a power cut only once the one that lists it is on disk.
    for parent in path.ancestors().skip(1) {
        let _ = File::open(parent).and_then(|parent| parent.sync_all());
        if Some(parent) == existing.as_deref() {
            break;
        }
    }
    Ok(())
}

/// Makes a private file unless it exists, so that nobody ever sees it half made, and it outlasts a power cut.
pub fn create_whole(path: &Path, fill: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    if path.exists() {
        return Ok(());
    }
    create_new(path, fill)
        .or_else(|error| if error.kind() == io::ErrorKind::AlreadyExists { Ok(()) } else { Err(error) })
}

/// As [`create_whole`], and it is an error if the file exists.
pub fn create_new(path: &Path, fill: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    let draft = path
        .with_extension(format!("{:016x}.new", getrandom::u64().map_err(|error| io::Error::other(error.to_string()))?));
    // Closed at once: closing it later would drop the POSIX locks of whoever had opened the finished file.
    File::options().write(true).create_new(true).mode(0o600).open(&draft)?;
    let filled = fill(&draft).and_then(|()| File::open(&draft)?.sync_all());
    let placed = filled.and_then(|()| match renameat_with(CWD, &draft, CWD, path, RenameFlags::NOREPLACE) {
        Err(rustix::io::Errno::INVAL | rustix::io::Errno::NOSYS) => fs::hard_link(&draft, path),
        renamed => Ok(renamed?),
    });
    let _ = fs::remove_file(&draft);
    // Also when another has just made the file, because this caller may be the first to rely on it.
    File::open(path.parent().unwrap_or(path))?.sync_all().and(placed)
}

/// The kind of network or VM-shared file system that `path` is on, where locks and shared memory cannot be trusted.
pub fn remote_file_system(path: &Path) -> Option<String> {
    const FUSE: u32 = 0x6573_5546;
    const LOCAL_FUSE: [&str; 5] = ["fuseblk", "fuse.fuse-overlayfs", "fuse.gocryptfs", "fuse.bindfs", "fuse.mergerfs"];
    let (existing, found) = path.ancestors().find_map(|folder| Some((folder, statfs(folder).ok()?)))?;
    let kind = match found.f_type as u32 {
        0x6969 => "nfs",
        0x517b | 0xff53_4d42 | 0xfe53_4d42 => "smb",
        0x0102_1997 => "9p",
        0x786f_4256 => "vboxsf",
        0x00c3_6400 => "ceph",
        0x5346_414f | 0x6b41_4653 => "afs",
        0x0bd0_0bd0 => "lustre",
        FUSE => return mount_type(existing).filter(|kind| !LOCAL_FUSE.contains(&kind.as_str())),
        _ => return None,
    };
    Some(kind.into())
}

fn mount_type(path: &Path) -> Option<String> {
    let device = path.metadata().ok()?.dev();
    let device = format!("{}:{}", rustix::fs::major(device), rustix::fs::minor(device));
    let mounts = fs::read_to_string("/proc/self/mountinfo").ok()?;
    let mount = mounts.lines().find(|line| line.split(' ').nth(2) == Some(&device))?;
    mount.split_once(" - ")?.1.split(' ').next().map(Into::into)
}

/// A local folder for a user whose home is on the network.
pub fn private_local_folder() -> io::Result<PathBuf> {
    let user = rustix::process::geteuid().as_raw();
    let path = PathBuf::from(format!("/var/tmp/tenure-{user}"));
    create_private_folder(&path)?;
    let found = path.symlink_metadata()?;
    if found.is_dir() && found.uid() == user && found.mode() & 0o077 == 0 {
        Ok(path)
    } else {
        Err(io::Error::other(format!("{} is not this user's private folder", path.display())))
    }
}

pub fn is_private(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| found.mode() & 0o077 == 0)
}

pub fn machine() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

pub fn user() -> String {
    let named = ["USER", "LOGNAME"].into_iter().find_map(crate::config::variable);
    named.unwrap_or_else(|| format!("uid-{}", rustix::process::geteuid().as_raw()))
}
