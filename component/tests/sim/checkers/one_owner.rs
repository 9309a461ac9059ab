//! A session has at most one owner, one turn and one live run.

use super::History;
use crate::world::World;
use tenure_component::contract::*;

pub(super) fn follow(history: &mut History, event: &Event) {
    let (flag, now) = match event.body {
        EventBody::Acquired(_) => (&mut history.owned, true),
        EventBody::Released(_) => (&mut history.owned, false),
        EventBody::TurnStarted(_) => (&mut history.in_turn, true),
        EventBody::TurnEnded(_) => (&mut history.in_turn, false),
        _ => return,
    };
    assert_ne!(std::mem::replace(flag, now), now, "twice in a row: {event:?}");
    assert!(history.owned || !history.in_turn, "a turn has no owner: {event:?}");
}

pub fn agent_starts(world: &mut World, run: &str) {
    let session = &world.trees[run].session;
    for (other, tree) in world.trees.iter().filter(|(_, tree)| tree.session == *session && tree.agent_lives) {
        let excused = tree.supervisor == Liveness::Unknown && world.journal.forced.contains(session);
        assert!(excused, "run {run} of {session} starts while {other} lives");
    }
    world.trees.get_mut(run).unwrap().agent_lives = true;
}
