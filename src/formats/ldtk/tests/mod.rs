//! Tests of saving in place, and of what an export keeps. Tests of the program itself are in `tests/cli/ldtk`, and
//! so are the model of LDtk's rules and the random projects that both use.

mod any_edits;
mod derived;
mod exporting;
mod json;
mod merging;
#[path = "../../../../tests/cli/ldtk/random.rs"]
mod random;
mod random_definitions;
mod random_edits;
#[path = "../../../../tests/cli/ldtk/reference.rs"]
mod reference;
mod renaming;
mod saving;
mod summary;
mod workspace;
