//! What a level has on an imported layer definition. Tiles that the definition cannot hold go on further layers.

use std::sync::Arc;

use super::exporter::Exporter;
use super::stack::{Definition, Part, Stack, Tiles, grid_tiles};
use crate::error::Result;
use crate::formats::ldtk::schema::LayerType;
use crate::grid::Cell;
use crate::id::RuleId;
use crate::project::{Edit, Layer, Level, LevelEdit, TiledLevel};
use crate::rules::{ImportedTiles, LdtkDice, Placement, Tiler};
use crate::scene::{self, LayerView};
use crate::tileset::Paint;

impl Exporter<'_> {
    /// The parts of a level whose tiles are not needed.
    pub fn untiled_parts(&self, level: &Level, stack: &Stack) -> Vec<Part> {
        let mut parts = Vec::new();
        for layer in level.cell_layers() {
            if let Some(index) = stack.imported_index(level, layer) {
                parts.push(self.part_without_tiles(level, layer, &stack.defs[index]));
            }
        }
        parts
    }

    /// The edit that switches a level's groups as its biome field does in LDtk, if it has them otherwise.
    pub fn biome_switches(&mut self, level: &Level, stack: &Stack) -> Option<Edit> {
        let mut edits = Vec::new();
        for def in stack.defs.iter().filter(|def| def.imported.is_some()) {
            let (Some(rules), Some(entry)) = (&def.rules, self.entry_in(level, def)) else { continue };
            for (group, on) in rules.biome_switches(level, entry) {
                self.report.note(format!("in LDtk, a level's biome field switches rule group \"{group}\""));
                edits.push(LevelEdit::SwitchGroup { group, on }.in_level(level.id));
            }
        }
        (!edits.is_empty()).then_some(Edit::Several(edits))
    }

    /// The entry of the tileset that a level has on an imported layer, unless its tiles call for another.
    fn entry_in(&self, level: &Level, def: &Definition) -> Option<usize> {
        let imported = self.tileset_in(level, def);
        match &def.rules {
            Some(rules) if imported == def.imported_entry(&self.atlas) => Some(rules.entry_in(level)),
            _ => imported,
        }
    }

    fn part_without_tiles(&self, level: &Level, layer: &Layer, def: &Definition) -> Part {
        let entry = self.entry_in(level, def);
        let terrain = def.terrain.as_ref().and_then(|name| level.terrain(name));
        let layer_seed = layer.grid().map_or(0, |grid| grid.seed);
        Part {
            key: def.key.clone(),
            visible: level.style_of(layer).visible,
            own_offset: self.own_offset(level, layer, def, entry),
            seed: LdtkDice::seed(layer_seed, if layer.holds_tiles() { level.seed } else { 0 }),
            terrain: terrain.map(|terrain| terrain.cells().clone()),
            entry,
            rules: None,
            tiles: Arc::default(),
            entities: layer.entities().clone(),
        }
    }

    /// The parts of a layer that `def` stands for, from the bottom one to the top one. The definition's own part has
    /// the number 0.
    pub fn imported_parts(
        &mut self,
        tiled: &TiledLevel,
        view: &LayerView,
        def: &Definition,
    ) -> Result<Vec<Part>> {
        let level = tiled.level();
        let mut own = self.part_without_tiles(level, view.layer, def);
        let mut loose = grid_tiles(view);
        match def.key.kind {
            LayerType::Entities => {
                own.entities.extend(view.derived_entities(scene::everywhere()));
                return Ok(vec![own]);
            }
            LayerType::Tiles => loose.extend(tiled.tiler().placements(&view.layer.name)),
            LayerType::IntGrid | LayerType::AutoLayer => {
                own.tiles = self.auto_tiles(tiled, view.layer, def, own.entry, &mut loose)?.into();
            }
        }
        let mut parts = Vec::new();
        for (sheet, number) in self.split_by_sheet(loose, view)?.into_iter().zip(1..) {
            let mut part =
                Part { entry: Some(sheet.entry), tiles: sheet.tiles.into(), ..self.blank_part(level, view) };
            part.key.number = number;
            parts.push(part);
        }
        let is_unturned =
            |part: &Part| part.entry.is_some_and(|entry| self.atlas.entries[entry].image.baked.is_none());
        let taken_over =
            parts.iter().position(|part| part.entry == own.entry).or(parts.iter().position(is_unturned));
        match taken_over {
            Some(position) if def.key.kind == LayerType::Tiles => {
                own.entry = parts[position].entry;
                own.own_offset = self.own_offset(level, view.layer, def, own.entry);
                own.tiles = std::mem::take(&mut parts[position].tiles);
                parts[position] = own;
            }
            _ => parts.insert(0, own),
        }
        let further = parts.iter_mut().filter(|part| part.key.number > 0);
        for (part, number) in further.zip(1..) {
            part.key.number = number;
        }
        Ok(parts)
    }

    /// The tiles that LDtk's rules account for, each with its rule's uid. The other tiles are added to `loose`.
    fn auto_tiles(
        &mut self,
        tiled: &TiledLevel,
        layer: &Layer,
        def: &Definition,
        entry: Option<usize>,
        loose: &mut Tiles,
    ) -> Result<Tiles> {
        let Some(content) = layer.tiles() else { return Ok(Vec::new()) };
        if content.strata.merged().contains(Paint::ERASED) {
            self.note_erased_cells(layer);
        }
        let uid_of = |anchor, placement: &Placement| -> Option<Option<RuleId>> {
            let written = placement.rule.and_then(|id| def.rules.as_ref()?.uids.get(&id));
            written
                .map(|&uid| Some(RuleId(uid)))
                .or_else(|| stored_rule(&content.imported, anchor, placement))
        };
        let mut placed = tiled.tiler().placements(&layer.name);
        if let Some(rules) = def.rules.as_ref().filter(|rules| rules.is_rewritten) {
            loose.extend(
                placed.into_iter().filter(|(anchor, placement)| uid_of(*anchor, placement).is_none()),
            );
            placed = Tiler::new(tiled.level().rule_input(&rules.rules))?.placements(&layer.name);
        }
        let mut tiles = Vec::new();
        for (anchor, placement) in placed {
            match uid_of(anchor, &placement) {
                Some(rule)
                    if self.locate(placement.tile)?.is_some_and(|located| Some(located.entry) == entry) =>
                {
                    tiles.push((anchor, Placement { rule, ..placement }));
                }
                _ => loose.push((anchor, placement)),
            }
        }
        Ok(tiles)
    }
}

/// If the file stored this tile, the rule that it named. That rule may be gone.
#[expect(clippy::option_option, reason = "a stored tile may name no rule")]
fn stored_rule(imported: &ImportedTiles, anchor: Cell, placement: &Placement) -> Option<Option<RuleId>> {
    let is_same = |stored: &&Placement| stored.tile == placement.tile && stored.shift == placement.shift;
    Some(imported.get(anchor)?.iter().find(is_same)?.rule)
}
