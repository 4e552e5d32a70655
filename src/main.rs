//! The `warren` program.

// Tiling a huge level starts by touching megabytes of new chunks, which this allocator makes several times cheaper.
#[cfg(not(target_family = "wasm"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    warren::main()
}

/// The web has no command line. This lets a plain `cargo build` for it succeed, and make the library.
#[cfg(target_family = "wasm")]
fn main() {}
