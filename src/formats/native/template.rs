//! Room templates as they are stored, and the built-in ones.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert::{convert_all, unless};
use super::entity::{EntityFile, entities_file, entities_model};
use super::reader::Reader;
use super::tile::tile_text;
use super::tile_rows::ERASED;
use crate::assets;
use crate::dungeon::builtin_kind_name;
use crate::error::{Context, Error, Result};
use crate::formats::text;
use crate::grid::Cell;
use crate::project::{EntityKind, HALLWAY, Template, TemplateTile, TerrainRef};
use crate::rules::RuleSet;
use crate::tileset::Paint;

const ROOM_DOOR: char = '+';
const HALLWAY_DOOR: char = '=';

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TemplateFile {
    name: String,
    tag: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    turns: Option<bool>,
    /// Text terrain, with `+` for a door on room and `=` for one on hallway.
    rows: Vec<String>,
    /// The cells of other terrains, by the terrain's name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    terrains: BTreeMap<String, Vec<[i32; 2]>>,
    /// Each is a layer's name, a cell and its tile; `-` is an erased cell.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tiles: Vec<(String, [i32; 2], String)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    entities: Vec<EntityFile>,
}

impl TemplateFile {
    /// `rules` and `kinds` give the names of what the template refers to by id.
    pub fn of(template: &Template, rules: &RuleSet, kinds: &[EntityKind]) -> Self {
        let mut rows = Vec::new();
        for y in 0..template.size.height {
            rows.push((0..template.size.width).map(|x| symbol_at(template, Cell::new(x, y))).collect());
        }
        let mut terrains = BTreeMap::<String, Vec<_>>::new();
        for (terrain, cell) in &template.terrains {
            terrains.entry(terrain.name(rules).into()).or_default().push((*cell).into());
        }
        let mut tiles = Vec::new();
        for TemplateTile { layer, cell, paint } in &template.tiles {
            let text = paint.tile().map_or_else(|| ERASED.into(), tile_text);
            tiles.push((layer.clone(), (*cell).into(), text));
        }
        Self {
            name: template.name.clone(),
            tag: template.tag.clone(),
            turns: unless(template.turns, &true),
            rows,
            terrains,
            tiles,
            entities: entities_file(&template.entities, kinds),
        }
    }

    /// The template refers to its terrains by name, until a project links it.
    pub fn into_model(self, reader: &mut Reader) -> Result<Template> {
        let place = format!("template \"{}\"", self.name);
        let template = self.read(reader).within(|| place)?;
        template.validate()?;
        Ok(template)
    }

    fn read(self, reader: &mut Reader) -> Result<Template> {
        let without_doors = self.rows.join("\n").replace(ROOM_DOOR, ".").replace(HALLWAY_DOOR, ",");
        let plain = text::parse(&without_doors)?;
        let size = plain.terrain.size();

        let mut terrains = Vec::new();
        for (name, cells) in self.terrains {
            terrains.extend(cells.into_iter().map(|cell| (TerrainRef::Name(name.clone()), cell.into())));
        }
        let mut tiles = Vec::new();
        for (layer, cell, text) in self.tiles {
            let paint = if text == ERASED { Paint::ERASED } else { reader.tiles.parse(&text)?.into() };
            tiles.push(TemplateTile { layer, cell: cell.into(), paint });
        }
        let mut entities = plain.entities;
        // The symbols in the rows mention kinds too.
        for entity in &mut entities {
            if let Some(name) = builtin_kind_name(entity.kind) {
                entity.kind = reader.mention_kind(name);
            }
        }
        entities.extend(entities_model(self.entities, reader)?);

        Ok(Template {
            name: self.name,
            tag: self.tag,
            turns: self.turns.unwrap_or(true),
            size,
            ground: size.rect().cells().map(|cell| plain.terrain.get(cell)).collect(),
            doors: doors_in(&self.rows),
            terrains,
            tiles,
            entities,
        })
    }
}

fn symbol_at(template: &Template, cell: Cell) -> char {
    let is_door = template.doors.contains(&cell);
    match template.terrain_at(cell) {
        0 => '#',
        HALLWAY if is_door => HALLWAY_DOOR,
        HALLWAY => ',',
        _ if is_door => ROOM_DOOR,
        _ => '.',
    }
}

fn doors_in(rows: &[String]) -> BTreeSet<Cell> {
    let mut doors = BTreeSet::new();
    for (row, y) in rows.iter().zip(0..) {
        for (symbol, x) in row.chars().zip(0..) {
            if symbol == ROOM_DOOR || symbol == HALLWAY_DOOR {
                doors.insert(Cell::new(x, y));
            }
        }
    }
    doors
}

/// The built-in templates are part of what a seed gives, so they change only with a new version of the algorithms.
pub fn builtin_templates() -> Result<Vec<Template>> {
    let files: Vec<TemplateFile> = serde_json::from_str(assets::TEMPLATES).map_err(Error::new)?;
    let mut reader = Reader::default();
    convert_all(files, |file| file.into_model(&mut reader))
}
