//! The Seeds window: the levels of many seeds side by side, to sort, filter and pick from.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use eframe::egui::{self, Align2, FontId, Rect, Ui, Vec2, vec2};

use super::frame;
use crate::editor::model::{Command, Context, GeneratorAction, SeedSample};
use crate::editor::ui::{theme, widgets};
use crate::project::Recipe;

const THUMBNAIL_SIZE: Vec2 = vec2(124.0, 108.0);
const CAPTION_HEIGHT: f32 = 16.0;
const HIGHEST_BOUND: usize = 1_000_000;
const FILTERS_PER_ROW: usize = 2;

/// A measure of a generated level.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Metric {
    Rooms,
    PathLength,
    Loops,
    DeadEnds,
}

impl Metric {
    const ALL: [Self; 4] = [Self::Rooms, Self::PathLength, Self::Loops, Self::DeadEnds];

    fn name(self) -> &'static str {
        match self {
            Self::Rooms => "rooms",
            Self::PathLength => "path length",
            Self::Loops => "loops",
            Self::DeadEnds => "dead ends",
        }
    }

    fn of(self, sample: &SeedSample) -> usize {
        match self {
            Self::Rooms => sample.rooms,
            Self::PathLength => sample.path_length,
            Self::Loops => sample.loops,
            Self::DeadEnds => sample.dead_ends,
        }
    }

    /// The narrowest bounds that let every sample through.
    fn bounds_of(self, samples: &[SeedSample]) -> Bounds {
        let values = samples.iter().map(|sample| self.of(sample));
        Bounds { least: values.clone().min().unwrap_or(0), most: values.max().unwrap_or(0) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Bounds {
    least: usize,
    most: usize,
}

#[derive(Default)]
pub struct SeedsWindow {
    /// With no metric, the samples are in the order of their seeds.
    sort_by: Option<Metric>,
    least_first: bool,
    /// The bounds that the designer has set.
    filters: BTreeMap<Metric, Bounds>,
}

impl SeedsWindow {
    pub fn show(&mut self, context: &egui::Context, cx: &Context) {
        if !cx.workspace.generator.browses_seeds {
            *self = Self::default();
            return;
        }
        let mut is_open = true;
        let window = widgets::window(context, "Seeds").open(&mut is_open).default_size([440.0, 520.0]);
        window.show(context, |ui| {
            widgets::row(ui, "Sort by", "", |ui| self.sort_controls(ui));
            egui::Grid::new("bounds").show(ui, |ui| self.filter_controls(ui, &cx.results.seeds.samples));
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.gallery(ui, cx));
        });
        if !is_open {
            cx.emit(Command::BrowseSeeds);
        }
    }

    fn sort_controls(&mut self, ui: &mut Ui) {
        let options = std::iter::once(None).chain(Metric::ALL.map(Some));
        let label = |metric: &Option<Metric>| metric.map_or("seed", Metric::name).into();
        widgets::choice(ui, "Sort by", 110.0, &mut self.sort_by, options, label);
        ui.add_enabled(self.sort_by.is_some(), egui::Checkbox::new(&mut self.least_first, "least first"));
    }

    fn filter_controls(&mut self, ui: &mut Ui, samples: &[SeedSample]) {
        for row in Metric::ALL.chunks(FILTERS_PER_ROW) {
            for &metric in row {
                self.filter_control(ui, metric, metric.bounds_of(samples));
            }
            ui.end_row();
        }
    }

    /// Bounds that are set back to those of all the samples are no filter, and so follow later samples.
    fn filter_control(&mut self, ui: &mut Ui, metric: Metric, unfiltered: Bounds) {
        let name = metric.name();
        let mut bounds = self.filters.get(&metric).copied().unwrap_or(unfiltered);
        ui.colored_label(theme::DIM, widgets::capitalised(name));
        let least = widgets::number(ui, &format!("Least {name}"), &mut bounds.least, 0..=HIGHEST_BOUND);
        let most = widgets::number(ui, &format!("Most {name}"), &mut bounds.most, 0..=HIGHEST_BOUND);
        if !least.changed() && !most.changed() {
            return;
        }
        if bounds == unfiltered {
            self.filters.remove(&metric);
        } else {
            self.filters.insert(metric, bounds);
        }
    }

    fn passes_filters(&self, sample: &SeedSample) -> bool {
        self.filters.iter().all(|(metric, bounds)| (bounds.least..=bounds.most).contains(&metric.of(sample)))
    }

    fn filtered_and_sorted<'a>(&self, samples: &'a [SeedSample]) -> Vec<&'a SeedSample> {
        let mut shown: Vec<_> = samples.iter().filter(|sample| self.passes_filters(sample)).collect();
        match self.sort_by {
            Some(metric) if self.least_first => shown.sort_by_key(|sample| metric.of(sample)),
            Some(metric) => shown.sort_by_key(|sample| Reverse(metric.of(sample))),
            None => {}
        }
        shown
    }

    fn gallery(&self, ui: &mut Ui, cx: &Context) {
        let seeds = &cx.results.seeds;
        let shown = self.filtered_and_sorted(&seeds.samples);
        widgets::hint(ui, format!("{} of {} seeds. A click takes one.", shown.len(), seeds.tried));
        ui.horizontal_wrapped(|ui| {
            for sample in shown {
                thumbnail(ui, cx, sample);
            }
        });
        if seeds.is_making_more {
            widgets::hint(ui, "Making more…");
        } else if ui.button("More seeds").clicked() {
            cx.emit(GeneratorAction::MoreSeeds);
        }
    }
}

fn thumbnail(ui: &mut Ui, cx: &Context, sample: &SeedSample) {
    let SeedSample { seed, rooms, path_length, loops, dead_ends, picture } = sample;
    let name =
        format!("Seed {seed}: {rooms} rooms, path {path_length}, {loops} loops, {dead_ends} dead ends");
    let response = widgets::clickable(ui, THUMBNAIL_SIZE + vec2(0.0, CAPTION_HEIGHT), &name);

    let well = Rect::from_min_size(response.rect.min, THUMBNAIL_SIZE);
    ui.painter().rect_filled(well, 3, theme::VOID);
    let picture_rect = Rect::from_center_size(well.center(), frame::fitted_size(picture, THUMBNAIL_SIZE));
    egui::Image::new((picture.id(), picture.resolution_vec2())).paint_at(ui, picture_rect);
    ui.painter_at(response.rect).text(
        well.left_bottom(),
        Align2::LEFT_TOP,
        format!("{seed}: {path_length} steps, {loops} loops"),
        FontId::proportional(11.0),
        theme::DIM,
    );

    let recipe = &cx.workspace.generator.recipe;
    if response.hovered() {
        widgets::outline(ui, well, theme::TEXT);
    } else if recipe.seed == *seed {
        widgets::outline(ui, well, theme::ACCENT);
    }
    if response.on_hover_text(name).clicked() {
        cx.emit(GeneratorAction::SetRecipe(Box::new(Recipe { seed: *seed, ..recipe.clone() })));
    }
}
