//! The properties that a file must state for an object, a map or a tile: its fields, less those that it inherits.

use super::node::{Node, text_of};
use super::notes::template_of;
use super::properties::{FieldWriter, PlainValue, Properties, PropertyReader, Spelling, Spellings};
use super::schema::PLAIN_OBJECT;
use super::source::Source;
use crate::error::Result;
use crate::field::Fields;
use crate::formats::shared::members_of;
use crate::id::LevelId;
use crate::project::{Entity, EntityKind, Level, Project};
use crate::tileset::TileInfo;

impl Source {
    /// Whether the project file has this kind as a class once it is saved, and so gives objects its defaults.
    pub fn holds_kind(&self, kind: &EntityKind) -> bool {
        if self.project_file.is_none() {
            return false;
        }
        match self.baseline.kind(kind.id) {
            Some(old) if self.types.class_of_kind(&old.name).is_some() => true,
            // Objects may have a class that nothing defines. It gets a definition along with its first field.
            Some(old) => !kind.is_builtin && old.name != PLAIN_OBJECT && !kind.fields.is_empty(),
            None => !kind.is_builtin && !kind.fields.is_empty(),
        }
    }

    pub fn own_properties_of_entity(
        &self,
        project: &Project,
        level: LevelId,
        entity: &Entity,
        plain: PlainValue,
    ) -> Result<Vec<Node>> {
        let mut inherited = self.class_of_kind(project.kind(entity.kind))?;
        if let Some(info) = entity.sprite.own().and_then(|tile| project.tile_info(tile)) {
            inherited.fields.extend(info.fields.clone());
            inherited.spellings.extend(Spellings::of(&info.foreign));
        }
        if let Some(template) = template_of(entity).and_then(|path| self.templates.get(path)) {
            inherited.extend(self.property_reader(Some(level)).read(&template.properties)?);
        }
        inherited.spellings.extend(Spellings::of(&entity.foreign));
        Ok(self.write_fields(project, &entity.fields, &inherited, plain))
    }

    pub fn own_properties_of_level(
        &self,
        project: &Project,
        level: &Level,
        plain: PlainValue,
    ) -> Result<Vec<Node>> {
        let class_name = members_of(&level.foreign).map_or("", |map| text_of(map, "class"));
        let mut inherited =
            self.property_reader(Some(level.id)).defaults(self.types.class_of("map", class_name))?;
        inherited.spellings.extend(Spellings::of(&level.foreign));
        Ok(self.write_fields(project, &level.fields, &inherited, plain))
    }

    /// The property `solid` is not among them.
    pub fn own_properties_of_tile(
        &self,
        project: &Project,
        info: &TileInfo,
        plain: PlainValue,
    ) -> Result<Vec<Node>> {
        let mut inherited = self.class_of_kind(project.kind_named(&info.name))?;
        inherited.spellings.extend(Spellings::of(&info.foreign));
        Ok(self.write_fields(project, &info.fields, &inherited, plain))
    }

    /// The defaults that the project file gives a kind once it is saved, spelled as its class has them.
    pub(super) fn class_of_kind(&self, kind: Option<&EntityKind>) -> Result<Properties> {
        let Some(kind) = kind.filter(|kind| self.holds_kind(kind)) else { return Ok(Properties::default()) };
        let old = self.baseline.kind(kind.id);
        let class = old.and_then(|old| self.types.class_of_kind(&old.name));
        let mut spellings = self.property_reader(None).defaults(class)?.spellings;
        // A field that has been renamed is still stored as a number, say.
        for def in kind.fields.iter() {
            let old_spelling =
                old.and_then(|old| old.fields.get(def.id)).and_then(|old| spellings.get(&old.name));
            if let Some(spelling) = old_spelling.cloned() {
                spellings.add(Spelling { name: def.name.clone(), ..spelling });
            }
        }
        Ok(Properties { fields: kind.fields.defaults(), spellings, others: Vec::new() })
    }

    /// The members that the project file, once it is saved, gives to a property of this class.
    pub(super) fn class_defaults(&self, project: &Project, class: &str) -> Fields {
        let Some(kind) = project.kind_named(class) else {
            // A class stays in the file for as long as properties have it.
            let stored = self.types.class_of("property", class);
            let reader = PropertyReader { types: &self.types, level: None, file: &self.types.file };
            return reader.defaults(stored).unwrap_or_default().fields;
        };
        let stored = self.baseline.kind(kind.id).and_then(|old| self.types.class_of_kind(&old.name));
        let is_for_properties =
            self.holds_kind(kind) && stored.is_none_or(|stored| stored.is_for("property"));
        if is_for_properties { kind.fields.defaults() } else { Fields::new() }
    }

    fn property_reader(&self, level: Option<LevelId>) -> PropertyReader<'_> {
        PropertyReader { types: &self.types, level, file: &self.path }
    }

    fn write_fields(
        &self,
        project: &Project,
        fields: &Fields,
        inherited: &Properties,
        plain: PlainValue,
    ) -> Vec<Node> {
        let spellings = &inherited.spellings;
        let writer = FieldWriter {
            types: &self.types,
            enums: &project.enums,
            spellings,
            plain,
            class_defaults: &|class| self.class_defaults(project, class),
        };
        let mut all = inherited.fields.clone();
        all.extend(fields.clone());
        writer.write(&all, &inherited.fields)
    }
}
