//! Chooses which rooms are linked: a Delaunay triangulation, reduced to a spanning tree plus some loops.

use petgraph::unionfind::UnionFind;
use spade::{DelaunayTriangulation, Point2, Triangulation};

use super::dice::Dice;
use super::geometry::squared_distance;
use crate::grid::Cell;
use crate::hash;
use crate::project::Link;

const X_NUDGE_SEED: u64 = 1;
const Y_NUDGE_SEED: u64 = 1 << 40;

/// The Delaunay edges of distinct points, shortest first, each with its lower index first. Points in a line give
/// a chain.
pub fn triangulate(points: &[Cell]) -> Vec<Link> {
    let vertices = points.iter().enumerate().map(|(index, &point)| nudged(point, index)).collect();
    let triangulation = DelaunayTriangulation::<Point2<f64>>::bulk_load_stable(vertices).unwrap_or_default();
    let mut links = Vec::new();
    for edge in triangulation.undirected_edges() {
        let [from, to] = edge.vertices().map(|vertex| vertex.fix().index());
        links.push([from.min(to), from.max(to)]);
    }
    links.sort_by_key(|&[from, to]| (squared_distance(points[from], points[to]), from, to));
    links
}

/// Four points on a circle have two triangulations. A fixed nudge to each point, of under a thousandth of a cell,
/// picks one of them. So the library's way of breaking ties cannot change a seed's level.
fn nudged(point: Cell, index: usize) -> Point2<f64> {
    let nudge = |seed| f64::from(hash::roll(seed, index as i32, 0) >> 16) / f64::from(1 << 26);
    Point2::new(f64::from(point.x) + nudge(X_NUDGE_SEED), f64::from(point.y) + nudge(Y_NUDGE_SEED))
}

pub struct ChosenLinks {
    /// These links alone join every room.
    pub tree: Vec<Link>,
    pub loops: Vec<Link>,
}

/// Chooses the minimum spanning tree of `links`, which are shortest first, and `loop_percent` of the others.
pub fn choose_links(room_count: usize, links: &[Link], loop_percent: i32, dice: &mut Dice) -> ChosenLinks {
    let mut joined = UnionFind::new(room_count);
    let mut tree = Vec::new();
    let mut loops = Vec::new();
    for &[from, to] in links {
        let were_apart = joined.union(from, to);
        if were_apart {
            tree.push([from, to]);
        } else {
            loops.push([from, to]);
        }
    }
    let wanted = (loops.len() * loop_percent as usize).div_ceil(100);
    // The longest links run along the rim of the map, past many rooms, so loops are drawn from the shorter ones.
    loops.truncate(wanted.max(loops.len() * 2 / 3));
    dice.shuffle(&mut loops);
    loops.truncate(wanted);
    ChosenLinks { tree, loops }
}
