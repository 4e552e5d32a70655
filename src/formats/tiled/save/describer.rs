//! Describes the parts of one map as nodes, either as it was opened or as it is now. A save compares the two.

use std::path::Path;

use super::instances::template_of;
use super::new_ids::ObjectIds;
use super::properties::add_properties;
use crate::error::Result;
use crate::field::Fields;
use crate::formats::tiled::node::{Node, Take, text_of};
use crate::formats::tiled::notes::stated_name;
use crate::formats::tiled::schema::{Inheritance, PLAIN_OBJECT};
use crate::formats::tiled::source::Source;
use crate::formats::tiled::write::{NodeWriter, Numbering};
use crate::id::EntityId;
use crate::project::{DrawOrder, Entity, EntitySprite, Layer, LayerContent, Level, Project};
use crate::tileset::Tile;

#[derive(Clone, Copy)]
pub struct Describer<'a> {
    pub source: &'a Source,
    pub project: &'a Project,
    pub level: &'a Level,
    pub folder: &'a Path,
    pub object_ids: ObjectIds<'a>,
}

impl Numbering for Describer<'_> {
    /// An object's `gid` depends on its template and on what the file has, so the caller fills it in.
    fn gid(&self, _: Tile) -> Option<u32> {
        Some(0)
    }

    fn local_id(&self, _: Tile) -> Option<u32> {
        None
    }

    fn object_id(&self, entity: EntityId) -> Option<u32> {
        Some(self.object_ids.get(entity).unwrap_or(0))
    }
}

impl Describer<'_> {
    pub fn nodes(&self) -> NodeWriter<'_> {
        NodeWriter { project: self.project, level: self.level, numbering: self, folder: self.folder }
    }

    /// The map without its tilesets, its layers and its counters.
    pub fn map(&self) -> Result<Node> {
        let without_fields = Level { fields: Fields::new(), layers: Vec::new(), ..self.level.clone() };
        let nodes = self.nodes();
        let mut map = NodeWriter { level: &without_fields, ..nodes }.map_head();
        let own = self
            .source
            .own_properties_of_level(self.project, self.level, &|field| nodes.typed_value(field))?;
        add_properties(&mut map, own);
        Ok(map)
    }

    /// A layer without its tiles, objects, image and members. The layers of old maps have no id.
    pub fn layer(&self, layer: &Layer, id: Option<u32>) -> Node {
        let mut head = self.nodes().layer_head(layer, id.unwrap_or(0));
        head.insert("name".into(), stated_name(layer).into());
        // Warren's own order is as near to Tiled's usual one as a map can say.
        if matches!(&layer.content, LayerContent::Entities(entities) if entities.order == DrawOrder::FarToNear)
        {
            head.insert("draworder".into(), "topdown".into());
        }
        if id.is_none() {
            head.shift_remove("id");
        }
        head
    }

    /// An object with no `gid`, and with neither the class nor the properties that it inherits.
    pub fn object(&self, entity: &Entity) -> Result<Node> {
        let nodes = self.nodes();
        let tile = entity.sprite.own();
        let sprite = tile.map_or(EntitySprite::None, |tile| EntitySprite::Own(tile.unflipped()));
        let id = self.object_ids.get(entity.id);
        let mut object =
            nodes.entity(&Entity { sprite, fields: Fields::new(), ..entity.clone() }, id.unwrap_or(0));
        object.discard(&["gid", Inheritance::KEY]);
        if id.is_none() {
            object.shift_remove("id");
        }
        if ["ellipse", "polygon", "polyline"].iter().any(|&key| object.contains_key(key)) {
            object.discard(&["point", "capsule", "text"]);
        }
        if text_of(&object, "type") == self.inherited_class(entity) {
            object.insert("type".into(), "".into());
        }
        let plain = |field: &_| nodes.typed_value(field);
        let own = self.source.own_properties_of_entity(self.project, self.level.id, entity, &plain)?;
        add_properties(&mut object, own);
        Ok(object)
    }

    /// The class that an object has without stating one: its template's, or else its tile's.
    fn inherited_class(&self, entity: &Entity) -> &str {
        let of_template = template_of(entity, self.source)
            .into_iter()
            .flat_map(|template| ["type", "class"].map(|key| text_of(&template.object, key)));
        let of_tile =
            entity.sprite.own().and_then(|tile| self.project.tile_info(tile)).map(|info| info.name.as_str());
        of_template.chain(of_tile).find(|class| !class.is_empty()).unwrap_or_default()
    }

    /// The class that an entity of no kind will come back with, since an object cannot say that it has none.
    pub fn forced_class(&self, entity: &Entity) -> Option<&str> {
        let class = self.inherited_class(entity);
        (!class.is_empty() && class != PLAIN_OBJECT && self.project.kind_name(entity.kind) == PLAIN_OBJECT)
            .then_some(class)
    }
}
