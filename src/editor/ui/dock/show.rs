//! Drawing the dock, and dragging its tabs and dividers.

use eframe::egui::accesskit::Role;
use eframe::egui::{
    self, CursorIcon, DragAndDrop, Frame, Panel, Rect, Sense, Ui, UiBuilder, Vec2, WidgetInfo, vec2,
};
use lucide_icons::Icon;

use super::{Dock, Edge, Group, Pane, Place};
use crate::editor::commands::Command;
use crate::editor::{View, panels, theme, widgets};

const HEADER: f32 = 30.0;
const DIVIDER: f32 = 5.0;
const MARGIN: Vec2 = vec2(10.0, 4.0);
/// The least that a group's length can be dragged to.
const SHORTEST: f32 = 56.0;
/// What the sides leave of the window, at least.
const MAP_SIDE: f32 = 280.0;

impl Edge {
    /// The axis along which its groups lie.
    fn axis(self) -> usize {
        usize::from(self != Self::Bottom)
    }
}

/// The panels draw from a copy, and changes to the layout wait for the end, so that none pulls a panel away in
/// mid-frame with text still being typed in it.
type Change = Box<dyn FnOnce(&mut Dock)>;

pub fn show(ui: &mut Ui, view: &mut View) {
    let (dock, mut changes) = (view.state.preferences.dock.clone(), Vec::<Change>::new());
    let whole = ui.available_size();
    for (edge, side) in Edge::ALL.into_iter().zip(&dock.sides).filter(|(_, side)| !side.groups.is_empty()) {
        let (panel, least, most) = match edge {
            Edge::Left => (Panel::left("left"), 250.0, (whole.x - MAP_SIDE) / 2.0),
            Edge::Right => (Panel::right("right"), 250.0, ui.available_width() - MAP_SIDE),
            Edge::Bottom => (Panel::bottom("bottom"), 100.0, whole.y - MAP_SIDE),
        };
        let size = side.size.min(most).max(least);
        panel.frame(Frame::new().fill(theme::PANEL)).resizable(false).exact_size(size).show(ui, |ui| {
            let rect = ui.max_rect();
            ui.expand_to_include_rect(rect);
            groups(ui, view, edge, &side.groups, &mut changes);
            let (grip, grown): (_, fn(Rect, egui::Pos2) -> f32) = match edge {
                Edge::Left => (rect.with_min_x(rect.right() - DIVIDER), |rect, at| at.x - rect.left()),
                Edge::Right => (rect.with_max_x(rect.left() + DIVIDER), |rect, at| rect.right() - at.x),
                Edge::Bottom => (rect.with_max_y(rect.top() + DIVIDER), |rect, at| rect.bottom() - at.y),
            };
            if let Some(at) = divider(ui, grip, 1 - edge.axis(), &format!("Resize the {edge:?} side")) {
                changes.push(Box::new(move |dock| {
                    dock.sides[edge as usize].size = grown(rect, at).min(most).max(least)
                }));
            }
        });
    }
    let map = ui.available_rect_before_wrap();
    let strips = [
        map.with_max_x(map.left() + 90.0),
        map.with_min_x(map.right() - 90.0),
        map.with_min_y(map.bottom() - 120.0),
    ];
    for (edge, strip) in Edge::ALL.into_iter().zip(strips) {
        drop_zone(ui, strip, Place::Before(edge, usize::MAX), &mut changes);
    }
    if !changes.is_empty() {
        changes.into_iter().for_each(|change| change(&mut view.state.preferences.dock));
        ui.ctx().request_repaint();
    }
}

/// Where the pointer is, while it drags the divider.
fn divider(ui: &Ui, rect: Rect, axis: usize, name: &str) -> Option<egui::Pos2> {
    let response = ui.interact(rect, egui::Id::unique(name), Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Splitter, true, name));
    if response.hovered() || response.dragged() {
        ui.ctx().set_cursor_icon([CursorIcon::ResizeHorizontal, CursorIcon::ResizeVertical][axis]);
        ui.painter().rect_filled(rect.shrink(1.0), 1, theme::SELECTED);
    }
    response.interact_pointer_pos().filter(|_| response.dragged())
}

/// The part of `rect` from one coordinate to another on an axis.
fn slice(mut rect: Rect, axis: usize, from: f32, to: f32) -> Rect {
    (rect.min[axis], rect.max[axis]) = (from, to);
    rect
}

fn groups(ui: &mut Ui, view: &mut View, edge: Edge, groups: &[Group], changes: &mut Vec<Change>) {
    let (side, axis) = (ui.max_rect(), edge.axis());
    let is_folded = |group: &Group| group.folded && edge != Edge::Bottom;
    let shares: f32 = groups.iter().filter(|it| !is_folded(it)).map(|group| group.share).sum();
    let per_share =
        (side.size()[axis] - HEADER * groups.iter().filter(|it| is_folded(it)).count() as f32) / shares;
    let mut start = side.min[axis];
    for (index, group) in groups.iter().enumerate() {
        let length = if is_folded(group) { HEADER } else { group.share * per_share };
        let rect = slice(side, axis, start.round(), (start + length).round());
        start += length;
        show_group(ui, view, rect, group, edge, changes);
        let (body, quarter) = (rect.with_min_y(rect.top() + HEADER), length / 4.0);
        let first = slice(body, axis, body.min[axis], body.min[axis] + quarter);
        let last = slice(body, axis, body.max[axis] - quarter, body.max[axis]);
        let _ = drop_zone(ui, first, Place::Before(edge, index), changes)
            || drop_zone(ui, last, Place::Before(edge, index + 1), changes)
            || drop_zone(ui, rect, Place::Among(edge, index), changes);
        let Some(next) = groups.get(index + 1).filter(|next| !is_folded(next) && !is_folded(group)) else {
            continue;
        };
        let (grip, both) =
            (slice(rect, axis, rect.max[axis] - DIVIDER, rect.max[axis]), group.share + next.share);
        if let Some(at) = divider(ui, grip, axis, &format!("Resize {:?}", group.tabs[0])) {
            let least = (SHORTEST / per_share).min(both / 2.0);
            let share = ((at[axis] - rect.min[axis]) / per_share).clamp(least, both - least);
            changes.push(Box::new(move |dock| {
                let groups = &mut dock.sides[edge as usize].groups;
                (groups[index].share, groups[index + 1].share) = (share, both - share);
            }));
        }
    }
}

/// Returns whether a tab is being dragged over it.
fn drop_zone(ui: &Ui, zone: Rect, place: Place, changes: &mut Vec<Change>) -> bool {
    let is_over = ui.ctx().pointer_interact_pos().is_some_and(|at| zone.contains(at));
    let Some(&pane) = DragAndDrop::payload::<Pane>(ui.ctx()).as_deref().filter(|_| is_over) else {
        return false;
    };
    let painter =
        ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Foreground, egui::Id::unique("drop zone")));
    painter.rect(
        zone.shrink(2.0),
        4,
        theme::ACCENT.gamma_multiply(0.18),
        (1.5, theme::ACCENT),
        egui::StrokeKind::Inside,
    );
    if ui.input(|input| input.pointer.any_released()) {
        changes.push(Box::new(move |dock| dock.put(pane, place)));
    }
    true
}

fn show_group(
    ui: &mut Ui,
    view: &mut View,
    rect: Rect,
    group: &Group,
    edge: Edge,
    changes: &mut Vec<Change>,
) {
    let (header, body) = rect.split_top_bottom_at_y(rect.top() + HEADER);
    ui.painter().rect_filled(header, 0, theme::RAISED);
    let child = |ui: &mut Ui, part: &str, outer: Rect, margin: Vec2, layout| {
        let builder =
            UiBuilder::new().id_salt((group.front, part)).max_rect(outer.shrink2(margin)).layout(layout);
        let mut child = ui.new_child(builder);
        child.set_clip_rect(outer.intersect(ui.clip_rect()));
        child
    };
    let mut bar = child(ui, "tabs", header, vec2(5.0, 3.0), egui::Layout::left_to_right(egui::Align::Center));
    bar.spacing_mut().item_spacing.x = 0.0;
    group.tabs.iter().for_each(|&pane| tab(&mut bar, pane, group, changes));
    let (buttons, is_open) = (panels::buttons_of(group.front), !group.folded || edge == Edge::Bottom);
    let have_room = bar.available_width() >= 22.0 * (buttons.len() + 1) as f32;
    widgets::from_right(&mut bar, |ui| {
        let (icon, verb) = if is_open { (Icon::ChevronUp, "Fold") } else { (Icon::ChevronDown, "Unfold") };
        let pane = group.front;
        if edge != Edge::Bottom && widgets::icon_button(ui, icon, &format!("{verb} {pane:?}")).clicked() {
            changes.push(Box::new(move |dock| {
                dock.group_mut(pane).into_iter().for_each(|it| it.folded = is_open)
            }));
        }
        buttons
            .iter()
            .rev()
            .filter(|_| have_room && is_open)
            .for_each(|&it| widgets::small_command(ui, view, it));
    });
    if is_open {
        let mut content = child(ui, "body", body, MARGIN, egui::Layout::top_down(egui::Align::Min));
        if !have_room && !buttons.is_empty() {
            content.horizontal(|ui| {
                buttons.iter().for_each(|&command| widgets::small_command(ui, view, command))
            });
        }
        panels::show_pane(&mut content, view, group.front);
    }
}

fn tab(ui: &mut Ui, pane: Pane, group: &Group, changes: &mut Vec<Change>) {
    let is_front = pane == group.front && !group.folded;
    let text = egui::RichText::new(Command::Pane(pane).entry().label).color(if is_front {
        theme::TEXT
    } else {
        theme::DIM
    });
    let response = ui.add(egui::Button::new(text).frame_when_inactive(false).sense(Sense::click_and_drag()));
    if is_front {
        ui.painter().hline(
            response.rect.shrink(5.0).x_range(),
            response.rect.bottom() + 2.0,
            (2.0, theme::ACCENT),
        );
    }
    response.dnd_set_drag_payload(pane);
    if response.clicked() {
        changes.push(Box::new(move |dock| dock.reveal(pane)));
    }
    response.on_hover_text("Drag to dock it elsewhere; right-click for more").context_menu(|ui| {
        for (edge, label) in Edge::ALL.into_iter().zip(["Dock left", "Dock right", "Dock below"]) {
            if ui.button(label).clicked() {
                changes.push(Box::new(move |dock| dock.put(pane, Place::Before(edge, usize::MAX))));
            }
        }
        if ui.button("Close panel").clicked() {
            changes.push(Box::new(move |dock| dock.close(pane)));
        }
    });
}
