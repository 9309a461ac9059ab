//! The component's machine code, run in place from the executable's own text. Copying it at start would cost more than
//! all the rest of opening a store.

use std::ptr::NonNull;
use std::sync::Arc;
use wasmtime::component::Component;
use wasmtime::{Config, CustomCodeMemory, Engine};

/// Aligned to the largest page size, as the code inside it expects.
#[repr(C, align(65536))]
struct Aligned<Bytes>(Bytes);

macro_rules! compiled {
    () => {
        include_bytes!(concat!(env!("OUT_DIR"), "/component.cwasm"))
    };
}

#[unsafe(link_section = ".text.tenure_component")]
static CODE: Aligned<[u8; compiled!().len()]> = Aligned(*compiled!());

struct AlreadyExecutable;

impl CustomCodeMemory for AlreadyExecutable {
    fn required_alignment(&self) -> usize {
        1
    }

    fn publish_executable(&self, _: *const u8, _: usize) -> wasmtime::Result<()> {
        Ok(())
    }

    fn unpublish_executable(&self, _: *const u8, _: usize) -> wasmtime::Result<()> {
        Ok(())
    }
}

pub fn load(mut config: Config) -> wasmtime::Result<Component> {
    let engine = Engine::new(config.with_custom_code_memory(Some(Arc::new(AlreadyExecutable))))?;
    // SAFETY: the build script compiled these bytes with this version of wasmtime, and they never change or go away.
    unsafe { Component::deserialize_raw(&engine, NonNull::from(&CODE.0[..])) }
}
