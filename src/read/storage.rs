//! Where the running thread reads its files from.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use super::supplied::SuppliedFiles;

/// For a file that it has a say in, the bytes or, if the file is not to be there, `None`.
pub type Overlay = dyn Fn(&Path) -> Option<Option<Vec<u8>>> + Send + Sync;

#[derive(Clone)]
pub enum Storage {
    Disk,
    /// The disk, with other versions of some files.
    Overlaid(Arc<Overlay>),
    Supplied(Arc<SuppliedFiles>),
}

thread_local! {
    static CURRENT: RefCell<Storage> = const { RefCell::new(Storage::Disk) };
}

impl Storage {
    pub fn current() -> Self {
        CURRENT.with_borrow(Clone::clone)
    }

    /// Does some work that reads from here. Any part of it that reads on another thread must call this again.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        let _earlier = PutBack(CURRENT.replace(self.clone()));
        work()
    }
}

/// Makes a storage the current one when it is dropped, even if a game's reader has panicked.
struct PutBack(Storage);

impl Drop for PutBack {
    fn drop(&mut self) {
        CURRENT.set(self.0.clone());
    }
}
