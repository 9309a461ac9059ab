//! Makes and removes a child's own working directory, with the app's hook or as a git worktree.

use crate::contract::{Preparer, Workspace};
use crate::host::Host;
use crate::host::depart::contained;
use crate::{BoxError, Result};
use async_trait::async_trait;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;

/// Gives each child a working directory of its own. Either method may be called again for the same child.
#[async_trait]
pub trait Prepare: Send + Sync {
    /// Runs before the child's first start, and gives the directory that it is to work in.
    async fn prepare(&self, workspace: &Workspace) -> Result<PathBuf, BoxError>;

    /// Runs after the child is closed and its run is gone, until it succeeds.
    async fn clean(&self, _workspace: &Workspace) -> Result<(), BoxError> {
        Ok(())
    }
}

fn preparer(host: &Host, workspace: &Workspace) -> Result<Arc<dyn Prepare>, String> {
    match workspace.preparer {
        Preparer::Worktree => Ok(Arc::new(Worktrees(host.facts.place.folder.join("worktrees")))),
        Preparer::App => host.facts.prepare.clone().ok_or_else(|| "this host has no prepare hook".into()),
    }
}

pub async fn prepare(host: &Host, workspace: Workspace) -> Result<String, String> {
    let preparer = preparer(host, &workspace)?;
    contained(host, async move {
        let path = Path::new(&workspace.source).join(preparer.prepare(&workspace).await?);
        Ok(crate::error::utf8("cwd", &path)?.into())
    })
    .await
}

pub async fn clean(host: &Host, workspace: Workspace) -> Result<(), String> {
    let preparer = preparer(host, &workspace)?;
    contained(host, async move { preparer.clean(&workspace).await }).await
}

/// One worktree for each child, on a branch `tenure/<child's id>` that starts at the source's `HEAD`.
struct Worktrees(PathBuf);

/// git reads every worktree's files as it adds one, and fails on one that is half made.
static ONE_AT_A_TIME: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());

async fn git(folder: &Path, arguments: &[&(dyn AsRef<OsStr> + Sync)]) -> Result<String, BoxError> {
    let mut git = tokio::process::Command::new("git");
    // A host that a git hook started inherits that repository's location.
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    git.arg("-C").arg(folder).args(arguments.iter().map(|argument| argument.as_ref()));
    let output = git.stdin(Stdio::null()).kill_on_drop(true).output().await.map_err(|error| format!("git: {error}"))?;
    if !output.status.success() {
        return Err(format!("git: {}", String::from_utf8_lossy(&output.stderr).trim()).into());
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').into())
}

#[async_trait]
impl Prepare for Worktrees {
    /// A try that finds an earlier one's worktree makes another beside it. The earlier one may be in use, if this
    /// host was suspended and has lost the child since.
    async fn prepare(&self, workspace: &Workspace) -> Result<PathBuf, BoxError> {
        let _turn = ONE_AT_A_TIME.lock().await;
        let source = Path::new(&workspace.source);
        let within = git(source, &[&"rev-parse", &"--show-prefix"]).await?;
        let earlier =
            git(source, &[&"branch", &"--list", &format!("tenure/{}*", workspace.session)]).await?.lines().count();
        let name =
            if earlier == 0 { workspace.session.clone() } else { format!("{}-{}", workspace.session, earlier + 1) };
        crate::os::create_private_folder(&self.0)?;
        let root = self.0.join(&name);
        git(source, &[&"worktree", &"add", &"--quiet", &"-b", &format!("tenure/{name}"), &root, &"HEAD"]).await?;
        let path: PathBuf = root.join(within).components().collect();
        std::fs::create_dir_all(&path)?;
        Ok(path)
    }

    async fn clean(&self, workspace: &Workspace) -> Result<(), BoxError> {
        let _turn = ONE_AT_A_TIME.lock().await;
        let names = std::fs::read_dir(&self.0)
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|entry| entry.file_name().into_string().ok());
        for name in names.filter(|name| name.starts_with(&workspace.session)) {
            remove_unless_it_holds_work(&self.0.join(&name), &format!("tenure/{name}")).await?;
        }
        Ok(())
    }
}

/// A worktree stays if it has changes, or commits that no branch has. A branch stays if it is not merged.
async fn remove_unless_it_holds_work(root: &Path, branch: &str) -> Result<(), BoxError> {
    if !root.join(".git").exists()
        || !git(root, &[&"status", &"--porcelain"]).await?.is_empty()
        || git(root, &[&"for-each-ref", &"--count=1", &"--contains=HEAD", &"refs/heads"]).await?.is_empty()
    {
        return Ok(());
    }
    let repository = dunce::canonicalize(root.join(git(root, &[&"rev-parse", &"--git-common-dir"]).await?))?;
    git(&repository, &[&"worktree", &"remove", &root]).await?;
    let _ = git(&repository, &[&"branch", &"--delete", &branch]).await;
    Ok(())
}
