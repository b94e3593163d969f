//! Frames as text and as JSON.

use std::fmt::{self, Display, Write as _};
use std::io::{self, Write};

use lockframe::prelude::*;
use lockframe::snapshot::BodyNames;

/// Control characters, and those that turn the direction of what follows.
fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text that cannot steer a terminal.
pub struct Plain<'a>(pub &'a str);

impl Display for Plain<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .chars()
            .try_for_each(|c| if steers(c) { c.escape_default().fmt(f) } else { f.write_char(c) })
    }
}

/// A JSON array of exact decimal expansions.
struct Exact<const N: usize>([Fx; N]);

impl<const N: usize> Display for Exact<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, number) in self.0.iter().enumerate() {
            // A step of 2⁻¹⁶ is 5¹⁶ × 10⁻¹⁶.
            let size = number.unsigned_abs();
            let (mut fraction, mut digits) = (size.frac().to_bits() * 5u64.pow(16), 16);
            while digits > 1 && fraction % 10 == 0 {
                (fraction, digits) = (fraction / 10, digits - 1);
            }
            let (before, sign) =
                (if index == 0 { '[' } else { ',' }, if number.is_negative() { "-" } else { "" });
            write!(f, "{before}{sign}{}.{fraction:0digits$}", size.to_num::<u64>())?;
        }
        f.write_char(']')
    }
}

fn named<'a>(
    frame: &'a Frame,
    names: &'a BodyNames,
) -> impl Iterator<Item = (&'a str, BodyRef<'a>)> {
    names.iter().filter_map(|(&id, name)| Some((name.as_str(), frame.body(id).ok()?)))
}

pub fn json(frame: &Frame, names: &BodyNames, out: &mut impl Write) -> io::Result<()> {
    write!(out, r#"{{"tick":{},"checksum":"{}","bodies":{{"#, frame.tick(), frame.checksum())?;
    for (index, (name, body)) in named(frame, names).enumerate() {
        out.write_all(if index == 0 { b"" } else { b"," })?;
        for c in serde_json::to_string(name)?.chars() {
            if steers(c) { write!(out, "\\u{:04x}", u32::from(c)) } else { write!(out, "{c}") }?;
        }
        write!(
            out,
            r#":{{"position":{},"rotation":{},"velocity":{},"angular_velocity":{},"asleep":{}}}"#,
            Exact(body.position().to_array()),
            Exact(body.rotation().to_array()),
            Exact(body.velocity().to_array()),
            Exact(body.angular_velocity().to_array()),
            body.is_asleep(),
        )?;
    }
    writeln!(out, "}}}}")
}

pub fn text(frame: &Frame, names: &BodyNames, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "tick {}, checksum {}", frame.tick(), frame.checksum())?;
    for (name, body) in named(frame, names) {
        write!(
            out,
            "  {}: position {}, rotation {}",
            Plain(name),
            body.position(),
            body.rotation()
        )?;
        match body.kind() {
            BodyKind::Static => writeln!(out, ", static"),
            _ if body.is_asleep() => writeln!(out, ", asleep"),
            _ => writeln!(
                out,
                ", velocity {}, angular velocity {}",
                body.velocity(),
                body.angular_velocity()
            ),
        }?;
    }
    Ok(())
}
