//! What the stretches of one level may be built of, and within which rows.

use std::ops::RangeInclusive;

use super::settings::{CAVES, DIFFICULTY, RELIEF, TREASURE};
use super::strides::Strides;
use crate::generate::draft::Draft;
use crate::tileset::Surface;

/// The rows under the lowest ground, which hold a pit with spikes in it.
const BEDROCK: i32 = 4;

pub struct Style {
    pub strides: Strides,
    /// The surfaces for which the project has a terrain.
    surfaces: Vec<Surface>,
    pub height: i32,
    /// The rows in which the top of the ground may lie.
    pub floors: RangeInclusive<i32>,
    pub difficulty: i32,
    pub relief: i32,
    pub caves: i32,
    pub treasure: i32,
}

impl Style {
    pub fn new(draft: &Draft, strides: Strides, height: i32) -> Self {
        let lowest = height - BEDROCK;
        // The top quarter is left to the side routes.
        let highest = strides.headroom().max(height / 4 + 1).min(lowest);
        Self {
            strides,
            surfaces: draft.job.catalogue.surfaces.iter().map(|&(surface, _)| surface).collect(),
            height,
            floors: highest..=lowest,
            difficulty: draft.setting(&DIFFICULTY),
            relief: draft.setting(&RELIEF),
            caves: draft.setting(&CAVES),
            treasure: draft.setting(&TREASURE),
        }
    }

    pub fn least_height(strides: Strides) -> i32 {
        strides.headroom() + BEDROCK
    }

    pub fn has_planks(&self) -> bool {
        self.surfaces.contains(&Surface::OneWay)
    }

    pub fn has_ladders(&self) -> bool {
        self.surfaces.contains(&Surface::Ladder)
    }

    pub fn has_slopes(&self) -> bool {
        self.surfaces.contains(&Surface::SlopeRight) && self.surfaces.contains(&Surface::SlopeLeft)
    }

    pub fn has_spikes(&self) -> bool {
        self.has_gaps() && self.surfaces.contains(&Surface::Deadly)
    }

    pub fn has_gaps(&self) -> bool {
        self.difficulty > 0 && self.strides.gap(0) > 0
    }

    pub fn has_steps(&self) -> bool {
        self.strides.rise > 0
    }

    /// Whether the ground can rise a row at a time.
    pub fn has_inclines(&self) -> bool {
        self.has_slopes() || self.has_steps()
    }

    pub fn has_scaffolds(&self) -> bool {
        self.has_planks() && self.has_steps()
    }

    /// Whether there is a way straight up.
    pub fn has_ascents(&self) -> bool {
        self.has_ladders() || self.has_scaffolds()
    }
}
