//! Judges whether a level's terrain has exactly the rooms and hallways of a graph. It shares no code with the generator.

use std::collections::{BTreeMap, BTreeSet};

use crate::grid::{Cell, Grid};
use crate::project::{HALLWAY, Plan, ROOM, RoomGraph};
use crate::rules::TerrainCode;

/// With these neighbours, hallways that touch only at a corner count as touching, as they would on hexagons.
const AROUND: [[i32; 2]; 8] = [[0, -1], [1, 0], [0, 1], [-1, 0], [-1, -1], [1, -1], [1, 1], [-1, 1]];

type Names = BTreeSet<String>;

fn pieces_of(terrain: &Grid<TerrainCode>, code: TerrainCode) -> Vec<BTreeSet<Cell>> {
    let mut left: BTreeSet<_> =
        terrain.filled().filter(|&(_, own)| own == code).map(|(cell, _)| cell).collect();
    let mut pieces = Vec::new();
    while let Some(first) = left.pop_first() {
        let mut piece = BTreeSet::from([first]);
        let mut pending = vec![first];
        while let Some(cell) = pending.pop() {
            for next in cell.neighbours().into_iter().filter(|next| left.remove(next)) {
                piece.insert(next);
                pending.push(next);
            }
        }
        pieces.push(piece);
    }
    pieces
}

/// Returns the links of the graph that have no hallway. The plan only tells which room is which.
pub fn links_without_hallways(
    graph: &RoomGraph,
    plan: &Plan,
    terrain: &Grid<TerrainCode>,
) -> Result<Vec<Names>, String> {
    let mut name_at = BTreeMap::new();
    let mut unseen: Names = graph.rooms.iter().map(|room| room.name.clone()).collect();
    for piece in pieces_of(terrain, ROOM) {
        let holder = plan.rooms.iter().position(|room| piece.iter().all(|&cell| room.contains(cell)));
        let name =
            holder.and_then(|room| plan.name_of(room)).ok_or("a piece of room is not within one room")?;
        if !unseen.remove(&name) {
            return Err(format!("room {name} is in two pieces, or is not in the graph"));
        }
        name_at.extend(piece.into_iter().map(|cell| (cell, name.clone())));
    }
    if let Some(name) = unseen.first() {
        return Err(format!("room {name} is missing"));
    }
    let names_of = |rooms: [usize; 2]| rooms.map(|room| graph.rooms[room].name.clone()).into();
    let mut lacking: BTreeSet<Names> = graph.links.iter().map(|link| names_of(link.rooms)).collect();
    for piece in pieces_of(terrain, HALLWAY) {
        let around: Vec<_> = piece.iter().flat_map(|&cell| AROUND.map(|step| cell + step.into())).collect();
        if around.iter().any(|next| terrain.get(*next) == HALLWAY && !piece.contains(next)) {
            return Err("two hallways meet at a corner".into());
        }
        let beside = piece.iter().flat_map(|cell| cell.neighbours());
        let touched: Names = beside.filter_map(|next| name_at.get(&next).cloned()).collect();
        if !lacking.remove(&touched) {
            return Err(format!("a hallway touches {touched:?}, which is no link, or has a hallway already"));
        }
    }
    Ok(lacking.into_iter().collect())
}

/// The share of the ground that is hallway.
pub fn hallway_share(terrain: &Grid<TerrainCode>) -> f64 {
    terrain.filled().filter(|&(_, code)| code == HALLWAY).count() as f64 / terrain.filled().count() as f64
}

#[test]
fn the_judge_finds_each_fault() {
    let graph = crate::formats::dot::parse_graph("graph { 1 -- 2 }").unwrap().graph;
    let rooms =
        [[0, 0], [3, 0]].map(|corner| crate::grid::Rect::at(corner.into(), crate::grid::Size::new(1, 3)));
    let plan = Plan { rooms: rooms.into(), ..Plan::default() };
    let judged = |text: &str| {
        links_without_hallways(&graph, &plan, &crate::formats::text::parse(text).unwrap().terrain)
    };
    assert_eq!(judged(".,,.\n.##.\n.##."), Ok(vec![]));
    assert_eq!(judged(".##.\n.##.\n.##.").unwrap().len(), 1);
    assert!(judged(".,,.\n.##.\n.,,.").unwrap_err().contains("has a hallway already"));
    assert!(judged(".,#.\n.##.\n.##.").unwrap_err().contains("is no link"));
    assert!(judged(".,,.\n###.\n.##.").unwrap_err().contains("in two pieces"));
    assert!(judged("....\n.##.\n.##.").unwrap_err().contains("not within one room"));
}
