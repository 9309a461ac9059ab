//! A keyed input from enqueue to resolved, with an agent in the process, beside DBOS and Restate.

use crate::calls::{Bare, PAYLOAD};
use crate::{disk, median, row, world};
use std::time::{Duration, Instant};
use tenure::*;

const CALLERS: usize = 64;
const BUSY: Duration = Duration::from_secs(4);

async fn call(session: &Session, key: usize) -> Duration {
    let started = Instant::now();
    let reply = session.send_once(&key.to_string(), PAYLOAD).await.unwrap().wait().await.unwrap();
    assert_eq!(reply.text, PAYLOAD);
    started.elapsed()
}

pub async fn calls_a_second(tenure: &Tenure) -> f64 {
    let mut sessions = Vec::new();
    for caller in 0..CALLERS {
        sessions.push(tenure.session(&format!("s{caller}"), OwnOptions::new().agent("echo")).await.unwrap());
    }
    let started = Instant::now();
    let caller = async move |held: Held| {
        let mut calls = 0;
        while started.elapsed() < BUSY {
            call(&held, calls).await;
            calls += 1;
        }
        calls
    };
    let callers: tokio::task::JoinSet<_> = sessions.into_iter().map(|held| async move { caller(held).await }).collect();
    callers.join_all().await.into_iter().sum::<usize>() as f64 / started.elapsed().as_secs_f64()
}

pub async fn with_echo(builder: Builder) -> Tenure {
    builder.agent_fn("echo", |turn| async move { Ok(turn.text()) }).open().await.unwrap()
}

/// The median of a call, and of two bare commits.
pub async fn one_caller(tenure: &Tenure, bare: &Bare) -> (Duration, Duration) {
    let held = tenure.session("s", OwnOptions::new().agent("echo")).await.unwrap();
    let (mut bares, mut calls) = (Vec::new(), Vec::new());
    for block in 0..33 {
        for index in 0..100 {
            calls.push(call(&held, block * 100 + index).await);
        }
        bares.extend((0..100).map(|_| bare.commit()));
    }
    (median(calls.split_off(300)), 2 * median(bares))
}

pub async fn input(with_peers: bool) {
    let world = world("");
    let tenure = with_echo(world.builder("bench")).await;
    let ((ours, floor), rate) = (one_caller(&tenure, &Bare::open(&world)).await, calls_a_second(&tenure).await);
    tenure.close().await.unwrap();
    row("Keyed input, one caller", &format!("{ours:.1?}"), &format!("two bare commits: {floor:.1?}"), "", None);
    row("Keyed input, 64 callers", &format!("{rate:.0}/s"), "", "", None);
    if !with_peers {
        return;
    }
    let peers = std::process::Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/benchmarks/peers/run"))
        .arg(disk())
        .stderr(std::process::Stdio::inherit())
        .output();
    let peers: serde_json::Value = serde_json::from_slice(&peers.unwrap().stdout).expect("the peers did not run");
    let figure = |name: &str| peers[name].as_f64().unwrap();
    for (name, field) in [("DBOS", "dbos_call_us"), ("Restate", "restate_call_us")] {
        let theirs = Duration::from_secs_f64(figure(field) / 1e6);
        let (times, baseline) = (theirs.div_duration_f64(ours), format!("{name}: {theirs:.1?}"));
        row(
            &format!("One caller, beside {name}"),
            &format!("{times:.1}× faster"),
            &baseline,
            "5× faster",
            Some(times >= 5.0),
        );
    }
    let theirs = figure("restate_calls_per_second");
    let (times, baseline) = (rate / theirs, format!("Restate: {theirs:.0}/s"));
    row("64 callers, beside Restate", &format!("{times:.1}×"), &baseline, "10×", Some(times >= 10.0));
}
