//! Walks a room graph as a player would, to find what is wrong with it and where its start and exit are.

use std::collections::{BTreeSet, VecDeque};

use super::darts::{darts_by_room, head, link_of};
use crate::error::{Error, Result};
use crate::generate::dice::Dice;
use crate::project::{LOCKS, RoomGraph, tags};

/// Why a graph cannot be finished.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The index of the room at fault. A graph with no rooms has none.
    pub room: Option<usize>,
    /// It names the room.
    pub message: String,
}

/// A graph whose optional rooms are settled. All of it can be reached.
pub struct Mission {
    pub graph: RoomGraph,
    pub start: usize,
    pub exit: usize,
    /// How many links each room is from the start.
    pub depths: Vec<usize>,
}

/// What a player can reach.
struct Walk {
    /// How many links each room is from the start, by the doors that have been opened in the end.
    depths: Vec<Option<usize>>,
    keys: BTreeSet<char>,
}

impl Walk {
    /// Only the rooms that `is_there` count. `spare_keys` are held from the beginning.
    fn of(graph: &RoomGraph, is_there: impl Fn(usize) -> bool, spare_keys: &BTreeSet<char>) -> Self {
        let links: Vec<_> = graph.links.iter().map(|link| link.rooms).collect();
        let darts = darts_by_room(graph.rooms.len(), &links);
        let start = start_of(graph);
        let mut keys = spare_keys.clone();
        loop {
            let mut depths = vec![None; graph.rooms.len()];
            let mut found = keys.clone();
            let mut queue = VecDeque::from([(start, 0)]);
            depths[start] = Some(0);
            while let Some((room, depth)) = queue.pop_front() {
                found.extend(graph.rooms[room].key);
                for &dart in &darts[room] {
                    let next = head(&links, dart);
                    let is_open = graph.links[link_of(dart)].lock.is_none_or(|lock| keys.contains(&lock));
                    if is_open && is_there(next) && depths[next].is_none() {
                        depths[next] = Some(depth + 1);
                        queue.push_back((next, depth + 1));
                    }
                }
            }
            if found == keys {
                return Self { depths, keys };
            }
            keys = found;
        }
    }

    fn reaches(&self, room: usize) -> bool {
        self.depths[room].is_some()
    }
}

/// The room that is tagged as the start, or else the first.
fn start_of(graph: &RoomGraph) -> usize {
    graph.rooms.iter().position(|room| room.tag == tags::START).unwrap_or(0)
}

fn fault_at(graph: &RoomGraph, room: usize, what: impl std::fmt::Display) -> Fault {
    Fault { room: Some(room), message: format!("room \"{}\" {what}", graph.rooms[room].name) }
}

/// The first reason why some seed could give a level that cannot be finished.
pub fn fault_of(graph: &RoomGraph) -> Option<Fault> {
    if graph.rooms.is_empty() {
        return Some(Fault { room: None, message: "the graph has no rooms".into() });
    }
    start_fault(graph)
        .or_else(|| cut_off_room(graph))
        .or_else(|| lock_fault(graph))
        .or_else(|| optional_fault(graph))
}

pub fn ensure_can_be_finished(graph: &RoomGraph) -> Result<()> {
    fault_of(graph).map_or(Ok(()), |fault| Err(Error::new(fault.message)))
}

fn start_fault(graph: &RoomGraph) -> Option<Fault> {
    let start = start_of(graph);
    if graph.rooms[start].is_optional() {
        return Some(fault_at(graph, start, "is the start, and so cannot be optional"));
    }
    let second = (start + 1..graph.rooms.len()).find(|&room| graph.rooms[room].tag == tags::START)?;
    Some(fault_at(graph, second, format!("is a second start, besides \"{}\"", graph.rooms[start].name)))
}

fn cut_off_room(graph: &RoomGraph) -> Option<Fault> {
    let walk = Walk::of(graph, |_| true, &LOCKS.collect());
    let room = (0..graph.rooms.len()).find(|&room| !walk.reaches(room))?;
    Some(fault_at(
        graph,
        room,
        format!("has no links that lead to the start, \"{}\"", graph.rooms[start_of(graph)].name),
    ))
}

fn lock_fault(graph: &RoomGraph) -> Option<Fault> {
    let walk = Walk::of(graph, |_| true, &BTreeSet::new());
    let mut shut = Vec::new();
    for link in graph.links.iter().filter(|link| link.rooms.iter().any(|&room| walk.reaches(room))) {
        let Some(lock) = link.lock.filter(|lock| !walk.keys.contains(lock)) else { continue };
        let Some(holder) = graph.rooms.iter().position(|room| room.key == Some(lock)) else {
            let beyond = link.rooms.into_iter().find(|&room| !walk.reaches(room)).unwrap_or(link.rooms[1]);
            return Some(fault_at(
                graph,
                beyond,
                format!("is behind lock {lock}, and no room has key {lock}"),
            ));
        };
        shut.push((lock, holder));
    }
    for &(lock, holder) in &shut {
        let other_keys = LOCKS.filter(|&other| other != lock).collect();
        if !Walk::of(graph, |_| true, &other_keys).reaches(holder) {
            return Some(fault_at(graph, holder, format!("has key {lock}, which is behind its own lock")));
        }
    }
    let &(lock, holder) = shut.first()?;
    Some(fault_at(
        graph,
        holder,
        format!("has key {lock}, which is behind another lock whose key is out of reach too"),
    ))
}

/// The rooms that are always there must do without all the optional ones.
fn optional_fault(graph: &RoomGraph) -> Option<Fault> {
    let rooms = 0..graph.rooms.len();
    let is_required = |room: usize| !graph.rooms[room].is_optional();
    let walk = Walk::of(graph, is_required, &BTreeSet::new());
    let stranded = rooms.clone().find(|&room| is_required(room) && !walk.reaches(room))?;
    // Optional rooms are left out one by one, and the one that cuts the way is to blame.
    let strands = |&last: &usize| {
        !Walk::of(graph, |room| is_required(room) || room > last, &BTreeSet::new()).reaches(stranded)
    };
    let optional: Vec<_> = rooms.filter(|&room| !is_required(room)).collect();
    let culprit = *optional.get(optional.partition_point(|room| !strands(room)))?;
    Some(fault_at(
        graph,
        culprit,
        format!("is optional, but \"{}\" cannot be reached without it", graph.rooms[stranded].name),
    ))
}

impl Mission {
    /// The graph must have no [`Fault`]. `settled` says of an optional room's name that it is there or is not, and
    /// else the dice decide. What a missing room cuts off is missing too.
    pub fn new(whole: &RoomGraph, settled: impl Fn(&str) -> Option<bool>, dice: &mut Dice) -> Self {
        let mut is_there = Vec::new();
        for room in &whole.rooms {
            is_there.push(
                !room.is_optional()
                    || settled(&room.name).unwrap_or_else(|| dice.percent(room.chance.into())),
            );
        }
        let walk = Walk::of(whole, |room| is_there[room], &BTreeSet::new());
        let mut graph = whole.filter_rooms(|room| walk.reaches(room));
        graph.links.retain(|link| link.lock.is_none_or(|lock| walk.keys.contains(&lock)));
        let depths: Vec<_> = walk.depths.into_iter().flatten().collect();
        let is_boss = |room: usize| graph.rooms[room].tag == tags::BOSS;
        let exit = (0..depths.len()).max_by_key(|&room| (is_boss(room), depths[room])).unwrap_or(0);
        Self { start: start_of(&graph), exit, depths, graph }
    }
}
