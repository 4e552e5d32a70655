//! Warnings about edits that only a comparison with the opened project can tell from what LDtk had.

use serde_json::Value;

use crate::formats::ldtk::export::Description;
use crate::formats::ldtk::metadata::Metadata;
use crate::formats::shared::{Members, Report};
use crate::project::Level;

/// `old` is the level as it was opened, unless it is new.
pub fn note_level(description: &Description, index: usize, old: Option<&Level>, report: &mut Report) {
    let level = &description.project().levels[index];
    let is_moved = old.is_none_or(|old| old.position != level.position);
    let is_resized = old.is_none_or(|old| old.size != level.size);
    if description.is_in_linear_world(index) && is_moved && !is_resized {
        report.note("in a linear world, LDtk places the levels by their order");
    }
    if (is_moved || is_resized) && description.is_off_world_grid(index) {
        report.note(format!("level \"{}\" does not fit its world's grid, as LDtk expects", level.name));
    }
    for layer in old.iter().flat_map(|old| old.cell_layers()).filter(|layer| level.layer(layer.id).is_none())
    {
        let is_in_another = description.project().levels.iter().any(|other| other.layer(layer.id).is_some());
        if is_in_another && layer.has_content() {
            report.note(format!(
                "all levels have the same layers, so \"{}\" stays as an empty one",
                layer.name
            ));
        }
    }
    for layer in level.layers.iter().filter(|layer| layer.image().is_some()) {
        if old.and_then(|old| old.layer(layer.id)).is_some_and(|opened| opened.style != layer.style) {
            report.note("LDtk always shows a level's background, and fits it to the level itself");
        }
    }
}

/// LDtk can write pictures and maps of each level beside the project.
pub fn note_other_outputs(metadata: &Metadata, report: &mut Report) {
    let has_pictures = image_export_mode(&metadata.settings).is_some_and(|mode| mode != "None");
    if has_pictures || ["exportTiled", "simplifiedExport", "exportPng"].iter().any(|key| metadata.is_set(key))
    {
        report.note(
            "the pictures and maps that LDtk exports on saving stay as they are until LDtk saves again",
        );
    }
}

fn image_export_mode(settings: &Members) -> Option<&str> {
    settings.get("imageExportMode").and_then(Value::as_str)
}
