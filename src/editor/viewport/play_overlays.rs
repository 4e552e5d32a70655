//! Colliders, paths and sight over a running game, and the entity that is in the inspector.

use eframe::egui::{self, Color32, Mesh, Response, Ui, Vec2};

use super::{cell_shapes, shapes};
use crate::editor::model::{Context, PlayAction, PlayOverlay, PlayState, Session};
use crate::editor::render::{CellLens, Lens};
use crate::editor::ui::{theme, widgets};
use crate::grid::{Bounds, Cell, Outline, Point, Rect, Shape, Vector};
use crate::play::{Driver, Sketch, radius_of, sees};
use crate::project::Collision;

/// With more cells than this in view, none is marked.
const MAX_CELLS_MARKED: usize = 20_000;
/// A click inspects an entity whose centre is less than this many cells away.
const CLICK_REACH: f64 = 0.9;
const SPEECH_WIDTH: f32 = 280.0;
const SPEECH_PADDING: f32 = 8.0;

/// Puts the entity nearest to a click in the inspector.
pub fn inspect_clicked_entity(map: &Response, lens: Lens, cx: &Context) {
    let (Some(session), Some(pointer)) = (&cx.play.session, map.interact_pointer_pos()) else { return };
    if !map.clicked() {
        return;
    }
    let projection = session.game.tiled().level().projection();
    let clicked = projection.to_ground(projection.to_cells(lens.pixel_at(pointer)));
    let distance = |centre: Point| (centre - clicked).length();
    let near = session.game.entities().into_iter().filter(|entity| distance(entity.centre) < CLICK_REACH);
    if let Some(nearest) =
        near.min_by(|first, second| distance(first.centre).total_cmp(&distance(second.centre)))
    {
        cx.emit(PlayAction::Inspect(nearest.serial));
    }
}

pub fn paint(ui: &Ui, lens: Lens, session: &Session, play: &PlayState) {
    let lens = lens.onto(session.game.tiled().level(), None);
    if !play.overlays.is_empty() {
        paint_overlays(ui, lens, session, play);
    }
    if let Some(speech) = session.game.speech() {
        paint_speech(ui, lens.point(speech.above) - Vec2::new(0.0, lens.cell_points()), &speech.text);
    }
    if let Some(serial) = play.inspected
        && let Some(entity) = session.game.entities().into_iter().find(|entity| entity.serial == serial)
    {
        let size = Vec2::splat(lens.cell_points() * 1.2);
        widgets::outline(ui, egui::Rect::from_center_size(lens.ground(entity.centre), size), theme::ACCENT);
    }
}

/// A bubble whose foot is at `foot`, as far as it then stays in view.
fn paint_speech(ui: &Ui, foot: egui::Pos2, text: &str) {
    let galley =
        ui.painter().layout(text.into(), egui::FontId::proportional(15.0), theme::TEXT, SPEECH_WIDTH);
    let half = galley.size() / 2.0 + Vec2::splat(SPEECH_PADDING);
    let room = egui::Rect::from_center_size(
        ui.clip_rect().center(),
        (ui.clip_rect().size() - 2.0 * half).max(Vec2::ZERO),
    );
    let centre = room.clamp(foot - Vec2::new(0.0, half.y));
    ui.painter().rect_filled(egui::Rect::from_center_size(centre, 2.0 * half), 8, theme::PANEL);
    ui.painter().galley(centre - galley.size() / 2.0, galley, theme::TEXT);
}

fn paint_overlays(ui: &Ui, lens: CellLens, session: &Session, play: &PlayState) {
    let shows = |overlay| play.overlays.contains(&overlay);
    let lattice = lens.projection.lattice;
    let mut marks = CellMarks::new(lens, session.game.collision());
    if shows(PlayOverlay::Colliders) {
        marks.add_walls();
        let Rect { min, max } = marks.area;
        let corners = [min, Cell::new(max.x, min.y), max, Cell::new(min.x, max.y)];
        let ground = Bounds::from_points(corners.map(|corner| lattice.ground_centre(corner)));
        for [first, second, third, fourth] in session.game.outlines_in(ground) {
            shapes::ground_line(ui, lens, &[first, second, third, fourth, first], (1.5, theme::BAD));
        }
    }
    for sketch in session.game.sketches(session.blend()) {
        match sketch {
            Sketch::Collider { centre, half }
                if shows(PlayOverlay::Colliders) && marks.area.contains(lattice.cell_on_ground(centre)) =>
            {
                paint_collider(ui, lens, centre, half);
            }
            Sketch::Path(points) if shows(PlayOverlay::Paths) => {
                shapes::ground_line(ui, lens, &points, (2.0, theme::ACCENT))
            }
            Sketch::Link(ends) if shows(PlayOverlay::Paths) => {
                shapes::ground_line(ui, lens, &ends, (1.0, theme::DIM))
            }
            Sketch::Sight { centre, range, is_chasing } if shows(PlayOverlay::Sight) => {
                let colour = if is_chasing { theme::BAD } else { theme::INFO };
                marks.add_sight(centre, range, colour.gamma_multiply(0.2));
            }
            _ => {}
        }
    }
    ui.painter().add(marks.mesh);
    if shows(PlayOverlay::Paths)
        && let Driver::Bot(bot) = &session.driver
    {
        shapes::ground_line(ui, lens, &bot.path(&session.game), (2.0, theme::INFO));
    }
}

fn paint_collider(ui: &Ui, lens: CellLens, centre: Point, half: Vector) {
    let is_disc = lens.projection.lattice.is_hexagonal();
    let half = if is_disc { Vector::splat(radius_of(half.x)) } else { half };
    let outline = Outline::through(
        &[centre - half, centre + half],
        if is_disc { &Shape::Ellipse } else { &Shape::Box },
    );
    shapes::ground_line(ui, lens, &outline.edge(), (1.5, theme::GOOD));
}

/// Coloured cells, gathered in one mesh.
struct CellMarks<'a> {
    lens: CellLens,
    collision: &'a Collision,
    /// The cells that may be marked.
    area: Rect,
    mesh: Mesh,
}

impl<'a> CellMarks<'a> {
    fn new(lens: CellLens, collision: &'a Collision) -> Self {
        let visible = lens.visible();
        let area = if visible.size().area() <= MAX_CELLS_MARKED { visible } else { Rect::default() };
        Self { lens, collision, area, mesh: Mesh::default() }
    }

    /// Marks the solid cells that border on open ones.
    fn add_walls(&mut self) {
        let is_open = |cell| !self.collision.is_solid(cell);
        for cell in self.area.cells() {
            if !is_open(cell) && self.collision.lattice().neighbours(cell).any(is_open) {
                cell_shapes::add_cell(&mut self.mesh, self.lens, cell, theme::BAD.gamma_multiply(0.3));
            }
        }
    }

    /// Marks the open cells that can be seen from `eye`.
    fn add_sight(&mut self, eye: Point, range: f64, colour: Color32) {
        let lattice = self.collision.lattice();
        // The rows of a staggered grid are half as far apart as its cells.
        let reach = if lattice.stagger().is_some() { 2.0 * range } else { range };
        let near = Rect::of(lattice.cell_on_ground(eye)).grown(reach.ceil() as i32).intersection(self.area);
        for cell in near.cells() {
            if !self.collision.is_solid(cell) && sees(self.collision, eye, lattice.ground_centre(cell), range)
            {
                cell_shapes::add_cell(&mut self.mesh, self.lens, cell, colour);
            }
        }
    }
}
