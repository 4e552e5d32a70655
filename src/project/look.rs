//! Moving a look into a project, and out of it.

use std::collections::HashSet;
use std::sync::Arc;

use super::{EntityKind, Form, HALLWAY, Layer, Level, Project, ROOM};
use crate::error::{Result, error};
use crate::grid::Size;
use crate::id::Id;
use crate::names::unused;
use crate::rules::{
    BIOME_TERRAIN, LayerSpec, Look, MAIN_TERRAIN, Role, RuleList, RuleSet, Terrain, TerrainId,
};
use crate::tileset::Tileset;

/// The two terrains that every project has.
pub fn ground_terrains() -> Vec<Terrain> {
    let ground = |id, name: &str, color| Terrain {
        id,
        name: name.into(),
        color,
        walkable: true,
        groups: Vec::new(),
        layer: MAIN_TERRAIN.into(),
    };
    vec![ground(ROOM, "room", [200, 161, 101]), ground(HALLWAY, "hallway", [127, 147, 178])]
}

impl Project {
    /// A project of one level, with the two ground terrains and no rules.
    pub fn bare(level: Level, tilesets: Vec<Tileset>, kinds: Vec<EntityKind>) -> Self {
        Self {
            rules: Arc::new(RuleSet { terrains: ground_terrains(), ..RuleSet::default() }),
            tilesets: Arc::new(tilesets),
            kinds: Arc::new(kinds),
            enums: Arc::default(),
            level_fields: Arc::default(),
            templates: Arc::default(),
            stamps: Vec::new(),
            sounds: Arc::default(),
            exports: Vec::new(),
            ldtk: None,
            levels: vec![Arc::new(level)],
        }
    }

    /// Takes on a look's rules, tilesets and layers. Terrain, entities and hand work stay.
    pub fn adopt(&mut self, look: &Look) -> Result<()> {
        let rules = RuleSet { terrains: self.merged_terrains(&look.rules.terrains)?, ..look.rules.clone() };
        let old_rules = std::mem::replace(&mut self.rules, Arc::new(rules));
        let old_layers = old_rules.written_layers();
        self.set_cell_size(look.cell_size);
        for level in self.levels_mut() {
            level.validate_measures()?;
            let grids: Vec<_> = level.terrains.iter().filter_map(|terrain| terrain.grid_of).collect();
            level.adopt_layers(look, |layer| {
                grids.contains(&layer.id)
                    || layer.has_content()
                    || !layer.holds_tiles()
                    || !old_layers.contains(layer.name())
            });
        }
        self.retile();
        let used = self.tilesets_in_use();
        let tilesets = Arc::make_mut(&mut self.tilesets);
        let mut incoming = look.tilesets.clone();
        // What the designer has said about tiles outlives a change of look.
        for new in &mut incoming {
            let own = tilesets.iter().filter(|own| own.id == new.id).flat_map(|own| own.tiles.iter());
            own.for_each(|(&at, info)| _ = Arc::make_mut(&mut new.tiles).insert(at, info.clone()));
        }
        tilesets.retain(|own| incoming.iter().all(|new| new.id != own.id));
        tilesets.retain(|own| !own.is_builtin() || used.contains(&own.id) || !own.tiles.is_empty());
        tilesets.splice(0..0, incoming);
        Ok(())
    }

    /// The rules with the layers of one level and the tilesets that they need, to be shared.
    pub fn look(&self, level: &Level) -> Look {
        let bound = |id: Id| self.rules.slots.values().flatten().any(|tile| tile.tileset == id);
        // A rule file lists every layer that its rules write.
        let removed =
            self.rules.written_layers().into_iter().filter(|name| level.layer_named(name).is_none());
        let removed = removed.map(|name| LayerSpec::new(name, Role::Replace));
        Look {
            description: String::new(),
            cell_size: level.cell_size,
            tilesets: self.tilesets.iter().filter(|tileset| bound(tileset.id)).cloned().collect(),
            layers: level.cell_layers().map(|layer| layer.spec.clone()).chain(removed).collect(),
            rules: RuleSet::clone(&self.rules),
        }
    }

    /// The project's look with another's lists added, which take over the layers that they write.
    pub fn look_with(&self, level: &Level, addition: &Look) -> Look {
        let mut look =
            Look { cell_size: addition.cell_size, tilesets: self.tilesets.to_vec(), ..self.look(level) };
        look.tilesets.retain(|own| addition.tilesets.iter().all(|new| new.id != own.id));
        look.tilesets.extend(addition.tilesets.iter().cloned());
        look.tilesets
            .iter_mut()
            .filter(|tileset| tileset.is_builtin())
            .for_each(|tileset| tileset.tile_size = addition.cell_size);
        look.layers.retain(|spec| level.layer_named(&spec.name).is_some());
        for spec in addition.layers.iter().filter(|spec| level.layer_named(&spec.name).is_none()) {
            let under_entities = look.layers.iter().take_while(|layer| layer.role != Role::Entities).count();
            look.layers.insert(under_entities, spec.clone());
        }
        addition.rules.written_layers().into_iter().for_each(|layer| look.rules.stop_writing(layer));
        look.rules.slots.extend(addition.rules.slots.clone());
        for list in &addition.rules.lists {
            let name = unused(&list.name, |name| look.rules.lists.iter().any(|own| own.name == name));
            look.rules.lists.push(RuleList { name, ..list.clone() });
        }
        look
    }

    /// Built-in art follows the cell size.
    pub fn set_cell_size(&mut self, size: Size) {
        self.levels_mut().for_each(|level| level.cell_size = size);
        let builtin = Arc::make_mut(&mut self.tilesets).iter_mut().filter(|tileset| tileset.is_builtin());
        builtin.for_each(|tileset| tileset.tile_size = size);
    }

    pub fn tilesets_in_use(&self) -> HashSet<Id> {
        let slots = self.rules.slots.values().flatten().copied();
        let sprites = self.kinds.iter().flat_map(|kind| {
            let chosen = kind.sprite_by.iter().flat_map(|choice| choice.sprites.values());
            kind.sprite.iter().chain(chosen).chain(kind.animations.values().flatten()).copied()
        });
        let layers = self.levels.iter().flat_map(|level| &level.layers);
        let painted =
            layers.flat_map(|layer| layer.tiles.merged().filled()).filter_map(|(_, paint)| paint.tile());
        let stamped =
            self.templates.iter().flat_map(|template| &template.tiles).filter_map(|tile| tile.2.tile());
        let own = self.levels.iter().flat_map(|level| level.entities()).filter_map(|entity| entity.sprite);
        let kept = self.levels.iter().flat_map(|level| &level.layers).flat_map(|layer| layer.saved.iter());
        let sprites = sprites.chain(own).chain(kept.flat_map(|(_, tiles)| tiles).map(|it| it.tile));
        let saved = self.stamps.iter().flat_map(|stamp| stamp.all_tiles());
        let forms = self.levels.iter().flat_map(|level| &level.layers).map(|layer| layer.form);
        let pictures =
            forms.filter_map(|form| if let Form::Image(picture) = form { Some(picture) } else { None });
        slots
            .chain(sprites)
            .chain(painted)
            .chain(stamped)
            .chain(saved)
            .map(|tile| tile.tileset)
            .chain(pictures)
            .collect()
    }

    /// An import has terrains of its own; the two for generators join them once rules read them or a level has them.
    pub fn paintable_terrains(&self) -> Vec<&Terrain> {
        let is_own = |terrain: &Terrain| ![MAIN_TERRAIN, BIOME_TERRAIN].contains(&terrain.layer.as_str());
        let has_ground = |level: &Arc<Level>| {
            level.terrain(MAIN_TERRAIN).is_some_and(|it| it.cells().filled().next().is_some())
        };
        let are_idle = self.rules.terrains.iter().any(is_own)
            && self.rules.lists.iter().all(|list| list.source.name() != MAIN_TERRAIN)
            && !self.levels.iter().any(has_ground);
        self.rules
            .terrains
            .iter()
            .filter(|terrain| !(are_idle && [ROOM, HALLWAY].contains(&terrain.id)))
            .collect()
    }

    pub fn uses_terrain(&self, id: TerrainId) -> bool {
        let mut layers = self.levels.iter().flat_map(|level| &level.terrains);
        id == ROOM
            || id == HALLWAY
            || self
                .stamps
                .iter()
                .flat_map(|stamp| &stamp.terrains)
                .any(|it| it.1.filled().any(|it| it.1 == Some(id)))
            || layers
                .any(|layer| layer.cells().filled().chain(layer.generated().filled()).any(|(_, it)| it == id))
    }

    /// Terrains are matched by name, so that the ids in the levels keep their meaning.
    fn merged_terrains(&self, incoming: &[Terrain]) -> Result<Vec<Terrain>> {
        let mut merged = RuleSet::default();
        merged.terrains.extend(self.rules.terrains.iter().filter(|own| self.uses_terrain(own.id)).cloned());
        for terrain in incoming {
            // The two ground terrains may have been renamed, here or where the look was made.
            let is_renamed = |name: &str| terrain.walkable && incoming.iter().all(|other| other.name != name);
            let ground = [("room", ROOM), ("hallway", HALLWAY)]
                .into_iter()
                .find(|&(name, id)| name == terrain.name || id == terrain.id && is_renamed(name));
            let known = merged.terrain_named(&terrain.name).map(|own| own.id).or(ground.map(|it| it.1));
            let id = known.or_else(|| merged.unused_terrain_id());
            let id =
                id.ok_or_else(|| error!("there are more terrains than the limit of {}", TerrainId::MAX))?;
            merged.terrains.retain(|own| own.id != id);
            merged.terrains.push(Terrain { id, ..terrain.clone() });
        }
        merged.terrains.sort_by_key(|terrain| terrain.id);
        Ok(merged.terrains)
    }
}

impl Level {
    fn adopt_layers(&mut self, look: &Look, keep: impl Fn(&Layer) -> bool) {
        let mut ordered = Vec::new();
        for spec in &look.layers {
            let found = self.layers.iter().position(|layer| layer.name() == spec.name);
            let index = match found {
                Some(index)
                    if self.layers[index].form == Form::Cells
                        && self.layers[index].holds_entities() == (spec.role == Role::Entities) =>
                {
                    index
                }
                _ => {
                    // A layer of the other kind gives up its name, and keeps its content.
                    if let Some(index) = found {
                        let taken = |name: &str| {
                            self.layer_named(name).is_some()
                                || look.layers.iter().any(|spec| spec.name == name)
                        };
                        self.layers[index].spec.name = unused(&spec.name, taken);
                    }
                    self.layers.push(self.new_layer(self.unused_layer_id(&spec.name), spec.clone()));
                    self.layers.len() - 1
                }
            };
            self.layers[index].spec = spec.clone();
            ordered.push(self.layers[index].id);
        }
        let place = |layer: &Layer| ordered.iter().position(|&id| id == layer.id);
        self.layers.retain(|layer| place(layer).is_some() || keep(layer));
        // A group or an image stays on whatever was below it.
        let mut below = None;
        let mut rank = |layer: &Layer| {
            below = if layer.form == Form::Cells { Some(place(layer).unwrap_or(usize::MAX)) } else { below };
            (layer.id, below)
        };
        let ranks: std::collections::HashMap<_, _> = self.layers.iter().map(&mut rank).collect();
        self.layers.sort_by_key(|layer| ranks[&layer.id]);
        self.gather_groups();
        self.fit_layers();
    }
}
