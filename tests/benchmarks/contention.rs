//! Processes that share a store.

use crate::calls::{BARE, Bare};
use crate::{median, ratio_row, row, world};
use std::time::Duration;
use tenure_tests::monotonic;

const SENDS: usize = 2000;
/// Long enough for the owner to be asleep, as it would be in practice.
const SETTLE: Duration = Duration::from_millis(3);
const WRITERS: usize = 16;

/// From the start of `send` in this process to the turn in the owner's hands, in another.
pub async fn notice() {
    let world = world("");
    let (bare, tenure, mut owner) = (Bare::open(&world), world.host("bench").await, world.actor().await);
    owner.ask("own s").await;
    let (session, mut bares, mut delays) = (tenure.get("s").await.unwrap(), Vec::new(), Vec::new());
    let mut rested = Vec::new();
    for _ in 0..SENDS {
        owner.tell("time-next").await;
        tokio::time::sleep(SETTLE).await;
        let started = monotonic();
        session.send("work").await.unwrap();
        delays.push(Duration::from_nanos(owner.line().await.parse().unwrap()) - started);
        tokio::time::sleep(SETTLE).await;
        rested.push(bare.commit());
        bares.extend((0..3).map(|_| bare.commit()));
    }
    delays.sort_unstable();
    let bare = (BARE, median(bares));
    ratio_row("`send` to an owner in another process, median", delays[SENDS / 2], bare, 5.0);
    ratio_row("The same, 99th percentile", delays[SENDS * 99 / 100], bare, 25.0);
    row("A bare commit after the same pause", &format!("{:.1?}", median(rested)), "", "", None);
}

pub async fn writers() {
    let (world, mut writers) = (world(""), Vec::new());
    for number in 0..WRITERS {
        writers.push(world.actor().await);
        writers[number].ask(&format!("own s{number}")).await;
    }
    let (from, seconds) = (monotonic() + Duration::from_millis(200), 5);
    for writer in &mut writers {
        writer.tell(&format!("commit-between {} {}", from.as_millis(), from.as_millis() + seconds * 1000)).await;
    }
    let (mut counts, mut refused) = (Vec::new(), 0);
    for writer in &mut writers {
        match writer.line().await.parse::<u32>() {
            Ok(count) => counts.push(f64::from(count)),
            Err(_) => refused += 1,
        }
    }
    let total: f64 = counts.iter().sum();
    let share = counts.iter().copied().fold(f64::MAX, f64::min) / (total / WRITERS as f64);
    let together = format!("together: {:.0} commits/s", total / seconds as f64);
    row("16 writer processes: those that met an error", &refused.to_string(), "", "0", Some(refused == 0));
    row("The slowest one's share of the mean", &format!("{share:.2}"), &together, "at least 0.5", Some(share >= 0.5));
}
