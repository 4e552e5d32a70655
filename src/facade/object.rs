//! Entities in full: their shapes, sprites and fields.

use super::fields::{FieldReader, Fields};
use super::geometry::{Rect, Shape};
use super::map::Map;
use super::sprite::Sprite;
use crate::formats::tiled::TextObject;
use crate::grid::{Cell, PixelBox, PixelPoint, rotated};
use crate::project::{Entity, Owner};
use crate::scene::{self, LayerView};

/// An entity with all that is known of it: anything on a level that is not a tile, such as a monster, a trigger or a path.
/// Its pixels are the level's, with the offset of its layer counted in.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// What a [`Value::Reference`](crate::Value::Reference) calls it, within its level.
    pub id: u32,
    /// Its name in Tiled, or its field `name` in LDtk. It may be empty.
    pub name: String,
    /// The name of its [`Kind`](crate::Kind), which Tiled calls its class.
    pub kind: String,
    /// The name of its layer.
    pub layer: String,
    /// The column under its centre.
    pub x: i32,
    /// The row under its centre.
    pub y: i32,
    /// Its box. If it is rotated, this is where the box is when it has been turned back about its middle.
    pub bounds: Rect,
    /// In degrees, clockwise about the middle of its box.
    pub rotation: f32,
    /// Its outline as it shows, rotation included.
    pub shape: Shape,
    /// A hidden object has no sprite.
    pub visible: bool,
    /// What to draw for it.
    pub sprite: Option<Sprite>,
    /// The words of a text object.
    pub text: Option<String>,
    /// Its own values, over those of its tile, its template and its kind.
    pub fields: Fields,
}

impl Map {
    /// The same entities as [`Map::entities`], in full. They come layer by layer, in drawing order.
    pub fn objects(&self) -> Vec<Object> {
        let reader = FieldReader::new(self);
        let mut objects = Vec::new();
        for view in scene::layers(&self.tiled) {
            for entity in view.entities(scene::everywhere()) {
                objects.push(self.object_of(&entity, &view, &reader));
            }
        }
        objects
    }

    pub(super) fn object_of(
        &self,
        entity: &Entity,
        view: &LayerView<'_>,
        reader: &FieldReader<'_>,
    ) -> Object {
        let project = self.tiled.project();
        let pose = project.pose(entity, view.projection);
        let outline = pose.pixel_outline();
        let pivot = pose.pixel_pivot();
        let place =
            |point: PixelPoint| pivot + rotated(point - pivot, entity.rotation) + view.style.offset.to_f64();
        let middle = place(outline.position + outline.size / 2.0);
        let all_fields = project.fields_of(entity);
        let Cell { x, y } = entity.cell();
        Object {
            id: entity.id.0,
            name: reader.file_view.entity_name(entity).into(),
            kind: project.kind_name(entity.kind).into(),
            layer: view.layer.name.clone(),
            x,
            y,
            bounds: Rect::of(PixelBox::from_origin_and_size(middle - outline.size / 2.0, outline.size)),
            rotation: entity.rotation as f32,
            shape: Shape::placed(&outline, entity.rotation == 0.0, place),
            visible: entity.visible,
            sprite: view
                .sprite_of(entity)
                .and_then(|sprite| Sprite::on_layer(self.art(), sprite, view.style)),
            text: TextObject::of(entity).map(|text| text.words),
            fields: match project.kind(entity.kind) {
                Some(kind) => {
                    reader.read_defined(&all_fields, &entity.fields, Owner::Kind(kind.id), &kind.fields)
                }
                None => reader.read(&all_fields),
            },
        }
    }
}
