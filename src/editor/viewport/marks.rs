//! What the editor draws over the map: never part of an export.

use std::collections::HashMap;

use eframe::egui::{Color32, Shape, StrokeKind, Ui};

use super::Lens;
use crate::editor::dock::Pane;
use crate::editor::gpu::{Frame, Tint};
use crate::editor::state::{Ink, State};
use crate::editor::tools::{self, Tool};
use crate::editor::{theme, widgets};
use crate::grid::{Cell, Grid, Rect};
use crate::id::Id;
use crate::project::{Document, Level};
use crate::rules::BIOME_TERRAIN;
use crate::tileset::Paint;

/// Below this many points a cell, a grid would be a grey wash.
const GRID_FROM: f32 = 5.0;

/// Terrain shows in its colours on request, and while painting a layer that has no tiles of its own.
pub fn tint(frame: &mut Frame, lens: Lens, document: &Document, state: &State) {
    let (rules, level) = (&document.project().rules, document.level());
    let painting = match state.ink {
        Ink::Terrain(id) if state.tool.inks() || state.tool == Tool::Eraser => {
            rules.terrain(id).map(|it| it.layer.as_str())
        }
        _ => None,
    };
    let mut colours = vec![Color32::TRANSPARENT; 256];
    rules
        .terrains
        .iter()
        .for_each(|it| colours[usize::from(it.id)] = theme::rgb(it.color).gamma_multiply(0.55));
    let is_read = |name: &str| rules.lists.iter().any(|list| list.source.name() == name);
    for terrain in &level.terrains {
        let (name, layer) = (terrain.name.as_str(), level.grid_under(terrain));
        // As in LDtk, a layer of terrain that no rule turns into tiles shows its colours.
        let is_bare = layer.is_some_and(|layer| state.shows(level, layer) && !is_read(name));
        let is_painted = painting == Some(name) && (name == BIOME_TERRAIN || !is_read(name));
        if state.show_terrain || is_bare || is_painted {
            frame.tint(
                Tint { grid: terrain.cells().clone(), colours: colours.clone() },
                lens.onto(level, layer),
            );
        }
    }
    let overlays = state.insight.findings.iter().flat_map(|findings| findings.tints.iter().cloned());
    overlays.chain(state.workbench.tints()).for_each(|tint| frame.tint(tint, lens.onto(level, None)));
    if let Some(grid) = state.selection.as_ref().and_then(|selection| selection.mask.clone()) {
        let tint = Tint { grid, colours: vec![Color32::TRANSPARENT, theme::INFO.gamma_multiply(0.45)] };
        frame.tint(tint, lens.onto(level, tools::working_layer(document, state)));
    }
}

/// For each layer, what was painted on it and the same as marks: 1 for a tile, 2 for an erased cell.
#[derive(Default)]
pub struct HandWork(HashMap<Id, (Grid<Paint>, Grid<u8>)>);

impl HandWork {
    pub fn tint(&mut self, frame: &mut Frame, lens: Lens, level: &Level, state: &State) {
        let mut known = std::mem::take(&mut self.0);
        let colours =
            vec![Color32::TRANSPARENT, theme::ACCENT.gamma_multiply(0.5), theme::BAD.gamma_multiply(0.5)];
        for layer in level.layers.iter().filter(|layer| state.show_hand_work && state.shows(level, layer)) {
            let painted = layer.tiles.painted();
            let blank = || (Grid::new(painted.size()), Grid::new(painted.size()));
            let (seen, mut marks) =
                known.remove(&layer.id).filter(|it| it.0.size() == painted.size()).unwrap_or_else(blank);
            let mark =
                |paint: Paint| if paint == Paint::ERASED { 2 } else { u8::from(paint.tile().is_some()) };
            for area in painted.changes(&seen) {
                marks.update(&area.cells().collect::<Vec<_>>(), |cell, _| mark(painted.get(cell)));
            }
            if marks.chunks().iter().next().is_some() {
                frame.tint(
                    Tint { grid: marks.clone(), colours: colours.clone() },
                    lens.onto(level, Some(layer)),
                );
            }
            self.0.insert(layer.id, (painted.clone(), marks));
        }
    }
}

pub fn paint(ui: &Ui, lens: Lens, document: &Document, state: &State) {
    let level = document.level();
    let layer = tools::working_layer(document, state);
    let (working, own) = (lens.onto(level, layer), lens.onto(level, None));
    if state.show_grid && working.cell_points() >= GRID_FROM {
        grid(ui, working, layer.map_or(level.size, |layer| layer.tiles.painted().size()).rect());
    }
    super::overlays::paint(ui, lens, level, &state.insight);
    if let Some(selection) = &state.selection {
        let (fill, width) = if selection.mask.is_some() { (0.0, 0.5) } else { (0.12, 1.5) };
        let rect = working.rect(selection.bounds);
        ui.painter().rect(
            rect,
            0,
            theme::INFO.gamma_multiply(fill),
            (width, theme::INFO),
            StrokeKind::Outside,
        );
    }
    let pinned = state.workbench.pinned.filter(|_| state.preferences.dock.is_shown(Pane::Why));
    for cell in pinned.into_iter().chain(state.spotlight) {
        widgets::outline(ui, own.rect(Rect::of(cell)).expand(1.5), theme::ACCENT);
    }
    let area = working.rect(tools::painter(document, state).mirrored_area());
    let (seen, centre) = (area.intersect(lens.screen), area.center());
    let axes = [
        [[centre.x, seen.top()], [centre.x, seen.bottom()]],
        [[seen.left(), centre.y], [seen.right(), centre.y]],
    ];
    for (ends, _) in axes.into_iter().zip(state.brush.mirror).filter(|(_, on)| *on && seen.is_positive()) {
        ui.painter().extend(Shape::dashed_line(&ends.map(Into::into), (1.5, theme::ACCENT), 8.0, 6.0));
    }
}

fn grid(ui: &Ui, lens: super::camera::CellLens, whole: Rect) {
    let cells = lens.visible().intersection(whole);
    if cells.is_empty() {
        return;
    }
    let (area, corner) = (lens.rect(cells), |x, y| lens.point(Cell::new(x, y).point()));
    // Grey, which shows on light art as on dark.
    let stroke = (1.0 / ui.pixels_per_point(), Color32::from_rgba_unmultiplied(128, 128, 128, 72));
    (cells.min.x..=cells.max.x).for_each(|x| _ = ui.painter().vline(corner(x, 0).x, area.y_range(), stroke));
    (cells.min.y..=cells.max.y).for_each(|y| _ = ui.painter().hline(area.x_range(), corner(0, y).y, stroke));
}
