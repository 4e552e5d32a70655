//! A layer's rules as a list that runs as LDtk's does.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::Importer;
use super::sheets::Numbered;
use crate::error::{Context, Result, ensure};
use crate::formats::ldtk::schema::{
    self, FieldInstance, LayerDef, LayerInstance, LayerType, RuleGroup, TileMode,
};
use crate::formats::ldtk::{ANYTHING, noise_scale, stamp_shifts};
use crate::grid::{Cell, Size};
use crate::id::Id;
use crate::names::unused;
use crate::project::Level;
use crate::rules::{
    Checker, Gates, Group, LdtkVersion, MAX_OUTPUT_REACH, MAX_PERIOD, Modulo, Noise, Output, Outside, Rule,
    RuleList, Source, Symmetry, Test, Value, Variant,
};
use crate::tileset::Tile;

/// The lists made so far. A layer has one for each tileset that levels give it.
pub struct Lists {
    version: LdtkVersion,
    /// By the uids of the layer and the tileset, the name of each of its groups.
    groups: HashMap<(u32, u32), Vec<String>>,
}

impl Lists {
    pub fn new(version: LdtkVersion) -> Self {
        Self { version, groups: HashMap::new() }
    }
}

/// `biome` is the level's value of the layer's biome field.
fn runs(group: &RuleGroup, instance: &LayerInstance, biome: Option<&FieldInstance>) -> bool {
    let (is_active, required) = (group.active != Some(false), &group.required_biome_values);
    match biome {
        Some(FieldInstance { value, .. }) if is_active && !required.is_empty() => {
            let has = |wanted: &String| {
                value == wanted || value.as_array().is_some_and(|all| all.iter().any(|it| it == wanted))
            };
            if group.biome_requirement_mode == 0 {
                required.iter().any(has)
            } else {
                required.iter().all(has)
            }
        }
        _ if group.is_optional => instance.optional_rules.contains(&group.uid),
        _ => is_active,
    }
}

impl<'a> Importer<'a> {
    fn layer_def(&self, uid: Option<u32>) -> Option<&'a LayerDef> {
        self.defs.layers.iter().find(|def| Some(def.uid) == uid)
    }

    /// Makes the layer's list if this is its first level, and switches its groups for this one.
    pub(super) fn add_rules(
        &mut self,
        def: &'a LayerDef,
        instance: &LayerInstance,
        tileset: u32,
        fields: &[FieldInstance],
        level: &mut Level,
    ) -> Result<()> {
        let source = match def.kind {
            LayerType::IntGrid => Some(def),
            LayerType::AutoLayer => self.layer_def(def.auto_source_layer_def_uid),
            LayerType::Tiles | LayerType::Entities => None,
        };
        let Some(source) = source.filter(|_| !def.auto_rule_groups.is_empty()) else { return Ok(()) };
        let is_usual = def.tileset_def_uid.or(def.auto_tileset_def_uid) == Some(tileset);
        self.ensure_list(def, source, tileset, is_usual)?;
        let biome = self.defs.level_fields.iter().find(|field| Some(field.uid) == def.biome_field_uid);
        let biome = biome.and_then(|biome| fields.iter().find(|field| field.name == biome.identifier));
        if let Some(usual) = def.tileset_def_uid.or(def.auto_tileset_def_uid).filter(|_| !is_usual) {
            self.ensure_list(def, source, usual, true)?;
            level
                .switches
                .extend(self.lists.groups[&(def.uid, usual)].iter().map(|name| (name.clone(), false)));
        }
        for (group, name) in def.auto_rule_groups.iter().zip(&self.lists.groups[&(def.uid, tileset)]) {
            let is_on = runs(group, instance, biome);
            if self.rules.groups.iter().any(|own| own.name == *name && own.on != is_on) {
                level.switches.insert(name.clone(), is_on);
            }
        }
        Ok(())
    }

    fn ensure_list(
        &mut self,
        def: &'a LayerDef,
        source: &LayerDef,
        tileset: u32,
        is_usual: bool,
    ) -> Result<()> {
        if self.lists.groups.contains_key(&(def.uid, tileset)) {
            return Ok(());
        }
        let sheet = self.atlas.sheet(tileset, &mut self.report)?;
        let named =
            |name: &str| if is_usual { name.to_owned() } else { format!("{name} ({})", sheet.tileset.name) };
        let name =
            unused(&named(&def.identifier), |name| self.rules.lists.iter().any(|list| list.name == name));
        let plain = RuleList::new(name, Source::Terrain(source.identifier.clone()));
        let mut list = RuleList {
            on: vec![Value::Any],
            outside: Outside::Fail,
            ldtk: Some(self.lists.version),
            ..plain
        };
        let mut names = Vec::new();
        for group in &def.auto_rule_groups {
            let wanted = named(if group.name.is_empty() { &def.identifier } else { &group.name });
            let name = unused(&wanted, |name| self.rules.groups.iter().any(|own| own.name == name));
            let on = is_usual && group.active != Some(false) && !group.is_optional;
            self.rules.groups.push(Group { name: name.clone(), on, on_in: Vec::new(), off_in: Vec::new() });
            for (file, number) in group.rules.iter().zip(1..) {
                let rule = self.rule(file, def, source, &sheet).within(|| format!("rule {}", file.uid))?;
                list.rules.push(Arc::new(Rule {
                    name: format!("{wanted} {number}"),
                    group: Some(name.clone()),
                    ..rule
                }));
            }
            names.push(name);
        }
        self.rules.lists.push(list);
        self.lists.groups.insert((def.uid, tileset), names);
        Ok(())
    }

    fn rule(
        &mut self,
        file: &schema::Rule,
        def: &LayerDef,
        source: &LayerDef,
        sheet: &Numbered,
    ) -> Result<Rule> {
        let side = i32::from(file.size);
        ensure!(
            side % 2 == 1 && file.pattern.len() == Size::square(side).area(),
            "its pattern is not {side}×{side}, with an odd side"
        );
        let mut tests = Vec::new();
        for (cell, &entry) in Size::square(side).rect().cells().zip(&file.pattern).filter(|it| *it.1 != 0) {
            let values =
                self.values.wanted(source, entry.saturating_abs(), &mut self.rules, &mut self.kept)?;
            let (values, negated) =
                if entry == -ANYTHING { (vec![Value::Nothing], false) } else { (values, entry < 0) };
            tests.push(Test { at: cell - Cell::new(side / 2, side / 2), values, negated, source: None });
        }
        let killer =
            self.layer_def(def.auto_tiles_killed_by_other_layer_uid).filter(|it| it.kind == LayerType::Tiles);
        tests.extend(killer.map(|it| Test {
            at: Cell::ZERO,
            values: vec![Value::Nothing],
            negated: false,
            source: Some(Source::Layer(it.identifier.clone())),
        }));
        let outside = file
            .out_of_bounds_value
            .map(|value| self.values.terrain(source, value, &mut self.rules, &mut self.kept))
            .transpose()?;
        let outside = outside.map(|id| {
            self.rules.terrain(id).map_or(Outside::Nothing, |it| Outside::Terrain(it.name.clone()))
        });
        let choices = choices_of(file);
        let slot = |id: u32| format!("{} {id}", sheet.tileset.name);
        for &id in choices.iter().flatten() {
            self.rules.slots.insert(slot(id), Some(Tile::new(sheet.tileset.id, sheet.place(id))));
        }
        let strays = [
            file.tile_x_offset,
            file.tile_y_offset,
            file.tile_random_x_min,
            file.tile_random_x_max,
            file.tile_random_y_min,
            file.tile_random_y_max,
        ];
        let covers = !file.break_on_match && file.alpha >= 1.0 && strays == [0; 6];
        if file.perlin_active {
            self.kept.noise.insert(file.uid, (file.perlin_scale, file.perlin_octaves));
        }
        Ok(Rule {
            enabled: file.active,
            tests,
            symmetry: Symmetry { mirror_x: file.flip_x, mirror_y: file.flip_y, rotate: false },
            gates: gates_of(file),
            outputs: outputs_of(file, &choices, def, sheet, slot),
            stop: file.break_on_match,
            outside,
            opaque: choices
                .iter()
                .flatten()
                .filter(|&&id| covers && sheet.is_opaque(id))
                .map(|&id| slot(id))
                .collect(),
            ..Rule::new(Id(file.uid), "")
        })
    }
}

fn choices_of(file: &schema::Rule) -> Vec<Vec<u32>> {
    match &file.tile_ids {
        None => file.tile_rects_ids.clone(),
        Some(ids) if file.tile_mode == TileMode::Stamp && !ids.is_empty() => vec![ids.clone()],
        Some(ids) => ids.iter().map(|&id| vec![id]).collect(),
    }
}

fn gates_of(file: &schema::Rule) -> Gates {
    let every = Size::new(file.x_modulo.clamp(1, MAX_PERIOD), file.y_modulo.clamp(1, MAX_PERIOD));
    let offset = Cell::new(i32::from(file.x_offset) % every.width, i32::from(file.y_offset) % every.height);
    let checker = match file.checker {
        schema::Checker::None => Checker::None,
        schema::Checker::Horizontal => Checker::Rows,
        schema::Checker::Vertical => Checker::Columns,
    };
    Gates {
        chance: file.chance.clamp(0.0, 1.0),
        noise: file.perlin_active.then(|| Noise {
            scale: noise_scale(file.perlin_scale),
            seed: file.perlin_seed as u32,
            above: 0.5,
        }),
        modulo: (every != Size::square(1)).then_some(Modulo { every, offset, checker }),
    }
}

/// One output for each place that the nth tile of any choice has. All share a roll, and so pick the same choice.
fn outputs_of(
    file: &schema::Rule,
    choices: &[Vec<u32>],
    def: &LayerDef,
    sheet: &Numbered,
    slot: impl Fn(u32) -> String,
) -> Vec<Output> {
    let pixels = |x: i16, y: i16| Cell::new(x.into(), y.into());
    let least = pixels(file.tile_random_x_min, file.tile_random_y_min);
    let span = pixels(file.tile_random_x_max, file.tile_random_y_max) - least;
    let nothing = vec![Variant { slot: None, weight: 1 }; choices.len()];
    let mut parts = BTreeMap::<(usize, Cell), Vec<Variant>>::new();
    for (choice, ids) in choices.iter().enumerate() {
        let places: Vec<_> = ids.iter().map(|&id| sheet.place(id)).collect();
        let unit = |pivot: [f64; 2]| pivot.map(|it| it.clamp(0.0, 1.0));
        let shifts = stamp_shifts(
            &places,
            unit([file.pivot_x, file.pivot_y]),
            unit([def.tile_pivot_x, def.tile_pivot_y]),
            def.grid_size,
        );
        for (index, (&id, shift)) in ids.iter().zip(shifts).enumerate() {
            let shift = if file.tile_mode == TileMode::Stamp { shift } else { Cell::ZERO };
            parts.entry((index, shift)).or_insert_with(|| nothing.clone())[choice].slot = Some(slot(id));
        }
    }
    // Choices with no tiles still keep later rules off.
    parts.extend((parts.is_empty() && !choices.is_empty()).then_some(((0, Cell::ZERO), nothing)));
    let output = |((_, shift), variants): ((usize, Cell), Vec<Variant>)| {
        let shift = shift + pixels(file.tile_x_offset, file.tile_y_offset);
        let cells = |pixels: i32| (pixels / def.grid_size).clamp(-MAX_OUTPUT_REACH, MAX_OUTPUT_REACH);
        let at = Cell::new(cells(shift.x), cells(shift.y));
        Output {
            layer: def.identifier.clone(),
            at,
            variants,
            offset: shift - Size::square(def.grid_size).scale(at) + least,
            jitter: Cell::new(span.x.max(0), span.y.max(0)),
            alpha: (file.alpha * 255.0).round() as u8,
        }
    };
    parts.into_iter().map(output).collect()
}
