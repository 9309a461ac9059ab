//! The doctor, on stores that storms left.

use crate::checkers::sound::findings;
use crate::fuzz::stopped;
use crate::world::World;
use std::collections::BTreeSet;

const INDEXES: [&str; 16] = [
    "all",
    "name",
    "killed",
    "trash",
    "work",
    "offer",
    "due",
    "active",
    "dormant",
    "feed",
    "feed0",
    "bindings",
    "s/q",
    "s/busy",
    "s/uncertain",
    "h/s",
];

fn kind(key: &str) -> String {
    match key.split('/').skip(1).collect::<Vec<_>>()[..] {
        ["s", _, "g", _, kind] => format!("s/{kind}"),
        [owner @ ("s" | "h"), _, kind, ..] => format!("{owner}/{kind}"),
        [kind, ..] => kind.into(),
        [] => String::new(),
    }
}

/// One key of each of these kinds from each store.
fn each_key(kinds: &[&str], mut test: impl FnMut(World, String)) {
    let mut met = BTreeSet::new();
    for (storm, wanted) in (0..8).flat_map(|storm| kinds.iter().map(move |kind| (storm, kind))) {
        let mut world = stopped(storm);
        world.damaged = true;
        let listed: Vec<_> = world.sessions().into_iter().map(|info| info.id).collect();
        let is_listed = |key: &str| !wanted.starts_with("s/") || listed.iter().any(|id| key.contains(id));
        let mut records =
            world.store.iter().filter(|(key, value)| kind(key) == *wanted && is_listed(key) && *value != b"0");
        if let Some(key) =
            records.find(|(key, _)| *wanted != "feed" || key.ends_with("/a1")).map(|(key, _)| key.clone())
        {
            met.insert(wanted);
            test(world, key);
        }
    }
    assert!(met.len() + 1 >= kinds.len(), "only {met:?} were met");
}

#[test]
fn a_lost_index_entry_or_count_is_found_and_put_back() {
    each_key(&INDEXES, |mut world, key| {
        let whole = world.store.clone();
        world.store.remove(&key);
        let found = findings(&mut world, false);
        assert!(
            !found.is_empty() && found.iter().all(|finding| finding.automatic && !finding.repaired),
            "{key}: {found:?}"
        );
        assert!(findings(&mut world, true).iter().all(|finding| finding.repaired), "{key}");
        assert!(world.store == whole, "{key} was not put back as it was");
    });
}

#[test]
fn an_index_entry_that_stands_for_nothing_is_removed() {
    let nobody = "s_000000000000000000000000";
    for key in [format!("all/{nobody}"), format!("due/a1/{nobody}"), format!("h/0/s/{nobody}"), "name/nobody".into()] {
        let mut world = stopped(0);
        let whole = world.store.clone();
        let scope = whole.keys().find(|key| key.ends_with("/standing")).unwrap().trim_end_matches("standing");
        world.store.insert(format!("{scope}{key}"), format!("{nobody:?}").into());
        assert_eq!(
            findings(&mut world, true).iter().map(|finding| &*finding.code).collect::<Vec<_>>(),
            ["stray_index"]
        );
        assert!(world.store == whole, "{key}");
    }
}

#[test]
fn a_record_that_is_damaged_or_lost_is_found_and_nothing_is_changed_on_its_account() {
    each_key(&["s/f", "s/e", "s/command", "s/content", "s/recipe", "s/k", "s/release"], |mut world, key| {
        world.store.insert(key.clone(), b"{\"cut".into());
        let before = world.store.clone();
        let found = findings(&mut world, true);
        assert!(found.iter().any(|finding| finding.code == "damaged_record" && !finding.automatic), "{key}: {found:?}");
        assert!(world.store == before, "{key}");
    });
    each_key(&["s/f", "s/e", "s/command", "s/content", "s/recipe"], |mut world, key| {
        world.store.remove(&key);
        let found = findings(&mut world, false);
        assert!(
            found.iter().any(|finding| finding.code == "missing_record" && finding.session.is_some()),
            "{key}: {found:?}"
        );
    });
}

#[test]
fn a_stray_queue_entry_is_never_counted_so_its_input_does_not_run_again() {
    each_key(&["s/turn"], |mut world, key| {
        let (whole, (_, id)) = (world.store.clone(), serde_json::from_slice::<(u64, u64)>(&world.store[&key]).unwrap());
        let (order, session) = ((1 << 48) + id, key.split("g/").next().unwrap());
        let entry = serde_json::json!({ "id": id, "order": order, "is_input": true });
        if world.store.insert(format!("{session}q/m{order:x}"), entry.to_string().into()).is_none() {
            assert_eq!(
                findings(&mut world, true).iter().map(|finding| &*finding.code).collect::<Vec<_>>(),
                ["stray_index"]
            );
            assert!(world.store == whole);
        }
    });
}

#[test]
fn damage_to_a_deleted_session_is_found_while_a_fork_needs_it() {
    let mut world = stopped(0);
    let (host, options) = (world.hosts.len() - 1, crate::client::options());
    let id = world.call(host, |component| component.create(None, options)).unwrap().id;
    world
        .call(host, |component| component.fork(id.clone(), None, tenure_component::contract::ForkPoint::Head))
        .unwrap();
    world.call(host, |component| component.delete(id.clone())).unwrap();
    assert_eq!(findings(&mut world, false), []);
    world.store.iter_mut().filter(|(key, _)| key.ends_with(&format!("{id}/e/a1"))).for_each(|(_, value)| value.clear());
    assert_eq!(findings(&mut world, false)[0].code, "damaged_record");
}
