//! A local store: a folder with the database, and the files through which hosts see and wake each other.

pub mod bell;
mod guard;
pub mod liveness;
pub mod sqlite;
pub mod write_lock;

use crate::contract::{Entry, Range};
use crate::{Code, Error, Result, os};
use std::path::{Path, PathBuf};

/// Ordered keys and values, with transactions. Keys compare by their UTF-8 bytes.
///
/// One thread makes all the calls. A write transaction begins only while the host holds the store's write lock.
pub trait Storage: Send {
    /// Opens a transaction that sees one snapshot, and its own writes.
    fn begin(&mut self, write: bool) -> Result<()>;
    /// The value under a key.
    fn get(&mut self, key: &str) -> Result<Option<Vec<u8>>>;
    /// The entries in a range.
    fn scan(&mut self, range: &Range) -> Result<Vec<Entry>>;
    /// Stores a value, or with `None` removes it.
    fn write(&mut self, key: &str, value: Option<&[u8]>) -> Result<()>;
    /// Returns once the writes would survive a power cut. After an error they may or may not be stored.
    fn commit(&mut self) -> Result<()>;
    /// Ends the transaction, if one is open, and keeps none of its writes.
    fn rollback(&mut self);
    /// Gives some free space back, inside a write transaction. True if there is more.
    fn shrink(&mut self) -> Result<bool> {
        Ok(false)
    }
}

pub fn unusable(path: &Path, cause: &dyn std::fmt::Display) -> Error {
    Error::new(Code::StoreUnusable, format!("cannot use {} as a store: {cause}", path.display()))
}

/// Makes the store's folder if it is missing, and gives its real path.
pub fn prepare_folder(path: &Path) -> Result<PathBuf> {
    if let Some((scheme, _)) = path.to_string_lossy().split_once("://") {
        // The rest may hold a password.
        return Err(Error::at("store", format!("is a {scheme} URL; this version has only local stores")));
    }
    let path = std::path::absolute(path).map_err(|error| Error::at("store", error.to_string()))?;
    if path.exists() && !path.is_dir() {
        return Err(unusable(&path, &"it is a file, and a store is a folder"));
    }
    if let Some(kind) = os::remote_file_system(&path) {
        let cause = format!("it is on a shared mount ({kind}), whose locks cannot be trusted; choose a local folder");
        return Err(unusable(&path, &cause));
    }
    os::create_private_folder(&path).and_then(|()| path.canonicalize()).map_err(|error| unusable(&path, &error))
}
