//! How a level was generated. The level stores it, so that the designer can carry on from there.

use std::collections::BTreeMap;

use crate::grid::Size;

/// The settings that every generator has for the level's size. Where one is 0 or left out, the generator chooses.
const WIDTH: &str = "width";
const HEIGHT: &str = "height";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recipe {
    pub generator: String,
    /// The version of the generator's algorithm. A version's output never changes.
    pub version: u32,
    pub seed: u64,
    /// The settings that differ from the generator's defaults.
    pub settings: BTreeMap<String, i32>,
}

impl Recipe {
    /// The size that the level is to have, unless the generator chooses a side.
    pub fn size(&self) -> Option<Size> {
        let side = |key: &str| self.settings.get(key).copied().filter(|&side| side > 0);
        Some(Size::new(side(WIDTH)?, side(HEIGHT)?))
    }

    /// With `None`, the generator chooses the size.
    pub fn set_size(&mut self, size: Option<Size>) {
        if let Some(size) = size {
            self.settings.insert(WIDTH.into(), size.width);
            self.settings.insert(HEIGHT.into(), size.height);
        } else {
            self.settings.remove(WIDTH);
            self.settings.remove(HEIGHT);
        }
    }
}
