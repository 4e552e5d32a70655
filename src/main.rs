//! The `warren` program.

// Tiling a huge level first touches megabytes of chunks; this allocator makes that several times cheaper.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    warren::main()
}
