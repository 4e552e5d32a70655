//! Other people's projects get a companion only for what is Warren's own. Nothing here writes a file.

use std::path::{Path, PathBuf};

use crate::formats::companion::{open_ldtk, open_tiled};
use crate::formats::shared::{Changes, FileChange, Report, has_extension};
use crate::grid::Cell;
use crate::project::{Edit, LevelEdit, Project};
use crate::rules::RuleEdit;

fn files_below(folder: &Path, found: &mut Vec<PathBuf>) {
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        if entry.file_type().unwrap().is_dir() {
            files_below(&entry.path(), found);
        } else if ["tmx", "tmj", "ldtk"].iter().any(|extension| has_extension(&entry.path(), extension)) {
            found.push(entry.path());
        }
    }
}

/// Moves an entity, and paints a tile that a layer has already on another of its cells.
fn small_edit(project: &Project) -> Edit {
    let level = &project.levels[0];
    let mut edits: Vec<_> = level
        .entities()
        .take(1)
        .map(|entity| LevelEdit::put_entity(entity.clone().moved(Cell::new(1, 0))))
        .collect();
    for layer in level.layers.iter().filter(|layer| !level.is_locked(layer)) {
        if let Some((cell, paint)) = layer.tiles().and_then(|tiles| tiles.strata.painted().filled().next()) {
            edits.push(LevelEdit::PaintTiles {
                layer: layer.id,
                cells: vec![Cell::new(cell.x ^ 1, cell.y)],
                paint,
            });
            break;
        }
    }
    Edit::Several(edits.into_iter().map(|edit| edit.in_level(level.id)).collect())
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn the_corpus_gets_a_companion_only_for_a_new_slot() {
    let mut paths = Vec::new();
    files_below(Path::new(&std::env::var_os("WARREN_CORPUS").unwrap()), &mut paths);
    let mut opened_count = 0;
    let mut faults = Vec::new();
    for path in paths {
        let opened = if has_extension(&path, "ldtk") { open_ldtk(&path) } else { open_tiled(&path) };
        let Ok((imported, source)) = opened else { continue };
        opened_count += 1;
        let project = imported.project;
        let changes_for = |edit: &Edit| {
            let mut changes = Changes::default();
            source.save(&project.edited(edit)?, &mut changes, &mut Report::default()).map(|_| changes)
        };
        let add_slot = RuleEdit::AddSlot { id: project.rules.slots.id_for("mine"), name: "mine".into() };
        for (edit, is_warrens) in [(small_edit(&project), false), (add_slot.into(), true)] {
            let changes =
                changes_for(&edit).unwrap_or_else(|problem| panic!("{}: {problem}", path.display()));
            for (file, change) in changes.iter() {
                let text = match change {
                    FileChange::Created(bytes) => String::from_utf8_lossy(bytes).into_owned(),
                    FileChange::Edited(_) | FileChange::Removed => String::new(),
                };
                let holds_more =
                    ["\"levels\"", "\"kinds\"", "\"tilesets\""].iter().any(|key| text.contains(key));
                if has_extension(file, "warren") != is_warrens || holds_more {
                    faults.push(format!("{} after \"{}\": {text:.900}", file.display(), edit.label()));
                }
            }
        }
    }
    assert!(opened_count > 100);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
