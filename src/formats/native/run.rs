//! A recorded run: the project as it began, the input, and what was changed on the way.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::project::{parse, project_value};
use super::{convert_all, is_default};
use crate::error::{Context, Result, ensure, error};
use crate::formats::files::{folder_of, read_text};
use crate::formats::json;
use crate::grid::{Point, ensure_near};
use crate::id::Id;
use crate::play::{Event, PROPERTIES, Run, Start, TICKS_PER_SECOND, Trace, parse_script, write_script};

pub const RUN_EXTENSION: &str = "replay";
const FORMAT: &str = "warren-run";
const VERSION: u32 = 1;
const MAX_HOURS: u64 = 24;

/// A run of Warren's Play, to be replayed.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RunFile {
    format: String,
    version: u32,
    /// The id of the level that it began in.
    level: String,
    /// Where, in cells, if not at the player start.
    #[serde(default, skip_serializing_if = "is_default")]
    at: Option<Point>,
    /// As `warren play --input` takes it.
    input: String,
    /// Each after the number of ticks before it.
    #[serde(default)]
    events: Vec<(u32, EventFile)>,
    /// As a project file has it.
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

fn differences(old: &Value, new: &Value, pointer: &str, found: &mut Vec<(String, Value)>) {
    let mut within = |key: String, old, new| differences(old, new, &format!("{pointer}/{key}"), found);
    match (old, new) {
        _ if old == new => {}
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => old
            .iter()
            .zip(new)
            .enumerate()
            .for_each(|(index, (old, new))| within(index.to_string(), old, new)),
        (Value::Object(old), Value::Object(new)) if old.keys().eq(new.keys()) => old
            .iter()
            .zip(new.values())
            .for_each(|((key, old), new)| within(key.replace('~', "~0").replace('/', "~1"), old, new)),
        _ => found.push((pointer.into(), new.clone())),
    }
}

/// The text of a run that will lie at `path`.
pub fn write_run(run: &Run, path: &Path) -> Result<String> {
    let project = project_value(&run.start.project, path)?;
    let mut last = project.clone();
    let event = |(tick, event): &(u32, Event)| {
        let file = match *event {
            Event::Edit(ref edited) => {
                let (edited, mut found) = (project_value(edited, path)?, Vec::new());
                differences(&last, &edited, "", &mut found);
                last = edited;
                EventFile::Edit(found)
            }
            Event::NoClip(is_on) => EventFile::NoClip(is_on),
            Event::Set { serial, property, value } => {
                let (component, property) =
                    (PROPERTIES[property].component.into(), PROPERTIES[property].name.into());
                EventFile::Set { entity: serial, component, property, value }
            }
        };
        Ok((*tick, file))
    };
    let (level, at, events) = (run.start.level.to_string(), run.start.at, convert_all(&run.events, event)?);
    json::pretty(&RunFile {
        format: FORMAT.into(),
        version: VERSION,
        level,
        at,
        input: write_script(&run.input),
        events,
        project,
    })
}

/// Its trace is empty until it is played.
pub fn read_run(path: &Path) -> Result<Run> {
    json::parse::<RunFile>(&read_text(path)?, FORMAT, VERSION)
        .and_then(|file| file.into_model(&folder_of(path)?))
        .in_file(path)
}

impl RunFile {
    fn into_model(mut self, folder: &Path) -> Result<Run> {
        let script = parse_script(&self.input)?;
        let ticks: u64 = script.iter().map(|step| u64::from(step.1)).sum();
        ensure!(
            ticks <= MAX_HOURS * 3600 * u64::from(TICKS_PER_SECOND),
            "it is longer than the limit of {MAX_HOURS} hours"
        );
        ensure!(
            self.events.is_sorted_by_key(|event| event.0),
            "its events are not in the order of their ticks"
        );
        self.at.map_or(Ok(()), ensure_near)?;
        let project = parse(&self.project.to_string(), folder).within(|| "its project".into())?;
        let event = |(tick, file): (u32, EventFile)| {
            let event = match file {
                EventFile::Edit(changes) => {
                    for (pointer, value) in changes {
                        *self
                            .project
                            .pointer_mut(&pointer)
                            .ok_or_else(|| error!("its project has no \"{pointer}\""))? = value;
                    }
                    Event::Edit(
                        parse(&self.project.to_string(), folder)
                            .within(|| format!("the edit at tick {tick}"))?,
                    )
                }
                EventFile::NoClip(is_on) => Event::NoClip(is_on),
                EventFile::Set { entity, component, property, value } => {
                    let index =
                        PROPERTIES.iter().position(|it| it.component == component && it.name == property);
                    Event::Set {
                        serial: entity,
                        property: index.ok_or_else(|| error!("{component} has no \"{property}\""))?,
                        value,
                    }
                }
            };
            Ok((tick, event))
        };
        Ok(Run {
            events: convert_all(self.events, event)?,
            start: Start { project, level: Id::named(&self.level), at: self.at },
            input: script
                .into_iter()
                .flat_map(|(keys, ticks)| std::iter::repeat_n(keys, ticks as usize))
                .collect(),
            trace: Trace::default(),
        })
    }
}
