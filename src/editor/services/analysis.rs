//! Finds the shown level's problems, overlays and generator stages, on a worker.

use std::collections::BTreeSet;
use std::path::Path;

use eframe::egui::Color32;
use eframe::egui::ecolor::Hsva;

use super::generation::base_of;
use super::job::{Job, Workers};
use crate::checks::{Problem, Reachability, is_dungeon, problems};
use crate::editor::model::{Analysis, Overlay, Reach, Tint, Workspace, lock_colour};
use crate::error::Result;
use crate::formats::in_place::Source;
use crate::formats::{self, native};
use crate::generate::{self, Base, Progress, Stage};
use crate::grid::{Cell, Grid, Size};
use crate::id::LevelId;
use crate::motion::Survey;
use crate::project::Document;
use crate::proof::{Trial, script_problems};
use crate::tileset::Sheets;

/// The shade of the farthest cell. One value of a byte is left for cells that cannot be reached.
const FARTHEST_SHADE: u8 = 254;

const REACHED: Color32 = Color32::from_rgba_premultiplied(20, 85, 40, 90);
const DEAD_END: Color32 = Color32::from_rgba_premultiplied(150, 30, 30, 160);

/// All that an analysis depends on.
#[derive(Clone, PartialEq, Eq)]
struct Request {
    revision: u64,
    level: LevelId,
    overlays: BTreeSet<Overlay>,
    wants_stages: bool,
}

pub struct Analyser {
    job: Job<Analysis>,
    /// What the latest job was started for. If that job failed, the next one waits for a change.
    started: Option<Request>,
    /// Tests put a function that panics here.
    analyse: fn(&Base, &Request) -> Analysis,
}

impl Default for Analyser {
    fn default() -> Self {
        Self { job: Job::default(), started: None, analyse }
    }
}

impl Analyser {
    /// Starts an analysis if anything has changed. One runs at a time, and the next takes the level as it is by then.
    pub fn follow(
        &mut self,
        workers: &Workers,
        document: &Document,
        workspace: &Workspace,
        file: Option<&Path>,
        source: Option<&Source>,
        sheets: Sheets,
    ) {
        let request = Request {
            revision: document.revision(),
            level: workspace.level_id(),
            overlays: workspace.view.overlays.clone(),
            wants_stages: workspace.generator.stage.is_some(),
        };
        if self.job.is_running() || self.started.as_ref() == Some(&request) {
            return;
        }
        self.started = Some(request.clone());
        let base = base_of(document.project(), workspace.level_index(), None);
        let analyse = self.analyse;
        let file = file.map(Path::to_owned);
        let source = source.cloned();
        self.job.start(workers, "Checking the level", move |_| {
            let mut analysis = analyse(&base, &request);
            analysis.problems.extend(formats::missing_files(&base.project, source.as_ref(), file.as_deref()));
            analysis.problems.extend(
                formats::mistakes_with_sheets(&base.project, &sheets).into_iter().map(Problem::mistake),
            );
            analysis.problems.sort_by_key(|problem| !problem.is_error());
            Ok(analysis)
        });
    }

    /// Has the level analysed again, since a file may have come or gone.
    pub fn note_file_change(&mut self) {
        self.started = None;
    }

    /// Gives up the analysis of a level that is no longer shown.
    pub fn cancel(&mut self) {
        self.job.cancel();
        self.started = None;
    }

    pub fn poll(&mut self) -> Option<Result<Analysis>> {
        self.job.poll()
    }

    /// Makes every analysis panic, or none.
    #[cfg(test)]
    pub fn set_panicking(&mut self, panics: bool) {
        self.analyse = if panics { |_, _| panic!("on purpose") } else { analyse };
    }
}

fn analyse(base: &Base, request: &Request) -> Analysis {
    let reachability = Reachability::of(&base.project, &base.level);
    let tints = request.overlays.iter().filter_map(|overlay| match overlay {
        _ if base.level.is_side_view() => None,
        Overlay::Distance => Some(distance_tint(&reachability)),
        Overlay::Zones => Some(zone_tint(&reachability)),
        Overlay::Reach => Some(tint(reachability.size(), [REACHED].into_iter(), |cell| {
            reachability.distance(cell).map(|_| 0)
        })),
        Overlay::Graph | Overlay::Path => None,
    });
    let mut analysis = Analysis {
        revision: request.revision,
        problems: problems(&base.project, &base.level, &reachability),
        path: if base.level.is_side_view() { None } else { reachability.critical_path() },
        run: None,
        reach: None,
        tints: tints.collect(),
        stages: if request.wants_stages { replay_stages(base).unwrap_or_default() } else { Vec::new() },
        keys: reachability.keys,
    };
    analysis.problems.extend(script_problems(&base.project));
    analyse_side_view(base, request, &mut analysis);
    analysis
}

fn analyse_side_view(base: &Base, request: &Request, analysis: &mut Analysis) {
    let is_checked = is_dungeon(&base.project, &base.level);
    let shows_reach = request.overlays.contains(&Overlay::Reach);
    let index = base.project.level_index(base.level.id).ok().filter(|_| is_checked || shows_reach);
    let Some(index) = index.filter(|_| base.level.is_side_view()) else { return };
    let mut trial = match Trial::of(&base.project, index) {
        Ok(trial) => trial,
        Err(failure) => {
            let warning = Trial::undecided(&failure, &analysis.problems).filter(|_| is_checked);
            return analysis.problems.extend(warning);
        }
    };
    if is_checked {
        let proof = trial.prove();
        analysis.problems.extend(proof.problems);
        analysis.run = proof.run;
    }
    if shows_reach {
        let Survey { reached, dead_ends, is_cut_short, .. } = trial.course.survey();
        let shade_of = |cell| reached.get(cell).then(|| u8::from(dead_ends.binary_search(&cell).is_ok()));
        analysis.tints.push(tint(base.level.size, [REACHED, DEAD_END].into_iter(), shade_of));
        analysis.reach = Some(Reach { course: trial.course, dead_ends, is_cut_short });
    }
}

/// Generates the level again, with its present pins and hand work or with none, whichever gives the same plan.
fn replay_stages(base: &Base) -> Option<Vec<Stage>> {
    let recipe = base.level.recipe.as_ref()?;
    let catalogue = native::catalogue_of(&base.project).ok()?;
    for start in [Some(base), None] {
        let job =
            generate::Job { recipe, catalogue: &catalogue, base: start, progress: &Progress::default() };
        if let Ok(outcome) = job.run()
            && outcome.generated.plan == *base.level.plan
        {
            return Some(outcome.stages);
        }
    }
    None
}

/// `shade_of` gives an index into `colours`, for the cells that have a colour.
fn tint(size: Size, colours: impl Iterator<Item = Color32>, shade_of: impl Fn(Cell) -> Option<u8>) -> Tint {
    let values: Vec<_> =
        size.rect().cells().map(|cell| shade_of(cell).map_or(0, |shade| shade.saturating_add(1))).collect();
    let colours = std::iter::once(Color32::TRANSPARENT).chain(colours).collect();
    Tint { grid: Grid::from_rows(size, &values), colours }
}

fn distance_tint(reachability: &Reachability) -> Tint {
    let distances = reachability.size().rect().cells().filter_map(|cell| reachability.distance(cell));
    let farthest = u64::from(distances.max().unwrap_or(0).max(1));
    tint(reachability.size(), (0..=FARTHEST_SHADE).map(distance_colour), |cell| {
        let steps = u64::from(reachability.distance(cell)?);
        Some((steps * u64::from(FARTHEST_SHADE) / farthest) as u8)
    })
}

/// From blue at the start to red at the farthest cell.
fn distance_colour(shade: u8) -> Color32 {
    let hue = 0.55 * (1.0 - f32::from(shade) / f32::from(FARTHEST_SHADE));
    Color32::from(Hsva::new(hue, 0.95, 0.8, 1.0)).gamma_multiply(0.6)
}

/// Each zone has the colour of the lock that opens it. The first zone, which no lock guards, has none.
fn zone_tint(reachability: &Reachability) -> Tint {
    let keys = reachability.keys.iter().take(u8::MAX.into());
    let colours = keys.map(|key| lock_colour(&key.lock).gamma_multiply(0.45));
    tint(reachability.size(), colours, |cell| reachability.zone(cell)?.checked_sub(1))
}
