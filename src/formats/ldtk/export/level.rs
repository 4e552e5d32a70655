//! One level, with an instance of every layer definition.

use serde::Serialize;
use serde_json::{Value, json};

use super::atlas::ExportedImage;
use super::defaults::into_members;
use super::entities::EntityTables;
use super::exporter::Exporter;
use super::field_values::{ExportedField, FieldValues, field_instances};
use super::rule::opacity;
use super::stack::{Definition, Part, Stack};
use crate::error::Result;
use crate::formats::ldtk::schema::{self, LayerType};
use crate::formats::shared::Members;
use crate::grid::{Cell, CellSize, Pixel, PixelOffset, PixelRect, PixelSize, Rect};
use crate::project::{LayerContent, Level};
use crate::rules::{LdtkDice, Placement};

// The long lists are typed, since they would take many times the memory as JSON values.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ExportedLevel {
    #[serde(flatten)]
    head: Members,
    layer_instances: Vec<LayerInstance>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct LayerInstance {
    #[serde(flatten)]
    head: Members,
    int_grid_csv: Vec<i32>,
    auto_layer_tiles: Vec<schema::Tile>,
    grid_tiles: Vec<schema::Tile>,
}

impl Exporter<'_> {
    pub fn level(
        &mut self,
        level: &Level,
        parts: &[Part],
        stack: &Stack,
        level_fields: &[ExportedField],
        tables: &mut EntityTables,
    ) -> Result<ExportedLevel> {
        let settings = self.level_settings(level);
        let area = self.level_area(level);
        let uid = self.uids.of(format!("level {}", level.id), settings);
        let mut layer_instances = Vec::new();
        for def in stack.defs.iter().rev() {
            let nothing = Part::empty(&def.key.name, def.key.kind, def.key.grid);
            let part = parts.iter().find(|part| part.key == def.key).unwrap_or(&nothing);
            let mut instance = self.layer_instance(level, def, part, stack);
            let mut entities = Vec::new();
            for entity in &part.entities {
                entities.push(self.entity_instance(entity, level, def, tables)?);
            }
            instance.head.insert("entityInstances".into(), entities.into());
            instance.head.insert("levelId".into(), uid.into());
            layer_instances.push(instance);
        }
        let all = self.project.level_fields.fill_in(&level.fields);
        let values = FieldValues { own: &level.fields, all, point_scale: 1.0 };
        let own = json!({
            "identifier": level.name,
            "iid": self.level_iid(level),
            "uid": uid,
            "worldX": area.min.x,
            "worldY": area.min.y,
            "pxWid": area.width(),
            "pxHei": area.height(),
            "useAutoIdentifier": false,
            "externalRelPath": null,
            "fieldInstances": field_instances(level_fields, values, &tables.refs, self.report),
            "__neighbours": self.neighbours(level),
            "bgRelPath": null,
            "bgPos": null,
            "__bgPos": null,
        });
        let mut head = self.defaults.complete("level", settings, own);
        head.extend(self.background(level, area.size())?);
        Ok(ExportedLevel { head, layer_instances })
    }

    /// The level's pixels in the world. An imported level need not be a whole number of cells.
    fn level_area(&self, level: &Level) -> PixelRect {
        let whole = level.pixels().size();
        let width = self.imported_side(level, "pxWid", whole.width).unwrap_or(whole.width);
        let height = self.imported_side(level, "pxHei", whole.height).unwrap_or(whole.height);
        PixelRect::from_origin_and_size(level.position, PixelSize::new(width, height))
    }

    /// The length that a side was imported with, if that still ends within the last cell of its `whole` length.
    fn imported_side(&self, level: &Level, key: &str, whole: i32) -> Option<i32> {
        let imported = i32::try_from(self.level_settings(level)?.get(key)?.as_i64()?).ok()?;
        (imported <= whole && imported > whole - level.cell_size.width).then_some(imported)
    }

    fn neighbours(&self, level: &Level) -> Vec<Value> {
        let own = self.level_area(level);
        let mut neighbours = Vec::new();
        for other in &self.project.levels {
            // The test on whole cells is quick, and rules most levels out.
            if other.id == level.id || !touches(other.area(), level.area()) {
                continue;
            }
            let area = self.level_area(other);
            if touches(area, own) {
                neighbours.push(json!({"levelIid": self.level_iid(other), "dir": direction(own, area)}));
            }
        }
        neighbours
    }

    /// The members for a level's background. LDtk has one picture a level, under everything else.
    fn background(&mut self, level: &Level, level_size: PixelSize) -> Result<Members> {
        let mut members = Members::new();
        let mut has_cells_below = false;
        for layer in &level.layers {
            has_cells_below |= layer.grid().is_some();
            let LayerContent::Image(image) = layer.content else { continue };
            let style = level.style_of(layer);
            let may_be_background = members.is_empty() && !has_cells_below && style.visible;
            let sheet = image.picture.and_then(|id| self.atlas.sheets.first_of(id));
            let (Some(sheet), true) = (sheet, may_be_background) else {
                self.report.note(format!(
                    "image layer \"{}\" is left out, since LDtk has only one picture, under all else",
                    layer.name
                ));
                continue;
            };
            let size = sheet.image_size();
            let PixelOffset { x, y, .. } = style.offset;
            members = into_members(json!({
                "bgRelPath": self.atlas.bring(sheet)?,
                "bgPos": if image.repeat.contains(&true) { "Repeat" } else { "Unscaled" },
                "bgPivotX": background_pivot(x, level_size.width - size.width),
                "bgPivotY": background_pivot(y, level_size.height - size.height),
                "__bgPos": {"topLeftPx": [x, y], "scale": [1, 1], "cropRect": [0, 0, size.width, size.height]},
            }));
        }
        Ok(members)
    }

    fn layer_instance(
        &mut self,
        level: &Level,
        def: &Definition,
        part: &Part,
        stack: &Stack,
    ) -> LayerInstance {
        let cell_size = PixelSize::splat(def.key.grid);
        let end = Pixel::zero() + self.level_area(level).size() - part.own_offset;
        let cells = cell_size.cells_under(PixelRect::new(Pixel::zero(), end));
        let entry = part.entry.or(def.entry).map(|index| &self.atlas.entries[index]);
        let overrides_tileset = part.entry.is_some() && part.entry != def.entry;
        let tileset_uid = entry.map(|entry| entry.uid);

        let mut tiles = Vec::new();
        if let Some(entry) = entry {
            for (anchor, placement) in part.tiles.iter().filter(|(anchor, _)| cells.contains(*anchor)) {
                tiles.push(exported_tile(*anchor, placement, &entry.image, cell_size, cells));
            }
        }
        if tiles.len() < part.tiles.len() {
            self.report
                .note(format!("tiles of layer \"{}\" that lie beyond the level are left out", def.name));
        }
        let total_offset = def.key.offset + part.own_offset;
        let head = into_members(json!({
            "__identifier": def.name,
            "__type": def.key.kind,
            "__cWid": cells.max.x,
            "__cHei": cells.max.y,
            "__gridSize": def.key.grid,
            "__opacity": def.style.opacity,
            "__pxTotalOffsetX": total_offset.x,
            "__pxTotalOffsetY": total_offset.y,
            "__tilesetDefUid": tileset_uid,
            "__tilesetRelPath": entry.map(|entry| &entry.image.file),
            "iid": self.layer_iid(level, &def.name),
            "layerDefUid": def.uid,
            "pxOffsetX": part.own_offset.x,
            "pxOffsetY": part.own_offset.y,
            "visible": part.visible,
            "seed": part.seed,
            "optionalRules": def.rules.as_ref().map(|rules| rules.switched_on(level)).unwrap_or_default(),
            "overrideTilesetUid": if overrides_tileset { tileset_uid } else { None },
        }));
        let mut instance = LayerInstance {
            head,
            int_grid_csv: int_grid_numbers(def, part, cells, stack),
            auto_layer_tiles: Vec::new(),
            grid_tiles: Vec::new(),
        };
        if def.key.kind == LayerType::Tiles {
            instance.grid_tiles = tiles;
        } else {
            instance.auto_layer_tiles = tiles;
        }
        instance
    }
}

fn touches(first: PixelRect, second: PixelRect) -> bool {
    first.intersects(&second.inflate(1, 1))
}

/// LDtk's letters for where `other` lies from `own`. Levels that overlap get `o`.
fn direction(own: PixelRect, other: PixelRect) -> String {
    let sides = [
        (other.max.y == own.min.y, 'n'),
        (other.min.y == own.max.y, 's'),
        (other.max.x == own.min.x, 'w'),
        (other.min.x == own.max.x, 'e'),
    ];
    let letters: String =
        sides.into_iter().filter(|&(is_shared, _)| is_shared).map(|(_, letter)| letter).collect();
    if letters.is_empty() { "o".into() } else { letters }
}

/// The share of the `room` beside a picture that lies before it.
fn background_pivot(offset: i32, room: i32) -> f64 {
    if room == 0 { 0.0 } else { (f64::from(offset) / f64::from(room)).clamp(0.0, 1.0) }
}

/// `cells` are all those of the layer.
fn exported_tile(
    anchor: Cell,
    placement: &Placement,
    image: &ExportedImage,
    cell_size: PixelSize,
    cells: Rect,
) -> schema::Tile {
    let cell_index = (anchor.y * cells.max.x + anchor.x) as u32;
    schema::Tile {
        px: (cell_size.corner_of(anchor) + placement.shift).to_array(),
        src: image.pixels_of(placement.tile).min.to_array(),
        flips: placement.tile.flips.bits(),
        id: image.tile_id(placement.tile),
        origin: match placement.rule {
            Some(rule) => vec![LdtkDice::uid(rule), cell_index],
            None => vec![cell_index],
        },
        opacity: Some(opacity(placement.alpha)),
    }
}

fn int_grid_numbers(def: &Definition, part: &Part, cells: Rect, stack: &Stack) -> Vec<i32> {
    let Some(name) = &def.terrain else { return Vec::new() };
    let int_grid = &stack.int_grids[name];
    let code_at = |cell| part.terrain.as_ref().map_or(0, |codes| codes.get(cell));
    cells.cells().map(|cell| int_grid.number(code_at(cell))).collect()
}
