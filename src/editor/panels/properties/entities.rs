//! The properties of the selected entities. The first one's values show, and a change is made to them all.

use std::collections::BTreeSet;

use eframe::egui::Ui;
use lucide_icons::Icon;

use super::placement::{Rows, Unit};
use super::text::TextProperties;
use crate::editor::controls::fields::{self, SharedField};
use crate::editor::controls::small_command;
use crate::editor::model::{BrushAction, Command, Context, FieldHolder, Ink, SelectionCommand};
use crate::editor::ui::widgets;
use crate::formats::FileView;
use crate::id::{EntityId, LevelId};
use crate::project::Entity;

#[derive(Default)]
pub struct EntityProperties {
    summary: Option<Summary>,
    /// Until one is chosen, positions are in pixels in another editor's project, and otherwise in cells.
    unit: Option<Unit>,
    text: TextProperties,
}

/// What the selected entities have in common. Every entity of a level may be selected, so this is worked out
/// only when the project or the selection changes.
struct Summary {
    revision: u64,
    level: LevelId,
    selected_ids: BTreeSet<EntityId>,
    holder: FieldHolder,
    fields: Vec<SharedField>,
    are_one_kind: bool,
    view: FileView,
}

impl Summary {
    fn of(cx: &Context, first: &Entity) -> Self {
        Self {
            revision: cx.document.revision(),
            level: cx.level().id,
            selected_ids: cx.workspace.selection.entity_ids.clone(),
            holder: FieldHolder::Entities(selected(cx).map(|entity| entity.id).collect()),
            fields: fields::shared_fields(selected(cx).map(|entity| cx.project().fields_of(entity))),
            are_one_kind: selected(cx).all(|entity| entity.kind == first.kind),
            view: FileView::of(cx.project()),
        }
    }

    fn is_current(&self, cx: &Context) -> bool {
        self.revision == cx.document.revision()
            && self.level == cx.level().id
            && self.selected_ids == cx.workspace.selection.entity_ids
    }
}

impl EntityProperties {
    pub fn show(&mut self, ui: &mut Ui, cx: &Context) {
        let Some((first_layer, first)) = cx.workspace.selection.entities().first() else { return };
        self.summary.take_if(|summary| !summary.is_current(cx));
        let summary = self.summary.get_or_insert_with(|| Summary::of(cx, first));

        header(ui, cx, first, summary);
        self.text.show(ui, cx, first);
        let unit =
            self.unit.get_or_insert(if cx.project().is_imported() { Unit::Pixels } else { Unit::Cells });
        Rows { cx, view: &summary.view, first, layer: *first_layer }.show(ui, unit);
        ui.push_id(first.id, |ui| fields::values(ui, cx, &summary.holder, &summary.fields));
    }
}

fn selected<'a>(cx: &Context<'a>) -> impl Iterator<Item = &'a Entity> + use<'a> {
    cx.workspace.selection.entities().iter().map(|(_, entity)| entity)
}

fn header(ui: &mut Ui, cx: &Context, first: &Entity, summary: &Summary) {
    let kind_name = cx.project().kind_name(first.kind);
    let title = match cx.workspace.selection.entities().len() {
        1 => kind_name.into(),
        count if summary.are_one_kind => format!("{count} × {kind_name}"),
        count => format!("{count} entities"),
    };
    widgets::section(ui, &title, |ui| {
        small_command(ui, cx, Command::Selection(SelectionCommand::Delete));
        small_command(ui, cx, Command::Selection(SelectionCommand::Duplicate));
        if summary.are_one_kind && widgets::icon_button(ui, Icon::Settings2, "Edit its kind").clicked() {
            cx.emit(BrushAction::PickInk(Ink::Entity(first.kind)));
        }
    });
}
