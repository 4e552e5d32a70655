//! The engine for a script that edits a project. It can be stopped, and no step of it takes all memory.

use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use rhai::{Array, Dynamic, Engine, EvalAltResult, FnPtr, ImmutableString, Map, Scope};

use super::limits::{Allowance, MAX_CALL_DEPTH, MAX_EXPRESSION_DEPTH, MAX_TEXT_BYTES, Stop};
use crate::error::{Result, ensure};
use crate::language::{Failure, ScriptResult, closed_engine, thrown};

/// What the script prints goes to `printed`.
pub fn new_engine(allowance: Allowance, stop: &Arc<Stop>, printed: SyncSender<String>) -> Engine {
    let mut engine = closed_engine(move |text| {
        if printed.send(text.into()).is_err() {
            log::debug!("nobody reads what the script prints");
        }
    });
    engine.set_max_call_levels(MAX_CALL_DEPTH);
    engine.set_max_expr_depths(MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_DEPTH);
    watch_steps(&mut engine, allowance.steps, stop.clone());
    replace_padding(&mut engine, stop.clone());
    engine.register_fn("replace", replace);
    engine.register_fn("replace", |text: &mut ImmutableString, old: char, new: &str| {
        replace(text, &old.to_string(), new)
    });
    engine
}

/// `last_miss` says what the latest search by name did not find, since a script that goes on to use the `()` fails only then.
pub fn failure_of(error: EvalAltResult, last_miss: Option<&str>) -> Failure {
    let mut failure = Failure::of(error, explain);
    if let Some(miss) = last_miss
        && failure.cause.contains("()")
    {
        failure.cause = format!("{}; {miss}", failure.cause);
    }
    failure
}

fn explain(error: &EvalAltResult) -> Option<String> {
    match error {
        EvalAltResult::ErrorStackOverflow(_) => {
            Some(format!("functions call each other more deeply than the limit of {MAX_CALL_DEPTH}"))
        }
        EvalAltResult::ErrorVariableNotFound(name, _) if name == "level" => {
            Some("there is no variable `level` here; pick a level with --level, or use project.levels".into())
        }
        _ => None,
    }
}

/// Frees a script's variables piece by piece. Dropping them would recurse, and a loop can nest closures more deeply than
/// any stack allows. It would also leak a closure that holds itself.
pub fn free(scope: Scope) {
    let mut values: Vec<_> = scope.into_iter().map(|(_, value, _)| value).collect();
    while let Some(mut value) = values.pop() {
        if value.is_shared() {
            values.extend(value.write_lock::<Dynamic>().map(|mut inner| std::mem::take(&mut *inner)));
        } else if value.is_array() {
            values.extend(value.cast::<Array>().into_iter().filter(holds_values));
        } else if value.is_map() {
            values.extend(value.cast::<Map>().into_values().filter(holds_values));
        } else if let Some(closure) = value.try_cast::<FnPtr>() {
            values.extend_from_slice(closure.curry());
        }
    }
}

fn holds_values(value: &Dynamic) -> bool {
    value.is_shared() || value.is_array() || value.is_map() || value.is_fnptr()
}

fn watch_steps(engine: &mut Engine, max_steps: u64, stop: Arc<Stop>) {
    engine.on_progress(move |steps| {
        if steps > max_steps {
            let millions = max_steps / 1_000_000;
            stop.request(format!("the script ran too long: past the limit of {millions} million steps"));
        }
        stop.reason().map(|reason| reason.to_owned().into())
    });
}

/// Rhai's own `pad` asks for all of its memory at once. These can be stopped on the way.
fn replace_padding(engine: &mut Engine, stop: Arc<Stop>) {
    engine.register_fn("pad", move |array: &mut Array, length: i64, item: Dynamic| -> ScriptResult<()> {
        while (array.len() as i64) < length {
            stop.check().map_err(thrown)?;
            array.push(item.clone());
        }
        Ok(())
    });
    engine.register_fn("pad", pad_text);
    engine.register_fn("pad", |text: &mut ImmutableString, length: i64, padding: char| {
        pad_text(text, length, &padding.to_string())
    });
}

fn pad_text(text: &mut ImmutableString, length: i64, padding: &str) -> ScriptResult<()> {
    let length = usize::try_from(length).unwrap_or(0);
    ensure_text_fits(length).map_err(thrown)?;
    let missing = length.saturating_sub(text.chars().count());
    let tail: String = padding.chars().cycle().take(missing).collect();
    *text += tail;
    Ok(())
}

fn replace(text: &mut ImmutableString, old: &str, new: &str) -> ScriptResult<()> {
    ensure_text_fits(text.matches(old).count().saturating_mul(new.len())).map_err(thrown)?;
    *text = text.replace(old, new).into();
    Ok(())
}

fn ensure_text_fits(bytes: usize) -> Result<()> {
    ensure!(
        bytes <= MAX_TEXT_BYTES,
        "the text would take more memory than the limit of {} MiB",
        MAX_TEXT_BYTES >> 20
    );
    Ok(())
}
