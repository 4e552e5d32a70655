//! A level's layers, and what each draws.

use super::map::Map;
use super::sprite::Sprite;
use super::tiles::placed_tiles;
use crate::error::Error;
use crate::grid::Pixel;
use crate::project::{BlendMode, LayerContent};
use crate::scene::{self, LayerView};

/// A layer of a level. Its style has that of its groups counted in.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// It is unique within the level.
    pub name: String,
    /// What it holds.
    pub kind: LayerKind,
    /// The name of the group that it is in.
    pub group: Option<String>,
    /// Its columns and rows, which need not be the level's.
    pub size: [i32; 2],
    /// The width and height of its cells, in pixels.
    pub cell_size: [i32; 2],
    /// A hidden layer still has its tiles and objects.
    pub visible: bool,
    /// Every tile or object on it is in the way.
    pub solid: bool,
    /// From 0 to 1. Its sprites have this counted in.
    pub opacity: f32,
    /// How far it is moved, in pixels. Its sprites and objects have this counted in.
    pub offset: [i32; 2],
    /// The red, green and blue that multiply its colours.
    pub tint: [u8; 3],
    /// How its colours mix with those under it.
    pub blend: Blend,
    /// How fast it moves with the camera on each axis: 1 as the level does, 0 not at all.
    pub parallax: [f32; 2],
    /// Whether an image layer's picture is repeated across, and whether it is repeated down.
    pub repeat: [bool; 2],
}

/// What a layer holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LayerKind {
    /// Tiles on cells.
    Tiles,
    /// Entities and other objects.
    Entities,
    /// One picture.
    Image,
    /// Other layers. It draws nothing itself.
    Group,
}

/// How a layer's colours mix with those under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is the mode of that name in SVG's compositing")]
pub enum Blend {
    Normal,
    Add,
    Multiply,
    Screen,
    Overlay,
    Darken,
    Lighten,
    ColourDodge,
    ColourBurn,
    HardLight,
    SoftLight,
    Difference,
    Exclusion,
}

impl Blend {
    fn of(mode: BlendMode) -> Self {
        match mode {
            BlendMode::Normal => Self::Normal,
            BlendMode::Add => Self::Add,
            BlendMode::Multiply => Self::Multiply,
            BlendMode::Screen => Self::Screen,
            BlendMode::Overlay => Self::Overlay,
            BlendMode::Darken => Self::Darken,
            BlendMode::Lighten => Self::Lighten,
            BlendMode::ColourDodge => Self::ColourDodge,
            BlendMode::ColourBurn => Self::ColourBurn,
            BlendMode::HardLight => Self::HardLight,
            BlendMode::SoftLight => Self::SoftLight,
            BlendMode::Difference => Self::Difference,
            BlendMode::Exclusion => Self::Exclusion,
        }
    }
}

impl Layer {
    fn of(view: &LayerView<'_>) -> Self {
        let LayerView { level, layer, style, projection, .. } = *view;
        let size = level.size_of(layer);
        Self {
            name: layer.name.clone(),
            kind: match layer.content {
                LayerContent::Tiles(_) => LayerKind::Tiles,
                LayerContent::Entities(_) => LayerKind::Entities,
                LayerContent::Image(_) => LayerKind::Image,
                LayerContent::Group => LayerKind::Group,
            },
            group: layer.parent.and_then(|id| level.layer(id)).map(|group| group.name.clone()),
            size: [size.width, size.height],
            cell_size: projection.cell_size.to_array(),
            visible: style.visible,
            solid: layer.solid,
            opacity: style.tinted_opacity() as f32,
            offset: style.offset.to_array(),
            tint: style.tint,
            blend: Blend::of(style.blend),
            parallax: style.parallax.map(|factor| factor as f32),
            repeat: layer.image().map_or([false; 2], |image| image.repeat),
        }
    }
}

impl Map {
    /// The names of the tile and entity layers, bottom to top.
    pub fn layers(&self) -> impl Iterator<Item = &str> {
        self.tiled.level().cell_layers().map(|layer| layer.name.as_str())
    }

    /// Every layer, bottom to top: those of tiles and entities, images and groups.
    pub fn all_layers(&self) -> Vec<Layer> {
        scene::layers(&self.tiled).map(|view| Layer::of(&view)).collect()
    }

    /// All that a layer of any kind draws, from the back to the front. A picture that repeats is given once.
    ///
    /// # Errors
    /// If the level has no such layer.
    pub fn sprites(&self, layer: &str) -> Result<Vec<Sprite>, Error> {
        let view = self.view_of(layer)?;
        let art = self.art();
        let on_layer = |standing| Sprite::on_layer(art, standing, view.style);
        Ok(match view.layer.content {
            LayerContent::Tiles(_) => {
                placed_tiles(art, &view, scene::everywhere()).iter().map(|tile| tile.sprite).collect()
            }
            LayerContent::Entities(_) => {
                view.sprites_on(scene::everywhere()).into_iter().filter_map(on_layer).collect()
            }
            LayerContent::Image(_) => self.picture_of(&view).and_then(on_layer).into_iter().collect(),
            LayerContent::Group => Vec::new(),
        })
    }

    /// An image layer's picture hangs from the layer's top-left corner.
    fn picture_of(&self, view: &LayerView<'_>) -> Option<scene::Sprite> {
        let tile = view.picture()?;
        let height = self.art().sheets.sheet_of(tile)?.tile_size().height;
        Some(scene::Sprite::standing_on(Pixel::new(0, height), tile))
    }
}
