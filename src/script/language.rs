//! Rhai itself, without what could reach outside, wait, or take all memory in one step.
//!
//! Rhai is built without modules and clocks, so it has no `import` and reads no file.

use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use rhai::{Array, Blob, Dynamic, Engine, FnPtr, ImmutableString, Map, OptimizationLevel, Scope};

use super::limits::{Allowance, MAX_CALL_DEPTH, MAX_EXPRESSION_DEPTH, MAX_TEXT_BYTES, Stop};
use super::values::{ScriptResult, thrown};
use crate::error::{Result, ensure};

/// What the script prints goes to `printed`.
pub fn new_engine(allowance: Allowance, stop: &Arc<Stop>, printed: SyncSender<String>) -> Engine {
    let mut engine = Engine::new();
    // The optimiser takes `project` for a constant, and runs code before any limit is checked.
    engine.set_optimization_level(OptimizationLevel::None);
    engine.set_max_call_levels(MAX_CALL_DEPTH);
    engine.set_max_expr_depths(MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_DEPTH);
    engine.disable_symbol("eval");
    watch_steps(&mut engine, allowance.steps, stop.clone());

    let print = move |text: &str| {
        if printed.send(text.into()).is_err() {
            log::debug!("nobody reads what the script prints");
        }
    };
    engine.on_print(print.clone());
    engine.on_debug(move |text, _, _| print(text));

    refuse_waiting_and_blobs(&mut engine);
    replace_padding(&mut engine, stop.clone());
    engine.register_fn("replace", replace);
    engine.register_fn("replace", |text: &mut ImmutableString, old: char, new: &str| {
        replace(text, &old.to_string(), new)
    });
    // A position is an integer where it is whole, so what rounds a float must take an integer too.
    for name in ["floor", "ceiling", "round"] {
        engine.register_fn(name, |number: i64| number);
    }
    engine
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

fn refuse_waiting_and_blobs(engine: &mut Engine) {
    fn refuse(name: &str) -> ScriptResult<()> {
        Err(thrown(format!("{name} is not available in Warren's scripts")))
    }
    engine.register_fn("sleep", |_: i64| refuse("sleep"));
    engine.register_fn("sleep", |_: f64| refuse("sleep"));
    engine.register_fn("blob", |_: i64| refuse("blob"));
    engine.register_fn("blob", |_: i64, _: i64| refuse("blob"));
    engine.register_fn("pad", |_: &mut Blob, _: i64, _: i64| refuse("blob"));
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
