//! Killed stays killed, and nothing else is called killed.

use super::History;
use crate::world::World;
use tenure_component::contract::*;

pub(super) fn follow(history: &mut History, event: &Event) {
    let revives = matches!(
        event.body,
        EventBody::Acquired(_)
            | EventBody::TurnStarted(_)
            | EventBody::RunStarted(_)
            | EventBody::Command(CommandEvent { state: CommandState::Pending, .. })
    );
    assert!(!history.killed || !revives, "after its kill: {event:?}");
    history.killed |= event.body == EventBody::Killed;
}

pub fn stays_killed(world: &mut World) {
    for info in world.sessions() {
        assert_eq!(info.status == Status::Killed, world.journal.histories[&info.id].killed, "{info:?}");
        world.look(|component| component.read_context(info.id, 0)).expect("its history is not readable");
    }
}
