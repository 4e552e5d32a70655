//! Lowers one level: its settings, and each of its layers.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::art::Art;
use super::entities::EntityLowerer;
use super::fields::FieldLowerer;
use super::tile_layer::{deal, needs_baking, painted_layer, paints};
use crate::error::Result;
use crate::formats::companion::host::Host;
use crate::formats::companion::opening::Opening;
use crate::formats::companion::tiles::tile;
use crate::id::LayerId;
use crate::names::unused;
use crate::project::{
    DrawOrder, Entity, EntityKind, EntityLayer, Layer, LayerContent, LayerGrid, Level, Project, Style,
    TerrainLayer,
};
use crate::rules::MAIN_TERRAIN;
use crate::scene::{self, Content, LayerView, everywhere};

#[derive(Clone, Copy)]
pub struct LevelLowerer<'a> {
    pub project: &'a Project,
    pub level: &'a Level,
    pub opening: &'a Opening,
    pub host: &'a Host,
    pub fields: FieldLowerer<'a>,
}

impl<'a> LevelLowerer<'a> {
    /// `kinds` are the plain ones. It gains any that objects need and the project lacks.
    pub fn lower(self, art: &mut Art<'a>, kinds: &mut Vec<EntityKind>) -> Result<Level> {
        let Self { project, level, opening, host, .. } = self;
        let entity_ids: HashSet<_> = level.entities().map(|entity| entity.id).collect();
        let folder = host.map_path(level.id).and_then(Path::parent).unwrap_or(self.fields.folder);
        let fields = FieldLowerer { level: Some((level.id, &entity_ids)), folder, ..self.fields };
        let mut plain = self.settings(fields);

        let written = project.rules.written_layers();
        let is_baked = |layer: &Layer| needs_baking(layer, &written);
        let tiled = level.layers.iter().any(is_baked).then(|| tile(project, level)).transpose()?;
        let views: Vec<_> = tiled.iter().flat_map(scene::layers).collect();
        let mut entities = EntityLowerer::new(project, level, opening, host, fields, kinds);
        for (index, layer) in level.layers.iter().enumerate() {
            let view = views.get(index).filter(|_| is_baked(layer));
            let mut lowered = Layer { name: self.name_in_file(layer), solid: false, ..layer.clone() };
            match (&layer.content, view) {
                (LayerContent::Tiles(_), Some(view)) => {
                    self.add_baked(&lowered, view, &mut plain, &mut entities, art);
                    continue;
                }
                (LayerContent::Tiles(tiles), None) => {
                    lowered.content = painted_layer(tiles.strata.painted(), plain.size);
                }
                (LayerContent::Entities(content), _) => {
                    let placed =
                        view.into_iter().flat_map(|view| view.derived_entities(everywhere())).collect();
                    let order = if content.order == DrawOrder::FarToNear {
                        DrawOrder::TopDown
                    } else {
                        content.order
                    };
                    lowered.content = object_layer(entities.of_layer(layer, placed, art), order);
                }
                (LayerContent::Image(_) | LayerContent::Group, _) => {}
            }
            plain.layers.push(lowered);
        }
        Ok(plain)
    }

    fn as_read(self) -> Option<&'a Level> {
        self.opening.baseline.level(self.level.id)
    }

    /// The plain level, with no layers yet.
    fn settings(self, fields: FieldLowerer) -> Level {
        let level = self.level;
        let as_read = self.as_read().unwrap_or(level);
        let is_in_world = self.host.tiled().is_some_and(|source| source.world().is_some());
        let holds_position = is_in_world || self.host.infinite_origin(level).is_some();
        let fields_as_read = self.as_read().map(|as_read| as_read.fields.clone()).unwrap_or_default();
        Level {
            name: as_read.name.clone(),
            position: if holds_position { level.position } else { as_read.position },
            fields: fields.lower(&self.project.level_fields.fill_in(&level.fields), &fields_as_read),
            open_ground: true,
            side_view: false,
            seed: 0,
            switches: BTreeMap::new(),
            recipe: None,
            plan: Arc::default(),
            pins: Vec::new(),
            stranded: Arc::default(),
            terrains: vec![TerrainLayer::new(MAIN_TERRAIN, level.size)],
            layers: Vec::new(),
            ..level.clone()
        }
    }

    /// A layer that rules name keeps that name in Warren when a colleague renames it. The file keeps theirs.
    fn name_in_file(self, layer: &Layer) -> String {
        let as_opened = self.opening.lifted.level(self.level.id).and_then(|level| level.layer(layer.id));
        let as_read = self.as_read().and_then(|level| level.layer(layer.id));
        match as_read {
            Some(as_read) if as_opened.is_some_and(|opened| opened.name == layer.name) => {
                as_read.name.clone()
            }
            _ => layer.name.clone(),
        }
    }

    /// Adds the layer with its lowest tiles, and above it the parts that hold the others.
    fn add_baked(
        self,
        layer: &Layer,
        view: &LayerView,
        plain: &mut Level,
        entities: &mut EntityLowerer,
        art: &mut Art<'a>,
    ) {
        let mut earlier_parts = self.parts_as_read(layer.id);
        for (index, part) in deal(view, plain.projection(), art).into_iter().enumerate() {
            let content = match part.content {
                Content::Tiles { grid, palette } => painted_layer(&paints(&grid, &palette), plain.size),
                Content::Objects(objects) => {
                    object_layer(entities.of_loose_tiles(&objects, art), DrawOrder::AsListed)
                }
                Content::Picture(_) | Content::Group => continue,
            };
            if index == 0 {
                plain.layers.push(Layer { content, ..layer.clone() });
                continue;
            }
            let holds_tiles = matches!(content, LayerContent::Tiles(_));
            let earlier = earlier_parts.iter().position(|earlier| earlier.holds_tiles() == holds_tiles);
            let frame = match earlier {
                Some(position) => earlier_parts.remove(position).clone(),
                None => self.new_part(layer, 2 * index + usize::from(holds_tiles), plain),
            };
            let opacity = layer.style.opacity * (f64::from(part.alpha) / 255.0);
            let style = Style { opacity, ..layer.style };
            plain.layers.push(Layer {
                content,
                style,
                parent: layer.parent,
                exact_offset: layer.exact_offset,
                ..frame
            });
        }
    }

    /// The parts that the file has for a layer, which are used again so that they keep their ids and names.
    fn parts_as_read(self, owner: LayerId) -> Vec<&'a Layer> {
        let ids = self.opening.parts.get(&self.level.id).and_then(|parts| parts.get(&owner));
        let free_ids = ids.into_iter().flatten().filter(|&&id| self.level.layer(id).is_none());
        free_ids.filter_map(|&id| self.as_read()?.layer(id)).collect()
    }

    /// The same `number` gives the same id in each save.
    fn new_part(self, owner: &Layer, number: usize, plain: &Level) -> Layer {
        let levels = [Some(self.level), Some(plain), self.as_read()];
        let name = unused(&owner.name, |name| {
            levels.iter().flatten().any(|level| level.layer_named(name).is_some())
        });
        Layer::new(LayerId::nth(owner.id.0.into(), number), name, LayerContent::Group)
    }
}

fn object_layer(entities: Vec<Entity>, order: DrawOrder) -> LayerContent {
    LayerContent::Entities(EntityLayer {
        grid: LayerGrid::default(),
        order,
        entities: entities.into_iter().collect(),
    })
}
