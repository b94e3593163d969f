//! Law 4: the golden checksums on whatever this is built for, wasm included, which cannot read a
//! file. `.ci/cross` runs it on other targets.

#[path = "generated/director.rs"]
mod director;
#[path = "generated/golden.rs"]
mod golden;

use lockframe::math::InstructionSet;

#[test]
fn every_instruction_set_gives_the_golden_checksums() {
    let pinned = include_str!("engine/snapshots/engine__laws__golden.snap").replace('\r', "");
    let (_header, pinned) = pinned.rsplit_once("---\n").unwrap();
    for instructions in InstructionSet::available() {
        assert_eq!(golden::checksums(instructions), pinned, "with {}", instructions.name());
    }
}
