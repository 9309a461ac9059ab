//! Any damage to a stored record.
#![no_main]
#![allow(dead_code)]

include!("simulator.rs");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    fuzz::records(bytes);
});
