//! A plane: a layer, or a part of one, that is plain enough for any map format.

use std::sync::Arc;

use super::layer_view::LayerView;
use crate::grid::{Grid, Outline, Pixel, PixelSize, PixelUnit};
use crate::project::{Entity, Layer, ONE_CELL, Style};
use crate::tileset::Tile;

#[derive(Clone, Debug)]
pub struct Plane {
    pub name: String,
    /// The layer that the plane is made from. One layer may make several planes.
    pub layer: Layer,
    /// The style within the layer's group.
    pub own_style: Style,
    /// The style with the layer's groups taken into account.
    pub style: Style,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub enum Content {
    Tiles {
        /// Indices into `palette`.
        grid: Grid<u16>,
        palette: Arc<[Option<Tile>]>,
    },
    /// In drawing order.
    Objects(Vec<Object>),
    /// An image layer's picture, if it has one. Its top-left corner is the plane's.
    Picture(Option<Tile>),
    /// The members are the earlier planes whose layers have this plane's layer as their parent.
    Group,
}

/// An entity, or a tile that does not sit on the grid.
#[derive(Clone, Debug)]
pub struct Object {
    pub tile: Option<Tile>,
    /// The bottom-left corner.
    pub foot: Pixel,
    /// The size that the tile is stretched to.
    pub stretch: Option<PixelSize>,
    /// In degrees, clockwise.
    pub rotation: f64,
    pub entity: Option<Entity>,
    /// The entity's outline.
    pub outline: Option<Outline<PixelUnit>>,
}

impl Object {
    pub(super) fn of_tile(tile: Tile, foot: Pixel, stretch: Option<PixelSize>) -> Self {
        Self { tile: Some(tile), foot, stretch, rotation: 0.0, entity: None, outline: None }
    }

    pub(super) fn of_entity(entity: Entity, view: &LayerView<'_>) -> Self {
        let outline = view.outline_of(&entity);
        // euclid's own `round` takes halves upwards, where this takes them away from zero.
        let whole = |pixels: f64| pixels.round() as i32;
        let size = PixelSize::new(whole(outline.size.width), whole(outline.size.height));
        let is_stretched = entity.size != ONE_CELL || entity.sprite.own().is_some();
        let sprite = view.sprite_of(&entity);
        let centred_foot = sprite
            .filter(|_| !view.projection.lattice.is_orthogonal())
            .map(|sprite| sprite.foot.map(f64::from));
        let foot = centred_foot.unwrap_or([outline.position.x, outline.end().y]);
        Self {
            tile: sprite.map(|sprite| sprite.tile),
            foot: foot.map(whole).into(),
            stretch: is_stretched.then_some(size.max(PixelSize::splat(1))),
            rotation: entity.rotation,
            entity: Some(entity),
            outline: Some(outline),
        }
    }
}
