//! One LDtk rule as a Warren rule that places the same tiles.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::importer::Importer;
use super::tilesets::NumberedSheet;
use crate::error::{Result, ensure};
use crate::formats::ldtk::conventions::{ANYTHING, Pivot, noise_scale, stamp_shifts};
use crate::formats::ldtk::metadata::{Perlin, RuleMetadata};
use crate::formats::ldtk::schema::{self, LayerDef, LayerType, TileMode};
use crate::grid::{Cell, CellSize, PixelOffset, PixelSize, Size};
use crate::id::{RuleId, SlotId};
use crate::rules::{
    Checker, Gates, MAX_OUTPUT_REACH, MAX_PERIOD, Modulo, Noise, Output, Outside, Rule, Source, Symmetry,
    Test, Value, Variant,
};
use crate::tileset::Tile;

/// The ids of the tiles of one stamp, or of one single tile. A rule picks one of its choices at random.
type Choice = Vec<u32>;

impl Importer<'_> {
    /// `def` is the layer that the rule writes, and `source` the `IntGrid` that it reads.
    pub fn rule(
        &mut self,
        file: &schema::Rule,
        def: &LayerDef,
        source: &LayerDef,
        sheet: &NumberedSheet,
    ) -> Result<Rule> {
        let tests = self.tests_of(file, def, source)?;
        let outside = file.out_of_bounds_value.map(|value| self.outside_of(value, source)).transpose()?;
        let choices = choices_of(file);
        let mut slots = HashMap::new();
        let mut opaque = BTreeSet::new();
        for &id in choices.iter().flatten() {
            let tile = Tile::new(sheet.tileset.id, sheet.place(id));
            let slot = self.rules.slots.declare(&format!("{} {id}", sheet.tileset.name), Some(tile));
            slots.insert(id, slot);
            if file.may_hide_others() && sheet.is_opaque(id) {
                opaque.insert(slot);
            }
        }
        if file.perlin_active {
            self.metadata
                .set_perlin(file.uid, Perlin { scale: file.perlin_scale, octaves: file.perlin_octaves });
        }
        let parts = parts_of(file, &choices, def, sheet, &slots);
        Ok(Rule {
            enabled: file.active,
            tests,
            symmetry: Symmetry { mirror_x: file.flip_x, mirror_y: file.flip_y, rotate: false },
            gates: gates_of(file),
            outputs: parts.into_iter().map(|(part, variants)| output_of(file, def, part, variants)).collect(),
            stop: file.break_on_match,
            outside,
            opaque,
            ..Rule::new(RuleId(file.uid), "")
        })
    }

    fn tests_of(&mut self, file: &schema::Rule, def: &LayerDef, source: &LayerDef) -> Result<Vec<Test>> {
        let side = i32::from(file.size);
        let square = Size::square(side);
        ensure!(
            side % 2 == 1 && file.pattern.len() == square.area(),
            "its pattern is not {side}×{side}, with an odd side"
        );
        let mut tests = Vec::new();
        for (cell, &entry) in square.rect().cells().zip(&file.pattern) {
            let at = cell - square.rect().centre();
            if entry == -ANYTHING {
                tests.push(Test { at, values: vec![Value::Nothing], negated: false, source: None });
            } else if entry != 0 {
                let wanted = entry.saturating_abs();
                let values =
                    self.terrain_codes.values_of(source, wanted, &mut self.rules, &mut self.metadata)?;
                tests.push(Test { at, values, negated: entry < 0, source: None });
            }
        }
        if let Some(blocker) = self.layer_def(def.auto_tiles_killed_by_other_layer_uid)
            && blocker.kind == LayerType::Tiles
        {
            let source = Some(Source::Layer(blocker.identifier.clone()));
            tests.push(Test { at: Cell::ZERO, values: vec![Value::Nothing], negated: false, source });
        }
        Ok(tests)
    }

    fn outside_of(&mut self, value: i32, source: &LayerDef) -> Result<Outside> {
        let code = self.terrain_codes.code_of(source, value, &mut self.rules, &mut self.metadata)?;
        Ok(self.rules.terrain_coded(code).map_or(Outside::Nothing, |terrain| Outside::Terrain(terrain.id)))
    }
}

fn choices_of(file: &schema::Rule) -> Vec<Choice> {
    match &file.tile_ids {
        None => file.tile_rects_ids.clone(),
        Some(ids) if file.tile_mode == TileMode::Stamp && !ids.is_empty() => vec![ids.clone()],
        Some(ids) => ids.iter().map(|&id| vec![id]).collect(),
    }
}

pub fn rule_metadata(file: &schema::Rule) -> RuleMetadata {
    let square = Size::square(file.size.into()).rect();
    let asked = square.cells().zip(&file.pattern).filter(|&(_, &entry)| entry != 0);
    let reach = asked.map(|(cell, _)| (cell - square.centre()).reach()).max().unwrap_or(0);
    RuleMetadata {
        uid: file.uid,
        loose_size: (2 * reach + 1 < file.size.into()).then_some(file.size),
        is_stamp: file.tile_mode == TileMode::Stamp,
        pivot: pivot_of(file),
        offset: [file.tile_x_offset, file.tile_y_offset],
        alpha: file.alpha,
        noise: [file.perlin_seed, file.perlin_scale, file.perlin_octaves],
    }
}

fn pivot_of(file: &schema::Rule) -> Pivot {
    [file.pivot_x, file.pivot_y].map(|share| share.clamp(0.0, 1.0))
}

fn gates_of(file: &schema::Rule) -> Gates {
    let every = Size::new(file.x_modulo.clamp(1, MAX_PERIOD), file.y_modulo.clamp(1, MAX_PERIOD));
    let offset = Cell::new(i32::from(file.x_offset) % every.width, i32::from(file.y_offset) % every.height);
    let checker = match file.checker {
        schema::Checker::None => Checker::None,
        schema::Checker::Horizontal => Checker::Rows,
        schema::Checker::Vertical => Checker::Columns,
    };
    let noise = Noise { scale: noise_scale(file.perlin_scale), seed: file.perlin_seed as u32, above: 0.5 };
    Gates {
        chance: file.chance.clamp(0.0, 1.0),
        noise: file.perlin_active.then_some(noise),
        modulo: (every != Size::square(1)).then_some(Modulo { every, offset, checker }),
    }
}

/// A place that the nth tile of any choice has. Each becomes one output, in this order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Part {
    index_in_choice: usize,
    shift_y: i32,
    shift_x: i32,
}

/// The tile that each choice has in each place. A rule's outputs share a roll, and so all pick the same choice.
fn parts_of(
    file: &schema::Rule,
    choices: &[Choice],
    def: &LayerDef,
    sheet: &NumberedSheet,
    slots: &HashMap<u32, SlotId>,
) -> BTreeMap<Part, Vec<Variant>> {
    let no_tiles = vec![Variant { slot: None, weight: 1 }; choices.len()];
    let mut parts = BTreeMap::new();
    for (choice_index, ids) in choices.iter().enumerate() {
        let places: Vec<_> = ids.iter().map(|&id| sheet.place(id)).collect();
        let shifts = match file.tile_mode {
            TileMode::Stamp => stamp_shifts(&places, pivot_of(file), def.tile_pivot(), def.grid_size),
            TileMode::Single => vec![PixelOffset::zero(); places.len()],
        };
        for (index_in_choice, (id, shift)) in ids.iter().zip(shifts).enumerate() {
            let part = Part { index_in_choice, shift_y: shift.y, shift_x: shift.x };
            let variants = parts.entry(part).or_insert_with(|| no_tiles.clone());
            variants[choice_index].slot = Some(slots[id]);
        }
    }
    // Choices with no tiles still keep later rules off.
    if parts.is_empty() && !choices.is_empty() {
        parts.insert(Part::default(), no_tiles);
    }
    parts
}

fn output_of(file: &schema::Rule, def: &LayerDef, part: Part, variants: Vec<Variant>) -> Output {
    let pixels = |x: i16, y: i16| PixelOffset::new(x.into(), y.into());
    let least_jitter = pixels(file.tile_random_x_min, file.tile_random_y_min);
    let most_jitter = pixels(file.tile_random_x_max, file.tile_random_y_max);
    let shift = PixelOffset::new(part.shift_x, part.shift_y) + pixels(file.tile_x_offset, file.tile_y_offset);
    let whole_cells = |pixels: i32| (pixels / def.grid_size).clamp(-MAX_OUTPUT_REACH, MAX_OUTPUT_REACH);
    let at = Cell::new(whole_cells(shift.x), whole_cells(shift.y));
    Output {
        layer: def.identifier.clone(),
        at,
        variants,
        offset: shift - PixelSize::splat(def.grid_size).offset_of(at) + least_jitter,
        jitter: (most_jitter - least_jitter).max(PixelOffset::zero()),
        alpha: (file.alpha * 255.0).round() as u8,
    }
}
