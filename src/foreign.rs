//! Data from another editor's file that Warren does not edit, held so that an export can write it back.
//!
//! Its type belongs to `formats`. The core only carries, copies and compares it.

use std::any::Any;
use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

// The bounds are those that the facade's types have, since they hold this.
trait Opaque: Any + Debug + Send + Sync + RefUnwindSafe {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: Any + Debug + PartialEq + Send + Sync + RefUnwindSafe> Opaque for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

/// The default is empty, as it is for everything that was made in Warren.
#[derive(Clone, Debug, Default)]
pub struct Foreign(Option<Arc<dyn Opaque>>);

impl Foreign {
    pub fn new<T: Any + Debug + PartialEq + Send + Sync + RefUnwindSafe>(data: T) -> Self {
        Self(Some(Arc::new(data)))
    }

    /// The data, if there is any and it has this type.
    pub fn get<T: Any>(&self) -> Option<&T> {
        let data: &dyn Any = self.0.as_deref()?;
        data.downcast_ref()
    }

    pub fn is_some(&self) -> bool {
        self.0.is_some()
    }
}

impl PartialEq for Foreign {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Some(own), Some(other)) => Arc::ptr_eq(own, other) || own.as_ref().equals(other.as_ref()),
            (None, None) => true,
            _ => false,
        }
    }
}

impl Eq for Foreign {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn foreign_data_compares_by_type_and_value() {
        assert_eq!(Foreign::new(1_u8), Foreign::new(1_u8));
        assert_ne!(Foreign::new(1_u8), Foreign::new(2_u8));
        assert_ne!(Foreign::new(1_u8), Foreign::new(1_u16));
        assert_ne!(Foreign::new(1_u8), Foreign::default());
        assert_eq!(Foreign::new(1_u8).get::<u8>(), Some(&1));
        assert_eq!(Foreign::new(1_u8).get::<u16>(), None);
    }
}
