//! A project as an LDtk one. The editor rebuilds the `__` members and loaders read little else, so both are written.

mod entities;
mod fields;
mod ids;
mod layers;
mod level;
mod rules;
mod sheets;
mod translate;
mod values;

use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

use self::entities::Cast;
use self::ids::{Uids, iid};
use self::layers::Stack;
use self::sheets::Atlas;
use super::kept::Kept;
use crate::error::{Context, Error, Result, ensure};
use crate::foreign::Members;
use crate::formats::files::folder_of;
use crate::formats::{Bundle, Report};
use crate::project::{Document, Project};
use crate::tileset::Sheets;

/// All that the parts of one export share.
struct Exporter<'a> {
    project: &'a Project,
    kept: &'a Kept,
    defaults: Value,
    uids: Uids,
    atlas: Atlas<'a>,
    report: &'a mut Report,
}

#[derive(Serialize)]
struct Root {
    #[serde(flatten)]
    head: Members,
    levels: Vec<level::Written>,
}

pub fn write(
    project: &Project,
    sheets: &Sheets,
    path: &Path,
    bundle: &mut Bundle,
    report: &mut Report,
) -> Result<Vec<u8>> {
    let (kept, folder) = (Kept::of(&project.ldtk), folder_of(path)?);
    let mut exporter = Exporter {
        project,
        kept: &kept,
        defaults: serde_json::from_str(include_str!("defaults.json")).map_err(Error::new)?,
        uids: Uids::new(project, &kept),
        atlas: Atlas::new(sheets, &folder, bundle),
        report,
    };
    exporter.add_own_sheets()?;
    let (mut stack, mut parts) = (Stack::new(project, &kept), Vec::new());
    for (index, level) in project.levels.iter().enumerate() {
        let mut cut = || {
            let sizes = level.layers.iter().filter_map(|layer| layer.cell_size).chain([level.cell_size]);
            ensure!(
                sizes.into_iter().all(|it| it.width == it.height),
                "its cells are not square, as LDtk's must be"
            );
            exporter.parts(&Document::new(project.clone(), index)?, &mut stack)
        };
        parts.push(cut().within(|| format!("level \"{}\"", level.name))?);
    }
    let enums = exporter.enums();
    let mut cast = exporter.cast(&parts)?;
    let layers = exporter.layer_defs(&mut stack);
    cast.locate(&parts, &stack, &exporter);
    let levels = project
        .levels
        .iter()
        .zip(parts)
        .map(|(level, parts)| exporter.level(level, parts, &stack, &mut cast));
    let levels = levels.collect::<Result<Vec<_>>>()?;
    let Cast { kinds, level_fields, contents, .. } = cast;
    let defs = json!({
        "layers": layers, "entities": kinds.into_values().map(|kind| kind.def).collect::<Vec<_>>(),
        "tilesets": exporter.tileset_defs(), "enums": enums, "externalEnums": [],
        "levelFields": level_fields.iter().map(|field| &field.def).collect::<Vec<_>>(),
    });
    let contents = contents
        .into_iter()
        .map(|(name, all)| json!({"identifier": name, "instances": [], "instancesData": all}));
    let head = exporter.head(&defs, &contents.collect());
    serde_json::to_vec(&Root { head, levels }).map_err(Error::new)
}

impl Exporter<'_> {
    /// LDtk's defaults for a kind of object, under what was kept of it, under `own`. Old files have members
    /// that the schema refuses, so only those with a default are taken.
    fn object(&self, kind: &str, kept: Option<&Members>, own: Value) -> Members {
        let mut members = self.defaults[kind].as_object().cloned().unwrap_or_default();
        for (key, value) in &mut members {
            let fits = |it: &&Value| {
                value.is_null() || std::mem::discriminant(*it) == std::mem::discriminant(&*value)
            };
            if let Some(kept) = kept.and_then(|kept| kept.get(key)).filter(fits).filter(|it| **it != "Crop") {
                value.clone_from(kept);
            }
        }
        let Value::Object(mut own) = own else { return members };
        members.retain(|key, _| !own.contains_key(key));
        own.append(&mut members);
        own
    }

    fn world_iid(&self) -> String {
        iid(self.kept.settings.get("dummyWorldIid"), &format!("world {}", self.project.levels[0].id))
    }

    fn head(&self, defs: &Value, contents: &Value) -> Members {
        let (settings, first) = (&self.kept.settings, &self.project.levels[0]);
        let is_gridded = settings.get("worldLayout").is_some_and(|it| it == "GridVania");
        let has_text_type = settings
            .get("flags")
            .and_then(Value::as_array)
            .is_none_or(|it| it.contains(&"UseMultilinesType".into()));
        let own = json!({
            "__header__": {"fileType": "LDtk Project JSON", "app": "LDtk", "appVersion": "1.5.3"},
            "iid": iid(settings.get("iid"), &format!("project {}", first.id)), "dummyWorldIid": self.world_iid(),
            "jsonVersion": "1.5.3", "nextUid": self.uids.next(), "identifierStyle": "Free",
            "worldLayout": if is_gridded { "GridVania" } else { "Free" },
            "defaultGridSize": settings.get("defaultGridSize").and_then(Value::as_i64).unwrap_or(first.cell_size.width.into()),
            "externalLevels": false, "customCommands": [], "worlds": [], "toc": contents, "defs": defs,
            "flags": if has_text_type { json!(["UseMultilinesType"]) } else { json!([]) },
        });
        self.object("root", Some(settings), own)
    }
}
