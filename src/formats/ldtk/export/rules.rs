//! The rules of a layer as LDtk's, where it can run them to the same tiles.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::Exporter;
use super::sheets::is_regular;
use super::translate::{Reason, pattern_of, translate};
use super::values::Values;
use crate::formats::ldtk::schema::{self, TileMode};
use crate::formats::ldtk::{noise_scale, stamp_shifts};
use crate::grid::{Cell, Size};
use crate::id::Id;
use crate::project::{Layer, Level};
use crate::rules::{
    Checker, LdtkDice, MAX_PATTERN_REACH, Output, Outside, Role, Rule, RuleList, RuleSet, Source, Test, Value,
};
use crate::tileset::{Flips, Tile};

pub struct Expressed {
    /// With one list, which runs as LDtk will.
    pub rules: Arc<RuleSet>,
    pub is_translated: bool,
    /// The terrain layer that it reads.
    pub source: String,
    /// The index of its tileset's entry.
    pub entry: usize,
    /// The tile layer under whose tiles it places none.
    pub killer: Option<String>,
    /// Each with Warren's name for it, if it is one that levels switch.
    pub groups: Vec<(Option<String>, Json)>,
}

fn is_killer(test: &Test) -> bool {
    matches!(test.source, Some(Source::Layer(_)))
        && (test.at, &test.values[..], test.negated) == (Cell::ZERO, &[Value::Nothing][..], false)
}

impl Exporter<'_> {
    /// `Ok(None)` if no rule writes it.
    pub(super) fn express(&mut self, layer: &Layer, grid: i32) -> Result<Option<Expressed>, Reason> {
        let (all, name) = (&self.project.rules, layer.name());
        let writers: Vec<_> = all
            .lists
            .iter()
            .filter(|list| list.rules.iter().flat_map(|it| &it.outputs).any(|it| it.layer == name))
            .collect();
        let list = match writers[..] {
            [] => return Ok(None),
            [list] => list,
            _ => return Err("several lists write it"),
        };
        let Source::Terrain(source) = &list.source else { return Err("they read another layer's tiles") };
        let values = Values::of(self.project, source, self.kept);
        let list = match (list.ldtk, layer.spec.role, layer.spec.overhang) {
            (Some(_), Role::Stack, false) => list.clone(),
            (None, Role::Replace, false) => self.renumbered(translate(list, name, &values, all)?, name),
            _ => return Err("LDtk's layers do not stack or overhang as it does"),
        };
        let slots = list
            .rules
            .iter()
            .flat_map(|rule| &rule.outputs)
            .flat_map(|it| &it.variants)
            .filter_map(|it| it.slot.as_ref());
        let tiles = slots.map(|slot| {
            all.slot_tile(slot).filter(|tile| tile.flips == Flips::NONE).map(|tile| tile.tileset)
        });
        let sheets = tiles.collect::<Option<BTreeSet<_>>>().filter(|it| it.len() == 1);
        let sheet =
            sheets.and_then(|it| self.atlas.sheets.get(*it.first()?)).filter(|it| is_regular(&it.tileset));
        let first = sheet
            .map(|it| Tile::new(it.tileset.id, Cell::ZERO))
            .and_then(|tile| self.entry(tile).ok().flatten());
        let (entry, _) = first.ok_or("their tiles are not all square, unturned and of one sheet")?;
        let killers: BTreeSet<_> = list
            .rules
            .iter()
            .map(|rule| rule.tests.iter().find(|it| is_killer(it)).and_then(|it| it.source.clone()))
            .collect();
        let killer = killers
            .first()
            .filter(|_| killers.len() == 1)
            .ok_or("only some of them look at another layer")?;
        let mut groups = Vec::new();
        for (index, run) in list.rules.chunk_by(|a, b| a.group == b.group).enumerate() {
            let files = run
                .iter()
                .map(|rule| self.rule_file(rule, &list, (name, grid, entry), &values))
                .collect::<Result<Vec<_>, _>>()?;
            groups.push(self.group_file(
                run[0].group.as_ref(),
                &list.name,
                format!("group {index} of {name} {grid}"),
                &files,
            )?);
        }
        let (is_translated, killer) = (writers[0].ldtk.is_none(), killer.as_ref().map(|it| it.name().into()));
        let rules = Arc::new(RuleSet { lists: vec![list], ..RuleSet::clone(all) });
        Ok(Some(Expressed { rules, is_translated, source: source.clone(), entry, killer, groups }))
    }

    fn renumbered(&mut self, mut list: RuleList, layer: &str) -> RuleList {
        for (index, rule) in list.rules.iter_mut().enumerate() {
            Arc::make_mut(rule).id = Id(self.uids.of(format!("rule {index} of {layer}"), None));
        }
        list
    }

    fn group_file(
        &mut self,
        name: Option<&String>,
        list: &str,
        key: String,
        rules: &[schema::Rule],
    ) -> Result<(Option<String>, Json), Reason> {
        let group = self.project.rules.groups.iter().find(|group| Some(&group.name) == name);
        if group.is_some_and(|group| !group.on_in.is_empty() || !group.off_in.is_empty()) {
            return Err("biomes switch them");
        }
        let switched = group.filter(|it| {
            !it.on || self.project.levels.iter().any(|level| level.switches.get(&it.name) == Some(&false))
        });
        let file = json!({
            "uid": self.uids.of(key, None), "name": name.map_or(list, String::as_str), "color": null, "icon": null, "active": true,
            "isOptional": switched.is_some(), "usesWizard": false, "requiredBiomeValues": [], "biomeRequirementMode": 0, "rules": rules,
        });
        Ok((switched.map(|group| group.name.clone()), file))
    }

    fn rule_file(
        &self,
        rule: &Rule,
        list: &RuleList,
        (layer, grid, entry): (&str, i32, usize),
        values: &Values,
    ) -> Result<schema::Rule, Reason> {
        let mut tests = rule.pattern(&list.on);
        tests.retain(|test| !is_killer(test));
        let is_plain = |test: &Test| {
            test.source.as_ref().is_none_or(|it| *it == list.source) && test.at.reach() <= MAX_PATTERN_REACH
        };
        if rule.symmetry.rotate
            || rule.reserve
            || !tests.iter().all(is_plain)
            || rule.outputs.iter().any(|it| it.layer != layer)
        {
            return Err("they turn, reserve cells, look too far, or use other layers");
        }
        let reach = tests.iter().map(|test| test.at.reach()).max().unwrap_or(0);
        let (square, pattern) = (Size::square(2 * reach + 1), pattern_of(tests.iter(), values));
        let entry_at = |cell: Cell| {
            let at = cell - Cell::new(reach, reach);
            let Some(set) =
                pattern.as_ref().and_then(|it| it.get(&at)).filter(|set| **set != values.everything())
            else {
                return Some(0);
            };
            values.entry(set, tests.iter().find(|test| test.at == at).and_then(|test| test.values.first()))
        };
        let out_of_bounds_value = match list.outside_for(rule) {
            Outside::Extend if reach > 0 => return Err("they see the level's edge extended"),
            Outside::Extend | Outside::Fail => None,
            Outside::Nothing => Some(0),
            Outside::Terrain(name) => self.project.rules.terrain_named(name).map(|it| values.number(it.id)),
        };
        let mut file = schema::Rule {
            uid: LdtkDice::uid(rule.id),
            active: rule.enabled && pattern.is_some() && rule.stray_bits() == 0,
            size: square.width as u8,
            pattern: square
                .rect()
                .cells()
                .map(entry_at)
                .collect::<Option<_>>()
                .ok_or("they ask for several terrains that are no group")?,
            break_on_match: rule.stop,
            flip_x: rule.symmetry.mirror_x,
            flip_y: rule.symmetry.mirror_y,
            out_of_bounds_value,
            ..self
                .tiles_file(&rule.outputs, grid, entry)
                .ok_or("their tiles are not laid out as on the sheet, or are weighted")?
        };
        self.write_gates(rule, &mut file);
        Ok(file)
    }

    fn write_gates(&self, rule: &Rule, file: &mut schema::Rule) {
        file.chance = rule.gates.chance;
        if let Some(modulo) = rule.gates.modulo {
            (file.x_modulo, file.y_modulo) = (modulo.every.width, modulo.every.height);
            (file.x_offset, file.y_offset) = (modulo.offset.x as i16, modulo.offset.y as i16);
            file.checker = match modulo.checker {
                Checker::None => schema::Checker::None,
                Checker::Rows => schema::Checker::Horizontal,
                Checker::Columns => schema::Checker::Vertical,
            };
        }
        if let Some(noise) = rule.gates.noise {
            let kept = self.kept.noise.get(&file.uid).copied().filter(|it| noise_scale(it.0) == noise.scale);
            (file.perlin_scale, file.perlin_octaves) = kept.unwrap_or((0.5 / f64::from(noise.scale), 1.0));
            (file.perlin_active, file.perlin_seed) = (true, noise.seed.into());
        }
    }

    /// The stamps, the pivot and the offset that put the same tiles in the same places.
    fn tiles_file(&self, outputs: &[Output], grid: i32, entry: usize) -> Option<schema::Rule> {
        let Some(first) = outputs.first() else { return Some(schema::Rule::default()) };
        let is_alike = |it: &Output| {
            (it.variants.len(), it.jitter, it.alpha) == (first.variants.len(), first.jitter, first.alpha)
                && it.variants.iter().all(|it| it.weight == 1)
        };
        let choice = |index: usize| -> (Vec<Cell>, Vec<Cell>) {
            let part = |it: &Output| {
                Some((
                    self.project.rules.slot_tile(it.variants[index].slot.as_ref()?)?.at(),
                    Size::square(grid).scale(it.at) + it.offset,
                ))
            };
            outputs.iter().filter_map(part).unzip()
        };
        let choices: Vec<_> =
            outputs.iter().all(is_alike).then(|| (0..first.variants.len()).map(choice).collect())?;
        let offset_with = |pivot| {
            let offsets = choices.iter().flat_map(|(places, shifts)| {
                shifts
                    .iter()
                    .zip(stamp_shifts(places, pivot, [0.0; 2], grid))
                    .map(|(&own, theirs)| own - theirs)
            });
            let offsets: BTreeSet<_> = offsets.collect();
            (offsets.len() <= 1).then(|| (pivot, offsets.first().copied().unwrap_or_default()))
        };
        let pivots = Size::square(3).rect().cells().map(|cell| cell.point().map(|it| it / 2.0));
        let (pivot, offset) = pivots.filter_map(offset_with).min_by_key(|it| it.1.x.abs() + it.1.y.abs())?;
        // Along an axis with jitter, the offset is where that starts.
        let split = |offset: i32, span: i32| {
            if span == 0 { [offset, 0, 0] } else { [0, offset, offset + span] }.map(|it| it as i16)
        };
        let (
            [tile_x_offset, tile_random_x_min, tile_random_x_max],
            [tile_y_offset, tile_random_y_min, tile_random_y_max],
        ) = (split(offset.x, first.jitter.x), split(offset.y, first.jitter.y));
        Some(schema::Rule {
            tile_rects_ids: choices
                .iter()
                .map(|it| it.0.iter().map(|&at| self.atlas.entries[entry].id(at)).collect())
                .collect(),
            tile_mode: if choices.iter().any(|it| it.0.len() > 1) {
                TileMode::Stamp
            } else {
                TileMode::Single
            },
            alpha: opacity(first.alpha),
            pivot_x: pivot[0],
            pivot_y: pivot[1],
            tile_x_offset,
            tile_y_offset,
            tile_random_x_min,
            tile_random_x_max,
            tile_random_y_min,
            tile_random_y_max,
            ..schema::Rule::default()
        })
    }
}

/// In whole percent, as LDtk has it, if that comes to the same.
pub fn opacity(alpha: u8) -> f64 {
    let percent = (f64::from(alpha) / 2.55).round() / 100.0;
    if (percent * 255.0).round() as u8 == alpha { percent } else { f64::from(alpha) / 255.0 }
}

impl Expressed {
    /// The uids of the optional groups that run in a level.
    pub fn switched_on(&self, level: &Level) -> Vec<Json> {
        let is_on = |name: &String| {
            level
                .switches
                .get(name)
                .copied()
                .unwrap_or(self.rules.groups.iter().any(|it| it.name == *name && it.on))
        };
        self.groups
            .iter()
            .filter(|group| group.0.as_ref().is_some_and(is_on))
            .map(|group| group.1["uid"].clone())
            .collect()
    }
}
