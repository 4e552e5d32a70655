//! The merge of a map or a tileset, from text to text, and the text of a map that goes to another folder.

use std::path::Path;

use serde_json::Value;

use super::object_ids::tell_new_parts_apart;
use super::schema::TiledSchema;
use super::tile_ids::{keep_used_tilesets, share_numbering};
use super::tree::{free_orphans, read_map};
use super::writing::{MapWriter, Parts, parts_of};
use crate::error::{Context, Error, Result, ensure};
use crate::formats::merge::{Levels, Merger, OWNER, References, Sides, is_same, items_mut};
use crate::formats::shared::{SourceFile, folder_of, has_extension, related_path, resolved_path};
use crate::formats::tiled::read::{ProjectFile, parse};
use crate::formats::tiled::save::{Dialect, NodeText, patch_node};

const REFERENCES: References = References {
    entities: ["objects", "id"],
    target: |property| property.get("value").filter(|id| property["type"] == "object" && **id != 0),
};

/// Returns the merged text of the file at `name`.
pub fn merge(name: &Path, files: Sides<&SourceFile>, merger: &mut Merger) -> Result<String> {
    let schema = TiledSchema::default();
    let outcome = if has_extension(name, "tsx") || has_extension(name, "tsj") {
        let read = |file: &SourceFile| read_tileset(name, &file.text).in_file(&file.path);
        merge_tilesets(name, &schema, files.try_map(read)?.as_ref(), files.ours, merger)
    } else {
        let stored = files.try_map(|file| read_map(name, file, &schema.table))?;
        merger.place.level = name.file_stem().map(|stem| stem.to_string_lossy().into());
        merge_maps(name, &schema, &stored, files, merger)
    };
    Ok(outcome.unwrap_or_else(|misfit| files.of(merger.give_up(&misfit)).text.to_string()))
}

fn merge_maps(
    name: &Path,
    schema: &TiledSchema,
    stored: &Sides<Value>,
    files: Sides<&SourceFile>,
    merger: &mut Merger,
) -> Result<String> {
    let is_infinite = stored.as_ref().map(|map| map["infinite"] == true);
    ensure!(is_infinite.all() == [is_infinite.base; 3], "one side has changed whether the map is infinite");
    let mut maps = stored.clone();
    share_numbering(&mut maps, &schema.table, &folder_of(name)?)?;
    let types = ProjectFile::above(name, &mut Vec::new()).map(|project| project.types).unwrap_or_default();
    let renumbered = tell_new_parts_apart(&mut maps, &types);
    for map in maps.as_mut().all() {
        schema.note_cells(map);
    }
    let mut merged = schema.merge_level(maps.as_ref(), merger)?;
    keep_used_tilesets(&mut merged, maps.as_ref(), &schema.table, merger);
    REFERENCES.note_lost(maps.as_ref(), &merged, merger);
    for layer in free_orphans(&mut merged) {
        merger
            .warnings
            .push(format!("layer {layer} is in no group now, since its own was removed or moved into it"));
    }

    let dialects = files.try_map(|file| Dialect::of(&file.text))?;
    let roots =
        files.zip(dialects.as_ref()).try_map(|(file, dialect)| NodeText::root(&file.text, dialect))?;
    let mut parts = roots.zip(stored.as_ref()).try_map(|(root, map)| parts_of(root, map, schema))?;
    let moved: Vec<_> = renumbered
        .iter()
        .filter_map(|(new, old)| Some((new.as_str(), parts.theirs.remove(old.as_str())?)))
        .collect();
    parts.theirs.extend(moved);
    let writer =
        MapWriter { schema, merged: &merged, ours: parts.ours, theirs: parts.theirs, removed: parts.base };
    let text = roots.ours.file_with(&files.ours.text, &writer.write(roots.ours, &stored.ours)?);

    let mut written = read_map(name, &SourceFile::new(name, &text), &schema.table)?;
    ensure!(
        is_same(schema, "", in_written_order(&mut written), in_written_order(&mut merged)),
        "the merged map could not be written"
    );
    Ok(text)
}

/// The map with the members of each group together and properties by their names, wherever the merge has listed them.
fn in_written_order(map: &mut Value) -> &Value {
    sort_properties(map);
    items_mut(map, "layers").sort_by(|first, second| first[OWNER].as_str().cmp(&second[OWNER].as_str()));
    map
}

fn sort_properties(part: &mut Value) {
    items_mut(part, "properties")
        .sort_by(|first, second| first["name"].as_str().cmp(&second["name"].as_str()));
    match part {
        Value::Array(list) => list.iter_mut().for_each(sort_properties),
        Value::Object(members) => members.values_mut().for_each(sort_properties),
        _ => {}
    }
}

fn read_tileset(name: &Path, text: &str) -> Result<Value> {
    parse(&SourceFile::new(name, text)).map(Value::Object).map_err(|problem| Error::new(problem.cause()))
}

fn merge_tilesets(
    name: &Path,
    schema: &TiledSchema,
    tilesets: Sides<&Value>,
    ours: &SourceFile,
    merger: &mut Merger,
) -> Result<String> {
    let mut merged = merger.object(schema, "tileset", tilesets)?;
    let dialect = Dialect::of(&ours.text)?;
    let root = NodeText::root(&ours.text, &dialect)?;
    let mut tileset = root.open()?;
    let members = |tree: &Value| tree.as_object().cloned().unwrap_or_default();
    patch_node(&mut tileset, "tileset", members(tilesets.ours), members(&merged))?;
    let text = root.file_with(&ours.text, &tileset.finish());
    ensure!(
        is_same(schema, "", in_written_order(&mut read_tileset(name, &text)?), in_written_order(&mut merged)),
        "the merged tileset could not be written"
    );
    Ok(text)
}

/// The text of a map that is to lie at `to`, with its paths leading to the same files as before.
pub fn moved_map(file: &SourceFile, to: &Path) -> Result<String> {
    let (old_folder, new_folder) = (folder_of(&file.path)?, folder_of(to)?);
    if old_folder == new_folder {
        return Ok(file.text.to_string());
    }
    let schema = TiledSchema::default();
    let stored = read_map(&file.path, file, &schema.table)?;
    let mut moved = stored.clone();
    change_paths(&mut moved, &|path| related_path(&resolved_path(path, &old_folder), &new_folder));
    let dialect = Dialect::of(&file.text)?;
    let root = NodeText::root(&file.text, &dialect)?;
    let ours = parts_of(root, &stored, &schema)?;
    let writer =
        MapWriter { schema: &schema, merged: &moved, ours, theirs: Parts::new(), removed: Parts::new() };
    Ok(root.file_with(&file.text, &writer.write(root, &stored)?))
}

fn change_paths(part: &mut Value, change: &dyn Fn(&str) -> String) {
    match part {
        Value::Array(list) => {
            for item in list {
                change_paths(item, change);
            }
        }
        Value::Object(members) => {
            let is_file_property =
                members.get("type").is_some_and(|kind| kind == "file") && members.contains_key("value");
            for (key, member) in members {
                let is_path = ["source", "image", "template"].contains(&key.as_str())
                    || (is_file_property && key == "value");
                match member {
                    Value::String(path) if is_path && !path.is_empty() && !path.starts_with(':') => {
                        *path = change(path)
                    }
                    // The members of a class have the designer's own names.
                    Value::Object(_) if key == "value" => {}
                    _ => change_paths(member, change),
                }
            }
        }
        _ => {}
    }
}
