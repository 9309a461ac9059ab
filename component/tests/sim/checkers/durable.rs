//! What was acknowledged is stored, and comes to an end.

use crate::client::input;
use crate::world::World;
use tenure_component::contract::*;

pub fn every_receipt_is_honoured(world: &mut World) {
    for (key, interrupt, Receipt { session, id, .. }) in world.journal.accepted.clone() {
        match world.look(|component| component.content(session.clone(), id)) {
            Ok(content) => assert_eq!(content, input(&key, interrupt)),
            Err(error) if error.code == "session_not_found" => {
                assert!(world.journal.histories[&session].killed, "{session} vanished");
                continue;
            }
            Err(error) => panic!("input {id} of {session} is lost: {error:?}"),
        }
        let state = world.look(|component| component.inspect(session, id)).unwrap().state;
        assert!(
            matches!(state, CommandState::Applied | CommandState::Rejected | CommandState::Uncertain),
            "{key} is {state:?}"
        );
    }
}
