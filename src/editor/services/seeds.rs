//! Generates the level for many seeds, a batch at a time, for the Seeds window.

use eframe::egui::{self, Color32, ColorImage, TextureOptions};
use rayon::prelude::*;

use super::generation::base_of;
use super::job::{Job, Workers};
use crate::editor::model::{SeedSample, SeedSamples, Workspace, lock_colour};
use crate::editor::ui::theme;
use crate::error::Result;
use crate::formats::{Staged, native};
use crate::generate::{self, Outcome};
use crate::grid::{Cell, Rect, Size};
use crate::project::{HALLWAY, Project, Recipe};

const BATCH: u64 = 24;
const PAGE: u64 = 120;
/// A level that is larger than this many cells is sampled every few cells for its picture.
const PICTURE_SIDE: i32 = 256;
const HALLWAY_COLOUR: Color32 = Color32::from_rgb(96, 104, 126);
const GROUND_COLOUR: Color32 = Color32::from_rgb(150, 120, 82);

/// What the samples are of.
struct Subject {
    /// Its seed is that of the first sample.
    recipe: Recipe,
    pins: Vec<Rect>,
    pages: u64,
}

impl Subject {
    /// Taking one of the samples changes only the seed, which leaves the others as they are.
    fn matches(&self, recipe: &Recipe, pins: &[Rect]) -> bool {
        self.recipe == Recipe { seed: self.recipe.seed, ..recipe.clone() } && self.pins == pins
    }
}

#[derive(Default)]
pub struct SeedSearch {
    subject: Option<Subject>,
    job: Job<Vec<SeedSample>>,
}

impl SeedSearch {
    /// Keeps a batch going until the page is full, and starts over when the settings or the pins change.
    pub fn follow(
        &mut self,
        workers: &Workers,
        project: &Project,
        workspace: &Workspace,
        seeds: &mut SeedSamples,
    ) -> Result<()> {
        let recipe = &workspace.generator.recipe;
        let pins = &workspace.level(project).pins;
        let is_wanted = workspace.generator.browses_seeds;
        if self.subject.as_ref().is_some_and(|subject| !is_wanted || !subject.matches(recipe, pins)) {
            *self = Self::default();
            *seeds = SeedSamples::default();
        }
        if !is_wanted {
            return Ok(());
        }
        let subject = self.subject.get_or_insert_with(|| Subject {
            recipe: recipe.clone(),
            pins: pins.clone(),
            pages: 1,
        });
        let batch = self.job.poll();
        if batch.is_some() {
            seeds.tried += BATCH;
            workers.context().request_repaint();
        }
        if !self.job.is_running() && seeds.tried < subject.pages * PAGE {
            let first =
                Recipe { seed: subject.recipe.seed.wrapping_add(seeds.tried), ..subject.recipe.clone() };
            let project = project.clone();
            let index = workspace.level_index();
            let is_for_new_level = workspace.generator.adds_level(&project, &project.levels[index]);
            let context = workers.context().clone();
            self.job.start(workers, "Browsing seeds", move |progress| {
                // A recipe that does not suit the project makes no level of any seed. Generate says why.
                let Ok(ready) = Staged::ready_for(&first, &project, &project.levels[index]) else {
                    return Ok(Vec::new());
                };
                let base = base_of(&ready.project, index, None);
                let catalogue = native::catalogue_of(&base.project)?;
                let base = Some(&base).filter(|_| !is_for_new_level);
                Ok(make_batch(
                    &context,
                    generate::Job { recipe: &first, catalogue: &catalogue, base, progress },
                ))
            });
        }
        seeds.is_making_more = self.job.is_running();
        seeds.samples.extend(batch.transpose()?.unwrap_or_default());
        Ok(())
    }

    pub fn add_page(&mut self) {
        if let Some(subject) = &mut self.subject {
            subject.pages += 1;
        }
    }
}

/// A seed that makes no level is left out.
fn make_batch(context: &egui::Context, first: generate::Job) -> Vec<SeedSample> {
    let samples = (0..BATCH).into_par_iter().filter_map(|index| {
        let recipe = Recipe { seed: first.recipe.seed.wrapping_add(index), ..first.recipe.clone() };
        let outcome = generate::Job { recipe: &recipe, ..first }.run().ok()?;
        Some(sample_of(context, recipe.seed, &outcome))
    });
    samples.collect()
}

fn sample_of(context: &egui::Context, seed: u64, outcome: &Outcome) -> SeedSample {
    let plan = &outcome.generated.plan;
    SeedSample {
        seed,
        rooms: plan.rooms.len(),
        path_length: outcome.reachability.critical_path().map_or(0, |path| path.len() - 1),
        loops: plan.loops(),
        dead_ends: plan.dead_ends(),
        picture: context.load_texture("seed", picture_of(outcome), TextureOptions::NEAREST),
    }
}

fn picture_of(outcome: &Outcome) -> ColorImage {
    let generated = &outcome.generated;
    let cells = generated.terrain.size();
    let step = cells.width.max(cells.height) / PICTURE_SIDE + 1;
    let size = Size::new((cells.width + step - 1) / step, (cells.height + step - 1) / step);
    let pixels =
        size.rect().cells().map(|at| match generated.terrain.get(Cell::new(at.x * step, at.y * step)) {
            0 => Color32::TRANSPARENT,
            HALLWAY => HALLWAY_COLOUR,
            _ => GROUND_COLOUR,
        });
    let mut picture = ColorImage::new([size.width as usize, size.height as usize], pixels.collect());
    for (cell, colour, radius) in dots_of(outcome) {
        let centre = Cell::new(cell.x / step, cell.y / step);
        for at in Rect::of(centre).grown(radius).intersection(size.rect()).cells() {
            picture[(at.x as usize, at.y as usize)] = colour;
        }
    }
    picture
}

/// The cell, the colour and the radius of each dot: for the start, the exit, keys and doors, of whatever kinds they are.
fn dots_of(outcome: &Outcome) -> Vec<(Cell, Color32, i32)> {
    let reachability = &outcome.reachability;
    let locked = outcome.generated.entities.iter().filter(|entity| !entity.lock().is_empty());
    let mut dots: Vec<_> = locked.map(|entity| (entity.cell(), lock_colour(entity.lock()), 0)).collect();
    dots.extend(reachability.keys.iter().map(|key| (key.cell, lock_colour(&key.lock), 1)));
    dots.extend(reachability.start.map(|start| (start, theme::GOOD, 1)));
    dots.extend(reachability.exits.iter().map(|&exit| (exit, theme::BAD, 1)));
    dots
}
