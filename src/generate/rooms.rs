//! Scatters rectangles, pushes them apart, and links the large ones by hallways.

use super::graph::{tree_and_loops, triangulate};
use super::hallways::End;
use super::scatter::Packing;
use super::settings::{
    HALLWAY_WIDTH, HEIGHT, LOOPS, MONSTERS, PROPS, ROOM_MAX, ROOM_MIN, ROOMS, SHAPES, SPACING, TEMPLATES,
    TREASURE, WIDTH,
};
use super::site::{Layout, Room, Site};
use super::stamp::{Deck, Doorway, role_of};
use super::{Emphasis, Generator, Stage};
use crate::error::Result;
use crate::grid::{Cell, Rect, Size};
use crate::project::{Template, kinds, tags};

pub const GENERATOR: Generator = Generator {
    name: "rooms",
    version: 1,
    settings: &[
        ROOMS,
        LOOPS,
        SHAPES,
        TEMPLATES,
        MONSTERS,
        ROOM_MIN,
        ROOM_MAX,
        SPACING,
        HALLWAY_WIDTH,
        TREASURE,
        PROPS,
        WIDTH,
        HEIGHT,
    ],
    area_per_room: |settings, own| {
        let large =
            own.iter().map(|template| template.size.rect().grown(4).size().area() as i64).sum::<i64>();
        settings.mean_pitch().pow(2) * 3 / 2 + large / i64::from(settings.get(&ROOMS).max(1))
    },
    slot_pitch: |_, _| None,
    run,
};

/// A main room on its way to its place.
struct Piece {
    scattered: Rect,
    bounds: Rect,
    template: Option<Template>,
}

fn run(site: &mut Site) -> Result<Layout> {
    let (min, max) = site.room_sides();
    // In a crowded level, try again with smaller rooms, and at last with no templates.
    let mut tries =
        [(max, true), (max, true), (min.midpoint(max), true), (min, true), (min, false), (min, false)]
            .into_iter();
    let (mut packing, pieces) = loop {
        let Some((max, templates)) = tries.next() else { break in_rows(site, min)? };
        if let Some(packed) = main_rooms(site, min, max, templates)? {
            break packed;
        }
    };
    let small_scattered: Vec<_> = pieces.iter().map(|_| scattered(site, 3, min - 1)).collect();
    let small: Vec<_> = small_scattered.iter().filter_map(|&room| packing.push_in(room, 4)).collect();
    let mains: Vec<_> = pieces.iter().map(|piece| piece.bounds).collect();
    let triangles = triangulate(&mains.iter().map(|room| room.centre()).collect::<Vec<_>>());
    let loop_percent = site.get(&LOOPS);
    let (tree, mut loops) = tree_and_loops(mains.len(), &triangles, loop_percent, &mut site.dice);

    let mut layout = Layout { digs_slivers: true, ..Layout::default() };
    let doorways: Vec<_> = pieces.iter().map(|piece| build(site, piece, &mut layout)).collect();
    let end = |room: usize| End { bounds: mains[room], doorways: &doorways[room] };
    let mut legs = Vec::new();
    for (done, &[a, b]) in tree.iter().enumerate() {
        site.job.progress.report(30..60, done, tree.len())?;
        legs.extend(site.link(end(a), end(b), true).into_iter().flatten());
    }
    loops.retain(|&[a, b]| site.link(end(a), end(b), false).map(|dug| legs.extend(dug)).is_some());
    let crossed: Vec<_> =
        small.iter().copied().filter(|room| room.cells().any(|cell| site.canvas.is_ground(cell))).collect();
    crossed.iter().for_each(|&room| site.canvas.dig(room));

    let scattered: Vec<_> = pieces.iter().map(|piece| piece.scattered).chain(small_scattered).collect();
    let with_mains = |name| Stage::new(name).rects(&mains, Emphasis::Plain);
    site.stages = vec![
        Stage::new("Scatter").rects(&scattered, Emphasis::Plain),
        with_mains("Separate").rects(&small, Emphasis::Plain),
        Stage::new("Main rooms").rects(&small, Emphasis::Faint).rects(&mains, Emphasis::Strong),
        with_mains("Triangulation").links(&mains, &triangles, Emphasis::Strong),
        with_mains("Tree and loops")
            .links(&mains, &triangles, Emphasis::Faint)
            .links(&mains, &tree, Emphasis::Strong)
            .links(&mains, &loops, Emphasis::Plain),
        Stage::new("Hallways")
            .rects(&legs, Emphasis::Strong)
            .rects(&crossed, Emphasis::Strong)
            .rects(&mains, Emphasis::Plain),
    ];
    layout.links = [tree, loops].concat();
    Ok(layout)
}

/// Carves or stamps a room, and returns its doorways.
fn build(site: &mut Site, piece: &Piece, layout: &mut Layout) -> Vec<Doorway> {
    let template = piece.template.as_ref().filter(|_| site.is_clear(piece.bounds));
    match template.map(role_of) {
        Some(tags::START) => layout.start = Some(layout.rooms.len()),
        Some(tags::BOSS) => layout.exit = Some(layout.rooms.len()),
        _ => {}
    }
    layout.rooms.push(Room { furnished: template.is_some(), ..Room::plain(piece.bounds) });
    match template {
        Some(template) => site.stamp(template, piece.bounds.min),
        None => site.carve_room(piece.bounds),
    }
    template.map(|template| Doorway::all(template, piece.bounds.min)).unwrap_or_default()
}

fn packing_of(site: &Site) -> Packing {
    let mut packing = Packing::new(site.canvas.inner, site.get(&SPACING));
    site.kept.obstacles.iter().for_each(|&pin| packing.insert(pin));
    packing
}

fn somewhere(site: &mut Site, size: Size, area: Rect) -> Rect {
    Rect::at(
        site.dice.cell_in(Rect { min: area.min, max: area.max - Cell::new(size.width - 1, size.height - 1) }),
        size,
    )
}

fn scattered(site: &mut Site, min: i32, max: i32) -> Rect {
    let inner = site.canvas.inner;
    let size = Size::new(
        site.dice.between(min, max.min(inner.size().width)),
        site.dice.between(min, max.min(inner.size().height)),
    );
    somewhere(site, size, inner)
}

/// The tags of the rooms that are to be templates: first those that the designer has one for.
fn wanted_tags(site: &mut Site) -> Vec<String> {
    let count = (site.count * site.get(&TEMPLATES) as usize).div_ceil(100).min(site.count - 1);
    let mut wanted: Vec<_> = site.job.stock.own_templates.iter().map(role_of).collect();
    let mut special = [tags::START, tags::BOSS, tags::TREASURE, tags::ROOM];
    site.dice.shuffle(&mut special);
    wanted.extend(
        special
            .into_iter()
            .chain([tags::ROOM, tags::TREASURE, tags::ROOM].into_iter().cycle())
            .take(count + 2),
    );
    // A level has one start and one exit, which may be kept ones.
    for (tag, kind) in [(tags::START, kinds::START), (tags::BOSS, kinds::EXIT)] {
        let mut taken = site.kept.selection.is_some() || site.kept.find(kind).is_some();
        wanted.retain(|&wanted| wanted != tag || !std::mem::replace(&mut taken, true));
    }
    wanted.into_iter().take(count).map(String::from).collect()
}

/// `None` if they do not all fit.
fn main_rooms(site: &mut Site, min: i32, max: i32, templates: bool) -> Result<Option<(Packing, Vec<Piece>)>> {
    let inner = site.canvas.inner;
    // A template keeps a little more space round it, for its wall and the hallways that go round that.
    let apron = (site.get(&HALLWAY_WIDTH) + 3 - site.get(&SPACING)).max(1);
    let (mut deck, mut pieces) = (Deck::default(), Vec::new());
    let flipped = site.dice.percent(50);
    for tag in if templates { wanted_tags(site) } else { Vec::new() } {
        let fits = |template: Template| template.size.fits_in(inner.grown(-apron).size()).then_some(template);
        let Some(template) = deck.deal(site, &tag, fits) else { continue };
        let mut bounds = somewhere(site, template.size, inner.grown(-apron));
        // The start and the boss go to opposite ends.
        if [tags::START, tags::BOSS].contains(&tag.as_str()) {
            let to_left = (tag == tags::START) != flipped;
            bounds = bounds.moved(Cell::new(
                if to_left { inner.min.x + apron - bounds.min.x } else { inner.max.x - apron - bounds.max.x },
                0,
            ));
        }
        pieces.push(Piece { scattered: bounds, bounds, template: Some(template) });
    }
    while pieces.len() < site.count {
        let bounds = scattered(site, min, max);
        pieces.push(Piece { scattered: bounds, bounds, template: None });
    }
    pieces.sort_by_key(|piece| std::cmp::Reverse((piece.template.is_some(), piece.bounds.size().area())));
    let mut packing = packing_of(site);
    for (done, piece) in pieces.iter_mut().enumerate() {
        site.job.progress.report(0..30, done, site.count)?;
        let apron = if piece.template.is_some() { apron } else { 0 };
        let Some(placed) =
            packing.push_in(piece.bounds.grown(apron), inner.size().width + inner.size().height)
        else {
            return Ok(None);
        };
        piece.bounds = placed.grown(-apron);
    }
    Ok(Some((packing, pieces)))
}

/// The last resort, so that whether the rooms fit does not hang on the seed: the smallest, side by side.
fn in_rows(site: &mut Site, side: i32) -> Result<(Packing, Vec<Piece>)> {
    let (inner, pitch) = (site.canvas.inner, Size::square(side + site.get(&SPACING)));
    let mut slots: Vec<_> = pitch.cells_under(inner.moved(-inner.min)).cells().collect();
    site.dice.shuffle(&mut slots);
    let mut packing = packing_of(site);
    let placed = slots
        .into_iter()
        .filter_map(|slot| packing.push_in(Rect::at(inner.min + pitch.scale(slot), Size::square(side)), 0));
    let pieces: Vec<_> =
        placed.take(site.count).map(|bounds| Piece { scattered: bounds, bounds, template: None }).collect();
    if pieces.len() < site.count && site.kept.selection.is_none() {
        return Err(site.too_many_rooms());
    }
    Ok((packing, pieces))
}
