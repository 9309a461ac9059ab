//! No tree outlives its purpose, and only trees that Tenure started are signalled.

use crate::world::{Tree, World};
use std::collections::BTreeMap;
use tenure_component::contract::*;

pub fn signals_no_stranger<'a>(trees: &'a mut BTreeMap<String, Tree>, session: &str, id: &ProcessId) -> &'a mut Tree {
    trees.get_mut(&id.run).filter(|tree| tree.session == session).expect("a stranger was signalled")
}

pub fn nothing_works_in(world: &World, session: &str) {
    let working = |tree: &Tree| tree.session == session && tree.agent_lives && tree.supervisor == Liveness::Alive;
    assert!(!world.trees.values().any(working), "the directory of {session} is removed under its agent");
}

pub fn none_is_left(world: &mut World) {
    for info in world.sessions() {
        assert!(info.owner.is_none(), "{info:?}");
        // What is left of a tree whose supervisor was killed cannot be known, and the session must say so.
        assert!(
            info.run
                .as_ref()
                .is_none_or(|run| world.trees.get(&run.id).is_some_and(|tree| tree.supervisor == Liveness::Unknown)),
            "{info:?}"
        );
    }
}
