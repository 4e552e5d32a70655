//! The three versions that a merge starts from.

use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Ours,
    Theirs,
}

impl Side {
    pub fn other(self) -> Self {
        match self {
            Self::Ours => Self::Theirs,
            Self::Theirs => Self::Ours,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Sides<T> {
    /// The version that both branches began with.
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

impl<T> Sides<T> {
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Sides<U> {
        Sides { base: convert(self.base), ours: convert(self.ours), theirs: convert(self.theirs) }
    }

    pub fn try_map<U>(self, mut convert: impl FnMut(T) -> Result<U>) -> Result<Sides<U>> {
        Ok(Sides { base: convert(self.base)?, ours: convert(self.ours)?, theirs: convert(self.theirs)? })
    }

    pub fn zip<U>(self, other: Sides<U>) -> Sides<(T, U)> {
        Sides {
            base: (self.base, other.base),
            ours: (self.ours, other.ours),
            theirs: (self.theirs, other.theirs),
        }
    }

    pub fn as_ref(&self) -> Sides<&T> {
        Sides { base: &self.base, ours: &self.ours, theirs: &self.theirs }
    }

    pub fn as_mut(&mut self) -> Sides<&mut T> {
        Sides { base: &mut self.base, ours: &mut self.ours, theirs: &mut self.theirs }
    }

    /// Ours, theirs and the base, which is the order of preference.
    pub fn all(self) -> [T; 3] {
        [self.ours, self.theirs, self.base]
    }

    pub fn of(self, side: Side) -> T {
        match side {
            Side::Ours => self.ours,
            Side::Theirs => self.theirs,
        }
    }
}

impl<T: PartialEq> Sides<T> {
    /// The side that has the outcome, unless both have made different changes.
    pub fn agreed(&self) -> Option<Side> {
        if self.ours == self.theirs || self.theirs == self.base {
            Some(Side::Ours)
        } else if self.ours == self.base {
            Some(Side::Theirs)
        } else {
            None
        }
    }

    /// The outcome of something that cannot conflict, since ours will do.
    pub fn settled(self) -> T {
        let side = self.agreed().unwrap_or(Side::Ours);
        self.of(side)
    }
}
