//! The layer definitions that a project came with. Each level has its own copy of a layer in Warren, so an order or
//! a style that one level has been given becomes that of all.

use std::collections::HashSet;
use std::rc::Rc;

use serde::Deserialize;

use super::exporter::Exporter;
use super::stack::{Definition, Key, Stack};
use crate::formats::ldtk::conventions::pivot_shift;
use crate::formats::ldtk::schema::{LayerDef, LayerType};
use crate::grid::PixelOffset;
use crate::project::{Layer, Level, Style};
use crate::tileset::MAX_TILE_SIDE;

impl Exporter<'_> {
    /// Starts the stack with each imported definition that some level still has.
    pub fn add_imported_defs(&mut self, stack: &mut Stack) {
        let mut seen = HashSet::new();
        for level in &self.project.levels {
            for layer in level.cell_layers() {
                if seen.insert(layer.id) && stack.defs.iter().all(|def| def.key.name != layer.name) {
                    stack.defs.extend(self.imported_def(level, layer));
                }
            }
        }
        if stack.defs.is_empty() {
            return;
        }
        let order = &self.metadata.layer_order;
        stack.defs.sort_by_key(|def| order.iter().rev().position(|&uid| uid == def.uid));
        self.follow_order(stack);
        for def in &mut stack.defs {
            self.follow_style(def);
        }
    }

    fn imported_def(&self, level: &Level, layer: &Layer) -> Option<Definition> {
        let file = LayerDef::deserialize(self.metadata.layer(layer.id)?).ok()?;
        if (file.kind == LayerType::Entities) != layer.holds_entities() {
            return None;
        }
        // In Warren an entity layer has the level's cells, whatever it had in LDtk.
        let keeps_grid = layer.holds_entities() && (1..=MAX_TILE_SIDE).contains(&file.grid_size);
        let key = Key {
            name: layer.name.clone(),
            number: 0,
            kind: file.kind,
            grid: if keeps_grid { file.grid_size } else { level.cell_size_of(layer).width },
            offset: PixelOffset::new(file.px_offset_x.into(), file.px_offset_y.into()),
        };
        let style = Style {
            opacity: file.display_opacity.unwrap_or(1.0),
            parallax: [1.0 - file.parallax_factor_x, 1.0 - file.parallax_factor_y],
            ..Style::PLAIN
        };
        let hosted = level.terrains.iter().find(|terrain| terrain.grid_of == Some(layer.id));
        let terrain = hosted.map_or(&layer.name, |terrain| &terrain.name);
        Some(Definition {
            uid: file.uid,
            terrain: (file.kind == LayerType::IntGrid).then(|| terrain.clone()),
            entry: file.usual_tileset().and_then(|uid| self.atlas.entry_with_uid(uid)),
            is_needed: true,
            origin: Some(layer.id),
            imported: Some(Rc::new(file)),
            ..Definition::new(key, layer.id, style)
        })
    }

    /// Takes the order of the first level that has another.
    fn follow_order(&mut self, stack: &mut Stack) {
        let order_in = |level: &Level, stack: &Stack| -> Vec<usize> {
            level.cell_layers().filter_map(|layer| stack.imported_index(level, layer)).collect()
        };
        let levels = &self.project.levels;
        let Some(order) = levels.iter().map(|level| order_in(level, stack)).find(|order| !order.is_sorted())
        else {
            return;
        };
        let moved: Vec<_> = order.iter().map(|&index| stack.defs[index].clone()).collect();
        let mut positions = order;
        positions.sort_unstable();
        for (position, def) in positions.into_iter().zip(moved) {
            stack.defs[position] = def;
        }
        if levels.iter().any(|level| !order_in(level, stack).is_sorted()) {
            self.report.note("the layers have one order for all levels");
        }
    }

    /// Takes the opacity and parallax of the first level that has others, and an offset that all levels have gained.
    fn follow_style(&mut self, def: &mut Definition) {
        let look = |style: Style| (style.opacity, style.parallax);
        let mut styles = Vec::new();
        let mut gains = Vec::new();
        for level in &self.project.levels {
            let Some(layer) = level.layer_named(&def.key.name).filter(|layer| def.stands_for(level, layer))
            else {
                continue;
            };
            styles.push(level.style_of(layer));
            if let Some(imported) =
                self.metadata.level(level.id).and_then(|metadata| metadata.layer_offset(def.id))
            {
                gains.push(self.own_offset(level, layer, def, self.tileset_in(level, def)) - imported);
            }
        }
        if let Some(&changed) = styles.iter().find(|&&style| look(style) != look(def.style)) {
            def.style = changed;
        }
        if styles.iter().any(|&style| look(style) != look(def.style)) {
            self.report
                .note(format!("layer \"{}\" has one opacity and parallax for all levels", def.key.name));
        }
        if let [first, others @ ..] = &gains[..]
            && others.iter().all(|gain| gain == first)
        {
            def.key.offset += *first;
        }
    }

    /// The entry of the tileset that a level was imported with on a layer.
    pub fn tileset_in(&self, level: &Level, def: &Definition) -> Option<usize> {
        let overriding = self.origin_of(level).and_then(|origin| origin.tilesets.get(&def.uid).copied());
        self.atlas.entry_with_uid(overriding.or(def.imported.as_ref()?.usual_tileset())?)
    }

    /// The share of an imported layer's offset that is the level's own, if it has the tileset `entry`.
    pub fn own_offset(
        &self,
        level: &Level,
        layer: &Layer,
        def: &Definition,
        entry: Option<usize>,
    ) -> PixelOffset {
        let mut offset = level.style_of(layer).offset - def.key.offset;
        if let (Some(file), Some(entry), true) = (&def.imported, entry, layer.holds_tiles()) {
            let image = &self.atlas.entries[entry].image;
            offset +=
                image.tileset.offset - pivot_shift(file.tile_pivot(), def.key.grid, image.layout.tile_size);
        }
        offset
    }
}
