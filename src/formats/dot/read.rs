//! Reads a room graph from DOT.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use graphviz_rust::dot_structures::{Attribute, Edge, EdgeTy, Graph, GraphAttributes, NodeId, Stmt, Vertex};

use super::attributes::{LOCK, letter, set_attribute, text_of};
use super::spelling::spelled_out;
use crate::error::{Context, Error, Result, ensure, error};
use crate::formats::shared::read_text;
use crate::project::{GraphLink, GraphRoom, Link, RoomGraph};

/// It is many times what the largest graph needs.
const MAX_BYTES: usize = 1 << 20;

pub struct ReadGraph {
    pub graph: RoomGraph,
    pub warnings: Vec<String>,
}

pub fn read_graph(path: &Path) -> Result<ReadGraph> {
    parse_graph(&read_text(path)?).in_file(path)
}

pub fn parse_graph(text: &str) -> Result<ReadGraph> {
    ensure!(text.len() <= MAX_BYTES, "it is larger than a graph's limit of {} MiB", MAX_BYTES >> 20);
    ensure!(!text.trim().is_empty(), "the file is empty");
    let parsed = graphviz_rust::parse(&spelled_out(text)?).map_err(|report| syntax_error(&report, text))?;
    let (statements, is_directed, is_strict) = match parsed {
        Graph::Graph { stmts, strict, .. } => (stmts, false, strict),
        Graph::DiGraph { stmts, strict, .. } => (stmts, true, strict),
    };
    let mut builder = Builder::default();
    builder.add_statements(&statements, Defaults::default())?;
    builder.graph.validate()?;
    let mut warnings = Vec::new();
    if let Some([from, to]) = builder.first_repeat.filter(|_| !is_directed && !is_strict) {
        let rooms = &builder.graph.rooms;
        warnings.push(format!(
            "\"{}\" and \"{}\" are linked more than once, and get one hallway",
            rooms[from].name, rooms[to].name
        ));
    }
    Ok(ReadGraph { graph: builder.graph, warnings })
}

/// The parser's report begins with `--> line:column`. The rest of it is in the terms of its own grammar.
fn syntax_error(report: &str, text: &str) -> Error {
    let number =
        report.split_once("-->").and_then(|(_, place)| place.split(':').next()?.trim().parse::<usize>().ok());
    match number.and_then(|number| Some((number, text.lines().nth(number.checked_sub(1)?)?))) {
        Some((number, line)) => error!("line {number} is not DOT that Warren reads: {:.80}", line.trim()),
        None => error!("it is not a whole DOT graph"),
    }
}

/// The attributes that `node [...]` and `edge [...]` give to what follows them.
#[derive(Clone, Default)]
struct Defaults {
    of_nodes: BTreeMap<String, String>,
    lock: String,
}

#[derive(Default)]
struct Builder {
    graph: RoomGraph,
    room_indices: HashMap<String, usize>,
    /// The index of each link, by its rooms, the lower first.
    link_indices: HashMap<Link, usize>,
    first_repeat: Option<Link>,
}

fn pairs(attributes: &[Attribute]) -> impl Iterator<Item = (String, String)> {
    attributes.iter().map(|Attribute(name, value)| (text_of(name), text_of(value)))
}

fn lock_among(attributes: &[Attribute]) -> Option<String> {
    pairs(attributes).filter(|(name, _)| name == LOCK).map(|(_, value)| value).last()
}

impl Builder {
    /// Returns the rooms that the statements name.
    fn add_statements(&mut self, statements: &[Stmt], mut defaults: Defaults) -> Result<Vec<usize>> {
        let mut named = Vec::new();
        for statement in statements {
            match statement {
                Stmt::Node(node) => {
                    let room = self.room_of(&node.id, &defaults)?;
                    self.set_attributes(room, pairs(&node.attributes))?;
                    named.push(room);
                }
                Stmt::Edge(edge) => named.extend(self.add_edge(edge, &defaults)?),
                Stmt::Subgraph(subgraph) => {
                    named.extend(self.add_statements(&subgraph.stmts, defaults.clone())?)
                }
                Stmt::GAttribute(GraphAttributes::Node(attributes)) => {
                    defaults.of_nodes.extend(pairs(attributes))
                }
                Stmt::GAttribute(GraphAttributes::Edge(attributes)) => {
                    defaults.lock = lock_among(attributes).unwrap_or(defaults.lock)
                }
                Stmt::GAttribute(GraphAttributes::Graph(_)) | Stmt::Attribute(_) => {}
            }
        }
        named.sort_unstable();
        named.dedup();
        Ok(named)
    }

    /// A node is made where it is first named.
    fn room_of(&mut self, NodeId(id, _port): &NodeId, defaults: &Defaults) -> Result<usize> {
        let name = text_of(id);
        if let Some(&room) = self.room_indices.get(&name) {
            return Ok(room);
        }
        let room = self.graph.rooms.len();
        self.room_indices.insert(name.clone(), room);
        self.graph.rooms.push(GraphRoom::new(name));
        self.graph.validate_count()?;
        self.set_attributes(room, defaults.of_nodes.clone().into_iter())?;
        Ok(room)
    }

    fn set_attributes(
        &mut self,
        room: usize,
        attributes: impl Iterator<Item = (String, String)>,
    ) -> Result<()> {
        let room = &mut self.graph.rooms[room];
        for (name, value) in attributes {
            set_attribute(room, &name, &value).within(|| format!("room \"{}\"", room.name))?;
        }
        Ok(())
    }

    /// Returns the rooms that the edge names. An end in braces stands for each of its rooms.
    fn add_edge(&mut self, edge: &Edge, defaults: &Defaults) -> Result<Vec<usize>> {
        let vertices = match &edge.ty {
            EdgeTy::Pair(from, to) => vec![from, to],
            EdgeTy::Chain(vertices) => vertices.iter().collect(),
        };
        let mut ends = Vec::new();
        for vertex in vertices {
            ends.push(match vertex {
                Vertex::N(node) => vec![self.room_of(node, defaults)?],
                Vertex::S(subgraph) => self.add_statements(&subgraph.stmts, defaults.clone())?,
            });
        }
        let lock = lock_among(&edge.attributes).unwrap_or_else(|| defaults.lock.clone());
        for pair in ends.windows(2) {
            for &from in &pair[0] {
                for &to in pair[1].iter().filter(|&&to| to != from) {
                    let added = self.add_link([from, to], &lock);
                    added.within(|| {
                        format!(
                            "the link from \"{}\" to \"{}\"",
                            self.graph.rooms[from].name, self.graph.rooms[to].name
                        )
                    })?;
                }
            }
        }
        Ok(ends.concat())
    }

    /// Edges between the same two rooms are one link, which is locked if any of them is.
    fn add_link(&mut self, [from, to]: Link, lock: &str) -> Result<()> {
        let lock = letter(LOCK, lock)?;
        let new_index = self.graph.links.len();
        let index = *self.link_indices.entry([from.min(to), from.max(to)]).or_insert(new_index);
        if index == new_index {
            self.graph.links.push(GraphLink { rooms: [from, to], lock });
            return self.graph.validate_count();
        }
        self.first_repeat.get_or_insert([from, to]);
        let link = &mut self.graph.links[index];
        if let (Some(old), Some(new)) = (link.lock, lock) {
            ensure!(old == new, "it has two locks, {old} and {new}");
        }
        link.lock = link.lock.or(lock);
        Ok(())
    }
}
