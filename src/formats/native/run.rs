//! A recorded run: the project as it began, the input, and what was changed on the way.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::convert::is_default;
use super::project::{parse_project, project_json};
use crate::error::{Context, Result, ensure, error};
use crate::formats::shared::{folder_of, json, read_text};
use crate::grid::{Point, ensure_near};
use crate::id::LevelId;
use crate::play::{
    Edition, Event, Keys, PROPERTIES, Run, Start, TICKS_PER_SECOND, Trace, parse_script, write_script,
};

pub const RUN_EXTENSION: &str = "replay";
const FORMAT: &str = "warren-run";
/// The version says which edition of Play's rules the run has. The project inside it has a format version of its own.
const VERSION: u32 = 2;
const MAX_HOURS: u64 = 24;
const SECONDS_PER_HOUR: u64 = 3600;

/// A run of Warren's Play, to be replayed.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RunFile {
    format: String,
    version: u32,
    /// The id of the level that the run began in.
    level: String,
    /// Where the run began, in cells, if not at the player start.
    #[serde(default, skip_serializing_if = "is_default")]
    at: Option<[f64; 2]>,
    /// The keys that were held, as `warren play --input` takes them.
    input: String,
    /// Each event follows the number of ticks that ran before it.
    #[serde(default)]
    events: Vec<(u32, EventFile)>,
    /// The project, as a project file has it.
    project: Value,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum EventFile {
    /// New values for the project as the last edit left it, each after its JSON pointer.
    Edit(Vec<(String, Value)>),
    NoClip(bool),
    /// Entities count from 1, in the order in which they were spawned.
    Set {
        entity: u32,
        component: String,
        property: String,
        value: f64,
    },
}

/// The text of a run that will lie at `path`.
pub fn write_run(run: &Run, path: &Path) -> Result<String> {
    let project = project_json(&run.start.project, path)?;
    let mut latest = project.clone();
    let mut events = Vec::new();
    for (tick, event) in &run.events {
        events.push((*tick, EventFile::of(event, &mut latest, path)?));
    }
    json::pretty(&RunFile {
        format: FORMAT.into(),
        version: if run.start.edition == Edition::First { 1 } else { VERSION },
        level: run.start.level.to_string(),
        at: run.start.at.map(Point::to_array),
        input: write_script(&run.input),
        events,
        project,
    })
}

/// The run's trace is empty until it is played.
pub fn read_run(path: &Path) -> Result<Run> {
    let file: RunFile = json::parse(&read_text(path)?, FORMAT, VERSION).in_file(path)?;
    file.into_model(&folder_of(path)?).in_file(path)
}

impl RunFile {
    fn into_model(self, folder: &Path) -> Result<Run> {
        let input = read_input(&self.input)?;
        ensure!(
            self.events.is_sorted_by_key(|(tick, _)| *tick),
            "its events are not in the order of their ticks"
        );
        let at = self.at.map(Point::from);
        if let Some(point) = at {
            ensure_near(point)?;
        }
        let project = parse_project(&self.project.to_string(), folder).within(|| "its project".into())?;
        let mut latest = self.project;
        let mut events = Vec::new();
        for (tick, file) in self.events {
            events.push((tick, file.into_model(tick, &mut latest, folder)?));
        }
        let edition = if self.version == 1 { Edition::First } else { Edition::Current };
        let start = Start { edition, project, level: LevelId::named(&self.level), at };
        Ok(Run { start, input, events, trace: Trace::default() })
    }
}

/// The keys that are held on each tick.
fn read_input(text: &str) -> Result<Vec<Keys>> {
    let script = parse_script(text)?;
    let total_ticks: u64 = script.iter().map(|&(_, ticks)| u64::from(ticks)).sum();
    ensure!(
        total_ticks <= MAX_HOURS * SECONDS_PER_HOUR * u64::from(TICKS_PER_SECOND),
        "it is longer than the limit of {MAX_HOURS} hours"
    );
    Ok(script.into_iter().flat_map(|(keys, ticks)| std::iter::repeat_n(keys, ticks as usize)).collect())
}

// In both directions, `latest` is the project's JSON as the last edit left it, and an edit brings it up to date.
impl EventFile {
    fn of(event: &Event, latest: &mut Value, path: &Path) -> Result<Self> {
        Ok(match event {
            Event::Edit(project) => {
                let edited = project_json(project, path)?;
                let mut changes = Vec::new();
                find_changes(latest, &edited, "", &mut changes);
                *latest = edited;
                Self::Edit(changes)
            }
            &Event::NoClip(is_on) => Self::NoClip(is_on),
            &Event::Set { serial, property, value } => Self::Set {
                entity: serial,
                component: PROPERTIES[property].component.into(),
                property: PROPERTIES[property].name.into(),
                value,
            },
        })
    }

    fn into_model(self, tick: u32, latest: &mut Value, folder: &Path) -> Result<Event> {
        Ok(match self {
            Self::Edit(changes) => {
                for (pointer, value) in changes {
                    let place = latest.pointer_mut(&pointer);
                    *place.ok_or_else(|| error!("its project has no \"{pointer}\""))? = value;
                }
                let project = parse_project(&latest.to_string(), folder);
                Event::Edit(project.within(|| format!("the edit at tick {tick}"))?)
            }
            Self::NoClip(is_on) => Event::NoClip(is_on),
            Self::Set { entity, component, property, value } => {
                let index = PROPERTIES
                    .iter()
                    .position(|known| known.component == component && known.name == property)
                    .ok_or_else(|| error!("{component} has no \"{property}\""))?;
                Event::Set { serial: entity, property: index, value }
            }
        })
    }
}

/// Adds to `changes` each part of `new` that differs from `old`, with its JSON pointer. Both lie at `pointer`.
fn find_changes(old: &Value, new: &Value, pointer: &str, changes: &mut Vec<(String, Value)>) {
    if old == new {
        return;
    }
    match (old, new) {
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                find_changes(old, new, &format!("{pointer}/{index}"), changes);
            }
        }
        (Value::Object(old), Value::Object(new)) if old.keys().eq(new.keys()) => {
            for ((key, old), new) in old.iter().zip(new.values()) {
                let escaped_key = key.replace('~', "~0").replace('/', "~1");
                find_changes(old, new, &format!("{pointer}/{escaped_key}"), changes);
            }
        }
        _ => changes.push((pointer.into(), new.clone())),
    }
}
