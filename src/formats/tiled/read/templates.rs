//! Fills in objects from their templates.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::file::{parse, syntax_of};
use super::resources::Resources;
use crate::error::{Context, Result, ensure};
use crate::formats::shared::{FileRole, SourceFile, folder_of, resolve};
use crate::formats::tiled::node::{Node, Take, text_of};
use crate::formats::tiled::numbering::GlobalIds;
use crate::formats::tiled::properties::take_properties;
use crate::formats::tiled::schema::Inheritance;
use crate::formats::tiled::source::TemplateSource;
use crate::formats::tiled::write::Syntax;
use crate::read;

/// What an object got from its template, besides members.
pub struct Inherited {
    pub template: PathBuf,
    /// The template's properties that the object does not state itself.
    pub properties: Vec<Node>,
    /// Whether the object has the template's tile, which the template's own tileset numbers.
    pub has_tile: bool,
}

/// Gives an object of `file` the members that it inherits, if it has a template and that is there.
pub fn expand(
    object: &mut Node,
    own_properties: &[Node],
    file: &Path,
    resources: &mut Resources,
) -> Result<Option<Inherited>> {
    let source: String = object.take_or_default("template")?;
    if source.is_empty() {
        return Ok(None);
    }
    let path = resolve(&source, &folder_of(file)?)?;
    if !resources.templates.contains_key(&path) {
        if !read::exists(&path) {
            if resources.note_missing(&path, FileRole::Template, file) {
                let name = path.display();
                resources
                    .warnings
                    .push(format!("{name}: the template is missing; its objects have only their own values"));
            }
            return Ok(None);
        }
        let template = read_template(&path)?;
        resources.templates.insert(path.clone(), template);
    }
    Ok(Some(inherit(object, own_properties, &resources.templates[&path])))
}

pub fn read_template(path: &Path) -> Result<TemplateSource> {
    parse_template(SourceFile::read(path)?)
}

pub fn parse_template(file: SourceFile) -> Result<TemplateSource> {
    let path = &file.path;
    let mut template = parse(&file)?;
    let mut object: Node = template.take_required("object").in_file(path)?;
    ensure!(!object.contains_key("template"), "{}: a template cannot have a template", path.display());
    let properties = take_properties(&mut object).in_file(path)?;
    let tileset: Option<Node> = template.take_optional("tileset").in_file(path)?;
    Ok(TemplateSource { file, object, properties, tileset, ids: GlobalIds::default() })
}

fn inherit(object: &mut Node, own_properties: &[Node], template: &TemplateSource) -> Inherited {
    let path = &template.file.path;
    let mut properties = template.properties.clone();
    properties.retain(|property| own_properties.iter().all(|own| own.get("name") != property.get("name")));
    let mut members = template.object.clone();
    members.discard(&["id", "x", "y"]);
    // Tiled 1.9 has `class` for what every other version calls `type`.
    if ["type", "class"].iter().any(|key| !text_of(object, key).is_empty()) {
        members.discard(&["type", "class"]);
    }
    members.retain(|key, _| !object.contains_key(key));

    let inheritance = Inheritance {
        name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
        members: members.keys().cloned().collect(),
        properties: properties.iter().map(|property| text_of(property, "name").into()).collect(),
    };
    let has_tile = members.contains_key("gid");
    object.append(&mut members);
    // The loaders that take templates take only XML ones, so no other is written again.
    if syntax_of(path) == Syntax::Xml {
        object.insert(Inheritance::KEY.into(), json!(inheritance));
    }
    Inherited { template: path.clone(), properties, has_tile }
}
