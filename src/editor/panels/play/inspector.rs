//! The Inspector panel: the running game's entities, and the values of one, which can be changed live.

use eframe::egui::{Align, DragValue, Layout, RichText, ScrollArea, Ui, vec2};
use lucide_icons::Icon;

use crate::dungeon::kinds::PLAYER;
use crate::editor::model::{
    BrushAction, Command, Context, DialogRequest, Ink, Pane, PlayAction, Session, Tool,
};
use crate::editor::panels::layout::scrolling;
use crate::editor::ui::{theme, widgets};
use crate::motion::Abilities;
use crate::play::{EntitySummary, Event, PROPERTIES};
use crate::project::{Edit, Owner, component};

const LIST_WIDTH: f32 = 104.0;

pub fn show(ui: &mut Ui, cx: &Context) {
    let Some(session) = &cx.play.session else {
        without_game(ui, cx);
        return;
    };
    let entities = session.game.entities();
    let chosen = entities.iter().find(|entity| Some(entity.serial) == cx.play.inspected);
    let inspected = chosen.or(entities.first()).map(|entity| entity.serial);
    ui.horizontal_top(|ui| {
        let list_size = vec2(LIST_WIDTH, ui.available_height());
        ui.allocate_ui_with_layout(list_size, Layout::top_down(Align::Min), |ui| {
            entity_list(ui, cx, &entities, inspected);
        });
        if let Some(serial) = inspected {
            ui.vertical(|ui| scrolling(ui, "values", |ui| components(ui, cx, session, serial)));
        }
    });
}

fn without_game(ui: &mut Ui, cx: &Context) {
    widgets::hint(ui, "While the game runs, its entities are listed here, and their values can be changed.");
    let button = widgets::labelled_button(ui, Icon::User, "Edit the player");
    if button.on_hover_text("Its sprite, health, speed and jump").clicked() {
        // The Properties panel shows the kind that is on the brush. With Pan, no click places a player.
        cx.emit(BrushAction::PickInk(Ink::Entity(cx.project().player_kind().map_or(PLAYER, |kind| kind.id))));
        cx.emit(BrushAction::SetTool(Tool::Pan));
        cx.emit(Command::Pane(Pane::Properties));
    }
}

fn entity_list(ui: &mut Ui, cx: &Context, entities: &[EntitySummary], inspected: Option<u32>) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let scroll_area = ScrollArea::vertical().id_salt("entities").auto_shrink(false);
    scroll_area.show_rows(ui, widgets::ROW_HEIGHT, entities.len(), |ui, rows| {
        for EntitySummary { serial, kind, .. } in &entities[rows] {
            let is_inspected = inspected == Some(*serial);
            let row = widgets::list_row(ui, &format!("Entity {serial}: {kind}"), is_inspected, |ui| {
                widgets::clipped(ui, format!("{kind} {serial}"));
            });
            if row.clicked() {
                cx.emit(PlayAction::Inspect(*serial));
            }
        }
    });
}

fn components(ui: &mut Ui, cx: &Context, session: &Session, serial: u32) {
    let Some((components, values)) = session.game.inspect(serial) else { return };
    ui.add_enabled_ui(!session.is_replay(), |ui| {
        for component in &components {
            ui.label(RichText::new(component).small().color(theme::ACCENT));
            for &(property, value) in &values {
                if PROPERTIES[property].component == component {
                    property_row(ui, cx, serial, property, value);
                }
            }
            if component == component::WALKER && serial == session.game.pawn_serial() {
                keep_button(ui, cx, session);
            }
            if component == component::SCRIPT
                && let Some(kind) = session.game.kind_of(serial)
                && widgets::labelled_button(ui, Icon::Code, "Edit script…").clicked()
            {
                cx.emit(DialogRequest::EntityScript(kind));
            }
        }
    });
}

/// Makes fields of the player's kind from those abilities that were tuned.
fn keep_button(ui: &mut Ui, cx: &Context, session: &Session) {
    let (Some(tuning), Some(kind)) = (session.game.tuning(), cx.project().player_kind()) else { return };
    let button = widgets::labelled_button(ui, Icon::Save, "Keep for the player");
    if !button
        .on_hover_text("These values last only for this game, unless they become fields of its kind")
        .clicked()
    {
        return;
    }
    let before = Abilities::of(&kind.fields.defaults(), kind.size).fields();
    let mut edits = Vec::new();
    for (name, value) in tuning.fields().into_iter().filter(|(name, value)| before[name] != *value) {
        let mut fields = kind.fields.clone();
        fields.set_default(&name, value);
        edits.extend(fields.named(&name).map(|def| Edit::PutField(Owner::Kind(kind.id), def.clone())));
    }
    cx.emit(Edit::Named("tune the player", edits));
}

/// `property` is an index into [`PROPERTIES`].
fn property_row(ui: &mut Ui, cx: &Context, serial: u32, property: usize, mut value: f64) {
    let component = PROPERTIES[property].component;
    let label = PROPERTIES[property].name;
    widgets::row(ui, label, "", |ui| {
        let control = if PROPERTIES[property].is_switch() {
            let mut is_on = value > 0.0;
            let checkbox = ui.checkbox(&mut is_on, "");
            value = u8::from(is_on).into();
            checkbox
        } else {
            ui.add(DragValue::new(&mut value).speed(0.05).max_decimals(2).update_while_editing(false))
        };
        if control.accessible_name(format!("{component} {label}")).changed() {
            cx.emit(PlayAction::Intervene(Box::new(Event::Set { serial, property, value })));
        }
    });
}
