//! The changes to levels, their layers and their cells.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use super::change::{Change, Recorder, Verb};
use super::definitions::{compare_definitions, kept_members, without_derived};
use super::entities::{are_reordered, tile_words};
use super::pairing::{self, LevelPair, Versions};
use crate::error::Result;
use crate::formats::merge::{Place, find_corner, landmarks_of, patches};
use crate::formats::tiled::{map_origin, was_infinite};
use crate::formats::{FileView, members_of, native};
use crate::grid::{Cell, CellSize, Grid, Rect};
use crate::project::{Layer, Level, Project};
use crate::rules::{ImportedTiles, TerrainCode};
use crate::tileset::Paint;

/// With more patches of changed cells than this, a layer's are told as one.
const MAX_PATCHES: usize = 20;

/// Everything that differs. Tiles that rules place are no changes of their own.
pub fn changes(old: &Project, new: &Project) -> Result<Vec<Change>> {
    old.ensure_readable()?;
    new.ensure_readable()?;
    let versions = Versions::new(old, new);
    let mut changes = Vec::new();
    let mut recorder =
        Recorder { changes: &mut changes, place: Place::default(), level: None, marks: Vec::new() };
    compare_definitions(&versions, &mut recorder)?;
    let levels = pairing::levels(old, new);
    if levels.is_reordered {
        recorder.record(Verb::Changed, "the levels are in another order");
    }
    for (list, verb) in [(&levels.removed, Verb::Removed), (&levels.added, Verb::Added)] {
        for level in list {
            in_level(&mut recorder, level).record(verb, verb.word());
        }
    }
    let has_same_ids = versions.has_same_tileset_ids()
        && old.rules.terrains == new.rules.terrains
        && old.foreign == new.foreign;
    for (old, new) in levels.kept.into_iter().filter(|(old, new)| !has_same_ids || old != new) {
        LevelPair { versions: &versions, old, new, corner: corner_of(old, new) }
            .compare(&mut in_level(&mut recorder, new))?;
    }
    Ok(changes)
}

fn in_level<'r>(outer: &'r mut Recorder, level: &Level) -> Recorder<'r> {
    let mut recorder = outer.here();
    recorder.place.level = Some(level.name.clone());
    recorder.level = Some(level.id);
    recorder
}

/// The cell of the old level at which the new one begins.
pub fn corner_of(old: &Level, new: &Level) -> Cell {
    if was_infinite(old) && was_infinite(new) {
        return map_origin(new) - map_origin(old);
    }
    if old.size == new.size {
        return Cell::ZERO;
    }
    let stated = old.projection().first_cell_of(new.projection(), new.position - old.position);
    find_corner(&landmarks_of(old), &landmarks_of(new), [old.size, new.size], Some(stated))
}

impl LevelPair<'_> {
    fn compare(&self, recorder: &mut Recorder) -> Result<()> {
        let (old, new) = (self.old, self.new);
        if old.size != new.size && !was_infinite(new) {
            let shift = if self.corner == Cell::ZERO {
                String::new()
            } else {
                format!(", which moved its cells by {}", -self.corner)
            };
            recorder.record(Verb::Changed, format!("resized from {} to {}{shift}", old.size, new.size));
        }
        let mut before = describe_level(self.versions.old, old)?;
        let mut after = describe_level(self.versions.new, new)?;
        let layers = [&mut before, &mut after].map(|level| level["layers"].take());
        // A map's name and place are not in its own file, and a resize moves a level's corner.
        let is_lone_map = new.foreign.is_some() && self.versions.new.levels.len() == 1;
        for (key, is_given) in [("name", is_lone_map), ("position", is_lone_map || self.corner != Cell::ZERO)]
        {
            if is_given {
                before[key] = after[key].clone();
            }
        }
        recorder.compare("", &before, &after);
        self.compare_fields(&old.fields, &new.fields, recorder);
        self.compare_terrains(recorder);
        self.compare_layers(&layers, recorder);
        Ok(())
    }

    /// `described` are the old and the new layers as a project's file has them.
    fn compare_layers(&self, described: &[Value; 2], recorder: &mut Recorder) {
        let pairs = pairing::layers(self.old, self.new);
        let ids: HashMap<_, _> = pairs.kept.iter().map(|(old, new)| (old.id, new.id)).collect();
        if pairs.is_reordered {
            recorder.record(Verb::Changed, "the layers are in another order");
        }
        for layer in pairs.removed {
            in_layer(recorder, FileView::layer_name(layer)).record(Verb::Removed, "removed");
        }
        for layer in pairs.added {
            let mut recorder = in_layer(recorder, FileView::layer_name(layer));
            recorder.record(Verb::Added, "added");
            self.compare_tiles(None, layer, &mut recorder);
        }
        for (old, new) in pairs.kept {
            let mut recorder = in_layer(recorder, FileView::layer_name(new));
            let before = describe_layer(self.versions.old, self.old, old, &described[0]);
            recorder.compare("", &before, &describe_layer(self.versions.new, self.new, new, &described[1]));
            if old.parent.and_then(|group| ids.get(&group).copied()) != new.parent
                || old.parent.is_some() != new.parent.is_some()
            {
                recorder.record(Verb::Changed, "moved to another group");
            }
            if are_reordered(old, new) {
                recorder.record(Verb::Changed, "its entities are in another order");
            }
            self.compare_tiles(Some(old), new, &mut recorder);
        }
        self.compare_entities(&ids, recorder);
    }

    fn compare_terrains(&self, recorder: &mut Recorder) {
        let names: BTreeSet<_> =
            self.old.terrains.iter().chain(&self.new.terrains).map(|terrain| &terrain.name).collect();
        let (old_rules, new_rules) = (&self.versions.old.rules, &self.versions.new.rules);
        let code_now = |code| {
            let old = old_rules.terrain_coded(code)?;
            Some(new_rules.terrain(old.id).or(new_rules.terrain_named(&old.name))?.code)
        };
        let codes: Vec<_> =
            (0..=TerrainCode::MAX).map(|code| if code == 0 { Some(0) } else { code_now(code) }).collect();
        for name in names {
            let [old, new] = [self.old, self.new].map(|level| {
                level.terrain(name).map_or_else(|| Grid::new(level.size), |terrain| terrain.cells().clone())
            });
            let grid = self.new.terrain(name).and_then(|terrain| self.new.grid_under(terrain));
            let cells = Cells {
                grid,
                noun: "cell",
                words: &|code| {
                    new_rules
                        .terrain_coded(code)
                        .map_or(String::new(), |terrain| format!("\"{}\"", terrain.name))
                },
            };
            self.compare_cells(
                &old,
                &new,
                |old, new| codes[usize::from(old)] == Some(new),
                &cells,
                &mut in_layer(recorder, name),
            );
        }
    }

    fn compare_tiles(&self, old: Option<&Layer>, new: &Layer, recorder: &mut Recorder) {
        let Some(after) = painted(new) else { return };
        let before = old.and_then(painted).unwrap_or_else(|| Grid::new(after.size()));
        let is_same = |old: Paint, new: Paint| {
            old.tile().map_or(old, |tile| self.versions.tile_now(tile).into()) == new
        };
        let words =
            |paint: Paint| paint.tile().map_or("nothing".into(), |tile| tile_words(self.versions.new, tile));
        self.compare_cells(
            &before,
            &after,
            is_same,
            &Cells { grid: Some(new), noun: "tile", words: &words },
            recorder,
        );
    }

    /// Records each patch of cells that differ. Those that a resize has cropped away are part of that change.
    fn compare_cells<T: Copy + Default + PartialEq>(
        &self,
        old: &Grid<T>,
        new: &Grid<T>,
        is_same: impl Fn(T, T) -> bool,
        cells: &Cells<T>,
        recorder: &mut Recorder,
    ) {
        let cell_size = cells.grid.map_or(self.new.cell_size, |layer| self.new.cell_size_of(layer));
        let corner = cell_size.cell_at(self.new.cell_size.corner_of(self.corner));
        let old_cells = old
            .filled()
            .map(|(cell, _)| cell - corner)
            .filter(|&cell| was_infinite(self.new) || new.size().rect().contains(cell));
        let candidates = old_cells.chain(new.filled().map(|(cell, _)| cell));
        let mut patches =
            patches(candidates.filter(|&cell| !is_same(old.get(cell + corner), new.get(cell))).collect());
        if patches.len() > MAX_PATCHES {
            patches = vec![patches.concat()];
        }
        for patch in patches {
            let first = new.get(patch[0]);
            let what = if patch.len() == 1 {
                format!("1 {}", cells.noun)
            } else {
                format!("{} {}s", patch.len(), cells.noun)
            };
            let is_uniform = patch.iter().all(|&cell| new.get(cell) == first);
            let with = if is_uniform { format!(" with {}", (cells.words)(first)) } else { String::new() };
            let (verb, text) = if is_uniform && first == T::default() {
                (Verb::Removed, format!("{what} erased"))
            } else if patch.iter().all(|&cell| old.get(cell + corner) == T::default()) {
                (Verb::Added, format!("{what} painted{with}"))
            } else {
                (Verb::Changed, format!("{what} painted over{with}"))
            };
            recorder.place.cells = patch.iter().map(|&cell| cell + map_origin(self.new)).collect();
            recorder.marks = if cell_size == self.new.cell_size {
                patch
            } else {
                patch
                    .iter()
                    .flat_map(|&cell| {
                        self.new.cell_size.cells_under(cell_size.pixels_of(Rect::of(cell))).cells()
                    })
                    .collect()
            };
            recorder.record(verb, text);
        }
    }
}

/// How one grid's cells are told of.
struct Cells<'a, T> {
    /// The layer whose grid it has, unless that is the level's.
    grid: Option<&'a Layer>,
    noun: &'static str,
    words: &'a dyn Fn(T) -> String,
}

fn in_layer<'r>(outer: &'r mut Recorder, name: &str) -> Recorder<'r> {
    let mut recorder = outer.here();
    recorder.place.layer = Some(name.into());
    recorder
}

/// A layer's stored tiles. Of a stack that was painted in LDtk, the top one counts.
fn painted(layer: &Layer) -> Option<Grid<Paint>> {
    let tiles = layer.tiles()?;
    let mut grid = tiles.strata.merged().clone();
    for (cell, stack) in tiles.imported.iter().filter(|(_, stack)| !ImportedTiles::is_by_rule(stack)) {
        if let Some(top) = stack.last().filter(|_| grid.get(cell) == Paint::UNTOUCHED) {
            grid.set(cell, top.tile.into());
        }
    }
    Some(grid)
}

/// A level as a project's file has it, without what is compared by itself.
fn describe_level(project: &Project, level: &Level) -> Result<Value> {
    let mut described = native::level_settings(level)?;
    for key in [
        "id",
        "size",
        "width",
        "height",
        "exact_size",
        "fields",
        "terrains",
        "rooms",
        "links",
        "room_names",
        "stranded",
    ] {
        described[key] = Value::Null;
    }
    described["tiled"] = kept_members(&level.foreign);
    let in_ldtk = members_of(&project.foreign).and_then(|members| members.get("levels"));
    described["ldtk"] =
        in_ldtk.map_or(json!({}), |levels| without_derived(levels[level.id.to_string()]["settings"].clone()));
    Ok(described)
}

fn describe_layer(project: &Project, level: &Level, layer: &Layer, described: &Value) -> Value {
    let mut own = level.layer_index(layer.id).map_or(json!({}), |index| described[index].clone());
    for key in ["id", "parent", "spare"] {
        own[key] = Value::Null;
    }
    let settings = own["settings"].take();
    for (key, value) in settings.as_object().into_iter().flatten() {
        own[key] = value.clone();
    }
    own["name"] = FileView::layer_name(layer).into();
    own["picture"] =
        layer.image().and_then(|image| Some(project.tileset(image.picture?)?.name.as_str())).into();
    own["tiled"] = kept_members(&layer.foreign);
    own
}
