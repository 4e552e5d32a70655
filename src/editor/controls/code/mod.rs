//! The control in which scripts are typed.

mod field;
mod highlight;

pub use self::field::{FONT, Mark, show};
