//! Finds the component's `.wasm`: the prebuilt copy if it is fresh, and otherwise one built from source.
//!
//! `TENURE_COMPONENT=refresh` builds it and replaces the prebuilt copy. `TENURE_COMPONENT=verify` builds it, and fails
//! if the prebuilt copy is stale.

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs, process::Command};

const PACKAGE: &str = "tenure-component";
const TARGET: &str = "wasm32-wasip2";
const SOURCES: [&str; 3] = ["wit", "component/src", "component/Cargo.toml"];

pub fn wasm(root: &Path, out: &Path) -> Result<Vec<u8>> {
    println!("cargo::rerun-if-env-changed=TENURE_COMPONENT");
    for path in SOURCES.iter().chain(&["component/prebuilt", "Cargo.lock", "Cargo.toml"]) {
        println!("cargo::rerun-if-changed={}", root.join(path).display());
    }
    let (wasm_file, digest_file) =
        (root.join("component/prebuilt/tenure.wasm"), root.join("component/prebuilt/digest"));
    let sources = digest_sources(root)?;
    let stamp = |wasm: &[u8]| format!("sources {sources}\nwasm {:x}\n", Sha256::digest(wasm));
    let recorded = read_text(&digest_file).unwrap_or_default();
    let fresh = fs::read(&wasm_file).ok().filter(|wasm| stamp(wasm) == recorded);
    match (env::var("TENURE_COMPONENT").unwrap_or_default().as_str(), fresh) {
        ("" | "refresh", Some(wasm)) => Ok(wasm),
        ("", None) | ("verify", Some(_)) => build(root, out),
        ("verify", None) => bail!("the prebuilt component is stale; run: TENURE_COMPONENT=refresh cargo build"),
        ("refresh", None) => {
            let wasm = build(root, out)?;
            fs::write(wasm_file, &wasm)?;
            fs::write(digest_file, stamp(&wasm))?;
            Ok(wasm)
        }
        (other, _) => bail!("TENURE_COMPONENT is {other:?}; it must be refresh or verify"),
    }
}

fn read_text(path: &Path) -> Result<String> {
    Ok(fs::read_to_string(path).with_context(|| path.display().to_string())?.replace("\r\n", "\n"))
}

fn digest_sources(root: &Path) -> Result<String> {
    let (mut files, mut unread) = (BTreeSet::new(), SOURCES.map(String::from).to_vec());
    while let Some(path) = unread.pop() {
        if root.join(&path).is_dir() {
            for entry in fs::read_dir(root.join(&path))? {
                unread.push(format!("{path}/{}", entry?.file_name().to_string_lossy()));
            }
        } else if [".rs", ".wit", ".toml"].iter().any(|ending| path.ends_with(ending)) {
            files.insert(path);
        }
    }
    let mut digest = Sha256::new();
    for path in files {
        digest.update(format!("{path}\0{}\0", read_text(&root.join(&path))?));
    }
    let manifest: toml::Table = read_text(&root.join("Cargo.toml"))?.parse()?;
    // Sorted, because an app's other dependencies decide whether a table keeps its order.
    let profile = manifest["profile"]["component"].as_table().context("Cargo.toml has no component profile")?;
    digest.update(
        BTreeSet::from_iter(profile.iter().map(|(key, value)| format!("{key}={value:?};")))
            .into_iter()
            .collect::<String>(),
    );
    locked_dependencies(root)?.iter().for_each(|package| digest.update(package));
    Ok(format!("{:x}", digest.finalize()))
}

/// The name and version of everything that the lock file gives the component.
fn locked_dependencies(root: &Path) -> Result<BTreeSet<String>> {
    let lock: toml::Table = read_text(&root.join("Cargo.lock"))?.parse()?;
    let packages = lock["package"].as_array().context("Cargo.lock has no packages")?;
    let text = |package: &toml::Value, field: &str| package[field].as_str().unwrap_or_default().to_owned();
    let (mut found, mut wanted) = (BTreeSet::new(), vec![PACKAGE.to_owned()]);
    while let Some(reference) = wanted.pop() {
        for package in packages {
            let versioned = format!("{} {}", text(package, "name"), text(package, "version"));
            if (reference == versioned || reference == text(package, "name")) && found.insert(versioned) {
                let dependencies = package.get("dependencies").and_then(toml::Value::as_array).into_iter().flatten();
                wanted.extend(dependencies.filter_map(|name| name.as_str().map(String::from)));
            }
        }
    }
    Ok(found)
}

fn build(root: &Path, out: &Path) -> Result<Vec<u8>> {
    // Beside the profiles' folders, so that they share it and the outer build's lock does not cover it.
    let target_dir = out.ancestors().nth(4).context("OUT_DIR is not inside a target folder")?.join("component-build");
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let registries = cargo_home.and_then(|home| fs::read_dir(home.join("registry/src")).ok()).into_iter().flatten();
    // Panic locations would otherwise carry the build machine's paths into the repository.
    let flags: Vec<_> =
        registries.flatten().map(|dir| format!("--remap-path-prefix={}=deps", dir.path().display())).collect();
    let status = Command::new(env::var("CARGO")?)
        .current_dir(root)
        .args(["build", "--locked", "--package", PACKAGE, "--profile", "component", "--target", TARGET, "--target-dir"])
        .arg(&target_dir)
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    ensure!(status.success(), "the component did not build; it needs: rustup target add {TARGET}");
    Ok(fs::read(target_dir.join(TARGET).join("component/tenure_component.wasm"))?)
}
