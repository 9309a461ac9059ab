//! Listing and answering requests for permission.

use crate::args;
use crate::inspect::table;
use crate::output::{Output, one_line};
use anyhow::Result;
use tenure::*;

pub async fn list(tenure: &Tenure, name: Option<String>, out: Output) -> Result<()> {
    let pending = match name {
        Some(name) => tenure.get(&name).await?.permissions().await?,
        None => tenure.permissions().await?,
    };
    if pending.is_empty() {
        return out.done(&pending, "no request for permission is waiting");
    }
    let heading = ["SESSION", "REQUEST", "KIND", "TITLE"].map(String::from).to_vec();
    let row =
        |asked: &Permission| vec![asked.session.clone(), asked.id.to_string(), asked.kind.clone(), asked.title.clone()];
    out.either(&pending, || table([heading].into_iter().chain(pending.iter().map(row)).collect()))
}

pub async fn answer(tenure: &Tenure, args: args::Answer, allow: bool, out: Output) -> Result<()> {
    let answered = tenure.get(&args.name).await?.answer(args.request, allow).await?;
    out.done(&answered, format!("{}: {}", answered.state, one_line(&answered.title)))
}
