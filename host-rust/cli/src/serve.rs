//! `serve`: running whatever has work and no owner.

use crate::output::{Output, json_line, status};
use crate::signals::Signals;
use anyhow::Result;
use std::io::Write;
use std::time::Duration;
use tenure::{Telemetry, Tenure};
use tokio::sync::broadcast;

pub async fn serve(tenure: &Tenure, out: Output) -> Result<()> {
    let (mut signals, mut telemetry) = (Signals::catch()?, tenure.telemetry());
    tenure.serve().await?;
    status(format!("serving project {} of {}", tenure.project(), tenure.store().display()));
    let narrate = async {
        loop {
            match telemetry.recv().await {
                Ok(event) if out.json => out.stream(&json_line(&event)?).await?,
                Ok(Telemetry { name, session, code, .. }) if !name.starts_with("run_") => {
                    let line = format!(
                        "tenure: {}\n",
                        [session, Some(name), code].into_iter().flatten().collect::<Vec<_>>().join(" ")
                    );
                    // Nobody may be reading, and the sessions must not wait for that.
                    let _ = tokio::task::spawn_blocking(move || std::io::stderr().write_all(line.as_bytes())).await;
                }
                Err(broadcast::error::RecvError::Closed) => tokio::time::sleep(Duration::MAX).await,
                _ => {}
            }
        }
    };
    tokio::select! {
        failed = narrate => failed,
        _ = signals.next() => Ok(()),
    }
}
