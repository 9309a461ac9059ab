//! The component's machine code, copied at start. Only ELF files can align it as running in place needs.

use wasmtime::component::Component;
use wasmtime::{Config, Engine};

pub fn load(config: Config) -> wasmtime::Result<Component> {
    let engine = Engine::new(&config)?;
    // SAFETY: the build script compiled these bytes with this version of wasmtime.
    unsafe { Component::deserialize(&engine, include_bytes!(concat!(env!("OUT_DIR"), "/component.cwasm"))) }
}
