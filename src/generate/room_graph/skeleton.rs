//! Gives a graph with angles its first places, at which nothing crosses.
//!
//! Rooms and bends become points. Extra lines cut every face into rectangles, and a figure of rectangles cannot
//! cross itself, whatever the lengths of its lines. A room with many links is a ring of points.

use petgraph::unionfind::UnionFind;

use super::angles::{Angles, Heading, SIDES, turned};
use super::darts::{Dart, Rotation, twin};
use super::sketch::{Sketch, route_through};
use crate::grid::{Cell, Rect};

const NORTH: Heading = 0;
const EAST: Heading = 1;
const SOUTH: Heading = 2;

pub fn first_sketch(rotation: &Rotation, angles: &Angles) -> Sketch {
    let mut skeleton = Skeleton::default();
    let mut ports = vec![0; angles.headings.len()];
    let rooms: Vec<_> = rotation.iter().map(|darts| skeleton.add_room(darts, angles, &mut ports)).collect();
    let routes: Vec<_> =
        (0..ports.len()).step_by(2).map(|dart| skeleton.add_link(dart, angles, &ports)).collect();
    let own_points = skeleton.neighbours.len();
    skeleton.cut_into_rectangles();

    let columns = skeleton.ranks(EAST, SOUTH, own_points);
    let rows = skeleton.ranks(SOUTH, EAST, own_points);
    let plot_of = |point: usize| Cell::new(columns[point], rows[point]);
    let mut sketch = Sketch::default();
    for points in rooms {
        sketch.rooms.extend(points.into_iter().map(|point| Rect::of(plot_of(point))).reduce(Rect::union));
    }
    for points in routes {
        let corners: Vec<_> = points.into_iter().map(plot_of).collect();
        sketch.routes.push(route_through(&corners));
    }
    sketch
}

#[derive(Default)]
struct Skeleton {
    /// The next point from each point, by heading.
    neighbours: Vec<[Option<usize>; SIDES]>,
}

/// A line, as it is walked with a face on the right.
#[derive(Clone, Copy, PartialEq)]
struct Line {
    from: usize,
    to: usize,
    heading: Heading,
}

impl Skeleton {
    fn add_point(&mut self) -> usize {
        self.neighbours.push([None; SIDES]);
        self.neighbours.len() - 1
    }

    fn join(&mut self, from: usize, heading: Heading, to: usize) {
        self.neighbours[from][heading] = Some(to);
        self.neighbours[to][turned(heading, 2)] = Some(from);
    }

    /// Adds points clockwise round a ring, each with the heading of the line that leaves it.
    fn add_ring(&mut self, headings: &[Heading]) -> Vec<usize> {
        let points: Vec<_> = headings.iter().map(|_| self.add_point()).collect();
        for (index, &heading) in headings.iter().enumerate() {
            self.join(points[index], heading, points[(index + 1) % points.len()]);
        }
        points
    }

    /// Returns the room's points, and notes in `ports` the point that each of its darts leaves from.
    fn add_room(&mut self, darts: &[Dart], angles: &Angles, ports: &mut [usize]) -> Vec<usize> {
        if darts.len() <= SIDES {
            let point = self.add_point();
            for &dart in darts {
                ports[dart] = point;
            }
            return vec![point];
        }
        let mut headings = Vec::new();
        for &dart in darts {
            ports[dart] = self.neighbours.len() + headings.len();
            headings
                .extend((0..=angles.corners[dart]).map(|corners| turned(angles.headings[dart], 1 + corners)));
        }
        self.add_ring(&headings)
    }

    /// Returns the link's ends and bends.
    fn add_link(&mut self, dart: Dart, angles: &Angles, ports: &[usize]) -> Vec<usize> {
        let bends = angles.bends[dart];
        let mut points = vec![ports[dart]];
        for _ in 0..bends.abs() {
            points.push(self.add_point());
        }
        points.push(ports[twin(dart)]);
        for (pair, turns) in points.windows(2).zip(0..) {
            self.join(pair[0], turned(angles.headings[dart], turns * bends.signum()), pair[1]);
        }
        points
    }

    /// Draws a line on from each corner that juts into a face. A frame round the figure makes the outside a face too.
    fn cut_into_rectangles(&mut self) {
        let own_points = self.neighbours.len();
        let frame = self.add_ring(&[NORTH, EAST, SOUTH, turned(SOUTH, 1)]);
        for to in 0..own_points {
            for heading in 0..SIDES {
                let Some(from) = self.neighbours[to][turned(heading, 2)] else { continue };
                let line = Line { from, to, heading };
                if self.next_line(line).1 >= 0 {
                    continue;
                }
                let across = turned(heading, 1);
                let side_of_frame =
                    Line { from: frame[across], to: frame[turned(across, 1)], heading: across };
                let hit = self.line_ahead_of(line).unwrap_or(side_of_frame);
                let junction = self.add_point();
                self.join(hit.from, across, junction);
                self.join(junction, across, hit.to);
                self.join(to, heading, junction);
            }
        }
    }

    /// The next line round the face, and the quarter turns to the right that lead into it.
    fn next_line(&self, line: Line) -> (Line, i32) {
        for turn in [1, 0, -1] {
            let heading = turned(line.heading, turn);
            if let Some(to) = self.neighbours[line.to][heading] {
                return (Line { from: line.to, to, heading }, turn);
            }
        }
        (Line { from: line.to, to: line.from, heading: turned(line.heading, 2) }, -2)
    }

    /// The line of the face that `first` would run into. There is none if it points away from the figure, and the
    /// frame is not joined on yet.
    fn line_ahead_of(&self, first: Line) -> Option<Line> {
        let mut line = first;
        let mut turns = 0;
        while turns != 1 {
            let (next, turn) = self.next_line(line);
            if next == first {
                return None;
            }
            line = next;
            turns += turn;
        }
        Some(line)
    }

    /// The place of each of the first `count` points along one heading. Lines that run `across` keep their points level.
    fn ranks(&self, along: Heading, across: Heading, count: usize) -> Vec<i32> {
        let mut level_points = UnionFind::new(self.neighbours.len());
        for (point, neighbours) in self.neighbours.iter().enumerate() {
            if let Some(next) = neighbours[across] {
                level_points.union(point, next);
            }
        }
        let groups = level_points.into_labeling();
        let mut later = vec![Vec::new(); groups.len()];
        let mut waiting_for = vec![0; groups.len()];
        for (point, neighbours) in self.neighbours.iter().enumerate() {
            if let Some(next) = neighbours[along] {
                later[groups[point]].push(groups[next]);
                waiting_for[groups[next]] += 1;
            }
        }
        let mut places = vec![0; groups.len()];
        let mut ready: Vec<_> = (0..groups.len()).filter(|&group| waiting_for[group] == 0).collect();
        while let Some(group) = ready.pop() {
            for &next in &later[group] {
                places[next] = places[next].max(places[group] + 1);
                waiting_for[next] -= 1;
                if waiting_for[next] == 0 {
                    ready.push(next);
                }
            }
        }
        groups[..count].iter().map(|&group| places[group]).collect()
    }
}
