//! The seed and the settings of one floor of a dungeon.

use super::settings::SettingSpec;
use crate::hash;
use crate::project::Recipe;

/// The first floor has the recipe's own. A setting that rises stops at the end of its range.
pub fn recipe_of_floor(recipe: &Recipe, specs: &[SettingSpec]) -> Recipe {
    let depth = recipe.depth();
    let mut on_floor = Recipe { seed: seed_of_floor(recipe), ..recipe.clone() };
    for spec in specs {
        let Some(&rise) = recipe.per_floor.get(spec.key) else { continue };
        let value = i64::from(spec.value_in(recipe)) + i64::from(rise) * i64::from(depth);
        on_floor.settings.insert(spec.key.into(), value.clamp(spec.min.into(), spec.max.into()) as i32);
    }
    on_floor
}

pub fn seed_of_floor(recipe: &Recipe) -> u64 {
    match recipe.depth() {
        0 => recipe.seed,
        depth => hash::combine(recipe.seed, hash::text("floor") ^ u64::from(depth)),
    }
}
