//! The options that a rule map, its layers and its rules have as properties. Their names may have any case.

use serde_json::Value;

use crate::field::{Field, Fields};
use crate::formats::members_of;
use crate::formats::merge::items;
use crate::grid::{Cell, MAX_SIDE, Size};
use crate::project::Layer;

/// The value of a property, as Tiled converts it.
#[derive(Clone, Copy)]
pub struct Setting {
    number: f64,
    is_on: bool,
}

impl Setting {
    fn of_number(number: f64) -> Self {
        Self { number, is_on: number != 0.0 }
    }

    fn of_text(text: &str) -> Self {
        let is_on = !["", "0", "false"].contains(&text.to_lowercase().as_str());
        Self { number: text.trim().parse().unwrap_or(0.0), is_on }
    }

    pub fn of_json(value: &Value) -> Self {
        match value {
            Value::Bool(is_on) => Self::of_number(f64::from(*is_on)),
            Value::String(text) => Self::of_text(text),
            other => Self::of_number(other.as_f64().unwrap_or(0.0)),
        }
    }

    fn of_field(field: &Field) -> Self {
        match field {
            Field::Bool(is_on) => Self::of_number(f64::from(*is_on)),
            Field::Text(text) => Self::of_text(text),
            other => Self::of_number(other.number().unwrap_or(0.0)),
        }
    }

    pub fn number(self) -> f64 {
        self.number
    }

    pub fn is_on(self) -> bool {
        self.is_on
    }

    fn whole(self) -> i32 {
        (self.number.round() as i32).clamp(-MAX_SIDE, MAX_SIDE)
    }
}

/// A layer's properties as its file has them.
pub fn properties_of(layer: &Layer) -> &[Value] {
    members_of(&layer.foreign).and_then(|members| members.get("properties")).map_or(&[], items)
}

/// What a rule sees beyond the edge of a map that is not infinite.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Border {
    /// A rule that would look there does not match.
    #[default]
    Closed,
    Empty,
    /// The nearest cell of the map.
    Overflow,
    /// The far side of the map. Outputs wrap round too.
    Wrap,
}

#[derive(Clone, Copy, Default)]
pub struct MapOptions {
    pub deletes_tiles: bool,
    pub border: Border,
    pub radius: i32,
    /// Whether a rule sees what the map's earlier matches have placed, if the map says.
    pub matches_in_order: Option<bool>,
    /// Those of each rule that has none of its own.
    pub rules: RuleOptions,
}

impl MapOptions {
    /// Also returns the names that mean nothing.
    pub fn read(fields: &Fields) -> (Self, Vec<&str>) {
        let mut options = Self::default();
        let mut unknown = Vec::new();
        let mut borders = Vec::new();
        let mut avoids_overlap = None;
        for (name, field) in fields {
            let setting = Setting::of_field(field);
            match name.to_lowercase().as_str() {
                "deletetiles" => options.deletes_tiles = setting.is_on,
                "matchoutsidemap" => borders.extend(setting.is_on.then_some(Border::Empty)),
                "overflowborder" => borders.extend(setting.is_on.then_some(Border::Overflow)),
                "wrapborder" => borders.extend(setting.is_on.then_some(Border::Wrap)),
                "automappingradius" => options.radius = setting.whole().max(0),
                "matchinorder" => options.matches_in_order = Some(setting.is_on),
                "nooverlappingrules" => avoids_overlap = avoids_overlap.or(Some(setting.is_on)),
                "nooverlappingoutput" => avoids_overlap = Some(setting.is_on),
                _ if options.rules.set(name, setting) => {}
                _ => unknown.push(name.as_str()),
            }
        }
        options.border = borders.into_iter().max_by_key(|&border| border as u8).unwrap_or_default();
        options.rules.avoids_overlap = avoids_overlap.unwrap_or(false);
        (options, unknown)
    }
}

#[derive(Clone, Copy)]
pub struct RuleOptions {
    pub probability: f64,
    pub period: Size,
    pub offset: Cell,
    pub avoids_overlap: bool,
    pub is_disabled: bool,
    pub ignores_lock: bool,
}

impl Default for RuleOptions {
    fn default() -> Self {
        Self {
            probability: 1.0,
            period: Size::square(1),
            offset: Cell::ZERO,
            avoids_overlap: false,
            is_disabled: false,
            ignores_lock: false,
        }
    }
}

impl RuleOptions {
    /// Takes the options among some fields, and returns the names of the others.
    pub fn take<'a>(&mut self, fields: &'a Fields) -> Vec<&'a str> {
        let unknown = fields.iter().filter(|(name, field)| !self.set(name, Setting::of_field(field)));
        unknown.map(|(name, _)| name.as_str()).collect()
    }

    /// Returns whether there is such an option.
    fn set(&mut self, name: &str, setting: Setting) -> bool {
        match name.to_lowercase().as_str() {
            "probability" => self.probability = setting.number,
            "modx" => self.period.width = setting.whole().max(1),
            "mody" => self.period.height = setting.whole().max(1),
            "offsetx" => self.offset.x = setting.whole(),
            "offsety" => self.offset.y = setting.whole(),
            "nooverlappingoutput" => self.avoids_overlap = setting.is_on,
            "disabled" => self.is_disabled = setting.is_on,
            "ignorelock" => self.ignores_lock = setting.is_on,
            _ => return false,
        }
        true
    }
}
