//! Pushes a blueprint together, across and down in turn, so that hallways get short and straight.
//!
//! Things that are level with each other keep their order and their spacing, so nothing comes to touch.

use super::blueprint::{Blueprint, Gauge, only_bends};
use super::slider::Slider;
use crate::grid::{Cell, Rect, Size};
use crate::project::Link;

/// What a cell of length costs: of a hallway, of a sidestep in one, of a room, of a room that is past its largest, and
/// of the whole layout.
const HALLWAY_COST: i32 = 10;
const SIDESTEP_COST: i32 = 25;
const ROOM_COST: i32 = 7;
const OVERSIZE_COST: i32 = 30;
const LAYOUT_COST: i32 = 1;

/// How far a room may be changed.
#[derive(Clone, Copy)]
pub struct Leeway {
    pub smallest: Size,
    pub largest: Size,
    pub has_fixed_doors: bool,
}

/// Each round is one pass across and one down.
pub fn squeeze(blueprint: &mut Blueprint, links: &[Link], leeways: &[Leeway], gauge: Gauge, rounds: usize) {
    for pass in 0..2 * rounds {
        let width_of = |size: Size| if pass % 2 == 0 { size.width } else { size.height };
        let mut press = Press::new(blueprint, gauge);
        for (room, leeway) in leeways.iter().enumerate() {
            press.hold_room(room, width_of(leeway.smallest), width_of(leeway.largest));
        }
        for (link, &rooms) in links.iter().enumerate() {
            press.hold_hallway(link, rooms, rooms.map(|room| leeways[room].has_fixed_doors));
        }
        press.keep_pieces_apart();
        press.slider.minimise();
        press.centre_doors(links);
        *blueprint = press.transposed_result();
    }
}

/// A room, or a leg of a hallway that runs up or down.
struct Piece {
    area: Rect,
    /// The positions that its sides follow. The right side lies `width` beyond its position.
    left: usize,
    right: usize,
    width: i32,
}

/// One pass, which moves things only across.
struct Press<'a> {
    blueprint: &'a Blueprint,
    gauge: Gauge,
    slider: Slider,
    /// The positions of each room's left and right side, and of each hallway's corners.
    sides: Vec<[usize; 2]>,
    corners: Vec<Vec<usize>>,
    pieces: Vec<Piece>,
    /// The positions of the legs at the two ends of each sidestep, the left one first. These may close up.
    sidesteps: Vec<[usize; 2]>,
}

impl<'a> Press<'a> {
    fn new(blueprint: &'a Blueprint, gauge: Gauge) -> Self {
        let mut slider = Slider::default();
        let sides: Vec<_> =
            blueprint.rooms.iter().map(|room| [slider.add(room.min.x), slider.add(room.max.x)]).collect();
        let mut corners = Vec::new();
        for hallway in &blueprint.hallways {
            let mut positions = vec![slider.add(hallway[0].x)];
            for leg in hallway.windows(2) {
                let is_upright = leg[0].x == leg[1].x;
                positions.push(if is_upright {
                    positions[positions.len() - 1]
                } else {
                    slider.add(leg[1].x)
                });
            }
            corners.push(positions);
        }
        let bounds = blueprint.rooms.iter().copied().reduce(Rect::union).unwrap_or_default();
        let [leftmost, rightmost] = [bounds.min.x, bounds.max.x].map(|x| slider.add(x));
        slider.pull_together(leftmost, rightmost, LAYOUT_COST);
        for &[left, right] in &sides {
            slider.keep_apart(leftmost, left, 0);
            slider.keep_apart(right, rightmost, 0);
        }
        Self { blueprint, gauge, slider, sides, corners, pieces: Vec::new(), sidesteps: Vec::new() }
    }

    fn hold_room(&mut self, room: usize, narrowest: i32, widest: i32) {
        let area = self.blueprint.rooms[room];
        let [left, right] = self.sides[room];
        let is_oversize = area.size().width > widest;
        self.slider.keep_apart(left, right, if is_oversize { widest } else { narrowest });
        self.slider.keep_apart(right, left, -widest);
        self.slider.pull_together(left, right, if is_oversize { OVERSIZE_COST } else { ROOM_COST });
        self.pieces.push(Piece { area, left, right, width: 0 });
    }

    fn hold_hallway(&mut self, link: usize, rooms: Link, has_fixed_doors: [bool; 2]) {
        let hallway = &self.blueprint.hallways[link];
        let positions = self.corners[link].clone();
        let last = hallway.len() - 1;
        self.attach(positions[0], hallway[1] - hallway[0], rooms[0], has_fixed_doors[0]);
        self.attach(positions[last], hallway[last - 1] - hallway[last], rooms[1], has_fixed_doors[1]);
        let width = self.gauge.hallway_width;
        for leg in 0..last {
            let [from, to] = [hallway[leg], hallway[leg + 1]];
            if from.x == to.x {
                let area = Rect::at(from, Size::square(width)).union(Rect::at(to, Size::square(width)));
                self.pieces.push(Piece { area, left: positions[leg], right: positions[leg], width });
                continue;
            }
            let [left, right] = if from.x < to.x {
                [positions[leg], positions[leg + 1]]
            } else {
                [positions[leg + 1], positions[leg]]
            };
            let is_sidestep =
                leg > 0 && leg + 1 < last && (hallway[leg - 1].y < from.y) == (to.y < hallway[leg + 2].y);
            if is_sidestep {
                self.sidesteps.push([left, right]);
            }
            self.slider.keep_apart(left, right, 0);
            self.slider.pull_together(left, right, if is_sidestep { SIDESTEP_COST } else { HALLWAY_COST });
        }
    }

    /// An end on the top or bottom wall of a plain room can slide along it, short of the corners.
    fn attach(&mut self, end: usize, outwards: Cell, room: usize, has_fixed_doors: bool) {
        let [left, right] = self.sides[room];
        if outwards.x > 0 {
            self.slider.tie(end, right);
        } else if outwards.x < 0 || has_fixed_doors {
            self.slider.tie(end, left);
        } else {
            let width = self.gauge.hallway_width;
            let quarter = (self.blueprint.rooms[room].size().width - width) / 4;
            let inset = quarter.max(1).min(self.gauge.spacing);
            self.slider.keep_apart(left, end, inset);
            self.slider.keep_apart(end, right, inset + width);
        }
    }

    fn keep_pieces_apart(&mut self) {
        let spacing = self.gauge.spacing;
        self.sidesteps.sort_unstable();
        self.pieces.sort_by_key(|piece| piece.area.min.y);
        for (index, upper) in self.pieces.iter().enumerate() {
            let level_with_it = self.pieces[index + 1..]
                .iter()
                .take_while(|lower| lower.area.min.y < upper.area.max.y + spacing);
            for lower in level_with_it {
                let [first, second] =
                    if upper.area.min.x < lower.area.min.x { [upper, lower] } else { [lower, upper] };
                // Pieces that overlap across are joined to each other.
                let is_apart = first.area.max.x <= second.area.min.x;
                if is_apart && self.sidesteps.binary_search(&[first.right, second.left]).is_err() {
                    self.slider.keep_apart(first.right, second.left, first.width + spacing);
                }
            }
        }
    }

    /// Slides each hallway's end towards the middle of its wall, as far as that costs nothing and moves nothing else.
    fn centre_doors(&mut self, links: &[Link]) {
        for (link, rooms) in links.iter().enumerate() {
            let positions = &self.corners[link];
            let ends = [positions[0], positions[positions.len() - 1]];
            let middles = rooms.map(|room| {
                let [left, right] = self.sides[room].map(|side| self.slider.position(side));
                (left + right - self.gauge.hallway_width) / 2
            });
            let aims = if ends[0] == ends[1] { [i32::midpoint(middles[0], middles[1]); 2] } else { middles };
            for (end, aim) in ends.into_iter().zip(aims) {
                self.slider.slide_towards(end, aim);
            }
        }
    }

    /// Columns and rows change places, so that the next pass works on the other axis.
    fn transposed_result(&self) -> Blueprint {
        let transposed = |position: usize, old: Cell| Cell::new(old.y, self.slider.position(position));
        let mut result = Blueprint { rooms: Vec::new(), hallways: Vec::new() };
        for (room, &[left, right]) in self.blueprint.rooms.iter().zip(&self.sides) {
            result.rooms.push(Rect { min: transposed(left, room.min), max: transposed(right, room.max) });
        }
        for (hallway, positions) in self.blueprint.hallways.iter().zip(&self.corners) {
            let corners =
                hallway.iter().zip(positions).map(|(&corner, &position)| transposed(position, corner));
            result.hallways.push(only_bends(corners.collect()));
        }
        result
    }
}
