//! Runs a job: makes drafts of the level until one has no faults.

use super::algorithms;
use super::cast::Cast;
use super::catalogue::Catalogue;
use super::draft::Draft;
use super::finish::{Candidate, finish};
use super::floor_recipe::recipe_of_floor;
use super::generator::Generator;
use super::job::{Job, Outcome};
use super::platforms::{prove, with_whole_stretches_pinned};
use super::preserve::Preserved;
use super::progress::Progress;
use super::settings::{ROOMS, TEMPLATES};
use crate::error::{Error, Result, ensure, error};
use crate::grid::Lattice;
use crate::project::{Generated, Recipe};

/// With nothing preserved and only the built-in templates, the first attempt nearly always succeeds.
const ATTEMPTS: u64 = 24;
/// The generators that follow a graph or an example take longer, and try many things within one attempt.
const DIRECTED_ATTEMPTS: u64 = 3;
/// Each attempt at a side view is searched, which takes far longer than making it.
const SIDE_VIEW_ATTEMPTS: u64 = 8;

/// Generates a whole new level.
pub fn generate(recipe: &Recipe, catalogue: &Catalogue) -> Result<Generated> {
    let job = Job { recipe, catalogue, base: None, progress: &Progress::default() };
    Ok(job.run()?.generated)
}

impl Job<'_> {
    /// If pins or hand work make a sound level impossible, this returns the attempt with the fewest faults.
    /// The Problems panel then lists them.
    pub fn run(self) -> Result<Outcome> {
        let is_staggered = self.base.is_some_and(|base| matches!(base.level.lattice, Lattice::Staggered(_)));
        ensure!(
            !is_staggered,
            "a staggered level cannot be generated; make its grid isometric or hexagonal first"
        );
        if let Some(base) = self.base {
            self.recipe.ensure_suits_grid(base.level.lattice)?;
        }
        self.recipe.validate()?;
        let cast = Cast::new(&self.recipe.content, self.catalogue)?;
        let on_floor = recipe_of_floor(self.recipe, Generator::of(self.recipe)?.settings);
        let mut outcome =
            Job { recipe: &on_floor, catalogue: &cast.catalogue, ..self }.best_attempt(&cast)?;
        outcome.warnings.extend(cast.warning_of_left_out_parts(&outcome.generated.entities));
        cast.give_own_kinds(&mut outcome.generated.entities, self.base.map(|base| &**base.level));
        outcome.generated.recipe = Some(self.recipe.clone());
        Ok(outcome)
    }

    fn best_attempt(self, cast: &Cast) -> Result<Outcome> {
        let mut generator = Generator::of(self.recipe)?;
        let settings = generator.settings_of(self.recipe)?;
        let preserved = match self.base {
            Some(base) if self.recipe.is_side_view() => {
                Preserved::of(&with_whole_stretches_pinned(base)?, self.recipe, cast)?
            }
            Some(base) => Preserved::of(base, self.recipe, cast)?,
            None => Preserved::default(),
        };
        if preserved.selection.is_some() {
            generator = algorithms::for_selection(generator);
        }
        let most_attempts = match generator.footprint {
            Some(_) => ATTEMPTS,
            None if self.recipe.is_side_view() => SIDE_VIEW_ATTEMPTS,
            None => DIRECTED_ATTEMPTS,
        };
        let attempts = if preserved.is_flawed { 1 } else { most_attempts };
        let mut best: Option<Candidate> = None;
        for attempt in 0..attempts {
            let mut draft = Draft::new(self, generator.footprint, &settings, &preserved, attempt)?;
            let layout = (generator.carve)(&mut draft)?;
            if layout.is_given_up {
                continue;
            }
            let candidate = match &layout.surfaces {
                Some(surfaces) => prove(draft, &layout, surfaces)?,
                None => finish(draft, &layout)?,
            };
            if candidate.penalty == 0 {
                return Ok(candidate.outcome);
            }
            if best.as_ref().is_none_or(|best| candidate.penalty < best.penalty) {
                best = Some(candidate);
            }
        }
        match best {
            Some(best) if !preserved.is_empty() => Ok(best.outcome),
            _ if self.catalogue.own_templates.is_empty() && settings.get(&TEMPLATES) > 0 => {
                self.without_templates(cast)
            }
            _ => Err(self.no_sound_level()),
        }
    }

    /// In a narrow level a template can fill the whole height, and leave no way round it.
    fn without_templates(self, cast: &Cast) -> Result<Outcome> {
        let mut recipe = self.recipe.clone();
        recipe.settings.insert(TEMPLATES.key.into(), 0);
        let mut outcome = Job { recipe: &recipe, ..self }.best_attempt(cast)?;
        outcome
            .warnings
            .push("the level has no templates, since there is too little space round them".into());
        Ok(outcome)
    }

    /// Like [`Self::run`], but with fewer rooms if the recipe's own size has no space for them all. The outcome's
    /// recipe says how many there are.
    pub fn run_with_rooms_that_fit(self) -> Result<Outcome> {
        let mut recipe = self.recipe.clone();
        loop {
            let outcome = Job { recipe: &recipe, ..self }.run();
            let rooms = ROOMS.value_in(&recipe);
            let has_fewer = rooms > ROOMS.min && Generator::of(&recipe)?.setting(ROOMS.key).is_ok();
            if outcome.is_ok() || recipe.size().is_none() || !has_fewer {
                return outcome;
            }
            self.progress.ensure_not_cancelled()?;
            recipe.settings.insert(ROOMS.key.into(), rooms * 3 / 4);
        }
    }

    fn no_sound_level(self) -> Error {
        if self.recipe.is_side_view() {
            return error!(
                "no level could be proven for the player; see the fields of its kind, and any spawned kinds that block"
            );
        }
        if self.recipe.example.is_some() {
            return error!(
                "the example gives no level whose ground is joined and has space for a start and an exit"
            );
        }
        let cause = if self.catalogue.own_templates.is_empty() {
            "`rooms`: it has too little space"
        } else {
            "`templates`: one of yours may block its own way"
        };
        error!("no level could be finished; see setting {cause}")
    }
}
