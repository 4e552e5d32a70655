//! Tiled's object templates, as a project holds them: stamps of one entity, which name their file as an instance does.
//!
//! An instance holds all of its values, and a save works out which of them are overrides. So the instances of a template
//! that is changed follow it in each value that they had in common with it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::notes::{self, template_of};
use super::schema::{Inheritance, MARKERS};
use super::view::{is_from_tiled, moved_object, object_anchor};
use crate::error::{Result, ensure, error};
use crate::foreign::Foreign;
use crate::formats::shared::{file_name_from, members_of};
use crate::grid::{CellSize, MAX_SIDE, Point, Size};
use crate::id::EntityId;
use crate::names::unused;
use crate::project::{Edit, Entity, EntitySprite, Level, LevelEdit, Project, Stamp};

/// The folder beside a map in which templates are looked for, and put if the project has none yet.
pub const TEMPLATE_FOLDER: &str = "templates";
/// Outlines that differ by less than this many cells are the same but for rounding.
const TOLERANCE: f64 = 1e-7;

#[derive(Clone, Copy)]
pub struct ObjectTemplate<'a> {
    pub stamp: &'a Arc<Stamp>,
    pub entity: &'a Entity,
    pub file: &'a Path,
}

impl<'a> ObjectTemplate<'a> {
    pub fn in_stamp(stamp: &'a Arc<Stamp>) -> Option<Self> {
        let entity = stamp.entities.first().filter(|_| stamp.is_template)?;
        Some(Self { stamp, entity, file: template_of(entity)? })
    }

    pub fn all(project: &'a Project) -> impl Iterator<Item = Self> {
        project.stamps.iter().filter_map(Self::in_stamp)
    }

    pub fn in_file(project: &'a Project, file: &Path) -> Option<Self> {
        Self::all(project).find(|template| template.file == file)
    }

    /// The template that an entity is an instance of.
    pub fn of(project: &'a Project, entity: &Entity) -> Option<Self> {
        Self::in_file(project, template_of(entity)?)
    }

    /// The level in whose cells the template is measured.
    pub fn measure(self, project: &Project) -> &Level {
        self.stamp.source.and_then(|id| project.level(id)).unwrap_or(&project.levels[0])
    }

    /// An instance with no overrides, at the top-left corner of a level. It needs an id.
    pub fn instance(self, project: &Project, level: &Level) -> Entity {
        remeasured(self.entity, self.measure(project), level)
    }

    /// An instance without its overrides, in the same place.
    pub fn reset(self, project: &Project, level: &Level, instance: &Entity) -> Entity {
        following(project, level, instance, instance, &self.instance(project, level))
    }

    /// The edit that gives the template the values of one of its instances, and lets the others follow.
    pub fn updating(self, project: &Project, level: &Level, model: &Entity) -> Edit {
        let mut stamps = project.stamps.clone();
        for stamp in stamps.iter_mut().filter(|stamp| stamp.name == self.stamp.name) {
            *stamp = template_stamp(stamp.name.clone(), model, level);
        }
        let mut edits = vec![Edit::SetStamps(stamps)];
        for other in &project.levels {
            let old = self.instance(project, other);
            let new = remeasured(model, level, other);
            let mut entities = Vec::new();
            for instance in other.entities().filter(|entity| template_of(entity) == Some(self.file)) {
                let followed = following(project, other, instance, &old, &new);
                entities.extend((followed != *instance).then_some(followed));
            }
            if !entities.is_empty() {
                edits.push(LevelEdit::PutEntities { layer: None, entities }.in_level(other.id));
            }
        }
        Edit::Named("update template", edits)
    }
}

/// The stamp for a template with the values of an instance on `level`.
pub fn template_stamp(name: String, instance: &Entity, level: &Level) -> Arc<Stamp> {
    let entity = Entity { id: EntityId(0), position: Point::zero(), by_hand: true, ..instance.clone() };
    let cells = entity.outline().cells().size();
    let size = Size::new(cells.width.min(MAX_SIDE), cells.height.min(MAX_SIDE));
    Arc::new(Stamp {
        name,
        entities: vec![entity],
        source: Some(level.id),
        is_template: true,
        ..Stamp::empty(size)
    })
}

/// A file for a new template, beside the others or else in a folder within `map_folder`.
pub fn new_template_file(project: &Project, name: &str, map_folder: &Path) -> PathBuf {
    let others = ObjectTemplate::all(project).find_map(|template| template.file.parent());
    let folder = others.map_or_else(|| map_folder.join(TEMPLATE_FOLDER), PathBuf::from);
    let stem = if name.is_empty() { "template".into() } else { file_name_from(name) };
    let is_taken = |file: &Path| {
        let is_alike = |other: ObjectTemplate| other.file.as_os_str().eq_ignore_ascii_case(file);
        file.symlink_metadata().is_ok() || ObjectTemplate::all(project).any(is_alike)
    };
    let mut file = folder.join(format!("{stem}.tx"));
    let mut number = 1;
    while is_taken(&file) {
        number += 1;
        file = folder.join(format!("{stem}-{number}.tx"));
    }
    file
}

/// The edit that makes a template of an entity, which becomes its first instance. A save writes `file`.
pub fn making_template(project: &Project, level: &Level, entity: &Entity, file: &Path) -> Result<Edit> {
    ensure!(
        is_from_tiled(project),
        "only a Tiled map has object templates; here an entity kind or a stamp does the same"
    );
    let file_name = file.file_name().and_then(|name| name.to_str());
    let file_name = file_name.ok_or_else(|| error!("a template needs a name"))?;
    let mut instance = detached(entity);
    let mut members = members_of(&instance.foreign).cloned().unwrap_or_default();
    notes::put_template(&mut members, file);
    instance.foreign = Foreign::new(members);
    instance.sprite =
        project.pose(entity, level.projection()).sprite.map_or(EntitySprite::None, EntitySprite::Own);

    let mut stamps = project.stamps.clone();
    let name = unused(file_name, |name| stamps.iter().any(|stamp| stamp.name == name));
    stamps.push(template_stamp(name, &instance, level));
    let edits = vec![Edit::SetStamps(stamps), LevelEdit::put_entity(instance).in_level(level.id)];
    Ok(Edit::Named("make template", edits))
}

/// The same entity, with all of its values as its own.
pub fn detached(entity: &Entity) -> Entity {
    let foreign = notes::without(&entity.foreign, "template");
    let Some(mut members) = members_of(&foreign).cloned() else { return entity.clone() };
    members.shift_remove(Inheritance::KEY);
    Entity { foreign: Foreign::new(members), ..entity.clone() }
}

/// An entity with as many pixels on one level as it has on another.
fn remeasured(entity: &Entity, from: &Level, to: &Level) -> Entity {
    if from.cell_size == to.cell_size {
        return entity.clone();
    }
    let size = to.cell_size.extent_to_cells(from.cell_size.extent_to_pixels(entity.size));
    entity.clone().with_outline(entity.outline().stretched(entity.position, size))
}

/// An instance whose template has gone from `old` to `new`. It keeps its x and y, and its overrides.
fn following(project: &Project, level: &Level, instance: &Entity, old: &Entity, new: &Entity) -> Entity {
    let mut followed = Entity {
        kind: follow(&instance.kind, &old.kind, &new.kind),
        sprite: follow(&instance.sprite, &old.sprite, &new.sprite),
        rotation: follow(&instance.rotation, &old.rotation, &new.rotation),
        visible: follow(&instance.visible, &old.visible, &new.visible),
        opacity: follow(&instance.opacity, &old.opacity, &new.opacity),
        ..instance.clone()
    };
    let mut followed_members = vec!["name", "text", "properties"];
    if have_same_outline(instance, old) {
        followed.size = new.size;
        followed.shape = new.shape.clone();
        followed_members.extend(MARKERS);
        followed_members.extend(["polygon", "polyline"]);
    }
    let names: BTreeSet<_> = old.fields.keys().chain(new.fields.keys()).collect();
    for name in names {
        match follow(&instance.fields.get(name), &old.fields.get(name), &new.fields.get(name)) {
            Some(field) => followed.fields.insert(name.clone(), field.clone()),
            None => followed.fields.remove(name),
        };
    }
    let mut members = members_of(&instance.foreign).cloned().unwrap_or_default();
    for key in followed_members {
        let [own, old, new] = [instance, old, new].map(|entity| members_of(&entity.foreign)?.get(key));
        match follow(&own, &old, &new) {
            Some(value) => members.insert(key.into(), value.clone()),
            None => members.shift_remove(key),
        };
    }
    followed.foreign = Foreign::new(members);
    let shift = object_anchor(project, level, instance) - object_anchor(project, level, &followed);
    moved_object(level, &followed, shift)
}

fn follow<T: Clone + PartialEq>(own: &T, old: &T, new: &T) -> T {
    if own == old { new.clone() } else { own.clone() }
}

fn have_same_outline(first: &Entity, second: &Entity) -> bool {
    let [own, other] = [first, second].map(|entity| entity.shape.points());
    std::mem::discriminant(&first.shape) == std::mem::discriminant(&second.shape)
        && (first.size - second.size).to_vector().length() < TOLERANCE
        && own.len() == other.len()
        && own.iter().zip(other).all(|(&own, &other)| (own - other).length() < TOLERANCE)
}
