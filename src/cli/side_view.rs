//! The options with which `check`, `play` and `convert` change the view and the player.

use std::path::Path;

use crate::dungeon::kinds::PLAYER;
use crate::error::{Context, Result, ensure, error};
use crate::field::Field;
use crate::formats::{self, Opened, native};
use crate::play::COMPONENTS;
use crate::project::{Edit, EntityKind, LevelEdit, Project, component};
use crate::rules::Look;

/// The look of a text terrain that is seen from the side.
const SIDE_VIEW_LOOK: &str = "cliffs";

#[derive(clap::Args)]
pub struct PlayOptions {
    /// Make every level a side view, with gravity
    #[arg(long)]
    side_view: bool,
    /// Override a field of the player, such as jump=4.5 (cells) or speed=10 (cells a second)
    #[arg(long, value_name = "FIELD=VALUE", value_parser = parse_assignment)]
    player: Vec<(String, String)>,
}

fn parse_assignment(text: &str) -> Result<(String, String)> {
    let (name, value) =
        text.split_once('=').ok_or_else(|| error!("it must be FIELD=VALUE, such as jump=4.5"))?;
    Ok((name.trim().into(), value.trim().into()))
}

impl PlayOptions {
    /// Opens a file as the options change it. `look` replaces the file's own.
    pub fn open(&self, path: &Path, look: Option<&Look>) -> Result<Opened> {
        let needs_look = self.side_view && look.is_none() && formats::has_extension(path, "txt");
        let side_look = needs_look.then(|| native::load_look(SIDE_VIEW_LOOK.as_ref())).transpose()?;
        let mut opened = formats::open_with_report(path, look.or(side_look.as_ref()))?;
        if self.side_view {
            opened.project = from_side(&opened.project).in_file(path)?;
        }
        for (name, value) in &self.player {
            let project = with_player_field(&opened.project, name, value);
            opened.project = project.within(|| format!("--player {name}={value}")).in_file(path)?;
        }
        Ok(opened)
    }
}

fn from_side(project: &Project) -> Result<Project> {
    let mut edits = Vec::new();
    for level in &project.levels {
        ensure!(
            level.lattice.is_orthogonal(),
            "--side-view needs an orthogonal grid, which level \"{}\" lacks",
            level.name
        );
        edits.push(LevelEdit::SetSideView(true).in_level(level.id));
    }
    project.edited(&Edit::Several(edits))
}

/// Sets the field of the player's kind, and of each start that tunes it for its level.
fn with_player_field(project: &Project, name: &str, text: &str) -> Result<Project> {
    let mut project = project.clone();
    if project.player_kind().is_none() {
        project =
            project.edited(&Edit::Several(formats::demo_kinds_for(&project, &project.levels[0], |id| {
                id == PLAYER
            })?))?;
    }
    let mut kind = project.player_kind().ok_or_else(|| error!("the project has no player"))?.clone();
    let value = parse_like(&default_of(&kind, name)?, text)?;
    kind.fields.set_default(name, value.clone());
    let mut edits = vec![Edit::PutKind(Box::new(kind))];
    for level in &project.levels {
        let starts = level.entities().filter(|entity| project.has_component(entity, component::START));
        for start in starts.filter(|start| project.fields_of(start).contains_key(name)) {
            let mut start = start.clone();
            start.fields.insert(name.into(), value.clone());
            edits.push(LevelEdit::put_entity(start).in_level(level.id));
        }
    }
    project.edited(&Edit::Several(edits))
}

/// The player has the fields of their kind, and those that its components read.
fn default_of(kind: &EntityKind, name: &str) -> Result<Field> {
    let components = COMPONENTS.iter().filter(|component| kind.has(component.name));
    let settings = components.flat_map(|component| component.settings);
    let mut fields = kind.fields.defaults();
    for setting in settings {
        fields.entry(setting.name.into()).or_insert_with(|| setting.default.clone());
    }
    let names: Vec<_> = fields.keys().map(String::as_str).collect();
    fields
        .get(name)
        .cloned()
        .ok_or_else(|| error!("the player has no such field; there are: {}", names.join(", ")))
}

fn parse_like(model: &Field, text: &str) -> Result<Field> {
    match model {
        Field::Bool(_) => text.parse().map(Field::Bool).map_err(|_| error!("it must be true or false")),
        Field::Integer(_) | Field::Float(_) => {
            let number = text.parse::<f64>().ok().filter(|number| number.is_finite() && *number >= 0.0);
            let number =
                Field::Float(number.ok_or_else(|| error!("it must be a number, and not a negative one"))?);
            Ok(number.converted_like(model).unwrap_or(number))
        }
        _ => Field::Text(text.into())
            .converted_like(model)
            .ok_or_else(|| error!("a field of that type cannot be set here")),
    }
}
