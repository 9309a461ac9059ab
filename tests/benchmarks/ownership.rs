//! How fast a session changes hands between processes, and what owning it costs.

use crate::calls::{BARE, Bare};
use crate::{median, ratio_row, row, world};
use std::time::{Duration, Instant};
use tenure::*;
use tenure_tests::{Process, World};

/// Long enough for a waiter to be asleep, as it would be in practice.
const SETTLE: Duration = Duration::from_millis(20);
const IDLE: Duration = Duration::from_secs(20);

pub async fn handoff() {
    let world = world("");
    let (bare, tenure, mut actor) = (Bare::open(&world), world.host("bench").await, world.actor().await);
    tenure.create("s", SessionOptions::default().agent("sh")).await.unwrap();
    let (mut bares, mut handoffs) = (Vec::new(), Vec::new());
    for _ in 0..200 {
        assert_eq!(actor.ask("session s").await, "ok");
        tokio::time::sleep(SETTLE).await;
        let started = Instant::now();
        let owner = tenure.own("s", OwnOptions::new().takeover(Takeover::default())).await.unwrap();
        handoffs.push(started.elapsed());
        owner.release().await.unwrap();
        bares.extend((0..10).map(|_| bare.commit()));
    }
    ratio_row("Idle handoff to another process", median(handoffs), (BARE, median(bares)), 20.0);
}

/// From the SIGKILL of `holder` to the end of `successor`, which is already waiting.
async fn after_kill(mut holder: Process, successor: impl Future<Output = ()>) -> Duration {
    let kill = async {
        tokio::time::sleep(SETTLE).await;
        let killed = Instant::now();
        holder.signal(libc::SIGKILL);
        killed
    };
    let (killed, ()) = tokio::join!(kill, successor);
    let taken = killed.elapsed();
    holder.exit().await;
    taken
}

async fn lockfile_holder(world: &World) -> Process {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benchmarks/lockfile.mjs");
    let mut holder = Process::start(tokio::process::Command::new("node").arg(script).arg(world.path("tenure.toml")));
    assert_eq!(holder.line().await, "trying");
    holder
}

pub async fn failover() {
    let world = world("");
    let tenure = world.host("bench").await;
    let (mut ours, mut floors, mut peers) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..50 {
        let (mut holder, mut owner) = (world.actor().await, None);
        assert!(holder.ask("own s").await.starts_with("owned"));
        let successor = async {
            let owner = owner.insert(tenure.own("s", OwnOptions::new().wait(Duration::from_secs(60))).await.unwrap());
            owner.commit(Commit::new(owner.fence().to_string(), [AppEvent::new("first", 1)])).await.unwrap();
        };
        ours.push(after_kill(holder, successor).await);
        owner.unwrap().release().await.unwrap();

        let mut holder = world.actor().await;
        assert_eq!(holder.ask("flock floor").await, "ok");
        let file = std::fs::File::open(world.path("floor")).unwrap();
        floors.push(
            after_kill(holder, async { tokio::task::spawn_blocking(move || file.lock().unwrap()).await.unwrap() })
                .await,
        );
    }
    for _ in 0..3 {
        let world = crate::world("");
        let mut holder = lockfile_holder(&world).await;
        assert_eq!(holder.line().await, "locked");
        let mut waiter = lockfile_holder(&world).await;
        peers.push(after_kill(holder, async { assert_eq!(waiter.line().await, "locked") }).await);
    }
    let (ours, floor, peer) = (median(ours), median(floors), median(peers));
    let times = peer.div_duration_f64(ours);
    let (figure, baseline) =
        (format!("{ours:.1?} ({times:.0}× faster)"), format!("proper-lockfile: {peer:.1?}; bare `flock`: {floor:.1?}"));
    row("Owner's SIGKILL to a successor's first commit", &figure, &baseline, "1,000× faster", Some(times >= 1000.0));
}

/// A number from a file of `/proc/<pid>`.
fn statistic(pid: u32, file: &str, name: &str) -> f64 {
    let text = std::fs::read_to_string(format!("/proc/{pid}/{file}")).unwrap();
    text.lines().find_map(|line| line.strip_prefix(name)).unwrap().split_whitespace().next().unwrap().parse().unwrap()
}

fn cpu_ns(pid: u32) -> f64 {
    let threads = std::fs::read_dir(format!("/proc/{pid}/task")).unwrap().flatten();
    threads.map(|thread| statistic(pid, &format!("task/{}/schedstat", thread.file_name().display()), "")).sum()
}

pub async fn idle() {
    let world = world("");
    let mut actor = world.actor().await;
    assert_eq!(actor.ask("sessions 1").await, "ok");
    let with_one = statistic(actor.pid, "status", "VmRSS:");
    assert_eq!(actor.ask("sessions 999").await, "ok");
    tokio::time::sleep(Duration::from_secs(1)).await;
    let (pid, modified) =
        (actor.pid, || std::fs::metadata(world.path("store/tenure.db-wal")).unwrap().modified().unwrap());
    let before = (cpu_ns(pid), statistic(pid, "io", "write_bytes:"), modified());
    tokio::time::sleep(IDLE).await;
    let cpu = (cpu_ns(pid) - before.0) / IDLE.as_nanos() as f64 * 100.0;
    let written = statistic(pid, "io", "write_bytes:") - before.1;
    let more = (statistic(pid, "status", "VmRSS:") - with_one) * 1024.0 / 1e6;
    let work = "Holding 1,000 idle sessions";
    row(
        &format!("{work}: bytes written"),
        &written.to_string(),
        "",
        "0",
        Some(written == 0.0 && modified() == before.2),
    );
    row(&format!("{work}: CPU"), &format!("{cpu:.3}% of a core"), "", "under 0.1%", Some(cpu < 0.1));
    row(
        &format!("{work}: memory"),
        &format!("{more:.1} MB more"),
        "holding one",
        "at most 10 MB more",
        Some(more <= 10.0),
    );
}
