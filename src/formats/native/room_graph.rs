//! The room graph of a recipe, as it is stored.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert::unless;
use crate::error::{Result, error};
use crate::project::{ALWAYS, GraphLink, GraphRoom, RoomGraph};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GraphFile {
    rooms: Vec<GraphRoomFile>,
    #[serde(default)]
    links: Vec<GraphLinkFile>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GraphRoomFile {
    name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    tag: String,
    /// A letter from `a` to `h`.
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<char>,
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<[i32; 2]>,
    /// The name of the template that the room must be made from.
    #[serde(skip_serializing_if = "Option::is_none")]
    template: Option<String>,
    /// The percentage of seeds that have the room, if it is optional.
    #[serde(skip_serializing_if = "Option::is_none")]
    chance: Option<u8>,
    /// Where the editor shows the room's node.
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<[i16; 2]>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GraphLinkFile {
    /// The names of the two rooms.
    between: [String; 2],
    /// The letter of the key that opens it.
    #[serde(skip_serializing_if = "Option::is_none")]
    lock: Option<char>,
}

impl GraphFile {
    pub fn of(graph: &RoomGraph) -> Self {
        let room_file = |room: &GraphRoom| GraphRoomFile {
            name: room.name.clone(),
            tag: room.tag.clone(),
            key: room.key,
            size: room.size.map(Into::into),
            template: room.template.clone(),
            chance: unless(room.chance, &ALWAYS),
            position: room.position,
        };
        let link_file = |link: &GraphLink| GraphLinkFile {
            between: link.rooms.map(|room| graph.rooms[room].name.clone()),
            lock: link.lock,
        };
        Self {
            rooms: graph.rooms.iter().map(room_file).collect(),
            links: graph.links.iter().map(link_file).collect(),
        }
    }

    pub fn into_model(self) -> Result<RoomGraph> {
        let mut graph = RoomGraph::default();
        for GraphRoomFile { name, tag, key, size, template, chance, position } in self.rooms {
            let chance = chance.unwrap_or(ALWAYS);
            graph.rooms.push(GraphRoom {
                name,
                tag,
                key,
                size: size.map(Into::into),
                template,
                chance,
                position,
            });
        }
        for GraphLinkFile { between: [from, to], lock } in self.links {
            graph.validate_count()?;
            let index_of = |name: &str| {
                graph
                    .room_named(name)
                    .ok_or_else(|| error!("a link names room \"{name}\", which the graph lacks"))
            };
            graph.links.push(GraphLink { rooms: [index_of(&from)?, index_of(&to)?], lock });
        }
        Ok(graph)
    }
}
