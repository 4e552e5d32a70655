//! The merge of a project or of a level's own file, from text to text.

use std::collections::HashSet;
use std::path::Path;

use serde_json::Value;

use super::cells::rule_order;
use super::derived::Deriver;
use super::level_files::{owner_of, parse, patched, with_only_level};
use super::parts::{has_level_files, visit_objects};
use super::schema::LdtkSchema;
use super::uids::{
    definitions, follow_definitions, keep_used_definitions, tell_levels_apart, tell_new_definitions_apart,
};
use super::values::tell_new_values_apart;
use crate::error::{Context, Result, ensure};
use crate::formats::merge::{Levels, Merger, References, Schema, Sides};
use crate::formats::shared::{SourceFile, has_extension};

const REFERENCES: References =
    References { entities: ["entityInstances", "iid"], target: |field| field.get("entityIid") };

/// Returns the merged text of the file at `name`.
pub fn merge(name: &Path, files: Sides<&SourceFile>, merger: &mut Merger) -> Result<String> {
    let is_level = has_extension(name, "ldtkl");
    let trees = files.try_map(|file| {
        parse(&file.text, if is_level { "layerInstances" } else { "defs" }).in_file(&file.path)
    })?;
    let ours = trees.ours.clone();
    let merged =
        if is_level { merge_level_files(name, &trees, merger) } else { merge_projects(name, trees, merger) };
    Ok(merged.and_then(|merged| patched(&files.ours.text, &ours, &merged)).unwrap_or_else(|misfit| {
        merger.conflicts.clear();
        let side = merger
            .choose(format!("the two sides' changes do not fit together, so none are merged: {misfit}"));
        files.of(side).text.to_string()
    }))
}

fn merge_projects(name: &Path, mut projects: Sides<Value>, merger: &mut Merger) -> Result<Value> {
    let are_apart = projects.as_ref().map(has_level_files);
    ensure!(
        are_apart.all() == [are_apart.base; 3],
        "one side has changed whether its levels have files of their own"
    );
    let renumbered = tell_new_definitions_apart(&mut projects);
    tell_levels_apart(&mut projects, merger);
    if !are_apart.base {
        tell_new_values_apart(&mut projects);
    } else if !renumbered.is_empty() {
        let file = name.file_name().unwrap_or_default().display();
        let advice = format!(
            "both sides gave the same uids to new things, so theirs have others now. To make their level files follow, run `warren git finish {file}`"
        );
        if renumbered.iter().all(|list| list == "levels") {
            merger.warnings.push(advice);
        } else {
            merger.note(advice);
        }
    }

    let schema = LdtkSchema { known_uids: definitions(&projects.base).into_keys().collect() };
    let mut merged = merger.object(&schema, "project", projects.as_ref())?;
    keep_used_definitions(&mut merged, projects.as_ref(), merger);
    follow_definitions(&mut merged);
    REFERENCES.note_lost(projects.as_ref(), &merged, merger);
    // A rule's uid seeds its choices, so the tiles that they have stored for it are no longer its own.
    let sides = [&projects.ours, &projects.theirs];
    let trusted = if renumbered.contains("rules") { &sides[..1] } else { &sides };
    Deriver { schema: &schema, path: name, rules: rule_order(&merged), has_lent_definitions: false }
        .refresh(&mut merged, trusted)?;
    Ok(merged)
}

fn merge_level_files(name: &Path, levels: &Sides<Value>, merger: &mut Merger) -> Result<Value> {
    let mut known_uids = HashSet::new();
    visit_objects("", &mut levels.base.clone(), &mut |_, part| {
        known_uids.extend(["defUid", "layerDefUid"].iter().filter_map(|key| part[key].as_u64()));
    });
    let schema = LdtkSchema { known_uids };
    schema.enter("levels", &levels.ours, &mut merger.place);
    let merged = schema.merge_level(levels.as_ref(), merger)?;
    let retiled = owner_of(name).and_then(|(path, owner)| {
        let [mut project, ours, theirs] =
            [&merged, &levels.ours, &levels.theirs].map(|level| with_only_level(&owner, level));
        let deriver =
            Deriver { schema: &schema, path: &path, rules: rule_order(&owner), has_lent_definitions: true };
        deriver.refresh(&mut project, &[&ours, &theirs])?;
        Ok(project["levels"][0].take())
    });
    Ok(retiled.unwrap_or_else(|cause| {
        merger.warnings.push(format!(
            "the rules were not run again, so their tiles may be out of date where both sides painted: {cause}"
        ));
        merged
    }))
}
