//! What differs between the project and its baseline. It lets a save pass over all that no edit has reached.

use std::collections::{BTreeSet, HashSet};
use std::mem::discriminant;
use std::path::PathBuf;

use crate::formats::tiled::notes::template_of;
use crate::formats::tiled::object_templates::ObjectTemplate;
use crate::grid::{Grid, Rect};
use crate::id::{KindId, TilesetId};
use crate::project::{Entity, Layer, Level, Project};
use crate::tileset::{Paint, Tile};

/// The definitions that have changed. Each can change how something is written that is itself the same.
pub struct Differences {
    pub kinds: HashSet<KindId>,
    /// Those that were edited or removed, or whose ids are counted anew.
    pub tilesets: HashSet<TilesetId>,
    pub enums: bool,
    /// The files of the templates that are new or were edited.
    pub templates: HashSet<PathBuf>,
}

impl Differences {
    pub fn between(baseline: &Project, project: &Project) -> Self {
        let mut differences = Self {
            kinds: HashSet::new(),
            tilesets: HashSet::new(),
            enums: baseline.enums != project.enums,
            templates: HashSet::new(),
        };
        if baseline.kinds != project.kinds {
            for old in baseline.kinds.iter() {
                if project.kind(old.id).is_none_or(|kind| kind.name != old.name || kind.fields != old.fields)
                {
                    differences.kinds.insert(old.id);
                }
            }
        }
        if baseline.tilesets != project.tilesets {
            let changed = baseline.tilesets.iter().filter(|&old| project.tileset(old.id) != Some(old));
            differences.tilesets.extend(changed.map(|tileset| tileset.id));
        }
        for template in ObjectTemplate::all(project) {
            if ObjectTemplate::in_file(baseline, template.file)
                .is_none_or(|old| old.entity != template.entity)
            {
                differences.templates.insert(template.file.into());
            }
        }
        differences
    }

    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty() && self.tilesets.is_empty() && !self.enums && self.templates.is_empty()
    }

    pub fn reach_instance(&self, entity: &Entity) -> bool {
        !self.templates.is_empty() && template_of(entity).is_some_and(|file| self.templates.contains(file))
    }

    pub fn reach_entity(&self, entity: &Entity) -> bool {
        (self.enums && !entity.fields.is_empty())
            || self.kinds.contains(&entity.kind)
            || self.reach_instance(entity)
            || entity.sprite.own().is_some_and(|tile| self.tilesets.contains(&tile.tileset))
    }

    /// Whether they reach a layer's entities or its picture.
    pub fn reach_layer(&self, layer: &Layer) -> bool {
        let picture = layer.image().and_then(|image| image.picture);
        !self.is_empty()
            && (picture.is_some_and(|picture| self.tilesets.contains(&picture))
                || layer.entities().iter().any(|entity| self.reach_entity(entity)))
    }
}

/// The layer as it was opened, unless it is new. A new layer can have the id of one of another kind that was removed.
pub fn counterpart<'a>(layer: &Layer, opened: &'a Level) -> Option<&'a Layer> {
    opened.layer(layer.id).filter(|old| discriminant(&old.content) == discriminant(&layer.content))
}

pub fn grid_of(layer: &Layer) -> Option<&Grid<Paint>> {
    Some(layer.tiles()?.strata.merged())
}

/// Areas that hold every cell in which a grid differs from an earlier one, if there is one of its size.
pub fn changed_areas(grid: &Grid<Paint>, earlier: Option<&Grid<Paint>>) -> Vec<Rect> {
    match earlier {
        Some(earlier) if earlier.size() == grid.size() => grid.changes(earlier),
        _ => grid.changes(&Grid::new(grid.size())),
    }
}

/// The tiles on a level's tile layers, without their flips. With `opened`, only those that may be new to it.
pub fn painted_tiles(level: &Level, opened: Option<&Level>) -> BTreeSet<Tile> {
    let mut tiles = BTreeSet::new();
    for layer in &level.layers {
        let Some(grid) = grid_of(layer) else { continue };
        let earlier = opened.and_then(|opened| grid_of(counterpart(layer, opened)?));
        let mut last = Paint::UNTOUCHED;
        for cell in changed_areas(grid, earlier).into_iter().flat_map(Rect::cells) {
            let paint = grid.get(cell);
            if paint != last {
                tiles.extend(paint.tile().map(Tile::unflipped));
                last = paint;
            }
        }
    }
    tiles
}

/// The entities that may differ from those of the level as it was opened.
pub fn changed_entities<'a>(level: &'a Level, opened: &Level) -> Vec<&'a Entity> {
    let mut changed = Vec::new();
    for layer in &level.layers {
        match counterpart(layer, opened) {
            Some(old) => changed.extend(layer.entities().unshared(old.entities())),
            None => changed.extend(layer.entities().iter()),
        }
    }
    changed
}
