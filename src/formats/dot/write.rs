//! Writes a room graph as DOT.

use graphviz_rust::dot_structures::{Attribute, Edge, EdgeTy, Graph, Id, Node, NodeId, Stmt, Vertex};
use graphviz_rust::printer::PrinterContext;

use super::attributes::{LOCK, attributes_of, quoted};
use crate::project::RoomGraph;

pub fn write_graph(graph: &RoomGraph) -> String {
    let attribute = |name: &str, value: &str| Attribute(Id::Plain(name.into()), quoted(value));
    let node_id = |room: usize| NodeId(quoted(&graph.rooms[room].name), None);
    let mut statements = Vec::new();
    for (index, room) in graph.rooms.iter().enumerate() {
        let attributes = attributes_of(room).iter().map(|(name, value)| attribute(name, value)).collect();
        statements.push(Stmt::Node(Node { id: node_id(index), attributes }));
    }
    for link in &graph.links {
        let [from, to] = link.rooms.map(|room| Vertex::N(node_id(room)));
        let attributes = link.lock.iter().map(|lock| attribute(LOCK, &lock.to_string())).collect();
        statements.push(Stmt::Edge(Edge { ty: EdgeTy::Pair(from, to), attributes }));
    }
    let dot = Graph::Graph { id: Id::Plain("rooms".into()), strict: false, stmts: statements };
    graphviz_rust::print(dot, &mut PrinterContext::default()) + "\n"
}
