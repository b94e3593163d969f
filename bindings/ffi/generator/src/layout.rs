//! Where a value's parts lie in WebAssembly's memory, by the rules of C.

use crate::model::{Api, Kind};

pub struct Layout {
    pub size: usize,
    alignment: usize,
    /// Of each field.
    pub offsets: Vec<usize>,
}

impl Layout {
    pub fn of(name: &str, api: &Api) -> Self {
        match (api.kind_of(name), name) {
            (Some(Kind::Struct(fields)), _) => {
                let mut whole = Self { size: 0, alignment: 1, offsets: Vec::new() };
                for part in fields.iter().map(|field| Self::of(&field.type_name, api)) {
                    let offset = whole.size.next_multiple_of(part.alignment);
                    whole.offsets.push(offset);
                    whole.size = offset + part.size;
                    whole.alignment = whole.alignment.max(part.alignment);
                }
                Self { size: whole.size.next_multiple_of(whole.alignment), ..whole }
            }
            (Some(Kind::Number(primitive)), _) => Self::of(primitive, api),
            (None, "bool" | "u8") => Self::scalar(1),
            (None, "u16") => Self::scalar(2),
            (Some(Kind::Enum(_)), _) | (None, "u32" | "f32") => Self::scalar(4),
            (None, "u64" | "i64" | "f64") => Self::scalar(8),
            _ => panic!("a struct cannot hold a {name}"),
        }
    }

    fn scalar(size: usize) -> Self {
        Self { size, alignment: size, offsets: Vec::new() }
    }
}
