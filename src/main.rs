//! The `warren` program.

// Tiling a huge level starts by touching megabytes of new chunks, which this allocator makes several times cheaper.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    warren::main()
}
