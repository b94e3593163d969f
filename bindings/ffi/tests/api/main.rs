//! The API as every language has it. What one language alone can get wrong is tested in its package.

mod frames;
mod languages;
mod matches;
mod network;
mod stored;
mod yard;
