//! What another editor's file said that Warren cannot edit. It is kept, in the shape of that editor's JSON, and written back.
//! Drawing reads only two things from it: that a Tiled object is hidden, and the fraction in a Tiled layer's offset.

use std::sync::Arc;

pub type Members = serde_json::Map<String, serde_json::Value>;

/// `None` for what was made in Warren.
pub type Foreign = Option<Arc<Members>>;
