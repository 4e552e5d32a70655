//! The whole export: its steps in order, and the root object of the file.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

use super::atlas::Atlas;
use super::defaults::Defaults;
use super::entities::EntityTables;
use super::exporter::Exporter;
use super::ids::{Uids, iid};
use super::level::ExportedLevel;
use super::stack::{Part, Stack};
use crate::error::{Context, Error, Result, ensure};
use crate::formats::ldtk::metadata::Metadata;
use crate::formats::shared::{Bundle, Members, Report, folder_of};
use crate::project::{Project, TiledLevel};
use crate::tileset::Sheets;

const LDTK_VERSION: &str = "1.5.3";
/// The flag that lets fields have the type for text of several lines.
const MULTILINE_FLAG: &str = "UseMultilinesType";

#[derive(Serialize)]
struct Root {
    #[serde(flatten)]
    head: Members,
    levels: Vec<ExportedLevel>,
}

/// Returns the bytes of the file that will lie at `path`, and adds the images that it needs to `bundle`.
pub fn write(
    project: &Project,
    sheets: &Sheets,
    path: &Path,
    bundle: &mut Bundle,
    report: &mut Report,
) -> Result<Vec<u8>> {
    let metadata = Metadata::of(project);
    let folder = folder_of(path)?;
    let mut exporter = Exporter {
        project,
        metadata: &metadata,
        defaults: Defaults::load()?,
        uids: Uids::new(project, &metadata),
        atlas: Atlas::new(sheets, &folder, bundle),
        report,
    };
    serde_json::to_vec(&exporter.root()?).map_err(Error::new)
}

impl Exporter<'_> {
    fn root(&mut self) -> Result<Root> {
        let project = self.project;
        self.add_own_sheets()?;
        let mut stack = Stack::new(project, self.metadata);
        let mut parts = Vec::new();
        for (index, level) in project.levels.iter().enumerate() {
            parts.push(self.cut_level(index, &mut stack).within(|| format!("level \"{}\"", level.name))?);
        }

        let enums = self.enum_defs();
        let kinds = self.kinds(&parts)?;
        let level_values = project.levels.iter().map(|level| level.fields.clone());
        let level_fields =
            self.field_defs("level", &project.level_fields, level_values, &self.metadata.level_fields);
        let layers = self.layer_defs(&mut stack);

        let mut tables =
            EntityTables { kinds, refs: self.entity_refs(&parts, &stack), contents: BTreeMap::new() };
        let mut levels = Vec::new();
        for (level, parts) in project.levels.iter().zip(parts) {
            levels.push(self.level(level, &parts, &stack, &level_fields, &mut tables)?);
        }

        // The tilesets come last, since entities can add to them.
        let defs = json!({
            "layers": layers,
            "entities": tables.kinds.values().map(|kind| &kind.def).collect::<Vec<_>>(),
            "tilesets": self.tileset_defs(),
            "enums": enums,
            "externalEnums": [],
            "levelFields": level_fields.iter().map(|field| &field.def).collect::<Vec<_>>(),
        });
        Ok(Root { head: self.head(&defs, tables.contents), levels })
    }

    fn cut_level(&mut self, index: usize, stack: &mut Stack) -> Result<Vec<Part>> {
        let level = &self.project.levels[index];
        let mut cell_sizes =
            level.layers.iter().map(|layer| level.cell_size_of(layer)).chain([level.cell_size]);
        ensure!(
            cell_sizes.all(|size| size.width == size.height),
            "its cells are not square, as LDtk's must be"
        );
        self.level_parts(&TiledLevel::new(self.project.clone(), index)?, stack)
    }

    fn head(&self, defs: &Value, contents: BTreeMap<String, Vec<Value>>) -> Members {
        let settings = &self.metadata.settings;
        let first_level = &self.project.levels[0];
        let is_gridded = settings.get("worldLayout").is_some_and(|layout| layout == "GridVania");
        let imported_flags = settings.get("flags").and_then(Value::as_array);
        let has_multiline_text = imported_flags.is_none_or(|flags| flags.contains(&MULTILINE_FLAG.into()));
        let default_grid = settings.get("defaultGridSize").and_then(Value::as_i64);
        let contents: Vec<_> = contents
            .into_iter()
            .map(|(kind, lines)| json!({"identifier": kind, "instances": [], "instancesData": lines}))
            .collect();
        let own = json!({
            "__header__": {"fileType": "LDtk Project JSON", "app": "LDtk", "appVersion": LDTK_VERSION},
            "iid": iid(settings.get("iid"), &format!("project {}", first_level.id)),
            "dummyWorldIid": self.world_iid(),
            "jsonVersion": LDTK_VERSION,
            "nextUid": self.uids.next(),
            "identifierStyle": "Free",
            "worldLayout": if is_gridded { "GridVania" } else { "Free" },
            "defaultGridSize": default_grid.unwrap_or(first_level.cell_size.width.into()),
            "externalLevels": false,
            "customCommands": [],
            "worlds": [],
            "toc": contents,
            "defs": defs,
            "flags": if has_multiline_text { json!([MULTILINE_FLAG]) } else { json!([]) },
        });
        self.defaults.complete("root", Some(settings), own)
    }
}
