//! An engine without what could reach outside or wait.

use std::fmt::Display;

use rhai::{Blob, Engine, EvalAltResult, OptimizationLevel};

pub type ScriptResult<T> = Result<T, Box<EvalAltResult>>;

/// An error that a script can catch. Rhai adds the place of the call.
#[expect(clippy::unnecessary_box_returns, reason = "Rhai's errors are boxed")]
pub fn thrown(cause: impl Display) -> Box<EvalAltResult> {
    cause.to_string().into()
}

/// What a script prints goes to `print`. The caller sets the limits.
pub fn closed_engine(print: impl Fn(&str) + Clone + 'static) -> Engine {
    let mut engine = Engine::new();
    // The optimiser takes `project` for a constant, and runs code before any limit is checked.
    engine.set_optimization_level(OptimizationLevel::None);
    engine.disable_symbol("eval");
    engine.on_print(print.clone());
    engine.on_debug(move |text, _, _| print(text));
    refuse_waiting_and_blobs(&mut engine);
    // A position is an integer where it is whole, so what rounds a float must take an integer too.
    for name in ["floor", "ceiling", "round"] {
        engine.register_fn(name, |number: i64| number);
    }
    engine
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
