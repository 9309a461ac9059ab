//! Input that may have reached an agent is never sent again, and its state never denies that it did.

use super::Journal;
use crate::world::World;
use tenure_component::contract::*;

/// A resend is a new input, so no input's id is ever received twice.
pub fn received(journal: &mut Journal, delivery: &Delivery) {
    assert!(journal.received.insert((delivery.session.clone(), delivery.input)), "received twice: {delivery:?}");
}

pub fn states_tell_the_truth(world: &mut World) {
    for (_, _, Receipt { session, id, .. }) in world.journal.accepted.clone() {
        let Ok(info) = world.look(|component| component.inspect(session.clone(), id)) else { continue };
        let received = world.journal.received.contains(&(session, id));
        assert!(!received || info.turn.is_some(), "an agent had it, and it has no turn: {info:?}");
        assert!(received || info.outcome != Some(Outcome::Completed), "no agent had it, and it completed: {info:?}");
    }
}
