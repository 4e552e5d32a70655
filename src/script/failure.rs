//! Why a script failed, and where.

use std::fmt;

use rhai::{EvalAltResult, ParseErrorType};

use super::limits::MAX_CALL_DEPTH;
use crate::error::Error;

/// Both count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub cause: String,
    pub place: Option<Place>,
}

impl Failure {
    /// The innermost error, which lies in the function that failed. `last_miss` says what the latest search by
    /// name did not find, since a script that goes on to use the `()` fails only then.
    pub(super) fn of(error: EvalAltResult, last_miss: Option<&str>) -> Self {
        let mut error = error;
        let mut position = error.take_position();
        while let EvalAltResult::ErrorInFunctionCall(_, _, inner, _) = error {
            error = *inner;
            position = error.take_position().or_else(position);
        }
        let mut cause = cause_of(&error);
        if let Some(miss) = last_miss
            && cause.contains("()")
        {
            cause = format!("{cause}; {miss}");
        }
        let place = position.line().map(|line| Place { line, column: position.position().unwrap_or(1) });
        Self { cause, place }
    }
}

fn cause_of(error: &EvalAltResult) -> String {
    match error {
        EvalAltResult::ErrorRuntime(value, _) if value.is_unit() => "the script threw an error".into(),
        EvalAltResult::ErrorRuntime(value, _) | EvalAltResult::ErrorTerminated(value, _) => value.to_string(),
        EvalAltResult::ErrorStackOverflow(_) => {
            format!("functions call each other more deeply than the limit of {MAX_CALL_DEPTH}")
        }
        EvalAltResult::ErrorVariableNotFound(name, _) if name == "level" => {
            "there is no variable `level` here; pick a level with --level, or use project.levels".into()
        }
        EvalAltResult::ErrorParsing(ParseErrorType::AssignmentToInvalidLHS(_), _) => {
            "this cannot be assigned to; to change what a call returns, put it in a variable first".into()
        }
        EvalAltResult::ErrorDataRace(..) => {
            format!(
                "{error}: a closure uses the variable that its own call starts from; put the array in a variable first"
            )
        }
        _ => error.to_string(),
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { cause: error.to_string(), place: None }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            Some(Place { line, column }) => write!(f, "line {line}, column {column}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}
