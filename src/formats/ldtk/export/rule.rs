//! One rule as LDtk has it, if LDtk can run it to the same tiles.

use super::atlas::ExportedImage;
use super::int_grid::IntGrid;
use super::translate::{Pattern, Reason, pattern_of};
use crate::formats::ldtk::conventions::{
    ANYTHING, GROUP_STEP, Pivot, noise_scale, perlin_scale, stamp_shifts,
};
use crate::formats::ldtk::metadata::{Metadata, Perlin, RuleMetadata};
use crate::formats::ldtk::schema::{self, TileMode};
use crate::formats::ldtk::version::Version;
use crate::grid::{Cell, CellSize, PixelOffset, PixelSize, Rect, Size};
use crate::rules::{
    Checker, Gates, LdtkDice, MAX_PATTERN_REACH, Output, Outside, Rule, RuleList, RuleSet, Source, Test,
    Value,
};
use crate::tileset::Tile;

/// What the rules of one layer share.
pub struct RuleWriter<'a> {
    pub rule_set: &'a RuleSet,
    pub metadata: &'a Metadata,
    pub version: Version,
    pub list: &'a RuleList,
    /// The `IntGrid` that the list reads.
    pub source: &'a IntGrid<'a>,
    /// The name of the layer that is written, and the side of its cells.
    pub layer: &'a str,
    pub grid: i32,
    pub tile_pivot: Pivot,
    /// The list is one of Warren's own, which has been rewritten for LDtk.
    pub is_translated: bool,
    /// The image that has all of the rules' tiles.
    pub image: &'a ExportedImage,
}

/// The tiles that one roll of a rule places, and how far each is from the anchor's cell.
struct Choice {
    tiles: Vec<Tile>,
    shifts: Vec<PixelOffset>,
}

/// How LDtk spreads the tiles of one choice over cells.
#[derive(Clone, Copy, Default)]
struct Arrangement {
    is_stamp: bool,
    pivot: Pivot,
}

impl Arrangement {
    fn write(self, file: &mut schema::Rule) {
        file.tile_mode = if self.is_stamp { TileMode::Stamp } else { TileMode::Single };
        [file.pivot_x, file.pivot_y] = self.pivot;
    }
}

/// Whether a test only asks that another layer has no tile on the anchor. LDtk has that as a setting of the layer.
pub fn is_blocker_test(test: &Test) -> bool {
    let asks_for_nothing = test.values == [Value::Nothing] && !test.negated;
    matches!(test.source, Some(Source::Layer(_))) && test.at == Cell::ZERO && asks_for_nothing
}

/// An alpha as LDtk's opacity: the `stated` one, or else whole percent as in its editor, if that is the same alpha.
pub fn opacity(alpha: u8, stated: Option<f64>) -> f64 {
    let percent = (f64::from(alpha) / 2.55).round() / 100.0;
    let is_same = |opacity: &f64| (opacity * 255.0).round() as u8 == alpha;
    stated.into_iter().chain([percent]).find(is_same).unwrap_or(f64::from(alpha) / 255.0)
}

impl RuleWriter<'_> {
    /// Where LDtk has several ways to say the same, the `imported` one is taken.
    pub fn write(&self, rule: &Rule, imported: Option<RuleMetadata>) -> Result<schema::Rule, Reason> {
        let mut tests = rule.pattern(&self.list.on);
        tests.retain(|test| !is_blocker_test(test));
        let has_plain_tests = tests.iter().all(|test| self.is_plain(test));
        let writes_one_layer = rule.outputs.iter().all(|output| output.layer == self.layer);
        if rule.symmetry.rotate || rule.reserve || !has_plain_tests || !writes_one_layer {
            return Err("they turn, reserve cells, look too far, or use other layers");
        }
        let reach = tests.iter().map(|test| test.at.reach()).max().unwrap_or(0);
        let out_of_bounds_value = match *self.list.outside_for(rule) {
            Outside::Extend if reach > 0 => return Err("they see the level's edge extended"),
            Outside::Extend | Outside::Fail => None,
            Outside::Nothing => Some(0),
            Outside::Terrain(id) => Some(self.source.number(self.rule_set.code_of(id))),
        };
        let loose_reach = imported.and_then(|rule| rule.loose_size).map_or(0, |size| i32::from(size / 2));
        let reach = reach.max(loose_reach);
        let pattern = pattern_of(&tests, self.source);
        let can_fire = pattern.is_some() && rule.stray_bits() == 0;
        let entries = self
            .pattern_entries(&pattern.unwrap_or_default(), &tests, reach)
            .ok_or("they ask for several terrains that are no group")?;
        let mut file = schema::Rule {
            uid: LdtkDice::uid(rule.id),
            active: rule.enabled && can_fire,
            size: (2 * reach + 1) as u8,
            pattern: entries,
            break_on_match: rule.stop,
            flip_x: rule.symmetry.mirror_x,
            flip_y: rule.symmetry.mirror_y,
            out_of_bounds_value,
            ..schema::Rule::default()
        };
        if let Some(imported) = imported {
            [file.perlin_seed, file.perlin_scale, file.perlin_octaves] = imported.noise;
        }
        self.write_outputs(&rule.outputs, imported, &mut file)?;
        self.write_gates(rule.gates, &mut file);
        if !self.version_can_run(&file, imported.is_some()) {
            return Err("they need a newer LDtk than the project's");
        }
        Ok(file)
    }

    /// An imported rule may go on using members that its file had before their version.
    fn version_can_run(&self, file: &schema::Rule, is_imported: bool) -> bool {
        let asks_for_group = file.pattern.iter().any(|entry| (GROUP_STEP..ANYTHING).contains(&entry.abs()));
        let has_stamp_choices = file.tile_mode == TileMode::Stamp && file.tile_rects_ids.len() > 1;
        let needs = [
            (!is_imported && file.shifts_tiles(), Version::TILE_SHIFTS),
            (!is_imported && file.alpha < 1.0, Version::TILE_OPACITY),
            (!is_imported && asks_for_group, Version::VALUE_GROUPS),
            (has_stamp_choices, Version::STAMP_CHOICES),
        ];
        needs.into_iter().all(|(is_used, since)| !is_used || self.version >= since)
    }

    fn is_plain(&self, test: &Test) -> bool {
        let reads_own_source = test.source.as_ref().is_none_or(|source| *source == self.list.source);
        reads_own_source && test.at.reach() <= MAX_PATTERN_REACH
    }

    /// The entries of the square round the anchor, in reading order, if each cell's terrains have one.
    fn pattern_entries(&self, pattern: &Pattern, tests: &[Test], reach: i32) -> Option<Vec<i32>> {
        let everything = self.source.everything();
        let mut entries = Vec::new();
        for at in Rect::of(Cell::ZERO).grown(reach).cells() {
            entries.push(match pattern.get(&at) {
                Some(set) if *set != everything => {
                    let first_asked =
                        tests.iter().find(|test| test.at == at).and_then(|test| test.values.first());
                    // A translated rule asks for anything where it can, which LDtk also finds beyond the level.
                    let like = if self.is_translated { Some(&Value::Any) } else { first_asked };
                    self.source.pattern_entry(set, like)?
                }
                _ => 0,
            });
        }
        Some(entries)
    }

    fn write_gates(&self, gates: Gates, file: &mut schema::Rule) {
        let Gates { chance, noise, modulo } = gates;
        file.chance = chance;
        if let Some(modulo) = modulo {
            file.x_modulo = modulo.every.width;
            file.y_modulo = modulo.every.height;
            file.x_offset = modulo.offset.x as i16;
            file.y_offset = modulo.offset.y as i16;
            file.checker = match modulo.checker {
                Checker::None => schema::Checker::None,
                Checker::Rows => schema::Checker::Horizontal,
                Checker::Columns => schema::Checker::Vertical,
            };
        }
        if let Some(noise) = noise {
            let perlin = match self.metadata.perlin(file.uid) {
                Some(imported) if noise_scale(imported.scale) == noise.scale => imported,
                _ => Perlin { scale: perlin_scale(noise.scale), octaves: 1.0 },
            };
            file.perlin_active = true;
            file.perlin_seed = noise.seed.into();
            file.perlin_scale = perlin.scale;
            file.perlin_octaves = perlin.octaves;
        }
    }

    /// Sets the stamps, the pivot and the offset that put the same tiles in the same places.
    fn write_outputs(
        &self,
        outputs: &[Output],
        imported: Option<RuleMetadata>,
        file: &mut schema::Rule,
    ) -> Result<(), Reason> {
        const UNLIKE_SHEET: Reason = "their tiles are not laid out as on the sheet, or are weighted";
        let imported_way = imported.map(|rule| Arrangement { is_stamp: rule.is_stamp, pivot: rule.pivot });
        let Some(first) = outputs.first() else {
            imported_way.unwrap_or_default().write(file);
            return Ok(());
        };
        if !outputs.iter().all(|output| is_unweighted_like(output, first)) {
            return Err(UNLIKE_SHEET);
        }
        let choices: Vec<_> = (0..first.variants.len()).map(|index| self.choice(outputs, index)).collect();
        let as_imported = imported_way.and_then(|way| Some((way, self.common_offset(&choices, way)?)));
        let (way, offset) = as_imported.or_else(|| self.best_arrangement(&choices)).ok_or(UNLIKE_SHEET)?;
        way.write(file);
        for choice in &choices {
            file.tile_rects_ids.push(choice.tiles.iter().map(|&tile| self.image.tile_id(tile)).collect());
        }
        file.alpha = opacity(first.alpha, imported.map(|rule| rule.alpha));
        let [fixed_x, fixed_y] = imported.map_or([0; 2], |rule| rule.offset);
        [file.tile_x_offset, file.tile_random_x_min, file.tile_random_x_max] =
            shifts_along(offset.x, first.jitter.x, fixed_x);
        [file.tile_y_offset, file.tile_random_y_min, file.tile_random_y_max] =
            shifts_along(offset.y, first.jitter.y, fixed_y);
        Ok(())
    }

    /// Of LDtk's nine pivots, the one that needs the least offset to put every tile in its place, with that offset.
    fn best_arrangement(&self, choices: &[Choice]) -> Option<(Arrangement, PixelOffset)> {
        let is_stamp = choices.iter().any(|choice| choice.tiles.len() > 1);
        let pivots = Size::square(3).rect().cells().map(|cell| (cell.point() / 2.0).to_array());
        let ways = pivots.map(|pivot| Arrangement { is_stamp, pivot });
        let fitting = ways.filter_map(|way| Some((way, self.common_offset(choices, way)?)));
        fitting.min_by_key(|(_, offset)| offset.x.abs() + offset.y.abs())
    }

    /// The offset that moves every tile from where LDtk puts it to where it belongs, if one does.
    fn common_offset(&self, choices: &[Choice], way: Arrangement) -> Option<PixelOffset> {
        let mut offsets = Vec::new();
        for choice in choices {
            let places: Vec<_> = choice.tiles.iter().map(|tile| tile.at()).collect();
            let ldtk_shifts = stamp_shifts(&places, way.pivot, self.tile_pivot, self.grid);
            for (&wanted, given) in choice.shifts.iter().zip(ldtk_shifts) {
                offsets.push(if way.is_stamp { wanted - given } else { wanted });
            }
        }
        let first = offsets.first().copied().unwrap_or_default();
        offsets.iter().all(|&offset| offset == first).then_some(first)
    }

    /// What the outputs place when they all pick the variant at `index`.
    fn choice(&self, outputs: &[Output], index: usize) -> Choice {
        let mut choice = Choice { tiles: Vec::new(), shifts: Vec::new() };
        for output in outputs {
            if let Some(tile) = output.variants[index].slot.and_then(|slot| self.rule_set.slots.tile_of(slot))
            {
                choice.tiles.push(tile);
                choice.shifts.push(PixelSize::splat(self.grid).offset_of(output.at) + output.offset);
            }
        }
        choice
    }
}

fn is_unweighted_like(output: &Output, first: &Output) -> bool {
    output.variants.len() == first.variants.len()
        && output.jitter == first.jitter
        && output.alpha == first.alpha
        && output.variants.iter().all(|variant| variant.weight == 1)
}

/// The fixed, the least random and the greatest random shift along one axis. With jitter, `fixed` stays as it is.
fn shifts_along(offset: i32, jitter: i32, fixed: i16) -> [i16; 3] {
    let least = offset - i32::from(fixed);
    if jitter == 0 { [offset as i16, 0, 0] } else { [fixed, least as i16, (least + jitter) as i16] }
}
