//! Children: ordinary sessions that a parent makes, uses and closes by key.

pub mod binding;
pub mod brief;
pub mod caller;
pub mod close;
pub mod parse;
pub mod request;
pub mod reserve;
pub mod results;
pub mod retention;
pub mod slots;
pub mod steer;
pub mod view;
pub mod workspace;

use crate::store::{Tx, keys};

pub fn has_busy_descendant(tx: &mut Tx, id: &str) -> bool {
    tx.first(&keys::busy(id)).is_some()
}
