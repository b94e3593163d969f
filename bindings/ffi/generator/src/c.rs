//! The C header.

use heck::{ToShoutySnakeCase, ToSnakeCase};

use crate::model::{
    Api, Definition, Docs, Input, Kind, Method, Output, Parameter, block_comment, symbol,
};

const LINE_WIDTH: usize = 120;

/// `lockframe.h`.
pub fn header(api: &Api) -> String {
    let (mut types, mut functions) = (String::new(), String::new());
    for definition in &api.types {
        declare(&mut types, definition);
        if !definition.methods.is_empty() {
            emit!(functions, "/* ---- Lf{} ---- */\n", definition.name);
        }
        definition.methods.iter().for_each(|method| function(&mut functions, method));
        if let Kind::Object = definition.kind {
            let (name, class) = (definition.name.to_snake_case(), &definition.name);
            emit!(functions, "/** Frees it. A handle of zeros is ignored. */");
            emit!(functions, "LfStatus {}(Lf{class} {name});\n", definition.free_symbol());
        }
    }
    include_str!("header.h.in").replace("@TYPES@\n", &types).replace("@FUNCTIONS@\n", &functions)
}

fn declare(text: &mut String, Definition { name, docs, kind, .. }: &Definition) {
    comment(text, "", docs);
    match kind {
        Kind::Number(primitive) => emit!(text, "typedef {} Lf{name};", spell(primitive)),
        Kind::Object => emit!(text, "typedef struct Lf{name} {{\n    uint64_t id;\n}} Lf{name};"),
        Kind::Enum(variants) => {
            emit!(text, "typedef uint32_t Lf{name};\nenum {{");
            for (value, (variant, docs)) in variants.iter().enumerate() {
                comment(text, "    ", docs);
                emit!(
                    text,
                    "    {} = {value},",
                    format!("Lf{name}{variant}").to_shouty_snake_case()
                );
            }
            emit!(text, "}};");
        }
        Kind::Struct(fields) => {
            emit!(text, "typedef struct Lf{name} {{");
            for field in fields {
                comment(text, "    ", &field.docs);
                emit!(text, "    {} {};", spell(&field.type_name), field.name);
            }
            emit!(text, "}} Lf{name};");
        }
    }
    emit!(text);
}

fn function(text: &mut String, method: &Method) {
    let mut parameters: Vec<_> = method.parameters.iter().map(input).collect();
    let returned = spell(method.direct_result().unwrap_or("Status"));
    if method.direct_result().is_none() {
        parameters.extend(output(&method.output));
    }
    let start = format!("{returned} {}(", method.symbol());
    let list = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
    comment(text, "", &method.docs);
    if start.len() + list.len() + ");".len() <= LINE_WIDTH {
        emit!(text, "{start}{list});\n");
    } else {
        emit!(text, "{start}\n    {});\n", parameters.join(",\n    "));
    }
}

fn input(Parameter { name, input }: &Parameter) -> String {
    let optional = |is_optional: &bool| if *is_optional { " /* optional */" } else { "" };
    match input {
        Input::Value(value) => format!("{} {name}", spell(value)),
        Input::Slice { element, is_optional } => {
            format!(
                "const {} *{name}{}, size_t {name}_count",
                spell(element),
                optional(is_optional)
            )
        }
        Input::Text => format!("const char *{name}"),
        Input::Object { name: class, is_optional, .. } => {
            format!("Lf{class} {name}{}", optional(is_optional))
        }
        Input::Rules => format!("LfRules {name}"),
    }
}

fn output(output: &Output) -> Option<String> {
    let list_of = |element: &str| format!("{element} *buffer, size_t capacity, size_t *count");
    Some(match output {
        Output::Nothing => return None,
        Output::Value(name) | Output::Object(name) => format!("{} *result", spell(name)),
        Output::Optional(name) => format!("bool *found, {} *result", spell(name)),
        Output::List(element) => list_of(&spell(element)),
        Output::Text => list_of("char"),
    })
}

fn spell(name: &str) -> String {
    match name {
        "bool" => "bool".into(),
        "f32" => "float".into(),
        "f64" => "double".into(),
        "i64" => "int64_t".into(),
        "u8" | "u16" | "u32" | "u64" => format!("uint{}_t", &name[1..]),
        _ => format!("Lf{name}"),
    }
}

fn comment(text: &mut String, indent: &str, docs: &Docs) {
    let lines = docs.lines(|owner, name| match owner {
        Some(owner) => symbol(owner, name),
        None if name.starts_with(char::is_uppercase) => spell(name),
        None => name.into(),
    });
    block_comment(text, indent, &lines);
}
