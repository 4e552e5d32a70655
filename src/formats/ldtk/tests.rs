//! Tests of the LDtk export that need edits. Those of whole files are in `tests/cli/ldtk`.
