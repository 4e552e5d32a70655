//! Tiles only a part of a level, so that the editor can show a change of rules in view before the rest is done.

use std::sync::Arc;

use super::imported::intern_imported;
use super::input::{Input, SourceIndex, Target};
use super::output::TiledLayer;
use super::painted::intern_painted;
use super::pieces::pieces_over;
use super::program::{Stage, compile};
use super::tiler::Tiler;
use super::tiling::Tiling;
use crate::error::Result;
use crate::grid::{Cell, Rect, chunk_of, index_in_chunk};
use crate::rules::MAX_OUTPUT_REACH;

impl Tiler {
    /// A tiler whose tiles are right within `area`, at a cost that does not grow with the level. Beyond a margin
    /// round the area, a layer has the tiles of `old`'s layer of the same name and size, or else none.
    /// [`Self::update`] on a preview tiles everything.
    pub fn preview(input: Input, area: Rect, old: Option<&Self>) -> Result<Self> {
        if old.is_some() {
            match Self::preview_over(input.clone(), area, old) {
                Ok(preview) => return Ok(preview),
                // The old marks and the new ones together can pass a layer's limit, though neither does alone.
                Err(error) => log::debug!("the preview leaves out the old tiles: {error}"),
            }
        }
        Self::preview_over(input, area, None)
    }

    fn preview_over(input: Input, area: Rect, old: Option<&Self>) -> Result<Self> {
        let mut layers: Vec<_> = input.targets.iter().map(|target| starting_layer(target, old)).collect();
        let program = Arc::new(compile(&input, &mut layers)?);
        let mut tiling = Tiling::new(input, program, layers);
        let areas = stage_areas(&tiling.input, &tiling.program.stages, area);
        for (index, stage_area) in areas.iter().enumerate() {
            if let Some(stage_area) = *stage_area {
                intern_hand_work(&mut tiling, index, stage_area)?;
            }
        }

        let program = tiling.program.clone();
        let mut tiler = Self::before_running(tiling, 0);
        tiler.previewed = Some(area);
        for (stage, stage_area) in program.stages.iter().zip(areas) {
            tiler.run_stage(stage, &pieces_over(stage_area))?;
            tiler.tiling.tile_margins(stage, std::iter::once(area.grown(stage.margin + 1)))?;
        }
        Ok(tiler)
    }
}

fn starting_layer(target: &Target, old: Option<&Tiler>) -> TiledLayer {
    match old.and_then(|old| old.layer(&target.name)) {
        Some(layer) if layer.cells.size() == target.size() => layer.clone(),
        _ => TiledLayer::new(target.size()),
    }
}

/// The cells that each stage must tile: `area`, and all that later stages read in order to tile theirs.
fn stage_areas(input: &Input, stages: &[Stage], area: Rect) -> Vec<Option<Rect>> {
    let mut needed_by_target: Vec<Vec<Rect>> =
        input.targets.iter().map(|target| vec![area.intersection(target.size().rect())]).collect();
    let mut areas = vec![None; stages.len()];
    for (index, stage) in stages.iter().enumerate().rev() {
        let needed = stage.layers.iter().flat_map(|layer| &needed_by_target[layer.target]).copied();
        areas[index] = needed.filter(|area| !area.is_empty()).reduce(Rect::union);
        let Some(stage_area) = areas[index] else { continue };
        for &(source, reach) in &stage.reads {
            if let SourceIndex::Layer(target) = source {
                // Beyond the edge of a layer, rules may read its nearest cell.
                let read = nearest_part(input.size_of(source).rect(), stage_area.grown(reach));
                needed_by_target[target].push(read);
            }
        }
    }
    areas
}

/// The cells of `bounds` that are nearest to those of `area`.
fn nearest_part(bounds: Rect, area: Rect) -> Rect {
    Rect::spanning(bounds.nearest(area.min), bounds.nearest(area.max - Cell::new(1, 1)))
}

/// Gives the layers of a stage the marks of the tiles that are painted or imported within `area`.
fn intern_hand_work(tiling: &mut Tiling, stage: usize, area: Rect) -> Result<()> {
    let targets: Vec<_> = tiling.program.stages[stage].layers.iter().map(|layer| layer.target).collect();
    for index in targets {
        let target = &tiling.input.targets[index];
        let layer = &mut tiling.layers[index];
        let marks_before = layer.marks.len();
        for piece in pieces_over([area]) {
            if let Some(painted) = target.painted.chunks().get(chunk_of(piece.min)) {
                intern_painted(layer, piece.cells().map(|cell| painted.get(index_in_chunk(cell))))?;
            }
        }
        let stacks = target.imported.within(area.grown(MAX_OUTPUT_REACH)).map(|(_, stack)| stack);
        intern_imported(layer, stacks)?;
        if layer.marks.len() > marks_before {
            tiling.classify_marks(index);
        }
    }
    Ok(())
}
