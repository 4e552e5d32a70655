//! The control for one field's value, which depends on its type.

use eframe::egui::{RichText, Ui};
use lucide_icons::Icon;

use super::{file, multiline, reference, tile};
use crate::editor::model::Context;
use crate::editor::ui::{theme, widgets};
use crate::field::{Field, FieldType, Limits};
use crate::grid::MAX_SIDE;

const ICON_BUTTON_WIDTH: f32 = 22.0;

/// Whether points and references have a button that picks them on the map.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MapPicking {
    Offered,
    NotOffered,
}

#[derive(Clone, Copy)]
pub struct FieldInput<'a> {
    pub cx: &'a Context<'a>,
    pub picking: MapPicking,
    pub limits: Limits,
}

impl FieldInput<'_> {
    /// A labelled row, and for a list a row for each item. `name` is for screen readers.
    /// Returns the index of the item that the designer wants to pick on the map.
    pub fn show(self, ui: &mut Ui, label: &str, help: &str, name: &str, field: &mut Field) -> Option<usize> {
        let Field::List(item_type, items) = field else {
            let wants_pick = widgets::row(ui, label, help, |ui| self.item(ui, name, field));
            return wants_pick.then_some(0);
        };
        let mut picked = None;
        if widgets::row(ui, label, help, |ui| list_header(ui, name, item_type, items.len())) {
            items.push(self.limits.hold(item_type.blank(&self.cx.project().enums)));
            if self.can_pick(item_type) {
                picked = Some(items.len() - 1);
            }
        }
        let mut removed = None;
        for (index, item) in items.iter_mut().enumerate() {
            let item_name = format!("{name} {}", index + 1);
            ui.push_id(index, |ui| {
                ui.horizontal(|ui| {
                    ui.add_space(widgets::LABEL_WIDTH - ICON_BUTTON_WIDTH);
                    if widgets::icon_button(ui, Icon::X, &format!("Remove {item_name}")).clicked() {
                        removed = Some(index);
                    }
                    if self.item(ui, &item_name, item) {
                        picked = Some(index);
                    }
                });
            });
        }
        if let Some(index) = removed {
            items.remove(index);
            return None;
        }
        picked
    }

    fn can_pick(self, item_type: &FieldType) -> bool {
        self.picking == MapPicking::Offered && matches!(item_type, FieldType::Point | FieldType::Reference)
    }

    /// The control for a single value. Returns whether the designer wants to pick it on the map.
    pub fn item(self, ui: &mut Ui, name: &str, item: &mut Field) -> bool {
        let width = ui.available_width() - 8.0;
        let Limits { min, max } = self.limits;
        match item {
            Field::Bool(value) => {
                ui.checkbox(value, "").accessible_name(name);
            }
            Field::Integer(value) => {
                // A drag field holds a float, which would round a large number that is merely shown.
                let mut shown = *value;
                let range = min.map_or(i64::MIN, |min| min.round() as i64)
                    ..=max.map_or(i64::MAX, |max| max.round() as i64);
                if widgets::number(ui, name, &mut shown, range).changed() {
                    *value = shown;
                }
            }
            Field::Float(value) => {
                widgets::number(ui, name, value, min.unwrap_or(f64::MIN)..=max.unwrap_or(f64::MAX));
            }
            Field::Text(value) if !value.contains('\n') => {
                if let Some(text) = widgets::text_field(ui, name, value, width) {
                    *value = text;
                }
            }
            Field::Text(value) | Field::Multiline(value) => multiline::show(ui, name, value, width),
            Field::File(path) => file::show(ui, self.cx, name, path, width - ICON_BUTTON_WIDTH - 8.0),
            Field::Tile(block) => tile::show(ui, self.cx, name, block),
            Field::Class(of) => {
                ui.label(RichText::new(of.as_str()).color(theme::DIM));
            }
            Field::Enum { of, value } => {
                let options = self.cx.project().enums.get(of).into_iter().flatten().cloned();
                widgets::choice(ui, name, width, value, options, String::clone);
            }
            Field::Colour(channels) => {
                ui.name_inputs(name, |ui| ui.color_edit_button_srgba_unmultiplied(channels));
            }
            Field::Point(point) => {
                let limit = f64::from(MAX_SIDE);
                widgets::point(ui, name, [&mut point.x, &mut point.y], -limit..=limit, 0.1);
            }
            Field::Reference(target) => reference::show(ui, self.cx, name, target, width - ICON_BUTTON_WIDTH),
            // The items of a list are never lists themselves.
            Field::List(..) => {}
        }
        self.can_pick(&item.item_type())
            && widgets::icon_button(ui, Icon::Crosshair, &format!("Pick {name} on the map")).clicked()
    }
}

/// Returns whether the designer asked for another item.
fn list_header(ui: &mut Ui, name: &str, item_type: &FieldType, length: usize) -> bool {
    let wants_item = widgets::icon_button(ui, Icon::Plus, &format!("Add to {name}")).clicked();
    ui.label(RichText::new(format!("{length} × {}", item_type.name())).small().color(theme::DIM));
    wants_item
}
