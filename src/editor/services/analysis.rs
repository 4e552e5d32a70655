//! What is known about the level as it stands: its problems, its overlays and its generator's stages.
//! They are worked out off the UI thread, and may lag a moment behind a very large level.

use std::collections::BTreeSet;

use eframe::egui::Color32;

use super::gpu::Tint;
use super::{Editor, theme};
use crate::formats::native;
use crate::generate::{Base, Job, Progress, Stage};
use crate::grid::{Cell, Grid};
use crate::project::{Problem, Survey, problems};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Overlay {
    Graph,
    Path,
    Distance,
    Zones,
}

#[derive(Default)]
pub struct Findings {
    pub problems: Vec<Problem>,
    pub path: Option<Vec<Cell>>,
    /// Each key in the order found, and where it lies.
    pub keys: Vec<(String, Cell)>,
    pub tints: Vec<Tint>,
    stages: Vec<Stage>,
}

/// A revision and a level, the overlays that are on, and whether the stepper is.
type Question = ((u64, crate::id::Id), BTreeSet<Overlay>, bool);

#[derive(Default)]
pub struct Insight {
    pub overlays: BTreeSet<Overlay>,
    /// The stage that the stepper shows, while it is open.
    pub stage: Option<usize>,
    pub findings: Option<Findings>,
    answered: Option<Question>,
    asked: Option<Question>,
}

impl Insight {
    pub fn stages(&self) -> &[Stage] {
        self.findings.as_ref().map_or(&[], |findings| &findings.stages)
    }

    /// Whether the findings are of this very revision, so that a remedy among them is safe to apply.
    pub fn is_of(&self, document: &crate::project::Document) -> bool {
        self.answered
            .as_ref()
            .is_some_and(|answered| answered.0 == (document.revision(), document.level().id))
    }
}

impl Editor {
    /// One look at a time: when it is done, the next starts from the level as it is by then.
    pub(super) fn refresh_insight(&mut self) {
        let insight = &mut self.state.insight;
        let question = (
            (self.document.revision(), self.document.level().id),
            insight.overlays.clone(),
            insight.stage.is_some(),
        );
        let is_answered = insight.answered.as_ref() == Some(&question) && insight.findings.is_some();
        // On a large level it would take a core from a stroke that is going on.
        let must_wait = self.viewport.is_in_gesture() && self.document.level().size.area() > 1 << 16;
        if insight.asked != insight.answered || is_answered || must_wait {
            return;
        }
        insight.asked = Some(question.clone());
        let (base, asked) = (Base::of(&self.document, None), question.clone());
        self.tasks.quietly(
            move || Ok(study(&base, &question)),
            |editor, findings| {
                let insight = &mut editor.state.insight;
                if insight.asked.as_ref() == Some(&asked) {
                    let is_shown = asked.0.1 == editor.document.level().id;
                    (insight.findings, insight.answered) = (is_shown.then_some(findings), Some(asked));
                }
                Ok(())
            },
        );
    }
}

fn study(base: &Base, (_, overlays, wants_stages): &Question) -> Findings {
    let Base { project, level, .. } = base;
    let survey = Survey::of(project, level);
    let stages = level.recipe.as_ref().filter(|_| *wants_stages).and_then(|recipe| {
        let stock = native::stock_of(project).ok()?;
        // With the pins and hand work of now or with none, whichever gives this level again.
        let run = |base| Job { recipe, stock: &stock, base, progress: &Progress::default() }.run().ok();
        [Some(base), None].into_iter().filter_map(run).find(|outcome| outcome.generated.plan == *level.plan)
    });
    let tint = |overlay: &Overlay| match overlay {
        Overlay::Distance => Some(distance_tint(&survey)),
        Overlay::Zones => Some(zone_tint(&survey)),
        Overlay::Graph | Overlay::Path => None,
    };
    Findings {
        problems: problems(project, level, &survey),
        path: survey.critical_path().filter(|_| !level.side_view),
        tints: overlays.iter().filter_map(tint).collect(),
        stages: stages.map(|outcome| outcome.stages).unwrap_or_default(),
        keys: survey.keys,
    }
}

/// `shade` is an index into `colours`, for cells that have one.
fn tint(survey: &Survey, colours: impl Iterator<Item = Color32>, shade: impl Fn(Cell) -> Option<u8>) -> Tint {
    let shades: Vec<_> = survey
        .size()
        .rect()
        .cells()
        .map(|cell| shade(cell).map_or(0, |shade| shade.saturating_add(1)))
        .collect();
    let colours = [Color32::TRANSPARENT].into_iter().chain(colours).collect();
    Tint { grid: Grid::from_rows(survey.size(), &shades), colours }
}

fn distance_tint(survey: &Survey) -> Tint {
    let farthest =
        survey.size().rect().cells().filter_map(|cell| survey.distance(cell)).max().unwrap_or(0).max(1);
    let colour = |shade: u8| {
        Color32::from(eframe::egui::ecolor::Hsva::new(
            0.55 * (1.0 - f32::from(shade) / 254.0),
            0.95,
            0.8,
            1.0,
        ))
        .gamma_multiply(0.6)
    };
    tint(survey, (0..255).map(colour), |cell| {
        survey.distance(cell).map(|steps| (u64::from(steps) * 254 / u64::from(farthest)) as u8)
    })
}

fn zone_tint(survey: &Survey) -> Tint {
    let colours = survey.keys.iter().take(255).map(|(lock, _)| theme::lock_colour(lock).gamma_multiply(0.45));
    tint(survey, colours, |cell| survey.zone(cell)?.checked_sub(1))
}
