//! What one input of a fuzzer does. The seeded tests and `cargo fuzz` share it.

use crate::checkers::{fold, sound};
use crate::client::{claim, input};
use crate::host::Host;
use crate::source::Source;
use crate::world::World;
use serde_json::Value;
use tenure_component::contract::*;
use tenure_component::{Fold, Native};

const STORMS: u64 = 8;

thread_local! {
    static WORLDS: Vec<World> = (0..STORMS).map(stormy).collect();
}

fn stormy(seed: u64) -> World {
    let mut world = World::new(seed);
    (0..3).for_each(|_| world.start_host());
    (0..400).for_each(|_| world.storm_step());
    world.start_host();
    world
}

/// A store as a storm left it, with no further faults.
pub fn stopped(storm: usize) -> World {
    WORLDS.with(|worlds| {
        let World { store, trees, hosts, now, .. } = &worlds[storm % worlds.len()];
        let hosts = hosts.iter().map(|host| Host::new(host.alive)).collect();
        World {
            store: store.clone(),
            trees: trees.clone(),
            hosts,
            now: *now,
            stormy: false,
            checks: false,
            ..World::new(0)
        }
    })
}

/// Calls any exports with any arguments. Gives the names of those that succeeded.
pub fn exports(bytes: &[u8]) -> Vec<&'static str> {
    let mut source = Source { bytes, words: Vec::new(), favourite: Default::default() };
    let (mut world, mut accepted) = (stopped(source.byte()), Vec::new());
    while !source.bytes.is_empty() && !world.damaged {
        let (sessions, hosts) = (world.sessions(), world.awake());
        let Some(info) = sessions.get(source.byte() % sessions.len().max(1)).filter(|_| sessions.len() < 100) else {
            break;
        };
        let owner = info.owner.as_ref().and_then(|owner| owner.host.parse().ok());
        let host = owner.filter(|_| source.byte() < 200).unwrap_or_else(|| hosts[source.byte() % hosts.len()]);
        let run = info.run.iter().map(|run| run.id.clone());
        source.words =
            run.chain(sessions.iter().flat_map(|info| [info.id.clone()].into_iter().chain(info.key.clone()))).collect();
        source.favourite = (info.id.clone(), info.fence);
        world.now += [0, 0, 50, 2000][source.byte() % 4];
        let name = Native::EXPORTS[source.byte() % Native::EXPORTS.len()];
        // These are for a store that no host uses, and `load` writes whatever it is given.
        world.damaged = ["load", "settle"].contains(&name);
        accepted.extend(world.call(host, |component| component.call_named(name, &mut source)).ok().map(|()| name));
    }
    if !world.damaged {
        sound::records_agree(&mut world);
        let (folded, listing) = (fold::caught_up(&mut world, (Fold::default(), 0)), world.sessions());
        fold::lists(&mut world, &folded, &listing);
    }
    accepted
}

/// Damages a record, and then uses every session. No call may panic or run on, and a record that cannot be parsed is
/// never overwritten unless it follows from others. True if the doctor finds something.
pub fn records(bytes: &[u8]) -> bool {
    let mut source = Source { bytes, words: Vec::new(), favourite: Default::default() };
    let mut world = stopped(source.byte());
    let ids: Vec<_> = world.sessions().into_iter().map(|info| info.id).collect();
    // Sessions' own records are few, and decide the most.
    let ending = ["/f", "/f", "/recipe", "", ""][source.byte() % 5];
    let keys: Vec<_> = world.store.keys().filter(|key| key.ends_with(ending) && key.find('/') == Some(16)).collect();
    let key = keys[(source.byte() << 8 | source.byte()) % keys.len()].clone();
    (source.favourite.0, source.words, world.damaged) = (ids[0].clone(), ids.clone(), true);
    let damaged = damage(world.store.remove(&key).unwrap(), &mut source);
    world.store.extend(damaged.clone().map(|value| (key.clone(), value)));

    let found = !sound::findings(&mut world, false).is_empty();
    use_everything(&mut world, &ids);
    sound::findings(&mut world, true);
    if key.ends_with("/f") && damaged.as_ref().is_some_and(|value| serde_json::from_slice::<Value>(value).is_err()) {
        assert!(found && world.store.get(&key) == damaged.as_ref(), "the damaged record {key} was missed, or changed");
    }
    found
}

fn damage(mut value: Vec<u8>, source: &mut Source) -> Option<Vec<u8>> {
    let at = (source.byte() << 8 | source.byte()) % value.len();
    match source.byte() % 8 {
        0 => return None,
        1 => value.truncate(at),
        2 => value[at] = source.byte() as u8,
        3 => drop(value.splice(at.., source.bytes.iter().copied())),
        _ => {
            let mut json = serde_json::from_slice(&value).unwrap();
            (0..=source.byte() % 3).for_each(|_| change_a_leaf(&mut json, source));
            value = json.to_string().into_bytes();
        }
    }
    Some(value)
}

/// Damage that still parses.
fn change_a_leaf(json: &mut Value, source: &mut Source) {
    let inner: Vec<_> = match json {
        Value::Object(fields) => fields.values_mut().collect(),
        Value::Array(items) => items.iter_mut().collect(),
        Value::Number(_) => return *json = source.number().into(),
        Value::Bool(flag) => return *flag = !*flag,
        Value::String(_) | Value::Null => return *json = source.text().into(),
    };
    let index = source.byte() % inner.len().max(1);
    inner.into_iter().nth(index).into_iter().for_each(|inner| change_a_leaf(inner, source));
}

fn use_everything(world: &mut World, ids: &[String]) {
    let host = world.hosts.len() - 1;
    let _ = world.call(host, |component| component.serve(None));
    for (id, step) in ids.iter().flat_map(|id| (0..9).map(move |step| (id.clone(), step))) {
        let query = ChildQuery { keys: vec![], after: None, text: true, max_text_bytes: None };
        let _ = world.call(host, |component| match step {
            0 => component.show(id).map(drop),
            1 => component.read_context(id, 0).map(drop),
            2 => component.follow(id, 1, Bookmark { seq: 0, turn: None }).map(drop),
            3 => component.children(Caller::Session(id), query).map(drop),
            4 => component.send(id, input("hi", true), Some("key".into())).map(drop),
            5 => component
                .acquire(Claim { force: true, has_hooks: false, ..claim(&id, "t".into(), Driver::Tenure) })
                .map(drop),
            6 => component.fork(id, None, ForkPoint::BeforeTurn(1)).map(drop),
            7 => component.tick().map(drop),
            _ => component.delete(id),
        });
        world.now += 300;
    }
    let _ = world.call(host, |component| component.read_project(0));
    let _ = world.call(host, |component| component.collect(Some(0), None));
}
