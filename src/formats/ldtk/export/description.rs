//! A project made ready to be written: its definitions are settled, and each level is cut into parts.

use std::sync::Arc;

use rayon::prelude::*;

use super::enums::ExportedEnums;
use super::exporter::Exporter;
use super::field_defs::ExportedField;
use super::kinds::ExportedKinds;
use super::places::Places;
use super::references::EntityParts;
use super::stack::{Part, Stack};
use super::uids::Uids;
use crate::error::{Context, Result, ensure};
use crate::formats::shared::{Members, Report};
use crate::project::{Level, Project, TiledLevel};

/// This many levels are tiled side by side, which bounds the memory that their tiles take.
const LEVELS_AT_ONCE: usize = 16;

pub struct Description<'a> {
    pub(super) exporter: Exporter<'a>,
    pub(super) enums: ExportedEnums,
    pub(super) kinds: ExportedKinds,
    pub(super) level_fields: Vec<ExportedField>,
    pub(super) stack: Stack<'a>,
    /// The top one first.
    pub(super) layer_defs: Vec<Members>,
    pub(super) places: Places,
    /// The parts of each level.
    pub(super) parts: Vec<Vec<Part>>,
    pub(super) entity_parts: EntityParts,
}

impl<'a> Description<'a> {
    /// Only the levels at the indices `to_tile` get their tiles. The others must have the layers that they were
    /// imported with.
    pub fn new(mut exporter: Exporter<'a>, to_tile: &[usize]) -> Result<Self> {
        let project = exporter.project;
        for level in &project.levels {
            ensure_square_cells(level).within(|| place_of(level))?;
        }
        exporter.add_own_sheets()?;
        let enums = exporter.enums();
        let level_values = project.levels.iter().map(|level| &level.fields);
        let imported_fields = &exporter.metadata.level_fields;
        let level_fields =
            exporter.field_defs("level", &project.level_fields, level_values, imported_fields, &enums)?;

        let mut stack = Stack::default();
        exporter.add_imported_defs(&mut stack);
        exporter.add_int_grids(&mut stack);
        let running = exporter.add_imported_rules(&mut stack, &level_fields, &enums)?;
        let parts = cut_levels(&mut exporter, &running, to_tile, &mut stack)?;

        let kinds = exporter.kinds(&parts, &enums)?;
        let layer_defs = exporter.layer_defs(&mut stack, &level_fields);
        let places = exporter.places();
        Ok(Self {
            exporter,
            enums,
            kinds,
            level_fields,
            stack,
            layer_defs,
            places,
            parts,
            entity_parts: EntityParts::new(),
        })
    }

    pub fn project(&self) -> &'a Project {
        self.exporter.project
    }

    pub fn exporter(&self) -> &Exporter<'a> {
        &self.exporter
    }

    /// The uids that have been given out, and the warnings.
    pub fn finish(self) -> (Uids, Report) {
        (self.exporter.uids, self.exporter.report)
    }
}

/// `running` is the project with its rules as LDtk will run them.
fn cut_levels(
    exporter: &mut Exporter,
    running: &Project,
    to_tile: &[usize],
    stack: &mut Stack,
) -> Result<Vec<Vec<Part>>> {
    let mut parts = vec![None; running.levels.len()];
    for indices in to_tile.chunks(LEVELS_AT_ONCE) {
        let switches: Vec<_> =
            indices.iter().map(|&index| exporter.biome_switches(&running.levels[index], stack)).collect();
        let known = exporter.tiled.filter(|tiled| has_same_input(tiled, running));
        let tile = |(&index, switches): (&usize, &Option<_>)| {
            if let Some(tiled) = known.filter(|tiled| tiled.level_index() == index && switches.is_none()) {
                return Ok(tiled.clone());
            }
            let project = switches.as_ref().map_or_else(|| Ok(running.clone()), |edit| running.edited(edit));
            TiledLevel::new(project?, index).within(|| place_of(&running.levels[index]))
        };
        let levels: Vec<_> = indices.par_iter().zip(&switches).map(tile).collect::<Result<_>>()?;
        for tiled in levels {
            let cut = exporter.level_parts(&tiled, stack).within(|| place_of(tiled.level()))?;
            parts[tiled.level_index()] = Some(cut);
        }
    }
    let levels = running.levels.iter().zip(parts);
    Ok(levels.map(|(level, cut)| cut.unwrap_or_else(|| exporter.untiled_parts(level, stack))).collect())
}

fn has_same_input(tiled: &TiledLevel, project: &Project) -> bool {
    let index = tiled.level_index();
    Arc::ptr_eq(&tiled.project().rules, &project.rules)
        && Arc::ptr_eq(&tiled.project().levels[index], &project.levels[index])
}

fn ensure_square_cells(level: &Level) -> Result<()> {
    ensure!(level.lattice.is_orthogonal(), "it is {}, and LDtk has only orthogonal grids", level.lattice);
    let mut cell_sizes = level.layers.iter().map(|layer| level.cell_size_of(layer)).chain([level.cell_size]);
    ensure!(cell_sizes.all(|size| size.width == size.height), "its cells are not square, as LDtk's must be");
    Ok(())
}

fn place_of(level: &Level) -> String {
    format!("level \"{}\"", level.name)
}
