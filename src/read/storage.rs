//! Where the running thread reads its files from.

use std::cell::RefCell;
use std::sync::Arc;

use super::supplied::SuppliedFiles;

#[derive(Clone)]
pub enum Storage {
    Disk,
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
