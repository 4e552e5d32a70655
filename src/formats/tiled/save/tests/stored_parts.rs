//! A second reader, which shares no code with Warren's, and checks that a save changed only what was edited.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::field::Fields;
use crate::project::{Entity, Layer, Level};

const LAYER_TAGS: [&str; 4] = ["layer", "objectgroup", "imagelayer", "group"];
const GEOMETRY: &str = "x y width height rotation polygon polyline ellipse";
const STYLE: &str = "visible opacity tintcolor offsetx offsety parallaxx parallaxy";
const DATA: &str = "data chunks startx starty width height";

/// Each attribute, member, child and property of a map, a layer or an object, as text.
type Part = BTreeMap<String, String>;

/// The layers are in the order of a level's, where a group follows its members.
#[derive(Default)]
struct StoredMap {
    head: Part,
    tilesets: Vec<Part>,
    layers: Vec<(Part, Vec<Part>)>,
}

impl StoredMap {
    fn parse(text: &str) -> Self {
        let mut map = Self::default();
        if text.starts_with('{') {
            let root: Value = serde_json::from_str(text).unwrap();
            map.head = json_part(&root);
            map.tilesets = json_items(&root, "tilesets").map(json_part).collect();
            map.add_json_layers(&root);
        } else {
            let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
            let document = roxmltree::Document::parse_with_options(text, options).unwrap();
            let root = document.root_element();
            map.head = xml_part(root);
            map.tilesets =
                root.children().filter(|child| child.has_tag_name("tileset")).map(xml_part).collect();
            map.add_xml_layers(root);
        }
        map
    }

    fn add_json_layers(&mut self, parent: &Value) {
        for layer in json_items(parent, "layers") {
            self.add_json_layers(layer);
            self.layers.push((json_part(layer), json_items(layer, "objects").map(json_part).collect()));
        }
    }

    fn add_xml_layers(&mut self, parent: roxmltree::Node) {
        for layer in parent.children().filter(|child| LAYER_TAGS.contains(&child.tag_name().name())) {
            self.add_xml_layers(layer);
            let objects = layer.children().filter(|child| child.has_tag_name("object"));
            self.layers.push((xml_part(layer), objects.map(xml_part).collect()));
        }
    }
}

fn json_items<'a>(owner: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    owner[key].as_array().into_iter().flatten()
}

fn json_part(node: &Value) -> Part {
    let is_listed_apart =
        |key: &str| matches!(key, "layers" | "objects" | "tilesets" | "properties" | "propertytypes");
    let members = node.as_object().unwrap().iter().filter(|(key, _)| !is_listed_apart(key));
    let mut part: Part = members.map(|(key, value)| (key.clone(), value.to_string())).collect();
    for property in json_items(node, "properties") {
        part.insert(format!("property {}", property["name"].as_str().unwrap()), property.to_string());
    }
    part
}

fn xml_part(element: roxmltree::Node) -> Part {
    // Indentation changes with a layer's depth.
    let words_of = |node: roxmltree::Node| {
        node.document().input_text()[node.range()].split_whitespace().collect::<String>()
    };
    let mut part: Part =
        element.attributes().map(|attribute| (attribute.name().into(), attribute.value().into())).collect();
    for child in element.children().filter(roxmltree::Node::is_element) {
        match child.tag_name().name() {
            "properties" => {
                for property in child.children().filter(roxmltree::Node::is_element) {
                    part.insert(
                        format!("property {}", property.attribute("name").unwrap()),
                        words_of(property),
                    );
                }
            }
            "object" | "tileset" => {}
            tag if LAYER_TAGS.contains(&tag) => {}
            tag => *part.entry(tag.into()).or_default() += &words_of(child),
        }
    }
    part
}

/// The members that edits may have changed.
#[derive(Clone, Default)]
struct Allowed(BTreeSet<String>);

impl Allowed {
    fn when(mut self, is_edited: bool, keys: &str) -> Self {
        if is_edited {
            self.0.extend(keys.split(' ').map(String::from));
        }
        self
    }

    /// The members of a class are fields with dotted names.
    fn with_fields(mut self, before: &Fields, after: &Fields) -> Self {
        for name in before.keys().chain(after.keys()).filter(|&name| before.get(name) != after.get(name)) {
            self.0.extend(
                [name.as_str(), name.split('.').next().unwrap()].map(|name| format!("property {name}")),
            );
        }
        self
    }

    #[track_caller]
    fn check(&self, place: &str, before: &Part, after: &Part) {
        for key in before.keys().chain(after.keys()).filter(|&key| !self.0.contains(key)) {
            assert_eq!(before.get(key), after.get(key), "{place}: \"{key}\" changed");
        }
    }
}

/// A map's text and its level, at the opening and after a save.
pub struct Comparison<'a> {
    pub texts: [&'a str; 2],
    pub levels: [&'a Level; 2],
    /// Whether any tileset was edited, which can change ids and what objects inherit.
    pub has_other_tilesets: bool,
}

impl Comparison<'_> {
    pub fn assert_nothing_else_changed(&self, place: &str) {
        let [old_map, map] = self.texts.map(StoredMap::parse);
        let [old_level, level] = self.levels;
        let head = Allowed::default()
            .when(true, "nextlayerid nextobjectid")
            .when(self.is_reframed(), "width height tilewidth tileheight parallaxoriginx parallaxoriginy")
            .when(self.is_reframed(), "staggerindex");
        head.with_fields(&old_level.fields, &level.fields).check(place, &old_map.head, &map.head);
        if !self.has_other_tilesets {
            assert_eq!(old_map.tilesets, map.tilesets[..old_map.tilesets.len()], "{place}");
        }
        let mut old_objects = BTreeMap::new();
        for (layer, (_, objects)) in old_level.layers.iter().zip(&old_map.layers) {
            old_objects.extend(
                layer.entities().iter().zip(objects).map(|(entity, part)| (entity.id, (entity, part))),
            );
        }
        assert_eq!(level.layers.len(), map.layers.len(), "{place}");
        for (layer, (part, objects)) in level.layers.iter().zip(&map.layers) {
            let place = format!("{place}: layer {}", layer.name);
            if let Ok(index) = old_level.layer_index(layer.id) {
                self.allowed_in_layer(&old_level.layers[index], layer).check(
                    &place,
                    &old_map.layers[index].0,
                    part,
                );
            }
            for (entity, part) in layer.entities().iter().zip(objects) {
                if let Some(&(old, old_part)) = old_objects.get(&entity.id) {
                    let allowed =
                        self.allowed_in_object(old, entity).when(!old_part.contains_key("id"), "id");
                    allowed.check(&format!("{place}: object {}", entity.id.0), old_part, part);
                }
            }
        }
        for ids in [
            map.layers.iter().filter_map(|(layer, _)| layer.get("id")).collect::<Vec<_>>(),
            map.layers
                .iter()
                .flat_map(|(_, objects)| objects)
                .filter_map(|object| object.get("id"))
                .collect(),
        ] {
            assert_eq!(ids.iter().collect::<BTreeSet<_>>().len(), ids.len(), "{place}: an id is used twice");
        }
    }

    fn is_reframed(&self) -> bool {
        let [old, new] = self.levels;
        (old.size, old.cell_size, old.position) != (new.size, new.cell_size, new.position)
    }

    fn allowed_in_layer(&self, old: &Layer, layer: &Layer) -> Allowed {
        let has_other_tiles = old.tiles() != layer.tiles() || self.has_other_tilesets || self.is_reframed();
        Allowed::default()
            .when(old.name != layer.name, "name")
            .when(old.locked != layer.locked, "locked")
            .when(old.style != layer.style || (layer.image().is_some() && self.is_reframed()), STYLE)
            .when(layer.holds_tiles() && has_other_tiles, DATA)
    }

    fn allowed_in_object(&self, old: &Entity, entity: &Entity) -> Allowed {
        let has_other_tile =
            old.sprite != entity.sprite || (self.has_other_tilesets && entity.sprite.own().is_some());
        let is_moved =
            old.outline() != entity.outline() || old.rotation != entity.rotation || self.is_reframed();
        let inheritable = if has_other_tile { entity.fields.clone() } else { Fields::new() };
        Allowed::default()
            .when(is_moved || old.sprite != entity.sprite, GEOMETRY)
            .when(has_other_tile, "gid type class")
            .when(old.kind != entity.kind, "type class")
            .when(old.visible != entity.visible, "visible")
            .with_fields(&old.fields, &entity.fields)
            .with_fields(&Fields::new(), &inheritable)
    }
}
