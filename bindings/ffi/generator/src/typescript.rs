//! The TypeScript types and classes, on the helpers of `bindings/js/src`.

use heck::ToLowerCamelCase;

use crate::layout::Layout;
use crate::model::{
    Api, Definition, Docs, Field, Input, Kind, Method, Output, Parameter, block_comment,
};

const IMPORTS: &str = r#"// Generated from bindings/ffi/src/api.

import * as call from "./call.js";
import * as codec from "./codec.js";
import type * as numbers from "./numbers.js";
import { FREE, handleOf, Resource } from "./resource.js";
import { lowerRules, type Rules } from "./rules.js";
import { wasm } from "./wasm.js";
"#;

/// `api.ts`.
pub fn module(api: &Api) -> String {
    let mut text = String::from(IMPORTS);
    // Each export is named, so that the type checker knows that it is there.
    emit!(text, "\n/** @internal */\nexport type Exported =");
    for definition in &api.types {
        definition.methods.iter().for_each(|method| emit!(text, "  | {:?}", method.symbol()));
        if let Kind::Object = definition.kind {
            emit!(text, "  | {:?}", definition.free_symbol());
        }
    }
    emit!(text, ";\n");
    for definition in &api.types {
        declare(&mut text, definition, api);
    }
    text
}

fn declare(text: &mut String, definition: &Definition, api: &Api) {
    let (name, codec) = (&definition.name, codec_of(&definition.name, api));
    comment(text, "", &definition.docs);
    match &definition.kind {
        Kind::Object => return class(text, definition, api),
        Kind::Number(_) if name == "Fx" => {
            emit!(text, "export type Fx = numbers.Fx;\nconst {codec} = codec.fx;");
        }
        Kind::Number(primitive) => {
            let (plain, base) = match name.as_str() {
                // A tick is counted with, and never comes near 2⁵³.
                "Tick" => ("number", "u53"),
                "Layers" => ("number", "bits32"),
                _ => (spell(primitive), primitive.as_str()),
            };
            emit!(text, "export type {name} = numbers.Typed<{plain}, {name:?}>;");
            emit!(text, "const {codec}: codec.Codec<{name}> = codec.{base};");
        }
        Kind::Enum(variants) => {
            emit!(text, "export type {name} =");
            let mut names = Vec::new();
            for (variant, docs) in variants {
                names.push(variant.to_lower_camel_case());
                comment(text, "  ", docs);
                emit!(text, "  | {:?}", variant.to_lower_camel_case());
            }
            emit!(text, ";\nconst {codec} = codec.enumeration<{name}>({names:?});");
            if name == "Status" {
                emit!(text, "call.nameStatuses({names:?});");
            }
        }
        Kind::Struct(fields) => interface(text, definition, fields, api),
    }
    emit!(text);
    // A struct is written as a literal, in which what has a default may be left out.
    let functions =
        definition.methods.iter().filter(|method| !matches!(&*method.name, "new" | "default"));
    if functions.clone().next().is_some() {
        emit!(text, "/** The functions of {{@link {name}}}. */\nexport const {name} = {{");
        for method in functions {
            comment(text, "  ", &method.docs);
            let parameters = declarations(&method.parameters, api);
            emit!(
                text,
                "  {}({parameters}): {} {{",
                method.name.to_lower_camel_case(),
                returned(&method.output)
            );
            emit!(text, "    return {};\n  }},", expression(method, api));
        }
        emit!(text, "}};\n");
    }
}

fn interface(text: &mut String, definition: &Definition, fields: &[Field], api: &Api) {
    let name = &definition.name;
    emit!(text, "export interface {name} {{");
    for field in fields {
        comment(text, "  ", &field.docs);
        emit!(text, "  {}: {};", field.name.to_lower_camel_case(), spell(&field.type_name));
    }
    emit!(text, "}}");

    // Each field is spelled out, since a loop over their names would take several times as long.
    let (mut read, mut write) = (String::new(), String::new());
    let layout = Layout::of(name, api);
    for (field, offset) in fields.iter().zip(layout.offsets) {
        let (key, codec) = (field.name.to_lower_camel_case(), codec_of(&field.type_name, api));
        emit!(read, "    {key}: {codec}.read(at + {offset}),");
        emit!(write, "    {codec}.write(at + {offset}, value.{key}, name + \".{key}\");");
    }
    let default = definition.methods.iter().find(|method| method.name == "default");
    let (maker, defaults) = match default {
        Some(default) => ("structWithDefaults", format!(", () => {}", expression(default, api))),
        None => ("struct", String::new()),
    };
    let (codec, given) = (codec_of(name, api), given(name, api));
    emit!(text, "const {codec}: codec.Codec<{name}, {given}> = codec.{maker}<{name}>({{");
    emit!(text, "  size: {},\n  read: (at) => ({{\n{read}  }}),", layout.size);
    emit!(text, "  write(at, value, name) {{\n{write}  }},\n}}{defaults});");
}

fn class(text: &mut String, definition: &Definition, api: &Api) {
    emit!(text, "export class {} extends Resource {{", definition.name);
    if !definition.has_method("new") {
        emit!(
            text,
            "  private constructor() {{\n    super(call.noConstructor({:?}));\n  }}\n",
            definition.name
        );
    }
    for method in &definition.methods {
        comment(text, "  ", &method.docs);
        let (parameters, expression) =
            (declarations(method.arguments(), api), expression(method, api));
        if method.name == "new" {
            emit!(text, "  constructor({parameters}) {{\n    super({expression});\n  }}\n");
            continue;
        }
        let modifier = if method.has_receiver { "" } else { "static " };
        let (name, returned) = (method.name.to_lower_camel_case(), returned(&method.output));
        emit!(
            text,
            "  {modifier}{name}({parameters}): {returned} {{\n    return {expression};\n  }}\n"
        );
    }
    emit!(
        text,
        "  /** @internal */\n  get [FREE]() {{\n    return wasm.{};\n  }}\n}}\n",
        definition.free_symbol()
    );
}

/// The call, within the helper that makes room for its result and reads it.
fn expression(method: &Method, api: &Api) -> String {
    let is_on_object =
        method.has_receiver && matches!(api.kind_of(&method.owner), Some(Kind::Object));
    let argument = |(index, Parameter { name, input }): (usize, &Parameter)| {
        let name = name.to_lower_camel_case();
        match input {
            Input::Value(value) => format!("{}.lower({name}, {name:?})", codec_of(value, api)),
            Input::Slice { element, is_optional } => {
                let fallback = if *is_optional { " ?? []" } else { "" };
                format!(
                    "...codec.lowerSlice({}, {name}{fallback}, {name:?})",
                    codec_of(element, api)
                )
            }
            Input::Text => format!("codec.lowerText({name}, {name:?})"),
            Input::Object { .. } if is_on_object && index == 0 => "handleOf(this, \"this\")".into(),
            Input::Object { is_optional: true, .. } => {
                format!("{name} == null ? 0n : handleOf({name}, {name:?})")
            }
            Input::Object { .. } => format!("handleOf({name}, {name:?})"),
            Input::Rules => format!("lowerRules({name}, Frame, Turn)"),
        }
    };
    let mut arguments: Vec<_> = method.parameters.iter().enumerate().map(argument).collect();
    let mut invoke = |outputs: &str, place: usize| {
        arguments.insert(place.min(arguments.len()), outputs.into());
        arguments.retain(|argument| !argument.is_empty());
        format!("({outputs}) => wasm.{}({})", method.symbol(), arguments.join(", "))
    };
    const LAST: usize = usize::MAX;
    const LIST: &str = "buffer, capacity, count";
    match (&method.output, method.direct_result().map(|name| api.kind_of(name))) {
        // In WebAssembly's C ABI, a struct is returned through a pointer before the arguments.
        (Output::Value(name), Some(Some(Kind::Struct(_)))) => {
            format!("call.struct({}, {})", codec_of(name, api), invoke("result", 0))
        }
        (Output::Value(name), Some(_)) => {
            format!("call.number({}) as {}", invoke("", LAST), spell(name))
        }
        (Output::Value(name), None) => {
            format!("call.value({}, {})", codec_of(name, api), invoke("result", LAST))
        }
        (Output::Nothing, _) => format!("call.nothing({})", invoke("", LAST)),
        (Output::Optional(name), _) => {
            format!("call.optional({}, {})", codec_of(name, api), invoke("found, result", LAST))
        }
        (Output::List(name), _) if name == "u8" => format!("call.bytes({})", invoke(LIST, LAST)),
        (Output::List(name), _) if name == "f32" => format!("call.floats({})", invoke(LIST, LAST)),
        (Output::List(name), _) => {
            format!("call.list({}, {})", codec_of(name, api), invoke(LIST, LAST))
        }
        (Output::Text, _) => format!("call.text({})", invoke(LIST, LAST)),
        (Output::Object(_), _) if method.name == "new" => {
            format!("call.value(codec.u64, {})", invoke("result", LAST))
        }
        (Output::Object(name), _) => format!("call.object({name}, {})", invoke("result", LAST)),
    }
}

/// What has a default may be left out, unless something that has none follows.
fn declarations(parameters: &[Parameter], api: &Api) -> String {
    let may_be_left_out = |parameter: &Parameter| match &parameter.input {
        Input::Value(value) => has_default(value, api),
        Input::Slice { is_optional, .. } | Input::Object { is_optional, .. } => *is_optional,
        Input::Text | Input::Rules => false,
    };
    let declare = |(index, Parameter { name, input }): (usize, &Parameter)| {
        let spelled = match input {
            Input::Value(value) => given(value, api),
            Input::Slice { element, .. } if element == "u8" => "codec.Bytes".into(),
            Input::Slice { element, .. } => format!("ArrayLike<{}>", given(element, api)),
            Input::Text => "string".into(),
            Input::Object { name, .. } => name.clone(),
            Input::Rules => "Rules".into(),
        };
        let name = name.to_lower_camel_case();
        match (parameters[index..].iter().all(may_be_left_out), input) {
            (true, Input::Value(_)) => format!("{name}: {spelled} = {{}}"),
            (true, _) => format!("{name}?: {spelled}"),
            (false, _) => format!("{name}: {spelled}"),
        }
    };
    parameters.iter().enumerate().map(declare).collect::<Vec<_>>().join(", ")
}

fn returned(output: &Output) -> String {
    match output {
        Output::Nothing => "void".into(),
        Output::Value(name) | Output::Object(name) => spell(name).into(),
        Output::Optional(name) => format!("{} | undefined", spell(name)),
        Output::List(name) if name == "u8" => "Uint8Array<ArrayBuffer>".into(),
        Output::List(name) if name == "f32" => "Float32Array<ArrayBuffer>".into(),
        Output::List(name) => format!("{}[]", spell(name)),
        Output::Text => "string".into(),
    }
}

fn has_default(name: &str, api: &Api) -> bool {
    api.find(name).is_some_and(|definition| definition.has_method("default"))
}

/// A type as the caller gives it.
fn given(name: &str, api: &Api) -> String {
    if has_default(name, api) { format!("Partial<{name}>") } else { spell(name).into() }
}

fn codec_of(name: &str, api: &Api) -> String {
    match api.find(name) {
        Some(_) => format!("{}Codec", name.to_lower_camel_case()),
        None => format!("codec.{name}"),
    }
}

fn spell(name: &str) -> &str {
    match name {
        "bool" => "boolean",
        "u8" | "u16" | "u32" | "f32" | "f64" => "number",
        "u64" | "i64" => "bigint",
        _ => name,
    }
}

fn comment(text: &mut String, indent: &str, docs: &Docs) {
    let lines = docs.lines(|owner, name| match owner {
        Some(owner) => format!("{owner}.{}", name.to_lower_camel_case()),
        None if name.starts_with(char::is_uppercase) => name.into(),
        None => name.to_lower_camel_case(),
    });
    block_comment(text, indent, &lines);
}
