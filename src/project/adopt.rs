//! Moving a look into a project, and out of it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::layer::Layer;
use super::level::Level;
use super::model::{HALLWAY, Project, ROOM};
use crate::error::{Result, error};
use crate::grid::{Cell, Lattice, PixelSize};
use crate::id::{LayerId, TerrainId};
use crate::names::unused;
use crate::rules::{LayerSpec, Look, Role, RuleSet, Terrain, TerrainCode};
use crate::tileset::{Images, Tileset};

impl Project {
    /// Takes on a look's rules, tilesets and layers. Terrain, entities and hand work stay.
    pub fn adopt(&mut self, look: &Look) -> Result<()> {
        let rules = self.with_own_terrains(&look.rules)?;
        let old_rules = std::mem::replace(&mut self.rules, Arc::new(rules));
        let layers_of_old_rules = old_rules.written_layers();
        for level in self.levels_mut() {
            level.take_cells_of(look.lattice);
        }
        self.set_cell_size(look.cell_size);
        for level in self.levels_mut() {
            level.validate_measures()?;
            let under_terrain: Vec<_> = level.terrains.iter().filter_map(|terrain| terrain.grid_of).collect();
            // A layer that only the old rules filled goes with them.
            let outlives_old_rules = |layer: &Layer| {
                let was_filled_by_rules =
                    layer.holds_tiles() && layers_of_old_rules.contains(layer.name.as_str());
                !was_filled_by_rules || layer.has_content() || under_terrain.contains(&layer.id)
            };
            level.adopt_layers(&look.layers, outlives_old_rules);
        }
        self.retile();
        self.adopt_tilesets(&look.tilesets);
        Ok(())
    }

    fn adopt_tilesets(&mut self, incoming: &[Tileset]) {
        let used = self.tilesets_in_use();
        let mut tilesets = incoming.to_vec();
        for new in &mut tilesets {
            if let Some(old) = self.tileset(new.id) {
                carry_over(old, new);
            }
        }
        for old in self.tilesets.iter() {
            let is_replaced = incoming.iter().any(|new| new.id == old.id);
            let is_leftover = old.is_builtin() && !used.contains(&old.id) && old.tiles.is_empty();
            if !is_replaced && !is_leftover {
                tilesets.push(old.clone());
            }
        }
        self.tilesets = Arc::new(tilesets);
    }

    /// The rules, with the layers of one level and the tilesets that they need, to be shared.
    pub fn look(&self, level: &Level) -> Look {
        let mut layers: Vec<_> = level.layers.iter().filter_map(Layer::spec).collect();
        // A rule file lists every layer that its rules write, even one that the level lacks.
        for name in self.rules.written_layers() {
            if level.layer_named(name).is_none() {
                layers.push(LayerSpec::new(name, Role::Replace));
            }
        }
        let bound: HashSet<_> = self.rules.slots.tiles().map(|tile| tile.tileset).collect();
        Look {
            description: String::new(),
            lattice: level.lattice,
            cell_size: level.cell_size,
            tilesets: self.tilesets.iter().filter(|tileset| bound.contains(&tileset.id)).cloned().collect(),
            layers,
            rules: RuleSet::clone(&self.rules),
        }
    }

    /// Sets the cell size of every level. Built-in art follows it.
    pub fn set_cell_size(&mut self, size: PixelSize) {
        for level in self.levels_mut() {
            level.cell_size = size;
        }
        self.fit_builtin_art();
    }

    /// Sizes the built-in art for the first orthogonal level, or else for the first level.
    pub(super) fn fit_builtin_art(&mut self) {
        let level = self.levels.iter().find(|level| level.lattice.is_orthogonal()).unwrap_or(&self.levels[0]);
        let size = level.lattice.square_art_size(level.cell_size);
        for tileset in Arc::make_mut(&mut self.tilesets) {
            tileset.fit_builtin_art(size);
        }
    }

    /// `incoming`, with the terrains that the project uses added. Terrains are matched by name, and a match keeps
    /// the project's id and code, so that levels and templates keep their meaning.
    fn with_own_terrains(&self, incoming: &RuleSet) -> Result<RuleSet> {
        let mut merged = incoming.clone();
        merged.terrains =
            self.rules.terrains.iter().filter(|own| self.uses_terrain(own.code)).cloned().collect();
        let mut new_ids = BTreeMap::new();
        for terrain in &incoming.terrains {
            let namesake_code = merged.terrain_named(&terrain.name).map(|own| own.code);
            let code = namesake_code
                .or_else(|| ground_code(terrain, incoming))
                .or_else(|| merged.unused_terrain_code());
            let code =
                code.ok_or_else(|| error!("there are more terrains than the limit of {}", TerrainCode::MAX))?;
            let id = self.id_for_adopted(terrain, code, &merged);
            new_ids.insert(terrain.id, id);
            merged.terrains.retain(|own| own.code != code);
            merged.terrains.push(Terrain { id, code, ..terrain.clone() });
        }
        merged.terrains.sort_by_key(|terrain| terrain.code);
        merged.repoint_terrains(&new_ids);
        Ok(merged)
    }

    fn id_for_adopted(&self, terrain: &Terrain, code: TerrainCode, merged: &RuleSet) -> TerrainId {
        if let Some(replaced) = merged.terrain_coded(code) {
            return replaced.id;
        }
        if let Some(namesake) = self.rules.terrain_named(&terrain.name)
            && merged.terrain(namesake.id).is_none()
        {
            return namesake.id;
        }
        TerrainId::unused(&terrain.name, |id| {
            self.rules.terrain(id).is_some() || merged.terrain(id).is_some()
        })
    }
}

/// When a look replaces a tileset, the settings that the designer has given to its tiles stay. So do the pictures
/// that the look's collection lacks, since levels may be painted with them.
fn carry_over(old: &Tileset, new: &mut Tileset) {
    for (&at, info) in old.tiles.iter() {
        Arc::make_mut(&mut new.tiles).insert(at, info.clone());
    }
    if let (Images::Collection(old_pictures), Images::Collection(new_pictures)) =
        (&old.images, &mut new.images)
    {
        for (&number, picture) in old_pictures.iter() {
            Arc::make_mut(new_pictures).entry(number).or_insert_with(|| picture.clone());
        }
    }
}

/// The code of a look's terrain if it is one of the two ground terrains. Those may have been renamed, in the
/// project or where the look was made.
fn ground_code(terrain: &Terrain, look: &RuleSet) -> Option<TerrainCode> {
    for (usual_name, code) in [("room", ROOM), ("hallway", HALLWAY)] {
        let is_renamed = terrain.code == code && terrain.walkable && look.terrain_named(usual_name).is_none();
        if terrain.name == usual_name || is_renamed {
            return Some(code);
        }
    }
    None
}

impl Level {
    /// Changes the grid no more than tiles that are made for `lattice` need.
    pub(super) fn take_cells_of(&mut self, lattice: Lattice) {
        if !lattice.is_hexagonal() && self.lattice.has_cells_of(lattice) {
            return;
        }
        self.lattice = match self.lattice.stagger() {
            Some(own) => lattice.starting_shifted(own.shifts(Cell::ZERO)),
            None => lattice,
        };
    }

    /// Gives the level the layers of `specs`, in their order. Its other layers go on top, if `stays` says so.
    fn adopt_layers(&mut self, specs: &[LayerSpec], stays: impl Fn(&Layer) -> bool) {
        let mut order = Vec::new();
        for spec in specs {
            order.push(self.adopt_layer(spec, specs));
        }
        self.layers.retain(|layer| order.contains(&layer.id) || stays(layer));
        // A group or an image stays directly above the tile or entity layer that was below it.
        let mut ranks = HashMap::new();
        let mut rank = None;
        for layer in &self.layers {
            if layer.grid().is_some() {
                rank = Some(order.iter().position(|&id| id == layer.id).unwrap_or(usize::MAX));
            }
            ranks.insert(layer.id, rank);
        }
        self.layers.sort_by_key(|layer| ranks[&layer.id]);
        self.gather_groups();
        self.fit_layers();
    }

    /// Finds or adds the layer for one spec, and returns its id.
    fn adopt_layer(&mut self, spec: &LayerSpec, all_specs: &[LayerSpec]) -> LayerId {
        if let Some(index) = self.layers.iter().position(|layer| layer.name == spec.name) {
            let namesake = &mut self.layers[index];
            let fits =
                if spec.role == Role::Entities { namesake.holds_entities() } else { namesake.holds_tiles() };
            if fits {
                namesake.take_spec(spec);
                return namesake.id;
            }
            // A layer of another kind gives up its name, and keeps its content.
            let is_taken = |name: &str| {
                self.layer_named(name).is_some() || all_specs.iter().any(|other| other.name == name)
            };
            self.layers[index].name = unused(&spec.name, is_taken);
        }
        let id = self.unused_layer_id(&spec.name);
        self.layers.push(self.new_layer(id, spec));
        id
    }
}
