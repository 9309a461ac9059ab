//! Large stores.

use crate::calls::{PAYLOAD, timed, whole_process};
use crate::{disk, median, ratio_row, row, world};
use std::collections::BTreeMap;
use std::fs::File;
use std::os::fd::AsRawFd;
use std::process::Stdio;
use std::time::{Duration, Instant};
use tenure::*;
use tokio::io::{AsyncBufReadExt, BufReader};

const EVENTS_EACH: usize = 100;
const ROUNDS: usize = 500;

fn builder(sessions: usize) -> Builder {
    Tenure::builder("bench").store(disk().join(format!("store-of-{sessions}"))).project("bench").no_config()
}

/// The large store takes minutes to make, so it is kept, and made only as far as it is missing.
async fn fill(sessions: usize) -> Tenure {
    let tenure = builder(sessions).open().await.unwrap();
    let make = async |tenure: Tenure, number: usize| {
        let options = OwnOptions::new().agent(Agent::exec(["sh"]));
        let owner = tenure.own(&format!("s{number}"), options).await.unwrap();
        owner.commit(Commit::new("history", vec![AppEvent::new("note", PAYLOAD); EVENTS_EACH])).await.unwrap();
        owner.release().await.unwrap();
    };
    for batch in (0..sessions).collect::<Vec<_>>().chunks(50) {
        if !tenure.show(&format!("s{}", batch[batch.len() - 1])).await.is_ok_and(|info| info.head > EVENTS_EACH as u64)
        {
            batch
                .iter()
                .map(|number| make(tenure.clone(), *number))
                .collect::<tokio::task::JoinSet<_>>()
                .join_all()
                .await;
        }
    }
    tenure
}

/// Each call once, on a session that this host has not touched lately.
async fn round(tenure: &Tenure, sessions: usize, round: usize, key: &str) -> Vec<(&'static str, Duration)> {
    let name = |step: usize| format!("s{}", (round * 7 + step) * 7919 % sessions);
    let mut times = vec![("`show`", timed(tenure.show(&name(0))).await)];
    let read = async { tenure.get(&name(1)).await?.events(0).next().await };
    times.push(("Reading a session's events", timed(read).await));

    let started = Instant::now();
    let owner = tenure.own(&name(2), OwnOptions::new()).await.unwrap();
    times.push(("`own`", started.elapsed()));
    times.push(("`commit`", timed(owner.commit(Commit::new(key, [AppEvent::new("note", PAYLOAD)]))).await));
    times.push(("Keyed `send`", timed(owner.send_once(key, PAYLOAD)).await));
    times.push(("A turn", timed(async { owner.next_turn().await?.unwrap().finish("done").await }).await));
    times.push(("`release`", timed(owner.release()).await));

    let (source, started) = (tenure.get(&name(3)).await.unwrap(), Instant::now());
    let fork = source.fork(None, ForkPoint::Head).await.unwrap();
    times.push(("`fork`", started.elapsed()));
    times.push((
        "`delegate`",
        timed(fork.children().delegate(DelegateRequest::new(key, [Task::new(key, "true")]))).await,
    ));
    times.push(("`delete`", timed(fork.delete()).await));

    let started = Instant::now();
    let opened = builder(sessions).open().await.unwrap();
    times.push(("`open`", started.elapsed()));
    opened.close().await.unwrap();
    times
}

/// Has the operating system keep all of a closed store in memory, or none of it.
fn cache(sessions: usize, kept: bool) {
    let mut file = File::open(disk().join(format!("store-of-{sessions}/tenure.db"))).unwrap();
    if kept {
        std::io::copy(&mut std::io::BufReader::with_capacity(1 << 20, &mut file), &mut std::io::sink()).unwrap();
    } else {
        // SAFETY: the descriptor is open.
        assert_eq!(unsafe { libc::posix_fadvise(file.as_raw_fd(), 0, 0, libc::POSIX_FADV_DONTNEED) }, 0);
    }
}

async fn compare(from_disk: bool) {
    let _ = std::fs::remove_dir_all(disk().join("store-of-100"));
    let (mut stores, run) = (Vec::new(), tenure_tests::monotonic().as_nanos());
    for sessions in [100, 100_000] {
        fill(sessions).await.close().await.unwrap();
        cache(sessions, sessions == 100 || !from_disk);
        stores.push((sessions, builder(sessions).open().await.unwrap()));
    }
    let mut samples: BTreeMap<(usize, &str), [Vec<Duration>; 2]> = BTreeMap::new();
    for number in 0..ROUNDS {
        for (side, (sessions, tenure)) in stores.iter().enumerate() {
            let times = round(tenure, *sessions, run as usize % 10_000 + number, &format!("{run}-{number}")).await;
            (0..)
                .zip(times)
                .for_each(|(order, (call, time))| samples.entry((order, call)).or_default()[side].push(time));
        }
    }
    for ((_, call), [few, many]) in samples {
        let work = format!("{call}, among 100,000 sessions{}", if from_disk { ", from the disk" } else { "" });
        ratio_row(&work, median(many), ("among 100", median(few)), 1.5);
    }
    for (_, tenure) in stores {
        tenure.close().await.unwrap();
    }
}

pub async fn calls() {
    compare(true).await;
    compare(false).await;
}

fn memory_row(work: &str, kibibytes: i64) {
    let megabytes = kibibytes as f64 * 1024.0 / 1e6;
    row(work, &format!("{megabytes:.1} MB"), "", "under 50 MB", Some(megabytes < 50.0));
}

pub async fn memory() {
    const EVENTS: usize = 100_000;
    let world = world("");
    let tenure = world.host("bench").await;
    let owner = tenure.own("s", OwnOptions::new()).await.unwrap();
    for commit in 0..EVENTS / 20 {
        let event = AppEvent::new("note", format!("\"{}\"", "x".repeat(10_000)));
        owner.commit(Commit::new(commit.to_string(), vec![event; 20])).await.unwrap();
    }
    tenure.close().await.unwrap();

    let mut follower = world.tenure(&["log", "s", "--follow", "--json"]).stdout(Stdio::piped()).spawn().unwrap();
    let (mut lines, mut bytes) = (BufReader::new(follower.stdout.take().unwrap()).lines(), 0);
    for _ in 0..EVENTS {
        bytes += lines.next_line().await.unwrap().unwrap().len();
    }
    assert!(bytes > 1_000_000_000);
    let status = std::fs::read_to_string(format!("/proc/{}/status", follower.id().unwrap())).unwrap();
    let peak = status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next());
    follower.kill().await.unwrap();
    memory_row("Following a ledger of 1 GB, peak memory", peak.unwrap().parse().unwrap());
    memory_row("Exporting it", whole_process(&world, &["export", "exported"]).1);
}
