//! Where bodies are filed, which of them may meet, and which are awake.

mod activity;
mod bounds;
mod map;
mod rules;
mod sensors;
mod settings;
mod trees;
