//! Takes a room graph through the steps to a carved layout.

use super::annealing::Doors;
use super::arrangement::Arrangement;
use super::blueprint::{Blueprint, Gauge};
use super::carving::carve;
use super::costs::{SideSet, side_bit};
use super::crossings::links_to_cut;
use super::darts::{Dart, darts_by_room};
use super::forms::{Form, doors_of, form_for};
use super::mission::{Mission, ensure_can_be_finished};
use super::old_layout::OldLayout;
use super::rework::Rework;
use super::sketch::Sketch;
use super::sketching::sketch;
use super::squeeze::squeeze;
use crate::error::{Result, ensure, error};
use crate::generate::canvas::MARGIN;
use crate::generate::draft::Draft;
use crate::generate::floor_recipe::seed_of_floor;
use crate::generate::layout::Layout;
use crate::generate::settings::{HALLWAY_WIDTH, HEIGHT, SPACING, WIDTH};
use crate::generate::stage::{Emphasis, Stage};
use crate::grid::{Cell, Rect, Size, ensure_level_size};
use crate::project::{GraphLink, Link, RoomGraph};

/// A layout that misses a template's doors, or the size that was asked for, is made again up to this many times.
const TRIES: usize = 8;
const SQUEEZE_ROUNDS: usize = 3;
/// A warning names at most this many links.
const LINKS_NAMED: usize = 5;

pub fn lay_out(draft: &mut Draft, whole_graph: &RoomGraph) -> Result<Layout> {
    ensure_can_be_finished(whole_graph)?;
    let old_plan = draft.job.base.map(|base| &base.level.plan).filter(|_| !draft.preserved.cells.is_empty());
    let is_selection = draft.is_selection();
    let settled = |name: &str| {
        old_plan.map(|plan| plan.room_named(name).is_some()).filter(|&was_there| was_there || is_selection)
    };
    let mission = Mission::new(whole_graph, settled, &mut draft.dice);
    let graph = &mission.graph;
    let (hallway_links, stairs) = split_off_stairs(draft, graph)?;
    let links: Vec<_> = hallway_links.iter().map(|link| link.rooms).collect();

    let gauge = Gauge { hallway_width: draft.setting(&HALLWAY_WIDTH), spacing: draft.setting(&SPACING) };
    let arrangement = match reworked(draft, graph, &links, gauge)? {
        Some(arrangement) => arrangement,
        None => arranged(draft, graph, &links, gauge)?,
    };
    let size = level_size(draft, arrangement.bounds())?;
    draft.canvas = draft.preserved.canvas(size, size.rect().grown(-MARGIN));
    let rooms = carve(draft, &mission, &hallway_links, &arrangement);

    let bounds: Vec<_> = rooms.iter().map(|room| room.bounds).collect();
    let stage = Stage::new("Rooms and links").with_rects(&bounds, Emphasis::Plain);
    draft.stages = vec![stage.with_links(&bounds, &links, Emphasis::Plain).with_links(
        &bounds,
        &stairs,
        Emphasis::Strong,
    )];
    Ok(Layout {
        rooms,
        links: graph.links.iter().map(|link| link.rooms).collect(),
        start: Some(mission.start),
        exit: Some(mission.exit),
        keys: graph.rooms.iter().enumerate().filter_map(|(index, room)| Some((room.key?, index))).collect(),
        stairs,
        names: graph.rooms.iter().map(|room| room.name.clone()).collect(),
        ..Layout::default()
    })
}

/// The links that get a hallway, and those that get stairs.
fn split_off_stairs(draft: &mut Draft, graph: &RoomGraph) -> Result<(Vec<GraphLink>, Vec<Link>)> {
    let links: Vec<_> = graph.links.iter().map(|link| link.rooms).collect();
    let is_locked: Vec<_> = graph.links.iter().map(|link| link.lock.is_some()).collect();
    let cut = links_to_cut(graph.rooms.len(), &links, &is_locked, draft.job.progress)?;
    let name_of = |&index: &usize| {
        let [from, to] = links[index].map(|room| &graph.rooms[room].name);
        format!("\"{from}\" and \"{to}\"")
    };
    if let Some(locked) = cut.iter().find(|&&index| is_locked[index]) {
        return Err(error!(
            "the link between {} must cross another locked one, and stairs cannot be locked",
            name_of(locked)
        ));
    }
    if !cut.is_empty() {
        let named: Vec<_> = cut.iter().take(LINKS_NAMED).map(name_of).collect();
        let more = if cut.len() > LINKS_NAMED { ", and more" } else { "" };
        draft.warnings.push(format!(
            "the graph is not planar, so {} pair(s) of stairs take the place of hallways: between {}{more}",
            cut.len(),
            named.join(", between ")
        ));
    }
    let kept = (0..links.len()).filter(|index| cut.binary_search(index).is_err());
    Ok((kept.map(|index| graph.links[index]).collect(), cut.iter().map(|&index| links[index]).collect()))
}

/// There is none unless something of the level is to stay, and the level has some of the graph's rooms.
fn reworked(
    draft: &mut Draft,
    graph: &RoomGraph,
    links: &[Link],
    gauge: Gauge,
) -> Result<Option<Arrangement>> {
    let (Some(base), Some(terrain)) = (draft.job.base, &draft.preserved.terrain) else { return Ok(None) };
    if draft.preserved.cells.is_empty() {
        return Ok(None);
    }
    let old = OldLayout::of(&base.level, terrain, graph);
    if old.rooms.iter().all(Option::is_none) {
        ensure!(!draft.is_selection(), "the level has none of this graph's rooms; generate all of it first");
        return Ok(None);
    }
    // With the same seed, only what the graph now has otherwise is built anew.
    let rerolls = base.level.recipe.as_ref().map(seed_of_floor) != Some(draft.job.recipe.seed);
    let mut rework = Rework::new(draft, graph, links, old, gauge)?;
    rework.complete()?;
    if rerolls {
        rework.reroll()?;
    }
    Ok(Some(rework.into_arrangement()))
}

/// A new layout, clear of whatever is preserved.
fn arranged(draft: &mut Draft, graph: &RoomGraph, links: &[Link], gauge: Gauge) -> Result<Arrangement> {
    let darts = darts_by_room(graph.rooms.len(), links);
    let mut doors = Vec::new();
    for (room, darts) in graph.rooms.iter().zip(&darts) {
        doors.push(doors_of(draft, room, darts.len())?);
    }
    let mut outcome = arranged_once(draft, graph, links, &doors, gauge);
    for _ in 1..TRIES {
        if outcome.is_ok() {
            break;
        }
        outcome = arranged_once(draft, graph, links, &doors, gauge);
    }
    outcome
}

fn arranged_once(
    draft: &mut Draft,
    graph: &RoomGraph,
    links: &[Link],
    doors: &[Doors],
    gauge: Gauge,
) -> Result<Arrangement> {
    let mut sketch = sketch(links, doors, &mut draft.dice, draft.job.progress)?;
    sketch.shift(-sketch.bounds().min);
    let mut forms = Vec::new();
    for (room, darts) in darts_by_room(graph.rooms.len(), links).iter().enumerate() {
        forms.push(form_for(draft, &graph.rooms[room], sides_used(&sketch, room, darts))?);
    }
    draft.job.progress.report(50..60, 0, 1)?;
    let mut blueprint = Blueprint::new(&sketch, links, &forms, gauge);
    let leeways: Vec<_> = forms.iter().map(Form::leeway).collect();
    squeeze(&mut blueprint, links, &leeways, gauge, SQUEEZE_ROUNDS);
    let mut arrangement = blueprint.into_arrangement(links, forms, gauge);

    let beyond_preserved = draft.preserved.cells.iter().map(|(cell, _)| cell.x + 1 + gauge.spacing).max();
    arrangement
        .shift(Cell::new(beyond_preserved.unwrap_or(0).max(MARGIN), MARGIN) - arrangement.bounds().min);
    level_size(draft, arrangement.bounds())?;
    Ok(arrangement)
}

/// There are none for a room of several plots, which no template can fill.
fn sides_used(sketch: &Sketch, room: usize, darts: &[Dart]) -> Option<SideSet> {
    let sides = darts.iter().fold(0, |sides, &dart| sides | side_bit(sketch.first_step(dart)));
    (sketch.rooms[room].size().area() == 1).then_some(sides)
}

fn level_size(draft: &Draft, layout: Rect) -> Result<Size> {
    if draft.is_selection() {
        return Ok(draft.preserved.size);
    }
    let needed = Size::new(layout.max.x + MARGIN, layout.max.y + MARGIN);
    for (spec, side) in [(&WIDTH, needed.width), (&HEIGHT, needed.height)] {
        let asked = draft.setting(spec);
        ensure!(
            asked == 0 || side <= asked,
            "setting `{}`: the graph needs about {side} cells, not {asked}",
            spec.key
        );
    }
    let size = needed.max(Size::new(draft.setting(&WIDTH), draft.setting(&HEIGHT))).max(draft.preserved.size);
    ensure_level_size(size)?;
    Ok(size)
}
