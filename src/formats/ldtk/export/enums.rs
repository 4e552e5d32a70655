//! The definitions of enums, and the identifiers of their options.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::exporter::Exporter;
use super::uids::uid_in;
use crate::formats::ldtk::identifier::Name;
use crate::formats::shared::Members;

pub struct ExportedEnum {
    pub identifier: String,
    pub uid: u32,
    /// Its options come from a file of the game's.
    pub is_external: bool,
    pub def: Members,
    pub options: Vec<ExportedOption>,
    /// The first option that it was imported with, which is what a field with no default shows in Warren.
    pub first_imported: Option<String>,
}

pub struct ExportedOption {
    pub name: String,
    /// The name that it was imported with.
    pub imported_name: Option<String>,
    pub def: Members,
}

/// By Warren's name, in the order of the file.
pub type ExportedEnums = IndexMap<String, ExportedEnum>;

impl ExportedEnum {
    pub fn option(&self, name: &str) -> Option<&ExportedOption> {
        self.options.iter().find(|option| option.name == name)
    }

    /// The option that was imported under this name, whatever it is called now.
    pub fn imported_option(&self, name: &str) -> Option<&ExportedOption> {
        self.options.iter().find(|option| option.imported_name.as_deref() == Some(name))
    }
}

impl Exporter<'_> {
    pub fn enums(&mut self) -> ExportedEnums {
        let imported = &self.metadata.enums;
        let mut enums: Vec<_> = self.project.enums.iter().collect();
        enums.sort_by_key(|(name, _)| imported.get(*name).and_then(uid_in).unwrap_or(u32::MAX));
        let names = enums.iter().map(|(name, _)| Name::new(name, imported.contains_key(*name)));
        let identifiers = self.identifiers(names.collect());
        let mut exported = ExportedEnums::new();
        for ((name, options), identifier) in enums.into_iter().zip(identifiers) {
            exported.insert(name.clone(), self.exported_enum(name, identifier, options));
        }
        exported
    }

    fn exported_enum(&mut self, name: &str, identifier: String, names: &[String]) -> ExportedEnum {
        let metadata = self.metadata.enums.get(name);
        let has_file = metadata.is_some_and(|def| def.contains_key("externalRelPath"));
        let is_external = has_file && self.is_in_place();
        if has_file && !is_external {
            self.report.note(format!("enum \"{name}\" no longer comes from its file"));
        }
        let options = self.options(metadata, names);
        let imported = metadata.and_then(|def| def.get("values")?.as_array()).map_or(&[][..], Vec::as_slice);
        let first_imported = imported.first().and_then(|option| option["id"].as_str()).map(String::from);
        let is_as_imported = |option: &ExportedOption| option.imported_name.as_ref() == Some(&option.name);
        if is_external && (options.len() != imported.len() || !options.iter().all(is_as_imported)) {
            self.report.note(format!("enum \"{name}\" comes from a file, which needs the same change"));
        }
        let uid = self.uids.of(format!("enum {name}"), metadata);
        let values: Vec<_> = options.iter().map(|option| &option.def).collect();
        let mut own = json!({"identifier": identifier, "uid": uid, "values": values});
        if !is_external {
            own["externalRelPath"] = Value::Null;
            own["externalFileChecksum"] = Value::Null;
        }
        ExportedEnum {
            identifier,
            uid,
            is_external,
            def: self.defaults.complete("enum", metadata, own),
            options,
            first_imported,
        }
    }

    fn options(&mut self, enum_metadata: Option<&Members>, names: &[String]) -> Vec<ExportedOption> {
        let imported: Vec<_> =
            (0..names.len()).map(|index| option_metadata(enum_metadata?, names, index)).collect();
        let imported_name = |index: usize| imported[index].and_then(|def| def.get("id")?.as_str());
        let numbered = names.iter().enumerate();
        let wanted = numbered.map(|(index, name)| Name::new(name, imported_name(index) == Some(name)));
        let mut options = Vec::new();
        for (index, identifier) in self.identifiers(wanted.collect()).into_iter().enumerate() {
            options.push(ExportedOption {
                name: names[index].clone(),
                imported_name: imported_name(index).map(String::from),
                def: self.defaults.complete("option", imported[index], json!({"id": identifier})),
            });
        }
        options
    }
}

/// The imported form of the option at `index`. Options have no ids: as in `Edit::SetEnum`, a new name in the place
/// of one that is gone counts as that option, renamed.
fn option_metadata<'a>(enum_metadata: &'a Members, options: &[String], index: usize) -> Option<&'a Members> {
    let imported = enum_metadata.get("values")?.as_array()?;
    if let Some(namesake) = imported.iter().find(|option| option["id"] == options[index]) {
        return namesake.as_object();
    }
    let in_same_place = imported.get(index)?;
    let is_gone = options.iter().all(|option| in_same_place["id"] != *option);
    if is_gone { in_same_place.as_object() } else { None }
}
