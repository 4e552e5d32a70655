//! A level that may still lie unread in a file of its own. It is read when anything first looks into it.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::panic::RefUnwindSafe;
use std::sync::{Arc, OnceLock};

use super::level::Level;
use crate::error::{Error, Result};

type Reader = dyn Fn() -> Result<Level> + Send + Sync + RefUnwindSafe;

/// It dereferences to the level. Code that goes through every level of a project, and needs only their names and
/// places, uses [`Self::outline`], which reads nothing.
pub struct LazyLevel {
    /// The level itself or, while `stored` is set, its outline.
    level: Level,
    stored: Option<Box<Stored>>,
}

#[derive(Clone)]
struct Stored {
    reader: Arc<Reader>,
    outcome: OnceLock<Result<Level>>,
}

impl Stored {
    fn read(&self) -> &Result<Level> {
        self.outcome.get_or_init(|| (self.reader)())
    }
}

impl LazyLevel {
    /// `reader` must give a valid level with the outline's id.
    pub fn stored(
        outline: Level,
        reader: impl Fn() -> Result<Level> + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        let stored = Stored { reader: Arc::new(reader), outcome: OnceLock::new() };
        Self { level: outline, stored: Some(Box::new(stored)) }
    }

    /// A level with the right id, name, place, size and grid. It need not have anything else.
    pub fn outline(&self) -> &Level {
        self.if_read().unwrap_or(&self.level)
    }

    /// The level, unless it is unread or damaged.
    pub fn if_read(&self) -> Option<&Level> {
        match &self.stored {
            Some(stored) => stored.outcome.get()?.as_ref().ok(),
            None => Some(&self.level),
        }
    }

    /// Why the level's file cannot be read. Such a level looks empty, takes no edits and is never written.
    pub fn damage(&self) -> Option<&Error> {
        self.stored.as_ref()?.read().as_ref().err()
    }

    pub fn ensure_readable(&self) -> Result<()> {
        self.damage().map_or(Ok(()), |damage| Err(damage.clone()))
    }
}

impl Level {
    /// The level as a project holds it.
    pub fn shared(self) -> Arc<LazyLevel> {
        Arc::new(LazyLevel { level: self, stored: None })
    }
}

impl Deref for LazyLevel {
    type Target = Level;

    fn deref(&self) -> &Level {
        match self.stored.as_deref().map(Stored::read) {
            Some(Ok(level)) => level,
            Some(Err(_)) | None => &self.level,
        }
    }
}

impl DerefMut for LazyLevel {
    fn deref_mut(&mut self) -> &mut Level {
        if let Some(Ok(level)) = self.stored.as_deref().map(Stored::read) {
            self.level = level.clone();
            self.stored = None;
        }
        &mut self.level
    }
}

impl Clone for LazyLevel {
    /// The original is read too, since Undo needs it after a save has replaced its file.
    fn clone(&self) -> Self {
        Self { level: Level::clone(self), stored: self.damage().and(self.stored.clone()) }
    }
}

impl PartialEq for LazyLevel {
    fn eq(&self, other: &Self) -> bool {
        self.outline().id == other.outline().id && **self == **other
    }
}

impl Eq for LazyLevel {}

impl fmt::Debug for LazyLevel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.outline().fmt(formatter)
    }
}
