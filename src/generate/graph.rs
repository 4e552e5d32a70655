//! Which rooms are linked: a Delaunay triangulation, reduced to a spanning tree plus some loops.

use petgraph::unionfind::UnionFind;
use spade::{DelaunayTriangulation, Point2, Triangulation};

use super::dice::Dice;
use crate::grid::Cell;

use crate::project::Link;

/// The Delaunay edges of distinct points, shortest first, each with its lower index first. Points in a line give a chain.
pub fn triangulate(points: &[Cell]) -> Vec<Link> {
    // Four points on a circle have two triangulations. A fixed nudge to each point picks one, so that the
    // library's tie-breaking cannot change a seed's level.
    let nudge =
        |index: usize, axis| f64::from(crate::hash::roll(axis, index as i32, 0) >> 16) / f64::from(1 << 26);
    let vertices = points.iter().enumerate().map(|(index, point)| {
        Point2::new(f64::from(point.x) + nudge(index, 1), f64::from(point.y) + nudge(index, 1 << 40))
    });
    let triangulation =
        DelaunayTriangulation::<Point2<f64>>::bulk_load_stable(vertices.collect()).unwrap_or_default();
    let mut links: Vec<Link> = triangulation
        .undirected_edges()
        .map(|edge| edge.vertices().map(|vertex| vertex.fix().index()))
        .map(|[a, b]| [a.min(b), a.max(b)])
        .collect();
    links.sort_by_key(|&[a, b]| (length_squared(points[a] - points[b]), a, b));
    links
}

fn length_squared(span: Cell) -> i64 {
    i64::from(span.x).pow(2) + i64::from(span.y).pow(2)
}

/// The minimum spanning tree of `links`, which are shortest first, and `loop_percent` of the others.
pub fn tree_and_loops(
    points: usize,
    links: &[Link],
    loop_percent: i32,
    dice: &mut Dice,
) -> (Vec<Link>, Vec<Link>) {
    let mut joined = UnionFind::new(points);
    let (tree, mut others): (Vec<Link>, Vec<Link>) = links.iter().partition(|&&[a, b]| joined.union(a, b));
    let wanted = (others.len() * loop_percent as usize).div_ceil(100);
    // The longest run along the rim of the map, past many rooms; draw from the shorter ones.
    others.truncate(wanted.max(others.len() * 2 / 3));
    dice.shuffle(&mut others);
    others.truncate(wanted);
    (tree, others)
}
