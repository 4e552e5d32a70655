//! Finds the tall tiles that stand in front of a figure, on a grid that is seen from an angle.

use crate::grid::{Cell, PixelBox, PixelOffset, PixelPoint, PixelRect};
use crate::scene::{LayerView, placed_on_cell};
use crate::tileset::{Flips, Sheets, Tile};

/// The tiles of one layer that rise above their cells.
pub struct TallTiles<'a> {
    pub view: LayerView<'a>,
    /// The tile for each value of the layer's grid, if it is tall.
    palette: Vec<Option<Tile>>,
    /// What any of them covers, from the foot of its cell.
    reach: PixelBox,
}

impl<'a> TallTiles<'a> {
    /// There are none on an orthogonal grid, where the order of the layers says what is in front.
    pub fn of(view: LayerView<'a>, sheets: &Sheets) -> Option<Self> {
        if view.projection.lattice.is_orthogonal() {
            return None;
        }
        let boxes: Vec<_> = view
            .topmost_palette()
            .iter()
            .map(|&tile| Some((tile?, tall_box(tile?, &view, sheets)?)))
            .collect();
        let reach = boxes.iter().flatten().map(|&(_, bounds)| bounds).reduce(|all, next| all.union(&next))?;
        Some(Self { view, palette: boxes.into_iter().map(|found| Some(found?.0)).collect(), reach })
    }

    /// The tiles that may overlap `bounds`, on the cells whose middles are lower than `stand`. Both are in the
    /// layer's pixels.
    pub fn in_front_of(&self, bounds: PixelBox, stand: PixelPoint) -> impl Iterator<Item = (Cell, Tile)> {
        let projection = self.view.projection;
        let grid = self.view.grid();
        let feet =
            PixelBox::new(bounds.min - self.reach.max.to_vector(), bounds.max - self.reach.min.to_vector());
        let cells = projection.cells_in_view(feet, grid.size().rect());
        let in_front = cells.filter(move |&cell| projection.centre_of(cell).y > stand.y);
        in_front.filter_map(|cell| Some((cell, self.palette[usize::from(grid.get(cell))]?)))
    }
}

/// The box of a tile, if it has any pixel above its cell. Many sheets give a flat floor a tall, empty box.
fn tall_box(tile: Tile, view: &LayerView<'_>, sheets: &Sheets) -> Option<PixelBox> {
    let (sheet, pixels) = sheets.locate(tile)?;
    let bounds = placed_on_cell(sheet, tile.flips, view.projection.cell_size);
    let rows_above = (-bounds.min.y - view.projection.cell_box().y) as i32;
    if rows_above <= 0 {
        return None;
    }
    let top = PixelRect::new(
        pixels.min,
        pixels.min + PixelOffset::new(pixels.width(), rows_above.min(pixels.height())),
    );
    let is_upside_down = tile.flips.has(Flips::VERTICAL);
    (is_upside_down || has_pixels(&sheet.image, top)).then_some(bounds)
}

/// Every third pixel is enough to find a wall or a tree.
fn has_pixels(image: &image::RgbaImage, area: PixelRect) -> bool {
    let is_drawn =
        |x: i32, y: i32| image.get_pixel_checked(x as u32, y as u32).is_some_and(|pixel| pixel[3] > 0);
    area.y_range().rev().step_by(3).any(|y| area.x_range().step_by(3).any(|x| is_drawn(x, y)))
}
