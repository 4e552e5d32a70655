//! The cells that the painting tools cover, in reading order.

use crate::grid::{Cell, Rect};

/// The cells of `area` that lie in its ellipse.
pub fn in_ellipse(area: Rect) -> impl Fn(Cell) -> bool + Copy {
    let (width, height) = (f64::from(area.size().width), f64::from(area.size().height));
    move |cell| {
        // From the centre, in half cells. The ellipse is a little smaller than its box, or a 3×3 one is square.
        let [x, y] = (cell + cell + Cell::new(1, 1) - area.min - area.max).point();
        let on_axis = x.abs() <= 1.0 || y.abs() <= 1.0;
        area.contains(cell) && (on_axis || (x / (width - 0.5)).powi(2) + (y / (height - 0.5)).powi(2) <= 1.0)
    }
}

/// The cells of a shape within `bounds`: all of them, or those within `edge` cells of the outside.
pub fn figure(bounds: Rect, inside: impl Fn(Cell) -> bool, edge: Option<i32>) -> Vec<Cell> {
    // Diagonals count, so that an outline has no corner to slip through.
    let is_near_edge = |cell: Cell, edge: i32| {
        Rect::of(Cell::ZERO).grown(1).cells().any(|way| !inside(cell + Cell::new(way.x * edge, way.y * edge)))
    };
    bounds.cells().filter(|&cell| inside(cell) && edge.is_none_or(|edge| is_near_edge(cell, edge))).collect()
}

/// The cells of `bounds` that are `alike` and joined to `start` by their sides.
pub fn flood(start: Cell, bounds: Rect, alike: impl Fn(Cell) -> bool) -> Vec<Cell> {
    let index = |cell: Cell| {
        (cell.y - bounds.min.y) as usize * bounds.size().width as usize + (cell.x - bounds.min.x) as usize
    };
    let (mut taken, mut spans, mut seeds) = (vec![false; bounds.size().area()], Vec::new(), vec![start]);
    while let Some(seed) = seeds.pop() {
        let is_open = |x, y| {
            Some(Cell::new(x, y)).is_some_and(|it| bounds.contains(it) && !taken[index(it)] && alike(it))
        };
        let Some(left) = (bounds.min.x..=seed.x).rev().take_while(|&x| is_open(x, seed.y)).last() else {
            continue;
        };
        let right = (seed.x..bounds.max.x).take_while(|&x| is_open(x, seed.y)).last().unwrap_or(seed.x);
        for y in [seed.y - 1, seed.y + 1] {
            let mut was_open = false;
            let starts =
                (left..=right).filter(|&x| !std::mem::replace(&mut was_open, is_open(x, y)) && was_open);
            seeds.extend(starts.map(|x| Cell::new(x, y)));
        }
        let ends = [left, right].map(|x| Cell::new(x, seed.y));
        taken[index(ends[0])..=index(ends[1])].fill(true);
        spans.push(ends);
    }
    spans.sort_unstable();
    spans.into_iter().flat_map(|[left, right]| Rect::spanning(left, right).cells()).collect()
}
