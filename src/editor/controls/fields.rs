//! Typed fields: setting their values, and defining them.

use eframe::egui::{self, RichText, Ui};
use lucide_icons::Icon;

use crate::editor::tools::{Holder, Pick};
use crate::editor::{View, theme, widgets};
use crate::field::{Field, FieldType, Fields, Reference};
use crate::grid::MAX_SIDE;
use crate::names::unused;
use crate::project::{Edit, Entity, FieldChange, Project};

/// Of a level's entities in a drop-down list; any other is picked on the map.
const MOST_LISTED: usize = 300;

/// The fields that all of `each` have. A change is made to them all.
pub fn values(ui: &mut Ui, view: &mut View, holder: &Holder, each: &[Fields]) {
    let (project, level) = (view.document.project(), view.document.level());
    for (name, field) in each.iter().take(1).flatten() {
        let is_alike =
            |other: &Field| (other.item_type(), other.is_list()) == (field.item_type(), field.is_list());
        if !each.iter().all(|fields| fields.get(name).is_some_and(is_alike)) {
            continue;
        }
        let mut value = field.clone();
        let is_mixed = each.iter().any(|fields| fields[name] != *field);
        let pick = ui.push_id(name, |ui| labelled(ui, project, name, name, is_mixed, &mut value, true)).inner;
        if let Some(index) = pick {
            view.state.picking =
                Some(Pick { level: level.id, holder: holder.clone(), name: name.clone(), value, index });
            view.state.world = false;
        } else if value != *field {
            view.edit(holder.set(project, level, name, &value));
        }
    }
}

/// Returns the index of an item that is to be picked on the map.
fn labelled(
    ui: &mut Ui,
    project: &Project,
    label: &str,
    name: &str,
    is_mixed: bool,
    field: &mut Field,
    picks: bool,
) -> Option<usize> {
    let label = if is_mixed { format!("≠ {label}") } else { label.into() };
    let help = if is_mixed { "They differ; this is the first one's. A change sets them all" } else { name };
    let Field::List(item_type, items) = field else {
        return widgets::row(ui, &label, help, |ui| item(ui, project, name, field, picks)).then_some(0);
    };
    let mut pick = widgets::row(ui, &label, help, |ui| {
        let added = widgets::icon_button(ui, Icon::Plus, &format!("Add to {name}")).clicked();
        ui.label(RichText::new(format!("{} × {}", items.len(), item_type.name())).small().color(theme::DIM));
        items.extend(added.then(|| item_type.blank(&project.enums)));
        (added && picks && matches!(item_type, FieldType::Point | FieldType::Reference))
            .then(|| items.len() - 1)
    });
    let mut removed = None;
    for (index, value) in items.iter_mut().enumerate() {
        let name = format!("{name} {}", index + 1);
        ui.push_id(index, |ui| {
            ui.horizontal(|ui| {
                ui.add_space(widgets::LABEL_WIDTH - 22.0);
                removed = widgets::icon_button(ui, Icon::X, &format!("Remove {name}"))
                    .clicked()
                    .then_some(index)
                    .or(removed);
                pick = item(ui, project, &name, value, picks).then_some(index).or(pick);
            })
        });
    }
    removed.map(|index| items.remove(index)).map_or(pick, |_| None)
}

/// Returns whether it is to be picked on the map.
fn item(ui: &mut Ui, project: &Project, name: &str, field: &mut Field, picks: bool) -> bool {
    let width = ui.available_width() - 8.0;
    match field {
        Field::Bool(value) => _ = ui.checkbox(value, "").accessible_name(name),
        Field::Integer(value) => {
            // A drag field holds a float, which would round a large number.
            let mut shown = *value;
            if widgets::number(ui, name, &mut shown, i64::MIN..=i64::MAX).changed() {
                *value = shown;
            }
        }
        Field::Float(value) => _ = widgets::number(ui, name, value, f64::MIN..=f64::MAX),
        Field::Text(value) => {
            *value = widgets::text_field(ui, name, value, width).unwrap_or_else(|| value.clone())
        }
        Field::Enum { of, value } => {
            let options = project.enums.get(of).into_iter().flatten().cloned();
            widgets::choice(ui, name, width, value, options, String::clone);
        }
        Field::Colour(channels) => {
            _ = ui.name_inputs(name, |ui| ui.color_edit_button_srgba_unmultiplied(channels))
        }
        Field::Point(point) => {
            widgets::point(ui, name, point, -f64::from(MAX_SIDE)..=f64::from(MAX_SIDE), 0.1)
        }
        Field::Reference(to) => reference(ui, project, name, to, width - 22.0),
        Field::List(..) => {}
    }
    let is_on_map = picks && matches!(field, Field::Point(_) | Field::Reference(_));
    is_on_map && widgets::icon_button(ui, Icon::Crosshair, &format!("Pick {name} on the map")).clicked()
}

fn reference(ui: &mut Ui, project: &Project, name: &str, to: &mut Option<Reference>, width: f32) {
    let describe = |entity: &Entity| format!("{} {}", entity.kind, entity.cell());
    let text = match to.map(|to| project.resolve(to)) {
        None => "nothing".into(),
        Some(None) => "an entity that is gone".into(),
        Some(Some((level, entity))) => format!("{}: {}", level.name, describe(entity)),
    };
    let list = |ui: &mut Ui| {
        if ui.button("nothing").clicked() {
            *to = None;
        }
        for level in &project.levels {
            ui.menu_button(&level.name, |ui| {
                egui::ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
                    for entity in level
                        .entities()
                        .take(MOST_LISTED)
                        .filter(|entity| ui.button(describe(entity)).clicked())
                    {
                        *to = Some(Reference { level: level.id, entity: entity.id });
                    }
                })
            })
            .response
            .accessible_name(format!("In {}", level.name));
        }
    };
    let button = ui.add_sized([width, ui.spacing().interact_size.y], egui::Button::new(&text).truncate());
    egui::Popup::menu(&button.accessible_name(name).on_hover_text(text))
        .show(|ui| egui::ScrollArea::vertical().max_height(400.0).show(ui, list));
}

/// Each field's name, type and value, and a button that adds one.
pub fn definitions(ui: &mut Ui, view: &mut View, fields: &Fields) -> Option<FieldChange> {
    let mut change = None;
    for (name, field) in fields {
        let card = egui::Frame::new().fill(theme::RAISED).corner_radius(4).inner_margin(4);
        let new = ui.push_id(name, |ui| card.show(ui, |ui| definition(ui, view, name, field)).inner).inner;
        if new.as_ref().is_none_or(|new| (&new.0, &new.1) != (name, field)) {
            change = Some(FieldChange { old: Some(name.clone()), new });
        }
    }
    if widgets::labelled_button(ui, Icon::Plus, "Add field").clicked() {
        let name = unused("field", |name| fields.contains_key(name));
        change = Some(FieldChange { old: None, new: Some((name, Field::Integer(0))) });
    }
    change
}

/// The field as it is to be, unless it is to be removed.
fn definition(ui: &mut Ui, view: &mut View, name: &str, field: &Field) -> Option<(String, Field)> {
    let project = view.document.project();
    let (mut new_name, mut item_type, mut is_list, mut is_removed) =
        (name.to_owned(), field.item_type(), field.is_list(), false);
    let new_enum = FieldType::Enum(unused(name, |name| project.enums.contains_key(name)));
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        new_name = widgets::text_field(ui, &format!("Name of {name}"), name, ui.available_width() - 152.0)
            .unwrap_or(name.into());
        let enums = project.enums.keys().cloned().map(FieldType::Enum).chain([new_enum.clone()]);
        let label = |it: &FieldType| if *it == new_enum { "new enum".into() } else { it.name().to_owned() };
        widgets::choice(
            ui,
            &format!("Type of {name}"),
            86.0,
            &mut item_type,
            FieldType::PLAIN.into_iter().chain(enums),
            label,
        );
        is_list ^= widgets::icon_toggle(ui, Icon::List, &format!("Make {name} a list"), is_list).clicked();
        is_removed = widgets::icon_button(ui, Icon::Trash, &format!("Remove field {name}")).clicked();
    });
    let mut value = field.clone();
    if let FieldType::Enum(of) = &item_type {
        let options = project.enums.get(of).map(|options| options.join(", "));
        let typed = widgets::row(
            ui,
            "Options",
            "Separate them with commas. One that you retype in place is renamed everywhere",
            |ui| {
                widgets::text_field(
                    ui,
                    &format!("Options of {of}"),
                    options.as_deref().unwrap_or_default(),
                    ui.available_width() - 8.0,
                )
            },
        );
        if let Some(text) = typed
            .or((item_type == new_enum && item_type != field.item_type()).then(|| "first, second".into()))
        {
            view.edit(Edit::SetEnum(of.clone(), widgets::comma_separated(&text)));
        }
    }
    labelled(ui, project, "Value", &format!("Value of {name}"), false, &mut value, false);
    if (&item_type, is_list) != (&field.item_type(), field.is_list()) {
        let blank = match item_type {
            _ if is_list => Field::List(item_type, Vec::new()),
            FieldType::Enum(of) if !project.enums.contains_key(&of) => {
                Field::Enum { of, value: "first".into() }
            }
            _ => item_type.blank(&project.enums),
        };
        value = field
            .converted_like(&blank)
            .filter(|_| !is_list && !matches!(blank, Field::Enum { .. }))
            .unwrap_or(blank);
    }
    (!is_removed).then_some((new_name, value))
}
