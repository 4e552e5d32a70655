//! The library's whole public surface. What is here keeps working in every later release.
//!
//! Its types are its own, never the model's, so that the model can change. Each file adds to [`Map`] the methods of its topic.

mod art;
mod changes;
mod collision;
mod entity;
mod fields;
mod files;
mod geometry;
mod image;
mod image_files;
mod kind;
mod layer;
mod layout;
mod level;
mod map;
mod object;
mod opening;
mod preset;
mod rules;
mod sprite;
mod surface;
mod terrain;
mod tiles;
mod tileset;

pub use self::art::{Picture, TileId};
pub use self::changes::{Changes, TileChange};
pub use self::collision::Collision;
pub use self::entity::Entity;
pub use self::fields::{Fields, Value};
pub use self::files::Files;
pub use self::geometry::{Rect, Shape};
pub use self::image::Image;
pub use self::kind::Kind;
pub use self::layer::{Blend, Layer, LayerKind};
pub use self::layout::Layout;
pub use self::level::{Grid, Level, Stagger};
pub use self::map::Map;
pub use self::object::Object;
pub use self::preset::Preset;
pub use self::rules::Rules;
pub use self::sprite::Sprite;
pub use self::surface::Surface;
pub use self::terrain::Terrain;
pub use self::tiles::{DrawOrder, PlacedTile, Tile};
pub use self::tileset::{Frame, TileInfo, Tileset};

#[cfg(test)]
mod tests {
    use std::fmt::Debug;
    use std::panic::{RefUnwindSafe, UnwindSafe};

    use super::*;
    use crate::error::Error;

    /// A program can rely on these traits without naming them, so losing one would break it.
    const fn has_released_traits<T: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}

    const _: () = {
        has_released_traits::<Rules>();
        has_released_traits::<Preset>();
        has_released_traits::<Layout>();
        has_released_traits::<Map>();
        has_released_traits::<Tile>();
        has_released_traits::<Entity>();
        has_released_traits::<Error>();
        has_released_traits::<Files>();
        has_released_traits::<Changes>();
        has_released_traits::<Collision>();
        has_released_traits::<Image>();
        has_released_traits::<Kind>();
        has_released_traits::<Layer>();
        has_released_traits::<Level>();
        has_released_traits::<Object>();
        has_released_traits::<Terrain>();
        has_released_traits::<TileInfo>();
        has_released_traits::<Tileset>();
    };
}
