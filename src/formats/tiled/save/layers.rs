//! Brings the layers of a map up to date. A layer keeps its own text wherever it has been moved to.

use std::collections::HashMap;

use serde_json::json;

use super::anchor::measure;
use super::describer::Describer;
use super::differences::{counterpart, grid_of};
use super::new_ids::stored_layer_id;
use super::objects::{ObjectSaver, StoredObjects};
use super::output::Output;
use super::properties::{new_node, patch_node};
use super::text::{Item, List, NodeText, OpenNode};
use super::tile_data::Encoding;
use super::tile_layers::{Frame, TileLayerSaver, bounds_members};
use crate::error::{Context, Result, ensure};
use crate::formats::tiled::handed_out::NewIds;
use crate::formats::tiled::node::{Node, Take, node, number};
use crate::formats::tiled::write::xml::layer_tag;
use crate::id::LayerId;
use crate::project::{Layer, LayerContent, Level};
use crate::tileset::Tileset;

/// The text of each layer of a map, by the id of the layer that it was read as.
pub type StoredLayers<'a> = HashMap<LayerId, NodeText<'a>>;

pub fn stored_layers<'a>(map: &OpenNode<'a>, opened: &Level) -> Result<StoredLayers<'a>> {
    let mut stored = StoredLayers::new();
    let mut pending = vec![(None, map.items(List::Layers)?)];
    while let Some((parent, texts)) = pending.pop() {
        let members: Vec<_> = members_of(opened, parent).collect();
        ensure!(members.len() == texts.len(), "its layers are not plain to see in its text");
        for (layer, text) in members.into_iter().zip(texts) {
            stored.insert(layer.id, text);
            if layer.is_group() {
                pending.push((Some(layer.id), text.open()?.items(List::Layers)?));
            }
        }
    }
    Ok(stored)
}

fn members_of(level: &Level, group: Option<LayerId>) -> impl Iterator<Item = &Layer> {
    level.layers.iter().filter(move |layer| layer.parent == group)
}

pub struct LayerSaver<'a> {
    pub objects: ObjectSaver<'a>,
    pub frame: Frame,
    pub new_ids: &'a NewIds,
    pub stored: &'a StoredLayers<'a>,
    /// A tile layer whose encoding and layout new ones get.
    pub model: Option<NodeText<'a>>,
    /// The width and height that the tile layers of an infinite map state in XML.
    pub stated_size: Node,
}

impl<'a> LayerSaver<'a> {
    pub fn save(&self, map: &mut OpenNode, output: &mut Output) -> Result<()> {
        let objects = self.stored_objects()?;
        map.set_items(List::Layers, self.members(None, &objects, output)?)
    }

    /// The objects of each layer that has changed or is gone. Those of any other are not needed.
    fn stored_objects(&self) -> Result<StoredObjects<'a>> {
        let mut objects = StoredObjects::new();
        for old in self.objects.before.level.layers.iter().filter(|layer| layer.holds_entities()) {
            if counterpart(old, self.objects.after.level)
                .is_some_and(|layer| self.has_same_objects(old, layer))
            {
                continue;
            }
            let texts = self.stored[&old.id].open()?.items(List::Objects)?;
            ensure!(
                texts.len() == old.entities().iter().count(),
                "the objects of layer \"{}\" are not plain to see in its text",
                old.name
            );
            objects
                .extend(old.entities().iter().zip(texts).map(|(entity, text)| (entity.id, (entity, text))));
        }
        Ok(objects)
    }

    fn has_same_objects(&self, old: &Layer, layer: &Layer) -> bool {
        old.entities() == layer.entities()
            && !layer.entities().iter().any(|entity| self.objects.reaches(entity))
    }

    fn members(
        &self,
        group: Option<LayerId>,
        objects: &StoredObjects<'a>,
        output: &mut Output,
    ) -> Result<Vec<Item<'a>>> {
        let mut items = Vec::new();
        for layer in members_of(self.objects.after.level, group) {
            let item = match counterpart(layer, self.objects.before.level) {
                Some(old) if self.is_untouched(old, layer) => Ok(self.stored[&old.id].unchanged()),
                Some(old) => self.patch(old, layer, objects, output),
                None => self.write(layer, objects, output),
            };
            items.push(item.within(|| format!("layer \"{}\"", layer.name))?);
        }
        Ok(items)
    }

    fn is_untouched(&self, old: &Layer, layer: &Layer) -> bool {
        let is_reached = self.objects.reaches_all || self.objects.differences.reach_layer(layer);
        !is_reached && !layer.is_group() && old == layer && self.has_same_objects(old, layer)
    }

    fn patch(
        &self,
        old: &Layer,
        layer: &Layer,
        objects: &StoredObjects<'a>,
        output: &mut Output,
    ) -> Result<Item<'a>> {
        let mut text = self.stored[&old.id].open()?;
        let id = stored_layer_id(old);
        let mut before = self.objects.before.layer(old, id);
        let mut after = self.objects.after.layer(layer, id);
        // A tile layer's size changes along with its data. Old maps give one to other layers too.
        for head in [&mut before, &mut after] {
            head.discard(&["width", "height"]);
            head.extend(text.members(&["width", "height"]));
        }
        if picture_of(&self.objects.before, old) != picture_of(&self.objects.after, layer) {
            before.extend(text.image_members());
            after.extend(image_members(&self.objects.after, layer, output)?);
        }
        if layer.image().is_some() {
            for head in [&mut before, &mut after] {
                subtract_position(head, &text);
            }
        }
        let tag = layer_tag(&after).to_owned();
        patch_node(&mut text, &tag, before, after)?;
        self.fill(&mut text, Some(old), layer, objects, output)?;
        Ok(text.finish())
    }

    fn write(&self, layer: &Layer, objects: &StoredObjects<'a>, output: &mut Output) -> Result<Item<'a>> {
        let after = &self.objects.after;
        let mut head = after.layer(layer, self.new_ids.layers.get(&layer.id).copied());
        match &layer.content {
            LayerContent::Tiles(_) => head.extend(self.data_members()?),
            LayerContent::Entities(_) => head.extend([("objects".into(), json!([]))]),
            LayerContent::Image(_) => head.extend(image_members(after, layer, output)?),
            LayerContent::Group => head.extend([("layers".into(), json!([]))]),
        }
        let tag = layer_tag(&head).to_owned();
        new_node(self.objects.dialect, &tag, head, |text| self.fill(text, None, layer, objects, output))
    }

    /// What a new tile layer says of its data, before it has any.
    fn data_members(&self) -> Result<Node> {
        let is_json = self.objects.dialect.is_json();
        let model = self.model.map(NodeText::open).transpose()?;
        let settings = match model.as_ref().map_or(Encoding::Numbers, Encoding::of) {
            Encoding::Numbers if !is_json => json!({"encoding": "csv"}),
            Encoding::Numbers | Encoding::Elements => json!({}),
            Encoding::Base64(compression) => {
                let is_stated = is_json || !compression.is_empty();
                json!({"encoding": "base64", "compression": is_stated.then_some(compression)})
            }
        };
        let mut members = node(if is_json { settings } else { json!({"data": node(settings)}) });
        if self.frame.chunk_size.is_some() && is_json {
            members.extend(bounds_members(&[]));
            members.insert("chunks".into(), json!([]));
        } else if self.frame.chunk_size.is_some() {
            members.extend(self.stated_size.clone());
        }
        Ok(members)
    }

    /// Brings what a layer holds up to date: its tiles, its objects or its members.
    fn fill(
        &self,
        text: &mut OpenNode,
        old: Option<&Layer>,
        layer: &Layer,
        objects: &StoredObjects<'a>,
        output: &mut Output,
    ) -> Result<()> {
        match &layer.content {
            LayerContent::Tiles(tiles) => {
                let before = old.and_then(grid_of);
                TileLayerSaver::new(self.frame, self.objects.tile_ids, before, tiles.strata.merged())
                    .save(text, self.model)
            }
            LayerContent::Entities(_) if !old.is_some_and(|old| self.has_same_objects(old, layer)) => {
                let mut items = Vec::new();
                for entity in layer.entities().iter() {
                    items.push(self.objects.save(entity, objects, output.report)?);
                }
                text.set_items(List::Objects, items)
            }
            LayerContent::Group => {
                text.set_items(List::Layers, self.members(Some(layer.id), objects, output)?)
            }
            LayerContent::Entities(_) | LayerContent::Image(_) => Ok(()),
        }
    }
}

fn picture_of<'a>(describer: &Describer<'a>, layer: &Layer) -> Option<&'a Tileset> {
    describer.project.tileset(layer.image()?.picture?)
}

/// The members that describe an image layer's picture.
fn image_members(describer: &Describer, layer: &Layer, output: &mut Output) -> Result<Node> {
    let Some(sheet) = picture_of(describer, layer).and_then(|picture| output.sheets_of(picture).pop()) else {
        return Ok(node(json!({"image": ""})));
    };
    let image = output.image_reference(&sheet, describer.folder)?;
    Ok(describer.nodes().image_members(&sheet, &image))
}

/// Old versions of Tiled place an image layer by `x` and `y`, to which its offset is added.
fn subtract_position(head: &mut Node, text: &OpenNode) {
    for (position, offset) in [("x", "offsetx"), ("y", "offsety")] {
        head.insert(offset.into(), number(measure(head, offset) - f64::from(text.integer(position))));
    }
}
