//! A preset carries templates from one project to another, by the names of their terrains and kinds.

use super::support::open;
use crate::formats::native::{Preset, load_preset, write_preset};
use crate::id::KindId;
use crate::project::{Edit, EntityKind, Project, TerrainRef};
use crate::testing::classic;

/// The preset of a project whose template uses a renamed terrain and a renamed kind, read back from a file.
fn shared_preset() -> Preset {
    let project = open("v3/everything.warren");
    assert_ne!(project.kind_named("lamp").unwrap().id, KindId::from_name("lamp"));
    let preset = Preset::of(project.levels[0].recipe.as_ref().unwrap(), &project);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("preset.json");
    std::fs::write(&path, write_preset(&preset, &path).unwrap()).unwrap();
    let read = load_preset(&path).unwrap();
    assert_eq!(read.templates, preset.templates);
    read
}

fn with_preset(project: &Project) -> Project {
    project.edited(&shared_preset().additions_to(project)).unwrap()
}

#[test]
fn a_project_that_lacks_a_kind_gets_it_with_the_id_that_generators_use() {
    let project = with_preset(classic("..").project());
    let template = &project.templates[0];
    assert_eq!(project.kind_name(template.entities[0].kind), "lamp");
    assert_eq!(template.terrains[0].0, TerrainRef::Name("@swamp".into()));
    let catalogue = shared_preset().catalogue().unwrap();
    assert_eq!(catalogue.own_templates, *project.templates);
    assert!(project.kinds.iter().all(|kind| catalogue.kinds.contains(kind)));
}

#[test]
fn kinds_and_terrains_are_matched_by_name() {
    let original = open("v3/everything.warren");
    assert_eq!(with_preset(&original), original);
}

#[test]
fn a_kind_that_once_had_the_name_is_left_alone() {
    let renamed = EntityKind { name: "torch".into(), ..EntityKind::new("lamp") };
    let project = classic("..").project().edited(&Edit::PutKind(Box::new(renamed.clone()))).unwrap();
    let project = with_preset(&project);
    assert_eq!(project.kind(renamed.id), Some(&renamed));
    assert_eq!(project.kind_name(project.templates[0].entities[0].kind), "lamp");
}
