//! The least and the greatest value that a field of numbers may have.

use super::value::Field;
use crate::error::{Result, ensure};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Limits {
    pub min: Option<f64>,
    pub max: Option<f64>,
}

// Validation keeps NaN out.
impl Eq for Limits {}

impl Limits {
    pub const NONE: Self = Self { min: None, max: None };

    /// The nearest value within the limits, item by item. What is no number stays as it is.
    pub fn hold(self, mut value: Field) -> Field {
        let min = self.min.unwrap_or(f64::NEG_INFINITY);
        let max = self.max.unwrap_or(f64::INFINITY);
        for item in value.items_mut() {
            match item {
                Field::Integer(number) => *number = (*number).max(min.round() as i64).min(max.round() as i64),
                Field::Float(number) => *number = number.max(min).min(max),
                _ => {}
            }
        }
        value
    }

    pub(super) fn validate(self) -> Result<()> {
        ensure!(
            self.min.into_iter().chain(self.max).all(f64::is_finite),
            "its limits must be finite numbers"
        );
        if let (Some(min), Some(max)) = (self.min, self.max) {
            ensure!(min <= max, "its least value, {min}, is above its greatest, {max}");
        }
        Ok(())
    }
}
