//! Tests of reading and writing room graphs.

use proptest::prelude::*;

use super::{parse_graph, write_graph};
use crate::formats::native;
use crate::grid::Size;
use crate::project::{GraphLink, GraphRoom, RoomGraph};
use crate::testing::seeded;

/// Each link as `from-to`, with its lock if it has one.
fn links_of(text: &str) -> Vec<String> {
    let graph = parse_graph(text).unwrap().graph;
    let name_of = |link: &GraphLink| {
        let [from, to] = link.rooms.map(|room| &graph.rooms[room].name);
        format!("{from}-{to}{}", link.lock.map_or_else(String::new, |lock| format!(":{lock}")))
    };
    graph.links.iter().map(name_of).collect()
}

fn refusal(text: &str) -> String {
    parse_graph(text).err().unwrap().to_string()
}

#[test]
fn opposite_edges_are_one_link_and_an_edge_to_itself_is_none() {
    assert_eq!(links_of("digraph { a -> b; b -> a [lock=c]; a -> a; b -> c -> d }"), ["a-b:c", "b-c", "c-d"]);
    assert!(parse_graph("digraph { a -> b; b -> a }").unwrap().warnings.is_empty());
    assert!(parse_graph("graph { a -- b; b -- a }").unwrap().warnings[0].contains("more than once"));
}

#[test]
fn dot_is_read_as_people_write_it() {
    let text = "# made by a script\r\nSTRICT Graph \"my dungeon\" {\r\n rankdir=LR; // a comment with a { in it\r\n \
                Node [shape=box] /* and\r\n another */ {rank=same; küche; 007}\r\n \
                hall [label=<<b>Great</b> hall>, width=.5 height=-1] \r\n \
                hall:n -- {küche 007} [color=\"red\"; lock=B]\r\n \
                subgraph cluster_0 { edge [lock=a]; 007 -- \"the \\\"pit\\\"\" }\r\n küche--1.5\r\n}";
    assert_eq!(links_of(text), ["hall-küche:b", "hall-007:b", "007-the \"pit\":a", "küche-1.5"]);
}

#[test]
fn defaults_apply_to_the_nodes_that_follow_within_their_braces() {
    let graph = parse_graph("graph { a; { node [tag=crypt]; a; b; c [tag=\"\"] } d }").unwrap().graph;
    assert_eq!(graph.rooms.iter().map(|room| room.tag.as_str()).collect::<Vec<_>>(), ["", "crypt", "", ""]);
}

#[test]
fn a_faulty_file_is_refused_with_its_line_or_its_room() {
    assert_eq!(
        refusal("graph {\n/* one\ntwo */\na -- -- b\n}"),
        "line 4 is not DOT that Warren reads: a -- -- b"
    );
    assert_eq!(refusal(" \n"), "the file is empty");
    assert!(refusal("graph { a [key=z] }").starts_with("room \"a\": `key` must be a letter from a to h"));
    assert!(refusal("graph { a [size=big] }").starts_with("room \"a\": `size` must be"));
    assert!(refusal("graph { a [size=\"1x900\"] }").contains("from 3 to 200"));
    assert!(refusal("graph { a [optional=\"150%\"] }").contains("from 0 to 100"));
    assert!(refusal("digraph { a -> b [lock=a]; b -> a [lock=b] }").contains("two locks"));
    assert!(refusal(&format!("graph {}", "{".repeat(100_000))).contains("limit of 8"));
    let names: Vec<_> = (0..=1000).map(|number| number.to_string()).collect();
    assert!(refusal(&format!("graph {{ {} }}", names.join(" "))).contains("limit of 1000"));
}

#[test]
fn the_graph_of_the_preset_is_the_same_after_writing_and_reading() {
    let graph = native::load_preset("graph".as_ref()).unwrap().recipe.graph.unwrap();
    assert_eq!(parse_graph(&write_graph(&graph)).unwrap().graph, *graph);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_names_are_the_same_after_writing_and_reading(name in r#"[a-c"\\{}\[\];#/*<> \né-]{1,8}"#, tag in r#"[a-c"\\ ]{0,4}"#) {
        let room = GraphRoom { tag, size: Some(Size::new(4, 9)), template: Some(name.clone()), chance: 7, ..GraphRoom::new(name) };
        let graph = RoomGraph { rooms: vec![room, GraphRoom::new("node")], links: vec![GraphLink { rooms: [1, 0], lock: Some('h') }] };
        prop_assert_eq!(parse_graph(&write_graph(&graph)).unwrap().graph, graph);
    }

    #[test]
    fn any_text_is_read_or_refused(body in r#"( |a|b|--|->|\{|\}|\[|\]|=|;|"|\\|<|>|:|subgraph|node|key|é|/\*|\n){0,24}"#) {
        if let Ok(read) = parse_graph(&format!("graph {{ {body} }}")) {
            prop_assert_eq!(read.graph.validate(), Ok(()));
        }
    }
}
