//! A layer of a level: tiles, entities, an image or a group, and the style that it is drawn in.

use std::sync::LazyLock;

use super::drawing::BlendMode;
use super::entity_list::Entities;
use super::strata::TileStrata;
use crate::error::{Result, ensure};
use crate::foreign::Foreign;
use crate::grid::{Cell, PixelOffset, PixelSize, PixelVector, Size};
use crate::id::{LayerId, TilesetId};
use crate::rules::{ImportedTiles, LayerSpec, Role};

pub const MAX_PARALLAX: f64 = 100.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub id: LayerId,
    /// Rules refer to the layer by this name.
    pub name: String,
    /// The group that the layer is in.
    pub parent: Option<LayerId>,
    pub locked: bool,
    /// Every tile or object on it is in the way.
    pub solid: bool,
    /// The layer's own style. `Level::style_of` takes its groups into account.
    pub style: Style,
    /// The offset that an imported file stated, if it has a fraction. It counts only while `style.offset` is
    /// still the same when rounded.
    pub exact_offset: Option<PixelVector>,
    pub foreign: Foreign,
    pub content: LayerContent,
}

#[derive(Clone, Debug, PartialEq)]
pub enum LayerContent {
    Tiles(TileLayer),
    Entities(EntityLayer),
    Image(ImageLayer),
    /// The members are the layers whose `parent` it is.
    Group,
}

/// Tiles, placed by rules and painted by hand.
#[derive(Clone, Debug, PartialEq)]
pub struct TileLayer {
    pub grid: LayerGrid,
    pub overlap: Overlap,
    pub strata: TileStrata,
    pub imported: ImportedTiles,
}

/// What happens where rules put several tiles on one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    Replace,
    Stack,
}

/// Stored entities. Rules can place more on its grid.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EntityLayer {
    pub grid: LayerGrid,
    pub order: DrawOrder,
    pub entities: Entities,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DrawOrder {
    /// An entity whose foot is lower on the screen is drawn in front.
    #[default]
    FarToNear,
    /// Entities are drawn in the order of the layer's list, as they came from Tiled.
    AsListed,
    /// Entities are drawn in the order of the y that Tiled gives them, and of the list where that is equal.
    TopDown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ImageLayer {
    /// The tileset that is the picture, if the layer has one.
    pub picture: Option<TilesetId>,
    /// Whether the picture is repeated across, and whether it is repeated down.
    pub repeat: [bool; 2],
}

/// How the cells of a tile or entity layer differ from the level's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LayerGrid {
    pub cell_size: Option<PixelSize>,
    /// The layer is one cell larger than the level each way, as a dual grid is.
    pub overhang: bool,
    /// Columns and rows more than the level's size calls for, or fewer, as an LDtk layer can have.
    pub spare: Cell,
    /// The seed that rules from LDtk use on this layer.
    pub seed: u32,
}

/// How a layer is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub visible: bool,
    pub opacity: f64,
    pub offset: PixelOffset,
    /// It multiplies the layer's colours.
    pub tint: [u8; 3],
    /// It multiplies the layer's opacity.
    pub tint_alpha: u8,
    /// A group does not pass this on to its members.
    pub blend: BlendMode,
    /// How fast the layer moves with the camera on each axis: 1 as the level does, 0 not at all.
    pub parallax: [f64; 2],
}

impl Style {
    pub const PLAIN: Self = Self {
        visible: true,
        opacity: 1.0,
        offset: PixelOffset::new(0, 0),
        tint: [u8::MAX; 3],
        tint_alpha: u8::MAX,
        blend: BlendMode::Normal,
        parallax: [1.0; 2],
    };

    /// The opacity, with the tint's own taken into account.
    pub fn tinted_opacity(self) -> f64 {
        self.opacity * (f64::from(self.tint_alpha) / 255.0)
    }

    /// How far the layer is moved in a view whose middle is `focus` away from the parallax origin.
    pub fn shift(self, focus: PixelVector) -> PixelVector {
        let [across, down] = self.parallax;
        self.offset.to_f64() + PixelVector::new((1.0 - across) * focus.x, (1.0 - down) * focus.y)
    }

    /// This style, for a layer in a group that has the style `group`.
    pub fn within(self, group: Self) -> Self {
        let product = |own: u8, outer: u8| (f64::from(own) * f64::from(outer) / 255.0).round() as u8;
        Self {
            visible: self.visible && group.visible,
            opacity: self.opacity * group.opacity,
            offset: self.offset + group.offset,
            tint: std::array::from_fn(|channel| product(self.tint[channel], group.tint[channel])),
            tint_alpha: product(self.tint_alpha, group.tint_alpha),
            blend: self.blend,
            parallax: [self.parallax[0] * group.parallax[0], self.parallax[1] * group.parallax[1]],
        }
    }
}

impl TileLayer {
    /// `size` is the layer's columns and rows.
    pub fn blank(grid: LayerGrid, overlap: Overlap, size: Size) -> Self {
        Self { grid, overlap, strata: TileStrata::blank(size), imported: ImportedTiles::default() }
    }
}

impl Layer {
    pub fn new(id: LayerId, name: impl Into<String>, content: LayerContent) -> Self {
        Self {
            id,
            name: name.into(),
            parent: None,
            locked: false,
            solid: false,
            style: Style::PLAIN,
            exact_offset: None,
            foreign: Foreign::default(),
            content,
        }
    }

    pub fn tiles(&self) -> Option<&TileLayer> {
        match &self.content {
            LayerContent::Tiles(tiles) => Some(tiles),
            _ => None,
        }
    }

    pub fn tiles_mut(&mut self) -> Option<&mut TileLayer> {
        match &mut self.content {
            LayerContent::Tiles(tiles) => Some(tiles),
            _ => None,
        }
    }

    /// The stored entities. Only an entity layer has any.
    pub fn entities(&self) -> &Entities {
        static NONE: LazyLock<Entities> = LazyLock::new(Entities::default);
        match &self.content {
            LayerContent::Entities(layer) => &layer.entities,
            _ => &NONE,
        }
    }

    pub fn entities_mut(&mut self) -> Option<&mut Entities> {
        match &mut self.content {
            LayerContent::Entities(layer) => Some(&mut layer.entities),
            _ => None,
        }
    }

    pub fn image(&self) -> Option<&ImageLayer> {
        match &self.content {
            LayerContent::Image(image) => Some(image),
            _ => None,
        }
    }

    /// The grid of a tile or entity layer.
    pub fn grid(&self) -> Option<&LayerGrid> {
        match &self.content {
            LayerContent::Tiles(layer) => Some(&layer.grid),
            LayerContent::Entities(layer) => Some(&layer.grid),
            LayerContent::Image(_) | LayerContent::Group => None,
        }
    }

    pub fn grid_mut(&mut self) -> Option<&mut LayerGrid> {
        match &mut self.content {
            LayerContent::Tiles(layer) => Some(&mut layer.grid),
            LayerContent::Entities(layer) => Some(&mut layer.grid),
            LayerContent::Image(_) | LayerContent::Group => None,
        }
    }

    pub fn holds_tiles(&self) -> bool {
        matches!(self.content, LayerContent::Tiles(_))
    }

    pub fn holds_entities(&self) -> bool {
        matches!(self.content, LayerContent::Entities(_))
    }

    pub fn overhangs(&self) -> bool {
        self.grid().is_some_and(|grid| grid.overhang)
    }

    pub fn is_group(&self) -> bool {
        matches!(self.content, LayerContent::Group)
    }

    /// Whether the layer stores any tiles or entities. What rules place does not count.
    pub fn has_content(&self) -> bool {
        match &self.content {
            LayerContent::Tiles(tiles) => !tiles.imported.is_empty() || !tiles.strata.merged().is_blank(),
            LayerContent::Entities(layer) => !layer.entities.is_empty(),
            LayerContent::Image(_) | LayerContent::Group => false,
        }
    }

    /// How rules write to the layer, if they can.
    pub fn role(&self) -> Option<Role> {
        match &self.content {
            LayerContent::Tiles(TileLayer { overlap: Overlap::Replace, .. }) => Some(Role::Replace),
            LayerContent::Tiles(TileLayer { overlap: Overlap::Stack, .. }) => Some(Role::Stack),
            LayerContent::Entities(_) => Some(Role::Entities),
            LayerContent::Image(_) | LayerContent::Group => None,
        }
    }

    /// A tile or entity layer's settings, as a look lists them.
    pub fn spec(&self) -> Option<LayerSpec> {
        Some(LayerSpec {
            name: self.name.clone(),
            role: self.role()?,
            opacity: self.style.opacity,
            offset: self.style.offset,
            overhang: self.grid()?.overhang,
        })
    }

    /// Takes the settings that a look lists. The layer goes on holding tiles or entities, as it did.
    pub(super) fn take_spec(&mut self, spec: &LayerSpec) {
        self.style.opacity = spec.opacity;
        self.style.offset = spec.offset;
        if let Some(grid) = self.grid_mut() {
            grid.overhang = spec.overhang;
        }
        if let Some(tiles) = self.tiles_mut() {
            tiles.overlap = if spec.role == Role::Stack { Overlap::Stack } else { Overlap::Replace };
        }
    }

    pub(super) fn validate_style(&self) -> Result<()> {
        let Style { opacity, offset, parallax, .. } = self.style;
        LayerSpec { opacity, offset, ..LayerSpec::new(&self.name, Role::Replace) }.validate()?;
        ensure!(
            parallax.iter().all(|factor| factor.abs() <= MAX_PARALLAX),
            "the parallax of layer \"{}\" must be within {MAX_PARALLAX}",
            self.name
        );
        Ok(())
    }
}
