//! LDtk projects, in and out. The tests compare Warren with a model of LDtk that reads only the JSON.

mod assertions;
mod conversion;
mod corpus;
mod json;
mod picture;
mod random;
mod reference;

pub use picture::draw;
