//! One level with an instance of every layer definition.

use serde::Serialize;
use serde_json::{Value, json};

use super::Exporter;
use super::entities::Cast;
use super::ids::iid;
use super::layers::{Definition, Part, Stack};
use super::rules::opacity;
use crate::error::Result;
use crate::field;
use crate::foreign::Members;
use crate::formats::ldtk::kept::KeptLevel;
use crate::formats::ldtk::schema::{self, LayerType};
use crate::grid::{Cell, Rect, Size};
use crate::project::{Form, Level};
use crate::rules::{LdtkDice, Placement};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Written {
    #[serde(flatten)]
    head: Members,
    layer_instances: Vec<Instance>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Instance {
    #[serde(flatten)]
    head: Value,
    int_grid_csv: Vec<i32>,
    auto_layer_tiles: Vec<schema::Tile>,
    grid_tiles: Vec<schema::Tile>,
}

impl<'a> Exporter<'a> {
    pub(super) fn kept_level(&self, level: &Level) -> Option<&'a KeptLevel> {
        self.kept.levels.get(&level.id.to_string())
    }

    pub(super) fn level_iid(&self, level: &Level) -> String {
        iid(self.kept_level(level).and_then(|it| it.settings.get("iid")), &format!("level {}", level.id))
    }

    pub(super) fn layer_iid(&self, level: &Level, name: &str) -> String {
        let kept = self.kept_level(level).and_then(|it| it.layers.get(name)?.0.clone());
        kept.unwrap_or_else(|| iid(None, &format!("layer {name} of {}", level.id)))
    }

    /// In pixels. An imported level need not be a whole number of cells.
    fn level_area(&self, level: &Level) -> Rect {
        let side = |key: &str, own: i32| {
            let kept = self.kept_level(level).and_then(|it| it.settings.get(key)?.as_i64());
            kept.filter(|&it| it <= own.into() && it > (own - level.cell_size.width).into())
                .map_or(own, |it| it as i32)
        };
        Rect::at(
            level.position,
            Size::new(side("pxWid", level.pixels().max.x), side("pxHei", level.pixels().max.y)),
        )
    }

    pub(super) fn level(
        &mut self,
        level: &Level,
        parts: Vec<Part>,
        stack: &Stack,
        cast: &mut Cast,
    ) -> Result<Written> {
        let (settings, area) = (self.kept_level(level).map(|it| &it.settings), self.level_area(level));
        let uid = self.uids.of(format!("level {}", level.id), settings);
        let mut layer_instances = Vec::new();
        for def in stack.defs.iter().rev() {
            let part = parts.iter().find(|part| part.key == def.key);
            let mut instance = self.instance(level, def, part, stack);
            let entities = part
                .iter()
                .flat_map(|part| &part.entities)
                .map(|entity| self.entity(entity, level, def, cast));
            instance.head["entityInstances"] = entities.collect::<Result<_>>()?;
            instance.head["levelId"] = uid.into();
            layer_instances.push(instance);
        }
        drop(parts);
        let fields = field::with_defaults(&level.fields, &self.project.level_fields);
        let own = json!({
            "identifier": level.name, "iid": self.level_iid(level), "uid": uid, "worldX": area.min.x, "worldY": area.min.y,
            "pxWid": area.size().width, "pxHei": area.size().height, "useAutoIdentifier": false, "externalRelPath": null,
            "fieldInstances": self.field_instances(&cast.level_fields, &level.fields, &fields, 1.0, cast), "__neighbours": self.neighbours(level),
            "bgRelPath": null, "bgPos": null, "__bgPos": null,
        });
        let mut head = self.object("level", settings, own);
        self.add_background(level, area.size(), &mut head)?;
        Ok(Written { head, layer_instances })
    }

    fn neighbours(&self, level: &Level) -> Vec<Value> {
        let own = self.level_area(level);
        let others = self
            .project
            .levels
            .iter()
            .filter(|other| other.id != level.id && other.area().overlaps(level.area().grown(1)));
        let neighbour = |other: &std::sync::Arc<Level>| {
            let area = self.level_area(other);
            let sides = [
                (area.max.y == own.min.y, "n"),
                (area.min.y == own.max.y, "s"),
                (area.max.x == own.min.x, "w"),
                (area.min.x == own.max.x, "e"),
            ];
            let direction: String = sides.iter().filter(|side| side.0).map(|side| side.1).collect();
            area.overlaps(own.grown(1)).then(|| json!({"levelIid": self.level_iid(other), "dir": if direction.is_empty() { "o" } else { &direction }}))
        };
        others.filter_map(neighbour).collect()
    }

    /// LDtk has one picture a level, under all else.
    fn add_background(&mut self, level: &Level, size: Size, head: &mut Members) -> Result<()> {
        let mut has_cells_below = false;
        for layer in level.layers.iter().filter(|layer| layer.form != Form::Group) {
            let (Form::Image(picture), style) = (layer.form, level.style_of(layer)) else {
                has_cells_below = true;
                continue;
            };
            let sheet = self
                .atlas
                .sheets
                .get(picture)
                .filter(|_| !has_cells_below && head["bgRelPath"].is_null() && style.visible);
            let Some(sheet) = sheet else {
                self.report.note(format!(
                    "image layer \"{}\" is left out, since LDtk has only one picture, under all else",
                    layer.name()
                ));
                continue;
            };
            let (image, at) = (sheet.image_size(), style.offset);
            let pivot = |at: i32, room: i32| {
                if room == 0 { 0.0 } else { (f64::from(at) / f64::from(room)).clamp(0.0, 1.0) }
            };
            let own = json!({
                "bgRelPath": self.atlas.bring(sheet)?, "bgPos": if layer.repeat.contains(&true) { "Repeat" } else { "Unscaled" },
                "bgPivotX": pivot(at.x, size.width - image.width), "bgPivotY": pivot(at.y, size.height - image.height),
                "__bgPos": {"topLeftPx": [at.x, at.y], "scale": [1, 1], "cropRect": [0, 0, image.width, image.height]},
            });
            head.extend(self.object("", None, own));
        }
        Ok(())
    }

    fn instance(&mut self, level: &Level, def: &Definition, part: Option<&Part>, stack: &Stack) -> Instance {
        let (grid, start) = (Size::square(def.key.grid), part.map_or(Cell::ZERO, |part| part.start));
        let cells =
            grid.cells_under(Rect { min: Cell::ZERO, max: self.level_area(level).size().rect().max - start });
        let entry = part.and_then(|part| part.entry).or(def.entry).map(|index| &self.atlas.entries[index]);
        let tile = |&(anchor, Placement { rule, tile, shift, alpha }): &(Cell, Placement)| {
            let index = (anchor.y * cells.max.x + anchor.x) as u32;
            Some(schema::Tile {
                px: (grid.scale(anchor) + shift).into(),
                src: entry?.sheet.tileset.pixels_of(tile.at()).min.into(),
                f: tile.flips.bits(),
                t: entry?.id(tile.at()),
                d: rule.map(LdtkDice::uid).into_iter().chain([index]).collect(),
                a: Some(opacity(alpha)),
            })
        };
        let all = part.map_or(&[][..], |part| &part.tiles);
        let tiles: Vec<_> = all.iter().filter(|it| cells.contains(it.0)).filter_map(tile).collect();
        if tiles.len() < all.len() {
            self.report
                .note(format!("tiles of layer \"{}\" that lie beyond the level are left out", def.name));
        }
        let number = |name: &String, cell| {
            stack.values[name].number(part.and_then(|it| it.terrain.as_ref()).map_or(0, |it| it.get(cell)))
        };
        let head = json!({
            "__identifier": def.name, "__type": def.key.kind, "__cWid": cells.max.x, "__cHei": cells.max.y, "__gridSize": grid.width,
            "__opacity": def.style.opacity, "__pxTotalOffsetX": def.key.offset.x + start.x, "__pxTotalOffsetY": def.key.offset.y + start.y,
            "__tilesetDefUid": entry.map(|it| it.uid), "__tilesetRelPath": entry.map(|it| &it.file),
            "iid": self.layer_iid(level, &def.name), "layerDefUid": def.uid, "pxOffsetX": start.x, "pxOffsetY": start.y,
            "visible": part.is_none_or(|part| part.visible), "seed": part.map_or(0, |part| part.seed),
            "optionalRules": def.rules.as_ref().map(|rules| rules.switched_on(level)).unwrap_or_default(),
            "overrideTilesetUid": entry.filter(|_| part.is_some_and(|it| it.entry.is_some() && it.entry != def.entry)).map(|it| it.uid),
        });
        let (grid_tiles, auto_layer_tiles) =
            if def.key.kind == LayerType::Tiles { (tiles, Vec::new()) } else { (Vec::new(), tiles) };
        let int_grid_csv =
            def.terrain.iter().flat_map(|name| cells.cells().map(move |cell| number(name, cell))).collect();
        Instance { head, int_grid_csv, auto_layer_tiles, grid_tiles }
    }
}
