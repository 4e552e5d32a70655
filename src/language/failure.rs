//! Why a script failed, and where.

use std::fmt;

use rhai::{EvalAltResult, ParseErrorType};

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
    /// The innermost error, which lies in the function that failed. `explain` may give better words for it.
    pub fn of(error: EvalAltResult, explain: fn(&EvalAltResult) -> Option<String>) -> Self {
        let mut error = error;
        let mut position = error.take_position();
        while let EvalAltResult::ErrorInFunctionCall(_, _, inner, _) = error {
            error = *inner;
            position = error.take_position().or_else(position);
        }
        let cause = explain(&error).unwrap_or_else(|| cause_of(&error));
        let place = position.line().map(|line| Place { line, column: position.position().unwrap_or(1) });
        Self { cause, place }
    }
}

fn cause_of(error: &EvalAltResult) -> String {
    match error {
        EvalAltResult::ErrorRuntime(value, _) if value.is_unit() => "the script threw an error".into(),
        EvalAltResult::ErrorRuntime(value, _) | EvalAltResult::ErrorTerminated(value, _) => value.to_string(),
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
