//! Many seeds side by side, made in the background, to sort, filter and pick from.

use std::sync::Arc;

use eframe::egui::{self, Color32, ColorImage, TextureHandle, Ui, vec2};
use rayon::prelude::*;

use crate::editor::{Editor, View, theme, widgets};
use crate::error::Result;
use crate::formats::native;
use crate::generate::{Base, Job, Outcome, Progress};
use crate::grid::{Cell, Rect};
use crate::project::{HALLWAY, Recipe, kinds};

const BATCH: u64 = 24;
const PAGE: u64 = 120;
const THUMBNAIL: egui::Vec2 = vec2(124.0, 108.0);
const METRICS: [&str; 4] = ["rooms", "path length", "loops", "dead ends"];

struct Sample {
    seed: u64,
    /// As [`METRICS`] names them.
    metrics: [usize; 4],
    picture: TextureHandle,
}

#[derive(Default)]
pub struct Browser {
    /// The recipe, with the first seed, and the pins that the samples are for.
    subject: Option<(Recipe, Vec<Rect>)>,
    samples: Vec<Sample>,
    tried: u64,
    pages: u64,
    /// Of the batch that is being made.
    running: Option<Arc<Progress>>,
    sort_by: Option<usize>,
    ascending: bool,
    /// The least and the most of each metric.
    bounds: [Option<[usize; 2]>; 4],
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.running.iter().for_each(|progress| progress.cancel());
    }
}

pub fn window(context: &egui::Context, view: &mut View) {
    let Some(mut browser) = view.state.browser.take() else { return };
    browser.follow(view);
    let mut open = true;
    let window = widgets::window(context, "Seeds").open(&mut open).default_size([440.0, 520.0]);
    window.show(context, |ui| {
        browser.controls(ui);
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| browser.gallery(ui, view));
    });
    view.state.browser = open.then_some(browser);
}

impl Browser {
    /// Starts over when the settings or the pins change, and keeps a batch going until the page is full.
    fn follow(&mut self, view: &mut View) {
        let (recipe, pins) = (&view.state.recipe, &view.document.level().pins);
        if self.subject.as_ref().is_none_or(|subject| {
            subject.0 != Recipe { seed: subject.0.seed, ..recipe.clone() } || subject.1 != *pins
        }) {
            self.running.take().inspect(|progress| progress.cancel());
            (self.subject, self.tried, self.pages) = (Some((recipe.clone(), pins.clone())), 0, 1);
            self.samples.clear();
        }
        if let Some((recipe, _)) =
            self.subject.as_ref().filter(|_| self.running.is_none() && self.tried < self.pages * PAGE)
        {
            let first = Recipe { seed: recipe.seed.wrapping_add(self.tried), ..recipe.clone() };
            let progress = self.running.insert(Arc::default()).clone();
            view.later(move |editor| make_batch(editor, first, progress));
        }
    }

    fn controls(&mut self, ui: &mut Ui) {
        widgets::row(ui, "Sort by", "", |ui| {
            let label = |metric: &Option<usize>| metric.map_or("seed", |metric| METRICS[metric]).into();
            widgets::choice(
                ui,
                "Sort by",
                110.0,
                &mut self.sort_by,
                [None, Some(0), Some(1), Some(2), Some(3)],
                label,
            );
            ui.add_enabled(self.sort_by.is_some(), egui::Checkbox::new(&mut self.ascending, "least first"));
        });
        egui::Grid::new("bounds").show(ui, |ui| {
            for (metric, name) in METRICS.into_iter().enumerate() {
                let values = || self.samples.iter().map(|sample| sample.metrics[metric]);
                let all = [values().min().unwrap_or(0), values().max().unwrap_or(0)];
                let mut bounds = self.bounds[metric].unwrap_or(all);
                ui.colored_label(theme::DIM, widgets::capitalised(name));
                let ends = bounds
                    .iter_mut()
                    .zip(["Least", "Most"])
                    .map(|(bound, end)| widgets::number(ui, &format!("{end} {name}"), bound, 0..=1_000_000));
                if ends.filter(egui::Response::changed).count() > 0 {
                    self.bounds[metric] = Some(bounds).filter(|&bounds| bounds != all);
                }
                if metric % 2 == 1 {
                    ui.end_row();
                }
            }
        });
    }

    fn gallery(&mut self, ui: &mut Ui, view: &mut View) {
        let within = |sample: &&Sample| {
            self.bounds
                .iter()
                .zip(sample.metrics)
                .all(|(bounds, value)| bounds.is_none_or(|[min, max]| (min..=max).contains(&value)))
        };
        let mut shown: Vec<_> = self.samples.iter().filter(within).collect();
        if let Some(metric) = self.sort_by {
            shown.sort_by_key(|sample| {
                if self.ascending { sample.metrics[metric] } else { usize::MAX - sample.metrics[metric] }
            });
        }
        widgets::hint(ui, format!("{} of {} seeds. A click takes one.", shown.len(), self.tried));
        ui.horizontal_wrapped(|ui| shown.iter().for_each(|sample| thumbnail(ui, view, sample)));
        if self.running.is_some() {
            widgets::hint(ui, "Making more…");
        } else if ui.button("More seeds").clicked() {
            self.pages += 1;
        }
    }
}

fn thumbnail(ui: &mut Ui, view: &mut View, sample: &Sample) {
    let [rooms, path, loops, dead_ends] = sample.metrics;
    let name =
        format!("Seed {}: {rooms} rooms, path {path}, {loops} loops, {dead_ends} dead ends", sample.seed);
    let response = widgets::clickable(ui, THUMBNAIL + vec2(0.0, 16.0), &name);
    let (frame, size) =
        (egui::Rect::from_min_size(response.rect.min, THUMBNAIL), sample.picture.resolution_vec2());
    ui.painter().rect_filled(frame, 3, theme::VOID);
    egui::Image::new((sample.picture.id(), size))
        .paint_at(ui, egui::Rect::from_center_size(frame.center(), size * (THUMBNAIL / size).min_elem()));
    let caption = format!("{}: {path} steps, {loops} loops", sample.seed);
    ui.painter_at(response.rect).text(
        frame.left_bottom(),
        egui::Align2::LEFT_TOP,
        caption,
        egui::FontId::proportional(11.0),
        theme::DIM,
    );
    if response.hovered() || view.state.recipe.seed == sample.seed {
        widgets::outline(ui, frame, if response.hovered() { theme::TEXT } else { theme::ACCENT });
    }
    if response.on_hover_text(name).clicked() {
        view.state.recipe.seed = sample.seed;
        view.later(|editor| editor.regenerate(None));
    }
}

fn make_batch(editor: &mut Editor, first: Recipe, progress: Arc<Progress>) -> Result<()> {
    let (stock, base) = (native::stock_of(editor.document.project())?, Base::of(&editor.document, None));
    let (context, own) = (editor.context.clone(), progress.clone());
    let sample = move |index| {
        let recipe = Recipe { seed: first.seed.wrapping_add(index), ..first.clone() };
        let outcome =
            Job { recipe: &recipe, stock: &stock, base: Some(&base), progress: &progress }.run().ok()?;
        let (plan, path) =
            (&outcome.generated.plan, outcome.survey.critical_path().map_or(0, |path| path.len() - 1));
        let picture = context.load_texture("seed", picture_of(&outcome), egui::TextureOptions::NEAREST);
        Some(Sample {
            seed: recipe.seed,
            metrics: [plan.rooms.len(), path, plan.loops(), plan.dead_ends()],
            picture,
        })
    };
    editor.tasks.quietly(
        move || Ok((0..BATCH).into_par_iter().filter_map(sample).collect::<Vec<_>>()),
        move |editor, samples| {
            if let Some(browser) = editor
                .state
                .browser
                .as_mut()
                .filter(|browser| browser.running.as_ref().is_some_and(|it| Arc::ptr_eq(it, &own)))
            {
                browser.samples.extend(samples);
                (browser.running, browser.tried) = (None, browser.tried + BATCH);
            }
            Ok(())
        },
    );
    Ok(())
}

fn picture_of(outcome: &Outcome) -> ColorImage {
    let terrain = &outcome.generated.terrain;
    let step = terrain.size().rect().max.reach() / 256 + 1;
    let size = crate::grid::Size::square(step).cells_under(terrain.size().rect()).size();
    let colour = |pixel: Cell| match terrain.get(Cell::new(pixel.x * step, pixel.y * step)) {
        0 => Color32::TRANSPARENT,
        HALLWAY => Color32::from_rgb(96, 104, 126),
        _ => Color32::from_rgb(150, 120, 82),
    };
    let mut picture = ColorImage::new(
        [size.width as usize, size.height as usize],
        size.rect().cells().map(colour).collect(),
    );
    for entity in &outcome.generated.entities {
        let (colour, reach) = match entity.kind.as_str() {
            kinds::START => (theme::GOOD, 1),
            kinds::EXIT => (theme::BAD, 1),
            kinds::KEY => (theme::lock_colour(entity.lock()), 1),
            kinds::DOOR => (theme::lock_colour(entity.lock()), 0),
            _ => continue,
        };
        let dot = Rect::of(Cell::new(entity.cell().x / step, entity.cell().y / step)).grown(reach);
        dot.intersection(size.rect())
            .cells()
            .for_each(|pixel| picture[(pixel.x as usize, pixel.y as usize)] = colour);
    }
    picture
}
