//! Compiles an entity's script, and calls its handlers within a budget.

use std::collections::HashMap;
use std::rc::Rc;

use rhai::{AST, CallFnOptions, Dynamic, Engine, EvalAltResult, Scope};

use super::api::{self, MAX_COMMANDS, SharedCall};
use super::call::Command;
use crate::language::{Failure, Place, closed_engine};

const MAX_SCRIPT_BYTES: usize = 256 << 10;
const MAX_STEPS: u64 = 100_000;
const MAX_CALL_DEPTH: usize = 16;
const MAX_EXPRESSION_DEPTH: usize = 64;
const MAX_TEXT_BYTES: usize = 16 << 10;
/// It counts the items of nested values too, and so bounds how deep they nest.
const MAX_ITEMS: usize = 256;

/// The script that a kind starts with.
pub const NEW_SCRIPT: &str =
    "// The handlers are on_begin, on_tick, on_touch, on_use, on_hit and on_signal(name).
// `this` keeps the entity's own variables.

fn on_begin() {
    this.touches = 0;
}

fn on_touch() {
    this.touches += 1;
    say(`Touched ${this.touches} times`);
}
";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Handler {
    Begin,
    Tick,
    Touch,
    Use,
    Hit,
    Signal(String),
}

impl Handler {
    const ALL: [Self; 6] =
        [Self::Begin, Self::Tick, Self::Touch, Self::Use, Self::Hit, Self::Signal(String::new())];

    fn name(&self) -> &'static str {
        match self {
            Self::Begin => "on_begin",
            Self::Tick => "on_tick",
            Self::Touch => "on_touch",
            Self::Use => "on_use",
            Self::Hit => "on_hit",
            Self::Signal(_) => "on_signal",
        }
    }

    fn parameters(&self) -> &'static str {
        if matches!(self, Self::Signal(_)) { "name" } else { "" }
    }
}

pub struct Program {
    ast: AST,
    handlers: Vec<&'static str>,
}

impl Program {
    pub fn has(&self, handler: &Handler) -> bool {
        self.handlers.contains(&handler.name())
    }
}

pub struct Interpreter {
    engine: Engine,
    pub call: SharedCall,
    /// By their source.
    programs: HashMap<String, Result<Rc<Program>, Failure>>,
}

impl Default for Interpreter {
    fn default() -> Self {
        let call = SharedCall::default();
        let printer = call.clone();
        let mut engine = closed_engine(move |text| {
            let commands = &mut printer.borrow_mut().commands;
            if commands.len() < MAX_COMMANDS {
                commands.push(Command::Print(text.into()));
            }
        });
        engine.set_max_operations(MAX_STEPS);
        engine.set_max_call_levels(MAX_CALL_DEPTH);
        engine.set_max_expr_depths(MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_DEPTH);
        engine.set_max_string_size(MAX_TEXT_BYTES);
        engine.set_max_array_size(MAX_ITEMS);
        engine.set_max_map_size(MAX_ITEMS);
        // What a closure holds is counted by no limit, and `this` would keep it from tick to tick.
        engine.set_allow_anonymous_fn(false);
        engine.disable_symbol("curry");
        api::register(&mut engine, &call);
        Self { engine, call, programs: HashMap::new() }
    }
}

impl Interpreter {
    pub fn program(&mut self, source: &str) -> Result<Rc<Program>, Failure> {
        if let Some(known) = self.programs.get(source) {
            return known.clone();
        }
        let program = self.compile(source).map(Rc::new);
        self.programs.insert(source.into(), program.clone());
        program
    }

    fn compile(&self, source: &str) -> Result<Program, Failure> {
        if source.len() > MAX_SCRIPT_BYTES {
            let cause = format!("the script is longer than the limit of {} KiB", MAX_SCRIPT_BYTES >> 10);
            return Err(Failure { cause, place: None });
        }
        let ast = self.engine.compile(source).map_err(|error| Failure::of(error.into(), explain))?;
        let mut handlers = Vec::new();
        let mut mistakes = Vec::new();
        for function in ast.iter_functions().filter(|function| function.name.starts_with("on_")) {
            let fits = |handler: &&Handler| {
                handler.name() == function.name
                    && function.params.len() == usize::from(!handler.parameters().is_empty())
            };
            match Handler::ALL.iter().find(fits) {
                Some(handler) => handlers.push(handler.name()),
                None => mistakes.push(function.name),
            }
        }
        match mistakes.into_iter().min() {
            Some(name) => Err(unknown_handler(name, source)),
            None => Ok(Program { ast, handlers }),
        }
    }

    pub fn run(&self, program: &Program, handler: &Handler, this: &mut Dynamic) -> Result<(), Failure> {
        let options = CallFnOptions::new().eval_ast(false).bind_this_ptr(this);
        let arguments: Vec<Dynamic> =
            if let Handler::Signal(name) = handler { vec![name.into()] } else { Vec::new() };
        let result = self.engine.call_fn_with_options::<Dynamic>(
            options,
            &mut Scope::new(),
            &program.ast,
            handler.name(),
            arguments,
        );
        result.map(drop).map_err(|error| Failure::of(*error, explain))
    }
}

/// Finds what is wrong with a script without running it.
pub fn check_script(source: &str) -> Result<(), Failure> {
    Interpreter::default().compile(source).map(drop)
}

fn unknown_handler(name: &str, source: &str) -> Failure {
    let known: Vec<_> =
        Handler::ALL.iter().map(|handler| format!("{}({})", handler.name(), handler.parameters())).collect();
    let line = source.lines().position(|line| line.contains(&format!("fn {name}")));
    Failure {
        cause: format!("{name} would never be called; the handlers are {}", known.join(", ")),
        place: line.map(|index| Place { line: index + 1, column: 1 }),
    }
}

fn explain(error: &EvalAltResult) -> Option<String> {
    match error {
        EvalAltResult::ErrorTooManyOperations(_) => {
            Some(format!("one call ran past the limit of {MAX_STEPS} steps"))
        }
        EvalAltResult::ErrorStackOverflow(_) => {
            Some(format!("functions call each other more deeply than the limit of {MAX_CALL_DEPTH}"))
        }
        EvalAltResult::ErrorVariableNotFound(name, _) => Some(format!(
            "there is no variable `{name}` here; only `this.{name}` lasts from one call to the next"
        )),
        _ => None,
    }
}
