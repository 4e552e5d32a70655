//! A picture at its place in a level: all that a game needs in order to draw a tile or an entity.

use super::art::{Art, Picture};
use super::geometry::{Rect, pair};
use super::map::Map;
use crate::grid::{Extent, PixelExtent, PixelPoint, PixelVector, Point, rotated};
use crate::project::Style;
use crate::scene;
use crate::tileset::Tile;

/// A picture, and where to draw it. The offsets of its tileset and its layer are counted in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sprite {
    /// What to draw.
    pub picture: Picture,
    /// The box that the flipped picture fills, in the level's pixels.
    pub target: Rect,
    /// In degrees, clockwise about the middle of the box.
    pub rotation: f32,
    /// From 0 to 1: its own, times that of its layer and groups.
    pub opacity: f32,
    /// How it stands in the level, so that another picture can take its place.
    standing: scene::Sprite,
}

impl Sprite {
    /// There is none for a tile that lies beyond its sheet.
    pub(super) fn on_layer(art: &Art, mut standing: scene::Sprite, style: Style) -> Option<Self> {
        standing.foot[0] += style.offset.x as f32;
        standing.foot[1] += style.offset.y as f32;
        let opacity = style.tinted_opacity() * f64::from(standing.alpha) / 255.0;
        Self::new(art, standing, opacity as f32)
    }

    fn new(art: &Art, standing: scene::Sprite, opacity: f32) -> Option<Self> {
        let tile = standing.tile;
        let sheet = art.sheets.sheet_of(tile)?;
        let own_size = tile.flips.turn_pixel_size(sheet.tile_size()).to_f64();
        let room = standing.stretch.map_or(own_size, |size| PixelExtent::from(size.map(f64::from)));
        let from_foot = scene::placed_in(room, sheet, tile.flips);
        // The model rotates about the foot, and most engines about the middle.
        let middle = from_foot.center().to_vector();
        let swing = rotated(middle, standing.rotation.into()) - middle;
        let foot = PixelVector::from(standing.foot.map(f64::from));
        Some(Self {
            picture: art.picture(tile)?,
            target: Rect::of(from_foot.translate(foot + swing)),
            rotation: standing.rotation + tile.flips.degrees() as f32,
            opacity,
            standing,
        })
    }

    /// Where the top-left, top-right, bottom-right and bottom-left corners of the source rectangle go.
    /// A quad through them has the flips and the rotation.
    pub fn corners(&self) -> [[f32; 2]; 4] {
        [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(|corner| pair(self.place_of(corner)))
    }

    /// Where a point of the source rectangle goes. It is given in fractions of that rectangle's sides.
    pub(super) fn place_of(&self, fractions: [f64; 2]) -> PixelPoint {
        let flipped = self.picture.flips().turn_within(Point::from(fractions), Extent::splat(1.0));
        let from_middle = PixelVector::new(
            (flipped.x - 0.5) * f64::from(self.target.width),
            (flipped.y - 0.5) * f64::from(self.target.height),
        );
        PixelPoint::from(self.target.centre().map(f64::from)) + rotated(from_middle, self.rotation.into())
    }

    fn with_tile(&self, art: &Art, tile: Tile) -> Self {
        Self::new(art, scene::Sprite { tile, ..self.standing }, self.opacity).unwrap_or(*self)
    }
}

impl Map {
    /// A sprite as it shows at some time. It is the same unless its tile is animated.
    pub fn animated(&self, sprite: &Sprite, milliseconds: u64) -> Sprite {
        match self.art().sheets.animated(sprite.standing.tile, milliseconds) {
            (frame, Some(_)) => sprite.with_tile(self.art(), frame),
            (_, None) => *sprite,
        }
    }

    /// A sprite that shows another tile where this one stands, such as a frame of its kind's animation.
    pub fn with_picture(&self, sprite: &Sprite, picture: Picture) -> Sprite {
        match self.art().tile_of(picture.tile) {
            Some(tile) => sprite.with_tile(self.art(), tile.flipped(picture.flips())),
            None => *sprite,
        }
    }
}
