//! Prints one line for each public item in the rustdoc JSON file that it is given.

use std::collections::HashSet;

use public_api::{Builder, PublicItem};

/// Traits that rustdoc lists for every type, and that no program relies on.
const INCIDENTAL: [&str; 5] =
    ["::Freeze ", "UnwindSafe ", "::UnsafeUnpin ", "::Unpin ", "::StructuralPartialEq "];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let json = std::env::args_os().nth(1).ok_or("give rustdoc's JSON file")?;
    let api = Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    let implements_trait = |item: &&PublicItem| {
        let line = item.to_string();
        line.starts_with("impl") && line.contains(" for ")
    };
    let implementations: HashSet<_> =
        api.items().filter(implements_trait).map(PublicItem::id).collect();
    let mut listed = HashSet::new();
    for item in api.items() {
        let line = item.to_string();
        // A trait's methods follow from the line of its implementation.
        let is_implied = line.starts_with("pub fn")
            && item.parent_id().is_some_and(|id| implementations.contains(&id));
        if !is_implied
            && !INCIDENTAL.iter().any(|name| line.contains(name))
            && listed.insert(line.clone())
        {
            println!("{line}");
        }
    }
    Ok(())
}
