//! The wasmtime settings, which the build script compiles with and the host must load with.

/// Windows requires unwinding information.
pub fn config(windows: bool) -> wasmtime::Config {
    let mut config = wasmtime::Config::new();
    // A library installs no signal handlers in someone's app, so bounds are checked in code.
    config.signals_based_traps(false).memory_guard_size(0).guard_before_linear_memory(false);
    // With no reservation at all, memory would come from the heap and be zeroed by hand at every start.
    config.memory_reservation(64 << 20).memory_reservation_for_growth(64 << 20).memory_init_cow(false);
    config.native_unwind_info(windows).generate_address_map(false).wasm_backtrace_max_frames(None);
    config
}
