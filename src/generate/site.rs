//! One attempt at a level: what a generator works with, and what is done with its layout.

use std::collections::BTreeSet;

use super::canvas::{Canvas, MARGIN};
use super::connect::connect;
use super::dice::Dice;
use super::keep::Kept;
use super::settings::{
    HALLWAY_WIDTH, HEIGHT, ROOM_MAX, ROOM_MIN, ROOMS, SPACING, SettingSpec, Settings, TEMPLATES, WIDTH,
};
use super::{Generator, Job, Outcome, Stage, populate};
use crate::error::{Error, Result, ensure, error};
use crate::grid::{Cell, MAX_SIDE, Rect, Size};
use crate::hash;
use crate::id::Id;
use crate::project::{Entity, Generated, Link, Plan, Survey, Template, kinds};
use crate::tileset::Paint;

#[derive(Clone, Debug)]
pub struct Room {
    pub bounds: Rect,
    /// How many keys it is behind.
    pub zone: u8,
    /// Made from a template, which brings its own contents.
    pub furnished: bool,
}

impl Room {
    pub fn plain(bounds: Rect) -> Self {
        Self { bounds, zone: 0, furnished: false }
    }
}

/// What a generator has carved. It may have no room only in a selection.
#[derive(Default)]
pub struct Layout {
    pub rooms: Vec<Room>,
    pub links: Vec<Link>,
    /// Where the generator has a say in them.
    pub start: Option<usize>,
    pub exit: Option<usize>,
    /// The room of each key, in order.
    pub keys: Vec<usize>,
    /// Whether thin walls may be dug away, as they may not where there are locks.
    pub digs_slivers: bool,
}

pub struct Site<'a> {
    pub job: Job<'a>,
    pub settings: &'a Settings,
    pub kept: &'a Kept,
    /// The designer's first.
    pub templates: Vec<&'a Template>,
    /// How many rooms to make.
    pub count: usize,
    pub canvas: Canvas,
    pub dice: Dice,
    pub entities: Vec<Entity>,
    pub tiles: Vec<(String, Cell, Paint)>,
    pub terrains: Vec<(String, Cell)>,
    pub stages: Vec<Stage>,
    taken_ids: BTreeSet<Id>,
}

impl<'a> Site<'a> {
    pub fn new(
        job: Job<'a>,
        generator: &Generator,
        settings: &'a Settings,
        kept: &'a Kept,
        attempt: u64,
    ) -> Result<Self> {
        let all = job.stock.own_templates.iter().chain(&job.stock.builtin_templates);
        let templates: Vec<_> = all.filter(|_| settings.get(&TEMPLATES) > 0).collect();
        let own = &templates[..templates.len().min(job.stock.own_templates.len())];
        let (per_room, slot_pitch) =
            ((generator.area_per_room)(settings, own), (generator.slot_pitch)(settings, own));
        let pinned: i64 = kept
            .obstacles
            .iter()
            .map(|pin| pin.grown(slot_pitch.map_or(MARGIN, |pitch| pitch * 2 / 3)).size().area() as i64)
            .sum();
        let (size, inner, count) = if let Some(selection) = kept.selection {
            let inner = selection.intersection(kept.size.rect().grown(-MARGIN));
            let least = settings.get(&HALLWAY_WIDTH).max(3);
            ensure!(
                inner.size().width.min(inner.size().height) >= least,
                "the selection must be at least {least}×{least} cells, away from the edge"
            );
            (kept.size, inner, (inner.grown(1).size().area() as i64 / per_room).max(1) as usize)
        } else {
            let count = (settings.get(&ROOMS) as usize).saturating_sub(kept.plan.rooms.len()).max(1);
            let size = level_size(settings, count as i64 * per_room + pinned, per_room.isqrt(), slot_pitch)?
                .max(kept.size);
            let size = Size::new(size.width.min(MAX_SIDE), size.height.min(MAX_SIDE));
            (size, size.rect().grown(-MARGIN), count)
        };
        let mut canvas = Canvas::new(size, inner);
        kept.cells.iter().for_each(|&(cell, terrain)| canvas.fix(cell, terrain));
        Ok(Self {
            job,
            settings,
            kept,
            templates,
            count,
            canvas,
            dice: Dice::new(hash::combine(job.recipe.seed, attempt)),
            entities: kept.entities.clone(),
            tiles: kept.tiles.clone(),
            terrains: Vec::new(),
            stages: Vec::new(),
            taken_ids: kept.entities.iter().chain(&kept.displaced).map(|entity| entity.id).collect(),
        })
    }

    pub fn get(&self, spec: &SettingSpec) -> i32 {
        self.settings.get(spec)
    }

    /// The shortest and the longest side of a room. A selection makes do with the space that it has.
    pub fn room_sides(&self) -> (i32, i32) {
        let space = self.canvas.inner.size();
        (self.get(&ROOM_MIN).min(space.width).min(space.height), self.get(&ROOM_MAX))
    }

    pub fn too_many_rooms(&self) -> Error {
        error!(
            "setting `rooms`: {} rooms do not fit in {} cells; lower it, or raise `width` or `height`",
            self.count,
            self.canvas.size()
        )
    }

    pub fn add(&mut self, entity: Entity) {
        let ids = (self.entities.len()..).map(|index| Id::nth(self.job.recipe.seed, index));
        let id = ids.into_iter().find(|&id| self.taken_ids.insert(id)).unwrap_or(entity.id);
        self.entities.push(Entity { id, ..entity });
    }

    /// Joins, populates and walks the level. Returns how much is wrong with it, which should be nothing.
    pub fn finish(mut self, layout: &Layout) -> Result<(usize, Outcome)> {
        self.join_up(layout)?;
        self.kept.hidden.iter().for_each(|&(cell, terrain)| self.canvas.fix(cell, terrain));
        self.job.progress.report(80..90, 0, 1)?;
        populate::populate(&mut self, layout);
        self.job.progress.report(90..100, 0, 1)?;
        let survey = Survey::new(
            self.canvas.size(),
            |cell| self.canvas.is_ground(cell),
            self.entities.iter(),
            &self.job.stock.kinds,
        );
        let faults = self.faults(layout, &survey);
        let mut terrain = self.canvas.to_grid();
        self.kept.originals.iter().for_each(|&(cell, original)| terrain.set(cell, original));
        let mut plan = Plan {
            rooms: layout.rooms.iter().map(|room| room.bounds).collect(),
            links: layout.links.clone(),
        };
        self.add_kept_rooms(&mut plan);
        self.entities.retain(|entity| !entity.by_hand);
        let recipe = Some(self.job.recipe.clone());
        let generated = Generated {
            terrain,
            named_terrains: self.terrains,
            tiles: self.tiles,
            entities: self.entities,
            plan,
            recipe,
        };
        Ok((faults, Outcome { generated, survey, stages: self.stages }))
    }

    fn join_up(&mut self, layout: &Layout) -> Result<()> {
        // A kept start must join the first zone and a kept exit the last; other ground may join any room.
        let zone_at = |cell: Cell| {
            layout.rooms.iter().find(|room| room.bounds.grown(1).contains(cell)).map(|room| room.zone)
        };
        let [start, exit] = [kinds::START, kinds::EXIT].map(|kind| self.kept.find(kind));
        let may_join = |piece: &[Cell], cell: Cell| {
            let holds = |entity: Option<Cell>| entity.is_some_and(|entity| piece.contains(&entity));
            layout.keys.is_empty()
                || zone_at(cell).is_some_and(|zone| {
                    if holds(start) {
                        zone == 0
                    } else {
                        !holds(exit) || usize::from(zone) == layout.keys.len()
                    }
                })
        };
        let width = self.get(&HALLWAY_WIDTH);
        connect(&mut self.canvas, width, self.job.progress, may_join)?;
        if layout.digs_slivers {
            self.canvas.dig_slivers();
        }
        Ok(())
    }

    fn faults(&self, layout: &Layout, survey: &Survey) -> usize {
        let is_whole = self.kept.selection.is_none();
        let has_ends = survey.start.is_some() && !survey.exits.is_empty();
        let exits_reached = survey
            .exits
            .iter()
            .all(|&exit| survey.zone(exit).is_some_and(|zone| usize::from(zone) >= layout.keys.len()));
        // A room that is reached with fewer keys than it is behind has a way round a lock.
        let is_early = |room: &&Room| {
            room.bounds.cells().any(|cell| survey.zone(cell).is_some_and(|zone| zone < room.zone))
        };
        let in_walls =
            self.entities.iter().filter(|entity| !entity.by_hand && survey.is_rock(entity.cell())).count();
        let unsound = usize::from(survey.start.is_some() && !survey.is_all_reached())
            + usize::from(is_whole && !has_ends);
        1000 * unsound
            + 100 * usize::from(!exits_reached)
            + layout.rooms.iter().filter(|room| room.zone > 0).filter(is_early).count()
            + in_walls
    }

    /// Each group of kept rooms is shown as linked to the new room that is nearest.
    fn add_kept_rooms(&self, plan: &mut Plan) {
        let new = plan.rooms.len();
        plan.rooms.extend(&self.kept.plan.rooms);
        plan.links.extend(self.kept.plan.links.iter().map(|link| link.map(|room| room + new)));
        if new < plan.rooms.len() {
            let mut joined = petgraph::unionfind::UnionFind::new(plan.rooms.len());
            plan.links.iter().for_each(|&[a, b]| _ = joined.union(a, b));
            let centres: Vec<_> = plan.rooms.iter().map(|room| room.centre()).collect();
            plan.links
                .extend(super::graph::triangulate(&centres).into_iter().filter(|&[a, b]| joined.union(a, b)));
        }
    }
}

/// `area` is what the rooms need, and `pitch` about what one of them does each way.
fn level_size(settings: &Settings, area: i64, pitch: i64, slot_pitch: Option<i32>) -> Result<Size> {
    let least = settings.get(&ROOM_MIN).max(settings.get(&HALLWAY_WIDTH)).max(3) + 2 * MARGIN;
    for spec in [&WIDTH, &HEIGHT] {
        let side = settings.get(spec);
        ensure!(
            side == 0 || side >= least,
            "setting `{}` must be at least {least}, for a room and its margins",
            spec.key
        );
    }
    let (border, roomy) = (i64::from(2 * MARGIN), pitch.max(settings.get(&ROOM_MAX).max(least).into()));
    // A side that is not a whole number of rooms wastes the rest, most of all in a narrow level.
    let usable = |given: i64| {
        if given - border < 3 * pitch { ((given - border) / pitch).max(1) * pitch } else { given - border }
    };
    let other = |given: i64| (area / usable(given)).max(roomy) + border;
    let (slot, spacing) = (i64::from(slot_pitch.unwrap_or(1)), i64::from(settings.get(&SPACING)));
    let side_of = |slots: i64| slots.max(1) * slot - spacing + border;
    let slots_across = |given: i64| {
        (area as u64).div_ceil((slot * slot * ((given - border + spacing) / slot).max(1)) as u64) as i64
    };
    let other = |given: i64| if slot_pitch.is_some() { side_of(slots_across(given)) } else { other(given) };
    let (width, height) = match (settings.get(&WIDTH).into(), settings.get(&HEIGHT).into()) {
        (0, 0) if slot_pitch.is_some() => {
            let width = side_of((area.isqrt() + slot - 1) / slot);
            (width, other(width))
        }
        (0, 0) => {
            let width = (area * 9 / 8).isqrt().max(roomy) + border;
            (width, other(width))
        }
        (0, height) => (other(height), height),
        (width, 0) => (width, other(width)),
        given => given,
    };
    ensure!(
        width.max(height) <= MAX_SIDE.into(),
        "setting `rooms`: so many need a level over the limit of {MAX_SIDE} cells a side"
    );
    Ok(Size::new(width as i32, height as i32))
}
