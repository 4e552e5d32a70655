//! Drawing the dock, and dragging its tabs and dividers.

use eframe::egui::accesskit::Role;
use eframe::egui::{
    Align, Button, CursorIcon, DragAndDrop, Frame, Id, LayerId, Layout, Order, Panel, Pos2, Rect, RichText,
    ScrollArea, Sense, StrokeKind, TextStyle, Ui, UiBuilder, Vec2, WidgetInfo, vec2,
};
use lucide_icons::Icon;

use super::layout::{Dock, DockChange, Edge, Group, PaneId, Place, Side};
use super::measure::{self, Claim};
use crate::editor::ui::{theme, widgets};

/// The height of each row of tabs.
const HEADER_HEIGHT: f32 = 30.0;
const HEADER_MARGIN: Vec2 = vec2(5.0, 3.0);
const HEADER_BUTTON_WIDTH: f32 = 22.0;
const BODY_MARGIN: Vec2 = vec2(10.0, 4.0);
const DIVIDER_WIDTH: f32 = 5.0;
const LOWEST_BODY: f32 = 44.0;
const NARROWEST_SIDE: f32 = 250.0;
const LOWEST_BOTTOM: f32 = 100.0;
/// The sides leave the map at least this wide and high.
const SMALLEST_MAP: f32 = 280.0;
/// A tab that is dropped on the map this near to an edge docks there.
const DROP_STRIP: Vec2 = vec2(90.0, 120.0);

/// What the panels hold.
pub trait Tabs<P> {
    fn title(&self, pane: P) -> &str;
    /// How wide a panel must be for its controls to fit.
    fn least_width(&self, pane: P) -> f32;
    /// The number of buttons that a panel has beside the tabs.
    fn button_count(&self, pane: P) -> usize;
    fn button(&mut self, ui: &mut Ui, pane: P, index: usize);
    fn content(&mut self, ui: &mut Ui, pane: P);
}

/// Shows the dock, and returns what the designer did to it. The caller applies the changes afterwards, so that none
/// pulls a panel away in mid-frame while text is being typed in it.
pub fn show<P: PaneId>(ui: &mut Ui, dock: &Dock<P>, tabs: &mut impl Tabs<P>) -> Vec<DockChange<P>> {
    let mut view = DockView { tabs, changes: Vec::new() };
    let window_size = ui.available_size();
    for edge in Edge::ALL {
        let side = dock.side(edge);
        if !side.groups.is_empty() {
            view.side(ui, edge, side, window_size);
        }
    }
    let map = ui.available_rect_before_wrap();
    view.drop_zone(ui, map.with_max_x(map.left() + DROP_STRIP.x), Place::Last(Edge::Left));
    view.drop_zone(ui, map.with_min_x(map.right() - DROP_STRIP.x), Place::Last(Edge::Right));
    view.drop_zone(ui, map.with_min_y(map.bottom() - DROP_STRIP.y), Place::Last(Edge::Bottom));
    if !view.changes.is_empty() {
        ui.ctx().request_repaint();
    }
    view.changes
}

/// The value of an axis indexes egui's vectors.
#[derive(Clone, Copy)]
enum Axis {
    Horizontal = 0,
    Vertical = 1,
}

impl Axis {
    /// The axis along which the groups of a side lie.
    fn along(edge: Edge) -> Self {
        if edge == Edge::Bottom { Self::Horizontal } else { Self::Vertical }
    }

    fn across(edge: Edge) -> Self {
        if edge == Edge::Bottom { Self::Vertical } else { Self::Horizontal }
    }

    fn of(self, position: Pos2) -> f32 {
        position[self as usize]
    }

    /// The part of `rect` between two coordinates on this axis.
    fn slice(self, mut rect: Rect, from: f32, to: f32) -> Rect {
        rect.min[self as usize] = from;
        rect.max[self as usize] = to;
        rect
    }

    fn first(self, rect: Rect, length: f32) -> Rect {
        self.slice(rect, self.of(rect.min), self.of(rect.min) + length)
    }

    fn last(self, rect: Rect, length: f32) -> Rect {
        self.slice(rect, self.of(rect.max) - length, self.of(rect.max))
    }
}

/// Groups below the map lie side by side, so folding one would free no room.
fn can_fold(edge: Edge) -> bool {
    edge != Edge::Bottom
}

fn is_open<P>(group: &Group<P>, edge: Edge) -> bool {
    !(group.folded && can_fold(edge))
}

/// One frame of the dock.
struct DockView<'a, P> {
    tabs: &'a mut dyn Tabs<P>,
    changes: Vec<DockChange<P>>,
}

impl<P: PaneId> DockView<'_, P> {
    fn side(&mut self, ui: &mut Ui, edge: Edge, side: &Side<P>, window_size: Vec2) {
        let (panel, largest) = match edge {
            Edge::Left => (Panel::left("left"), (window_size.x - SMALLEST_MAP) / 2.0),
            Edge::Right => (Panel::right("right"), ui.available_width() - SMALLEST_MAP),
            Edge::Bottom => (Panel::bottom("bottom"), window_size.y - SMALLEST_MAP),
        };
        let smallest = if edge == Edge::Bottom { LOWEST_BOTTOM } else { NARROWEST_SIDE };
        let widths = side.groups.iter().map(|group| self.least_width(group));
        let wanted = if edge == Edge::Bottom { smallest } else { widths.fold(smallest, f32::max) };
        // `clamp` would panic in a small window, where `largest` is the smaller of the two.
        let bounded = |size: f32| size.max(wanted).min(largest).max(smallest);
        let panel =
            panel.frame(Frame::new().fill(theme::PANEL)).resizable(false).exact_size(bounded(side.size));
        panel.show(ui, |ui| {
            let rect = ui.max_rect();
            ui.expand_to_include_rect(rect);
            self.groups(ui, edge, &side.groups);
            if let Some(size) = dragged_side_size(ui, edge, rect) {
                self.changes.push(DockChange::ResizeSide(edge, bounded(size)));
            }
        });
    }

    /// It goes by all tabs, so that choosing one does not resize the group.
    fn least_width(&self, group: &Group<P>) -> f32 {
        group.tabs.iter().map(|&tab| self.tabs.least_width(tab)).fold(NARROWEST_SIDE, f32::max)
    }

    /// How many tabs are in each row of a group that is `width` wide.
    fn tab_rows(&self, ui: &Ui, group: &Group<P>, width: f32) -> Vec<usize> {
        let font = TextStyle::Button.resolve(ui.style());
        let mut widths = Vec::new();
        for &tab in &group.tabs {
            let title = ui.painter().layout_no_wrap(self.tabs.title(tab).into(), font.clone(), theme::TEXT);
            widths.push(title.size().x + 2.0 * ui.spacing().button_padding.x);
        }
        measure::tab_rows(&widths, width - 2.0 * HEADER_MARGIN.x, HEADER_BUTTON_WIDTH)
    }

    fn claim(&self, ui: &Ui, group: &Group<P>, edge: Edge) -> Claim {
        if edge == Edge::Bottom {
            return Claim { least: self.least_width(group), share: group.share };
        }
        let header = HEADER_HEIGHT * self.tab_rows(ui, group, ui.max_rect().width()).len() as f32;
        if group.folded {
            Claim { least: header, share: 0.0 }
        } else {
            Claim { least: header + LOWEST_BODY, share: group.share }
        }
    }

    /// A side with more groups than it has room for scrolls.
    fn groups(&mut self, ui: &mut Ui, edge: Edge, groups: &[Group<P>]) {
        let axis = Axis::along(edge);
        let room = ui.max_rect().size()[axis as usize];
        let claims: Vec<_> = groups.iter().map(|group| self.claim(ui, group, edge)).collect();
        let least: f32 = claims.iter().map(|claim| claim.least).sum();
        if least <= room {
            self.place_groups(ui, edge, groups, &claims);
            return;
        }
        let is_across = edge == Edge::Bottom;
        ScrollArea::new([is_across, !is_across]).auto_shrink(false).show(ui, |ui| {
            ui.expand_to_include_rect(axis.first(ui.max_rect(), least));
            self.place_groups(ui, edge, groups, &claims);
        });
    }

    fn place_groups(&mut self, ui: &mut Ui, edge: Edge, groups: &[Group<P>], claims: &[Claim]) {
        let side_rect = ui.max_rect();
        let axis = Axis::along(edge);
        let lengths = measure::lengths(claims, side_rect.size()[axis as usize]);
        let mut start = axis.of(side_rect.min);
        for (index, (group, &length)) in groups.iter().zip(&lengths).enumerate() {
            let rect = axis.slice(side_rect, start.round(), (start + length).round());
            start += length;
            let body = self.group(ui, rect, group, edge);
            let zones = [
                (axis.first(body, length / 4.0), Place::Before(edge, index)),
                (axis.last(body, length / 4.0), Place::Before(edge, index + 1)),
                (rect, Place::Among(edge, index)),
            ];
            if let Some((zone, place)) = zones.into_iter().find(|&(zone, _)| is_pointer_in(ui, zone)) {
                self.drop_zone(ui, zone, place);
            }

            let Some(next) = groups.get(index + 1) else { continue };
            if !is_open(group, edge) || !is_open(next, edge) {
                continue;
            }
            let name = format!("Resize {:?}", group.tabs[0]);
            if let Some(pointer) = divider(ui, axis.last(rect, DIVIDER_WIDTH), axis, &name) {
                let both = group.share + next.share;
                let both_lengths = length + lengths[index + 1];
                let dragged_length = axis.of(pointer) - axis.of(rect.min);
                let longest = both_lengths - claims[index + 1].least;
                let share = both * dragged_length.min(longest).max(claims[index].least) / both_lengths;
                self.changes.push(DockChange::ResizeGroups {
                    edge,
                    first: index,
                    shares: [share, both - share],
                });
            }
        }
    }

    /// Lights the zone while a tab is dragged over it, and moves the tab to `place` when it is dropped.
    fn drop_zone(&mut self, ui: &Ui, zone: Rect, place: Place) {
        let Some(pane) = DragAndDrop::payload::<P>(ui.ctx()) else { return };
        if !is_pointer_in(ui, zone) {
            return;
        }
        let painter = ui.ctx().layer_painter(LayerId::new(Order::Foreground, Id::unique("drop zone")));
        let fill = theme::ACCENT.gamma_multiply(0.18);
        painter.rect(zone.shrink(2.0), 4, fill, (1.5, theme::ACCENT), StrokeKind::Inside);
        if ui.input(|input| input.pointer.any_released()) {
            self.changes.push(DockChange::Move(*pane, place));
        }
    }

    /// Returns where the group's body is.
    fn group(&mut self, ui: &mut Ui, rect: Rect, group: &Group<P>, edge: Edge) -> Rect {
        let pane = group.front;
        let is_open = is_open(group, edge);
        let rows = self.tab_rows(ui, group, rect.width());
        let (header_rect, body_rect) =
            rect.split_top_bottom_at_y(rect.top() + HEADER_HEIGHT * rows.len() as f32);
        ui.painter().rect_filled(header_rect, 0, theme::RAISED);
        let mut tabs = group.tabs.iter().copied();
        let mut header = self.tab_row(ui, header_rect, 0, group, tabs.by_ref().take(rows[0]));
        for (row, &count) in rows.iter().enumerate().skip(1) {
            self.tab_row(ui, header_rect, row, group, tabs.by_ref().take(count));
        }

        let button_count = self.tabs.button_count(pane);
        let buttons_fit = header.available_width() >= HEADER_BUTTON_WIDTH * (button_count + 1) as f32;
        widgets::from_right(&mut header, |ui| {
            if can_fold(edge) {
                self.fold_button(ui, group);
            }
            if buttons_fit && is_open {
                for index in (0..button_count).rev() {
                    self.tabs.button(ui, pane, index);
                }
            }
        });
        if !is_open {
            return body_rect;
        }

        let builder = UiBuilder::new().id_salt((pane, "body")).layout(Layout::top_down(Align::Min));
        let mut body = clipped_child(ui, builder, body_rect, BODY_MARGIN);
        // It scrolls both ways, so that content that is too wide cannot push the panel wider frame by frame.
        let area = ScrollArea::both().auto_shrink(false).min_scrolled_height(0.0);
        area.show(&mut body, |ui| {
            if !buttons_fit && button_count > 0 {
                ui.horizontal(|ui| {
                    for index in 0..button_count {
                        self.tabs.button(ui, pane, index);
                    }
                });
            }
            self.tabs.content(ui, pane);
        });
        body_rect
    }

    /// Returns the row, to add buttons to.
    fn tab_row(
        &mut self,
        ui: &mut Ui,
        header: Rect,
        row: usize,
        group: &Group<P>,
        tabs: impl Iterator<Item = P>,
    ) -> Ui {
        let top = header.top() + HEADER_HEIGHT * row as f32;
        let rect = Axis::Vertical.slice(header, top, top + HEADER_HEIGHT);
        let layout = Layout::left_to_right(Align::Center);
        let builder = UiBuilder::new().id_salt((group.front, "tabs", row)).layout(layout);
        let mut ui = clipped_child(ui, builder, rect, HEADER_MARGIN);
        ui.spacing_mut().item_spacing.x = 0.0;
        for tab in tabs {
            self.tab(&mut ui, tab, group);
        }
        ui
    }

    fn fold_button(&mut self, ui: &mut Ui, group: &Group<P>) {
        let icon = if group.folded { Icon::ChevronDown } else { Icon::ChevronUp };
        let verb = if group.folded { "Unfold" } else { "Fold" };
        if widgets::icon_button(ui, icon, &format!("{verb} {:?}", group.front)).clicked() {
            self.changes.push(DockChange::SetFolded(group.front, !group.folded));
        }
    }

    fn tab(&mut self, ui: &mut Ui, pane: P, group: &Group<P>) {
        let is_in_front = pane == group.front && !group.folded;
        let colour = if is_in_front { theme::TEXT } else { theme::DIM };
        let title = RichText::new(self.tabs.title(pane)).color(colour);
        let response = ui.add(Button::new(title).frame_when_inactive(false).sense(Sense::click_and_drag()));
        if is_in_front {
            let underline = response.rect.shrink(5.0).x_range();
            ui.painter().hline(underline, response.rect.bottom() + 2.0, (2.0, theme::ACCENT));
        }
        response.dnd_set_drag_payload(pane);
        if response.clicked() {
            self.changes.push(DockChange::BringToFront(pane));
        }
        response
            .on_hover_text("Drag to dock it elsewhere; right-click for more")
            .context_menu(|ui| self.tab_menu(ui, pane));
    }

    fn tab_menu(&mut self, ui: &mut Ui, pane: P) {
        for (edge, label) in
            [(Edge::Left, "Dock left"), (Edge::Right, "Dock right"), (Edge::Bottom, "Dock below")]
        {
            if ui.button(label).clicked() {
                self.changes.push(DockChange::Move(pane, Place::Last(edge)));
            }
        }
        if ui.button("Close panel").clicked() {
            self.changes.push(DockChange::Close(pane));
        }
    }
}

fn clipped_child(ui: &mut Ui, builder: UiBuilder, rect: Rect, margin: Vec2) -> Ui {
    let mut child = ui.new_child(builder.max_rect(rect.shrink2(margin)));
    child.set_clip_rect(rect.intersect(ui.clip_rect()));
    child
}

fn is_pointer_in(ui: &Ui, zone: Rect) -> bool {
    ui.ctx().pointer_interact_pos().is_some_and(|pointer| zone.contains(pointer))
}

/// Shows the divider between a side and the map. While it is dragged, returns the size that the side should have.
fn dragged_side_size(ui: &Ui, edge: Edge, side: Rect) -> Option<f32> {
    let axis = Axis::across(edge);
    let name = format!("Resize the {edge:?} side");
    if edge == Edge::Left {
        let pointer = divider(ui, axis.last(side, DIVIDER_WIDTH), axis, &name)?;
        Some(axis.of(pointer) - axis.of(side.min))
    } else {
        let pointer = divider(ui, axis.first(side, DIVIDER_WIDTH), axis, &name)?;
        Some(axis.of(side.max) - axis.of(pointer))
    }
}

/// Shows a divider that moves along `axis`. While it is dragged, returns where the pointer is.
fn divider(ui: &Ui, rect: Rect, axis: Axis, name: &str) -> Option<Pos2> {
    let response = ui.interact(rect, Id::unique(name), Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Splitter, true, name));
    if response.hovered() || response.dragged() {
        ui.ctx().set_cursor_icon(match axis {
            Axis::Horizontal => CursorIcon::ResizeHorizontal,
            Axis::Vertical => CursorIcon::ResizeVertical,
        });
        ui.painter().rect_filled(rect.shrink(1.0), 1, theme::SELECTED);
    }
    if response.dragged() { response.interact_pointer_pos() } else { None }
}
