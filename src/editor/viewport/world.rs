//! The world view: all levels at once, to arrange them and to resize them by their edges.

use eframe::egui::accesskit::Role;
use eframe::egui::{
    self, Color32, CursorIcon, Id, Key, Mesh, PointerButton, Response, Sense, StrokeKind, Ui, Vec2,
    WidgetInfo, vec2,
};

use super::navigator::{Navigator, PanWith};
use super::shapes;

use crate::editor::model::{Context, HistoryAction, ViewAction};
use crate::editor::render::{CellLens, Lens};
use crate::editor::ui::theme;
use crate::field;
use crate::grid::{Cell, CellSize, Lattice, MAX_SIDE, Pixel, PixelRect, Point, Projection, Reach, Rect};
use crate::id::LevelId;
use crate::project::{Level, LevelEdit, Project};

/// How far outside a level its edges can be grabbed, in points.
const GRIP_WIDTH: f32 = 9.0;
const KNOB_LENGTH: f32 = 26.0;
/// A level that is narrower than this many points shows no name, unless it is the one that is shown.
const NARROWEST_NAMED_LEVEL: f32 = 48.0;

/// With more levels in view than this, only those under the pointer are widgets and have names.
const MAX_WIDGETS: usize = 64;

#[derive(Default)]
pub struct WorldView {
    navigator: Navigator,
    /// The level that is being dragged, and where it was.
    carried: Option<(LevelId, Pixel)>,
    /// The bounds that the edge which is being dragged gives the level, in its present cells.
    new_bounds: Option<Rect>,
    /// Esc was pressed in this drag, so the rest of it does nothing.
    is_abandoned: bool,
    links: Option<Links>,
}

impl WorldView {
    pub fn fit(&mut self) {
        self.navigator.camera = None;
    }

    /// Zooms in for a positive number of steps, and out for a negative one.
    pub fn step_zoom(&mut self, steps: i32) {
        self.navigator.step_zoom(steps);
    }

    pub fn zoom(&self) -> f32 {
        self.navigator.zoom()
    }

    /// Returns the indices of the levels that are in view.
    pub fn show(&mut self, ui: &Ui, response: &Response, cx: &Context) -> Vec<usize> {
        let areas: Vec<_> = cx.project().outlines().map(Level::area).collect();
        let world = area_with_margin(&areas);
        self.navigator.navigate(ui, response, world, PanWith::AnyButton);
        let lens = self.navigator.lens(ui, response, world);
        ui.painter().rect_filled(response.rect, 0, theme::WELL);

        let is_button_down = ui.input(|input| input.pointer.any_down());
        if is_button_down && ui.input(|input| input.key_pressed(Key::Escape)) {
            self.is_abandoned = true;
            self.new_bounds = None;
            cx.emit(HistoryAction::AbandonGesture);
        }
        let mut in_view = Vec::new();
        let mut levels = Vec::new();
        for (index, level) in cx.project().outlines().enumerate() {
            let rect = lens.pixels_to_screen(areas[index]);
            if rect.intersects(lens.screen) {
                in_view.push(index);
                levels.push((level, rect));
            }
        }
        paint_levels(ui, &levels, cx);
        let pointer = ui.input(|input| [input.pointer.latest_pos(), input.pointer.press_origin()]);
        for &(level, rect) in &levels {
            let is_pointed_at = pointer.iter().flatten().any(|&point| rect.contains(point));
            let is_carried = self.carried.is_some_and(|(carried, _)| carried == level.id);
            if levels.len() <= MAX_WIDGETS || is_pointed_at || is_carried {
                self.drag_level(ui, level, lens, cx);
            }
        }
        self.paint_links(ui, lens, cx);
        for edge in Edge::ALL {
            self.drag_edge(ui, edge, lens, cx);
        }
        if !is_button_down {
            self.is_abandoned = false;
            self.new_bounds = None;
        }
        in_view
    }

    /// How many of a grid's cells the pointer has been dragged by, to the nearest whole one.
    fn dragged_cells(&mut self, response: &Response, lens: Lens, grid: Projection) -> Option<Cell> {
        let from = response.ctx.input(|input| input.pointer.press_origin())?;
        let way = lens.pixel_at(response.interact_pointer_pos()?) - lens.pixel_at(from);
        // The view would otherwise refit under the pointer as the world grows.
        self.navigator.hold_still();
        let is_dragging = response.dragged_by(PointerButton::Primary) && !self.is_abandoned;
        is_dragging.then(|| grid.cells_spanned(way))
    }

    fn drag_level(&mut self, ui: &Ui, level: &Level, lens: Lens, cx: &Context) {
        let is_panning = ui.input(|input| input.key_down(Key::Space) || input.pointer.middle_down());
        let sense = if is_panning { Sense::hover() } else { Sense::CLICK | Sense::DRAG };
        let response =
            ui.interact(lens.pixels_to_screen(level.area()), Id::unique(("world", level.id)), sense);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("World: {}", level.name)));
        if response.clicked() || response.drag_started() {
            self.carried = Some((level.id, level.position));
            cx.emit(ViewAction::ShowLevel(level.id));
        }
        if response.double_clicked() {
            cx.emit(ViewAction::ShowWorld(false));
        }
        let Some((carried, start)) = self.carried else { return };
        if carried != level.id || !response.dragged() {
            return;
        }
        let upright = Projection { lattice: Lattice::Orthogonal, ..level.projection() };
        let Some(by) = self.dragged_cells(&response, lens, upright) else { return };
        let position = start + level.cell_size.offset_of(by);
        if position != level.position {
            cx.emit(LevelEdit::Place(position).in_level(level.id));
        }
    }

    /// The new bounds are only outlined until the button is let go, since cropping is slow on a large level.
    fn drag_edge(&mut self, ui: &Ui, edge: Edge, lens: Lens, cx: &Context) {
        let level = cx.level();
        let grip = edge.grip_beside(lens.pixels_to_screen(level.area()));
        let response = ui.interact(grip, Id::unique(("edge", edge.name())), Sense::DRAG);
        response.widget_info(|| {
            WidgetInfo::labeled(Role::Splitter, true, format!("Drag the {} edge", edge.name()))
        });
        let knob = egui::Rect::from_center_size(grip.center(), grip.size().min(Vec2::splat(KNOB_LENGTH)))
            .shrink(2.0);
        ui.painter().rect_filled(knob, 2, if response.hovered() { theme::TEXT } else { theme::ACCENT });

        if response.drag_stopped()
            && let Some(bounds) = self.new_bounds.take()
        {
            cx.edit_level(LevelEdit::Resize(bounds));
        } else if let Some(by) = self.dragged_cells(&response, lens, level.projection()) {
            let bounds = edge.moved(level.size.rect(), by);
            let rect = cells_of(level, lens).rect(bounds);
            ui.painter().rect_stroke(rect, 0, (2.0, theme::INFO), StrokeKind::Outside);
            shapes::tag(ui, rect.center(), &bounds.size().to_string(), theme::INFO);
            self.new_bounds = Some(bounds);
        }
        response.on_hover_cursor(edge.cursor());
    }

    fn paint_links(&mut self, ui: &Ui, lens: Lens, cx: &Context) {
        let project = cx.project();
        // Drawing a level's picture reads it, and so brings its references to light.
        let version = (cx.document.revision(), cx.results.thumbnails.count());
        self.links.take_if(|links| links.version != version);
        let links =
            self.links.get_or_insert_with(|| Links { version, arrows: arrows_between_levels(project) });
        let on_screen =
            |end: LinkEnd| cells_of(project.levels[end.level_index].outline(), lens).point(end.point);
        for &[from, to] in &links.arrows {
            shapes::arrow(ui, on_screen(from), on_screen(to), theme::INFO);
        }
    }
}

/// The box round all levels, with room round it.
fn area_with_margin(areas: &[PixelRect]) -> PixelRect {
    let whole = areas.iter().copied().reduce(|whole, area| whole.union(&area)).unwrap_or_default();
    let margin = whole.size().reach() / 10;
    whole.inflate(margin, margin)
}

/// The lens on a level's cells, from the lens on the world.
fn cells_of(level: &Level, world_lens: Lens) -> CellLens {
    world_lens.shifted(level.position.to_f64().to_vector()).onto(level, None)
}

/// All the backs are one mesh, and so are the pictures of each page.
fn paint_levels(ui: &Ui, levels: &[(&Level, egui::Rect)], cx: &Context) {
    let thumbnails = &cx.results.thumbnails;
    let mut backs = Mesh::default();
    let mut pages: Vec<_> = thumbnails.pages().iter().map(|page| Mesh::with_texture(page.id())).collect();
    for &(level, rect) in levels {
        backs.add_colored_rect(rect.expand(1.0), theme::DIM);
        backs.add_colored_rect(rect, theme::VOID);
        if let Some(picture) = thumbnails.get(level.id) {
            pages[picture.page].add_rect_with_uv(rect, picture.part, Color32::WHITE);
        }
    }
    ui.painter().add(backs);
    ui.painter().extend(pages.into_iter().map(egui::Shape::mesh));
    let pointer = ui.input(|input| input.pointer.hover_pos());
    for &(level, rect) in levels {
        let is_shown = level.id == cx.workspace.level_id();
        if is_shown {
            ui.painter().rect_stroke(rect, 0, (2.0, theme::ACCENT), StrokeKind::Outside);
        }
        let has_room = levels.len() <= MAX_WIDGETS && rect.width() > NARROWEST_NAMED_LEVEL;
        if is_shown || has_room || pointer.is_some_and(|point| rect.contains(point)) {
            let colour = if is_shown { theme::ACCENT } else { theme::TEXT };
            shapes::tag(ui, rect.left_top() - vec2(2.0, 4.0), &level.name, colour);
        }
    }
}

#[derive(Clone, Copy)]
enum Edge {
    Top,
    Right,
    Bottom,
    Left,
}

impl Edge {
    const ALL: [Self; 4] = [Self::Top, Self::Right, Self::Bottom, Self::Left];

    fn name(self) -> &'static str {
        match self {
            Self::Top => "top",
            Self::Right => "right",
            Self::Bottom => "bottom",
            Self::Left => "left",
        }
    }

    fn cursor(self) -> CursorIcon {
        match self {
            Self::Top | Self::Bottom => CursorIcon::ResizeVertical,
            Self::Right | Self::Left => CursorIcon::ResizeHorizontal,
        }
    }

    fn grip_beside(self, level: egui::Rect) -> egui::Rect {
        let outer = level.expand(GRIP_WIDTH);
        match self {
            Self::Top => outer.with_max_y(level.top()),
            Self::Right => outer.with_min_x(level.right()),
            Self::Bottom => outer.with_min_y(level.bottom()),
            Self::Left => outer.with_max_x(level.left()),
        }
    }

    /// A level's cells with this edge moved, as far as the limits on its size allow.
    fn moved(self, mut cells: Rect, by: Cell) -> Rect {
        let Cell { x: width, y: height } = cells.max;
        match self {
            Self::Top => cells.min.y = by.y.clamp(height - MAX_SIDE, height - 1),
            Self::Right => cells.max.x = (width + by.x).clamp(1, MAX_SIDE),
            Self::Bottom => cells.max.y = (height + by.y).clamp(1, MAX_SIDE),
            Self::Left => cells.min.x = by.x.clamp(width - MAX_SIDE, width - 1),
        }
        cells
    }
}

/// The references between levels in one revision of the project.
struct Links {
    /// The revision, and how many levels had pictures.
    version: (u64, usize),
    arrows: Vec<[LinkEnd; 2]>,
}

#[derive(Clone, Copy)]
struct LinkEnd {
    level_index: usize,
    point: Point,
}

fn arrows_between_levels(project: &Project) -> Vec<[LinkEnd; 2]> {
    let mut arrows = Vec::new();
    for (level_index, level) in project.levels.iter().enumerate() {
        let Some(level) = level.if_read() else { continue };
        for entity in level.entities() {
            for reference in field::references(&entity.fields).filter(|reference| reference.level != level.id)
            {
                let Ok(target_index) = project.level_index(reference.level) else { continue };
                let target =
                    project.levels[target_index].if_read().and_then(|other| other.entity(reference.entity));
                let Some(target) = target else { continue };
                let from = LinkEnd { level_index, point: entity.centre() };
                arrows.push([from, LinkEnd { level_index: target_index, point: target.centre() }]);
            }
        }
    }
    arrows
}
