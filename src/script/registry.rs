//! Gives Rhai the properties and methods of handles. Each is a plain function of the session and the handle.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::rc::Rc;

use rhai::{Dynamic, Engine};

use super::session::Session;
use super::values::{FromScript, Handle, ToScript};
use crate::error::{Context, Result};
use crate::language::{ScriptResult, thrown};

type SharedSession = Rc<RefCell<Session>>;
type Getter<This, Value> = fn(&mut Session, This) -> Result<Value>;
type Setter<This, Value> = fn(&mut Session, This, Value) -> Result<()>;

/// The tag of an array or a handle that a read-only property gave.
const FROM_GETTER: i32 = 1;

pub struct Registry<'a> {
    engine: &'a mut Engine,
    session: SharedSession,
}

impl<'a> Registry<'a> {
    pub fn new(engine: &'a mut Engine, session: SharedSession) -> Self {
        Self { engine, session }
    }

    /// Adds a type, whose values can be compared, and are printed as `describe` says.
    pub fn add_type<This: Handle>(&mut self, describe: Getter<This, String>) -> Members<'_, This> {
        self.engine.register_type_with_name::<This>(This::NAME);
        self.engine.register_fn("==", |first: This, second: This| first == second);
        self.engine.register_fn("!=", |first: This, second: This| first != second);
        for name in ["to_string", "to_debug"] {
            let session = self.session.clone();
            self.engine.register_fn(name, move |this: This| {
                describe(&mut session.borrow_mut(), this)
                    .unwrap_or_else(|_| format!("{} (removed)", This::NAME))
            });
        }
        self.members()
    }

    pub fn members<This: Handle>(&mut self) -> Members<'_, This> {
        Members { engine: self.engine, session: &self.session, this: PhantomData }
    }
}

/// Adds members to one type.
///
/// After `level.layers[0].name = "a"` or `level.name.len()`, Rhai hands each property on the way back to its setter,
/// in case it has changed. So a setter does nothing with the value that is there already, and a read-only property
/// has a setter too. Without one, Rhai would store the value as a field.
pub struct Members<'a, This> {
    engine: &'a mut Engine,
    session: &'a SharedSession,
    this: PhantomData<This>,
}

impl<This: Handle> Members<'_, This> {
    pub fn read_only<Value: ToScript + 'static>(&mut self, name: &'static str, get: Getter<This, Value>) {
        let session = self.session.clone();
        self.engine.register_get(name, move |this: &mut This| -> ScriptResult<Dynamic> {
            let mut value = get(&mut session.borrow_mut(), *this).map_err(thrown)?.to_script();
            if value.is_array() || value.is_variant() {
                value.set_tag(FROM_GETTER);
            }
            Ok(value)
        });
        let session = self.session.clone();
        self.engine.register_set(name, move |this: &mut This, value: Dynamic| -> ScriptResult<()> {
            if value.tag() == FROM_GETTER {
                return Ok(());
            }
            let present = get(&mut session.borrow_mut(), *this).map_err(thrown)?.to_script();
            if !present.is_array() && present.to_string() == value.to_string() {
                return Ok(());
            }
            Err(thrown(format!("{}.{name} cannot be set", This::NAME)))
        });
    }

    pub fn property<Value>(&mut self, name: &'static str, get: Getter<This, Value>, set: Setter<This, Value>)
    where
        Value: ToScript + FromScript + PartialEq + 'static,
    {
        let session = self.session.clone();
        self.engine.register_get(name, move |this: &mut This| -> ScriptResult<Dynamic> {
            get(&mut session.borrow_mut(), *this).map(Value::to_script).map_err(thrown)
        });
        let session = self.session.clone();
        self.engine.register_set(name, move |this: &mut This, value: Dynamic| -> ScriptResult<()> {
            let session = &mut session.borrow_mut();
            let value = argument(name, value)?;
            if get(session, *this).map_err(thrown)? != value {
                set(session, *this, value).map_err(thrown)?;
            }
            Ok(())
        });
    }

    /// Adds `this["name"]`, for reading and for setting.
    pub fn fields(
        &mut self,
        get: fn(&mut Session, This, &str) -> Result<Dynamic>,
        set: fn(&mut Session, This, &str, Dynamic) -> Result<()>,
    ) {
        let session = self.session.clone();
        self.engine.register_indexer_get(move |this: &mut This, name: &str| -> ScriptResult<Dynamic> {
            get(&mut session.borrow_mut(), *this, name).map_err(thrown)
        });
        let session = self.session.clone();
        self.engine.register_indexer_set(
            move |this: &mut This, name: &str, value: Dynamic| -> ScriptResult<()> {
                set(&mut session.borrow_mut(), *this, name, value)
                    .within(|| format!("field \"{name}\""))
                    .map_err(thrown)
            },
        );
    }

    /// Methods of one name may differ in their number of arguments.
    pub fn method<Arguments>(&mut self, name: &'static str, function: impl Method<This, Arguments>) {
        function.register(name, self.engine, self.session.clone());
    }
}

fn argument<Value: FromScript>(name: &str, value: Dynamic) -> ScriptResult<Value> {
    Value::from_script(value).within(|| name.into()).map_err(thrown)
}

/// A function of the session, a handle and a tuple's worth of further arguments.
pub trait Method<This, Arguments> {
    fn register(self, name: &'static str, engine: &mut Engine, session: SharedSession);
}

macro_rules! method_with {
    ($($value:ident: $Type:ident),*) => {
        impl<Function, This, Output, $($Type),*> Method<This, ($($Type,)*)> for Function
        where
            Function: Fn(&mut Session, This, $($Type),*) -> Result<Output> + 'static,
            This: Handle,
            Output: ToScript,
            $($Type: FromScript,)*
        {
            fn register(self, name: &'static str, engine: &mut Engine, session: SharedSession) {
                engine.register_fn(name, move |this: This, $($value: Dynamic),*| -> ScriptResult<Dynamic> {
                    let output = self(&mut session.borrow_mut(), this, $(argument(name, $value)?),*);
                    output.map(Output::to_script).map_err(thrown)
                });
            }
        }
    };
}

method_with!();
method_with!(first: First);
method_with!(first: First, second: Second);
method_with!(first: First, second: Second, third: Third);
method_with!(first: First, second: Second, third: Third, fourth: Fourth);
