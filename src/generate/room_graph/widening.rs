//! Turns a sketch into rooms of their real sizes, with hallways between them.

use super::arrangement::{Arrangement, Making, PlacedRoom, square_at_doorway, square_at_wall, swept_cells};
use super::blueprint::{Blueprint, Gauge, only_bends};
use super::forms::Form;
use super::sketch::Sketch;
use crate::generate::geometry::{manhattan_distance, scaled};
use crate::generate::templates::Doorway;
use crate::grid::{Cell, Rect};
use crate::project::Link;

/// The cells that a room needs before the hallway's square that runs through its plot, and after it.
fn overhang(form: &Form, gauge: Gauge) -> [Cell; 2] {
    let spare = Cell::new(form.size.width - gauge.hallway_width, form.size.height - gauge.hallway_width);
    let before = Cell::new(spare.x / 2, spare.y / 2);
    [before, spare - before]
}

/// Where the hallways of each column run, or with `Cell::y` as `axis`, those of each row.
fn lanes(sketch: &Sketch, forms: &[Form], gauge: Gauge, axis: impl Fn(Cell) -> i32) -> Vec<i32> {
    let count = axis(sketch.bounds().max) as usize;
    let mut before = vec![0; count];
    let mut after = vec![0; count];
    for (plots, form) in sketch.rooms.iter().zip(forms) {
        // A template's doors need not be in line with the lanes, so its hallways get the space to sidestep.
        let margin = if form.template.is_some() { gauge.spacing + gauge.hallway_width } else { 0 };
        let [leading, trailing] = overhang(form, gauge).map(|cells| axis(cells) + margin);
        let first = axis(plots.min) as usize;
        let last = axis(plots.max) as usize - 1;
        before[first] = before[first].max(leading);
        after[last] = after[last].max(trailing);
    }
    let mut lanes = Vec::new();
    let mut free_from = 0;
    for (before, after) in before.into_iter().zip(after) {
        lanes.push(free_from + before);
        free_from += before + gauge.hallway_width + after + gauge.spacing;
    }
    lanes
}

impl Blueprint {
    /// The sketch must have no negative columns or rows.
    pub fn new(sketch: &Sketch, links: &[Link], forms: &[Form], gauge: Gauge) -> Self {
        let columns = lanes(sketch, forms, gauge, |cell| cell.x);
        let rows = lanes(sketch, forms, gauge, |cell| cell.y);
        let lane_at = |plot: Cell| Cell::new(columns[plot.x as usize], rows[plot.y as usize]);
        let square = Cell::new(gauge.hallway_width, gauge.hallway_width);
        let mut rooms = Vec::new();
        for (plots, form) in sketch.rooms.iter().zip(forms) {
            let [before, after] = overhang(form, gauge);
            rooms.push(Rect {
                min: lane_at(plots.min) - before,
                max: lane_at(plots.max - Cell::new(1, 1)) + square + after,
            });
        }
        let mut hallways = Vec::new();
        for (link, route) in sketch.routes.iter().enumerate() {
            let way_out = |end: usize, plot: Cell| {
                let room = links[link][end];
                way_out(rooms[room], &forms[room], lane_at(plot), sketch.first_step(2 * link + end), gauge)
            };
            let mut corners = way_out(0, route[0]);
            corners.extend(route[1..route.len() - 1].iter().map(|&plot| lane_at(plot)));
            corners.extend(way_out(1, route[route.len() - 1]).into_iter().rev());
            hallways.push(only_bends(corners));
        }
        Self { rooms, hallways }
    }

    pub fn into_arrangement(self, links: &[Link], forms: Vec<Form>, gauge: Gauge) -> Arrangement {
        let mut arrangement = Arrangement::default();
        for (corners, link) in self.hallways.iter().zip(links) {
            arrangement.hallways.push(swept_cells(
                corners,
                gauge.hallway_width,
                link.map(|room| self.rooms[room]),
            ));
        }
        for (bounds, form) in self.rooms.into_iter().zip(forms) {
            arrangement.rooms.push(PlacedRoom { bounds, making: Making::of(form.template) });
        }
        arrangement
    }
}

/// The corners by which a hallway leaves a room, and gets into the lane that passes through `lane`.
fn way_out(room: Rect, form: &Form, lane: Cell, outwards: Cell, gauge: Gauge) -> Vec<Cell> {
    let in_lane = square_at_wall(room, outwards, lane, gauge.hallway_width);
    let doorways = form.template.iter().flat_map(|template| Doorway::all(template, room.min));
    let doors = doorways
        .filter(|doorway| doorway.outwards == outwards)
        .map(|doorway| square_at_doorway(room, doorway, gauge.hallway_width));
    let Some(door) = doors.min_by_key(|&door| manhattan_distance(door, in_lane)) else {
        return vec![in_lane];
    };
    let clear_of_wall = scaled(outwards, gauge.hallway_width + gauge.spacing);
    vec![door, door + clear_of_wall, in_lane + clear_of_wall]
}
