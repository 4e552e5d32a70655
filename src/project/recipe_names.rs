//! Carries new names of terrains, kinds and layers into the recipes that levels store.

use std::collections::HashMap;
use std::sync::Arc;

use super::model::Project;
use super::recipe::Recipe;
use super::sample::Swatch;

/// New names by the old ones.
type Renames<'a> = HashMap<&'a str, String>;

impl Project {
    /// Follows the terrains and kinds that have been renamed since `before`.
    pub(super) fn carry_names_into_recipes(&mut self, before: &Self) {
        let mut terrains = Renames::new();
        if !Arc::ptr_eq(&self.rules, &before.rules) {
            for old in &before.rules.terrains {
                let renamed = self.rules.terrain(old.id).filter(|new| new.name != old.name);
                terrains.extend(renamed.map(|new| (old.name.as_str(), new.name.clone())));
            }
        }
        let mut kinds = Renames::new();
        if !Arc::ptr_eq(&self.kinds, &before.kinds) {
            for old in before.kinds.iter() {
                let renamed = self.kind(old.id).filter(|new| new.name != old.name);
                kinds.extend(renamed.map(|new| (old.name.as_str(), new.name.clone())));
            }
        }
        if terrains.is_empty() && kinds.is_empty() {
            return;
        }
        self.change_recipes(|recipe| {
            rename_all(recipe.content.kind_names_mut(), &kinds);
            rename_all(recipe.content.terrain_names_mut(), &terrains);
            rename_all(swatches_mut(recipe).flat_map(|swatch| &mut swatch.terrains), &terrains);
        });
    }

    pub(super) fn carry_layer_name_into_recipes(&mut self, old: &str, new: &str) {
        let layers = Renames::from([(old, new.into())]);
        self.change_recipes(|recipe| {
            let tiles = swatches_mut(recipe).flat_map(|swatch| &mut swatch.tiles);
            rename_all(tiles.map(|(layer, _)| layer), &layers);
        });
    }

    /// A level whose recipe comes out the same stays shared with the history.
    fn change_recipes(&mut self, change: impl Fn(&mut Recipe)) {
        for level in &mut self.levels {
            let Some(mut recipe) = level.recipe.clone() else { continue };
            change(&mut recipe);
            if level.recipe.as_ref() != Some(&recipe) {
                Arc::make_mut(level).recipe = Some(recipe);
            }
        }
    }
}

fn swatches_mut(recipe: &mut Recipe) -> impl Iterator<Item = &mut Swatch> {
    recipe.example.iter_mut().flat_map(|sample| &mut Arc::make_mut(sample).swatches)
}

fn rename_all<'a>(names: impl Iterator<Item = &'a mut String>, renames: &Renames) {
    for name in names {
        if let Some(new) = renames.get(name.as_str()) {
            name.clone_from(new);
        }
    }
}
