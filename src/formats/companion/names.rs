//! Carries a new name of a layer, or of a terrain layer, into the rules, templates and stamps that use the old one.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::project::Project;
use crate::rules::{RuleList, Source};

/// The names of the layers and terrain layers that these lists read or write.
pub fn named_by<'a>(lists: impl IntoIterator<Item = &'a RuleList>) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for list in lists {
        names.insert(list.source.name());
        for rule in &list.rules {
            names.extend(rule.tests.iter().filter_map(|test| test.source.as_ref()).map(Source::name));
            names.extend(rule.outputs.iter().map(|output| output.layer.as_str()));
        }
    }
    names.into_iter().map(String::from).collect()
}

/// Renames all at once, so that two layers can swap names. The levels are left as they are.
pub fn carry_layer_names(project: &mut Project, renames: &[(String, String)]) {
    let interim = |index: usize| format!("\0{index}");
    for (index, (old, _)) in renames.iter().enumerate() {
        project.carry_layer_name(old, &interim(index));
    }
    for (index, (_, new)) in renames.iter().enumerate() {
        project.carry_layer_name(&interim(index), new);
    }
}

/// The levels are left as they are.
pub fn carry_terrain_layer_names(project: &mut Project, renames: &[(String, String)]) {
    if renames.is_empty() {
        return;
    }
    let rename = |name: &mut String| {
        if let Some((_, new)) = renames.iter().find(|(old, _)| old == name) {
            name.clone_from(new);
        }
    };
    let rename_source = |source: &mut Source| {
        if let Source::Terrain(name) = source {
            rename(name);
        }
    };
    let rules = Arc::make_mut(&mut project.rules);
    for terrain in &mut rules.terrains {
        rename(&mut terrain.layer);
    }
    for list in &mut rules.lists {
        rename_source(&mut list.source);
        list.change_rules(|rule| {
            for source in rule.tests.iter_mut().filter_map(|test| test.source.as_mut()) {
                rename_source(source);
            }
        });
    }
    for stamp in &mut project.stamps {
        for (layer, _) in &mut Arc::make_mut(stamp).terrains {
            rename(layer);
        }
    }
}
