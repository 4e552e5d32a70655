//! Draws a room graph's nodes and links, and lets the pointer select, move, add and link them.

use eframe::egui::emath::TSTransform;
use eframe::egui::{
    self, Align2, Color32, FontId, Key, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, StrokeKind, Ui,
    Vec2, vec2,
};

use super::changes::{Item, add_room, link, move_node, remove};
use crate::editor::model::lock_colour;
use crate::editor::ui::theme;
use crate::project::{GraphRoom, RoomGraph, tags};

pub const NODE_SIZE: Vec2 = vec2(84.0, 36.0);
const HANDLE_RADIUS: f32 = 5.0;
const HANDLE_REACH: f32 = 20.0;
const BADGE_RADIUS: f32 = 8.0;
/// A click this near to a link selects it.
const LINK_REACH: f32 = 7.0;
const ZOOMS: [f32; 2] = [0.08, 2.0];
/// Text is left out below this zoom.
const LEAST_ZOOM_FOR_TEXT: f32 = 0.4;

/// While the canvas has the focus, Delete is for the graph and not for the map.
pub fn graph_canvas_id() -> egui::Id {
    egui::Id::unique("room graph")
}

#[derive(Clone, Copy)]
enum Drag {
    Node(usize, Vec2),
    NewLink(usize),
}

#[derive(Default)]
pub struct Canvas {
    /// From the graph to the canvas's own corner. Until the designer pans or zooms, the view fits the graph.
    view: Option<TSTransform>,
    drag: Option<Drag>,
}

/// What one frame of the canvas works on.
pub struct Scene<'a> {
    pub graph: &'a mut RoomGraph,
    pub positions: Vec<Pos2>,
    pub selected: &'a mut Option<Item>,
    pub room_at_fault: Option<usize>,
}

impl Canvas {
    pub fn fit(&mut self) {
        self.view = None;
    }

    pub fn show(&mut self, ui: &mut Ui, mut scene: Scene) {
        let (_, rect) = ui.allocate_space(ui.available_size());
        let background = ui
            .interact(rect, graph_canvas_id(), Sense::click_and_drag())
            .accessible_name("Room graph canvas");
        // A view that shows no node, as after another graph is loaded, goes back to showing them all.
        let shows_a_node = |view: &TSTransform| {
            scene
                .positions
                .iter()
                .any(|&at| node_rect(at, *view).intersects(Rect::from_min_size(Pos2::ZERO, rect.size())))
        };
        self.view.take_if(|view| !background.dragged() && !shows_a_node(view));
        let view = self.view.unwrap_or_else(|| fitted_view(&scene.positions, rect.size()));
        let to_screen = TSTransform::from_translation(rect.min.to_vec2()) * view;
        if let Some(Drag::Node(room, by)) = self.drag
            && let Some(position) = scene.positions.get_mut(room)
        {
            *position += by;
        }
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 3, theme::WELL);
        paint_graph(&painter, &scene, to_screen);

        let mut is_used = background.clicked() || background.dragged();
        for room in 0..scene.positions.len() {
            is_used |= self.interact_with_node(ui, &painter, &mut scene, room, to_screen);
        }
        Self::interact_with_background(&background, &mut scene, to_screen);
        self.pan_and_zoom(ui, &background, view, is_used);
        if is_used {
            background.request_focus();
        }
        let wants_removal = background.has_focus()
            && ui.input(|input| input.key_pressed(Key::Delete) || input.key_pressed(Key::Backspace));
        if let Some(item) = scene.selected.take_if(|_| wants_removal) {
            remove(scene.graph, item);
        }
    }

    /// A drag pans and the wheel zooms. Once the canvas is used its view holds still, whatever the graph does.
    fn pan_and_zoom(&mut self, ui: &Ui, background: &Response, mut view: TSTransform, is_used: bool) {
        view.translation += background.drag_delta();
        let pointer = ui.input(|input| input.pointer.hover_pos()).filter(|_| background.contains_pointer());
        let zoom = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 300.0).exp());
        if let Some(pointer) = pointer.filter(|_| zoom != 1.0) {
            let pivot = pointer - background.rect.min;
            let scaling = (view.scaling * zoom).clamp(ZOOMS[0], ZOOMS[1]);
            view.translation = pivot - (pivot - view.translation) * scaling / view.scaling;
            view.scaling = scaling;
            self.view = Some(view);
        } else if is_used {
            self.view = Some(view);
        }
    }

    fn interact_with_background(background: &Response, scene: &mut Scene, to_screen: TSTransform) {
        let Some(pointer) = background.interact_pointer_pos() else { return };
        if background.double_clicked() {
            let at = to_screen.inverse() * pointer;
            let nearest = (0..scene.positions.len())
                .min_by(|&a, &b| at.distance(scene.positions[a]).total_cmp(&at.distance(scene.positions[b])));
            *scene.selected = add_room(scene.graph, at, nearest);
        } else if background.clicked() {
            let ends =
                |link: usize| scene.graph.links[link].rooms.map(|room| to_screen * scene.positions[room]);
            *scene.selected = (0..scene.graph.links.len())
                .find(|&link| distance_to_line(pointer, ends(link)) < LINK_REACH)
                .map(Item::Link);
        }
    }

    /// Returns whether the node was clicked or dragged.
    fn interact_with_node(
        &mut self,
        ui: &Ui,
        painter: &Painter,
        scene: &mut Scene,
        room: usize,
        to_screen: TSTransform,
    ) -> bool {
        let rect = node_rect(scene.positions[room], to_screen);
        let is_dragged =
            matches!(self.drag, Some(Drag::Node(dragged, _) | Drag::NewLink(dragged)) if dragged == room);
        if !painter.clip_rect().intersects(rect) && !is_dragged {
            return false;
        }
        let name = scene.graph.rooms[room].name.clone();
        let sense = |part: &str, rect: Rect| {
            ui.interact(
                rect.intersect(painter.clip_rect()),
                graph_canvas_id().with((part, room)),
                Sense::click_and_drag(),
            )
        };
        let node = sense("node", rect).accessible_name(format!("Room {name}"));
        let handle_rect =
            Rect::from_center_size(rect.right_center(), Vec2::splat(rect.height().min(HANDLE_REACH)));
        let handle = sense("handle", handle_rect)
            .accessible_name(format!("Link from {name}"))
            .on_hover_text("Drag to a room to link it, or to an empty spot for a new room");
        let colour = if node.hovered() || handle.hovered() { theme::ACCENT } else { theme::DIM };
        painter.circle(
            rect.right_center(),
            HANDLE_RADIUS * to_screen.scaling.min(1.0),
            colour,
            Stroke::new(1.0, theme::VOID),
        );
        if node.clicked() || node.drag_started() {
            *scene.selected = Some(Item::Room(room));
        }
        if node.dragged() {
            let so_far = if let Some(Drag::Node(_, by)) = self.drag { by } else { Vec2::ZERO };
            self.drag = Some(Drag::Node(room, so_far + node.drag_delta() / to_screen.scaling));
        } else if node.drag_stopped() {
            self.drag = None;
            move_node(&mut scene.graph.rooms[room], scene.positions[room]);
        }
        self.interact_with_handle(&handle, painter, scene, room, to_screen);
        node.clicked() || node.dragged() || handle.dragged()
    }

    fn interact_with_handle(
        &mut self,
        handle: &Response,
        painter: &Painter,
        scene: &mut Scene,
        room: usize,
        to_screen: TSTransform,
    ) {
        let Some(pointer) = handle.interact_pointer_pos() else { return };
        if handle.dragged() {
            self.drag = Some(Drag::NewLink(room));
            painter.line_segment([handle.rect.center(), pointer], Stroke::new(2.0, theme::ACCENT));
        } else if handle.drag_stopped() {
            self.drag = None;
            let target = scene
                .positions
                .iter()
                .rposition(|&position| node_rect(position, to_screen).contains(pointer));
            if let Some(target) = target {
                *scene.selected = link(scene.graph, room, target).or(*scene.selected);
            } else if painter.clip_rect().contains(pointer) {
                *scene.selected = add_room(scene.graph, to_screen.inverse() * pointer, Some(room));
            }
        }
    }
}

fn fitted_view(positions: &[Pos2], size: Vec2) -> TSTransform {
    let bounds = if positions.is_empty() { Rect::ZERO } else { Rect::from_points(positions) }
        .expand2(NODE_SIZE * 0.75);
    let scaling = (size / bounds.size()).min_elem().clamp(ZOOMS[0], 1.0);
    TSTransform::new(size / 2.0 - bounds.center().to_vec2() * scaling, scaling)
}

fn node_rect(position: Pos2, to_screen: TSTransform) -> Rect {
    to_screen * Rect::from_center_size(position, NODE_SIZE)
}

fn distance_to_line(point: Pos2, [from, to]: [Pos2; 2]) -> f32 {
    let along = ((point - from).dot(to - from) / (to - from).length_sq().max(1.0)).clamp(0.0, 1.0);
    point.distance(from.lerp(to, along))
}

fn paint_graph(painter: &Painter, scene: &Scene, to_screen: TSTransform) {
    for (index, link) in scene.graph.links.iter().enumerate() {
        let [from, to] = link.rooms.map(|room| to_screen * scene.positions[room]);
        if *scene.selected == Some(Item::Link(index)) {
            painter.line_segment([from, to], Stroke::new(7.0, theme::ACCENT));
        }
        painter.line_segment([from, to], Stroke::new(2.0, link.lock.map_or(theme::DIM, colour_of)));
        if let Some(lock) = link.lock {
            paint_badge(painter, from.lerp(to, 0.5), lock.to_ascii_uppercase(), to_screen.scaling);
        }
    }
    for (index, room) in scene.graph.rooms.iter().enumerate() {
        let rect = node_rect(scene.positions[index], to_screen);
        if painter.clip_rect().intersects(rect) {
            let is_selected = *scene.selected == Some(Item::Room(index));
            paint_node(painter, room, rect, is_selected, scene.room_at_fault == Some(index));
        }
    }
}

fn colour_of(letter: char) -> Color32 {
    lock_colour(&letter.to_ascii_lowercase().to_string())
}

fn paint_badge(painter: &Painter, centre: Pos2, letter: char, zoom: f32) {
    painter.circle_filled(centre, BADGE_RADIUS * zoom.max(0.5), colour_of(letter));
    if zoom >= LEAST_ZOOM_FOR_TEXT {
        painter.text(
            centre,
            Align2::CENTER_CENTER,
            letter,
            FontId::proportional((12.0 * zoom).round()),
            theme::VOID,
        );
    }
}

/// An optional room has a dashed outline.
fn paint_node(painter: &Painter, room: &GraphRoom, rect: Rect, is_selected: bool, is_at_fault: bool) {
    let zoom = rect.width() / NODE_SIZE.x;
    painter.rect_filled(rect, 5.0 * zoom, if is_selected { theme::SELECTED } else { theme::CONTROL });
    let stroke = match (is_at_fault, is_selected) {
        (true, _) => Stroke::new(3.0, theme::BAD),
        (false, true) => Stroke::new(2.0, theme::ACCENT),
        (false, false) => Stroke::new(1.0, theme::DIM),
    };
    if room.is_optional() {
        let outline =
            [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom(), rect.left_top()];
        painter.extend(Shape::dashed_line(&outline, stroke, 4.0, 3.0));
    } else {
        painter.rect_stroke(rect, 5.0 * zoom, stroke, StrokeKind::Middle);
    }
    if let Some(key) = room.key {
        paint_badge(painter, rect.left_top(), key, zoom);
    }
    if zoom < LEAST_ZOOM_FOR_TEXT {
        return;
    }
    let inside = painter.with_clip_rect(rect.shrink(2.0));
    let detail = room.template.as_deref().unwrap_or(&room.tag);
    let lift = if detail.is_empty() { 0.0 } else { 6.0 * zoom };
    inside.text(
        rect.center() - vec2(0.0, lift),
        Align2::CENTER_CENTER,
        &room.name,
        FontId::proportional((13.0 * zoom).round()),
        theme::TEXT,
    );
    let colour = match room.tag.as_str() {
        tags::START => theme::GOOD,
        tags::BOSS => theme::BAD,
        _ => theme::INFO,
    };
    inside.text(
        rect.center() + vec2(0.0, 8.0 * zoom),
        Align2::CENTER_CENTER,
        detail,
        FontId::proportional((11.0 * zoom).round()),
        colour,
    );
}
