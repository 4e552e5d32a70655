//! What another editor's file said that Warren cannot edit. It is kept, in the shape of that editor's JSON, and written back.

use std::sync::Arc;

pub type Members = serde_json::Map<String, serde_json::Value>;

/// `None` for what was made in Warren.
pub type Foreign = Option<Arc<Members>>;
