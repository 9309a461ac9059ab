//! Lets a forked child open a store that its parent has open.
//!
//! SQLite keeps its locks' state in the process's memory, so a copy that was made in mid-transaction would never let
//! the child write.

use std::cell::RefCell;
use std::sync::{Once, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

static IN_USE: RwLock<()> = RwLock::new(());

thread_local! {
    static FORKING: RefCell<Option<RwLockWriteGuard<'static, ()>>> = const { RefCell::new(None) };
}

/// Held while SQLite is in use.
pub fn no_fork() -> RwLockReadGuard<'static, ()> {
    IN_USE.read().unwrap_or_else(PoisonError::into_inner)
}

/// From now on a fork waits for the transactions that are open. Call it in a program whose forked children go on to
/// open Tenure themselves.
pub fn guard_forks() {
    extern "C" fn before() {
        let _ = FORKING.try_with(|held| held.replace(Some(IN_USE.write().unwrap_or_else(PoisonError::into_inner))));
    }
    extern "C" fn after() {
        let _ = FORKING.try_with(RefCell::take);
    }
    static HANDLERS: Once = Once::new();
    // SAFETY: the handlers only take and release a lock, on the thread that forks.
    HANDLERS.call_once(|| _ = unsafe { libc::pthread_atfork(Some(before), Some(after), Some(after)) });
}
