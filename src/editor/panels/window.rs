//! Lays the bars and the dock out in the window, and says which panel each tab of the dock shows.

use eframe::egui::Ui;

use super::changes::ChangesPanel;
use super::console::ConsolePanel;
use super::layers::LayersPanel;
use super::level_list::LevelList;
use super::objects::ObjectList;
use super::properties::PropertiesPanel;
use super::room_graph::RoomGraphPanel;
use super::rules::RulesPanel;
use super::search::SearchPanel;
use super::slots::SlotsPanel;
use super::why::WhyPanel;
use super::{generator, history, levels, paint, play, problems, status, toolbar};
use crate::editor::controls::small_command;
use crate::editor::model::{
    Command, Context, LayerCommand, LevelCommand, Overlay, Pane, PreferenceAction, Switch,
};
use crate::editor::ui::dock::{self, Tabs};
use crate::rules::RulePlace;

/// The widths that the panels' controls are laid out for.
const PANEL_WIDTH: f32 = 268.0;
const WIDE_PANEL_WIDTH: f32 = 340.0;

/// What the panels remember between frames, for one project.
#[derive(Default)]
pub struct Panels {
    changes: ChangesPanel,
    console: ConsolePanel,
    layers: LayersPanel,
    levels: LevelList,
    objects: ObjectList,
    properties: PropertiesPanel,
    room_graph: RoomGraphPanel,
    rules: RulesPanel,
    search: SearchPanel,
    slots: SlotsPanel,
    why: WhyPanel,
}

impl Panels {
    /// Leaves the rest of `ui` for the map. Returns the rule that is under the pointer.
    pub fn show(&mut self, ui: &mut Ui, cx: &Context) -> Option<RulePlace> {
        toolbar::top_bar(ui, cx);
        status::show(ui, cx);
        let mut tabs = PanelTabs { panels: self, cx, hovered_rule: None };
        for change in dock::show(ui, &cx.preferences.dock, &mut tabs) {
            cx.emit(PreferenceAction::Dock(change));
        }
        toolbar::tool_strip(ui, cx);
        tabs.hovered_rule
    }
}

/// The panels as the dock sees them, for one frame.
struct PanelTabs<'a> {
    panels: &'a mut Panels,
    cx: &'a Context<'a>,
    hovered_rule: Option<RulePlace>,
}

impl Tabs<Pane> for PanelTabs<'_> {
    fn title(&self, pane: Pane) -> &str {
        Command::Pane(pane).entry().label
    }

    fn least_width(&self, pane: Pane) -> f32 {
        if matches!(pane, Pane::Rules | Pane::Console | Pane::RoomGraph) {
            WIDE_PANEL_WIDTH
        } else {
            PANEL_WIDTH
        }
    }

    fn button_count(&self, pane: Pane) -> usize {
        header_commands(pane).len()
    }

    fn button(&mut self, ui: &mut Ui, pane: Pane, index: usize) {
        small_command(ui, self.cx, header_commands(pane)[index]);
    }

    fn content(&mut self, ui: &mut Ui, pane: Pane) {
        let Self { panels, cx, hovered_rule } = self;
        match pane {
            Pane::Generator => generator::show(ui, cx),
            Pane::Levels => levels::show(ui, cx, &mut panels.levels),
            Pane::Layers => panels.layers.show(ui, cx),
            Pane::Problems => problems::show(ui, cx),
            Pane::Paint => paint::show(ui, cx),
            Pane::Why => panels.why.show(ui, cx, hovered_rule),
            Pane::Properties => panels.properties.show(ui, cx),
            Pane::Runs => play::runs::show(ui, cx),
            Pane::Sound => play::sound::show(ui, cx),
            Pane::History => history::show(ui, cx),
            Pane::Objects => panels.objects.show(ui, cx),
            Pane::Rules => panels.rules.show(ui, cx, hovered_rule),
            Pane::Slots => panels.slots.show(ui, cx),
            Pane::Inspector => play::inspector::show(ui, cx),
            Pane::Console => panels.console.show(ui, cx),
            Pane::RoomGraph => panels.room_graph.show(ui, cx),
            Pane::Search => panels.search.show(ui, cx),
            Pane::Changes => panels.changes.show(ui, cx),
            Pane::Log => play::log::show(ui, cx),
        }
    }
}

/// The commands that have a button beside a panel's tab.
fn header_commands(pane: Pane) -> &'static [Command] {
    match pane {
        Pane::Generator => &[Command::BrowseSeeds, Command::Stages, Command::LoadPreset, Command::SavePreset],
        Pane::RoomGraph => &[Command::LoadGraph, Command::SaveGraph],
        Pane::Levels => &[
            Command::Switch(Switch::World),
            Command::Level(LevelCommand::Add),
            Command::Level(LevelCommand::Duplicate),
            Command::Level(LevelCommand::Remove),
        ],
        Pane::Layers => &[
            Command::Switch(Switch::DimOthers),
            Command::Layer(LayerCommand::Add),
            Command::Layer(LayerCommand::Group),
            Command::Layer(LayerCommand::Duplicate),
            Command::Layer(LayerCommand::Remove),
        ],
        Pane::Problems => &[
            Command::Overlay(Overlay::Graph),
            Command::Overlay(Overlay::Path),
            Command::Overlay(Overlay::Distance),
            Command::Overlay(Overlay::Zones),
            Command::Overlay(Overlay::Reach),
        ],
        _ => &[],
    }
}
