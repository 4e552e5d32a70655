//! Object templates. An entity holds all of its values, and remembers which came from a template.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::load::{Take, is_xml, load};
use super::things::take_properties;
use super::{FLIP_MASK, Layer, Map, Node, node, xml};
use crate::error::{Context, Result, ensure};
use crate::formats::files::resolve;
use crate::formats::{Bundle, file_name_from};
use crate::id::Id;

/// The member of an object under which its [`Heritage`] is kept.
const HERITAGE: &str = "template";

/// What an object took from its template.
#[derive(Default, Serialize, Deserialize)]
struct Heritage {
    name: String,
    members: Vec<String>,
    properties: Vec<String>,
}

/// The template files read so far.
#[derive(Default)]
pub struct Templates(HashMap<PathBuf, Node>);

impl Templates {
    /// Fills in an instance. If its tile is the template's, returns the template with the tileset that numbers it.
    pub fn expand(&mut self, object: &mut Node, folder: &Path) -> Result<Option<(PathBuf, Option<Node>)>> {
        let Some(source) = object.maybe::<String>("template")? else { return Ok(None) };
        let path = resolve(&source, folder)?;
        let mut file = self.0.get(&path).cloned().map_or_else(|| load(&path), Ok)?;
        self.0.entry(path.clone()).or_insert_with(|| file.clone());
        let mut fill = || {
            let mut model: Node = file.need("object")?;
            ensure!(!model.contains_key("template"), "a template cannot have a template");
            let (own, mut properties) = (take_properties(object)?, take_properties(&mut model)?);
            properties.retain(|inherited| own.iter().all(|it| it.get("name") != inherited.get("name")));
            model.retain(|key, _| !["id", "x", "y"].contains(&key.as_str()) && !object.contains_key(key));
            let heritage = Heritage {
                name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
                members: model.keys().cloned().collect(),
                properties: properties
                    .iter()
                    .filter_map(|it| Some(it.get("name")?.as_str()?.into()))
                    .collect(),
            };
            let tileset = model.contains_key("gid").then(|| file.maybe("tileset")).transpose()?;
            object.append(&mut model);
            object.insert("properties".into(), [properties, own].concat().into());
            // The loaders that take templates take only XML ones.
            object.extend(is_xml(&path).then(|| (HERITAGE.into(), json!(heritage))));
            Ok::<_, crate::Error>(tileset)
        };
        Ok(fill().in_file(&path)?.map(|tileset| (path, tileset)))
    }
}

pub fn forget_template(object: &mut Node) {
    object.shift_remove(HERITAGE);
}

fn properties_of(object: &Node) -> impl Iterator<Item = &Value> {
    object.get("properties").and_then(Value::as_array).into_iter().flatten()
}

impl Layer {
    fn objects_mut(&mut self) -> Vec<&mut Node> {
        let own = self.head.get_mut("objects").and_then(Value::as_array_mut).into_iter().flatten();
        let members = self.layers.iter_mut().flatten().flat_map(Self::objects_mut);
        own.filter_map(Value::as_object_mut).chain(members).collect()
    }
}

impl Map {
    pub fn forget_templates(&mut self) {
        self.layers.iter_mut().flat_map(Layer::objects_mut).for_each(forget_template);
    }

    /// Writes the templates beside the map, with the tilesets that they use, and leaves each instance what differs.
    pub fn restore_templates(&mut self, folder: &Path, bundle: &mut Bundle) -> Result<()> {
        let mut families = BTreeMap::<String, Vec<(Heritage, &mut Node)>>::new();
        for object in self.layers.iter_mut().flat_map(Layer::objects_mut) {
            if let Ok(Some(heritage)) = object.maybe::<Heritage>(HERITAGE) {
                families.entry(heritage.name.clone()).or_default().push((heritage, object));
            }
        }
        for (name, instances) in families {
            let model = model_of(&instances);
            let mut file = node(json!({"object": model}));
            if let Some(gid) = model.get("gid").and_then(Value::as_u64) {
                let first = |tileset: &Node| tileset["firstgid"].as_u64().unwrap_or(1);
                let id = gid & !u64::from(FLIP_MASK);
                let Some(tileset) = self.tilesets.iter_mut().rfind(|it| first(it) <= id) else { continue };
                file["object"]["gid"] = (gid + 1 - first(tileset)).into();
                file.shift_insert(
                    0,
                    "tileset".into(),
                    json!({"firstgid": 1, "source": moved_out(tileset, folder, bundle)?}),
                );
            }
            let source = add_file(&name, "tx", xml::document("template", &file)?, folder, bundle);
            instances.into_iter().for_each(|(heritage, object)| subtract(object, &heritage, &model, &source));
        }
        Ok(())
    }
}

/// Each value as the first instance to inherit it has it.
fn model_of(instances: &[(Heritage, &mut Node)]) -> Node {
    let (mut model, mut properties) = (Node::new(), Vec::<Value>::new());
    for (heritage, object) in instances {
        for (key, value) in object.iter().filter(|(key, _)| heritage.members.contains(key)) {
            model.entry(key).or_insert_with(|| value.clone());
        }
        for property in
            properties_of(object).filter(|it| heritage.properties.iter().any(|name| it["name"] == *name))
        {
            if properties.iter().all(|known| known["name"] != property["name"]) {
                properties.push(property.clone());
            }
        }
    }
    model.extend(node(json!({"properties": properties})));
    model
}

/// An object that has lost something that the template has stays whole, since it would inherit it again.
fn subtract(object: &mut Node, heritage: &Heritage, model: &Node, source: &str) {
    let has = |wanted: &Value| properties_of(object).any(|own| own["name"] == wanted["name"]);
    if !model.keys().all(|key| object.contains_key(key)) || !properties_of(model).all(has) {
        return;
    }
    let is_inherited = |own: &Value| {
        heritage.properties.iter().any(|name| own["name"] == *name)
            && properties_of(model).any(|it| it == own)
    };
    let properties: Vec<_> = properties_of(object).filter(|own| !is_inherited(own)).cloned().collect();
    object.retain(|key, value| match model.get(key) {
        _ if key == "properties" => false,
        Some(inherited) => inherited != value || !heritage.members.contains(key),
        None => *value != "" && (*value != 0 || key == "x" || key == "y"),
    });
    object.extend(node(json!({"template": source, "properties": properties})));
}

/// A template's tileset must be a file of its own. Returns its name.
fn moved_out(tileset: &mut Node, folder: &Path, bundle: &mut Bundle) -> Result<Value> {
    if !tileset.contains_key("source") {
        let (first, name) =
            (tileset.take::<u32>("firstgid")?, tileset["name"].as_str().unwrap_or_default().to_owned());
        let source = add_file(&name, "tsx", xml::document("tileset", tileset)?, folder, bundle);
        *tileset = node(json!({"firstgid": first, "source": source}));
    }
    Ok(tileset["source"].clone())
}

/// A hash of the content in its name keeps it from overwriting anybody's file.
fn add_file(name: &str, extension: &str, bytes: Vec<u8>, folder: &Path, bundle: &mut Bundle) -> String {
    let hash = Id::named(&String::from_utf8_lossy(&bytes));
    let name = format!("{}-{hash}.{extension}", file_name_from(name));
    bundle.add_shared(folder.join(&name), bytes);
    name
}
