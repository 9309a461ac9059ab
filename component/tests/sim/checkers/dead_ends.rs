//! Every error names a recovery, every deadline is met, and nothing is left holding a slot or a limit.

use super::Journal;
use crate::world::World;
use tenure_component::contract::*;
use tenure_component::{Code, Recovery};

pub fn names_a_recovery(journal: &mut Journal, error: &Error) {
    let code = Code::parse(&error.code).filter(|code| !matches!(code, Code::Internal | Code::StoreCorrupt));
    let recovery = Recovery::parse(&error.recovery);
    assert!(code.zip(recovery).is_some_and(|(code, recovery)| code.recoveries().contains(&recovery)), "{error:?}");
    journal.seen.insert(error.code.clone());
}

pub fn ticks_make_progress(journal: &mut Journal, host: usize, due_again_at_once: bool) {
    let in_a_row = journal.busy_ticks.entry(host).or_default();
    *in_a_row = if due_again_at_once { *in_a_row + 1 } else { 0 };
    assert!(*in_a_row < 20, "host {host} is told to tick without end");
}

pub fn nothing_is_stranded(world: &mut World) {
    let keys: Vec<_> = world.store.keys().filter_map(|key| Some(key.split_once('/')?.1)).collect();
    let transient = ["h/", "hosts/", "work/", "offer/", "due/", "active/", "queued/", "capability/"];
    let left: Vec<_> = keys
        .iter()
        .filter(|key| transient.iter().any(|prefix| key.starts_with(prefix)) || key.contains("/busy/"))
        .collect();
    assert!(left.is_empty(), "with no host and no work, there are still {left:?}");
    let bindings = keys.iter().filter(|key| key.split('/').nth(2) == Some("binding")).count();
    let counted = world
        .store
        .iter()
        .find(|(key, _)| key.ends_with("/bindings"))
        .map_or(0, |(_, count)| serde_json::from_slice(count).unwrap());
    assert_eq!(bindings, counted);
}
