//! Where the pointer is, on the grid that the tool in hand works on.

use crate::editor::model::{Context, Ink, Tool};
use crate::grid::{Cell, CellSize, MAX_SIDE, PixelPoint, Point, Projection, Vector};
use crate::paint::Surface;
use crate::project::{Layer, Level};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Button {
    #[default]
    Primary,
    /// The right button, which erases.
    Secondary,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Pointer {
    /// In the level's pixels.
    pub at: PixelPoint,
    /// The middle of the view, which parallax goes by.
    pub focus: PixelPoint,
    /// How many of the level's pixels a click may miss by.
    pub slack: f64,
    pub button: Button,
    pub shift: bool,
    pub command: bool,
    pub alt: bool,
}

impl Pointer {
    pub fn is_secondary(&self) -> bool {
        self.button == Button::Secondary
    }

    /// The position in the pixels of a layer or, with none, of the level.
    pub fn pixel_on(&self, level: &Level, layer: Option<&Layer>) -> PixelPoint {
        layer.map_or(self.at, |layer| self.at - level.shift_of(layer, self.focus))
    }

    /// Like [`Self::pixel_on`], in cells.
    pub fn on(&self, level: &Level, layer: Option<&Layer>) -> Point {
        projection_of(level, layer).to_cells(self.pixel_on(level, layer))
    }

    /// Like [`Self::on`], in the space in which shapes are drawn.
    pub fn among_shapes(&self, level: &Level, layer: Option<&Layer>) -> Point {
        projection_of(level, layer).for_shapes().to_cells(self.pixel_on(level, layer))
    }

    /// Like [`Self::among_shapes`], at the nearest corner of a pixel.
    pub fn on_pixel(&self, level: &Level, layer: Option<&Layer>) -> Point {
        projection_of(level, layer).for_shapes().to_cells(self.pixel_on(level, layer).round())
    }

    /// Like [`Self::pixel_on`], but no further than entities can be dragged. In another editor's level they may lie outside.
    pub fn within_reach(&self, level: &Level, layer: Option<&Layer>) -> PixelPoint {
        let area = level.size.rect().grown(if level.foreign.is_some() { MAX_SIDE } else { 0 });
        let pixels = projection_of(level, layer).pixels_of(area).to_f64();
        self.pixel_on(level, layer).clamp(pixels.min, pixels.max)
    }

    /// The cell on the working layer. It stays near the level, so that no stroke is endless.
    pub fn cell(&self, cx: &Context) -> Cell {
        let reach = f64::from(MAX_SIDE);
        let layer = working_layer(cx);
        let projection = projection_of(cx.level(), layer);
        let mut pixel = self.pixel_on(cx.level(), layer);
        if self.aims_at_corners(cx) {
            pixel += projection.centre_of(Cell::ZERO) - projection.corners_of(Cell::ZERO)[0];
        }
        let point = projection.to_cells(pixel);
        Cell::under(point.clamp(Point::splat(-reach), Point::splat(2.0 * reach)))
    }

    /// With Ctrl, the Brush paints single corners or edges of a Wang set.
    pub fn has_fine_tip(&self, cx: &Context) -> bool {
        self.command && cx.workspace.brush.tool == Tool::Brush
    }

    /// Whether a cell stands for its top-left corner, so that it is the one with the nearest such corner.
    fn aims_at_corners(&self, cx: &Context) -> bool {
        let Ink::Wang(ink) = cx.workspace.brush.ink else { return false };
        self.has_fine_tip(cx) && ink.wang_set(cx.project()).is_some_and(|set| !set.marks_edges())
    }

    /// How many cells a click may miss by.
    pub fn slack_in_cells(&self, level: &Level) -> f64 {
        self.slack / f64::from(level.cell_size.width)
    }

    /// What a position snaps to, in cells: `usual`, or one pixel while Ctrl is held.
    pub fn snap_step(&self, level: &Level, usual: f64) -> Vector {
        if self.command {
            level.cell_size.to_cells(PixelPoint::splat(1.0)).to_vector()
        } else {
            Vector::splat(usual)
        }
    }
}

pub fn projection_of(level: &Level, layer: Option<&Layer>) -> Projection {
    layer.map_or(level.projection(), |layer| level.projection_of(layer))
}

/// The projection of the grid that the tool in hand works on.
pub fn working_projection(cx: &Context) -> Projection {
    projection_of(cx.level(), working_layer(cx))
}

/// The nearest whole number of steps.
pub fn snapped(vector: Vector, step: Vector) -> Vector {
    // Adding zero turns -0 into 0, which is what a file should say.
    let snap = |value: f64, step: f64| (value / step).round() * step + 0.0;
    Vector::new(snap(vector.x, step.x), snap(vector.y, step.y))
}

/// The layer whose grid the tool in hand works on. With none, the tool works on the level's own grid.
pub fn working_layer<'a>(cx: &Context<'a>) -> Option<&'a Layer> {
    let level = cx.level();
    let tool = cx.workspace.brush.tool;
    if tool == Tool::Inspect {
        return None;
    }
    let draws_shapes = matches!(tool, Tool::Trigger | Tool::Polygon | Tool::Path | Tool::Text);
    let ink = &cx.workspace.brush.ink;
    let inks_entities = (matches!(ink, Ink::Entity(_)) || ink.is_template()) && !tool.selects();
    if draws_shapes || inks_entities {
        let mut candidates = cx.selected_layer().into_iter().chain(&level.layers);
        return candidates.find(|layer| layer.holds_entities());
    }
    match cx.surface() {
        Surface::Tiles(_) => cx.selected_layer(),
        Surface::Layers { main, .. } => level.layer(main),
        Surface::Terrain(name) | Surface::Everything(name) => level.grid_under(level.terrain(&name)?),
    }
}
