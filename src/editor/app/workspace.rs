//! Carries out the actions that change only the brush, the selection, the view or the preferences.

use std::collections::BTreeSet;

use super::editor::Editor;
use crate::editor::model::{BrushAction, LayerAction, PreferenceAction, SelectionAction, Switch, ViewAction};
use crate::error::Result;
use crate::project::Layer;

impl Editor {
    pub(super) fn on_brush(&mut self, action: BrushAction) {
        let brush = &mut self.open.workspace.brush;
        match action {
            BrushAction::PickInk(ink) => self.open.workspace.pick_ink(ink),
            BrushAction::SetInk(ink) => brush.set_ink(ink),
            BrushAction::SetTool(tool) => brush.tool = tool,
            BrushAction::SetTip(tip) => brush.tip = tip,
            BrushAction::SetHollow(hollow) => brush.hollow = hollow,
            BrushAction::SetTakesEverything(takes) => brush.takes_everything = takes,
            BrushAction::ShowTileset(tileset) => brush.tileset = Some(tileset),
            BrushAction::Reseed => brush.tip.seed += 1,
            BrushAction::EndStrokeAt(cell) => brush.last_painted = cell,
        }
    }

    pub(super) fn on_layer(&mut self, action: &LayerAction) {
        let open = &mut self.open;
        match *action {
            LayerAction::Select(layer) => {
                open.workspace.layers.select(&[layer]);
                // The tools follow to a tile layer, as they do in other editors.
                if open.level().layer(layer).is_some_and(Layer::holds_tiles) {
                    open.workspace.brush.take_tiles(open.document.project());
                }
            }
            LayerAction::SelectOnly(layer) => open.workspace.layers.selected = Some(layer),
            LayerAction::Toggle(layer) => {
                let level = open.workspace.level(open.document.project());
                open.workspace.layers.toggle(level, layer);
                open.workspace.work_on_layers(open.document.project());
            }
            LayerAction::ExtendTo(layer) => {
                let level = open.workspace.level(open.document.project());
                open.workspace.layers.extend_to(level, layer);
                open.workspace.work_on_layers(open.document.project());
            }
            LayerAction::Solo(layer) => open.workspace.layers.solo = layer,
        }
    }

    pub(super) fn on_selection(&mut self, action: SelectionAction) {
        let selection = &mut self.open.workspace.selection;
        match action {
            SelectionAction::SetCells(cells) => selection.cells = cells,
            SelectionAction::SetEntities(ids) => selection.entity_ids = ids,
            SelectionAction::SetPick(pick) => selection.pick = pick.map(|pick| *pick),
        }
    }

    pub(super) fn on_view(&mut self, action: &ViewAction) -> Result<()> {
        let view = &mut self.open.workspace.view;
        match *action {
            ViewAction::ShowLevel(level) => self.enter_level(level)?,
            ViewAction::EnterNeighbour(level) => self.enter_neighbour(level)?,
            ViewAction::ShowWorld(shows) => view.world = shows,
            ViewAction::GoTo(cell) => {
                view.spotlight = Some(cell);
                view.world = false;
                self.views.map.go_to(cell, self.open.level().projection());
            }
            ViewAction::ClearSpotlight => view.spotlight = None,
            ViewAction::PinCell(cell) => view.pinned_cell = cell,
        }
        Ok(())
    }

    pub(super) fn on_preference(&mut self, action: PreferenceAction) {
        let preferences = &mut self.preferences;
        match action {
            PreferenceAction::Dock(change) => preferences.dock.apply(change),
            PreferenceAction::SetHintsRead(count) => preferences.hints_read = count,
            PreferenceAction::SetVolume(level) => preferences.volume.level = level,
            PreferenceAction::SetKeymap(keymap) => preferences.keymap = keymap,
            PreferenceAction::AllowExport(file) => preferences.allow_export(&file),
        }
    }

    pub(super) fn flip_switch(&mut self, switch: Switch) {
        let view = &mut self.open.workspace.view;
        let brush = &mut self.open.workspace.brush;
        let tip = &mut brush.tip;
        let is_on = match switch {
            Switch::World => &mut view.world,
            Switch::Grid => &mut view.grid,
            Switch::PaletteGrid => &mut self.preferences.palette_grid,
            Switch::DimOthers => &mut view.dims_others,
            Switch::Terrain => &mut view.terrain,
            Switch::HandWork => &mut view.hand_work,
            Switch::Neighbours => &mut view.neighbours,
            Switch::Automap => &mut brush.automaps,
            Switch::Minimap => &mut view.minimap,
            Switch::Animation => &mut view.animation,
            Switch::OwnFileDialog => &mut self.preferences.uses_own_file_dialog,
            Switch::LinkFiles => &mut self.preferences.links_files,
            Switch::Mute => &mut self.preferences.volume.is_muted,
            Switch::Random => &mut tip.random,
            Switch::MirrorX => &mut tip.mirror[0],
            Switch::MirrorY => &mut tip.mirror[1],
        };
        *is_on = !*is_on;
    }

    /// Ends the picking of a field's value or, if there is none, deselects everything.
    pub(super) fn deselect(&mut self) {
        let workspace = &mut self.open.workspace;
        if workspace.selection.pick.take().is_some() {
            return;
        }
        workspace.selection.select_only(None);
        workspace.rules.slot = None;
        workspace.view.pinned_cell = None;
        workspace.view.spotlight = None;
        self.open.play.shown = None;
    }
}

/// Adds a value to a set, or takes it out if it is there.
pub fn toggle<T: Ord>(set: &mut BTreeSet<T>, value: T) {
    if !set.remove(&value) {
        set.insert(value);
    }
}
