//! A map's orientation, and the space in which its objects are measured.

use serde_json::json;

use super::node::{Node, Take, node, text_of};
use super::notes::{map_corner, map_origin};
use crate::error::{Result, error};
use crate::formats::shared::Named;
use crate::grid::{
    CellSize, Lattice, Outline, Parity, PixelPoint, PixelSize, PixelUnit, Stagger, StaggerAxis,
};
use crate::project::{Footing, Level};

/// Takes the members that the orientation uses. Tiled ignores the others, so they stay as they are.
pub fn take_lattice(map: &mut Node) -> Result<Lattice> {
    let Some(orientation) = map.take_optional::<String>("orientation")? else {
        return Err(error!("not a Tiled map: it has no orientation"));
    };
    let stagger = Stagger {
        axis: StaggerAxis::from_name(text_of(map, "staggeraxis")).unwrap_or_default(),
        index: Parity::from_name(text_of(map, "staggerindex")).unwrap_or_default(),
    };
    let lattice = match orientation.as_str() {
        "orthogonal" => return Ok(Lattice::Orthogonal),
        "isometric" => return Ok(Lattice::Isometric),
        "staggered" => Lattice::Staggered(stagger),
        "hexagonal" => Lattice::Hexagonal { stagger, side: map.take_or_default("hexsidelength")? },
        _ => {
            return Err(error!(
                "the map is {orientation}; Warren reads orthogonal, isometric, staggered and hexagonal maps"
            ));
        }
    };
    map.discard(&["staggeraxis", "staggerindex"]);
    Ok(lattice)
}

/// The members that follow a map's tile size.
pub fn stagger_members(level: &Level) -> Node {
    let lattice = level.lattice.seen_from(-map_origin(level));
    let Some(stagger) = lattice.stagger() else { return Node::new() };
    node(json!({
        "hexsidelength": if let Lattice::Hexagonal { side, .. } = lattice { Some(side) } else { None },
        "staggeraxis": stagger.axis.name(),
        "staggerindex": stagger.index.name(),
    }))
}

/// Converts between a level and the x and y of its map's objects. On an isometric map those run along the cells'
/// sides, which count as long as a tile is high. On any other they are the map's pixels.
#[derive(Clone, Copy)]
pub struct ObjectSpace<'a>(pub &'a Level);

impl ObjectSpace<'_> {
    fn isometric_unit(self) -> Option<PixelSize> {
        (self.0.lattice == Lattice::Isometric).then_some(PixelSize::splat(self.0.cell_size.height))
    }

    /// The x and y of one of the level's pixels.
    pub fn position_of(self, pixel: PixelPoint) -> PixelPoint {
        match self.isometric_unit() {
            Some(unit) => unit.to_pixels(self.0.projection().to_cells(pixel) + map_origin(self.0).vector()),
            None => pixel + map_corner(self.0).to_f64(),
        }
    }

    /// The level's pixel at an x and y.
    pub fn pixel_at(self, position: PixelPoint) -> PixelPoint {
        match self.isometric_unit() {
            Some(unit) => {
                self.0.projection().to_pixels(unit.to_cells(position) - map_origin(self.0).vector())
            }
            None => position - map_corner(self.0).to_f64(),
        }
    }

    /// The outline that the object of an entity with no sprite has.
    pub fn shape_of(self, outline: &Outline) -> Outline<PixelUnit> {
        if let Some(unit) = self.isometric_unit() {
            return outline.mapped(|point| unit.to_pixels(point + map_origin(self.0).vector()));
        }
        let shown = self.footing(false).shown(outline);
        Outline { position: self.position_of(shown.position), ..shown }
    }

    /// The outline of the entity for an object with no tile.
    pub fn outline_of(self, shape: &Outline<PixelUnit>) -> Outline {
        match self.isometric_unit() {
            Some(unit) => {
                let position = unit.to_cells(shape.position) - map_origin(self.0).vector();
                shape.stretched(position, unit.extent_to_cells(shape.size))
            }
            None => self
                .footing(false)
                .stored(&Outline { position: self.pixel_at(shape.position), ..shape.clone() }),
        }
    }

    pub fn footing(self, has_sprite: bool) -> Footing {
        Footing { projection: self.0.projection(), has_sprite }
    }
}
