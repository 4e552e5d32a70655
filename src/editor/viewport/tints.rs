//! The flat colours that the editor lays over cells: terrain, results of analysis, the selection and hand work.

use eframe::egui::{Color32, Id};

use super::canvas::Canvas;
use crate::editor::model::{Context, Ink, Tint, Tool};
use crate::editor::render::Frame;
use crate::editor::ui::theme;
use crate::project::TerrainLayer;
use crate::rules::{BIOME_TERRAIN, RuleSet, Terrain, TerrainCode};

pub fn add(frame: &mut Frame, canvas: &Canvas, cx: &Context) {
    add_terrain(frame, canvas, cx);
    if let Some(analysis) = &cx.results.analysis {
        for (index, tint) in analysis.tints.iter().enumerate() {
            frame.add_tint(Id::unique(("analysis", index)), tint, canvas.cells());
        }
    }
    for (index, tint) in cx.results.rule_tints().enumerate() {
        frame.add_tint(Id::unique(("rules", index)), tint, canvas.cells());
    }
    if let Some(selection) = &cx.workspace.selection.cells
        && let Some(mask) = &selection.mask
    {
        let tint = Tint {
            grid: mask.clone(),
            colours: vec![Color32::TRANSPARENT, theme::INFO.gamma_multiply(0.45)],
        };
        frame.add_tint(Id::unique("selection"), &tint, canvas.working_cells(cx));
    }
    if cx.workspace.view.hand_work {
        add_hand_work(frame, canvas, cx);
    }
}

pub fn terrain_colour(terrain: &Terrain) -> Color32 {
    theme::rgb(terrain.color).gamma_multiply(0.55)
}

fn add_terrain(frame: &mut Frame, canvas: &Canvas, cx: &Context) {
    for layer in &canvas.level.terrains {
        if shows_colours(layer, canvas, cx) {
            let tint = Tint { grid: layer.cells().clone(), colours: colours_by_code(&canvas.project.rules) };
            let lens = canvas.cells_of(canvas.level.grid_under(layer));
            frame.add_tint(Id::unique(("terrain", &layer.name)), &tint, lens);
        }
    }
}

/// A terrain layer shows in its colours on request, and where no tiles would show what it holds.
fn shows_colours(terrain: &TerrainLayer, canvas: &Canvas, cx: &Context) -> bool {
    let &Canvas { project, level, .. } = canvas;
    let makes_tiles = project.rules.lists.iter().any(|list| list.source.name() == terrain.name);
    // As in LDtk, a layer of terrain that no rule turns into tiles shows its colours.
    let is_bare_layer = !makes_tiles && level.grid_under(terrain).is_some_and(|layer| cx.shows(level, layer));
    let is_being_painted = layer_being_painted(cx) == Some(terrain.name.as_str());
    let is_painted_unseen = is_being_painted && (terrain.name == BIOME_TERRAIN || !makes_tiles);
    cx.workspace.view.terrain || is_bare_layer || is_painted_unseen
}

/// The name of the terrain layer that the tool in hand paints or erases.
fn layer_being_painted<'a>(cx: &Context<'a>) -> Option<&'a str> {
    let brush = &cx.workspace.brush;
    match brush.ink {
        Ink::Terrain(id) if brush.tool.inks() || brush.tool == Tool::Eraser => {
            Some(&cx.rules().terrain(id)?.layer)
        }
        _ => None,
    }
}

fn colours_by_code(rules: &RuleSet) -> Vec<Color32> {
    let mut colours = vec![Color32::TRANSPARENT; usize::from(TerrainCode::MAX) + 1];
    for terrain in &rules.terrains {
        colours[usize::from(terrain.code)] = terrain_colour(terrain);
    }
    colours
}

fn add_hand_work(frame: &mut Frame, canvas: &Canvas, cx: &Context) {
    let colours = [theme::ACCENT.gamma_multiply(0.5), theme::BAD.gamma_multiply(0.5)];
    for layer in &canvas.level.layers {
        let Some(tiles) = layer.tiles() else { continue };
        let painted = tiles.strata.painted();
        let has_paint = painted.chunks().iter().next().is_some();
        if has_paint && cx.shows(canvas.level, layer) {
            frame.add_hand_work(
                Id::unique(("hand work", layer.id)),
                painted,
                colours,
                canvas.cells_of(Some(layer)),
            );
        }
    }
}
