//! Any calls, with any arguments.
#![no_main]
#![allow(dead_code)]

include!("simulator.rs");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    fuzz::exports(bytes);
});
