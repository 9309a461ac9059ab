//! The task that sees one run through, from its spawn to the report of its exit.

use super::{Run, turns, workspace};
use crate::contract::*;
use crate::error::lock;
use crate::host::Host;
use crate::host::depart::contained;
use crate::store::liveness::random_hex;
use crate::{Code, Launch, Result, Session, Turn};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use tokio::sync::{mpsc, watch};
use tokio::task::AbortHandle;

pub struct Control {
    deliveries: mpsc::Sender<Delivery>,
    stop: watch::Sender<bool>,
    exited: Arc<AtomicBool>,
    task: AbortHandle,
}

impl Control {
    pub fn stop(&self) {
        self.stop.send_replace(true);
    }

    pub fn has_exited(&self) -> bool {
        self.exited.load(SeqCst)
    }

    pub fn abort(self) {
        self.task.abort();
    }
}

pub fn spawn(host: &Arc<Host>, spawn: Spawn) {
    let mut runs = lock(&host.runs);
    if runs.contains_key(&spawn.run) {
        return;
    }
    let ((deliveries, inputs), (stop, stopped)) = (mpsc::channel(1), watch::channel(false));
    let (token, exited) = (spawn.run.clone(), Arc::new(AtomicBool::new(false)));
    let task = host.runtime.spawn(live(host.clone(), spawn, inputs, stopped, exited.clone())).abort_handle();
    runs.insert(token, Control { deliveries, stop, exited, task });
}

pub fn deliver(host: &Host, delivery: Delivery) -> Result<(), Box<Delivery>> {
    match delivery.run.as_ref().and_then(|run| lock(&host.runs).get(run).map(|run| run.deliveries.clone())) {
        Some(deliveries) => deliveries.try_send(delivery).map_err(|refused| Box::new(refused.into_inner())),
        None => Err(Box::new(delivery)),
    }
}

pub fn stop(host: &Arc<Host>, Stop { session, run, tree }: Stop) {
    let known = lock(&host.runs).get(&run).map(Control::stop).is_some();
    match tree {
        Some(tree) => host.lives.end_tree(&tree),
        // It was never started, which is all that the component is waiting to hear.
        None if !known => {
            let seen = vec![Observation::Exited(Exit { failure: None, ended: Vec::new() })];
            drop(
                host.see_through(
                    exports::REPORT,
                    (Observations { session, fence: 0, run: Some(run), turn: None, seen },),
                ),
            );
        }
        None => {}
    }
}

/// The last word on a turn, which is reported with the run's exit so that no further input is claimed for it.
pub type LastTurn = Arc<Mutex<Option<(Turn, Vec<Observation>)>>>;

async fn live(
    host: Arc<Host>,
    spawn: Spawn,
    inputs: mpsc::Receiver<Delivery>,
    stopped: watch::Receiver<bool>,
    exited: Arc<AtomicBool>,
) {
    let (capability, lapses) = (random_hex(64), host.lapses.load(SeqCst));
    let launch = Launch { host: host.clone(), spawn, capability: String::new(), tree: Arc::default() };
    let (mut report, tree, last) = (launch.observations(None, Vec::new()), launch.tree.clone(), LastTurn::default());
    let life = {
        let last = last.clone();
        async move { Ok(work(Launch { capability: capability?, ..launch }, inputs, stopped, &last).await) }
    };
    let failure = contained(&host, life).await.unwrap_or_else(|panic| Err(Error::new(Code::StartFailed, panic))).err();
    let lapsed = || Error::new(Code::StartFailed, "its host's lease ran out");
    let failure = (host.lapses.load(SeqCst) != lapses).then(lapsed).or(failure);
    let mut ended = Vec::new();
    if let Some((tree, id)) = tree.get() {
        tree.terminate();
        let news = tree.until(|_| false).await;
        if !news.gone {
            host.lives.end_tree(id);
        }
        ended = news.ended;
    }
    exited.store(true, SeqCst);
    host.settled.notify_waiters();
    let last = lock(&last).take();
    if let Some((turn, end)) = last {
        report.turn = Some(turn.number());
        report.seen = turn.take_unreported().await;
        report.seen.extend(end);
    }
    report.seen.push(Observation::Exited(Exit { failure, ended }));
    let token = report.run.clone().unwrap_or_default();
    let _ = host.insist(exports::REPORT, (report,)).await;
    lock(&host.runs).remove(&token);
}

async fn work(
    mut launch: Launch,
    mut inputs: mpsc::Receiver<Delivery>,
    mut stopped: watch::Receiver<bool>,
    last: &LastTurn,
) -> Result<()> {
    let host = launch.host.clone();
    let seat = host.seat(&launch.spawn.session, launch.spawn.fence).ok_or(Code::StaleFence)?;
    let told_to_stop = async {
        tokio::select! {
            _ = stopped.wait_for(|stop| *stop) => {}
            _ = seat.until(|_| false) => {}
        }
    };
    tokio::pin!(told_to_stop);
    let mut run = tokio::select! {
        biased;
        () = &mut told_to_stop => return Ok(()),
        run = start(&mut launch) => run?,
    };
    let outcome = tokio::select! {
        biased;
        () = &mut told_to_stop => Ok(()),
        outcome = turns::take(&launch, &mut *run, &mut inputs, last) => outcome,
    };
    inputs.close();
    if let Ok(delivery) = inputs.try_recv() {
        let cause = Error::new(Code::StartFailed, "it ended before it took its input");
        *lock(last) = Some((
            Turn::delivered(Session::inside(&host, &seat.session), seat.clone(), delivery),
            vec![Observation::Undelivered(Some(cause))],
        ));
    }
    let _ = tokio::time::timeout(host.setting_ms("term_grace_ms"), run.stop()).await;
    outcome
}

async fn start(launch: &mut Launch) -> Result<Box<dyn Run>> {
    launch.report(Observation::Starting(launch.capability.clone())).await?;
    if let Some(wanted) = launch.spawn.prepare.clone() {
        let failed = |cause| Error::new(Code::StartFailed, format!("its directory could not be prepared: {cause}"));
        launch.spawn.cwd = workspace::prepare(&launch.host, wanted).await.map_err(failed)?;
        launch.report(Observation::Prepared(launch.spawn.cwd.clone())).await?;
    }
    let runtime = launch.host.facts.runtimes.get(&launch.agent().runtime).ok_or(Code::AgentNotFound)?;
    runtime.start(launch).await
}
