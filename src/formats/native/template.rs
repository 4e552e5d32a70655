use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::entity::EntityFile;
use super::tileset::{parse_tile, tile_text};
use super::{convert_all, unless};
use crate::assets;
use crate::error::{Context, Error, Result};
use crate::formats::text;
use crate::grid::Cell;
use crate::project::{HALLWAY, Template};
use crate::tileset::Paint;

/// A door on room, and one on hallway.
const DOORS: [char; 2] = ['+', '='];
const ERASED: &str = "-";

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TemplateFile {
    name: String,
    tag: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    turns: Option<bool>,
    /// Text terrain, with `+` for a door on room and `=` for one on hallway.
    rows: Vec<String>,
    /// The cells of other terrains, by their name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    terrains: BTreeMap<String, Vec<[i32; 2]>>,
    /// Cells and their tiles, by the name of their layer; `-` is an erased cell.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tiles: Vec<(String, [i32; 2], String)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    entities: Vec<EntityFile>,
}

impl TemplateFile {
    pub fn of(template: &Template) -> Self {
        let symbol = |cell: Cell| match (template.terrain_at(cell), template.doors.contains(&cell)) {
            (0, _) => '#',
            (terrain, true) => DOORS[usize::from(terrain == HALLWAY)],
            (terrain, false) => ['.', ','][usize::from(terrain == HALLWAY)],
        };
        let mut terrains = BTreeMap::<_, Vec<_>>::new();
        template
            .terrains
            .iter()
            .for_each(|(name, cell)| terrains.entry(name.clone()).or_default().push((*cell).into()));
        let tile = |(layer, cell, paint): &(String, Cell, Paint)| {
            (layer.clone(), (*cell).into(), paint.tile().map_or(ERASED.into(), tile_text))
        };
        Self {
            name: template.name.clone(),
            tag: template.tag.clone(),
            turns: unless(template.turns, &true),
            rows: (0..template.size.height)
                .map(|y| (0..template.size.width).map(|x| symbol(Cell::new(x, y))).collect())
                .collect(),
            terrains,
            tiles: template.tiles.iter().map(tile).collect(),
            entities: template.entities.iter().map(Into::into).collect(),
        }
    }

    pub fn into_model(self) -> Result<Template> {
        let place = || format!("template \"{}\"", self.name);
        let plain =
            text::parse(&self.rows.join("\n").replace(DOORS[0], ".").replace(DOORS[1], ",")).within(place)?;
        let symbols = self
            .rows
            .iter()
            .zip(0..)
            .flat_map(|(row, y)| row.chars().zip(0..).map(move |(symbol, x)| (symbol, Cell::new(x, y))));
        let tile = |(layer, cell, tile): (String, [i32; 2], String)| {
            Ok((layer, cell.into(), if tile == ERASED { Paint::ERASED } else { parse_tile(&tile)?.into() }))
        };
        let template = Template {
            size: plain.terrain.size(),
            ground: plain.terrain.size().rect().cells().map(|cell| plain.terrain.get(cell)).collect(),
            doors: symbols.filter(|(symbol, _)| DOORS.contains(symbol)).map(|(_, cell)| cell).collect(),
            terrains: self
                .terrains
                .into_iter()
                .flat_map(|(name, cells)| cells.into_iter().map(move |cell| (name.clone(), cell.into())))
                .collect(),
            tiles: convert_all(self.tiles, tile).within(place)?,
            entities: plain
                .entities
                .into_iter()
                .chain(convert_all(self.entities, EntityFile::into_model).within(place)?)
                .collect(),
            turns: self.turns.unwrap_or(true),
            tag: self.tag,
            name: self.name,
        };
        template.validate().map(|()| template)
    }
}

/// They are part of what a seed gives, so they change only with a new version of the algorithms.
pub fn builtin_templates() -> Result<Vec<Template>> {
    convert_all(
        serde_json::from_str::<Vec<TemplateFile>>(assets::TEMPLATES).map_err(Error::new)?,
        TemplateFile::into_model,
    )
}
