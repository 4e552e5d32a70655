//! The members of one level, apart from its layers.

use serde_json::{Value, json};

use super::defaults::into_members;
use super::description::Description;
use super::field_values::smart_colour;
use super::places::WorldLayout;
use crate::error::Result;
use crate::formats::ldtk::conventions::hex_colour;
use crate::formats::shared::{Members, parse_colour};
use crate::grid::Pixel;
use crate::id::LevelId;

/// A level's smart colour lies this far from its colour towards white.
const WHITENING: f64 = 0.45;
/// The position that a file states for each level of a linear layout.
const UNPLACED: Pixel = Pixel::new(-1, -1);

impl Description<'_> {
    /// The indices of a world's levels. World 0 is the project's own list of levels.
    pub fn levels_of_world(&self, world: usize) -> Vec<usize> {
        let places = self.places.levels.iter().enumerate();
        places.filter(|(_, place)| place.world == world).map(|(index, _)| index).collect()
    }

    pub fn levels_in_file_order(&self) -> Vec<usize> {
        (0..self.places.worlds.len()).flat_map(|world| self.levels_of_world(world)).collect()
    }

    pub fn level_index(&self, id: LevelId) -> Option<usize> {
        self.places.indices.get(&id).copied()
    }

    pub fn level_identifier(&self, index: usize) -> &str {
        &self.places.levels[index].identifier
    }

    /// Whether the same levels lie in the same places, so that each has the same neighbours.
    pub fn has_places_of(&self, other: &Self) -> bool {
        self.places.levels == other.places.levels
    }

    /// Whether LDtk, and not the designer, decides where a level lies.
    pub fn is_in_linear_world(&self, index: usize) -> bool {
        self.places.worlds[self.places.levels[index].world].layout != WorldLayout::Free
    }

    /// Whether a level's world has a grid that the level's edges do not lie on.
    pub fn is_off_world_grid(&self, index: usize) -> bool {
        let place = &self.places.levels[index];
        let Some([width, height]) = self.places.worlds[place.world].grid else { return false };
        [place.area.min, place.area.max].iter().any(|corner| corner.x % width != 0 || corner.y % height != 0)
    }

    /// Its `layerInstances` are null.
    pub fn level_head(&mut self, index: usize) -> Result<Members> {
        let project = self.project();
        let level = &project.levels[index];
        let settings = self.exporter.level_settings(level);
        let fields = self.level_field_instances(index);
        let colour = self.backdrop(settings);
        let smart = smart_colour(&self.level_fields, &fields, &self.enums).unwrap_or(colour);
        let place = &self.places.levels[index];
        let position = if self.is_in_linear_world(index) { UNPLACED } else { place.area.min };
        let mut own = into_members(json!({
            "identifier": place.identifier,
            "iid": place.iid,
            "uid": place.uid,
            "worldX": position.x,
            "worldY": position.y,
            "pxWid": place.area.width(),
            "pxHei": place.area.height(),
            "__bgColor": hex_colour(colour),
            "useAutoIdentifier": self.has_automatic_name(index),
            "__smartColor": hex_colour(smart.map(whitened)),
            "fieldInstances": fields,
            "__neighbours": self.places.neighbours(index, self.exporter.version),
            "bgPos": null,
        }));
        own.extend(self.exporter.background(level, place.area.size())?);
        let mut head = self.exporter.defaults.complete("level", settings, own.into());
        self.exporter.version.reshape("levels", &mut head);
        Ok(head)
    }

    fn backdrop(&self, level_settings: Option<&Members>) -> [u8; 3] {
        let own = level_settings.and_then(|settings| settings.get("__bgColor"));
        let stated =
            own.or(self.exporter.metadata.settings.get("defaultLevelBgColor")).and_then(Value::as_str);
        let [colour @ .., _alpha] = stated.and_then(|text| parse_colour(text).ok()).unwrap_or_default();
        colour
    }

    /// LDtk names such a level anew each time, so one that is renamed has this only while its name is LDtk's own.
    fn has_automatic_name(&self, index: usize) -> bool {
        let level = &self.project().levels[index];
        let metadata = self.exporter.metadata;
        if self.exporter.origin_of(level).is_some_and(|origin| origin.name == level.name) {
            let settings = self.exporter.level_settings(level);
            return settings.and_then(|settings| settings.get("useAutoIdentifier")) == Some(&true.into());
        }
        let Some(pattern) = metadata.settings.get("levelNamePattern").and_then(Value::as_str) else {
            return false;
        };
        metadata.identifier_style().clean(&self.places.automatic_name(index, pattern))
            == self.level_identifier(index)
    }
}

fn whitened(channel: u8) -> u8 {
    (f64::from(channel) + f64::from(u8::MAX - channel) * WHITENING).round() as u8
}
